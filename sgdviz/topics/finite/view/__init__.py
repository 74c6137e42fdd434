"""The finite-data tab's pictures."""

from collections.abc import Sequence

from sgdviz.topics.finite.settings import FiniteSettings
from sgdviz.topics.finite.view.clouds import Clouds
from sgdviz.topics.finite.view.cost_curves import CostCurves
from sgdviz.topics.finite.view.excess import Excess
from sgdviz.topics.finite.view.plane import WeightPlane
from sgdviz.topics.finite.view.samples import TrainingSet
from sgdviz.topics.finite.view.styles import FiniteFrame
from sgdviz.topics.finite.view.sweep import Sweep
from sgdviz.topics.finite.view.weights import AllWeights
from sgdviz.ui.plane import leading
from sgdviz.ui.strips import Switch
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View
from sgdviz.ui.widgets import row

MAIN_PLOTS = {"One run": "one", "All runs": "all", "Samples": "samples", "All weights": "weights"}
TIME_AXES = {"Against steps": "steps", "Against gradients": "evaluations"}


class FiniteView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plane = WeightPlane(theme, self._move)
        self.line = CostCurves(theme, self._move)
        self.clouds = Clouds(theme)
        self.samples = TrainingSet(theme)
        self.weights = AllWeights(theme)
        self.by_steps = Excess(theme, evaluations=False)
        self.by_evaluations = Excess(theme, evaluations=True)
        self.sweep = Sweep(theme)
        self.main_switch = Switch(theme, MAIN_PLOTS, "What the main plot shows.", self._choose_main)
        self.axis_switch = Switch(
            theme, TIME_AXES, FiniteSettings.specs()["axis"].help, lambda v: self.edit(axis=v)
        )
        self.stack.addLayout(row(self.main_switch, None, self.axis_switch))

    def buttons(self) -> Sequence[Action]:
        def redraw() -> None:
            self.edit(draw=lambda s: s.draw + 1)

        return (Action("Redraw the data", redraw, "Gives every run a new training set."),)

    def _move(self, name: str, point: tuple[float, ...]) -> None:
        self.edit(**leading(name, point))

    def _choose_main(self, choice: str) -> None:
        if choice in ("one", "all"):
            self.edit(main_plot="runs", clouds=choice == "all")
        else:
            self.edit(main_plot=choice)

    def draw(self, frame: FiniteFrame) -> None:
        s = frame.settings
        main: WeightPlane | CostCurves | Clouds | TrainingSet | AllWeights
        if s.main_plot == "samples":
            choice, main = "samples", self.samples
        elif s.main_plot == "weights":
            choice, main = "weights", self.weights
        elif len(s.start) == 1:
            choice, main = "one", self.line  # which has room for all the runs too
        elif s.clouds:
            choice, main = "all", self.clouds
            runs = (self._presented, *self.pin_frames)
            self.clouds.compared = [run for run in runs if run and len(run.settings.start) > 1]
        else:
            choice, main = "one", self.plane
        excess = self.by_steps if s.axis == "steps" else self.by_evaluations
        side: tuple[Excess | Sweep, ...] = (excess, self.sweep) if s.sweep else (excess,)
        self.arrange(main, side)
        absent = []
        if len(s.start) == 1:
            absent.append("all")
        if len(s.start) <= 2 and choice != "weights":
            absent.append("weights")
        self.main_switch.display(choice, absent)
        self.axis_switch.display(s.axis)
        main.draw(frame)
        for plot in side:
            plot.draw(frame)


VIEW = FiniteView
