"""The measured noise floor, beside the small-step theory."""

import numpy as np

from sgdviz.topics.minerals.view.cost_plot import half_decades
from sgdviz.topics.minerals.view.map_plot import MineralsFrame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class FloorPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Noise floor", "step", log_y=True)
        self.measured = self.curve("measured", "measured")
        self.law = self.curve("theory", "small-step theory", "medium")
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self.note.depth += 1.5  # above the marks of live changes

    def draw(self, frame: MineralsFrame) -> None:
        table = frame.picture.floor
        self.time_axis(frame)
        low, high = half_decades(table["floor_measured"], table["floor_theory"])
        self.frame(y=(low / 2, high * 1.3) if len(table["to_step"]) else (1e-4, 1e-2))
        if len(table["to_step"]):
            self.note.clear()
        else:
            self.note.show(frame.span / 2, 1e-3, "measured once\nthe weights settle")
        gaps = np.full(len(table["to_step"]), np.nan)
        steps = np.column_stack([table["from_step"], table["to_step"], gaps]).ravel()
        self.measured.set(steps, np.repeat(table["floor_measured"], 3))
        self.law.set(steps, np.repeat(table["floor_theory"], 3))
