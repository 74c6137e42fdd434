"""The bias against γ, for both orders of the update."""

import numpy as np

from sgdviz.maths.statistics import BAND
from sgdviz.topics.composite import sweep
from sgdviz.topics.composite.view.styles import CompositeFrame
from sgdviz.ui.plot import Plot
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme

BIAS_RANGES = {"portfolio": (-25, 200), "rms": (-35, 8), "ratio": (-4, 32)}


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
        for order, marks in self.marks.items():
            self.laws[order].follows = self.bars[order].follows = marks
        self._cache = RedrawCache()

    def draw(self, frame: CompositeFrame) -> None:
        s = frame.settings
        picture = frame.picture
        self.own.set(s.averaging, np.nan if picture.bias is None else 100 * picture.bias)
        middle = sum(BIAS_RANGES[s.problem]) / 2
        self.note.show(0.5, middle if self.canvas.concealed else np.nan, "Shown on Reveal")
        if not self._cache.changed(s, picture.predicted, picture.swept):
            return
        self.set_title(f"Bias against γ, at η = {sweep.STEP_SIZES[s.problem]:g}")
        self.frame((0, 1.03), BIAS_RANGES[s.problem])
        self.here.set(s.averaging, *BIAS_RANGES[s.problem])
        for order, law in self.laws.items():
            law.set(picture.predicted["averaging"], 100 * picture.predicted[order])
            gamma = picture.swept["averaging"]
            bias = 100 * picture.swept[order]
            error = 100 * BAND * picture.swept[f"{order}_stderr"]
            self.marks[order].set(gamma, bias)
            self.bars[order].set(gamma, bias - error, bias + error)
