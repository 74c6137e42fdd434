"""What the view draws: `Standings` for a contest, and `Built` for a construction."""

from dataclasses import dataclass

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array

ROLES = ("measured", "fifth", "second", "fourth", "sixth", "third")  # the colours of the depths

Polyline = tuple[Array, Array]


def role(depth: int) -> str:
    """Depths 7 and 8 take the colours of 3 and 5."""
    return ROLES[depth - 1] if depth <= len(ROLES) else ROLES[2 * depth - 12]


@dataclass(frozen=True)
class Entrant:
    depth: int
    widths: tuple[int, ...]
    parameters: int
    step_size: float | None  # None until its trial is over
    trial: Array | None  # the typical error at each of the step sizes tried
    fits: Array  # (runs, points)
    errors: Array  # (runs,)
    curve: Array  # the median error at each recorded step


@dataclass(frozen=True)
class Standings:
    entrants: tuple[Entrant, ...]
    steps: Array
    x: Array
    target: tuple[Array, Array]
    line: Array | None  # the best that linear layers can do, where they are in use
    line_error: float
    variance: float


@dataclass(frozen=True)
class Built:
    deep: Polyline
    shallow: Polyline
    before: Polyline | None  # the output with one layer fewer
    teeth: tuple[Polyline, ...]  # the terms taken from x so far
    growth: Table  # a row for each number of layers, up to the finished construction
