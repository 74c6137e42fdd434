import numpy as np
import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.maths.depth import stack
from sgdviz.maths.network import Network
from sgdviz.problems import training
from sgdviz.topics.depth.comparison import LEVEL, compare
from sgdviz.topics.depth.settings import TARGETS, DepthSettings
from sgdviz.topics.depth.training import STEP_SIZES, TRIAL_SEEDS, TrainingPlan, outputs, task_of

QUICK = {"training_steps": 50, "budget": 60, "depths": [1, 3], "compute": "numpy"}


def quick(**settings):
    return sgdviz.run("depth", **(QUICK | settings))


def test_the_default_depths_have_nearly_equal_true_counts():
    networks = sgdviz.run("depth", steps=0, tune=False, compute="numpy").summary["networks"]
    assert [n["depth"] for n in networks] == [1, 2, 3, 4, 5, 6]
    for network in networks:
        sizes = np.array([1, *network["widths"], 1])
        assert 190 <= network["parameters"] == (sizes[:-1] + 1) @ sizes[1:] <= 200


def test_the_summary_is_that_of_the_fits_in_the_targets_own_units():
    result = quick(function="100 + 30 x^2")
    fits = result.tables["fits"]
    np.testing.assert_allclose(fits["target"], 100 + 30 * fits["x"] ** 2)
    for network in result.summary["networks"]:
        each = [fits[f"depth_{network['depth']}_seed_{k}"] for k in range(1, 11)]
        errors = np.mean((each - fits["target"]) ** 2, axis=1)
        assert len(set(errors)) == 10
        assert network["mse_median"] == pytest.approx(np.median(errors))
        assert network["mse_best"] == pytest.approx(errors.min())
        assert network["mse_median"] < fits["target"].var() / 10


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid", "linear"])
@pytest.mark.parametrize("widths", [(66,), (1, 4, 3)])
def test_the_quick_outputs_are_the_networks_own(activation, widths):
    architecture = stack(widths, activation)
    network = Network(
        architecture, np.random.default_rng(0).normal(size=(3, architecture.parameters))
    )
    x = np.linspace(-1, 1, 9)[None]
    np.testing.assert_allclose(outputs(network, x), network.output(x)[:, 0], atol=1e-12)


def test_a_tiny_target_is_learnt_as_a_large_one_is():
    plain, tiny = (quick(function=f"{size} x^2", tune=False).summary for size in ("1", "2^(-100)*"))
    assert tiny["ratio"] == pytest.approx(plain["ratio"])


def test_each_depth_trains_at_the_best_step_size_of_its_trial():
    result = quick()
    for network in result.summary["networks"]:
        tried = result.tables["tuning"][f"mse_{network['depth']}"]
        assert network["step_size"] == STEP_SIZES[tried.argmin()]
        alone = quick(depths=[network["depth"]], tune=False, step_size=network["step_size"])
        assert alone.summary["networks"] == [network]


def test_the_trial_shares_no_seed_and_the_test_no_point_with_training():
    assert min(TRIAL_SEEDS) >= DepthSettings.specs()["runs"].high
    task = task_of("x", 0)
    assert not np.isin(2 * task.x - 1, task.examples.x).any()


def test_a_seed_sees_the_same_samples_at_every_depth():
    trainers = catalog.start(api.compose("depth", QUICK)).experiment.trainers
    one, three = (trainers[depth].picks.take(0, 50, 32, 1024) for depth in (1, 3))
    np.testing.assert_array_equal(one, three)
    assert (one[:, 0] != one[:, 1]).any()


def test_a_seed_does_not_depend_on_how_many_there_are():
    few, many = (quick(runs=runs).tables["fits"]["depth_3_seed_2"] for runs in (2, 12))
    np.testing.assert_array_equal(few, many)


def test_the_step_size_is_halved_five_times_in_the_second_half():
    plan = TrainingPlan("x", 0, 100, 4, "numpy")
    whole, by_hand = (plan.enrol(stack((3,)), (0,)) for _ in range(2))
    assert plan.train(whole, np.array([0.1]), 0, 120) == 120
    for step in range(120):
        eta = 0.1 / 2 ** sum(step >= cut for cut in (50, 60, 70, 80, 90))
        by_hand.train(plan.task.examples, training.Recipe("adam", eta, 4), step, 1)
    np.testing.assert_array_equal(whole.network.rho, by_hand.network.rho)


def test_linear_layers_reach_the_best_line_and_no_further():
    summary = quick(function="sin(2 pi x)", activation="linear", training_steps=200).summary
    assert summary["line_mse"] == pytest.approx(0.5 - 3 / np.pi**2, rel=0.01)
    assert summary["verdict"] == "Every fit is a straight line"
    assert summary["winner"] == "none"
    for network in summary["networks"]:
        assert 1 <= network["mse_best"] / summary["line_mse"] < 1.02


