"""The share of the runs in each basin, over time."""

import numpy as np

from sgdviz.topics.landscape.terrain import letter
from sgdviz.topics.landscape.view.shared import BASIN_ROLES, LandscapeFrame
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class Shares(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Runs in each basin", "step", "% of runs")
        self.basins = [self.curve(role) for role in BASIN_ROLES]
        self.left = self.curve("no", "left the domain", "medium")
        self.theory = self.curve("theory", "exact theory", "medium")

    def draw(self, frame: LandscapeFrame) -> None:
        now, history = frame.picture.now, frame.picture.history
        steps = history["step"]
        self.time_axis(frame)
        self.frame(y=(-3, 103))
        depths = [minimum.cost for minimum in now.terrain.minima]
        shown = np.sort(np.argsort(depths, kind="stable")[: len(self.basins)])
        for place, curve in enumerate(self.basins):
            if place < len(shown):
                curve.label = f"in {letter(shown[place])}"
                curve.set(steps, 100 * history["share"][:, shown[place]])
            else:
                curve.clear()
        if history["share_left"][-1] > 0:
            self.left.set(steps, 100 * history["share_left"])
        else:
            self.left.clear()
        if now.density and len(shown):
            self.theory.label = "exact theory" if now.density.is_exact else "approximate theory"
            self.theory.set(*fan(steps, 100 * history["share_theory"][:, shown].T))
        else:
            self.theory.clear()
