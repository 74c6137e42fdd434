"""The trained networks' errors, step by step."""

import numpy as np

from sgdviz.topics.approx.view.shared import ApproxFrame, put
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import Plot, decades
from sgdviz.ui.theme import Theme


class Learning(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "MSE in training", "step", log_y=True)
        self.others = self.curve("measured", "other runs", "thin", opacity=0.5)
        self.first = self.curve("measured", "run 1", "medium")
        self.built = self.curve("theory", "constructed", "medium")
        self.now = self.points("measured", size=0.4)

    def draw(self, frame: ApproxFrame) -> None:
        p = frame.picture
        assert p.history is not None and p.optimum_mse is not None
        steps, mse = p.history["step"], p.history["mse"]
        self.time_axis(frame)
        lowest = min(p.optimum_mse, mse.min()) / 1.5
        self.frame(y=decades(lowest, max(mse[0].max(), np.median(mse[-1]), p.optimum_mse * 2), 8))
        put(self.others, fan(steps, mse.T[1:]))
        self.first.set(steps, mse[:, 0])
        self.now.set(steps[-1], mse[-1])
        self.built.set([0, frame.span], p.optimum_mse)
