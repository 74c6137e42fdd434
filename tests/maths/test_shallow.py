"""Weights (A, B, C, C₀) and knots with levels (d, b) are two names for one function."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from sgdviz.maths.shallow import Shallow, folded, piecewise, to_levels, to_network

X = np.linspace(0, 1, 211)[1:-1] + 1e-7  # never on a knot
BY_THE_BOOK = {"step": lambda z: 1.0 * (z > 0), "sigmoid": expit, "relu": lambda z: z * (z > 0)}


@st.composite
def networks(draw, activation):
    """Units in any order, of any gain, and turned either way unless they are ReLUs."""
    d = np.array(draw(st.lists(st.integers(0, 99), min_size=1, max_size=12, unique=True))) / 100

    def each(values):
        return np.array(draw(st.lists(values, min_size=len(d), max_size=len(d))))

    signs = each(st.sampled_from([1] if activation == "relu" else [-1, 1]))
    A = signs * each(st.floats(0.01, 100))
    return Shallow(activation, A, A * d, each(st.floats(-10, 10)), draw(st.floats(-10, 10)))


def output(net):
    g = BY_THE_BOOK[net.activation]
    return net.C0 + sum(C * g(A * X - B) for A, B, C in zip(net.A, net.B, net.C, strict=True))


@pytest.mark.parametrize("activation", ["step", "relu"])
@given(data=st.data())
def test_the_two_parametrisations_agree(activation, data):
    net = data.draw(networks(activation))
    d, b = to_levels(net, 1)
    assert net(X) == pytest.approx(output(net), abs=1e-9)
    assert piecewise(activation, d, b, 1, X) == pytest.approx(output(net), abs=1e-9)


@pytest.mark.parametrize("activation", BY_THE_BOOK)
@given(data=st.data())
def test_knots_and_levels_give_the_weights_back(activation, data):
    net = data.draw(networks(activation))
    order = np.argsort(net.knots)
    back = to_network(activation, *to_levels(net, 1), net.A[order], 1)
    assert pytest.approx(net.B[order]) == back.B
    assert [*back.C, back.C0] == pytest.approx([*net.C[order], net.C0], abs=1e-6)


@pytest.mark.parametrize("activation", ["step", "sigmoid"])
@given(data=st.data())
def test_turning_units_round_keeps_the_function(activation, data):
    net = data.draw(networks(activation))
    hat = folded(net)
    assert (hat.A > 0).all()
    assert output(hat) == pytest.approx(output(net), abs=1e-9)
    turned = to_network(activation, *to_levels(net, 1), -hat.A, 1)
    assert output(turned) == pytest.approx(output(net), abs=1e-9)


def test_a_step_is_one_half_at_its_knot():
    net = to_network("step", np.array([0.25]), np.array([1.0, 3.0]), np.array([-2.0]), 1)
    assert net(np.array([0, 0.25, 1])).tolist() == [1, 2, 3]
