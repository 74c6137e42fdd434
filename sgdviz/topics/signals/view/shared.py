"""What the panels have in common."""

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.topics.signals.picture import Picture
from sgdviz.topics.signals.recordings import Clock
from sgdviz.topics.signals.settings import SignalsSettings
from sgdviz.ui.plot import Plot
from sgdviz.ui.ticks import linear_ticks

SignalsFrame = Frame[SignalsSettings, Picture]


def time_axis(plot: Plot, clock: Clock, start: int, stop: int) -> None:
    """Make x the time between two steps. Years are written without a comma."""
    plot.frame(x=(float(clock.time(start)), float(clock.time(stop))))
    years = None
    if clock.label == "year":
        (left, right), _ = plot.visible_range()
        years = [(year, f"{year:.0f}") for year, _ in linear_ticks(left, right, 7, whole=True)]
    plot.ticks(0, years, whole=clock.rate == 1)


def tens(low: float, high: float) -> tuple[float, float]:
    """A range of decibels, rounded outwards so that it seldom moves."""
    if not (np.isfinite(low) and np.isfinite(high)):
        return -60.0, 0.0
    bottom = 10 * np.floor(low / 10)
    return float(bottom), float(max(5 * np.ceil(high / 5), bottom + 10))
