"""What all of the tab's plots need."""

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
        years = linear_ticks(*ends, 6, True)
        plot.ticks(0, [(year, text.replace(",", "")) for year, text in years])
    else:
        plot.ticks(0, None)
