"""The landscape tab's methods, minima and predictions, against independent values."""

import numpy as np
import pytest
from scipy.stats import norm

import sgdviz
from sgdviz import api, catalog
from sgdviz.engine.streams import Stream
from sgdviz.errors import InputError
from sgdviz.maths.near_minimum import batch_law
from sgdviz.maths.noise import LAWS
from sgdviz.topics.landscape.gallery import GALLERY
from sgdviz.topics.landscape.report.verdict import GRID_SLACK, judge_density
from tests.explanations import check_explanations

WELLS = "(θ² − 1)²/4 + 0.1θ + 2xθ"
UNEQUAL = "(θ² − 1)²/4 + 0.05θ + x(2θ − 0.4θ²)"


def run_to(steps, changes=None, **settings):
    run = catalog.start(api.compose("landscape", settings, changes), checkpoints=False)
    run.run_to(steps)
    return run


def summary(steps, **settings):
    return sgdviz.run("landscape", steps=steps, **settings).summary


@pytest.mark.parametrize(
    ("cost", "start", "eta", "steps", "share"),
    [
        (WELLS, 1, 0.05, 400, 0.5004),
        (WELLS, 1, 0.05, 2000, 0.8486),
        (WELLS, 1, 0.02, 2000, 0.1282),
        (UNEQUAL, -1, 0.05, 2000, 0.1264),
    ],
)
def test_the_share_left_of_the_barrier(cost, start, eta, steps, share):
    result = summary(steps, cost=cost, start=start, step_size=eta, runs=1000)
    left = result["minima"][0]
    assert left["share_theory"] == pytest.approx(share, abs=1e-3)
    assert abs(left["share_measured"] - share) < 4 * np.sqrt(share * (1 - share) / 1000)
    assert result["verdict"] == "Agrees with the exact density"


def test_the_wells_and_the_small_step_law():
    left, right = summary(0, cost=WELLS)["minima"]
    assert left["theta"] + right["theta"] == pytest.approx([-1.04668, 0.94565], abs=1e-5)
    assert left["cov_theory"][0][0] == pytest.approx(0.044, abs=5e-4)


