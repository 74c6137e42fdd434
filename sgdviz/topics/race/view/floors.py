"""The measured floors, beside their target."""

import numpy as np

from sgdviz.maths.statistics import BAND
from sgdviz.topics.race.picture import RaceFrame
from sgdviz.topics.race.report import MATCH
from sgdviz.topics.race.settings import MOST_RULES
from sgdviz.topics.race.view.lanes import Lanes
from sgdviz.ui.theme import SERIES, Theme


class Floors(Lanes):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Are the floors equal?", "", "floor", log_y=True)
        self.near = self.band("ghost", "target ± 10 %", 0.22)
        self.target = self.curve("truth", weight="thin", dash="dot")
        self.theory = self.curve("theory", "predicted", "medium")
        self.bars = [self.spans(role) for role in SERIES]
        self.add_lanes(0.75)

    def draw(self, frame: RaceFrame) -> None:
        lanes, target = frame.picture.lanes, frame.settings.target_excess
        ends, places = np.array([-0.5, len(lanes) - 0.5]), np.arange(len(lanes))
        predicted = np.array([lane.floor_theory for lane in lanes], float)
        known = [target, *predicted[predicted > 0]]
        self.frame(tuple(ends), (min(known) / 1.45, max(known) * 1.45))
        names = [lane.label for lane in lanes]
        if len(lanes) == MOST_RULES:  # the long name would run into its neighbour
            names = [name.replace("Momentum", "Mom.") for name in names]
        self.ticks(0, list(enumerate(names)))
        self.near.set(ends, (1 - MATCH) * target, (1 + MATCH) * target)
        self.target.set(ends, target)
        self.theory.set((places[:, None] + [-0.3, 0.3, np.nan]).ravel(), np.repeat(predicted, 3))
        for index, (marker, bar) in enumerate(zip(self.markers, self.bars, strict=True)):
            floor = lanes[index].floor if index < len(lanes) else None
            mean, half = (floor.mean, BAND * (floor.stderr or 0)) if floor else (np.nan, 0)
            marker.set(index, mean)
            bar.set(index, mean - half, mean + half)
