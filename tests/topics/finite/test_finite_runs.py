"""The finite-data tab's measurements, verdicts and limits."""

import sys

import numpy as np
import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.maths.finite import descent_step, stream_spread


def run(steps=None, **settings):
    return sgdviz.run("finite", steps, **{"sweep": False, "runs": 300} | settings)


def errors_off(summary, name):
    gap = summary[f"{name}_excess_measured"] - summary[f"{name}_excess_theory"]
    return abs(gap) / summary[f"{name}_excess_stderr"]


@pytest.mark.parametrize(
    ("n", "eta", "summed", "simulated"),
    [(20, 0.01, 0.0325, 0.0317), (100, 0.01, 0.00828, 0.00817), (100, 0.001, 0.00547, 0.00534)],
)
def test_the_reference_floors(n, eta, summed, simulated):
    scene = {"samples": n, "step_size": eta, "runs": 400, "start": [1, -0.5]}
    found = run(run(0, **scene).summary["averaging_from"] + 300, **scene).summary
    assert found["recycled_excess_small_step"] == pytest.approx(summed, rel=2e-3)
    assert abs(found["recycled_excess_measured"] - simulated) < 4 * found["recycled_excess_stderr"]
    assert errors_off(found, "batch") < 4
    assert errors_off(found, "stream") < 4
    assert found["descent_excess_now"] == pytest.approx(found["batch_excess_measured"], rel=5e-3)


def test_descent_and_reuse_match_plain_loops_over_the_exported_training_set():
    result = run(60, samples=7, rotation=30, step_size=0.05, decay=40, runs=3)
    table, history = result.tables["training_set"], result.tables["history"]
    z, y, theta = np.column_stack([table["z_1"], table["z_2"]]), table["y"], np.array([-0.6, 1.1])
    path = np.column_stack([history["recycled_theta_1"], history["recycled_theta_2"]])
    for t in range(60):
        eta = 0.05 / (1 + t / 40)
        theta = descent_step(theta, z, y, eta)
        possible = path[t] + 2 * eta * (y - z @ path[t])[:, None] * z
        assert np.abs(possible - path[t + 1]).max(axis=1).min() < 1e-12
    np.testing.assert_allclose([history[f"descent_theta_{i}"][-1] for i in (1, 2)], theta)
    assert history["descent_evaluations"][-1] == 420


def test_the_stream_s_law_fails_on_a_small_set_and_holds_on_a_large_one():
    assert "times the step floor" in run(judge="stream_law", step_size=0.05).verdict
    assert "too low to matter" in run(judge="stream_law", step_size=0.05, samples=2000).verdict


def test_a_decaying_step_follows_the_exact_curve_and_leaves_only_the_data_floor():
    found = run(1500, samples=50, step_size=0.1, decay=100).summary
    assert errors_off(found, "stream") < 4
    assert found["step_size_now"] == pytest.approx(0.1 / 16)
    left = found["recycled_excess_measured"] - found["batch_excess_measured"]
    assert 0 < left < 2 * found["stream_excess_theory"] < found["batch_excess_theory"] / 2


def test_a_live_change_starts_the_average_again():
    changes = [{"step": 300, "step_size": 0.05}]
    assert run(310, step_size=0.1, changes=changes).summary["stream_excess_measured"] is None
    found = run(900, step_size=0.1, changes=changes).summary
    assert found["stream_excess_theory"] == pytest.approx(0.0183486, abs=1e-7)
    assert errors_off(found, "stream") < 4


def test_redrawing_changes_the_training_sets_and_not_the_stream():
    one, other = (run(20, draw=draw).summary for draw in (0, 1))
    assert one["stream_excess_now"] == other["stream_excess_now"]
    assert one["batch_excess_measured"] != other["batch_excess_measured"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"samples": 1}, "Fewer samples than weights"),
        ({"samples": 3}, "No prediction for n ≤ L + 1"),
        ({"samples": 6}, "freak training sets"),
        ({"noise_std": 0}, "No noise"),
        ({"noise_std": 1e-200}, "too faint"),
        ({"noise_std": 1e-90, "judge": "batch"}, "Agrees with exact theory"),
        ({"step_size": 0.25}, "rare bursts"),
        ({"step_size": 0.35}, "the step is too large"),
        ({"decay": 10}, "decays too fast"),
        ({"runs": 5, "judge": "batch"}, "Too few runs"),
        ({"step_size": 5}, "steepest training set"),
    ],
)
def test_no_verdict_outlives_its_assumptions(settings, words):
    assert words in run(30, **settings).verdict


def frame(steps, **settings):
    active = catalog.start(api.compose("finite", {"sweep": False, "runs": 100} | settings))
    active.run_to(steps)
    return active.frame()


def test_runs_that_lack_the_rare_large_outliers_do_not_reject_the_exact_law():
    scene = {"samples": 10, "noise": "outliers", "runs": 20, "judge": "batch"}
    found = [run(0, draw=draw, **scene).summary for draw in range(30)]
    assert max(errors_off(summary, "batch") for summary in found) > 5
    assert {summary["verdict"] for summary in found} == {"Agrees with exact theory"}


