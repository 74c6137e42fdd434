"""The two laws, the problems and the numerical search, against independent answers."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, linalg, stats

from sgdviz.maths import root_search, roots
from sgdviz.maths.law_grids import FINE, SUPPORT, lattice, smooth_grid
from sgdviz.maths.root_problems import Custom, Logistic, Mean, Quantile, Spiral

LAWS = {
    "gaussian": stats.norm(),
    "laplace": stats.laplace(scale=0.5**0.5),
    "uniform": stats.uniform(-(3**0.5), 2 * 3**0.5),
    "student": stats.t(5, scale=0.6**0.5),
    "skewed": stats.expon(-1),
}
SPIRAL_SIGMA = [[0.061728, 0.024691], [0.024691, 0.209877]]
SPIRAL_C = [[0.425926, 0.037037], [0.037037, 0.398148]]

matrices = st.lists(st.integers(-20, 20), min_size=4, max_size=4).map(
    lambda entries: np.reshape(entries, (2, 2)) / 7
)


def both_laws(root):
    Q = np.eye(len(root.J))
    return roots.batch_covariance(root.J, root.S), roots.online_covariance(root.J, root.S, Q)


def found(*components, start=(2.0,), draws=1, **data):
    problem = Custom(components=components, draws=draws, **data)
    with np.errstate(all="ignore"):
        *_, result = root_search.search(problem, np.array(start), np.eye(len(start)))
    return result


@pytest.mark.parametrize(
    ("problem", "theta", "sigma", "C"),
    [
        (Mean(), [0], [[1]], [[0.5]]),
        (Quantile(p=0.9), [1.281552], [[2.922110]], [[0.256413]]),
        (Spiral(), [1, -0.5], SPIRAL_SIGMA, SPIRAL_C),
    ],
)
def test_reference_values(problem, theta, sigma, C):
    root = problem.root()
    assert_allclose(root.theta, theta, atol=1e-6)
    assert_allclose(both_laws(root), [sigma, C], atol=1e-6)


def test_on_the_spiral_newton_halves_sigma_and_the_exact_law_has_a_limit():
    root, identity = Spiral().root(), np.eye(2)
    newton = roots.online_covariance(root.J, root.S, roots.newton_gain(root.J))
    assert_allclose(newton, np.divide(SPIRAL_SIGMA, 2), atol=1e-6)
    exact = roots.online_covariance(root.J, root.S, identity, 0.05)
    assert np.trace(exact) / np.trace(SPIRAL_C) == pytest.approx(1.18, abs=0.005)
    assert roots.step_limit(root.J) == pytest.approx(1 / 3)


@given(matrices, matrices, matrices)
def test_the_online_laws_are_scipys_lyapunov_solutions(A, Q, noise):
    A = A - (np.linalg.eigvals(A).real.max() + 0.3) * np.eye(2)
    assume(abs(np.linalg.det(Q)) > 0.1)
    J, S, step = np.linalg.solve(Q, A), noise @ noise.T, roots.step_limit(A) / 2
    small = linalg.solve_continuous_lyapunov(A, -Q @ S @ Q.T)
    exact = linalg.solve_discrete_lyapunov(np.eye(2) + step * A, step * Q @ S @ Q.T)
    assert_allclose(roots.online_covariance(J, S, Q), small, rtol=1e-7, atol=1e-8)
    assert_allclose(roots.online_covariance(J, S, Q, step), exact, rtol=1e-7, atol=1e-8)


@given(matrices)
def test_the_step_limit_is_where_the_spectral_radius_passes_one(A):
    def radius(step):
        return np.abs(np.linalg.eigvals(np.eye(2) + step * A)).max()

    if limit := roots.step_limit(A):
        assert radius(0.99 * limit) < 1 < radius(1.01 * limit)
    else:
        assert radius(1e-4) >= 1 - 1e-9


def test_steps_to_shrink():
    assert roots.steps_to_shrink(-np.eye(1), 0.1, 0.01) == np.ceil(np.log(0.01) / np.log(0.9))
    assert roots.steps_to_shrink(-np.eye(1), 1e-12, 0.01) is None


@pytest.mark.parametrize("law", [*LAWS, "outliers"])
def test_every_grid_has_the_laws_moments(law):
    w, weights = smooth_grid(law)
    assert_allclose([w @ weights, w**2 @ weights], [0, 1], atol=1e-5)


@pytest.mark.parametrize("law", SUPPORT)
def test_the_lattice_misses_nothing_but_a_far_tail(law):
    # The heaviest tail is Student's: each draw has a variance of 9e-9 beyond the grid's ends.
    t, end = LAWS["student"], SUPPORT["student"][1]
    beyond = 2 * integrate.quad(lambda u: t.pdf(1 / u) / u**4, 0, 1 / end)[0]
    (a, b), weights = lattice(law, FINE, 2)
    moments, rounding = np.array([a, b, a * b, (a + b) ** 2]) @ weights, FINE * np.finfo(float).eps
    assert_allclose(moments, [0, 0, 0, 2], rtol=0, atol=2 * beyond + rounding)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("p", [0.001, 0.3, 0.9, 0.999])
def test_quantiles_are_scipys(law, p):
    root, t = Quantile(law, 2.0, 3.0, p).root(), LAWS[law].ppf(p)
    assert_allclose(root.theta, 2 + 3 * t, atol=1e-4)
    assert_allclose(root.J, -LAWS[law].pdf(t) / 3, rtol=1e-4)


@pytest.mark.parametrize("law", ["gaussian", "skewed", "outliers"])
@pytest.mark.parametrize("kind", [Mean, Quantile, Spiral, Logistic])
def test_g_j_and_s_are_what_samples_of_h_give(kind, law):
    problem, n = kind(law), 100_000
    root, x = problem.root(), problem.draw(np.random.default_rng(1), (n,))
    away = root.theta + 0.4
    H = problem.H(x, away[:, None])
    assert (np.abs(H.mean(axis=1) - problem.G(away)) < 4.5 * H.std(axis=1) / n**0.5).all()
    assert_allclose(problem.G(root.theta), 0, atol=1e-12)
    H = problem.H(x, root.theta[:, None])
    products = H[:, None] * H
    assert (np.abs(products.mean(axis=-1) - root.S) < 4.5 * products.std(axis=-1) / n**0.5).all()
    steps = 5e-3 * np.eye(len(away))
    slopes = [(problem.G(root.theta + h) - problem.G(root.theta - h)) / 1e-2 for h in steps]
    assert_allclose(np.transpose(slopes), root.J, rtol=1e-3)


@pytest.mark.parametrize("problem", [Mean(mean=1), Quantile("skewed", 1, 2), Logistic("laplace")])
def test_g_is_minus_the_gradient_of_the_cost(problem):
    for theta in problem.root().theta + np.array([[-9.0], [-0.7], [1.3]]):
        steps = 5e-3 * np.eye(len(theta))
        gradient = [(problem.cost(theta + h) - problem.cost(theta - h)) / 1e-2 for h in steps]
        assert_allclose(gradient, -problem.G(theta), atol=1e-4)


def test_logistic_regression_pays_half_a_unit_for_each_weight():
    root = Logistic().root()
    assert roots.excess_cost(-root.J, both_laws(root)[0]) == pytest.approx(1)

    def curvature(z):
        chance = stats.logistic.cdf(z - 0.5)
        return z * z * chance * (1 - chance) * stats.norm.pdf(z)

    assert -root.J[1, 1] == pytest.approx(integrate.quad(curvature, -10, 10)[0], rel=1e-6)


def test_the_search_reproduces_the_reference_problems():
    quantile = found(lambda x, t: 0.9 - (x[0] <= t[0]))
    assert_allclose(quantile.theta, 1.281552, atol=1e-3)
    assert_allclose(both_laws(quantile), [[[2.922110]], [[0.256413]]], rtol=0.01)
    assert not quantile.linear
    spiral = found(
        lambda x, t: x[0] - t[0] - 2 * t[1],
        lambda x, t: x[1] / 2 + 2 * t[0] - t[1] / 2,
        start=(2.0, 2.0),
        draws=2,
    )
    assert_allclose(both_laws(spiral), [SPIRAL_SIGMA, SPIRAL_C], atol=1e-6)
    assert spiral.linear


def test_the_search_against_closed_forms():
    exponential = {"law": "skewed", "mean": 1.0}
    log_mean = found(lambda x, t: np.log(x[0]) - t[0], **exponential)
    assert_allclose([log_mean.theta[0], log_mean.S[0, 0]], [-np.euler_gamma, np.pi**2 / 6], 1e-5)
    rate = found(lambda x, t: 1 / t[0] - 50 * x[0], **exponential)
    assert_allclose([rate.theta[0], both_laws(rate)[0][0, 0]], [0.02, 0.02**2], 1e-5)
    moments = found(
        lambda x, t: x[0] - t[0],
        lambda x, t: (x[0] - t[0]) ** 2 - t[1],
        start=(2.0, 2.0),
        **exponential,
    )
    assert_allclose(moments.theta, [1, 1], 1e-6)
    assert_allclose(both_laws(moments)[0], [[1, 2], [2, 8]], 1e-5)


def test_a_slope_is_found_when_h_both_jumps_and_slopes():
    root = found(lambda x, t: 0.9 - (x[0] <= t[0]) - t[0])
    assert root.J[0, 0] == pytest.approx(-1 - stats.norm.pdf(root.theta[0]), rel=0.005)


@pytest.mark.parametrize("law", LAWS)
def test_the_search_finds_a_quantile_of_the_larger_of_two_draws(law):
    root = found(lambda x, t: 0.9 - (x.max(axis=0) <= t[0]), draws=2, law=law)
    # G = 0.9 − F(θ)². Its jump runs along two sides of a box, and a Fibonacci lattice miscounts
    # the nodes in a box by no more than about log₂(size).
    below = LAWS[law].cdf(root.theta[0])
    assert below**2 == pytest.approx(0.9, abs=np.log2(FINE) / FINE)
    assert root.J[0, 0] == pytest.approx(-2 * below * LAWS[law].pdf(root.theta[0]), rel=0.03)


@pytest.mark.parametrize(("start", "root"), [(-0.3, -2), (0.3, 2), (9, 2)])
def test_of_several_roots_the_search_takes_the_one_that_the_runs_reach(start, root):
    result = found(lambda x, t: x[0] + 2 * t[0] - t[0] ** 3 / 2, start=(start,))
    assert_allclose(result.theta, root, 1e-6)


@pytest.mark.parametrize(
    ("H", "law", "reason"),
    [
        (lambda x, t: x[0] ** 2 + t[0] ** 2, "gaussian", root_search.NO_ROOT),
        (lambda x, t: x[0] - t[0] ** 3, "gaussian", root_search.NO_SLOPE),
        (lambda x, t: x[0] ** 3 - t[0], "student", root_search.NO_VARIANCE),
        (lambda x, t: 1 / x[0] - t[0], "gaussian", root_search.NO_VARIANCE),
    ],
)
def test_the_search_says_why_there_is_no_law(H, law, reason):
    assert found(H, law=law) == reason


def test_the_flow_keeps_time():
    time, theta = next((t, p) for t, p in root_search.flow(lambda p: -p, np.ones(1)) if p[0] < 0.1)
    assert time == pytest.approx(-np.log(theta[0]), rel=0.02)
