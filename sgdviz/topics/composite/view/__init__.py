"""The composite tab's pictures."""

import numpy as np

from sgdviz.topics.composite.settings import FARTHEST_START, NEAREST_START
from sgdviz.topics.composite.view.bias import Bias
from sgdviz.topics.composite.view.cost_curves import CostCurves
from sgdviz.topics.composite.view.excess import Excess
from sgdviz.topics.composite.view.plane import WeightPlane
from sgdviz.topics.composite.view.styles import CompositeFrame
from sgdviz.topics.composite.view.trackers import Trackers
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View


class CompositeView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plane = WeightPlane(theme, self._move)
        self.line = CostCurves(theme, self._move)
        self.trackers = Trackers(theme)
        self.excess = Excess(theme)
        self.bias = Bias(theme)

    def _move(self, point: tuple[float, ...]) -> None:
        """The handle stops at the edge of what may be a start."""
        placed = [
            float(f"{value:.3g}") for value in np.clip(point, -FARTHEST_START, FARTHEST_START)
        ]
        self.edit(start=lambda s: np.maximum(placed, s.model().least + NEAREST_START))

    def draw(self, frame: CompositeFrame) -> None:
        main = self.plane if len(frame.settings.start) > 1 else self.line
        if frame.settings.sweep:
            self.arrange((main, self.trackers), (self.excess, self.bias), heights={main: 17})
        else:
            self.arrange(main, (self.excess, self.trackers))
        for plot in (main, self.trackers, self.excess, self.bias):
            if plot in self.panels:
                plot.draw(frame)


VIEW = CompositeView
