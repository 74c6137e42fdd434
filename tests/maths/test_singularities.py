"""Poles, jumps and corners are found wherever they fall."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgdviz.data.formula import parse
from sgdviz.maths.singularities import sign_changes, survey

places = st.floats(0.02, 0.98)


@pytest.mark.parametrize(
    ("formula", "domain", "place"),
    [
        ("1/x", (0, 1), 0),
        ("1/x", (-1, 2.137), 0),
        ("tan(x)", (0, 3), np.pi / 2),
        ("tan(x)", (0, np.pi / 2), np.pi / 2),
        ("1/(x^2 - 2)^2", (0, 2), 2**0.5),
        ("log(abs(cos(x)))", (0, 2), np.pi / 2),
        ("1000x^2 + 1e-6/(x^2 - 0.5)", (0, 1), 0.5**0.5),
        ("1/sin(x)", (1000, 1003), 319 * np.pi),
        ("sin(x)/x", (-1, 2.137), 0),
        ("sqrt(x)", (-1, 1), -1),
        ("sqrt(abs(x^2 - 0.5) - 1e-8)", (0, 1), 0.5**0.5),
    ],
)
def test_a_failure_is_found_at_its_place(formula, domain, place):
    assert survey(parse(formula), *domain).failure == pytest.approx(place, abs=1e-7)


@given(places, st.sampled_from([0.25, 0.5, 1, 2, 3]), st.booleans())
def test_any_pole_is_found_without_landing_on_it(place, power, odd):
    def w(x):
        gap = x - place + 1e-19  # so that no float is the pole itself
        return np.sin(5 * x) + np.sign(gap) ** odd / np.abs(gap) ** power

    assert survey(w, 0, 1).failure == pytest.approx(place, abs=1e-9)


@pytest.mark.parametrize(
    "formula",
    [
        "3",
        "exp(40x)",
        "tanh(1e4*(x - 1/3))",
        "1/(1e-8 + (x - 1/3)^2)",
        "abs(x^2 - 0.5)^0.1",
        "sqrt(x*(1 - x))",
        "log(x + 1e-6)",
        "tan(1.5707x)",
        "sin(300x)",
    ],
)
def test_a_steep_but_continuous_function_passes(formula):
    found = survey(parse(formula), 0, 1)
    assert found.failure is None
    assert len(found.jumps) == 0


@given(places, st.floats(0.01, 100))
def test_a_jump_is_placed_and_measured(place, height):
    found = survey(lambda x: np.sin(7 * x) - height * (x > place), 0, 1)
    assert found.jumps == pytest.approx([place], abs=1e-11)
    assert found.heights == pytest.approx([height], abs=1e-7)


@given(places)
def test_a_corner_is_not_a_jump(place):
    found = survey(lambda x: x**2 + np.abs(x - place), 0, 1)
    assert found.corners == pytest.approx([place], abs=1e-9)
    assert len(found.jumps) == 0


def test_every_jump_of_a_staircase_is_found():
    found = survey(parse("floor(7x)"), 0.05, 0.95)
    assert found.jumps == pytest.approx(np.arange(1, 7) / 7, abs=1e-11)


def test_a_sign_change_is_found_between_points_and_a_touch_of_zero_is_not_one():
    x = np.linspace(0, 1, 5)
    assert sign_changes(x, np.array([-1.0, 3, 1, -1, -2])) == pytest.approx([0.0625, 0.625])
    assert sign_changes(x, np.array([-1.0, 0, 1, 0, -1])) == pytest.approx([0.25, 0.75])
    assert not len(sign_changes(x, np.array([0.0, 1, 0, 1, 0])))
