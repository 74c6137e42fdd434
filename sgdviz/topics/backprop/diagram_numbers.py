"""The numbers that the drawn network shows at each line, and how they are written."""

from collections.abc import Iterator

import numpy as np

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.maths.backprop import Line, Trace
from sgdviz.maths.network import Layers
from sgdviz.topics.backprop.experiment import Picture
from sgdviz.topics.backprop.report import knows_delta


def short(value: float) -> str:
    """Two or three digits, and fewer if that is exact."""
    size = abs(value)
    if value and not 1e-4 <= size < 1e4:
        return number(value, 1)
    if size < 1e4 and round(value, 3) == round(value, 12):
        return f"{value:z.4g}".replace("-", "−")
    return number(value, 2 if size < 1 else 3)


def shorter_and_shorter(value: float) -> Iterator[str]:
    yield short(value)
    if abs(value) < 1:
        for text in (short(value), number(value, 1)):
            yield text.replace("0.", ".", 1)


def unit_values(picture: Picture, l: int) -> tuple[str, Array] | None:
    """What the units of layer l show now: a symbol and its values. None before any is known."""
    traced = picture.trace
    done = picture.lines[: picture.at + 1]
    line = done[-1]
    if line == Line("z", l):
        return "z", traced.z[l][:, 0]
    if line == Line("D", l):
        return "σ′", np.diag(traced.D[l])
    carried = line in (Line("outer", l + 1), Line("W", l + 1))  # the outer product needs their a
    if knows_delta(done, l) and not carried:
        return "δ", traced.delta[l][:, 0]
    if l == 1 or Line("a", l) in done:
        return "a", traced.a[l][:, 0]
    return None


def edge_values(line: Line, traced: Trace, weights: Layers) -> tuple[str, int, Array] | None:
    """The numbers on the edges that a line uses: their name, their layer and their values."""
    kind, l = line
    if kind == "outer":
        return "∂C/∂W", l, traced.outer[l]
    if kind == "W":
        return "new W", l, weights[l]
    if kind == "z":
        return "W", l, weights[l]
    if kind == "delta":
        return "W", l + 1, weights[l + 1]
    return None
