"""What a plot says about the point under the pointer."""

from collections.abc import Sequence
from math import floor, log10

import numpy as np

from sgdviz.engine.report import number
from sgdviz.ui.canvas import Canvas
from sgdviz.ui.series import Curve, Series, Spans

_REACH, _MOST_LINES = 0.7, 4  # how near a curve must pass, in ems, and how many are read


def coordinates(canvas: Canvas, names: tuple[str, str], x: float, y: float) -> str:
    """To about a pixel, however far the plot is zoomed."""
    parts = []
    for name, value, (low, high) in zip(names, (x, y), canvas.visible_range(), strict=True):
        decimals = -floor(log10((high - low) / 300))
        text = f"{value:,.{max(decimals, 0)}f}" if abs(decimals) <= 8 else number(value)
        parts.append(f"{name} {text.replace('-', '−')}")
    return ", ".join(parts)


def curve_values(
    canvas: Canvas, drawn: Sequence[Series], names: tuple[str, str], x: float, y: float
) -> str:
    """A line for each labelled curve that passes near the point."""
    lines = []
    for curve in drawn:
        if not isinstance(curve, Curve) or isinstance(curve, Spans) or not curve.label:
            continue
        found = _nearest(curve, x, y)
        if found is None:
            continue
        nearest = found[0]
        across = f"{nearest[0]:,.0f}" if canvas.whole[0] else number(nearest[0])
        up = number(nearest[1])
        if canvas.aspect == "free":
            lines.append(f"{curve.label}: {up} at {names[0]} {across}")
        else:
            lines.append(f"{curve.label}: {names[0]} {across}, {names[1]} {up}")
    return "\n".join(lines[:_MOST_LINES])


def prediction_at(canvas: Canvas, x: float, y: float) -> Curve | None:
    """The nearest predicted curve on show, if one passes near the point."""
    near = {}
    for curve in canvas.series:
        if not (isinstance(curve, Curve) and curve.role == "theory" and curve.present()):
            continue
        if found := _nearest(curve, x, y):
            near[curve] = found[1]
    return min(near, key=near.__getitem__, default=None)


def _nearest(curve: Curve, x: float, y: float) -> tuple[tuple[float, float], float] | None:
    """The nearer end of the curve's nearest segment, and that segment's distance in pixels.

    None if it is out of reach.
    """
    canvas, (xs, ys) = curve.canvas, curve.polyline()
    if len(xs) < 2:
        return None
    with np.errstate(all="ignore"):
        here = canvas.to_unit(np.array([x]), np.array([y]))
        offsets = (canvas.to_unit(xs, ys) - here) * canvas.pixels()
        starts, segments = offsets[:, :-1], np.diff(offsets)
        shares = -(starts * segments).sum(axis=0) / ((segments**2).sum(axis=0) + 1e-12)
        shares = np.clip(shares, 0, 1)
        distances = np.nan_to_num(np.hypot(*(starts + shares * segments)), nan=np.inf)
    segment = int(distances.argmin())
    if distances[segment] > canvas.theme.px(_REACH):
        return None
    index = segment + round(shares[segment])
    return (float(xs[index]), float(ys[index])), float(distances[segment])
