"""Levenberg–Marquardt, the starts, and the noise in a gradient."""

import numpy as np
import pytest

from sgdviz.maths import marquardt
from sgdviz.maths.marquardt import FIRST_DAMPING, gauss_newton, marquardt_step
from sgdviz.maths.network import Architecture, Network
from sgdviz.maths.objective import Objective, noise_floor
from sgdviz.maths.starts import nguyen_widrow, small_normal


def random_network(sizes, kinds, runs=1):
    architecture = Architecture(sizes, kinds)
    rho = np.random.default_rng(0).normal(0, 0.7, (runs, architecture.parameters))
    return Network(architecture, rho)


def descend(network, objective, iterations):
    mu, everyone = np.full(len(network.rho), FIRST_DAMPING), np.ones(len(network.rho), bool)
    costs = [objective.value(network)]
    for _ in range(iterations):
        marquardt_step(network, objective, mu, everyone)
        costs.append(objective.value(network))
    return np.array(costs)


@pytest.mark.parametrize(
    ("loss", "output"),
    [("squared", "linear"), ("squared", "sigmoid"), ("cross_entropy", "sigmoid")],
)
def test_gauss_newton_is_the_hessian_where_the_residuals_vanish(loss, output, monkeypatch):
    monkeypatch.setattr(marquardt, "_ENTRIES", 100)  # several blocks of points
    network, rng = random_network((2, 3, 2), ("tanh", output)), np.random.default_rng(1)
    x = rng.normal(size=(2, 12))
    objective = Objective(x, network.output(x)[0], loss, rng.random((1, 12)), l2=0.1)
    nudges = 1e-5 * np.eye(network.rho.size)
    up, down = (
        objective.gradient(Network(network.architecture, network.rho + s * nudges)) for s in (1, -1)
    )
    np.testing.assert_allclose(gauss_newton(network, objective)[0], (up - down) / 2e-5, atol=1e-8)


def test_it_solves_linear_least_squares():
    rng, network = np.random.default_rng(2), random_network((3, 1), ("linear",))
    x, y = rng.normal(size=(3, 40)), rng.normal(size=(1, 40))
    descend(network, Objective(x, y, "squared"), 4)
    best = np.linalg.lstsq(np.vstack([x, np.ones(40)]).T, y[0])[0]
    np.testing.assert_allclose(network.rho[0], best, atol=1e-7)


def test_it_finds_scikit_learns_logistic_regression():
    from sklearn.linear_model import LogisticRegression

    rng, network = np.random.default_rng(3), random_network((2, 1), ("sigmoid",))
    x = rng.normal(size=(2, 80))
    y = x[0] + rng.normal(size=80) > 0
    descend(network, Objective(x, 1.0 * y[None], "cross_entropy", l2=1 / 80), 12)
    peer = LogisticRegression(tol=1e-10).fit(x.T, y)
    np.testing.assert_allclose(network.rho[0], [*peer.coef_[0], *peer.intercept_], atol=1e-6)


def test_it_finds_scikit_learns_lasso_with_its_exact_zeros():
    from sklearn.linear_model import Lasso

    rng, network = np.random.default_rng(5), random_network((5, 1), ("linear",))
    x = rng.normal(size=(5, 60))
    y = x[:1] - 0.5 * x[1:2] + 0.1 * rng.normal(size=60)
    descend(network, Objective(x, y, "squared", l1=0.1), 12)
    peer = Lasso(alpha=0.1, tol=1e-12).fit(x.T, y[0])
    np.testing.assert_allclose(network.rho[0], [*peer.coef_, peer.intercept_], atol=1e-6)
    assert (network.rho[0] == 0).sum() == (peer.coef_ == 0).sum() == 3


def test_no_step_raises_a_cost_and_resting_runs_stay_put():
    network = random_network((2, 3, 1), ("tanh", "linear"), runs=6)
    x = np.random.default_rng(4).uniform(-1, 1, (2, 50))
    objective = Objective(x, x[:1] * x[1:], "squared", l1=1e-4)
    costs = descend(network, objective, 25)
    assert (np.diff(costs, axis=0) <= 0).all()
    assert np.median(costs[-1] / costs[0]) < 0.05
    before, active = network.rho.copy(), np.arange(6) < 3
    marquardt_step(network, objective, np.full(6, 1.0), active)
    assert ((network.rho != before).any(axis=1) == active).all()


def test_the_damping_falls_tenfold_on_success_and_gives_up_at_a_minimum():
    network, active = random_network((1, 1), ("linear",)), np.ones(1, bool)
    x, mu = np.array([[-1.0, 1.0]]), np.array([FIRST_DAMPING])
    marquardt_step(network, Objective(x, 3 * x, "squared"), mu, active)
    assert mu == pytest.approx(1e-4)
    marquardt_step(network, Objective(x, network.output(x)[0], "squared"), mu, active)
    assert mu > 1e10


def test_nguyen_widrow_spreads_units_of_one_length_across_the_inputs():
    architecture = Architecture((2, 9, 1), ("tanh", "linear"))
    W, b = architecture.unpack(nguyen_widrow(architecture, np.random.default_rng(0))[None])
    np.testing.assert_allclose(np.linalg.norm(W[2][0], axis=1), 1.4 * 3)
    offsets = b[2][0, :, 0] * np.sign(W[2][0, :, 0]) / (1.4 * 3)
    np.testing.assert_allclose(offsets, np.linspace(-1, 1, 9), atol=1e-12)
    assert np.abs(W[3]).max() <= 1


def test_highams_start_has_a_standard_deviation_of_a_half():
    rho = small_normal(Architecture((100, 100), ("sigmoid",)), np.random.default_rng(0))
    assert rho.std() == pytest.approx(0.5, abs=4 * 0.5 / np.sqrt(2 * rho.size))


def test_gradient_noise_is_the_spread_of_single_points_gradients():
    network, rng = random_network((2, 3, 2), ("tanh", "sigmoid"), runs=2), np.random.default_rng(5)
    x, y, weights = rng.normal(size=(2, 9)), rng.random((2, 9)), rng.random((1, 9))
    singles = [network.gradient(x[:, [i]], y[:, [i]], "squared", weights[:, [i]]) for i in range(9)]
    noise = Objective(x, y, "squared", weights).gradient_noise(network)
    np.testing.assert_allclose(noise, np.var(singles, axis=0).sum(axis=1))


def test_the_floor_law_gives_the_lms_floor():
    eta, sigma, trace = 0.01, 0.5, 1.25
    assert noise_floor(eta, 1, 4 * sigma**2 * trace) == pytest.approx(0.003125)
