"""The mean cost of each part of the points, as training goes on."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sgdviz.maths.arrays import Array
from sgdviz.topics.minerals.view.map_plot import MineralsFrame
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Curve
from sgdviz.ui.theme import Theme

FAN_POINTS = 3000  # in all the other restarts' curves together
RINGS = 24  # along the held-out curve, so that more than its colour tells it apart


def half_decades(*values: Array, most: int = 8) -> tuple[float, float]:
    """A range for a log axis round the positive values. It spans a decade at least."""
    flat = np.concatenate([np.ravel(value) for value in values])
    logs = np.log10(flat[np.isfinite(flat) & (flat > 0)])
    top, bottom = (np.ceil(2 * logs.max()), np.floor(2 * logs.min())) if len(logs) else (0, -4)
    return 10 ** (np.clip(bottom, top - 2 * most, top - 2) / 2), 10 ** (top / 2)


class _Ringed(Curve):
    """A thin curve with hollow points on it, like the held-out points of the map."""

    def __init__(self, plot: Plot, role: str, label: str) -> None:
        super().__init__(plot.canvas, role, label, "thin")
        self.rings = plot.points(role, size=0.55, hollow=True)
        self.rings.follows = self
        self.rings.pinnable = False

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        super().swatch(painter, box)
        self.rings.swatch(painter, box)


class CostPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Mean cost", "step", log_y=True)
        self.others = self.curve("measured", "", "thin", opacity=0.25)
        self.train = self.curve("measured", "training")
        self.test = _Ringed(self, "second", "held out")
        self.validation = self.curve("third", "validation", "medium", "dot")
        self.others.pinnable = False
        self.rings = self.test.rings
        self.changes = self.spans("muted", weight="thin", dash="dot")

    def draw(self, frame: MineralsFrame) -> None:
        s = frame.settings
        history = frame.picture.history
        run = frame.settings.selected - 1
        x = history["step"]
        train = history["train_cost"]
        end = float(frame.span)
        marks = np.array(frame.marks, float)
        if s.cost_axis == "gradients":
            steps = np.append(x, end + 1)
            x = history["gradient_evaluations"]
            spent = np.append(x, x[-1] + (end + 1 - frame.step) * frame.picture.per_step)
            end = np.interp(end, steps, spent)
            marks = np.interp(marks, steps, spent)
        self.set_labels("step" if s.cost_axis == "steps" else "gradients of single points")
        self.ticks(0, None, whole=True)
        curves = [history[f"{part}_cost"][:, run] for part in ("train", "test", "validation")]
        self.frame((0, end), half_decades(train, *curves))
        self.changes.set(marks[np.diff(marks, prepend=-np.inf) > end / 80], -np.inf, 1e300)
        for series, curve in zip((self.train, self.test, self.validation), curves, strict=True):
            series.set(x, curve)
        ringed = np.diff(x * RINGS // max(end, 1), prepend=-1) > 0
        self.rings.set(x[ringed], curves[1][ringed])
        others = np.delete(train, run, axis=1).T
        every = others.size // FAN_POINTS + 1
        self.others.set(*fan(x[::-every], others[:, ::-every]))
