"""Formulas are read as students mean them, and nothing else is run."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgdviz.data.formula import LONGEST, parse
from sgdviz.errors import InputError

x = np.linspace(-2, 2, 41) + 0.013

MEANINGS = {
    "x^2": x**2,
    "x.^2 .* 3 ./ 2": 1.5 * x**2,
    "2.^x": 2**x,
    "x**2": x**2,
    "x²": x**2,
    "x¹² + 10⁻³x": x**12 + x / 1000,
    "-x^2": -(x**2),
    "2^-x": 2**-x,
    "2^3^2": 512,
    "2x(x + 1)": 2 * x * (x + 1),
    "(x+1)(x−1)": x**2 - 1,
    "1/2x": x / 2,
    "SIN(2πX)": np.sin(2 * np.pi * x),
    "2pi x": 2 * np.pi * x,
    "e^x + 1e-2": np.exp(x) + 0.01,
    "2exp(x)": 2 * np.exp(x),
    "abs(x) sign(x)": x,
    "ln(e) + log(e) + log10(100)": 4,
    "x > 0": x > 0,
    "(x > 0) - (x < 0)": np.sign(x),
    "-1 < x <= 1": np.abs(x) < 1,
    "x > 0 & x < 1": (x > 0) & (x < 1),
    "x < -1 || x > 1": np.abs(x) > 1,
    "x < -1 or x ≥ 1": np.abs(x) > 1,
    "x ~= 0": 1,
    "where(x < 0, 0, x) - relu(x)": 0,
    "max(x, 0) + min(x, 0)": x,
    "mod(x, 1)": x - np.floor(x),
    "007": 7,
    "y = x^2": x**2,
    "f(x) = np.sin(x) + math.pi": np.sin(x) + np.pi,
    "2 ÷ (1 + x²)": 2 / (1 + x**2),
}


@pytest.mark.parametrize("text", MEANINGS)
def test_a_formula_means_what_it_says(text):
    values = parse(text)(x)
    assert values.shape == x.shape
    np.testing.assert_allclose(values, MEANINGS[text] + 0.0 * x, atol=1e-14)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("sin x", "needs brackets"),
        ("sin", "incomplete"),
        ("(x", "brackets do not match"),
        (")x(", "incomplete"),
        ("x +", "incomplete"),
        ("x 2", "operator is missing"),
        ("0,5x", "decimals with a point"),
        ("sine(x)", "Did you mean 'sin"),
        ("max(x)", "takes 2 values"),
        ("|x|", r"abs\(x\)"),
        ("x = 0", "== to compare"),
        ("x[0]", "round brackets"),
        ("x.real", r"cannot contain '\.'"),
        ("__import__('os')", "cannot contain '_'"),
        ("import os", "Unknown name 'import'"),
        ("lambda: 1", "Unknown name"),
        ("x" + "+x" * LONGEST, "the limit is 500"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_towers_of_powers_overflow_to_infinity():
    assert parse("9^9^9^9")(0.0) == np.inf
    with pytest.raises(InputError, match="not finite"):
        parse("1e999 * 10").finite_on(x)


def test_a_target_that_is_not_finite_is_reported_with_the_place():
    with pytest.raises(InputError, match=r"not finite at x = 0\.5"):
        parse("1/(x - 0.5)").finite_on(np.linspace(0, 1, 5))


def test_variables_are_given_in_order_and_hide_constants():
    formula = parse("θ₁ - 2e", ("e", "theta1", "unused"))
    assert formula(1, 10, 0) == 8
    assert formula.used == ("e", "theta1")


PIECES = ["x", "2", ".5", "e", "sin", "max", "(", ")", ",", "^", "*", "-", "<", "&", "|", " ", "="]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_numbers_or_a_message(text):
    try:
        formula = parse(text)
    except InputError as error:
        assert len(str(error)) > 15
    else:
        assert formula(x).shape == x.shape


@pytest.mark.parametrize("text", ["-" * 499 + "x", "(" * 240 + "x" + ")" * 240, "x" + "^x" * 249])
def test_the_deepest_formulas_do_not_overflow_the_stack(text):
    try:
        assert abs(parse(text)(1.0)) == 1
    except InputError as error:
        assert "nested too deeply" in str(error)
