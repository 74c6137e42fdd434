"""An H that the user types: one formula, or two with a semicolon between them."""

from sgdviz.errors import InputError
from sgdviz.maths.root_problems import Custom
from sgdviz.problems.typed import read_function

GALLERY = {
    "Robust centre": "tanh(x - θ)",
    "Median": "sign(x - θ)",
    "Expectile": "(x - θ) * where(x > θ, 0.8, 0.2)",
    "Three roots": "x + 2θ - θ^3 / 2",
    "Mean and variance": "x - θ1; (x - θ1)^2 - θ2",
    "A bent spiral": "x1 - θ1 - 2 sin(θ2); x2 + 2θ1 - θ2",
}


def typed_problem(text: str, law: str, mean: float, sd: float) -> Custom:
    H = read_function(text, "formula", most_parts=2)
    equations = len(H.components)
    if equations == 1 and 2 in H.unknowns:
        message = "θ2 needs a second equation. Put a semicolon between the two formulas."
        raise InputError(message, "formula")
    if len(H.unknowns) < equations:
        unknowns = "θ" if equations == 1 else "both θ1 and θ2"
        message = f"The formula for H must use {unknowns}. You may type theta for θ."
        raise InputError(message, "formula")
    if not H.draws:
        message = "The formula for H must use the sample x, or nothing is random."
        raise InputError(message, "formula")
    return H.under(law, mean, sd)
