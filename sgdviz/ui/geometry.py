"""Making any polyline cheap to draw. Coordinates here put the visible box at [0, 1]²."""

import numpy as np

from sgdviz.maths.arrays import Array

MARGIN = 0.02


def clipped(xy: Array, slack: float = MARGIN) -> Array:
    """The parts of a polyline (2, points) that lie in the box, with NaN between them.

    One that strays no further than `slack` is left whole, for the painter to clip.
    """
    if not np.fmax.reduce(np.abs(xy - 0.5), axis=None) > 0.5 + slack:
        return xy
    xy = np.clip(xy, -1e9, 1e9)
    start, change = xy[:, :-1], np.diff(xy)
    change = np.where(change == 0, 1e-30, change)
    to_low, to_high = (-MARGIN - start) / change, (1 + MARGIN - start) / change
    enter = np.maximum(np.minimum(to_low, to_high).max(axis=0), 0)
    leave = np.minimum(np.maximum(to_low, to_high).min(axis=0), 1)
    seen = enter <= leave
    continues = np.append(False, (seen & (leave == 1))[:-1])
    begins = seen & ~continues
    gap = np.full_like(start, np.nan)
    candidates = np.stack([gap, start + enter * change, start + leave * change], axis=2)
    return candidates.reshape(2, -1).compress(np.stack([begins, begins, seen], 1).ravel(), axis=1)


def thinned(xy: Array, cells: Array) -> Array:
    """Without points that share a cell of a (2, 1) grid with the one before. Ends are kept."""
    if xy.shape[1] < 120:
        return xy
    x, y = np.floor(xy * cells)
    cell = x + y * 2**20
    keep = np.ones(len(cell), bool)
    keep[1:-1] = (cell[1:-1] != cell[:-2]) | np.isnan(cell[2:])
    return xy.compress(keep, axis=1)


def dashes(xy: Array, on: float, off: float) -> Array:
    """Straight dashes (n, 4) along a polyline, in any units. None bridges a gap."""
    x, y = xy
    lengths = _lengths(xy)
    if not np.isnan(lengths).any():
        along = np.concatenate([[0], lengths.cumsum()])
        at = np.arange(0, along[-1], on + off)[:, None] + (0, on)
    else:
        known = np.isfinite(x + y)
        x, y, joined_on = x[known], y[known], np.diff(np.cumsum(~known)[known]) == 0
        if len(x) < 2:
            return np.empty((0, 4))
        along = np.append(0, np.where(joined_on, _lengths(np.array([x, y])), 1.0).cumsum())
        firsts, lasts = along[np.append(True, ~joined_on)], along[np.append(~joined_on, True)]
        counts = np.ceil((lasts - firsts) / (on + off)).astype(int)
        within = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
        at = (firsts.repeat(counts) + within * (on + off))[:, None] + (0, on)
        at = np.minimum(at, lasts.repeat(counts)[:, None])
    return np.interp(at, along, x + 1j * y).view(float)


def _lengths(xy: Array) -> Array:
    x, y = xy[:, 1:] - xy[:, :-1]
    return np.sqrt(x * x + y * y)


def ink(xy: Array) -> float:
    """The length drawn, in sides of the box."""
    return float(np.fmax(_lengths(xy), 0).sum())


def joined(lines: list[Array]) -> tuple[Array, Array]:
    """Polylines, each (points, 2), as the x and y of one curve with gaps."""
    gap = np.full((1, 2), np.nan)
    x, y = np.concatenate([gap, *(part for line in lines for part in (line, gap))]).T
    return x, y


def fan(x: Array, rows: Array) -> tuple[Array, Array]:
    """Many curves over the same x, one in each row, as the x and y of one curve with gaps."""
    y = np.column_stack([rows, np.full(len(rows), np.nan)])
    return np.tile(np.append(x, np.nan), len(rows)), y.ravel()
