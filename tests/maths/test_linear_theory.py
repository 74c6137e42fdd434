"""The linear model's floors, forecasts and limits, against reference values and recursions."""

from itertools import product

import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermegauss

from sgdviz.maths import stability
from sgdviz.maths.forecast import Moments, forecast
from sgdviz.maths.gains import gains_near
from sgdviz.maths.linear import Model, exact_floor, floor, lms_floor, small_step_floor
from sgdviz.maths.rules import LMS, Rule, named_rule
from sgdviz.maths.tuning import best_step, local_speed, step_for_floor

LAM = (1.0, 0.25)
REFERENCE = Model(LAM)
SIGN, NLMS, MOMENTUM = (named_rule(name, 0.5) for name in ("sign", "nlms", "momentum"))
linear_rules = pytest.mark.parametrize(
    ("rule", "eta"), [(LMS, 0.05), (NLMS, 0.4), (MOMENTUM, 0.008)], ids=["lms", "nlms", "momentum"]
)


def printed(text):
    """A value, to the digits in which it is written."""
    return pytest.approx(float(text), abs=0.51 * 10.0 ** -len(text.split(".")[1]))


@pytest.mark.parametrize(
    ("eta", "changes", "small", "exact"),
    [
        (0.01, {}, "0.003125", "0.003220"),
        (0.05, {}, "0.015625", "0.0183486"),
        (0.2, {}, "0.0625", "0.159091"),
        (0.05, {"batch": 4}, None, "0.0041963"),
        (0.05, {"drift": 1e-4}, None, "0.0194954"),
        (0.275, {}, None, "0.559"),
    ],
)
def test_reference_floors(eta, changes, small, exact):
    model = Model(LAM, **changes)
    assert lms_floor(model, eta) == printed(exact)
    assert floor(model, LMS, eta).value == printed(exact)
    assert floor(model, LMS, eta).kind == "exact"
    assert small is None or small_step_floor(model, LMS, eta).value == printed(small)


def test_reference_transient():
    ahead = forecast(REFERENCE, LMS, 0.05, Moments.at_point(np.array([2.0, 2.0])))
    assert list(ahead.excess(np.array([10, 50]))) == [printed("1.292313"), printed("0.112352")]


@pytest.mark.parametrize(
    ("noise", "small", "approximate"),
    [("gaussian", 0.007833, 0.007957), ("laplace", 0.004419, 0.005160)],
)
def test_reference_floors_of_the_sign_rule(noise, small, approximate):
    model = Model(LAM, noise)
    assert small_step_floor(model, SIGN, 0.02).value == pytest.approx(small, abs=1e-6)
    assert floor(model, SIGN, 0.02).value == pytest.approx(approximate, rel=5e-4)
    assert floor(model, SIGN, 0.02).kind == "approximate"
    ahead = forecast(model, SIGN, 0.02, Moments.at_point(np.array([2.0, 2.0])))
    assert ahead.excess(10**5) == pytest.approx(approximate, rel=5e-4)


@pytest.mark.parametrize("name", ["sign", "huber"])
@pytest.mark.parametrize(("noise", "offset"), [("laplace", 2.0), ("outliers", 0.0)])
def test_the_approximate_forecast_leaps_where_its_recursion_walks(name, noise, offset):
    rule, model, eta = named_rule(name, 0.5), Model(LAM, noise, batch=2, drift=1e-6), 0.02
    square, curve = np.full(2, offset**2), []
    for _ in range(1200):
        curve.append(model.lam @ square)
        a, c = gains_near(rule.psi, noise, 0.5, curve[-1])
        g = eta * a * model.lam
        square = square * (1 - 2 * g + g * g / 2) + eta**2 * c * model.lam / 2 + 1e-6
    ahead = forecast(model, rule, eta, Moments.at_point(np.full(2, offset)))
    np.testing.assert_allclose(ahead.excess(np.arange(1200)), curve, rtol=0.01)


