"""The composite tab's measurements, verdicts and limits."""

import numpy as np
import pytest

import sgdviz
from sgdviz import api, catalog


def run(steps=None, **settings):
    return sgdviz.run("composite", steps, **{"sweep": False, "runs": 100} | settings)


def assert_rests_at(result, theta, slack=0.0):
    """Within four standard errors, what may be left of the transient, and `slack`."""
    found = result.summary
    allowed = 4 * np.array(found["theta_stderr"]) + 0.002 + slack
    assert (np.abs(np.subtract(found["theta_mean"], theta)) < allowed).all()


@pytest.mark.parametrize(("lagged", "theta"), [(False, (1, 2)), (True, (0.5, 1))])
def test_the_portfolio_is_biased_only_by_the_shared_sample(lagged, theta):
    result = run(averaging=0.5, step_size=0.015, lagged=lagged, runs=200)
    assert_rests_at(result, theta)
    assert result.summary["theta_optimal"] == [0.5, 1]
    assert result.summary["verdict"] == f"{'Unbiased' if lagged else 'Biased'}, as predicted"


@pytest.mark.parametrize(
    ("gamma", "theta"), [(1, 0.693), (0.5, 0.805), (0.1, 0.933), (0.02, 0.985)]
)
def test_the_reference_rms_values(gamma, theta):
    result = run(2200, problem="rms", averaging=gamma, step_size=0.005)
    assert_rests_at(result, theta, slack=0.005)  # the step itself adds a bias of the order of η


@pytest.mark.parametrize("lagged", [False, True])
def test_the_ratio_rests_where_quadrature_says(lagged):
    result = run(1200, problem="ratio", averaging=0.6, step_size=0.004, lagged=lagged)
    assert_rests_at(result, result.summary["theta_theory"], slack=0.004)
    assert result.summary["bias_measured"] > 10 * result.summary["bias_stderr"]


def test_the_plug_in_is_gamma_one_on_the_same_samples_and_runs_away():
    result = run(400, averaging=1)
    assert result.summary["theta_mean"] == result.summary["naive_theta_mean"]
    assert result.summary["naive_theta_mean"] == run(400, lagged=True).summary["naive_theta_mean"]
    assert result.summary["verdict"] == "Runs away, as predicted"


@pytest.mark.parametrize("lagged", [False, True])
def test_the_steps_are_those_of_the_lecture_s_recursion(lagged):
    active = catalog.start(api.compose("composite", {"lagged": lagged, "runs": 1, "sweep": False}))
    runs, theta = active.experiment.runs, np.array([-0.5, 0.25])
    a, b = runs.tracked[:, 0, 0]
    for t in range(50):
        x = runs.samples.at(t)[:, 0]
        r, before = theta @ x, a
        a, b = a + 0.15 * (r - a), b + 0.15 * (r * r - b)
        theta = theta - 0.01 * ((-1 - 2 * (before if lagged else a)) * x + 2 * r * x)
    active.run_to(50)
    np.testing.assert_allclose(runs.theta[:, 0, 0], theta)
    np.testing.assert_allclose(runs.tracked[:, 0, 0], (a, b))


def test_the_trackers_band_holds_nine_runs_in_ten():
    active = catalog.start(api.compose("composite", {"runs": 200, "sweep": False}))
    active.run_to(30)
    history, trackers = active.frame().picture.history, active.experiment.runs.tracked[:, 0].T
    inside = (history["tracker_low"][-1] <= trackers) & (trackers <= history["tracker_high"][-1])
    assert inside.sum(axis=0).tolist() == [180, 180]


def test_a_live_change_moves_the_prediction_and_starts_the_average_again():
    scene = {"problem": "rms", "step_size": 0.01, "changes": [{"step": 900, "lagged": True}]}
    assert run(920, **scene).summary["bias_measured"] is None
    assert_rests_at(run(1900, **scene), [1], slack=0.01)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"problem": "rms", "step_size": 0.3}, "needs η to be small"),
        ({"problem": "rms", "averaging": 1, "lagged": True}, "has no mean"),
        ({"problem": "rms", "step_size": 0.1, "runs": 3}, "Too few runs"),
        ({"averaging": 1 - 1e-12}, "Too slow"),
        ({"problem": "ratio", "step_size": 2}, "θ ≤ 0"),
        ({"step_size": 5}, "blew up"),
    ],
)
def test_the_verdict_says_when_theory_fails_or_does_not_apply(settings, words):
    assert words in run(500, **settings).verdict


def test_a_bias_within_the_verdict_s_tolerance_is_not_called_confirmed():
    assert "too small to confirm" in run(800, problem="ratio", averaging=0.1).verdict


def test_the_sweep_lies_on_the_predicted_curves():
    tables = run(0, problem="ratio", sweep=True).tables
    theory, swept = tables["bias_theory"], tables["bias_sweep"]
    for order in ("after", "before"):
        predicted = np.interp(swept["averaging"], theory["averaging"], theory[order])
        # The step, 0.004, adds a bias of its own order.
        assert (abs(swept[order] - predicted) < 4 * swept[f"{order}_stderr"] + 0.008).all()


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"start": [1]}, "2 numbers"), ({"problem": "ratio", "start": [0]}, "infinite at θ = 0")],
)
def test_a_start_that_does_not_fit_the_problem_is_refused(settings, words):
    with pytest.raises(ValueError, match=words):
        run(0, **settings)


def test_the_running_mean_strays_as_far_as_its_filter_says():
    """With θ held still, A filters r, and has the variance γ/(2 − γ) × Var r."""
    scene = {"start": [0.5, 1], "step_size": 1e-6, "averaging": 0.2, "runs": 2000, "sweep": False}
    found = sgdviz.run("composite", 60, **scene).summary
    expected = np.sqrt(0.2 / 1.8 * 0.5)
    assert found["tracking_error"] == pytest.approx(expected, rel=4 / np.sqrt(2 * 2000))
