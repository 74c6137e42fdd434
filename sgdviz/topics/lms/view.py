"""The LMS tab's pictures."""

import numpy as np

from sgdviz.engine.report import subscript
from sgdviz.maths.statistics import BAND
from sgdviz.topics.lms.law import Law, theory_name
from sgdviz.topics.lms.plane import Line, LmsFrame, Plane, Staged, extent
from sgdviz.ui.plane import leading
from sgdviz.ui.plot import decades, padded
from sgdviz.ui.strips import StepInNumbers, Switch
from sgdviz.ui.theme import SERIES, Theme
from sgdviz.ui.view import View
from sgdviz.ui.widgets import row

MAIN_PLOTS = {"The runs": "runs", "Floor against η": "sweep"}


class Weights(Staged):
    SHOWN = 2

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Weights in their predicted bands", "step")
        self.bands = [self.band("theory", "95 % band") for _ in range(self.SHOWN)]
        self.targets = [self.curve("truth", "θ*", "thin", "dot") for _ in range(self.SHOWN)]
        self.traces = [
            self.curve(SERIES[i], f"θ{subscript(i + 1)}", "medium") for i in range(self.SHOWN)
        ]

    def draw_scenery(self, frame: LmsFrame) -> None:
        course = frame.picture.course
        steps, targets, sd = course["step"], course["target"], course["sd_theory"]
        self.time_axis(frame)
        self.frame(y=padded(extent(frame), share=0.03))
        banded = np.isfinite(sd).any()
        self.set_title("Weights in their predicted bands" if banded else "The weights of one run")
        centres = np.clip(targets + course["error_theory"], -1e100, 1e100)
        halves = np.nan_to_num(BAND * np.minimum(sd, 1e100))  # pinched shut where there is no band
        for i, (band, target) in enumerate(zip(self.bands, self.targets, strict=True)):
            if i < targets.shape[1]:
                centre, half = centres[:, i], halves[:, i]
                band.set(*((steps, centre - half, centre + half) if half.any() else ()))
                target.set(steps, targets[:, i])
            else:
                for part in (band, target, self.traces[i]):
                    part.clear()

    def draw_runs(self, frame: LmsFrame) -> None:
        history = frame.picture.history
        if frame.picture.floor is None:  # nothing bounds the bursts, and they are the point
            self.frame(y=padded(extent(frame), history["theta"][:, : self.SHOWN], share=0.03))
        for trace, weight in zip(self.traces, history["theta"].T, strict=False):
            trace.set(history["step"], weight)


class Excess(Staged):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Excess cost g(θ) − g(θ*)", "step", log_y=True)
        self.one = self.curve("measured", "one run", "thin", opacity=0.5 if theme.dark else 0.35)
        self.mean = self.curve("measured", "mean")
        self._suffix = " theory" * theme.presenting  # left out, or the legend takes two lines
        small = "small-step theory".removesuffix(self._suffix)
        self.small = self.curve("theory", small, "medium", "dot")
        self.theory = self.curve("theory", theory_name(True))

    def draw_scenery(self, frame: LmsFrame) -> None:
        picture, course = frame.picture, frame.picture.course
        steps, theory, small = course["step"], course["excess_theory"], course["excess_small_step"]
        lowest = np.nanmin([*small, *theory[theory > 0], np.inf])
        lowest = lowest if lowest < np.inf else 1e-3
        first = max(picture.history["excess_mean"][0], lowest)
        if picture.floor is None:
            highest = first * (1e6 if frame.span > 100 else 1e12)
        else:  # a spell past the limit must not push the floor off the bottom
            highest = min(np.nanmax([*theory, first]), 1e4 * max(first, picture.floor))
        low, high = decades(lowest / 3, min(highest, first * 1e12), most=14)
        self.time_axis(frame)
        self.frame(y=(low, min(high, 1.5 * 2 ** np.ceil(np.log2(max(highest, 10 * low))))))
        self.small.set(steps, small)
        self.theory.label = theory_name(picture.exact).removesuffix(self._suffix)
        self.theory.set(steps, theory)

    def draw_runs(self, frame: LmsFrame) -> None:
        history = frame.picture.history
        self.one.set(history["step"], history["excess_one_run"])
        self.mean.set(history["step"], history["excess_mean"])


class LmsView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plane, self.line = Plane(theme, self._move), Line(theme, self._move)
        self.law = Law(theme, lambda eta: self.edit(step_size=eta))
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
        main: Plane | Line | Law = self.plane if len(frame.settings.eigenvalues) > 1 else self.line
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
