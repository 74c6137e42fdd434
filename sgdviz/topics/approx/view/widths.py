"""The error of constructions of every width, over the many-unit theory."""

import numpy as np

from sgdviz.topics.approx.settings import MOST_UNITS
from sgdviz.topics.approx.view.shared import ApproxFrame
from sgdviz.topics.approx.widths import CURVES
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import Plot, decades
from sgdviz.ui.series import Curve, Points
from sgdviz.ui.theme import Theme


class Widths(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Error against units", "units L", "MSE", log_x=True, log_y=True)
        self.lines: dict[str, Curve] = {}
        self.marks: dict[str, Points] = {}
        for kind, method in CURVES:
            role = "measured" if kind == "step" else "second"
            label = f"steps, {method}" if kind == "step" else f"ReLUs, {method}"
            symbol = "s" if kind == "step" else "o"
            key = f"{kind}_{method}"
            self.lines[key] = self.curve(role, weight="medium")
            self.marks[key] = self.points(role, label, symbol, 0.6, hollow=method == "even")
            self.lines[key].follows = self.marks[key]
        self.laws = self.curve("theory", "many-unit theory", "medium")
        self.teeth = self.curve("third", "with indicators", "medium")
        self.here = self.points("ink", "this network", "star", 1.3)
        self.slopes = [self.text("theory"), self.text("theory")]

    def draw(self, frame: ApproxFrame) -> None:
        p = frame.picture
        table = p.sweep or {"units": np.empty(0)}
        units = table["units"]
        blank = np.full(len(units), np.nan)
        laws = np.array([table.get(f"{key}_theory", blank) for key in self.lines])
        measured = np.array([table.get(key, blank) for key in self.lines])
        measured[measured <= p.negligible] = np.nan
        for key, mse in zip(self.lines, measured, strict=True):
            self.lines[key].set(units, mse)
            self.marks[key].set(units, mse)
        self.laws.set(*fan(units[3:], laws[:, 3:]))
        teeth = table.get("indicators", blank) if p.sawtooth else blank
        self.teeth.set(units, teeth)
        here = p.mse if p.added and p.mse > p.negligible else np.nan
        self.here.set(p.added, here)

        ends = [*measured.ravel(), *laws[:, -1:].ravel(), here]
        lowest = np.nanmin([*ends, np.inf])
        highest = 1.3 * np.nanmax([*ends, *teeth, 0])
        self.frame(x=(0.85, 1.25 * MOST_UNITS), y=decades(lowest, highest, 14))
        for text, pair, slope in zip(self.slopes, (laws[:2], laws[2:]), (2, 4), strict=True):
            upper = np.fmax(*pair)[units == 48]
            text.show(50, 1.5 * upper[0] if len(upper) else np.nan, f"slope −{slope}")
