"""The cost g itself against time: the noise's variance, with the excess on top of it."""

import numpy as np

from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.scenery import theory_name
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme


class Cost(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Cost g(θ)", "step")
        self.least = self.curve("truth", "g(θ*) = σ²", "medium", "dot")
        self.mean = self.curve("measured", "mean")
        self.theory = self.curve("theory", theory_name(True))

    def draw(self, frame: LmsFrame) -> None:
        picture = frame.picture
        recorded, predicted = picture.recorded, picture.predicted
        variance = predicted.noise_std**2
        excess = max(recorded.excess_mean[0], 2 * (picture.floor or 0))
        self.time_axis(frame)
        self.frame(y=(0, padded(0, variance + excess, share=0.03)[1]))
        self.least.set(predicted.step, variance)
        self.theory.label = theory_name(picture.exact)
        self.theory.set(predicted.step, variance + predicted.excess_theory)
        variance_then = np.interp(recorded.step, predicted.step, variance)
        self.mean.set(recorded.step, variance_then + recorded.excess_mean)
