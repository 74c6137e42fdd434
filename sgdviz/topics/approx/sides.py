"""The plots beside the fit: its parts, its residual, its training, and error against width."""

import numpy as np

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.topics.approx.designs import CURVES
from sgdviz.topics.approx.fit import ApproxFrame, across, put
from sgdviz.topics.approx.picture import Line
from sgdviz.topics.approx.settings import MOST_UNITS
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import Plot, decades, padded
from sgdviz.ui.theme import Theme

FEW = 16


def _rows(x: Array, y: Array) -> Line:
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
        (x, y), added = p.units, p.added
        across(self, frame, p.window)
        # A constant far above the units would flatten them all, so it is then only named.
        near = abs(p.whole.C0) <= 3 * np.abs(y).max()
        self.frame(y=padded(y, 0, p.whole.C0 * near))
        self.constant.label = "C₀" if near else f"C₀ = {number(p.whole.C0)}"
        self.constant.set(p.window, p.whole.C0)
        lines, thick = _rows(x[:added], y[:added]), len(x) <= FEW and p.history is None
        self.to_come.label = "" if added else "units to come"
        put(self.to_come, _rows(x[added:], y[added:]))
        put(self.few, lines if thick else None)
        put(self.many, None if thick else lines)
        put(self.newest, (x[added - 1], y[added - 1]) if 0 < added < len(x) else None)


class Residual(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "What is left: w − y", "x")
        self.tube = self.band("second", "± ε", 0.2)
        self.area = self.band("measured", opacity=0.15)
        self.zero = self.curve("guide", weight="thin")
        self.line = self.curve("measured", "residual", "medium")
        self.dots = self.points("measured", "residual", size=0.36, opacity=0.75)

    def draw(self, frame: ApproxFrame) -> None:
        p, tolerance = frame.picture, frame.settings.tolerance
        worst = max(p.worst, p.worst_on_the_way)
        reach = max(worst, min(tolerance, 100 * worst), 1e3 * p.negligible**0.5, 1e-60)
        across(self, frame, p.domain)
        self.frame(y=padded(-reach, reach))
        self.tube.set(*((p.domain, -tolerance, tolerance) if tolerance else ()))
        self.zero.set(p.window, 0)
        self.area.set(
            *(() if p.dots or frame.settings.units > 40 else (p.residual[0], 0, p.residual[1]))
        )
        put(self.line, None if p.dots else p.residual)
        put(self.dots, p.residual if p.dots else None)


class Learning(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "MSE in training", "step", log_y=True)
        self.others = self.curve("measured", "other runs", "thin", opacity=0.35)
        self.first = self.curve("measured", "run 1", "medium")
        self.built = self.curve("theory", "constructed", "medium")
        self.now = self.points("measured", size=0.4)

    def draw(self, frame: ApproxFrame) -> None:
        p = frame.picture
        assert p.history is not None and p.optimum_mse is not None
        steps, mse = p.history["step"], p.history["mse"]
        self.time_axis(frame)
        lowest = min(p.optimum_mse, mse.min()) / 1.5
        self.frame(y=decades(lowest, max(mse[0].max(), np.median(mse[-1]), p.optimum_mse * 2), 8))
        put(self.others, fan(steps, mse.T[1:]))
        self.first.set(steps, mse[:, 0])
        self.now.set(steps[-1], mse[-1])
        self.built.set([0, frame.span], p.optimum_mse)


class Widths(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Error against units", "units L", "MSE", log_x=True, log_y=True)
        self.lines, self.marks = {}, {}
        for kind, method in CURVES:
            role, name = ("measured", "steps") if kind == "step" else ("second", "ReLUs")
            key, symbol = f"{kind}_{method}", "s" if kind == "step" else "o"
            self.lines[key] = self.curve(role, weight="medium")
            self.marks[key] = self.points(role, f"{name}, {method}", symbol, 0.6, method == "even")
        self.laws = self.curve("theory", "many-unit theory", "medium")
        self.teeth = self.curve("third", "with indicators", "medium")
        self.here = self.points("ink", "this network", "star", 1.3)
        self.slopes = [self.text("theory"), self.text("theory")]

    def draw(self, frame: ApproxFrame) -> None:
        p, table = frame.picture, frame.picture.sweep or {"units": np.empty(0)}
        units, blank = table["units"], np.full(len(table["units"]), np.nan)
        laws = np.array([table.get(f"{key}_theory", blank) for key in self.lines])
        measured = np.array([table.get(key, blank) for key in self.lines])
        measured[measured <= p.negligible] = np.nan
        for key, mse in zip(self.lines, measured, strict=True):
            self.lines[key].set(units, mse)
            self.marks[key].set(units, mse)
        self.laws.set(*fan(units[3:], laws[:, 3:]))
        put(self.teeth, (units, table.get("indicators", blank)) if p.sawtooth else None)
        self.here.set(p.added, p.mse if p.added and p.mse > p.negligible else np.nan)
        ends = [*measured.ravel(), *laws[:, -1:].ravel(), *self.here.data[1]]
        highest = 1.3 * np.nanmax([*ends, *(self.teeth.data[1] if p.sawtooth else ()), 0])
        self.frame(x=(0.85, 1.25 * MOST_UNITS), y=decades(np.nanmin([*ends, np.inf]), highest, 14))
        for text, pair, slope in zip(self.slopes, (laws[:2], laws[2:]), (2, 4), strict=True):
            upper = np.fmax(*pair)[units == 48].sum() or np.nan
            text.show(50, 1.5 * upper, f"slope −{slope}")