def test_reference_limits():
    assert stability.fourth_moment_limit(LAM, 1) == printed("0.1906")
    assert stability.mean_square_limit(LAM, 1) == printed("0.321946")
    assert stability.step_limit(REFERENCE, LMS) == printed("0.321946")
    assert stability.typical_limit(LAM, 1) == pytest.approx(0.74, rel=0.02)
    assert stability.mean_limit(LAM) == stability.limit_for_the_mean(REFERENCE, LMS) == 1
    assert stability.step_limit(REFERENCE, SIGN) is None


@pytest.mark.parametrize("batch", [1, 2])
def test_the_fourth_moment_limit_of_one_weight_is_where_its_factor_reaches_one(batch):
    z, weight = hermegauss(12)
    power = np.mean(np.array(list(product(z, repeat=batch))) ** 2, axis=1)
    mass = np.prod(list(product(weight / weight.sum(), repeat=batch)), axis=1)
    eta = stability.fourth_moment_limit((0.7,), batch)
    assert mass @ (1 - 2 * eta * 0.7 * power) ** 4 == pytest.approx(1)


def recursion(model, rule, eta, start):
    """Yields E[x] and E[xxᵀ] for x = (u, v), averaging each step over a grid of inputs."""
    lam, beta, b = model.lam, rule.momentum, model.batch
    count, eye = len(lam), np.eye(len(lam))
    line = np.linspace(-8, 8, 201)
    axes = [line * np.sqrt(value) for value in lam]
    masses = [np.exp(-(line**2) / 2)] * count
    if model.intercept:
        axes[-1], masses[-1] = np.ones(1), np.ones(1)
    z = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, count)
    mass = np.prod(np.meshgrid(*masses, indexing="ij"), axis=0).ravel()
    mass /= mass.sum()
    h = rule.direction(z.T[None], np.ones((1, len(z))), np.zeros_like(z.T)).T
    pull = np.einsum("n,ni,nj->ij", mass, h, z)
    kick = np.einsum("n,ni,nj->ij", mass, h, h)
    fourth = np.einsum("n,ni,nj,nk,nl->ijkl", mass, h, h, z, z)
    move = np.block([[eye - eta * pull, eta * beta * eye], [-pull, beta * eye]])
    lands = np.vstack([eta * eye, eye])
    m = np.append(start, np.zeros(count))
    second = np.outer(m, m)
    while True:
        yield m, second
        k = second[:count, :count]
        spread = np.tensordot(fourth, k) - pull @ k @ pull.T + model.noise_std**2 * kick
        m, second = move @ m, move @ second @ move.T + lands @ spread @ lands.T / b
        second[:count, :count] += model.drift * eye


@linear_rules
@pytest.mark.parametrize(
    "model",
    [
        REFERENCE,
        Model((0.6,)),
        Model((0.5, 0.5), batch=3, drift=1e-3),
        Model((0.4, 1.0), intercept=True),
    ],
    ids=["reference", "one weight", "batch and drift", "intercept"],
)
def test_exact_forecasts_and_floors_follow_the_full_matrix_recursion(model, rule, eta):
    count = len(model.eigenvalues)
    start = np.array([2.0, -1.0])[:count]
    ahead = forecast(model, rule, eta, Moments.at_point(start))
    for step, (m, second) in zip(range(901), recursion(model, rule, eta, start), strict=False):
        if step in (0, 1, 2, 7, 40, 900):
            moments = ahead.after(step)
            np.testing.assert_allclose(moments.mean, m[:count], rtol=1e-6, atol=1e-9)
            np.testing.assert_allclose(moments.square, np.diag(second)[:count], rtol=1e-6)
            assert moments.cross[0] == pytest.approx(second[0, 1] * (count > 1), abs=1e-6)
    assert exact_floor(model, rule, eta) == pytest.approx(model.lam @ np.diag(second)[:count])


