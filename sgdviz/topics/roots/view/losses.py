"""The mean excess cost of both methods over time."""

import numpy as np

from sgdviz.topics.roots.view.equation import (
    BATCH,
    ONLINE,
    RootsFrame,
)
from sgdviz.ui.levels import held
from sgdviz.ui.plot import Plot, decades
from sgdviz.ui.theme import Theme


class LossPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "", "step", log_y=True)
        self.online = self.curve(ONLINE, "online", "medium")
        self.online_floor = self.curve("theory", "predicted", "medium")
        self.batch = self.curve(BATCH, "batch", "medium")
        self.batch_floor = self.curve("theory", "theory c/n", "bold", "dot")
        self.heads = {
            "batch": self.points(BATCH, "", "s", 0.7),
            "online": self.points(ONLINE, size=0.7),
        }

    def draw(self, frame: RootsFrame) -> None:
        losses, steps = frame.picture.losses, frame.picture.losses["step"]
        has_cost = frame.picture.has_cost
        self.set_title("Mean excess cost" if has_cost else "No cost: mean ‖θ − θ*‖²")
        floors = np.array([losses[f"online_{frame.settings.judge}"], losses["batch_theory"]])
        if frame.picture.batch.law is None:
            floors[1] = np.nan
        known = np.append(floors, losses["online"][0])
        known = known[known > 0] if (known > 0).any() else np.ones(1)
        unsettled = frame.picture.online.law is None
        self.time_axis(frame)
        self.frame(y=decades(known.min() / 2, known.max() * (1000 if unsettled else 1.2), most=14))
        self.online.set(steps, losses["online"])
        self.batch.set(steps, losses["batch"])
        for name, head in self.heads.items():
            head.set(steps[-1], losses[name][-1])
        for curve, floor in zip((self.online_floor, self.batch_floor), floors, strict=True):
            curve.set(*held(steps, floor, frame.span))
