"""The composite tab's pictures."""

import numpy as np

from sgdviz.maths.statistics import BAND
from sgdviz.topics.composite import sweep
from sgdviz.topics.composite.plane import STYLES, CompositeFrame, Line, Plane
from sgdviz.topics.composite.settings import FARTHEST_START, NEAREST_START
from sgdviz.ui.levels import held
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View

BIAS_RANGES = {"portfolio": (-25, 200), "rms": (-35, 8), "ratio": (-4, 32)}


class Trackers(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "What one run tracks", "step")
        self.trackers = [
            self.curve(role, name, "thin", opacity=0.65)
            for name, role in (("A", "measured"), ("B", "second"))
        ]
        self.means = [
            self.curve("truth", "E h₁", "medium"),
            self.curve("truth", "E h₂", "medium", "dot"),
        ]
        self.heads = [self.points("measured", size=0.7), self.points("second", "", "d", 0.8)]

    def draw(self, frame: CompositeFrame) -> None:
        history = frame.picture.history
        self.time_axis(frame)
        highest = 2 ** np.ceil(np.log2(max(history["expected"].max(), 1)))
        self.frame(y=padded(0, highest, 1.7 * frame.picture.landmarks, share=0.04))
        for i, (tracker, mean) in enumerate(zip(self.trackers, self.means, strict=True)):
            for curve, column in ((tracker, history["tracker"]), (mean, history["expected"])):
                curve.set(*((history["step"], column[:, i]) if i < column.shape[1] else ()))
            self.heads[i].set(*(values[-1] for values in tracker.data))


class Excess(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Excess cost at the runs' mean", "step", log_y=True)
        self.curves = {name: self.curve(role, name) for name, (role, _) in STYLES.items()}
        self.each = self.curve("measured", "with scatter", "thin")
        self.theory = self.curve("theory", "predicted", "medium")
        self.heads = {
            name: self.points(role, symbol=symbol, size=0.7)
            for name, (role, symbol) in STYLES.items()
        }

    def draw(self, frame: CompositeFrame) -> None:
        history = frame.picture.history
        steps, theory = history["step"], history["excess_theory"]
        runaway = frame.picture.rests[1] is None
        highest = np.fmax.reduce(
            theory, initial=max(history["tracked_excess"][0], 10 if runaway else 0.1)
        )
        low, high = (1e-4 if runaway else 1e-5), 2 * highest
        self.time_axis(frame)
        self.frame(y=(low, high))
        for name, curve in self.curves.items():
            excess = history[f"{name}_excess"]
            curve.set(steps, excess)
            self.heads[name].set(steps[-1], excess[-1])
        self.each.set(steps, history["tracked_excess_per_run"])
        visible = np.where(theory > low / 10, theory, np.nan)
        self.theory.set(*held(steps, visible, frame.span))


class Bias(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Bias against γ", "averaging γ", "% of θ*")
        styles = {"after": ("measured", "o"), "before": ("second", "t1")}
        self.here = self.spans("muted", weight="thin", dash="dot")
        self.laws = {order: self.curve("theory", weight="medium") for order in styles}
        self.bars = {order: self.spans(role) for order, (role, _) in styles.items()}
        self.marks = {
            order: self.points(role, f"{order} update", symbol, 0.68)
            for order, (role, symbol) in styles.items()
        }
        for series in (*self.bars.values(), *self.marks.values()):
            series.theory = True  # they would give a lesson's answer away
        self.own = self.points("measured", "now", size=0.85, hollow=True)
        self._drawn: tuple[object, ...] = ()

    def draw(self, frame: CompositeFrame) -> None:
        s, picture = frame.settings, frame.picture
        self.own.set(s.averaging, np.nan if picture.bias is None else 100 * picture.bias)
        drawn = (
            s,
            *(
                column.tobytes()
                for column in (*picture.predicted.values(), *picture.swept.values())
            ),
        )
        if drawn == self._drawn:
            return
        self._drawn = drawn
        self.set_title(f"Bias against γ, at η = {sweep.STEP_SIZES[s.problem]:g}")
        self.frame((0, 1.03), BIAS_RANGES[s.problem])
        self.here.set(s.averaging, *BIAS_RANGES[s.problem])
        for order, law in self.laws.items():
            law.set(picture.predicted["averaging"], 100 * picture.predicted[order])
            gamma, bias = picture.swept["averaging"], 100 * picture.swept[order]
            error = 100 * BAND * picture.swept[f"{order}_stderr"]
            self.marks[order].set(gamma, bias)
            self.bars[order].set(gamma, bias - error, bias + error)


class CompositeView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plane, self.line = Plane(theme, self._move), Line(theme, self._move)
        self.trackers, self.excess, self.bias = Trackers(theme), Excess(theme), Bias(theme)

    def _move(self, point: tuple[float, ...]) -> None:
        """The handle stops at the edge of what may be a start."""
        placed = [
            float(f"{value:.3g}") for value in np.clip(point, -FARTHEST_START, FARTHEST_START)
        ]
        self.edit(start=lambda s: np.maximum(placed, s.model().least + NEAREST_START))

    def draw(self, frame: CompositeFrame) -> None:
        main = self.plane if len(frame.settings.start) > 1 else self.line
        if frame.settings.sweep:
            self.arrange((main, self.trackers), (self.excess, self.bias), heights={main: 19})
        else:
            self.arrange(main, (self.excess, self.trackers))
        for plot in (main, self.trackers, self.excess, self.bias):
            if plot in self.panels:
                plot.draw(frame)


VIEW = CompositeView
