"""Training on the mineral map, with no window."""

from dataclasses import replace

import numpy as np
import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.engine.scene import save_scene
from sgdviz.topics.minerals.scoring import scores
from sgdviz.topics.minerals.topic import FEEDFORWARDNET, HIGHAM, SPIRAL, TOPIC


def run(steps=None, changes=None, **settings):
    return sgdviz.run("minerals", steps, changes, **settings)


def started(steps, changes=None, **settings):
    active = catalog.start(api.compose("minerals", settings, changes))
    active.run_to(steps)
    return active


def weights(result):
    return result.tables["weights"]["rho"]


def test_the_default_passes_90_percent_within_ten_seconds_of_play_on_nine_seeds_in_ten():
    steps = int(10 * TOPIC.presets[0].speed)
    results = [run(steps, seed=seed) for seed in range(10)]
    assert sum(result.summary["test_accuracy"] > 0.9 for result in results) >= 9
    assert all(result.summary["contour"] for result in results)


def test_feedforwardnet_passes_90_percent_within_100_iterations_on_most_seeds():
    results = [run(100, seed=seed, **FEEDFORWARDNET) for seed in range(20)]
    assert sum(result.summary["test_accuracy"] > 0.9 for result in results) > 10
    points = results[0].tables["points"]
    assert (points["validation"].sum(), points["held_out"].sum()) == pytest.approx((45, 45), abs=1)


def test_highams_example_classifies_all_ten_points():
    """Ten times his step for a twenty-fifth of his steps. The benchmark runs it in full."""
    training = started(40_000, **HIGHAM | {"step_size": 0.5, "runs": 10}).experiment.training
    assert training.network.architecture.sizes == (2, 2, 3, 2)
    assert sum(scores(training, k)[0].confusion.right == 10 for k in range(10)) >= 8


def test_the_spiral_is_solved_within_twenty_seconds_of_play():
    (preset,) = (p for p in TOPIC.presets if p.settings is SPIRAL)
    assert run(int(10 * preset.speed), **SPIRAL).summary["test_accuracy"] > 0.95


@pytest.mark.parametrize(
    ("steps", "settings"),
    [
        (200, {"compute": "numpy"}),
        (200, {"optimizer": "adam", "batch_size": 1, "balance": True, "l2": 0.01}),
        (400, {"stop_cost": 0.05, "patience": 2}),
        (6, FEEDFORWARDNET | {"patience": 1}),
    ],
)
def test_a_run_among_64_restarts_is_the_run_trained_alone(steps, settings):
    among = started(steps, runs=64, **settings).experiment.training.network.rho
    for restart in (1, 37, 64):
        alone = run(steps, first_restart=restart, **settings)
        np.testing.assert_allclose(among[restart - 1], weights(alone), rtol=1e-8, atol=1e-10)
    assert len(np.unique(among[:, 0])) == 64


def test_the_summary_describes_the_selected_restart():
    chosen, alone = run(100, runs=4, selected=3).summary, run(100, first_restart=3).summary
    assert chosen["train_cost"] == pytest.approx(alone["train_cost"])
    assert chosen["confusion"] == alone["confusion"]
    assert chosen["disputed_share"] > 0 == alone["disputed_share"]


def test_a_full_gradient_step_is_the_lectures_update():
    settings = {"optimizer": "gd", "step_size": 0.3, "hidden": [], "scaling": "none"}
    before, after = run(0, **settings), run(1, **settings)
    points = before.tables["points"]
    x = np.array([points["x"], points["y"], np.ones(300)])[:, points["held_out"] == 0]
    f, y = 1 / (1 + np.exp(-weights(before) @ x)), points["rich"][points["held_out"] == 0]
    expected = weights(before) - 0.3 * (x * (f - y) * f * (1 - f)).mean(axis=1)
    np.testing.assert_allclose(weights(after), expected)
    assert before.summary["train_cost"] == pytest.approx(((f - y) ** 2 / 2).mean())
    assert after.summary["gradient_evaluations"] == x.shape[1]


def test_scaling_is_fitted_to_the_training_points_only():
    active = started(0, samples=12, test_fraction=0.5)
    training = active.experiment.training
    np.testing.assert_allclose(np.abs(training.examples.x).max(axis=1), 1)
    assert np.abs(training.coding.inputs(training.samples.places)).max() > 1


def test_the_contour_is_where_the_output_is_a_half_even_for_a_sharp_network():
    experiment = started(60, optimizer="lm", loss="cross_entropy").experiment
    training = experiment.training
    places = np.concatenate(experiment.summary()["contour"]).T
    output = training.network.output(training.coding.inputs(places))
    assert np.abs(training.network.rho).max() > 20
    np.testing.assert_allclose(output, 0.5, atol=1e-3)


