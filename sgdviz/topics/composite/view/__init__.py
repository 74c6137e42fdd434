"""The composite tab's pictures."""

import numpy as np

from sgdviz.engine.report import percent
from sgdviz.maths.statistics import BAND
from sgdviz.topics.composite import sweep
from sgdviz.topics.composite.experiment import HELD
from sgdviz.topics.composite.settings import FARTHEST_START, NEAREST_START
from sgdviz.topics.composite.view.plane import STYLES, CompositeFrame, Line, Plane
from sgdviz.ui.levels import held
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View

BIAS_RANGES = {"portfolio": (-25, 200), "rms": (-35, 8), "ratio": (-4, 32)}


class Trackers(Plot):
    """A and B over all the runs: right on average, and the noisier the larger γ is."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Running means", "step")
        roles = {"A": "measured", "B": "second"}
        self.bands = [self.band(role, opacity=0.2) for role in roles.values()]
        self.bands[0].label = f"{percent(HELD, 0)} of runs"
        self.trackers = [self.curve(role, name) for name, role in roles.items()]
        self.means = [self.curve("truth", "true E h", "medium", "dot") for _ in roles]
        self.heads = [self.points("measured", size=0.7), self.points("second", "", "d", 0.8)]

    def draw(self, frame: CompositeFrame) -> None:
        history = frame.picture.history
        steps, low, high = history["step"], history["tracker_low"], history["tracker_high"]
        self.time_axis(frame)
        self.frame(y=padded(0, low.min(), high.max(), 1.7 * frame.picture.landmarks, share=0.02))
        for i, parts in enumerate(
            zip(self.bands, self.trackers, self.means, self.heads, strict=True)
        ):
            band, tracker, mean, head = parts
            if i == low.shape[1]:  # this cost has no h₂
                for series in parts:
                    series.clear()
                continue
            band.set(steps, low[:, i], high[:, i])
            tracker.set(steps, history["tracker_mean"][:, i])
            mean.set(steps, history["expected_mean"][:, i])
            head.set(steps[-1], history["tracker_mean"][-1, i])


class Excess(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Excess cost of the mean θ", "step", log_y=True)
        self.curves = {name: self.curve(role, name) for name, (role, _) in STYLES.items()}
        self.each = self.curve("measured", "per run", "thin")
        self.theory = self.curve("theory", "predicted", "medium")
        self.heads = {
            name: self.points(role, symbol=symbol, size=0.7)
            for name, (role, symbol) in STYLES.items()
        }
        self.gone = self.text("third", (0, -0.7), boxed=True)
        self.gone.depth = np.inf  # over the marks of live changes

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
        naive = history["naive_excess"]
        if runaway and naive[-1] > high and (naive <= high).any():
            who = "both run away" if frame.picture.rests[0] is None else "naive runs away"
            self.gone.show(steps[naive <= high][-1], high, f"↑ {who}")
        else:
            self.gone.clear()
        self.each.set(steps, history["tracked_excess_per_run"])
        visible = np.where(theory > low / 10, theory, np.nan)
        self.theory.set(*held(steps, visible, frame.span))


class Bias(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Bias against γ", "averaging γ", "bias, % of θ*")
        styles = {"after": ("measured", "o"), "before": ("second", "t1")}
        names = {"after": "A, B first", "before": "θ first"}
        self.here = self.spans("muted", weight="thin", dash="dot")
        self.laws = {order: self.curve("theory", "predicted", "medium") for order in styles}
        self.bars = {order: self.spans(role) for order, (role, _) in styles.items()}
        self.marks = {
            order: self.points(role, names[order], symbol, 0.68)
            for order, (role, symbol) in styles.items()
        }
        for series in (*self.bars.values(), *self.marks.values()):
            series.theory = True  # they would give a lesson's answer away
        self.own = self.points("measured", "now", size=0.85, hollow=True)
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self._drawn: tuple[object, ...] = ()

    def draw(self, frame: CompositeFrame) -> None:
        s, picture = frame.settings, frame.picture
        self.own.set(s.averaging, np.nan if picture.bias is None else 100 * picture.bias)
        middle = sum(BIAS_RANGES[s.problem]) / 2
        self.note.show(0.5, middle if self.canvas.concealed else np.nan, "Shown on Reveal")
        columns = (*picture.predicted.values(), *picture.swept.values())
        drawn = (s, *(column.tobytes() for column in columns))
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
            self.arrange((main, self.trackers), (self.excess, self.bias), heights={main: 17})
        else:
            self.arrange(main, (self.excess, self.trackers))
        for plot in (main, self.trackers, self.excess, self.bias):
            if plot in self.panels:
                plot.draw(frame)


VIEW = CompositeView
