"""The LMS tab's pictures."""

import numpy as np

from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.cost_curve import CostCurve
from sgdviz.topics.lms.view.excess import Excess
from sgdviz.topics.lms.view.plane import ParameterPlane
from sgdviz.topics.lms.view.sweep import SweepPlot
from sgdviz.topics.lms.view.weights import Weights
from sgdviz.ui.plane import leading
from sgdviz.ui.strips import StepInNumbers, Switch
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View
from sgdviz.ui.widgets import row

MAIN_PLOTS = {"The runs": "runs", "Floor against η": "sweep"}


class LmsView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plane, self.line = ParameterPlane(theme, self._move), CostCurve(theme, self._move)
        self.law = SweepPlot(theme, lambda eta: self.edit(step_size=eta))
        self.weights, self.excess = Weights(theme), Excess(theme)
        self.working = StepInNumbers(theme)
        self.switch = Switch(
            theme, MAIN_PLOTS, "What the main plot shows.", lambda v: self.edit(sweep=v == "sweep")
        )
        self.stack.addLayout(row(self.switch, None))
        self.stack.addWidget(self.working)
        self._wander = np.zeros(1)

    def _move(self, name: str, point: tuple[float, ...]) -> None:
        drifted = self._wander[: len(point)] if name == "target" else 0
        self.edit(**leading(name, np.array(point) - drifted))

    def draw(self, frame: LmsFrame) -> None:
        self._wander = frame.picture.target - frame.settings.target
        main: ParameterPlane | CostCurve | SweepPlot = (
            self.plane if len(frame.settings.eigenvalues) > 1 else self.line
        )
        main = self.law if frame.settings.sweep else main
        self.arrange(main, (self.weights, self.excess), heights={self.excess: 12})
        self.switch.display("sweep" if frame.settings.sweep else "runs")
        for plot in (main, self.weights, self.excess):
            plot.draw(frame)
        text = ""
        if frame.stepping and frame.picture.working:
            z, e, update, cost = frame.picture.working.lines
            text = f"Step {frame.step:,}:   {z}      {e}\n{update}      {cost}"
        self.working.display(text)


VIEW = LmsView