def test_a_validation_stop_goes_back_to_the_best_weights():
    result = run(100, **FEEDFORWARDNET, noise=0.3, hidden=[8])
    costs = result.tables["history"]["validation_cost"]
    assert result.summary["stopped"] == "validation"
    assert result.step == costs[:-1].argmin() + 6
    assert result.summary["validation_cost"] == costs.min()


def test_it_stops_at_a_cost_and_a_live_change_wakes_it():
    stopped = run(4000, stop_cost=0.03)
    assert stopped.step < 4000
    assert stopped.summary["train_cost"] <= 0.03
    assert "Stopped" in stopped.verdict
    woken = run(stopped.step + 50, [{"step": stopped.step, "stop_cost": 0}], stop_cost=0.03)
    assert (woken.step, woken.summary["stopped"]) == (stopped.step + 50, None)
    assert run(50, stop_step=20).step == 20


def test_penalties_act_from_their_step():
    plain = np.abs(weights(run(600))[:13])
    for name in ("l1", "l2"):
        changes = [{"step": 300, name: 0.02}]
        np.testing.assert_equal(weights(run(300, changes)), weights(run(300)))
        assert np.abs(weights(run(600, changes))[:13]).sum() < plain.sum() / 2


@pytest.mark.parametrize("compute", ["numpy", "compiled"])
def test_l1_makes_weights_exactly_zero(compute):
    result = run(1500, l1=0.01, hidden=[8, 8], compute=compute)
    assert result.summary["zero_weights"] == (weights(result)[:88] == 0).sum() > 44


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"l1": 0.1}, "L1 penalty flattens"),
        ({"l2": 0.3}, "L2 penalty flattens"),
        ({"l1": 0.1, "l2": 0.1, "runs": 3}, "penalties flatten"),
        ({"l1": 0.5, "optimizer": "lm"}, "L1 penalty flattens"),
        ({"l1": 1e-4}, None),
        ({"l2": 1e-6, "data": "island", "hidden": [], "samples": 4000, "optimizer": "gd"}, None),
    ],
)
def test_the_verdict_names_a_penalty_only_if_that_flattens_the_network(settings, named):
    verdict = run(400, **settings).verdict
    assert named in verdict if named else "flatten" not in verdict


def test_class_weights_find_the_rare_class():
    settings = {"data": "island", "hidden": [], "inputs": ["x1^2"], "noise": 0.3, "samples": 2000}
    plain, balanced = (run(1000, balance=b, **settings).summary for b in (False, True))
    assert balanced["confusion"]["found"] > 2 * plain["confusion"]["found"]
    assert balanced["test_balanced_accuracy"] > plain["test_balanced_accuracy"]


def test_regression_predicts_the_grade_in_its_own_units():
    result = run(40, task="grade", optimizer="lm", hidden=[4])
    points = result.tables["points"]
    errors = (points["prediction"] - points["grade"])[points["held_out"] == 1]
    assert result.summary["test_rmse"] == pytest.approx(np.sqrt((errors**2).mean()))
    assert result.summary["test_rmse"] < result.summary["baseline_rmse"] / 5


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({}, "Beats the baseline"),
        ({"data": "island", "hidden": []}, "Not clearly above baseline"),
        ({"data": "island", "hidden": [2], "balance": True}, "No better than always “poor”"),
        ({"samples": 8}, "Too few points held out"),
        ({"data": "higham", "hidden": []}, "of 10 points"),
        ({"data": "blank"}, "No points to train on"),
        ({"data": "blank", "drawn": [[0, 0, 1], [0.5, 0, 1]]}, "Every training point is rich"),
        ({"data": "blank", "drawn": [[0, 0, 1], [0.5, 0, 0]]}, "Fits all 2 points"),
        ({"data": "blank", "drawn": [[0, 0, 1], [0, 0, 0]]}, "Fits 1 of 2 points"),
        ({"data": "blank", "drawn": [[90, 0, 1], [91, 0, 1]]}, "Every training point is rich"),
        ({"measure_floor": True, "optimizer": "adam"}, "No prediction of the floor"),
    ],
)
def test_the_verdict_can_say_no(settings, verdict):
    assert verdict in run(planned_steps=600, **settings).verdict


@pytest.mark.parametrize("task", ["class", "grade"])
@pytest.mark.parametrize("optimizer", ["sgd", "gd", "lm"])
def test_erasing_every_point_mid_run_is_harmless(optimizer, task):
    changes = [{"step": 2, "erased": [[0, 0, 2]]}, {"step": 4, "drawn": [[0.1, 0.2, 1]]}]
    settings = {"optimizer": optimizer, "task": task, "patience": 3, "show_sites": True, "runs": 2}
    active = started(3, changes, **settings, balance=True, measure_floor=True)
    assert active.frame().picture.dots.total == 0
    active.run_to(6)
    assert active.frame().picture.dots.total == active.experiment.summary()["points"] == 1


