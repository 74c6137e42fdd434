"""A function of a sample x and one or two unknowns θ that the user types.

`TypedFunction.under` gives it a law of x. The result draws samples (`draw`), evaluates the function
(`H`), and takes its expectation by quadrature (`G`).
"""

from dataclasses import dataclass

import numpy as np

from sgdviz.data.formula import Formula, parse
from sgdviz.engine.report import number
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import COARSE
from sgdviz.maths.root_problems import Custom

VARIABLES = ("x", "x1", "x2", "theta", "theta1", "theta2")


@dataclass(frozen=True)
class Component:
    """One formula. x is (draws, …) and θ is (unknowns, …); a plain x or θ means the first."""

    formula: Formula

    def __call__(self, x: Array, theta: Array) -> Array:
        return self.formula(x[0], x[0], x[-1], theta[0], theta[0], theta[-1])


@dataclass(frozen=True)
class TypedFunction:
    components: tuple[Component, ...]
    draws: frozenset[int]  # which of x1 and x2 it uses
    unknowns: frozenset[int]  # which of θ1 and θ2 it uses

    def under(self, law: str, mean: float = 0.0, sd: float = 1.0) -> Custom:
        """This function of x = mean + sd · w, where w is drawn from one of the noise laws."""
        return Custom(law, mean, sd, self.components, max(self.draws, default=1))


def parts(text: str) -> list[str]:
    """The formulas that semicolons separate."""
    return text.strip().removesuffix(";").split(";")


def read_function(text: str, setting: str, most_parts: int = 1) -> TypedFunction:
    """Parse the text of the setting with that name, which any error is then about."""
    texts = parts(text)
    if len(texts) > most_parts:
        raise InputError(f"{setting} has {len(texts)} parts; the limit is {most_parts}.", setting)
    try:
        formulas = [parse(part, VARIABLES) for part in texts]
    except InputError as error:
        raise InputError(str(error), setting) from None
    used = {name for formula in formulas for name in formula.used}
    components = tuple(Component(formula) for formula in formulas)
    return TypedFunction(components, _numbers_used(used, "x"), _numbers_used(used, "theta"))


def _numbers_used(used: set[str], letter: str) -> frozenset[int]:
    numbers = {letter: 1, f"{letter}1": 1, f"{letter}2": 2}
    return frozenset(numbers[name] for name in used if name in numbers)


def vector(values: Array) -> str:
    """A value of x or θ for people: one number, or two in brackets."""
    listed = ", ".join(number(value, 4) for value in values)
    return listed if len(values) == 1 else f"({listed})"


def require_finite(function: Custom, theta: tuple[float, ...], symbol: str, setting: str) -> None:
    """Refuse a function that is not finite at this θ for some x, and name a typical such x."""
    x, weights = function.grid(COARSE)
    bad = ~np.isfinite(function.H(x, np.array(theta)[:, None])).all(axis=0)
    if not bad.any():
        return
    median = np.searchsorted(np.cumsum(weights[bad]), weights[bad].sum() / 2)
    raise InputError(
        f"{symbol} is not finite at x = {vector(x[:, bad][:, median])} and "
        f"θ = {vector(np.array(theta))}. Change the formula, the start or the data.",
        setting,
    )
