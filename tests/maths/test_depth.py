import numpy as np
import pytest

from sgdviz.maths.depth import (
    collapse,
    corners,
    gap_from_square,
    polyline,
    sawtooth,
    square,
    stack,
)
from sgdviz.maths.network import Network

X = np.linspace(0, 1, 2**13 + 1)


def teeth(k, x):
    """The sawtooth in closed form, without composing anything."""
    return 1 - np.abs(np.mod(2**k * x, 2) - 1)


def output(network, x=X):
    return network.output(x[None])[0, 0]


def random_network(widths, activation, seed, runs=1):
    architecture = stack(widths, activation)
    rng = np.random.default_rng(seed)
    return Network(architecture, rng.normal(size=(runs, architecture.parameters)))


@pytest.mark.parametrize("k", range(1, 11))
def test_k_folds_give_two_to_the_k_pieces_from_2k_units(k):
    network = sawtooth(k)
    assert sum(network.architecture.sizes[1:-1]) == 2 * k
    assert network.architecture.parameters == 6 * k + 1
    np.testing.assert_array_equal(output(network), teeth(k, X))
    x, y = corners(network)
    np.testing.assert_array_equal(x, np.arange(2**k + 1) / 2**k)
    np.testing.assert_array_equal(y, np.arange(2**k + 1) % 2)


@pytest.mark.parametrize("m", range(11))
def test_m_layers_are_within_exactly_their_law_of_the_square(m):
    network, law = square(m), 2.0 ** (-2 * m - 2)
    series = X - sum(teeth(s, X) / 4**s for s in range(1, m + 1))
    np.testing.assert_array_equal(output(network), series)
    assert np.abs(output(network) - X**2).max() == law
    assert gap_from_square(*corners(network)) == law


def test_the_gap_from_the_square_is_that_of_a_fine_grid():
    rng, x = np.random.default_rng(0), np.array([0, 0.125, 0.5, 0.75, 1])
    for _ in range(50):
        y = x**2 + rng.normal(0, 0.03, 5)
        on_grid = np.abs(np.interp(X, x, y) - X**2).max()
        assert gap_from_square(x, y) == pytest.approx(on_grid, abs=X[1] ** 2)


@pytest.mark.parametrize("widths", [(1,), (7,), (30,), (5, 5), (4, 6, 5)])
def test_the_corners_of_any_relu_network_give_its_whole_graph(widths):
    for seed in range(20):
        network = random_network(widths, "relu", seed)
        x, y = corners(network)
        np.testing.assert_allclose(np.interp(X, x, y), output(network), atol=1e-9)
        assert (np.abs(np.diff(np.diff(y) / np.diff(x))) > 0).all()
        assert len(x) - 1 <= np.prod(np.add(widths, 1))  # so L + 1 for one hidden layer


def test_one_layer_draws_any_polyline():
    x, y = np.array([0, 0.1, 0.45, 0.5, 1]), np.array([2, -1, 0.5, 0.5, 3])
    network = polyline(x, y)
    assert network.architecture.sizes == (1, 4, 1)
    np.testing.assert_allclose(output(network), np.interp(X, x, y), atol=1e-13)


@pytest.mark.parametrize("widths", [(3,), (4, 2, 5), (3,) * 8])
def test_linear_layers_collapse_to_one_and_others_do_not(widths):
    def bend(activation):
        network = random_network(widths, activation, 0, runs=5)
        W, b = collapse(network)
        return np.abs(network.output(X[None]) - (W @ X[None] + b)).max()

    assert bend("linear") < 1e-11
    assert bend("tanh") > 0.1
