"""The approximation tab from Python."""

import numpy as np
import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.engine.scene import save_scene
from tests.explanations import check_explanations

SINE = {"function": "sin(2*pi*x)", "domain": [0, 1]}
JUMP = "sin(3*x) - (x > 0.55)"


def run(**settings):
    return sgdviz.run("approx", **settings).summary


@pytest.mark.parametrize(
    ("units", "mse"), [(1, 0.363380), (3, 0.117482), (7, 0.034548), (15, 0.009501)]
)
def test_the_lloyd_max_quantiser(units, mse):
    normal = {"function": "x", "density": "exp(-x^2/2)", "domain": [-6, 6]}
    assert run(**normal, units=units, method="optimal")["mse"] == pytest.approx(mse, abs=5e-7)


def test_the_sine():
    assert run(**SINE, units=7)["mse"] == pytest.approx(0.025179, abs=5e-7)
    assert run(**SINE, units=7, method="optimal")["mse"] == pytest.approx(0.014075, abs=5e-7)
    relus = {**SINE, "activation": "relu", "units": 8}
    assert run(**relus)["mse"] == pytest.approx(2.9779e-4, rel=1e-4)
    assert run(**relus, method="optimal")["mse"] == pytest.approx(1.6302e-4, rel=1e-4)


@pytest.mark.parametrize("method", ["even", "optimal"])
@pytest.mark.parametrize("units", [1, 2, 9, 200])
def test_the_parabola(method, units):
    found = run(function="x^2", activation="relu", units=units, method=method)
    assert found["mse"] == pytest.approx(1 / (180 * units**4), rel=1e-6, abs=0)
    assert found["max_error"] == pytest.approx(1 / (6 * units**2), rel=1e-4)


@pytest.mark.parametrize("method", ["even", "optimal", "manual", "trained"])
@pytest.mark.parametrize("activation", ["step", "sigmoid", "relu"])
def test_the_reported_weights_are_the_network(activation, method):
    settings = {"function": "sin(x)", "domain": [2, 9], "units": 4, "sharpness": 3, "runs": 2}
    result = sgdviz.run("approx", steps=20, activation=activation, method=method, **settings)
    A, B, C, C0 = map(np.array, result.summary["weights"].values())
    x = 2 + 7 * (np.arange(100_000) + 0.5) / 100_000
    z = np.outer(x, A) - B
    y = C0 + {"step": z > 0, "sigmoid": 1 / (1 + np.exp(-z)), "relu": z * (z > 0)}[activation] @ C
    assert result.summary["mse"] == pytest.approx(np.mean((np.sin(x) - y) ** 2), rel=1e-4)
    assert result.summary["knots"] == pytest.approx(np.sort(B / A))
    if method == "trained":  # the learning curve has 512 samples, and a step can fall between two
        assert result.tables["history"]["mse_1"][-1] == pytest.approx(result.summary["mse"], 0.02)


def test_each_step_adds_one_unit():
    whole = run(units=5)
    for steps in range(6):
        found = run(units=5, steps=steps)
        assert found["weights"]["C"] == whole["weights"]["C"][:steps]
        assert found["weights"]["C0"] == whole["weights"]["C0"]
    assert sgdviz.run("approx", units=5, steps=99).step == 5


def test_sigmoids_tend_to_their_steps():
    steps = run(units=7)
    sigmoids = [run(units=7, activation="sigmoid", sharpness=A) for A in (1e3, 1e4, 1e5)]
    gaps = [steps["mse"] - found["mse"] for found in sigmoids]
    assert sigmoids[0]["weights"]["A"] == [1e3] * 7
    assert sigmoids[0]["weights"]["C"] == pytest.approx(steps["weights"]["C"])
    assert np.divide(gaps[:-1], gaps[1:]) == pytest.approx(10, rel=0.05)


def test_blurred_sigmoids_with_their_steps_mse_are_not_called_steps():
    blurred, sharp = (run(units=7, activation="sigmoid", sharpness=A) for A in (20, 1000))
    assert blurred["mse"] == pytest.approx(blurred["mse_steps"], rel=0.1)
    assert blurred["verdict"] == "Not yet steps"
    assert sharp["verdict"].endswith("below its steps")