def test_the_floor_of_a_convex_problem_is_the_small_step_laws():
    settings = {"hidden": [], "loss": "cross_entropy", "noise": 0.3, "step_size": 0.2, "runs": 32}
    summary = run(2000, measure_floor=True, **settings).summary
    # The law drops terms of relative size ηλ/2, and the curvature λ is at most about 1/4.
    allowed = 4 * summary["floor_stderr"] + 0.025 * summary["floor_theory"]
    assert summary["floor_measured"] == pytest.approx(summary["floor_theory"], abs=allowed)


def test_there_is_no_prediction_of_the_floor_once_a_restart_has_stopped():
    settings = {"data": "xor", "hidden": [3], "runs": 8, "samples": 100, "stop_cost": 0.02}
    result = run(2000, measure_floor=True, **settings)
    assert result.summary["best_cost"] <= 0.02 < result.summary["worst_cost"]
    assert result.summary["floor_theory"] is None
    assert "A restart has stopped" in result.verdict


def test_a_weight_set_by_hand_is_set_once_and_replays(tmp_path):
    first, second = [1, 3, 2, 1, 4.5], [1, 4, 1, 0, -2]
    changes = [{"step": 5, "weight_edits": [first]}, {"step": 9, "weight_edits": [first, second]}]
    assert started(5, changes).experiment.training.network.W[3][0, 1, 0] == 4.5
    network = started(9, changes).experiment.training.network
    assert network.b[4][0, 0, 0] == -2
    assert network.W[3][0, 1, 0] != 4.5
    result = run(20, changes)
    save_scene(result.scene, tmp_path / "scene.toml")
    np.testing.assert_equal(weights(sgdviz.run(tmp_path / "scene.toml")), weights(result))


def test_the_best_sites_are_undrilled_and_where_they_claim_to_be():
    experiment = started(2000, samples=40, test_fraction=0).experiment
    training, summary = experiment.training, experiment.summary()
    sites = np.array([summary["promising_site"], summary["uncertain_site"]]).T
    promising, uncertain = training.network.output(training.coding.inputs(sites))[0, 0]
    assert promising > 0.95
    assert 0.3 < uncertain < 0.7
    gaps = np.hypot(*(training.samples.places[:, :, None] - sites[:, None]))
    assert gaps.min() > 0.05


def test_divergence_keeps_a_finite_picture():
    result = run(500, activation="linear", output="linear", step_size=50)
    assert result.status == "diverged"
    assert np.isfinite(weights(result)).all()
    active = catalog.start(replace(result.scene, step=None))
    active.run_to(500)
    assert np.isfinite(active.frame().picture.land.shade).all()


def test_the_step_follows_the_optimiser_until_it_is_chosen():
    assert run(0, optimizer="adam").settings["step_size"] == 0.01
    assert run(2, [{"step": 1, "optimizer": "adam"}], step_size=0.2).settings["step_size"] == 0.2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"activation": ["tanh"]}, "one for each of the 2"),
        ({"activation": "rleu"}, "Did you mean 'relu'"),
        ({"inputs": []}, "at least one input"),
        ({"hidden": [2] * 9}, "at most 8 layers"),
        ({"hidden": [0]}, "between 1 and 64"),
        ({"hidden": [32] * 6, "runs": 64}, "fewer restarts"),
        ({"hidden": [32, 32], "optimizer": "lm"}, "at most 500 parameters"),
        ({"hidden": [16, 16], "optimizer": "lm", "samples": 100_000}, "too long"),
        ({"task": "grade", "loss": "cross_entropy"}, "needs a sigmoid output"),
        ({"selected": 2}, "more than runs"),
        ({"weight_edits": [[1, 2, 3, 1, 0.5]]}, "no unit 3"),
        ({"wrong_labels": 20, "samples": 10}, "training points are poor"),
        ({"data": "iland"}, "Did you mean 'island'"),
        ({"threshold": 3}, "applies to a file"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(ValueError, match=message):
        run(0, **settings)


@pytest.mark.parametrize(
    ("settings", "apart"), [({}, 32), ({"runs": 33}, 64), ({"planned_steps": 100}, 1)]
)
def test_costs_are_recorded_no_more_finely_than_the_chart_shows(settings, apart):
    history = run(100, compute="numpy", **settings).tables["history"]
    assert history["step"][:-1].tolist()[:64] == list(range(0, 100, apart))[:64]
    at_64 = run(64, compute="numpy", **settings).summary["train_cost"]
    assert history["train_cost"][history["step"] == 64].tolist() == [at_64]
