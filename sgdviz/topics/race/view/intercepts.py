"""Each rule's intercept against time, and where theory says that it comes to rest."""

import numpy as np

from sgdviz.topics.race.picture import RaceFrame
from sgdviz.topics.race.view.lanes import Lanes
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import Theme


class Intercepts(Lanes):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Where the intercept settles", "step", "mean intercept")
        self.truth = self.curve("truth", "true value", "thin", "dot")
        self.add_lanes(0.75)
        self.theory = self.curve("theory", "predicted", "medium")

    def draw(self, frame: RaceFrame) -> None:
        lanes = frame.picture.lanes
        biases, ends = np.array([lane.bias for lane in lanes]), np.array([0, frame.span])
        self.time_axis(frame)
        self.frame(y=padded(biases, np.array([-0.08, 0.08]) * frame.settings.noise_std, share=0.15))
        self.truth.set(ends, 0)
        self.theory.set(*fan(ends, np.column_stack([biases, biases])))
        self.clear_lanes(list(range(len(lanes))))
        for index, values in enumerate(frame.picture.intercepts.T):
            self.curves[index].set(frame.picture.recorded.steps, values)
            self.curves[index].label = lanes[index].label if self.canvas.teaching else ""
            self.markers[index].set(frame.step, values[-1])
