"""All the weights side by side at the present step, each with its predicted range."""

from math import ceil

import numpy as np

from sgdviz.engine.report import subscript
from sgdviz.maths.statistics import BAND
from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.scenery import spread
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

_MOST_TICKS = 8


class EveryWeightPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "All the weights now", "", "value")
        self.runs = self.points("measured", "some runs", size=0.3, opacity=0.5)
        self.theory = self.curve("theory", "predicted 95 %", "medium", "solid")
        self.truth = self.points("truth", "θ*", symbol="+", size=1.1)

    def draw(self, frame: LmsFrame) -> None:
        s, weights, target = frame.settings, frame.picture.weights, frame.picture.target
        if weights is None:
            return
        count, runs = weights.runs.shape
        places = np.arange(1, count + 1)
        reach = spread(frame)
        every = ceil(count / _MOST_TICKS)
        self.ticks(0, [(place, f"θ{subscript(place)}") for place in range(1, count + 1, every)])
        self.frame((0.4, count + 0.6), padded(s.start, target - reach, target + reach))
        sideways = np.linspace(-0.22, 0.22, runs + 2)[1:-1]
        self.runs.set((places[:, None] + sideways).ravel(), weights.runs.ravel())
        self.truth.set(places, target)
        # A box round each weight's range, and a gap before the next.
        across = places[:, None] + 0.3 * np.array([-1, 1, 1, -1, -1, np.nan])
        half = BAND * weights.sd_theory[:, None] * np.array([-1, -1, 1, 1, -1, np.nan])
        self.theory.set(across.ravel(), (weights.mean_theory[:, None] + half).ravel())
