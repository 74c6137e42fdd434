"""Curves that hold a level, and jump only at a live change."""

import numpy as np

from sgdviz.maths.arrays import Array


def held(x: Array, y: Array, until: float) -> tuple[Array, Array]:
    """The curve's corners, with its last level carried on to `until`.

    They stay the same while a run only adds points at that level, so nothing is drawn again.
    """
    jumps = (y[1:] != y[:-1]) & ~(np.isnan(y[1:]) & np.isnan(y[:-1]))
    corners = np.concatenate([[True], jumps]) | np.concatenate([jumps, [False]])
    return np.concatenate([x[corners], [until]]), np.concatenate([y[corners], y[-1:]])
