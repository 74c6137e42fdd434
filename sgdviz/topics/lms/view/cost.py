"""The runs' mean cost g against time, with its prediction."""

import numpy as np

from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.scenery import theory_name
from sgdviz.ui.cost_plot import CostPlot
from sgdviz.ui.theme import Theme


class Cost(CostPlot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.mean = self.curve("measured", "mean")
        self.theory = self.curve("theory", theory_name(True))

    def draw(self, frame: LmsFrame) -> None:
        picture = frame.picture
        recorded, predicted = picture.recorded, picture.predicted
        variance = predicted.noise_std**2
        excess = max(recorded.excess_mean[0], 2 * (picture.floor or 0))
        self.show_least(frame, predicted.step, variance, excess)
        self.theory.label = theory_name(picture.exact)
        self.theory.set(predicted.step, variance + predicted.excess_theory)
        variance_then = np.interp(recorded.step, predicted.step, variance)
        self.mean.set(recorded.step, variance_then + recorded.excess_mean)
