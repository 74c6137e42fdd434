"""Least squares on a finite set, against direct computation and SciPy."""

import numpy as np
import pytest
from scipy.linalg import solve_continuous_lyapunov

from sgdviz.engine.report import judge
from sgdviz.maths import finite
from sgdviz.maths.finite import SampleCosts
from sgdviz.maths.forecast import ExactForecast, Moments
from sgdviz.maths.linear import Model, lms_floor
from sgdviz.maths.noise import LAWS
from sgdviz.maths.rules import LMS
from sgdviz.maths.statistics import Estimate

MODEL = Model((1.0, 0.25))


def data(sets, n, lam=MODEL.lam, noise="gaussian"):
    rng = np.random.default_rng(0)
    z = np.sqrt(lam) * rng.standard_normal((sets, n, len(lam)))
    return z, 0.5 * LAWS[noise].draw(rng, (sets, n))


@pytest.mark.parametrize("n", [1, 2, 3, 4, 30])
def test_the_minimiser_is_the_least_squares_solution_nearest_the_start(n):
    (z, w), start = data(5, n, np.array([1, 0.5, 0.1])), np.array([1.0, -2.0, 0.5])
    direct = [start + np.linalg.lstsq(a, b - a @ start)[0] for a, b in zip(z, w, strict=True)]
    np.testing.assert_allclose(SampleCosts.of(z, w, start).minimiser.T, direct, rtol=1e-6)


def test_a_step_of_sgd_is_on_average_a_step_of_descent():
    (z, w), u = data(1, 12), np.array([[0.7], [-1.2]])
    stepped = finite.lms_step(np.tile(u, 12), z[0].T, w[0], 0.1)
    descended = u - 0.1 * SampleCosts.of(z, w, np.zeros(2)).gradient(u)
    np.testing.assert_allclose(stepped.mean(axis=1), descended[:, 0])
    errors = w - u.T @ z[0].T
    np.testing.assert_allclose(stepped, u + 0.1 * LMS.direction(z[0].T[None], errors, u))


@pytest.mark.parametrize(("n", "exact"), [(20, 0.029412), (100, 0.005155)])
def test_the_reference_data_floors(n, exact):
    assert finite.batch_floor(MODEL, n).value == pytest.approx(exact, abs=5e-7)


@pytest.mark.parametrize("noise", LAWS)
def test_the_data_floor_is_exact_under_every_noise_law_and_c_over_n_is_not(noise):
    costs = SampleCosts.of(*data(20_000, 12, noise=noise), np.zeros(2))
    measured = Estimate.of(MODEL.lam @ costs.minimiser**2)
    assert abs(measured.mean - finite.batch_floor(MODEL, 12).value) < 4 * measured.stderr
    assert measured.mean - finite.batch_constant(MODEL) / 12 > 4 * measured.stderr


@pytest.mark.parametrize("noise", ["gaussian", "uniform", "laplace", "outliers"])
def test_the_spread_of_the_best_fit_s_excess_is_exact(noise):
    model, (z, w) = Model((1.0, 0.25), noise), data(40_000, 16, noise=noise)
    square = Estimate.of(
        (model.lam @ np.linalg.solve(z.mT @ z, z.mT @ w[..., None])[..., 0].T ** 2) ** 2
    )
    exact = finite.batch_spread(model, 16) ** 2 + finite.batch_floor(model, 16).value ** 2
    assert abs(square.mean - exact) < 4 * square.stderr
    assert finite.batch_spread(model, 5) == np.inf > finite.batch_spread(model, 6)


def test_a_skewed_cost_is_seldom_told_no_wrongly_and_can_still_be_told_no():
    model, rng = Model((1.0, 0.25), "outliers"), np.random.default_rng(1)
    pool = (
        model.lam @ SampleCosts.of(*data(30_000, 10, noise="outliers"), np.zeros(2)).minimiser ** 2
    )
    exact, spread = finite.batch_floor(model, 10).value, finite.batch_spread(model, 10)

    def rejects(estimate):
        return judge(estimate, exact, "exact").mood == "no"

    trials = [Estimate.of(rng.choice(pool, 100)) for _ in range(1000)]
    assert sum(one.errors_from(exact) > one.allowance() for one in trials) > 20
    assert sum(rejects(one.supposing(exact, spread)) for one in trials) <= 4  # 0.5 are expected
    for wrong in (0.85, 1.15):
        assert rejects(Estimate.of(wrong * pool).supposing(exact, spread))


@pytest.mark.parametrize(("n", "words"), [(1, "many θ fit"), (2, "∞"), (3, "∞")])
def test_too_few_samples_give_a_reason_and_no_number(n, words):
    for prediction in (finite.batch_floor(MODEL, n), finite.recycled_floor(MODEL, n, 0.01)):
        assert prediction.value is None
        assert words in prediction.reason


def test_the_recycled_floor_is_the_sum_and_ends_at_the_stability_limit():
    assert finite.recycled_floor(MODEL, 20, 0.01).value == pytest.approx(0.029412 + 0.00322, 1e-4)
    assert finite.recycled_floor(MODEL, 20, 0.33).value is None


def test_hovering_solves_the_lyapunov_equation_of_the_set():
    z, w = data(2, 15)
    costs = SampleCosts.of(z, w, np.zeros(2))
    gradients = 2 * (w[0] - z[0] @ costs.minimiser[:, 0])[:, None] * z[0]
    solved = solve_continuous_lyapunov(2 * z[0].T @ z[0] / 15, gradients.T @ gradients / 15)
    np.testing.assert_allclose(finite.hovering(z, w, costs), solved)


def test_descent_is_stable_up_to_its_limit_and_has_arrived_by_its_settling_time():
    costs, start = SampleCosts.of(*data(50, 10), np.zeros(2)), np.ones((2, 50))

    def excess_after(steps, eta):
        u = start
        for _ in range(steps):
            u = u - eta * costs.gradient(u)
        return (MODEL.lam @ u**2).mean()

    floor, limit = (MODEL.lam @ costs.minimiser**2).mean(), costs.step_limit()
    assert excess_after(500, 0.98 * limit) == pytest.approx(floor)
    assert excess_after(500, 1.02 * limit) > 1e6
    assert costs.settling_time(start, 1.02 * limit, MODEL.lam) is None
    steps = costs.settling_time(start, 0.05, MODEL.lam)
    assert excess_after(steps, 0.05) == pytest.approx(floor, rel=finite.SETTLED)
    assert excess_after(steps // 4, 0.05) != pytest.approx(floor, rel=finite.SETTLED)


def test_the_stepped_moments_are_those_of_the_forecast():
    square = np.array([4.0, 4.0])
    forecast = ExactForecast(MODEL, 0.05, Moments.at_point(np.array([2.0, 2.0])))
    for step in range(1, 1001):
        square = finite.stream_square(square, MODEL.lam, 0.5, 0.05)
        if step in (10, 50):
            np.testing.assert_allclose(square, forecast.after(step).square)
    assert square @ MODEL.lam == pytest.approx(lms_floor(MODEL, 0.05))


def test_a_decaying_step_covers_the_ground_in_the_time_given():
    steps = finite.decayed_time(500, 200)
    assert finite.decayed(1, 200, np.arange(steps)).sum() == pytest.approx(500, abs=1)
    assert (finite.decayed_time(500, 0), finite.decayed_time(500, 5)) == (500, None)
