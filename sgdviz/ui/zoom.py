"""The options that a plot gets from zooming, panning and switching scales. No Qt events here."""

from dataclasses import replace

import numpy as np

from sgdviz.engine.arrangement import PlotOptions
from sgdviz.maths.arrays import Array
from sgdviz.ui.canvas import Canvas

BOTH = (True, True)
_DEEPEST, _WIDEST = 1e-4, 16  # a zoomed range, as a share of the tab's own
_FARTHEST = 100  # decades either side of 1 on a log axis
_FEWEST_STEPS = 4  # on an axis of whole numbers


def is_zoomed(options: PlotOptions) -> bool:
    return bool(options.x or options.y)


def unzoomed(options: PlotOptions) -> PlotOptions:
    return replace(options, x=None, y=None)


def zoomed(
    canvas: Canvas, factor: float, about: tuple[float, float], axes: tuple[bool, bool] = BOTH
) -> PlotOptions:
    """Magnified by `factor`. The point `about`, in the unit square, stays where it is."""
    canvas.visible_range()
    axes = axes if canvas.aspect == "free" else BOTH
    spans, own = np.diff(canvas.shown)[:, 0], np.diff(canvas.unzoomed_ranges())[:, 0]
    least = own * _DEEPEST
    for index in (0, 1):
        if canvas.whole[index] and not canvas.log[index]:
            least[index] = max(least[index], _FEWEST_STEPS)
    lowest, highest = np.minimum(least / spans, 1), np.maximum(own * _WIDEST / spans, 1)
    if canvas.aspect != "free":  # one scale for both, which keeps the aspect
        lowest, highest = np.full(2, lowest.max()), np.full(2, highest.min())
    scales = np.clip(1 / factor, lowest, highest)[:, None]
    fixed = canvas.shown[:, :1] + (np.array(about) * spans)[:, None]
    return _holding(canvas, fixed + (canvas.shown - fixed) * scales, axes)


def panned(canvas: Canvas, right: float, up: float) -> PlotOptions:
    """With the picture moved by these shares of the box."""
    canvas.visible_range()
    shift = np.array([[right], [up]]) * np.diff(canvas.shown)
    axes = (right != 0, up != 0) if canvas.aspect == "free" else BOTH
    return _holding(canvas, canvas.shown - shift, axes)


def switched_scale(canvas: Canvas, index: int) -> PlotOptions:
    """Log for linear, or linear for log. That axis's zoom is let go."""
    log = not canvas.log[index]
    chosen = None if log == canvas.own_log[index] else log
    if index == 0:
        return replace(canvas.options, x=None, log_x=chosen)
    return replace(canvas.options, y=None, log_y=chosen)


def _holding(canvas: Canvas, ranges: Array, axes: tuple[bool, bool]) -> PlotOptions:
    held = [canvas.options.x, canvas.options.y]
    own = canvas.unzoomed_ranges()
    for index, ends in enumerate(ranges):
        if not axes[index]:
            continue
        if canvas.whole[index]:  # there are no steps before the first
            ends = ends + max(own[index, 0] - ends[0], 0)
        if canvas.log[index]:
            ends = 10 ** np.clip(ends, -_FARTHEST, _FARTHEST)
        low, high = (float(f"{end:.10g}") for end in ends)
        if low < high:
            held[index] = (low, high)
    return replace(canvas.options, x=held[0], y=held[1])
