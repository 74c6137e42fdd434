"""Composite costs, against finite differences, SciPy's quadrature and closed forms."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import brentq, minimize, minimize_scalar

from sgdviz.maths.composite import PROBLEMS
from sgdviz.maths.composite_bias import resting_point

every_problem = pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
PORTFOLIO, RMS, RATIO = PROBLEMS.values()


def slopes(f, at):
    nudges = 1e-6 * np.eye(len(at))[..., None]
    return np.array([(f(at + nudge) - f(at - nudge)) / 2e-6 for nudge in nudges])


def uniform_mean(f):
    return quad(f, 0.2, 1.8)[0] / 1.6


def argmin(f):
    return minimize_scalar(f, bounds=(0.3, 3), method="bounded", options={"xatol": 1e-8}).x


@every_problem
def test_the_gradients_are_those_of_h_and_r(problem):
    rng, shape = np.random.default_rng(0), (len(problem.optimum), 7)
    theta, x = rng.uniform(0.5, 2, shape), problem.draw(rng, shape)
    by_weight = slopes(lambda at: problem.h(at, x), theta)
    np.testing.assert_allclose(problem.grad_h(theta, x), by_weight.swapaxes(0, 1), atol=1e-6)
    u = problem.expected(theta)
    np.testing.assert_allclose(problem.grad_R(u), slopes(problem.R, u), atol=1e-6)


@every_problem
def test_with_the_true_means_the_direction_is_on_average_the_gradient(problem):
    theta, draws = problem.optimum[:, None] + 0.4, 200_000
    x = problem.draw(np.random.default_rng(0), (len(theta), draws))
    means = problem.expected(theta)
    for samples, truth in (
        (problem.h(theta, x), means),
        (problem.direction(theta, x, means), slopes(problem.cost, theta)),
    ):
        assert (
            abs(samples.mean(axis=1) - truth[:, 0]) < 4 * samples.std(axis=1) / draws**0.5
        ).all()


@every_problem
def test_the_optimum_minimises_the_cost(problem):
    found = minimize(problem.cost, problem.optimum + 0.3).x
    np.testing.assert_allclose(problem.optimum, found, atol=1e-4)


def test_the_reference_minimisers():
    assert (PORTFOLIO.optimum.tolist(), RMS.optimum.tolist()) == ([0.5, 1], [1])
    median = argmin(lambda t: quad(lambda x: abs(t - x) * np.exp(-x), 0, 40, points=[t])[0])
    assert resting_point(RMS, 1, False).theta[0] == pytest.approx(median, abs=1e-5)
    assert median == pytest.approx(0.693, abs=5e-4)


def test_the_ratio_s_minimisers_are_those_of_its_integrals():
    true = argmin(
        lambda t: uniform_mean(lambda x: 1 + (t * x) ** 2) / uniform_mean(lambda x: t * x)
    )
    naive = argmin(lambda t: uniform_mean(lambda x: (1 + (t * x) ** 2) / (t * x)))
    assert (RATIO.optimum[0], RATIO.naive_limit[0]) == pytest.approx((true, naive), abs=1e-6)


@pytest.mark.parametrize("problem", [RMS, RATIO])
def test_the_naive_cost_is_least_at_the_naive_limit(problem):
    theta = np.linspace(0.5, 1.5, 201)
    lowest = theta[problem.naive_cost(theta[None]).argmin()]
    assert lowest == pytest.approx(problem.naive_limit[0], abs=0.01)


@pytest.mark.parametrize("gamma", [0.02, 0.5, 0.9])
def test_the_portfolio_rests_at_the_optimum_over_one_minus_gamma(gamma):
    np.testing.assert_allclose(
        resting_point(PORTFOLIO, gamma, False).theta, np.array([0.5, 1]) / (1 - gamma)
    )
    np.testing.assert_allclose(resting_point(PORTFOLIO, gamma, True).theta, [0.5, 1])
    assert "no risk" in resting_point(PORTFOLIO, 1, False).reason


@pytest.mark.parametrize(("gamma", "simulated"), [(0.5, 0.805), (0.1, 0.933), (0.02, 0.985)])
def test_the_rms_resting_points(gamma, simulated):
    """1/√A is an integral of exp(−sA), whose mean is a product over the past samples."""
    nodes, weights = np.polynomial.legendre.leggauss(150)
    x, probability = 15 * (nodes + 1), 15 * weights * np.exp(-15 * (nodes + 1))
    s = np.geomspace(1e-10, 1e4, 70)
    shares = gamma * (1 - gamma) ** np.arange(int(9 / gamma))

    def mean_step(theta):
        decays = np.exp(-np.multiply.outer(np.outer(shares, s), (theta - x) ** 2))
        newest, past = decays[0] @ (probability * (theta - x)), decays[1:] @ probability
        return np.sqrt(s) @ (newest * past.prod(axis=0))

    exact = brentq(mean_step, 0.7, 1, xtol=1e-5)
    assert resting_point(RMS, gamma, False).theta[0] == pytest.approx(exact, abs=2e-3)
    assert exact == pytest.approx(simulated, rel=0.005)
    assert resting_point(RMS, gamma, True).theta[0] == pytest.approx(1, abs=1e-4)


def test_the_lag_does_not_cure_a_ratio():
    """At γ = 1 the mean step is 2 E x² E[1/x] − 1 − E[1/x²]/θ², which has its own root."""
    square, inverse = uniform_mean(lambda x: x**2), uniform_mean(lambda x: 1 / x)
    root = (uniform_mean(lambda x: x**-2) / (2 * square * inverse - 1)) ** 0.5
    assert resting_point(RATIO, 1, True).theta[0] == pytest.approx(root, abs=2e-3)
    assert root > 1.15 * RATIO.optimum[0]
