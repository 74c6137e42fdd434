"""The traced values against scikit-learn, finite differences and a calculation on paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgdviz.maths.backprop import central_differences, norm_bounds, program, trace, unit_spread
from sgdviz.maths.network import Architecture, Network

SIZES = st.lists(st.integers(1, 4), min_size=2, max_size=6).map(tuple)


def random_case(sizes, activation, seed):
    architecture, rng = (
        Architecture(sizes, (activation,) * (len(sizes) - 1)),
        np.random.default_rng(seed),
    )
    x, y = rng.random((sizes[0], 1)), rng.random((sizes[-1], 1))
    return architecture, 0.5 * rng.standard_normal(architecture.parameters), x, y


def test_a_calculation_on_paper():
    rho = np.array([0.5, 0.25, -1, 1, 1, 0.5, 0, -0.5, 0.25])
    traced = trace(Architecture((2, 2, 1), ("relu", "relu")), rho, np.c_[[1.0, 2]], np.c_[[1.0]])
    assert traced.z[2].tolist() == [[1], [0.5]]
    assert (traced.a[3].item(), traced.cost) == (1.5, 0.125)
    assert traced.delta[2].tolist() == [[0.5], [0.25]]
    assert traced.outer[2].tolist() == [[0.5, 1], [0.25, 0.5]]
    assert unit_spread(traced) == 1.5


@given(SIZES, st.sampled_from(["sigmoid", "tanh", "relu", "linear"]), st.integers(0, 999))
def test_the_gradient_is_the_costs_slope_and_delta_keeps_its_bound(sizes, activation, seed):
    case = random_case(sizes, activation, seed)
    traced = trace(*case)
    if activation != "relu" or min(np.abs(z).min() for z in traced.z.values()) > 1e-4:
        differences = central_differences(*case, np.arange(len(case[1])), 1e-6)
        np.testing.assert_allclose(traced.gradient, differences, atol=1e-8 * max(traced.cost, 1))
    assert (traced.norms() <= norm_bounds(traced, activation) * (1 + 1e-12)).all()


@given(SIZES, st.sampled_from(["sigmoid", "tanh", "relu", "linear"]), st.integers(0, 999))
def test_the_network_of_many_runs_gives_the_plain_algorithms_gradient(sizes, activation, seed):
    architecture, rho, x, y = random_case(sizes, activation, seed)
    fast = Network(architecture, rho[None]).gradient(x[None], y, "squared")[0]
    np.testing.assert_allclose(fast, trace(architecture, rho, x, y).gradient, atol=1e-13)


def test_one_update_is_scikit_learns():
    from sklearn.neural_network import MLPRegressor

    _, rho, x, y = random_case((2, 2, 3, 1), "tanh", 0)
    traced = trace(Architecture((2, 2, 3, 1), ("tanh", "tanh", "linear")), rho, x, y)
    peer = MLPRegressor(
        hidden_layer_sizes=(2, 3),
        activation="tanh",
        solver="sgd",
        alpha=0,
        momentum=0,
        learning_rate_init=0.5,
    )
    peer.partial_fit(x.T, y[0])
    for l in traced.W:
        peer.coefs_[l - 2][:], peer.intercepts_[l - 2][:] = traced.W[l].T, traced.b[l][:, 0]
    assert peer.predict(x.T).item() == pytest.approx(traced.a[4].item(), abs=1e-14)
    peer.partial_fit(x.T, y[0])
    for l in traced.W:
        np.testing.assert_allclose(peer.coefs_[l - 2].T, traced.W[l] - 0.5 * traced.outer[l])
        np.testing.assert_allclose(
            peer.intercepts_[l - 2], (traced.b[l] - 0.5 * traced.delta[l])[:, 0]
        )


def test_every_delta_is_known_before_any_weight_moves():
    assert " ".join(f"{kind}{l}" for kind, l in program(3)) == (
        "choose1 z2 a2 D2 z3 a3 D3 last3 delta2 outer3 W3 b3 outer2 W2 b2"
    )
