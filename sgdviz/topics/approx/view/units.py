"""Each unit's own curve: the parts that add up to the network."""

import numpy as np

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.topics.approx.picture import Polyline
from sgdviz.topics.approx.view.shared import ApproxFrame, across, put
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

FEW = 16


def _rows(x: Array, y: Array) -> Polyline:
    gap = np.full((len(x), 1), np.nan)
    return np.hstack([x, gap]).ravel(), np.hstack([y, gap]).ravel()


class Units(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "What each unit adds", "x")
        self.to_come = self.curve("guide", weight="thin")
        self.many = self.curve("measured", "Cᵢ g(Aᵢx − Bᵢ)", "thin", opacity=0.6)
        self.few = self.curve("measured", "Cᵢ g(Aᵢx − Bᵢ)", "medium", opacity=0.65)
        self.newest = self.curve("third", "newest")
        self.constant = self.curve("truth", "C₀", "medium", "dot")

    def draw(self, frame: ApproxFrame) -> None:
        p = frame.picture
        x, y = p.units
        added = p.added
        across(self, frame, p.window)
        # A constant far above the units would flatten them all, so it is then only named.
        near = abs(p.whole.C0) <= 3 * np.abs(y).max()
        self.frame(y=padded(y, 0, p.whole.C0 if near else 0))
        self.constant.label = "C₀" if near else f"C₀ = {number(p.whole.C0)}"
        self.constant.set(p.window, p.whole.C0)
        lines = _rows(x[:added], y[:added])
        thick = len(x) <= FEW and p.history is None
        self.to_come.label = "" if added else "units to come"
        put(self.to_come, _rows(x[added:], y[added:]))
        put(self.few, lines if thick else None)
        put(self.many, None if thick else lines)
        put(self.newest, (x[added - 1], y[added - 1]) if 0 < added < len(x) else None)