@pytest.mark.parametrize(("n", "floor"), [(1, "—"), (3, "∞"), (5, "0.250")])
def test_an_infinite_variance_gets_no_error_bar(n, floor):
    measured, predicted, *_ = frame(0, samples=n, judge="batch").report.readouts
    assert ("±" in measured.text, predicted.text) == (False, floor)


def test_a_decaying_step_is_never_said_to_have_a_floor():
    for judge in ("recycled", "stream_law", "stream"):
        report = frame(700, samples=50, step_size=0.1, decay=200, judge=judge).report
        assert report.verdict.mood in ("yes", "no")
        words = f"{report.verdict.in_words()} {report.readouts[1].label}".lower()
        assert "step floor" not in words
        assert "both floors" not in words


def test_runs_that_stall_under_a_decaying_step_get_no_ellipse():
    assert frame(600, step_size=0.05, decay=200).picture.hovering
    assert not frame(600, step_size=0.02, decay=20).picture.hovering


def test_the_sweep_lies_on_both_laws():
    tables = run(0, sweep=True, step_size=0.03).tables
    batch, recycled = tables["batch_sweep"], tables["recycled_sweep"]
    assert batch["samples"][:4].tolist() == [4, 5, 7, 10]
    assert batch["excess"][0] > 3 * 0.5 / 4  # c/n is a quarter of the truth at n = 4
    assert np.isnan(batch["stderr"][:3]).all()
    batch = {name: column[3:] for name, column in batch.items()}
    exact = 0.5 / (batch["samples"] - 3)
    assert len(exact) == 8
    assert (abs(batch["excess"] - exact) < 4 * batch["stderr"]).all()
    step = run(0, step_size=0.03).summary["stream_excess_theory"]
    allowed = 4 * recycled["stderr"] + step * 4 / batch["samples"]  # residuals are a little small
    assert (abs(recycled["excess"] - exact - step) < allowed).all()


def test_large_sets_are_drawn_in_pieces_behind_a_picture():
    active = catalog.start(api.compose("finite", {"samples": 1000, "sweep": False}))
    before = active.frame()
    assert not active.experiment.ready()
    assert before.report.verdict.text == "Drawing the training sets"
    active.run_to(1)
    np.testing.assert_equal(active.frame().picture.minimiser, before.picture.minimiser)


def test_sets_too_large_to_hold_are_refused_with_a_remedy():
    with pytest.raises(ValueError, match="at most 533 runs"):
        run(samples=10_000, runs=1000)


def test_descent_with_a_step_of_its_own_leaves_sgd_as_it_was():
    scene = {"samples": 30, "step_size": 0.05, "decay": 100, "runs": 5}
    tied, own = run(40, **scene), run(40, descent_step=0.3, **scene)
    for name in ("recycled_excess_now", "stream_excess_now", "averaging_from"):
        assert own.summary[name] == tied.summary[name]
    table, theta = own.tables["training_set"], np.array([-0.6, 1.1])
    z = np.column_stack([table["z_1"], table["z_2"]])
    for _ in range(40):
        theta = descent_step(theta, z, table["y"], 0.3)
    np.testing.assert_allclose(own.summary["descent_theta"], theta)
    np.testing.assert_allclose(own.summary["best_fit"], np.linalg.lstsq(z, table["y"])[0])


def test_sgd_is_not_called_settled_because_descent_has_arrived():
    scene = {"samples": 30, "step_size": 0.01, "changes": [{"step": 50, "step_size": 0.011}]}
    tied, own = (run(50, descent_step=step, **scene).summary for step in (0, 0.3))
    assert own["averaging_from"] > 0.9 * tied["averaging_from"]


def test_sgd_wins_the_fair_race_by_about_five_and_the_unfair_one_by_n():
    scene = {"samples": 200, "step_size": 0.02, "goal": 0.02}
    tied, own = (run(300, descent_step=step, **scene).summary for step in (0, 0.6))
    assert 150 < tied["descent_work"] / tied["recycled_work"] < 200
    assert 4 < own["descent_work"] / own["recycled_work"] < 7


def test_descent_s_own_step_is_blamed_when_it_is_too_large():
    assert "Descent blew up at μ = 3.00" in run(60, descent_step=3, runs=30).verdict


@pytest.mark.parametrize("noise", ["gaussian", "outliers"])
def test_the_predicted_spread_of_fresh_sgd_is_that_of_its_runs(noise):
    scene = {"noise": noise, "step_size": 0.03, "runs": 4000, "start": [1, -0.5]}
    active = catalog.start(api.compose("finite", scene | {"sweep": False}))
    active.run_to(active.experiment.theory.stream_settled + 50)
    averages = active.experiment.totals[2]
    squares = (averages / averages.mean() - 1) ** 2
    predicted = stream_spread(active.experiment.settings.model(), 0.03, 50) ** 2
    # The formula is a small-step one, so a tenth is allowed for it beside chance.
    assert abs(squares.mean() - predicted) < 0.1 * predicted + 4 * squares.std() / np.sqrt(4000)


def test_a_first_frame_does_not_wait_for_scipys_solvers(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    scene = api.compose("finite", {"eigenvalues": [1, 0.271], "runs": 20})
    assert catalog.start(scene).frame().report.verdict.text == "Press Play"