def test_there_is_no_winner_before_the_end_or_from_few_seeds_or_one_depth():
    for settings, words in [
        ({"steps": 49}, "Training…"),
        ({"runs": 9}, "Too few runs to judge"),
        ({"depths": [3]}, "Nothing to compare"),
    ]:
        summary = quick(**settings).summary
        assert (summary["winner"], summary["verdict"]) == (None, words)


@pytest.mark.parametrize("flaw", [{"equal": "width"}, {"tune": False}])
def test_an_unfair_contest_says_so(flaw):
    assert quick(**flaw).summary["verdict"].startswith("Unfair contest")


def test_only_a_sawtooth_under_relus_is_said_to_have_an_exact_fit():
    def exact(name, **settings):
        return quick(steps=0, tune=False, function=TARGETS[name], **settings).summary[
            "exact_parameters"
        ]

    assert [exact("Sawtooth, 8 pieces"), exact("Sawtooth, 32 pieces")] == [19, 31]
    assert exact("Sawtooth, 8 pieces", activation="tanh") is None
    assert [exact("Parabola"), exact("Four waves"), exact("Bump")] == [None] * 3


def test_divergence_leaves_every_depth_at_the_same_last_step(monkeypatch):
    settings = {"tune": False, "step_size": 1.0, "training_steps": 500}
    start = catalog.start(api.compose("depth", QUICK | settings)).experiment
    largest = max(np.abs(each.network.rho).max() for each in start.trainers.values())
    monkeypatch.setattr(training, "LARGEST", largest + 3)
    result = quick(**settings)
    assert (result.status, result.step > 0) == ("diverged", True)
    np.testing.assert_equal(quick(**settings, steps=result.step).tables, result.tables)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"function": "1/(x - 0.3)"}, "not finite at x = 0.3"),
        ({"function": "log(x)"}, "not finite at x = 0"),
        ({"function": "2"}, "constant"),
        ({"function": "0"}, "constant"),
        ({"function": "1e-200 x"}, "must reach"),
        ({"function": "exp(700x)"}, "within"),
        ({"function": "y"}, "y"),
        ({"depths": []}, "one or more"),
        ({"depths": [2, 2]}, "only once"),
        ({"depths": [0]}, "between 1 and 8"),
        ({"budget": 7}, "Depth 3 needs a budget of at least 8"),
        ({"budget": 2000, "runs": 40}, "the limit is"),
        ({"budget": 2000, "batch_size": 128}, "batch_size can be"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(settings, words):
    with pytest.raises(ValueError, match=words):
        quick(**settings)


def spread(*medians):
    return {d: m * np.geomspace(0.5, 2, 10) for d, m in enumerate(medians, start=1)}


@pytest.mark.parametrize(
    ("errors", "words"),
    [
        (spread(0.1, 0.1, 0.001), "Deeper wins on this target"),
        (spread(0.1, 0.001, 0.1, 0.1), "Shallower wins on this target"),
        (spread(0.1, 0.001), "Deeper wins on this target"),
        (spread(0.1, 0.1, 0.07), "No clear difference"),
        (spread(0.1, 0.001, 0.0008), "No clear gain beyond depth 2"),
        (spread(9, 9, 0.6), "No depth learns this target"),
        (spread(1e-32, 0, 1e-26), "No clear difference"),
        ({1: np.full(10, 0.1), 3: np.full(10, 0.101)}, "No clear difference"),
    ],
)
def test_the_verdict_follows_the_errors(errors, words):
    verdict = compare(errors, 1.0).verdict()
    assert verdict.text == words
    assert len(verdict.detail) <= 135


def test_picking_the_best_of_six_equal_depths_seldom_finds_a_winner():
    rng, trials = np.random.default_rng(0), 1000
    draws = rng.lognormal(-6, 1, (trials, 6, 10))
    false = sum(compare(dict(enumerate(each, 1)), 1.0).winner != "none" for each in draws)
    assert false / trials < LEVEL + 3 * np.sqrt(LEVEL / trials)


@pytest.mark.parametrize("layers", [1, 4, 10])
def test_the_constructions_report_their_laws_beside_a_rival_of_equal_size(layers):
    fold, square = (sgdviz.run("depth", mode=m, layers=layers).summary for m in ("fold", "square"))
    assert (fold["pieces"], fold["shallow_pieces"]) == (2**layers, 2 * layers)
    assert square["max_error"] == 4.0 ** -(layers + 1)
    assert square["shallow_max_error"] == pytest.approx(1 / (2 * square["shallow_units"]) ** 2)
    assert all(each["shallow_parameters"] == each["parameters"] for each in (fold, square))
