"""Making any polyline cheap to draw. Coordinates here put the visible box at [0, 1]²."""

import numpy as np

from sgdviz.maths.arrays import Array

MARGIN = 0.02


def clipped(xy: Array) -> Array:
    """The parts of a polyline (2, points) that lie in the box, with NaN between them."""
    if not (np.abs(xy - 0.5) > 0.5 + MARGIN).any():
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
    return candidates[:, np.stack([begins, begins, seen], axis=1)]


def thinned(xy: Array, cells: Array) -> Array:
    """Without points that share a cell of a (2, 1) grid with both their neighbours."""
    if xy.shape[1] < 120:
        return xy
    cell = np.floor(xy * cells)
    moves = (cell[:, 1:] != cell[:, :-1]).any(axis=0)
    ends = np.isnan(xy[:, 1:]).any(axis=0)
    return xy[:, np.append(True, moves) | np.append(ends, True)]


def dashes(xy: Array, on: float, off: float) -> Array:
    """Straight dashes (n, 4) along a polyline, in any units. None bridges a gap."""
    known = np.isfinite(xy).all(axis=0)
    piece, (x, y) = np.cumsum(~known)[known], xy[:, known]
    if len(x) < 2:
        return np.empty((0, 4))
    joined_on = np.diff(piece) == 0
    along = np.append(0, np.cumsum(np.where(joined_on, np.hypot(np.diff(x), np.diff(y)), 1.0)))
    firsts, lasts = along[np.append(True, ~joined_on)], along[np.append(~joined_on, True)]
    counts = np.ceil((lasts - firsts) / (on + off)).astype(int)
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    begins = np.repeat(firsts, counts) + within * (on + off)
    ends = np.minimum(begins + on, np.repeat(lasts, counts))
    return np.column_stack([np.interp(at, along, v) for at in (begins, ends) for v in (x, y)])


def ink(xy: Array) -> float:
    """The length drawn, in sides of the box."""
    return float(np.nansum(np.hypot(*np.diff(xy))))


def joined(lines: list[Array]) -> tuple[Array, Array]:
    """Polylines, each (points, 2), as the x and y of one curve with gaps."""
    gap = np.full((1, 2), np.nan)
    x, y = np.concatenate([gap, *(part for line in lines for part in (line, gap))]).T
    return x, y


def fan(x: Array, rows: Array) -> tuple[Array, Array]:
    """Many curves over the same x, one in each row, as the x and y of one curve with gaps."""
    y = np.column_stack([rows, np.full(len(rows), np.nan)])
    return np.tile(np.append(x, np.nan), len(rows)), y.ravel()
