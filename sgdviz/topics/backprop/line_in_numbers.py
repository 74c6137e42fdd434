"""One line of the algorithm, written out with its real numbers."""

from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.backprop import Line, Trace

_SIGMA = {
    "sigmoid": ("σ(z) = 1 / (1 + e⁻ᶻ)", "σ′ = a(1 − a), which is at most ¼"),
    "tanh": ("σ(z) = tanh z", "σ′ = 1 − a²"),
    "relu": ("σ(z) = max(z, 0)", "σ′ is 1 where z > 0, and 0 elsewhere"),
    "linear": ("σ(z) = z", "σ′ = 1"),
}


@dataclass(frozen=True)
class Term:
    """A matrix under its symbol."""

    symbol: tuple[str, ...]  # pieces of LaTeX, of which every second one is a superscript
    values: Array
    result: bool = False  # whether this line computes it
    setting: str = ""  # that typing over one of its numbers changes
    l: int = 0
    diagonal: bool = False


@dataclass(frozen=True)
class LineInNumbers:
    title: str
    parts: tuple[Term | str, ...]  # text stands between the matrices


def _index(n: int) -> str:
    return rf"\text{{({n})}}"


def work_out(
    line: Line, traced: Trace, activation: str, k: int, eta: float, after: Array | None
) -> LineInNumbers:
    """`after` is what an update line has just written."""
    kind, l = line

    def term(name: str, l: int, result: bool = False) -> Term:
        symbol = (r"\delta" if name == "delta" else name, _index(l))
        setting = {"W": "weights", "b": "biases"}.get(name, "")
        if l == 1 and not result:
            setting = "input"
        return Term(symbol, getattr(traced, name)[l], result, setting, l, diagonal=name == "D")

    def transposed(of: Term) -> Term:
        return Term((rf"\text{{(}}{of.symbol[0]}", of.symbol[1], r"\text{)}", r"\top"), of.values.T)

    def outer(result: bool) -> Term:
        return Term((r"\text{∂}C/\text{∂}W", _index(l)), traced.outer[l], result)

    def update(old: Term, slope: Term) -> tuple[Term | str, ...]:
        new = Term((rf"\mathrm{{new}}\;{old.symbol[0]}", old.symbol[1]), np.asarray(after), True)
        return new, "=", old, f"− {eta:g} ×", slope

    y = Term(("y", _index(k + 1)), traced.y, setting="label")
    parts: tuple[Term | str, ...]
    match kind:
        case "choose":
            x = Term(("x", _index(k + 1)), traced.a[1], setting="input")
            title = f"Point {k + 1} becomes layer 1"
            parts = (term("a", 1, True), "=", x, "  with the label  ", y)
        case "z":
            title = f"Layer {l} weighs the layer before, and adds its biases"
            parts = (term("z", l, True), "=", term("W", l), term("a", l - 1), "+", term("b", l))
        case "a":
            title = f"Layer {l} is activated, unit by unit: {_SIGMA[activation][0]}"
            parts = (term("a", l, True), "=", "σ(", term("z", l), ")")
        case "D":
            title = f"Layer {l} keeps its slopes for the way back: {_SIGMA[activation][1]}"
            parts = (term("D", l, True), "=", "diag σ′(", term("z", l), ")")
        case "last":
            title = f"The output's error, times its slopes, is δ = ∂C/∂z in layer {l}"
            parts = (term("delta", l, True), "=", term("D", l), "(", term("a", l), "−", y, ")")
        case "delta":
            title = f"δ goes back from layer {l + 1} to layer {l}, through the same weights"
            back = (term("D", l), transposed(term("W", l + 1)), term("delta", l + 1))
            parts = (term("delta", l, True), "=", *back)
        case "outer":
            title = (
                "The outer product: each weight's slope is the δ it feeds times the a it carries"
            )
            parts = (outer(True), "=", term("delta", l), transposed(term("a", l - 1)))
        case "W":
            title = f"Layer {l}'s weights move η times their slopes downhill"
            parts = update(term("W", l), outer(False))
        case "b":
            title = f"Layer {l}'s biases move too: their slopes are δ itself"
            parts = update(term("b", l), term("delta", l))
    return LineInNumbers(title, parts)
