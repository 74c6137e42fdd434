"""Gestures and table entries, turned into the settings of a hand-built network."""

from dataclasses import replace
from typing import Any

import numpy as np

from sgdviz.data.formula import parse
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.shallow import to_levels
from sgdviz.topics.approx.picture import Picture
from sgdviz.topics.approx.settings import ApproxSettings
from sgdviz.topics.approx.targets import HILL

Changes = dict[str, Any]

APART = 2e-3  # of the domain: how near a dragged knot may come to its neighbours


def _by_hand(knots: Array, levels: Any, gains: Array) -> Changes:
    return {
        "method": "manual",
        "knots": tuple(map(float, knots)),
        "levels": tuple(map(float, levels)),
        "gains": tuple(map(float, gains)),
    }


def _gains(settings: ApproxSettings, A: Array) -> Array:
    return A / (settings.sharpness if settings.activation == "sigmoid" else 1)


def taken_over(settings: ApproxSettings, picture: Picture) -> Changes:
    """The construction shown, as a hand-built network. Levels that were the best stay so."""
    levels = settings.levels if settings.method == "manual" else ()
    return _by_hand(picture.knots, levels, _gains(settings, picture.whole.A))


def _replaced(values: Any, index: int, value: float) -> tuple[float, ...]:
    return (*map(float, values[:index]), float(value), *map(float, values[index + 1 :]))


def _rounded(value: float, size: float) -> float:
    return round(value, 4 - int(np.floor(np.log10(size or 1))))


def drag_knot(settings: ApproxSettings, picture: Picture, index: int, x: float) -> Changes:
    """The knot stops short of its neighbours, and stays in the domain."""
    low, high = picture.domain
    d = picture.knots
    left = max(d[index - 1], low) if index else low
    right = min(d[index + 1], high) if index + 1 < len(d) else high
    gap = min(APART * (high - low), (right - left) / 3)
    least = left if index == 0 and settings.activation == "relu" else left + gap
    place = np.clip(_rounded(x, high - low), least, right - gap)
    return taken_over(settings, picture) | {"knots": _replaced(d, index, place)}


def set_level(settings: ApproxSettings, picture: Picture, index: int, y: float) -> Changes:
    return taken_over(settings, picture) | {"levels": _replaced(picture.levels, index, y)}


def drag_level(settings: ApproxSettings, picture: Picture, index: int, y: float) -> Changes:
    return set_level(settings, picture, index, _rounded(y, float(np.ptp(picture.heights))))


def flip(settings: ApproxSettings, picture: Picture, unit: int) -> Changes:
    """Change the sign of one A and keep the knots and levels: B, C and C₀ follow."""
    changes = taken_over(settings, picture)
    return changes | {"gains": _replaced(changes["gains"], unit, -changes["gains"][unit])}


def enter(settings: ApproxSettings, picture: Picture, name: str, index: int, text: str) -> Changes:
    """One cell of either table is typed over, and the rest of that table stays as it is."""
    value = float(parse(text, ())())
    network = picture.whole
    if not np.isfinite(value):
        raise InputError(f"{text} is not a finite number.")
    if name == "b":
        return set_level(settings, picture, index, value)
    if name == "d":
        knots = _replaced(picture.knots, index, value)
        return _by_hand(np.array(knots), picture.levels, _gains(settings, network.A))
    if name == "A" and value == 0:
        raise InputError("A unit with A = 0 is a constant, and has no knot.")
    new = value if name == "C0" else np.array(_replaced(getattr(network, name), index, value))
    network = replace(network, **{name: new})  # type: ignore[arg-type]
    gains = _gains(settings, network.A[np.argsort(network.knots)])
    return _by_hand(*to_levels(network, picture.domain[1]), gains)


def stroke(
    settings: ApproxSettings, start: tuple[float, float], end: tuple[float, float]
) -> tuple[float, ...]:
    """The sketch with a straight stroke of the pen drawn over it."""
    heights = np.array(settings.sketch or HILL)
    low, high = settings.domain
    last = len(heights) - 1
    (x0, y0), (x1, y1) = sorted([start, end])
    i, j = (int(np.clip(round((x - low) / (high - low) * last), 0, last)) for x in (x0, x1))
    reach = max(np.abs(heights).max(), 1)  # so that drawing never moves the axes
    drawn = np.linspace(y0, y1, j - i + 1) if j > i else np.array(end[1])
    heights[i : j + 1] = np.clip(drawn, -reach, reach).round(3)
    return tuple(heights.tolist())