@linear_rules
def test_a_forecast_can_be_handed_on_midway(rule, eta):
    whole = forecast(REFERENCE, rule, eta, Moments.at_point(np.array([2.0, -1.0])))
    rest = forecast(REFERENCE, rule, eta, whole.after(9))
    for name in ("mean", "square", "cross"):
        np.testing.assert_allclose(getattr(rest.after(14), name), getattr(whole.after(23), name))


@linear_rules
def test_the_limit_is_where_the_forecast_stops_settling(rule, eta):
    limit, start = stability.step_limit(REFERENCE, rule), Moments.at_point(np.ones(2))
    below, above = (forecast(REFERENCE, rule, share * limit, start) for share in (0.99, 1.01))
    assert below.excess(20_000) == pytest.approx(exact_floor(REFERENCE, rule, 0.99 * limit))
    assert above.excess(20_000) > 1e9
    assert floor(REFERENCE, rule, 1.01 * limit).value is None


@linear_rules
@pytest.mark.parametrize("drift", [0, 1e-10])
def test_the_small_step_law_is_the_exact_floor_s_first_term(rule, eta, drift):
    model = Model(LAM, batch=2, drift=drift)
    small = small_step_floor(model, rule, eta / 1e4).value
    assert small == pytest.approx(exact_floor(model, rule, eta / 1e4), rel=1e-3)


def test_a_falling_psi_has_a_reason_and_no_prediction():
    rule = Rule(np.negative)
    for prediction in (floor(REFERENCE, rule, 0.01), small_step_floor(REFERENCE, rule, 0.01)):
        assert prediction.value is None
        assert prediction.reason
    assert forecast(REFERENCE, rule, 0.01, Moments.at_point(np.ones(2))) is None
    assert step_for_floor(REFERENCE, rule, 0.002) is None


@pytest.mark.parametrize(
    ("noise", "eta", "speed"),
    [
        ("gaussian", 0.005086, "0.637"),
        ("uniform", 0.003695, "0.333"),
        ("laplace", 0.008205, "2.000"),
        ("outliers", 0.011624, "3.45"),
    ],
)
def test_reference_steps_and_speeds_of_the_race(noise, eta, speed):
    model = Model(LAM, noise)
    assert step_for_floor(model, LMS, 0.002) == printed("0.0062813")
    # The quadrature finds the width of the uniform law, 3.46σ, to one cell of 0.0024σ.
    assert step_for_floor(model, SIGN, 0.002) == pytest.approx(eta, rel=7e-4)
    assert local_speed(model, SIGN) == printed(speed)
    assert local_speed(model, MOMENTUM) == pytest.approx(1)


@pytest.mark.parametrize(("offset", "steps"), [(0.2, 257), (2.0, 993)])
def test_reference_finishing_times_of_lms(offset, steps):
    eta = step_for_floor(REFERENCE, LMS, 0.002)
    ahead = forecast(REFERENCE, LMS, eta, Moments.at_point(np.full(2, offset)))
    assert np.argmax(ahead.excess(np.arange(2000)) <= 0.004) == steps


@pytest.mark.parametrize("rule", [LMS, NLMS, MOMENTUM, SIGN])
def test_with_drift_there_is_a_best_step_and_the_faster_of_two_is_chosen(rule):
    model = Model(LAM, drift=1e-5)
    best = best_step(model, rule)
    bottom = floor(model, rule, best).value
    assert all(floor(model, rule, share * best).value > bottom for share in (0.97, 1.03))
    eta = step_for_floor(model, rule, 2 * bottom)
    assert eta > best
    assert floor(model, rule, eta).value == pytest.approx(2 * bottom, rel=1e-3)
    assert step_for_floor(model, rule, 0.9 * bottom) is None
    assert best_step(REFERENCE, rule) is None


def test_the_best_step_for_a_slow_drift_is_the_textbook_one():
    balance = np.sqrt(1e-10 * 2 / (4 * 0.25 * 1.25))  # ησ² tr R = qL/(4η)
    assert best_step(Model(LAM, drift=1e-10), LMS) == pytest.approx(balance, rel=1e-3)
