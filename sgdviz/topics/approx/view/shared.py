"""What all of the tab's plots need."""

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.topics.approx.picture import Picture, Polyline
from sgdviz.topics.approx.settings import ApproxSettings
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Series
from sgdviz.ui.ticks import linear_ticks

ApproxFrame = Frame[ApproxSettings, Picture]


def put(series: Series, line: Polyline | None) -> None:
    if line is None:
        series.clear()
    else:
        series.set(*line)


def across(plot: Plot, frame: ApproxFrame, ends: tuple[float, float], y_label: str = "") -> None:
    """Set a plot's x axis to the target's. Years take no thousands separator."""
    name = frame.settings.axis_labels()[0]
    plot.set_labels(name, y_label)
    plot.frame(x=ends)
    if name.lower() == "year":
        years = linear_ticks(*plot.visible_range()[0], 6, True)
        plot.ticks(0, [(year, text.replace(",", "")) for year, text in years])
    else:
        plot.ticks(0, None)


def traced_for(plot: Plot, frame: ApproxFrame) -> Picture:
    """The frame's picture, traced afresh if the plot has been zoomed or moved."""
    (left, right), _ = plot.visible_range()
    if plot.canvas.options.x is None or frame.picture.retrace is None:
        return frame.picture
    return frame.picture.retrace(left, right)


def unit_with_knot_near(plot: Plot, frame: ApproxFrame, x: float) -> int:
    """Counted from 1, or 0 if no knot is under the pointer."""
    knots = frame.picture.whole.knots[: frame.picture.added]
    if not len(knots):
        return 0
    places = plot.canvas.to_unit(np.append(knots, x), np.ones(len(knots) + 1))[0]
    pixels = np.abs(places[:-1] - places[-1]) * plot.canvas.pixels()[0, 0]
    return int(pixels.argmin()) + 1 if pixels.min() <= plot.theme.px(0.6) else 0
