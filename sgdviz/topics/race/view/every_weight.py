"""All the weights at the present step, with the rules side by side in each."""

import numpy as np

from sgdviz.topics.race.picture import RaceFrame
from sgdviz.topics.race.view.scoreboard import SYMBOLS
from sgdviz.ui.every_weight import EveryWeightPlot
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import SERIES, Theme


class AllWeights(EveryWeightPlot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.runs = [
            self.points(role, symbol=symbol, size=0.4, opacity=0.6)
            for role, symbol in zip(SERIES, SYMBOLS, strict=True)
        ]

    def draw(self, frame: RaceFrame) -> None:
        s, picture = frame.settings, frame.picture
        if not picture.weights or picture.target is None:
            return
        floor = max(lane.floor_theory or s.target_excess for lane in picture.lanes)
        reach = 3.3 * np.sqrt(floor / sum(s.eigenvalues))
        start = [*s.start, 0.0] if s.intercept else s.start
        biases = [lane.bias + side * reach for lane in picture.lanes for side in (-1, 1)]
        room = (picture.target - reach, picture.target + reach, biases if s.intercept else [])
        self.frame(y=padded(start, *room))
        for points, lane in zip(self.runs, picture.lanes, strict=False):
            points.label = lane.label
        for points in self.runs[len(picture.lanes) :]:
            points.clear()
        rules = list(zip(self.runs, picture.weights, strict=False))
        self.show_weights(picture.target, rules, s.intercept)