@pytest.mark.parametrize("schedule", ["constant", "inverse", "cosine", "steps"])
def test_the_density_in_a_parabola_is_the_known_gaussian_through_a_live_change(schedule):
    settings = {"cost": "(θ - x)^2/2", "schedule": schedule, "decay": 40, "duration": 150}
    run = run_to(120, [{"step": 50, "step_size": 0.02}], runs=20, **settings)
    mean, variance = 1.0, 0.0
    for t in range(120):
        shares = [1, 40 / (40 + t), np.cos(np.pi * t / 300) ** 2, 2.0 ** -(t // 40)]
        index = ["constant", "inverse", "cosine", "steps"].index(schedule)
        eta = (0.1 if t < 50 else 0.02) * shares[index]
        mean, variance = (1 - eta) * mean, (1 - eta) ** 2 * variance + eta**2
    table = run.experiment.tables()["density"]
    cell = table["theta"][1] - table["theta"][0]
    expected = norm.cdf(table["theta"] + cell / 2, mean, variance**0.5)
    # The verdict uses these running totals, and allows them this error.
    np.testing.assert_allclose(cell * table["density_theory"].cumsum(), expected, atol=GRID_SLACK)
    check_explanations(run)


def test_a_wrong_density_is_rejected():
    runs, other = (run_to(300, step_size=eta).experiment.moment() for eta in (0.05, 0.035))
    assert judge_density(other.density, runs.terrain, runs.theta[0], runs.inside).mood == "no"


def test_runs_that_leave_are_counted_and_predicted():
    result = summary(200, domain=[-1.4, 1.4], runs=2000)
    share = result["share_left_theory"]
    assert 0.1 < share < 0.9
    assert abs(result["runs_left"] / 2000 - share) < 4 * np.sqrt(share * (1 - share) / 2000)
    in_basins = sum(minimum["share_measured"] for minimum in result["minima"])
    assert in_basins + result["share_left"] == pytest.approx(1)


def test_himmelblau_has_four_minima():
    minima = summary(0, **GALLERY["Himmelblau"])["minima"]
    known = [(-3.779310, -3.283186), (-2.805118, 3.131312), (3, 2), (3.584428, -1.848126)]
    np.testing.assert_allclose([each["theta"] for each in minima], known, atol=1e-6)
    assert [each["share_theory"] for each in minima] == [None] * 4


def test_basins_are_where_descent_with_a_tiny_step_leads():
    terrain = run_to(0, **GALLERY["Himmelblau"]).experiment.terrain
    starts = np.random.default_rng(0).uniform(-5, 5, (2, 400))
    a, b = starts
    for _ in range(3000):
        u, v = a**2 + b - 11, a + b**2 - 7
        a, b = a - 3e-4 * (4 * a * u + 2 * v), b - 3e-4 * (2 * u + 4 * b * v)
    reached = np.argmin([np.hypot(a - m.theta[0], b - m.theta[1]) for m in terrain.minima], axis=0)
    assert (terrain.basin_of(starts) == reached).mean() > 0.98  # borders are a cell wide


@pytest.mark.parametrize("method", ["gd", "sgd", "momentum", "nesterov", "rmsprop", "adam"])
def test_each_path_matches_the_textbook(method):
    settings = {"cost": "θ1^4/4 + θ1 θ2 + 2θ2^2 + x1 θ1 + x2 θ2", "start": [1, -0.5], "runs": 1}
    run = run_to(30, optimizer=method, beta=0.8, batch_size=3, average=True, **settings)
    samples = Stream(0, "samples", (2, 3, 1), LAWS["gaussian"].draw)
    theta, m, s, path = np.array([1, -0.5]), 0, 0, []
    for t in range(30):
        noise = 0 if method == "gd" else samples.at(t).mean(axis=(1, 2))
        at = theta + 0.8 * m if method == "nesterov" else theta
        g = np.array([at[0] ** 3 + at[1], at[0] + 4 * at[1]]) + noise
        if method in ("momentum", "nesterov"):
            m = 0.8 * m - 0.05 * g
            theta = theta + m
        elif method == "rmsprop":
            s = 0.8 * s + 0.2 * g * g
            theta = theta - 0.05 * g / (s**0.5 + 1e-8)
        elif method == "adam":
            m, s = 0.8 * m + 0.2 * g, 0.999 * s + 0.001 * g * g
            size = (s / (1 - 0.999 ** (t + 1))) ** 0.5 + 1e-8
            theta = theta - 0.05 * m / (1 - 0.8 ** (t + 1)) / size
        else:
            theta = theta - 0.05 * g
        path.append(theta + 0.8 * m if method == "nesterov" else theta)
    np.testing.assert_allclose(run.frame().picture.history["theta"][1:], path, atol=1e-10)
    np.testing.assert_allclose(run.frame().picture.averages[:, 0], np.mean(path, axis=0))
    check_explanations(run)


@pytest.mark.parametrize(
    ("settings", "variance"),
    [
        ({"optimizer": "momentum"}, 0.128378),
        ({"optimizer": "nesterov"}, None),
        ({"schedule": "inverse", "step_size": 0.25, "decay": 2}, 1 / 4 / 402),
        ({"schedule": "inverse", "step_size": 0.25, "decay": 4}, 1 / 3 / 404),
        ({"average": True, "step_size": 0.25, "batch_size": 2}, 1 / 4 / 800),
    ],
)
def test_the_variance_round_a_minimum(settings, variance):
    run = run_to(400, cost="θ^2 + xθ", start=0, runs=3000, **settings)
    (minimum,) = run.experiment.summary()["minima"]
    predicted = minimum["cov_theory"].item()
    assert predicted == pytest.approx(variance or predicted, rel=1e-5)
    assert minimum["cov_measured"].item() == pytest.approx(predicted, rel=4 * np.sqrt(2 / 3000))
    check_explanations(run)


def test_adam_has_no_prediction():
    result = summary(5, optimizer="adam")
    assert result["verdict"] == "No prediction for Adam"
    assert [(m["cov_theory"], m["share_theory"]) for m in result["minima"]] == [(None, None)] * 2


@pytest.mark.parametrize(
    ("cost", "words", "minima"),
    [
        ("θ^3", "No minimum", 0),
        ("θ1^2 - θ2^2", "No minimum", 0),
        ("abs(θ) + xθ", "kink", 1),
        ("abs(θ1 - 2θ2) + 0.1(θ1 - 1)^2", "kink", 1),
        ("θ^4", "zero curvature", 1),
        ("(θ1 θ2 - 1)^2", "flat valley", 0),
        ("1/(θ - 0.3331)^2 + θ^2", "pole", 2),
        ("-1/(θ1^2 + θ2^2)", "pole", 0),
        ("θ - log(θ) + xθ", "logarithm", 1),
        ("θ^2 + 3 step(θ - 1.5)", "jumps", 1),
    ],
)
def test_an_odd_cost_is_explained(cost, words, minima):
    result = sgdviz.run("landscape", cost=cost, steps=20)
    assert words in result.verdict
    assert len(result.summary["minima"]) == minima


def test_a_kink_that_the_samples_smooth_out_is_an_ordinary_minimum():
    (minimum,) = summary(0, cost="abs(θ - x)")["minima"]
    assert minimum["cov_theory"][0][0] == pytest.approx(0.05 / (4 * norm.pdf(0)), rel=0.02)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"cost": "x^2"}, "must use θ"),
        ({"cost": "θ^2 + log(x)"}, "not finite at x"),
        ({"cost": "θ^2/x"}, "no mean"),
        ({"domain": [2, -2]}, "high end"),
        ({"domain": [1, 2, 3]}, "low, high"),
        ({"domain": [[-2, 2], [-2, 2]]}, "two ranges"),
        ({"start": 9}, "outside the domain"),
    ],
)
def test_bad_input_is_refused(settings, words):
    with pytest.raises(InputError, match=words):
        summary(0, **settings)


