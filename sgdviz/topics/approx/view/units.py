"""Each unit's own curve: the parts that add up to the network."""

import numpy as np
from PySide6.QtCore import Signal

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.topics.approx.picture import Polyline
from sgdviz.topics.approx.view.shared import (
    ApproxFrame,
    across,
    put,
    traced_for,
    unit_with_knot_near,
)
from sgdviz.ui.network_diagram.painter import LIT
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

FEW = 16


def _rows(x: Array, y: Array) -> Polyline:
    gap = np.full((len(x), 1), np.nan)
    return np.hstack([x, gap]).ravel(), np.hstack([y, gap]).ravel()


class Units(Plot):
    pointed = Signal(int)  # the unit under the pointer, or 0

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "What each unit adds", "x")
        self.gesture_hint = "Point at a curve to light its unit."
        self.to_come = self.curve("guide", weight="thin")
        self.many = self.curve("measured", "Cᵢ g(Aᵢx − Bᵢ)", "thin", opacity=0.6)
        self.few = self.curve("measured", "Cᵢ g(Aᵢx − Bᵢ)", "medium", opacity=0.65)
        self.newest = self.curve(LIT, "newest")
        self.constant = self.curve("truth", "C₀", "medium", "dot")
        self.lit = self.curve(LIT)
        self.lit_name = self.text(LIT, (1, 1), boxed=True)
        for series in (self.newest, self.lit):
            series.pinnable = False
        self._frame: ApproxFrame | None = None
        self.hovered.connect(self._on_hover)

    def draw(self, frame: ApproxFrame, lit: int = 0) -> None:
        self._frame = frame
        p = frame.picture
        added = p.added
        across(self, frame, p.window)
        # A constant far above the units would flatten them all, so it is then only named.
        near = abs(p.whole.C0) <= 3 * np.abs(p.units[1]).max()
        self.frame(y=padded(p.units[1], 0, p.whole.C0 if near else 0))
        traced = traced_for(self, frame)
        x, y = traced.units
        self.constant.label = "C₀" if near else f"C₀ = {number(p.whole.C0)}"
        self.constant.set(traced.window, p.whole.C0)
        lines = _rows(x[:added], y[:added])
        thick = len(x) <= FEW and p.history is None
        self.to_come.label = "" if added else "units to come"
        put(self.to_come, _rows(x[added:], y[added:]))
        put(self.few, lines if thick else None)
        put(self.many, None if thick else lines)
        put(self.newest, (x[added - 1], y[added - 1]) if 0 < added < len(x) and not lit else None)
        if lit:
            self.lit.set(x[lit - 1], y[lit - 1])
            height = np.clip(y[lit - 1, -1], *self.visible_range()[1])
            self.lit_name.show(x[lit - 1, -1], height, f"unit {lit}")
        else:
            self.lit.clear()
            self.lit_name.clear()

    def _on_hover(self, at: tuple[float, float] | None) -> None:
        self.pointed.emit(self._unit_at(*at) if at else 0)

    def _unit_at(self, x: float, y: float) -> int:
        """The nearest curve, except along 0 where they all lie; or else the nearest knot."""
        if self._frame is None:
            return 0
        p = self._frame.picture
        curves = zip(p.units[0][: p.added], p.units[1], strict=False)
        heights = np.array([0, *(np.interp(x, *curve) for curve in curves), y])
        places = self.canvas.to_unit(np.full(len(heights), x), heights)[1]
        pixels = np.abs(places[:-1] - places[-1]) * self.canvas.pixels()[1, 0]
        nearest = int(pixels.round().argmin())
        if nearest and pixels[nearest] <= self.theme.px(0.6):
            return nearest
        return unit_with_knot_near(self, self._frame, x)
