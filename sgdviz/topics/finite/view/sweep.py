"""The floors against the size of the training set, measured and predicted."""

import numpy as np

from sgdviz.maths.statistics import BAND
from sgdviz.topics.finite.view.styles import FLOORS, STYLES, FiniteFrame
from sgdviz.ui.plot import Plot, decades
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme

_MARKS = {"batch": ("best fit", "second", "s"), "recycled": STYLES["recycled"]}


class Sweep(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Floors against n", "samples n", log_x=True, log_y=True)
        self.lawless = self.band("guide", opacity=0.35, theory=True)
        self.here = self.spans("muted", weight="thin", dash="dot")
        self.lecture = self.curve("theory", "c/n", "medium", "dot")
        self.exact = self.curve("theory", "predicted", "medium")
        self.both = self.curve("theory", weight="medium")
        self.bars = {name: self.spans(role) for name, (_, role, _) in _MARKS.items()}
        self.marks = {
            name: self.points(role, label, symbol, 0.58)
            for name, (label, role, symbol) in _MARKS.items()
        }
        self.lawless_name = self.text(anchor=(0, 1))
        for series in (self.lawless_name, *self.bars.values(), *self.marks.values()):
            series.theory = True  # they would give a lesson's answer away
        self.own = self.points("measured", size=0.85, hollow=True)
        self.both_name = self.text("theory", (0.9, 1.15))
        self.exact_name = self.text("theory", (1.15, 0.25))
        self.here_name = self.text(anchor=(0, 0))
        self.note = self.text("theory", (1, 0), boxed=True)
        self.lawless_name.follows = self.lawless
        self.here_name.follows = self.here
        self.exact_name.follows = self.exact
        self.both_name.follows = self.both
        self.own.follows = self.note.follows = self.marks["recycled"]
        for name, bars in self.bars.items():
            bars.follows = self.marks[name]
        self._cache = RedrawCache()

    def draw(self, frame: FiniteFrame) -> None:
        s = frame.settings
        picture = frame.picture
        # Rounded to about a pixel, so that a settled ring does not repaint the plot at every step.
        self.own.set(s.samples, np.exp(np.round(50 * np.log(picture.floor or np.nan)) / 50))
        if not self._cache.changed(s, picture.sweep_note, picture.sweeps, self.canvas.teaching):
            return
        laws = picture.sweeps["laws"]
        edge = len(s.eigenvalues) + 1.5  # of the n that have no law
        right = 1.3 * laws["samples"][-1]
        low, high = decades(laws["c_over_n"][-1] / 1.5, 1.3 * laws["batch_theory"][0])
        low = max(low, laws["c_over_n"][-1] / 2)
        self.frame((0.9, right), (low, high))
        self.lawless.set([0.5, edge], low, high)
        self.lawless_name.show(0.9, low, "no\nlaw")
        self.here.set(s.samples, low, high)
        self._draw_laws(frame)
        is_by_the_curves = 2 < s.samples < 1.5 * edge
        is_by_the_edge = s.samples > right / 5
        self.here_name.anchor = np.array([1.0 if is_by_the_curves or is_by_the_edge else 0.0, 0.0])
        self.here_name.show(s.samples, np.nan if picture.sweep_note else high, f"n = {s.samples:,}")
        for name, marks in self.marks.items():
            table = picture.sweeps[f"{name}_sweep"]
            n, excess = table["samples"], table["excess"]
            error = BAND * table["stderr"]
            marks.set(n, excess)
            self.bars[name].set(n, excess - error, excess + error)
        self.note.show(right, high, picture.sweep_note)

    def _draw_laws(self, frame: FiniteFrame) -> None:
        laws = frame.picture.sweeps["laws"]
        n = laws["samples"]
        self.lecture.set(n, laws["c_over_n"])
        self.exact.set(n, laws["batch_theory"])
        self.both.set(n, laws["recycled_theory"])
        if self.canvas.teaching:  # every curve is then named where it lies
            self.set_labels("samples n", "mean excess cost")
            self.exact.label = "exact theory"
            self.both.label = FLOORS["recycled"]
            self.exact_name.clear()
            self.both_name.clear()
            return
        self.set_labels("samples n")
        self.exact.label = "predicted"
        self.both.label = ""
        late = len(n) * 5 // 6
        self.both_name.show(n[-1], laws["recycled_theory"][late], FLOORS["recycled"])
        self.exact_name.show(n[late], laws["batch_theory"][late], FLOORS["batch"])
