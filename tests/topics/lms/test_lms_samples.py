"""The samples that the LMS tab and the race draw, one thrown outlier, and momentum's β."""

import numpy as np
import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.maths import lms
from sgdviz.maths.linear import Model, exact_floor, feedback_and_lag
from sgdviz.maths.rules import named_rule
from sgdviz.maths.statistics import Estimate

ERRORS = 4  # the standard errors allowed
LINE = {"eigenvalues": [1], "step_size": 0.05, "plot": "samples"}


def test_the_recorded_samples_alone_give_the_first_run_s_path():
    scene = {"rotation": 30, "runs": 5, "drift": 1e-3, "plot": "samples", "outlier_step": 7}
    result = sgdviz.run("lms", 30, [{"step": 12, "target": [0, 2]}], **scene)
    seen, theta = result.tables["samples"], np.array([-0.6, 1.1])
    for z, y, e in zip(
        np.column_stack([seen["z_1"], seen["z_2"]]), seen["y"], seen["e"], strict=True
    ):
        assert e == pytest.approx(y - theta @ z)
        theta = lms.lms_step(theta, z, y, 0.02)
    np.testing.assert_allclose(theta, result.summary["theta"])
    assert list(seen["step"][seen["outlier"] == 1]) == [7]


def test_a_thrown_outlier_outlasts_the_thinning_of_the_record():
    seen = sgdviz.run("lms", 2501, runs=1, outlier_step=1301, **LINE).tables["samples"]
    assert 1301 in seen["step"][seen["outlier"] == 1]
    assert 1303 not in seen["step"]
    assert seen["step"][-1] == 2501


@pytest.mark.parametrize(
    "settings",
    [
        {"step_size": 0.05},
        {"step_size": 0.05, "batch_size": 3, "drift": 1e-3},
        {"rule": "nlms", "step_size": 0.2},
        {"rule": "momentum", "beta": 0.6, "step_size": 0.01},
    ],
)
@pytest.mark.parametrize("step", [10, 14])
def test_the_jump_at_an_outlier_is_the_predicted_one(settings, step):
    scene = {"runs": 5000, "start": [1.2, -0.3], "outlier_step": 10} | settings
    run = catalog.start(api.compose("lms", scene))
    run.run_to(step)
    experiment = run.experiment
    measured = Estimate.of(experiment.lam @ experiment.u**2)
    predicted = experiment.summary()["excess_now_theory"]
    assert measured.mean == pytest.approx(predicted, abs=ERRORS * measured.stderr)


def test_in_the_race_lms_jumps_and_the_sign_rule_does_not_and_the_floors_stay_fair():
    result = sgdviz.run("race", eigenvalues=[1], target_excess=0.01, runs=500, outlier_step=200)
    history, rules = result.tables["history"], result.summary["rules"]
    before, after = np.searchsorted(history["step"], [199, 200])
    jump = (2 * rules["lms"]["step_size"] * 10) ** 2  # the mean of (2η · 10 · z)²
    assert np.diff(history["excess_theory_lms"])[before] == pytest.approx(jump)
    assert history["excess_lms"][after] == pytest.approx(jump + 0.01, rel=ERRORS * (2 / 500) ** 0.5)
    assert history["excess_sign"][after] < 1.3 * history["excess_sign"][before]
    error = ERRORS * rules["lms"]["excess_stderr"]
    assert rules["lms"]["excess_measured"] == pytest.approx(0.01, abs=error)
    assert result.summary["winner"] == "lms"


def test_an_outlier_asked_for_too_late_comes_with_the_next_sample():
    late = [{"step": 20, "outlier_step": 15}]
    for topic, settings in (("lms", {}), ("race", {"match": "step"})):
        seen = sgdviz.run(topic, 30, late, runs=5, plot="samples", **settings).tables["samples"]
        assert list(seen["step"][seen["outlier"] == 1]) == [21]