def test_crossing_runs_are_wider_than_the_small_step_law_says():
    left = summary(2000, cost=WELLS, start=1, step_size=0.05, runs=4000)["minima"][0]
    variance = left["cov_measured"][0][0]
    # A variance from n values with a kurtosis of about 4 has a relative error of √(3/n).
    assert variance == pytest.approx(0.075, rel=4 * np.sqrt(3 / 3400))


@pytest.mark.parametrize(
    ("tilt", "bend", "eta", "share"), [(0.1, 0, 0.05, 0.859), (0.05, 0.8, 0.05, 0.112)]
)
def test_the_chain_tends_to_the_small_step_limit(tilt, bend, eta, share):
    theta = np.linspace(-2.2, 2.2, 20_001)
    slope = theta**3 - theta + tilt
    S = (2 - bend * theta) ** 2
    exponent = -np.cumsum(2 * slope / (eta * S)) * (theta[1] - theta[0])
    density = np.exp(exponent - exponent.max()) / S
    barrier = np.sort(np.roots([1, 0, -1, tilt]))[1]
    assert density[theta < barrier].sum() / density.sum() == pytest.approx(share, abs=1e-3)
    chain = run_to(0, cost=UNEQUAL if bend else WELLS, step_size=eta, runs=1).experiment.chain
    for t in range(5000):
        chain.step(t, eta)
    # The limit leaves out terms of order η.
    assert chain.shares()[0] == pytest.approx(share, abs=eta / 2)


def test_averaged_lms_nears_the_batch_law():
    rng, runs, steps = np.random.default_rng(0), 500, 4000
    lam, sigma, eta = np.array([1, 0.25]), 0.5, 0.02
    error, total = np.zeros((runs, 2)), np.zeros((runs, 2))
    for _ in range(steps):
        z = rng.standard_normal((runs, 2)) * np.sqrt(lam)
        e = sigma * rng.standard_normal(runs) - (z * error).sum(axis=1)
        error += 2 * eta * e[:, None] * z
        total += error
    measured = steps * ((total / steps) ** 2 @ lam).mean()
    predicted = np.diag(batch_law(np.diag(2 * lam), np.diag(4 * sigma**2 * lam))) @ lam
    assert predicted == pytest.approx(0.5)
    # Each run's excess is a χ² with two degrees of freedom, whose spread equals its mean.
    assert measured == pytest.approx(0.52, rel=4 / np.sqrt(runs))


def test_runs_that_start_on_a_ridge_are_in_neither_basin():
    saddle = summary(0, **GALLERY["Saddle"])["minima"]
    assert [minimum["share_measured"] for minimum in saddle] == [0, 0]
    assert [minimum["share_measured"] for minimum in summary(0)["minima"]] == [0, 1]


def test_the_latest_hops_are_single_steps_even_when_the_history_is_thinned():
    run = run_to(600, runs=1, optimizer="momentum", step_size=0.005)
    places = []
    for step in range(601, 613):
        run.run_to(step)
        places.append(run.frame().picture.now.theta[0, 0])
    assert run.frame().picture.hops[0].tolist() == places


def test_one_sample_under_two_names_is_refused():
    with pytest.raises(ValueError, match="x and x1 are the same sample"):
        summary(0, cost="(θ1 x1 + θ2 x2 - x)^2")
