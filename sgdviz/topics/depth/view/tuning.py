"""Each depth's trial of step sizes."""

import numpy as np

from sgdviz.topics.depth.picture import ROLES, role
from sgdviz.topics.depth.training import STEP_SIZES
from sgdviz.topics.depth.view.by_depth import ByDepth
from sgdviz.topics.depth.view.shared import ContestFrame
from sgdviz.ui.theme import Theme


class Tuning(ByDepth):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Tuning η, by depth", "step size η", "trial MSE", log_x=True)
        self.chosen = {name: self.points(name, size=0.75, hollow=True) for name in ROLES}

    def draw(self, frame: ContestFrame) -> None:
        tried = {e.depth: e.trial for e in frame.picture.entrants if e.trial is not None}
        self.frame(x=(STEP_SIZES[0] / 1.4, STEP_SIZES[-1] * 1.4))
        self.ticks(0, [(eta, f"{eta:g}") for eta in STEP_SIZES[::2]])
        self.show_curves(frame.picture, np.array(STEP_SIZES), tried)
        for name, points in self.chosen.items():
            mine = [errors for depth, errors in tried.items() if role(depth) == name]
            points.set([STEP_SIZES[errors.argmin()] for errors in mine], [min(e) for e in mine])
