"""Convolution against SciPy, and the network's gradient against finite differences."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, special

from sgdviz.maths.convnet import ConvNet, Design, cost, decisions, probabilities
from sgdviz.maths.convolution import POOLINGS, convolve, receptive_field
from sgdviz.maths.network import Architecture

counts, sides = st.integers(1, 3), st.integers(1, 9)


@given(counts, counts, sides, sides, st.sampled_from([1, 3, 5, 7]))
def test_convolution_matches_scipy(outputs, channels, rows, columns, w):
    rng = np.random.default_rng(0)
    K, x = rng.normal(size=(outputs, channels, w, w)), rng.normal(size=(channels, rows, columns, 2))
    z = convolve(K, x)
    for l, image in product(range(outputs), range(2)):
        each = [signal.convolve2d(x[c, ..., image], K[l, c], "same") for c in range(channels)]
        np.testing.assert_allclose(z[l, ..., image], sum(each), atol=1e-12)


def test_pooling_takes_the_largest_or_the_mean_of_each_block():
    a = np.array([[1, 2, 0, 0], [3, 6, 0, -4], [5, 5, 9, 1], [5, 5, 1, 1.0]])[None, ..., None]
    assert POOLINGS["max"].value(a).squeeze().tolist() == [[6, 0], [5, 9]]
    assert POOLINGS["mean"].value(a).squeeze().tolist() == [[3, -1], [5, 3]]


def assert_gradient_is_right(design, theta, x, labels):
    def cost_at(theta):
        return cost(ConvNet(design, theta).scores(x), labels)

    h = 1e-6
    slopes = [(cost_at(theta + e) - cost_at(theta - e)) / (2 * h) for e in h * np.eye(len(theta))]
    gradient, _ = ConvNet(design, theta).gradient(x, labels)
    assert np.abs(gradient[: design.stage_parameters[0]]).max() > 1e-5
    np.testing.assert_allclose(gradient, slopes, atol=1e-8)  # rounding gives about 1e-16 / h


@pytest.mark.parametrize("pooling", POOLINGS)
@pytest.mark.parametrize(
    ("side", "channels", "w", "outputs", "activation"),
    [
        (8, (1, 2, 3, 3), 3, 10, "relu"),
        (4, (3, 2, 3), 3, 1, "tanh"),
        (8, (1, 2, 2), 5, 3, "sigmoid"),
        (4, (3, 2), 1, 1, "linear"),
    ],
)
def test_the_gradient_matches_finite_differences(side, channels, w, outputs, activation, pooling):
    rng, design = np.random.default_rng(1), Design(side, channels, w, outputs, activation, pooling)
    theta = design.start(rng) + 0.1 * rng.normal(size=design.parameters)
    x, labels = rng.random((channels[0], side, side, 3)), rng.integers(max(outputs, 2), size=3)
    assert_gradient_is_right(design, theta, x, labels)


def test_pixels_that_tie_on_a_blank_ground_are_not_counted_four_times():
    rng, design = np.random.default_rng(2), Design(8, (1, 2), 3, 2, "tanh", "max")
    x = np.zeros((1, 8, 8, 1))
    x[0, :2, :2, 0] = rng.random((2, 2))
    assert_gradient_is_right(design, rng.normal(size=design.parameters), x, np.array([1]))


def test_the_parameter_counts():
    design = Design(8, (1, 8, 16, 32), 3, 10)
    assert design.parameters == len(design.start(np.random.default_rng(0))) == 6218
    layers = [(64, 8 * 64), (8 * 16, 16 * 16), (16 * 4, 32 * 4), (32, 10)]
    assert design.full_parameters == sum(Architecture(s, ("relu",)).parameters for s in layers)


def test_outputs_and_costs_match_scipy_even_for_huge_scores():
    scores, labels = np.array([[1.0, 900.0], [-2.0, -900.0], [0.5, 0.0]]), np.array([2, 1])
    np.testing.assert_allclose(probabilities(scores), special.softmax(scores, axis=0))
    np.testing.assert_allclose(probabilities(scores[:1]), special.expit(scores[:1]))
    logs = special.log_softmax(scores, axis=0)
    assert cost(scores, labels) == pytest.approx(-(logs[2, 0] + logs[1, 1]) / 2)
    assert cost(scores[:1], np.array([1, 0])) == pytest.approx((900 - special.log_expit(1.0)) / 2)
    assert decisions(np.array([[0.1, -0.1]])).tolist() == [1, 0]


@pytest.mark.parametrize(("stage", "w"), [(1, 3), (2, 3), (3, 3), (2, 5)])
def test_a_receptive_field_is_the_pixels_that_move_a_unit(stage, w):
    design = Design(32, (1, 1, 1, 1), w, 1, "linear", "mean")
    one_row_each = np.broadcast_to(np.eye(32)[None, :, None], (1, 32, 32, 32))
    network = ConvNet(design, np.ones(design.parameters))
    lit, dark = (network.forward(x)[0][stage][0, 4, 4] for x in (one_row_each, 0 * one_row_each))
    rows = np.flatnonzero(lit > dark + 1e-9)
    assert (rows[0], rows[-1]) == receptive_field(4, 4, stage, w)


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid", "linear"])
def test_pooling_first_gives_the_same_scores(activation):
    rng, design = np.random.default_rng(0), Design(8, (3, 4, 5), 3, 10, activation)
    network, images = ConvNet(design, rng.normal(size=design.parameters)), rng.random((3, 8, 8, 6))
    np.testing.assert_allclose(network.scores(images), network.forward(images)[2], atol=1e-12)
