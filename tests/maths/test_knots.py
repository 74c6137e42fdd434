"""Levels, knots and errors, against closed forms, SciPy and brute force."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.integrate import quad

from sgdviz.data.formula import parse
from sgdviz.maths.fitting import best_levels, best_line, errors, predicted_mse
from sgdviz.maths.knots import even_knots, optimal_knots
from sgdviz.maths.shallow import to_network
from sgdviz.maths.targets import Curve, Points


def curve(w, f="1", domain=(0, 1)):
    return Curve(parse(w), parse(f), *domain)


def fit(target, activation, units, even=False, A=1.0):
    searched = [] if even else optimal_knots(target, activation, units)
    d = [even_knots(target, activation, units), *(k for k in searched if k is not None)][-1]
    b = best_levels(target, activation, d)
    return to_network(activation, d, b, np.full(units, A), target.high)


def noisy(count, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.random(count)
    return x, np.sin(7 * x) + rng.normal(0, 0.3, count)


@pytest.mark.parametrize(("activation", "A"), [("step", 1), ("relu", 1), ("sigmoid", 900)])
def test_the_errors_match_adaptive_quadrature(activation, A):
    target = curve("sqrt(x)*cos(5x) + (x > 1.3)", "exp(-x)", (0, 2))
    net = fit(target, activation, 5, even=True, A=A)

    def square(x):
        x = np.array([x])
        return ((target.w(x) - net(x)) ** 2 * np.exp(-x))[0] / (1 - np.exp(-2))

    edges = np.unique([0, 1.3, 2, *net.knots])
    exact = sum(quad(square, a, b, epsabs=1e-11)[0] for a, b in pairwise(edges))
    x = np.linspace(0, 2, 400_000)
    assert errors(target, net).mse == pytest.approx(exact, rel=1e-6)
    assert errors(target, net).worst == pytest.approx(abs(target.w(x) - net(x)).max(), rel=1e-3)


def test_a_narrow_density_is_resolved():
    target = curve("x", "exp(-(x - 1/3)^2 / 2e-8)")
    assert (target.mean, target.variance) == pytest.approx((1 / 3, 1e-8), rel=1e-6)


def test_the_best_steps_for_points_are_the_best_of_all_choices():
    x, y = noisy(16)
    target, y = Points(x, y), y[np.argsort(x)]
    for units in (1, 2, 4):
        least = min(
            sum(part.var() * len(part) for part in np.split(y, cuts)) / len(y)
            for cuts in combinations(range(1, len(y)), units)
        )
        assert errors(target, fit(target, "step", units)).mse == pytest.approx(least)


def test_the_best_single_step_is_found_among_many_points():
    x, y = noisy(30_000)
    target, y, n = Points(x, y), y[np.argsort(x)], np.arange(1, len(x))
    left = np.cumsum(y)[:-1]
    least = (y @ y - (left**2 / n + (y.sum() - left) ** 2 / n[::-1]).max()) / len(y)
    assert errors(target, fit(target, "step", 1)).mse == pytest.approx(least, rel=1e-9)


def test_relu_weights_are_linear_least_squares():
    x, y = noisy(300)
    net = fit(Points(x, y), "relu", 6, even=True)
    design = np.column_stack([np.ones_like(x), np.maximum(x[:, None] - net.knots, 0)])
    assert net(x) == pytest.approx(design @ np.linalg.lstsq(design, y)[0], abs=1e-3)


def test_the_gradient_in_the_knots_matches_finite_differences():
    target, d = curve("exp(x)*sin(6x)", "1 + x"), np.array([0, 0.17, 0.4, 0.55, 0.9])
    for i, slope in enumerate(best_line(target, d).gradient, start=1):
        nudge = 1e-6 * (np.arange(len(d)) == i)
        rise = best_line(target, d + nudge).cost - best_line(target, d - nudge).cost
        assert slope == pytest.approx(rise / 2e-6, rel=1e-5)


@pytest.mark.parametrize(
    ("w", "activation", "knots"),
    [
        ("(x > 0.3) - 2*(x > 1/sqrt(2))", "step", [0.3, 0.5**0.5]),
        ("abs(x - 1/3) - 3*relu(x - 0.77)", "relu", [0, 1 / 3, 0.77]),
    ],
)
def test_a_target_that_is_a_network_is_recovered(w, activation, knots):
    target = curve(w)
    net = fit(target, activation, len(knots))
    assert net.knots == pytest.approx(knots, abs=1e-8)
    assert errors(target, net).worst < 1e-7


@pytest.mark.parametrize("activation", ["step", "relu"])
@pytest.mark.parametrize("even", [True, False])
def test_many_units_meet_their_law(activation, even):
    target = curve("exp(2x)", "1 + x", (-1, 2))
    mse = errors(target, fit(target, activation, 60, even)).mse
    assert mse == pytest.approx(predicted_mse(target, activation, even, 60), rel=0.01)


def test_the_laws_have_their_closed_forms():
    normal = curve("x", "exp(-x^2/2)", (-12, 12))
    assert predicted_mse(normal, "step", False, 9) == pytest.approx(3**0.5 * np.pi / 200, rel=1e-4)
    assert predicted_mse(curve("x^2"), "relu", True, 3) == pytest.approx(1 / (180 * 3**4))


@pytest.mark.parametrize(
    ("w", "activation"), [("x > 0.3", "step"), ("abs(x - 0.3)", "relu"), ("sqrt(x)", "step")]
)
def test_a_rough_target_has_no_law(w, activation):
    assert predicted_mse(curve(w), activation, True, 20) is None


def test_where_the_density_vanishes_the_fit_stays_tame():
    target = curve("x^2", "x < 0.5")
    last_level = fit(target, "step", 3, even=True)(np.array([0.9]))
    assert last_level == pytest.approx((1 - 0.75**3) / 3 / 0.25)
    assert errors(target, fit(target, "relu", 8, even=True)).worst < 2 / (6 * 8**2)