def test_optimal_knots_follow_the_density():
    for shift in (-0.2, 0.2):
        bell = {"density": "exp(-200*(x - 0.5)^2)", "shift": shift}
        knots = run(function="x", method="optimal", units=9, **bell)["knots"]
        assert np.median(knots) == pytest.approx(0.5 + shift, abs=1e-4)
        assert np.ptp(knots) < 0.25


def test_the_units_needed_have_their_closed_forms():
    # A line leaves 1/(2P) under P levels, and a parabola 1/(6L²) under L ReLUs.
    for method in ("even", "optimal"):
        assert run(function="x", tolerance=0.03, method=method)["units_needed"] == 16
        parabola = {"function": "x^2", "activation": "relu", "method": method}
        assert run(**parabola, tolerance=1e-3)["units_needed"] == 13


def test_no_fewer_even_units_stay_in_the_tube():
    wave = {"function": "exp(-3x)*cos(6*pi*x)", "activation": "relu"}
    needed = run(**wave, tolerance=0.1)["units_needed"]
    inside = [run(**wave, units=units)["max_error"] <= 0.1 for units in range(1, needed + 1)]
    assert inside == [False] * (needed - 1) + [True]


def test_a_jump_defeats_continuous_networks_but_not_steps():
    for activation in ("relu", "sigmoid"):
        result = sgdviz.run("approx", function=JUMP, activation=activation, tolerance=0.2)
        assert (result.summary["units_needed"], result.summary["impossible"]) == (None, True)
        assert "x = 0.55" in result.verdict
    needed = run(function=JUMP, method="optimal", tolerance=0.2)["units_needed"]
    assert run(function=JUMP, method="optimal", units=needed)["max_error"] <= 0.2


def test_too_fine_a_tube_is_not_called_impossible():
    found = run(function="x", tolerance=1e-3)
    assert (found["units_needed"], found["impossible"]) == (None, False)


def test_the_slopes_are_minus_two_and_minus_four():
    result = sgdviz.run("approx", function="exp(x)", show="error")
    slopes, table = result.summary["slopes"], result.tables["error"]
    assert list(slopes.values()) == pytest.approx([-2, -2, -4, -4], abs=0.01)
    assert (table["step_optimal"] < table["step_even"]).all()
    assert (table["relu_optimal"][1:] < table["relu_even"][1:]).all()
    assert result.summary["verdict"] == "The slopes are −2 and −4"


def test_indicators_leave_a_quarter_of_the_mean_square():
    found = run(function="2 + x", activation="relu", units=100, indicators=True)
    assert found["mse_indicators_limit"] == pytest.approx(19 / 12)
    assert found["mse_indicators"] == pytest.approx(19 / 12, rel=0.005)


def test_a_hand_built_network_is_scored_against_the_optimum():
    found = run(function="x", knots=[0.25], levels=[0, 1])
    assert found["mse"] == pytest.approx((0.25**3 + 0.75**3) / 3)
    assert found["score"] == pytest.approx(1 / 48 / found["mse"])
    assert run(function="x", knots=[0.5])["verdict"] == "You found the optimum"


def test_steps_learn_their_heights_but_never_move():
    before, after = (run(method="trained", runs=1, steps=steps) for steps in (0, 300))
    assert after["knots"] == before["knots"]
    assert after["mse"] < before["mse"] / 2
    assert after["verdict"] == "Steps cannot be trained"


def test_training_is_blind_to_the_units_of_x_and_w():
    common = {"method": "trained", "activation": "sigmoid", "steps": 300, "runs": 1}
    small = run(function="sin(x)", domain=[0, 4], **common)
    large = run(function="5e4 + 1e3*sin((x - 1e6)/1e3)", domain=[1e6, 1.004e6], **common)
    assert small["mse"] < 0.01
    assert large["mse"] == pytest.approx(1e6 * small["mse"], rel=1e-4)


@pytest.mark.parametrize("activation", ["step", "sigmoid", "relu"])
def test_training_can_start_from_the_construction(activation):
    found = run(method="trained", activation=activation, start="constructed", units=5, steps=0)
    assert found["mse"] == pytest.approx(found["mse_optimal"])


def test_training_replays_and_a_run_ignores_the_others(tmp_path):
    common = {"method": "trained", "activation": "relu", "steps": 150}
    changes = [{"step": 70, "step_size": 0.003}]
    result = sgdviz.run("approx", changes=changes, runs=3, **common)
    save_scene(result.scene, tmp_path / "scene.toml")
    assert sgdviz.run(tmp_path / "scene.toml").summary == result.summary
    assert run(changes=changes, runs=1, **common)["mse"] == pytest.approx(result.summary["mse"])
    assert run(runs=3, **common)["mse"] != result.summary["mse"]


