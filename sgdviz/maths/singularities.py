"""Where a function of x blows up, jumps or has a corner, even between the points of a grid.

All three leave a spike in the second differences. Each spike is magnified until its place is known
to rounding error, and the function's behaviour on the way in tells which of them it is.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from sgdviz.maths.arrays import Array

Function = Callable[[Array], Array]

GRID, MOST_SUSPECTS = 8192, 400


def _none() -> Array:
    return np.empty(0)


@dataclass(frozen=True, eq=False)
class Survey:
    failure: float | None = None  # a place where the function is undefined or unbounded
    suspects: Array = field(default_factory=_none)  # every sharp feature, narrow peaks included
    corners: Array = field(default_factory=_none)  # where the function or its slope jumps
    jumps: Array = field(default_factory=_none)
    heights: Array = field(default_factory=_none)  # of the jumps


def hair(low: float, high: float) -> float:
    """A distance too small to matter on this interval, yet well above rounding error."""
    return float(max(1e-9 * (high - low), 16 * np.spacing(max(abs(low), abs(high)))))


def sign_changes(x: Array, z: Array) -> Array:
    """Where z passes through 0, given its values at x and a straight line between them."""
    negative = z < -1e-12 * np.abs(z).max()
    (i,) = np.nonzero(negative[:-1] != negative[1:])
    return x[i] + (x[i + 1] - x[i]) * z[i] / (z[i] - z[i + 1])


def survey(w: Function, low: float, high: float) -> Survey:
    digits = -int(np.floor(np.log10(high - low)))
    grid = np.linspace(low, high, GRID + 1)
    values = w(grid)
    # A formula such as sin(x)/x fails at one point only, and that is usually a round number.
    round_numbers = np.unique(np.clip(grid.round(digits + 2), low, high))
    for x, y in ((round_numbers, w(round_numbers)), (grid, values)):
        if not np.isfinite(y).all():
            return Survey(float(x[~np.isfinite(y)][0]) + 0.0)

    with np.errstate(all="ignore"):
        places, undefined = _magnify(w, grid, _spikes(values))
        rounded = np.clip(places.round(digits + 12), low, high) + 0.0
        bad = undefined | _unbounded(w, places, low, high)
        if bad.any():
            return Survey(float(rounded[bad].min()))

        tiny, size = hair(low, high), np.ptp(values)
        wide = 100 * tiny
        at = np.unique(rounded[(rounded > low + 10 * wide) & (rounded < high - 10 * wide)])
        at = at[np.diff(at, prepend=-np.inf) > wide]
        rise, wider_rise = (np.abs(w(at + h) - w(at - h)) for h in (tiny, 10 * tiny))
        bend, wider_bend = (
            np.abs(w(at + 2 * h) - w(at + h) - w(at - h) + w(at - 2 * h)) / h
            for h in (wide, 4 * wide)
        )
    rounding = 2e-15 * np.abs(values).max()
    jumps = (rise > 1e-6 * size + rounding) & (np.abs(rise - wider_rise) < 0.1 * rise)
    kinks = (bend > 1e-4 * size / (high - low)) & (bend > 0.7 * wider_bend)
    return Survey(None, at, at[jumps | kinks], at[jumps], rise[jumps])


def _spikes(values: Array) -> Array:
    """Both ends of the grid, and the points whose second difference stands out."""
    rough = np.abs(np.diff(values, 2))
    around = np.pad(rough, 4, mode="reflect")
    peak = (rough > around[3:-5]) & (rough >= around[5:-3])
    sharp = rough > 1.2 * np.minimum(around[:-8], around[8:]) + 1e-14 * np.abs(values).max()
    found = np.flatnonzero(peak & sharp)
    return np.append(found[np.argsort(-rough[found])[:MOST_SUSPECTS]] + 1, [0, GRID])


def _magnify(w: Function, grid: Array, spikes: Array) -> tuple[Array, Array]:
    """Each spike's place, and whether the function was not finite somewhere on the way in."""
    left, right = grid[np.maximum(spikes - 2, 0)], grid[np.minimum(spikes + 2, GRID)]
    rows, undefined = np.arange(len(spikes)), np.zeros(len(spikes), bool)
    for _ in range(15):
        x = np.linspace(left, right, 33, axis=1)
        y = w(x)
        holes = ~np.isfinite(y)
        undefined |= holes.any(axis=1)
        roughest = np.abs(np.diff(y, 2)).argmax(axis=1) + 1
        centre = np.where(holes.any(axis=1), holes.argmax(axis=1), roughest)
        left, right = x[rows, np.maximum(centre - 2, 0)], x[rows, np.minimum(centre + 2, 32)]
    return (left + right) / 2, undefined


def _unbounded(w: Function, places: Array, low: float, high: float) -> Array:
    """Towards a pole, each halving of the distance moves w at least as far as the last one did.

    A logarithm is the slowest such growth. Towards a finite limit the moves die away.
    """
    nearest = max(hair(low, high), 2048 * np.spacing(max(abs(low), abs(high))))
    distances = nearest * 2.0 ** np.arange(8, -1, -1)
    y = w(np.clip(places[:, None] + np.array([-distances, distances])[:, None], low, high))
    moves = np.diff(y)
    growing = (moves[..., 1:] / moves[..., :-1] >= 0.995).all(axis=2)
    from_left, from_right = growing & (np.abs(moves[..., -1]) > 1e-12 * np.abs(y[..., -1]))
    return from_left | from_right