@pytest.mark.parametrize("topic", ["lms", "race"])
def test_the_button_throws_an_outlier_that_turns_the_drawn_line(open_tab, topic):
    own = {"match": "step"} if topic == "race" else {}
    tab = open_tab(topic, steps=60, eigenvalues=[1], step_size=0.05, runs=200, **own)
    assert not tab.view.throw.isVisible()
    tab.click(tab.view.switch.buttons["samples"])
    plot = tab.view.samples

    def slope():
        x, y = plot.fits[0].data
        return y[-1] / x[-1]

    before = slope()
    tab.click(tab.view.throw)
    tab.click(tab.page.transport.forward)
    (z,), (y,) = plot.outliers.data
    assert slope() - before == pytest.approx(2 * 0.05 * (y - before * z) * z)
    assert slope() < before - 1
    np.testing.assert_allclose(tab.view.errors.outliers.data, [[61], [y - before * z]])
    tab.run_to(30)
    assert not plot.outliers.present()
    tab.run_to(61)
    np.testing.assert_allclose(plot.outliers.data, [[z], [y]])


def test_more_noise_lifts_the_cost_and_its_bowl(open_tab):
    tab = open_tab("lms", steps=100, eigenvalues=[1], runs=50, show_cost=True)
    bowl = tab.view.line.cost.data[1].min()
    tab.type("noise_std", "1")
    tab.run_to(110)
    assert tab.view.line.cost.data[1].min() - bowl == pytest.approx(0.75, abs=1e-3)
    lift = tab.view.cost.mean.data[1] - tab.frame.picture.recorded.excess_mean
    np.testing.assert_allclose(lift, [0.25] * 101 + [1] * 10)


def test_every_weight_is_drawn(open_tab):
    tab = open_tab("lms", steps=20, eigenvalues=[1] * 5, runs=3)
    theta = tab.frame.picture.recorded.theta
    assert set(theta[-1, 2:]) <= set(tab.view.weights.others.data[1])
    tab.click(tab.view.switch.buttons["weights"])
    np.testing.assert_allclose(tab.view.every_weight.runs.data[1][::3], theta[-1])


@pytest.mark.parametrize("beta", [0, 0.5, 0.97])
def test_the_floor_of_any_beta_is_the_closed_form_and_is_measured(beta):
    eta, model = 0.03 * (1 - beta), Model((1.0, 0.25), batch=2, drift=1e-4)
    feedback, lag = feedback_and_lag(model, eta, beta)
    floor = (0.25 * feedback + lag) / (1 - feedback)
    assert exact_floor(model, named_rule("momentum", 0.5, beta), eta) == pytest.approx(floor)
    scene = {"step_size": eta, "batch_size": 2, "drift": 1e-4, "start": [1, -0.5], "runs": 200}
    found = sgdviz.run("lms", 800, rule="momentum", beta=beta, **scene).summary
    assert found["excess_measured"] == pytest.approx(floor, abs=ERRORS * found["excess_stderr"])


def test_the_race_solves_momentum_s_step_for_its_beta():
    rules = sgdviz.run("race", 0, rules=["lms", "momentum"], beta=0.5).summary["rules"]
    assert rules["momentum"]["step_size"] / rules["lms"]["step_size"] == pytest.approx(
        0.5, rel=0.01
    )


@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize("rule", ["huber", "momentum", "custom"])
def test_the_step_in_numbers_is_the_step_taken_at_an_outlier(rule, batch):
    scene = {"rule": rule, "beta": 0.5, "batch_size": batch, "rotation": 30, "outlier_step": 3}
    run = catalog.start(api.compose("lms", scene | {"runs": 9}))
    run.run_to(3)
    picture = run.frame().picture
    np.testing.assert_allclose(picture.working.update, np.diff(picture.recorded.theta, axis=0)[-1])
    assert picture.working.e > 5


def test_an_outlier_may_come_where_the_approximate_forecast_has_given_out():
    scene = {"rule": "custom", "psi": "exp(e) - 1", "eigenvalues": [100], "step_size": 1e-6}
    result = sgdviz.run("lms", 12, runs=1, noise="uniform", outlier_step=3, **scene)
    assert 3 in result.tables["history"]["step"]
    assert np.isfinite(result.summary["theta"]).all()