def test_too_large_a_step_is_explained():
    result = sgdviz.run(
        "approx", method="trained", activation="relu", optimizer="sgd", step_size=50
    )
    assert result.status == "diverged"
    assert "η = 50" in result.verdict
    assert result.summary["mse"] is not None


def test_one_step_finds_the_nile_s_change_of_1898():
    found = run(data="Nile", method="optimal", units=1)
    assert found["knots"] == [1898.5]
    assert found["levels"] == pytest.approx([1097.75, 849.97], abs=0.005)
    assert run(data="sunspots")["points"] == 309


def test_a_file_is_fitted_and_travels_in_the_scene(tmp_path):
    path, x = tmp_path / "log.csv", np.random.default_rng(0).permutation(41) + 5e6
    rows = [f"{depth:.0f},{abs(depth - 5_000_013):.0f},7" for depth in x]
    path.write_text("\n".join(["depth,grade,hole", *rows, "5000050,NA,7"]))
    columns = {"data": path, "x": "depth", "y": "grade"}
    result = sgdviz.run("approx", **columns, activation="relu", method="optimal", units=2)
    assert result.summary["knots"] == pytest.approx([5e6, 5_000_013], abs=1e-5, rel=0)
    assert (result.summary["points"], result.summary["skipped_rows"]) == (41, 1)
    save_scene(result.scene, tmp_path / "scene.toml")
    path.unlink()
    assert sgdviz.run(tmp_path / "scene.toml").summary == result.summary
    assert "points" not in sgdviz.run(tmp_path / "scene.toml", function="x").summary


@pytest.mark.parametrize("method", ["even", "optimal", "trained"])
@pytest.mark.parametrize("activation", ["step", "relu"])
def test_more_units_than_points_give_a_tame_fit(tmp_path, activation, method):
    (tmp_path / "few.csv").write_text("x,y\n0,1\n1,3\n1,5\n3,2\n")
    settings = {"activation": activation, "method": method, "units": 20, "tolerance": 0.5}
    result = sgdviz.run("approx", steps=20, data=tmp_path / "few.csv", **settings)
    assert result.summary["impossible"]
    assert np.abs(result.tables["fit"]["network"] - 3).max() < 4
    if method != "trained":
        assert result.summary["mse"] == pytest.approx(0.5, rel=1e-3)


