"""The LMS tab's pictures."""

from collections.abc import Sequence

import numpy as np

from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.settings import BATCH
from sgdviz.topics.lms.view.cost import Cost
from sgdviz.topics.lms.view.cost_curve import CostCurve
from sgdviz.topics.lms.view.every_weight import AllWeights
from sgdviz.topics.lms.view.excess import Excess
from sgdviz.topics.lms.view.plane import ParameterPlane
from sgdviz.topics.lms.view.sweep import SweepPlot
from sgdviz.topics.lms.view.weights import Weights
from sgdviz.ui.plane import leading
from sgdviz.ui.plot import Plot
from sgdviz.ui.samples import OUTLIER_HELP, OUTLIER_LABEL, ErrorPlot, SamplePlot
from sgdviz.ui.strips import StepInNumbers, Switch
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View
from sgdviz.ui.widgets import Button, row

MAIN_PLOTS = {
    "The runs": "runs",
    "The samples": "samples",
    "All weights": "weights",
    "Floor against η": "sweep",
}

_MainPlot = ParameterPlane | CostCurve | SweepPlot | AllWeights


class LmsView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plane = ParameterPlane(theme, self._move)
        self.line = CostCurve(theme, self._move)
        self.law = SweepPlot(theme, lambda eta: self.edit(step_size=eta))
        self.samples = SamplePlot(theme, "One run's latest samples")
        self.every_weight = AllWeights(theme)
        self.weights = Weights(theme)
        self.errors = ErrorPlot(theme)
        self.excess = Excess(theme)
        self.cost = Cost(theme)
        self.working = StepInNumbers(theme)
        self.switch = Switch(theme, MAIN_PLOTS, "What the main plot shows.", self._choose)
        self.throw = Button(OUTLIER_LABEL, self._throw_outlier, OUTLIER_HELP)
        self.stack.addLayout(row(self.switch, None, self.throw))
        self.stack.addWidget(self.working)
        self._wander = np.zeros(1)
        self._step = 0

    def buttons(self) -> Sequence[Action]:
        return (Action(OUTLIER_LABEL, self._throw_outlier, OUTLIER_HELP, BATCH),)

    def _choose(self, plot: str) -> None:
        if plot == "sweep":
            self.edit(sweep=True)
        else:
            self.edit(sweep=False, plot=plot)

    def _throw_outlier(self) -> None:
        self.edit(outlier_step=self._step + 1)

    def _move(self, name: str, point: tuple[float, ...]) -> None:
        drifted = self._wander[: len(point)] if name == "target" else 0
        self.edit(**leading(name, np.array(point) - drifted))

    def draw(self, frame: LmsFrame) -> None:
        s = frame.settings
        self._wander = frame.picture.target - s.target
        self._step = frame.step
        chosen = "sweep" if s.sweep else s.plot
        lower = self.cost if s.show_cost else self.excess
        lower.draw(frame)
        main: Plot
        upper: Plot
        if chosen == "samples":
            main, upper = self.samples, self.errors
            self._draw_samples(frame)
        else:
            runs = self.plane if len(s.eigenvalues) > 1 else self.line
            plots: dict[str, _MainPlot] = {"sweep": self.law, "weights": self.every_weight}
            main = plot = plots.get(chosen, runs)
            upper = self.weights
            plot.draw(frame)
            self.weights.draw(frame)
        self.arrange(main, (upper, lower), heights={lower: 12})
        offers_weights = len(s.eigenvalues) > 2 or chosen == "weights"
        self.switch.display(chosen, () if offers_weights else ("weights",))
        self.throw.setVisible(chosen == "samples" and not self.clean)
        self._draw_step_in_numbers(frame)

    def _draw_samples(self, frame: LmsFrame) -> None:
        picture = frame.picture
        if picture.samples is None:
            return
        inputs, outputs, errors = frame.settings.reach()
        fits = [("fitted line", picture.recorded.theta[-1])]
        before = picture.working.theta_before if frame.stepping and picture.working else None
        reach = (inputs, outputs)
        self.samples.show_seen(picture.samples, picture.target, fits, reach, before=before)
        predicted = picture.predicted
        self.errors.show_errors(frame, picture.samples, errors, predicted.step, predicted.noise_std)

    def _draw_step_in_numbers(self, frame: LmsFrame) -> None:
        text = ""
        if frame.stepping and frame.picture.working:
            z, e, update, cost = frame.picture.working.lines
            text = f"Step {frame.step:,}:   {z}      {e}\n{update}"
            if not self.teaching:
                text += f"      {cost}"
        self.working.display(text)


VIEW = LmsView
