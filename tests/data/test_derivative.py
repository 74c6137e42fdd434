"""Derivatives of typed formulas, against finite differences."""

import numpy as np
import pytest

from sgdviz.data.derivative import derivative
from sgdviz.data.formula import FUNCTIONS, parse
from sgdviz.errors import InputError

ARGUMENTS = {1: "(θ^2/2 + x)", 2: "(θ^2, 0.9 - θ)", 3: "(2θ - 0.3 > 0.4, θ^2, 3θ)"}
OPERATORS = ["-θ/(1 + xθ)", "θ^θ + 2^θ - θ^-1.5", "+θ % 0.37 + 3 % θ", "clip(θ, θ^2 + 0.2, 0.7)"]


@pytest.mark.parametrize(
    "text", [name + ARGUMENTS[count] for name, (count, _) in FUNCTIONS.items()] + OPERATORS
)
def test_every_function_and_operator(text):
    f = parse(text, ("x", "theta"))
    theta = np.array([0.131, 0.473, 0.829])
    expected = (f(0.2, theta + 1e-6) - f(0.2, theta - 1e-6)) / 2e-6
    np.testing.assert_allclose(derivative(f, ("theta",))(0.2, theta), expected, 1e-6, 1e-8)


def test_theta_beside_a_letter_is_a_product():
    assert parse("2xθ1θ₂x", ("x", "theta1", "theta2"))(3, 5, 7) == 2 * 3 * 5 * 7 * 3


def test_a_huge_derivative_is_refused():
    with pytest.raises(InputError, match="too deeply"):
        derivative(parse("*".join("x" * 200)), ("x",))