@pytest.mark.parametrize("function", ["0", "7", "1e-30*x", "1e30*x", "1e9 + x"])
@pytest.mark.parametrize("activation", ["step", "relu"])
def test_flat_tiny_and_huge_targets_have_their_exact_error(function, activation):
    slope = {"0": 0, "7": 0, "1e-30*x": 1e-30, "1e30*x": 1e30, "1e9 + x": 1}[function]
    found = run(function=function, activation=activation, method="optimal", units=4)
    expected = slope**2 / 300 * (activation == "step")
    assert found["mse"] == pytest.approx(expected, abs=1e-8 * slope**2 or 1e-24)
    assert (np.diff(found["knots"]) > 0).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"function": "1/x", "domain": [-1, 2.3]}, "function is not finite at x = 0."),
        ({"function": "tan(x)", "domain": [0, 3]}, "not finite at x = 1.5708"),
        ({"function": "exp(200x)"}, "limit of 1e.50 at x = 1"),
        ({"function": "sin(1e6x)"}, "too quickly"),
        ({"function": "sine(x)"}, "Did you mean 'sin"),
        ({"density": "x - 0.25"}, "density is negative at x = 0"),
        ({"density": "0"}, "zero all over"),
        ({"density": "1/(x - 1/3)^2"}, "density is not finite at x = 0.333333"),
        ({"domain": [1, 0]}, "smaller first"),
        ({"domain": [0, 1, 2]}, "two numbers"),
        ({"domain": [1e8, 1e8 + 1]}, "too narrow"),
        ({"knots": [0.5, 0.2]}, "must increase"),
        ({"knots": [0.5], "units": 3}, "3 units need 3 knots"),
        ({"knots": [0.5], "levels": [1]}, "need 2 levels"),
        ({"knots": np.linspace(0, 1, 201)}, "at most 200"),
        ({"knots": [0.5], "gains": [0]}, "A = 0"),
        ({"knots": [0.5], "gains": [-1], "activation": "relu"}, "cannot be turned round"),
        ({"knots": [0, 1], "activation": "relu"}, "in the domain"),
        ({"sketch": [1]}, "from 2 to"),
        ({"data": "sunspot"}, "Did you mean 'sunspots'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        run(**settings)


def test_indicators_have_no_limit_on_points_which_enough_teeth_can_fit():
    result = sgdviz.run("approx", data="nile", activation="relu", units=200, indicators=True)
    quarter = np.mean(result.tables["points"]["y"] ** 2) / 4
    assert result.summary["mse_indicators"] < quarter / 10
    assert result.summary["mse_indicators_limit"] is None
    assert "cannot mend" not in result.verdict


def test_points_are_not_called_an_exact_fit_because_wider_networks_are(tmp_path):
    (tmp_path / "few.csv").write_text("x,y\n0,1\n1,3\n2,0\n3,2\n")
    found = run(data=tmp_path / "few.csv", units=1, show="error")
    assert found["mse"] > 0.1
    assert found["verdict"] == "No theory for points"


def test_runs_that_start_from_the_construction_have_not_found_it():
    common = {"method": "trained", "activation": "relu", "start": "constructed", "runs": 1}
    assert run(**common, units=3, steps=0)["verdict"] == "Will SGD stay there?"
    assert run(**common, units=3, steps=5, step_size=1e-6)["verdict"] == "Training stays there"


@pytest.mark.parametrize("offset", ["1e6", "1e12"])
def test_a_large_constant_changes_neither_the_error_nor_the_verdict(offset):
    plain, raised = run(), run(function=f"{offset} + sin(2*pi*x)")
    assert raised["max_error"] == pytest.approx(plain["max_error"], abs=1e-3)
    assert raised["mse_theory"] == pytest.approx(plain["mse_theory"], rel=0.01)
    assert raised["verdict"].endswith("below many-unit theory")


@pytest.mark.parametrize(
    ("function", "settings", "verdict"),
    [
        ("1e13 + sin(2*pi*x)", {"activation": "relu"}, "Rounding hides the error"),
        (
            "1e12 + sin(2*pi*x)",
            {"activation": "relu", "method": "optimal"},
            "No theory at this size",
        ),
        ("1e17 + sin(2*pi*x)", {}, "The target looks constant"),
        ("1e17 + sin(2*pi*x)", {"method": "manual"}, "The target looks constant"),
        ("exp(-1e14*(x - 0.312345)^2)", {"tolerance": 0.1}, "The target looks constant"),
        ("1e-200*sin(2*pi*x)", {}, "Too small to measure"),
        ("1e-90*x", {"activation": "relu"}, "An exact fit"),
        ("1e6 + x", {"activation": "relu"}, "An exact fit"),
        ("pi*1e9", {"activation": "relu"}, "An exact fit"),
    ],
)
def test_an_error_that_cannot_be_measured_is_not_called_exact(function, settings, verdict):
    assert run(function=function, **settings)["verdict"] == verdict


def test_the_tube_states_what_its_grid_can_miss():
    hidden_spike = {"function": "x + exp(-1e14*(x - 0.312345)^2)", "tolerance": 0.1}
    experiment = catalog.start(api.compose("approx", hidden_spike))
    experiment.run_to(None)
    verdict = experiment.frame().report.verdict
    assert verdict.text == "Inside the tube"
    assert "narrower than 1/8,192 of the domain" in verdict.detail


@pytest.mark.parametrize(
    ("knot", "mood", "words"),
    [(0.3, "waiting", "6.00 / 20.0 = 0.300"), (0.69, "yes", "13.8 / 20.0 = 0.690")],
)
def test_one_neuron_is_judged_by_where_its_knot_is(knot, mood, words):
    entry = catalog.entry("approx")
    preset = next(one for one in entry.topic.presets if one.name == "One neuron")
    neuron = catalog.start(entry.scene(preset).with_settings({"knots": [knot]}))
    neuron.run_to(None)
    check_explanations(neuron)
    verdict = neuron.experiment.report().verdict
    assert verdict.mood == mood
    assert words in verdict.detail
