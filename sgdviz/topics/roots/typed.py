"""An H that the user types: one formula, or two with a semicolon between them."""

from dataclasses import dataclass

from sgdviz.data.formula import Formula, parse
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.root_problems import Custom

VARIABLES = ("x", "x1", "x2", "theta", "theta1", "theta2")
GALLERY = {
    "Robust centre": "tanh(x - θ)",
    "Median": "sign(x - θ)",
    "Expectile": "(x - θ) * where(x > θ, 0.8, 0.2)",
    "Three roots": "x + 2θ - θ^3 / 2",
    "Mean and variance": "x - θ1; (x - θ1)^2 - θ2",
    "A bent spiral": "x1 - θ1 - 2 sin(θ2); x2 + 2θ1 - θ2",
}


@dataclass(frozen=True)
class Component:
    formula: Formula

    def __call__(self, x: Array, theta: Array) -> Array:
        return self.formula(x[0], x[0], x[-1], theta[0], theta[0], theta[-1])


def parts(text: str) -> list[str]:
    return text.strip().removesuffix(";").split(";")


def typed_problem(text: str, law: str, mean: float, sd: float) -> Custom:
    if len(texts := parts(text)) > 2:
        raise InputError(f"formula has {len(texts)} parts; the limit is 2.", "formula")
    try:
        formulas = [parse(part, VARIABLES) for part in texts]
    except InputError as error:
        raise InputError(str(error), "formula") from None
    used = {name for formula in formulas for name in formula.used}
    if len(formulas) == 1 and "theta2" in used:
        message = "θ2 needs a second equation. Put a semicolon between the two formulas."
    elif not used & {"theta", "theta1"} or (len(formulas) == 2 and "theta2" not in used):
        unknowns = "θ" if len(formulas) == 1 else "both θ1 and θ2"
        message = f"The formula for H must use {unknowns}. You may type theta for θ."
    elif not used & {"x", "x1", "x2"}:
        message = "The formula for H must use the sample x, or nothing is random."
    else:
        return Custom(law, mean, sd, tuple(map(Component, formulas)), 1 + ("x2" in used))
    raise InputError(message, "formula")
