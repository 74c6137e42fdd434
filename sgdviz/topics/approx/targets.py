"""Targets from formulas, sketches and points. Each is made once, as results are cached by it."""

from functools import lru_cache

import numpy as np

from sgdviz.data.formula import parse
from sgdviz.data.series import BUNDLED
from sgdviz.maths.arrays import Array
from sgdviz.maths.targets import Curve, Points
from sgdviz.problems.imported import Series

# The sketch before anything is drawn.
HILL = tuple((1.4 * np.exp(-((np.linspace(-2, 3, 129)) ** 2)) - 0.6).round(3).tolist())


@lru_cache(maxsize=32)
def curve(
    shape: str | tuple[float, ...], density: str, shift: float, low: float, high: float
) -> Curve:
    """`shape` is a formula, or heights evenly spaced over the domain."""
    f = parse(density)

    def drawn(x: Array) -> Array:
        places = np.linspace(low, high, len(shape))
        return np.interp(x, places, np.array(shape), left=np.nan, right=np.nan)

    def shifted(x: Array) -> Array:
        return f(x - shift * (high - low))

    w = parse(shape) if isinstance(shape, str) else drawn
    return Curve(w, shifted if shift else f, low, high)


@lru_cache(maxsize=4)
def imported(series: Series) -> Points:
    return Points(series.x, series.y)


@lru_cache
def bundled(name: str) -> Points:
    return Points(*BUNDLED[name].points())
