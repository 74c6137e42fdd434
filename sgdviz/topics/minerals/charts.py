"""The charts that go below the network."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sgdviz.engine.report import percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.scores import Confusion
from sgdviz.topics.minerals.map_plot import MineralsFrame
from sgdviz.ui.geometry import fan
from sgdviz.ui.panel import Panel
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Curve
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import describe

FAN_POINTS = 3000  # in all the other restarts' curves together
RINGS = 8  # along the held-out curve, so that more than its colour tells it apart


def half_decades(*values: Array, most: int = 8) -> tuple[float, float]:
    """A range for a log axis round the positive values. It spans a decade at least."""
    flat = np.concatenate([np.ravel(value) for value in values])
    logs = np.log10(flat[np.isfinite(flat) & (flat > 0)])
    top, bottom = (np.ceil(2 * logs.max()), np.floor(2 * logs.min())) if len(logs) else (0, -4)
    return 10 ** (np.clip(bottom, top - 2 * most, top - 2) / 2), 10 ** (top / 2)


class _Ringed(Curve):
    """A curve with a few hollow points on it, like the held-out points of the map."""

    def __init__(self, plot: Plot, role: str, label: str) -> None:
        super().__init__(plot.canvas, role, label, "medium")
        self.rings = plot.points(role, size=0.5, hollow=True)

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        super().swatch(painter, box)
        self.rings.swatch(painter, box)


class Costs(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Mean cost", "step", log_y=True)
        self.others = self.curve("measured", "", "thin", opacity=0.25)
        self.train = self.curve("measured", "training", "medium")
        self.test = _Ringed(self, "second", "held out")
        self.validation = self.curve("third", "validation", "medium", "dot")
        self.train.depth = self.validation.depth + 0.5  # first in the legend, and on top
        self.rings = self.test.rings
        self.changes = self.spans("muted", weight="thin", dash="dot")

    def draw(self, frame: MineralsFrame) -> None:
        s, history, run = frame.settings, frame.picture.history, frame.settings.selected - 1
        x, train = history["step"], history["train_cost"]
        end, marks = float(frame.span), np.array(frame.marks, float)
        if s.cost_axis == "gradients":
            steps, x = np.append(x, end + 1), history["gradient_evaluations"]
            spent = np.append(x, x[-1] + (end + 1 - frame.step) * frame.picture.per_step)
            end, marks = np.interp(end, steps, spent), np.interp(marks, steps, spent)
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


class Restarts(Plot):
    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        super().__init__(
            theme, "Cost of each restart", "best to worst: click one", log_y=True, takes_clicks=True
        )
        self._edit, self._order = edit, np.zeros(1, int)
        self.ring = self.points("ink", "inspected", size=1.2, hollow=True)
        self.costs = self.points("measured", size=0.5)
        self.clicked.connect(self._pick)
        self.dragged.connect(self._pick)

    def _pick(self, x: float, *_: object) -> None:
        rank = int(np.clip(round(x), 1, len(self._order)))
        self._edit(selected=int(self._order[rank - 1]) + 1)

    def draw(self, frame: MineralsFrame) -> None:
        history, run = frame.picture.history["train_cost"], frame.settings.selected - 1
        self._order = np.argsort(history[-1], kind="stable")
        low, high = half_decades(history)
        costs, ranks = np.maximum(history[-1], low), np.argsort(self._order) + 1
        self.frame((-0.02 * len(costs), 1.02 * len(costs) + 1), (low / 1.3, high))
        self.ticks(0, None, whole=True)
        self.costs.set(ranks, costs)
        self.ring.label = f"restart {frame.settings.restarts()[run]}"
        self.ring.set(ranks[run], costs[run])


class Floor(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Noise floor", "step", log_y=True)
        self.measured = self.curve("measured", "measured")
        self.law = self.curve("theory", "small-step theory", "medium")
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self.note.depth += 1.5  # above the marks of live changes

    def draw(self, frame: MineralsFrame) -> None:
        table = frame.picture.floor
        self.time_axis(frame)
        low, high = half_decades(table["floor_measured"], table["floor_theory"])
        self.frame(y=(low / 2, high * 1.3) if len(table["to_step"]) else (1e-4, 1e-2))
        if len(table["to_step"]):
            self.note.clear()
        else:
            self.note.show(frame.span / 2, 1e-3, "measured once\nthe weights settle")
        gaps = np.full(len(table["to_step"]), np.nan)
        steps = np.column_stack([table["from_step"], table["to_step"], gaps]).ravel()
        self.measured.set(steps, np.repeat(table["floor_measured"], 3))
        self.law.set(steps, np.repeat(table["floor_theory"], 3))


class _Matrix(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.confusion = theme, Confusion(0, 0, 0, 0)
        describe(self, "Confusion matrix", "Points by what they are and what they are called.")

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, c, centre = self.theme, self.confusion, Qt.AlignmentFlag.AlignCenter
        left, top = theme.px(4.2), theme.px(1.6)
        width = min((self.width() - left) / 2, theme.px(15))
        height = min((self.height() - top) / 2, theme.px(7))
        rows = (
            ("is rich", c.rich, ((c.found, "found"), (c.missed, "missed"))),
            ("is poor", c.poor, ((c.false_alarms, "dry holes"), (c.cleared, "ruled out"))),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def write(box: QRectF, text: str, role: str, size: float = 0.95) -> None:
                painter.setFont(theme.font(size, bold=size > 1))
                painter.setPen(theme.colour(role))
                painter.drawText(box, centre, text)

            for i, (name, total, cells) in enumerate(rows):
                write(
                    QRectF(left + i * width, 0, width, top), name.replace("is", "called"), "muted"
                )
                write(QRectF(0, top + i * height, left, height), name, "muted")
                for j, (count, word) in enumerate(cells):
                    box = QRectF(left + j * width, top + i * height, width - 4, height - 4)
                    share = count / total if total else None
                    painter.setPen(Qt.PenStyle.NoPen)
                    tint = theme.tint("yes" if i == j else "no", 0.05 + 0.25 * (share or 0))
                    painter.setBrush(QColor(tint))
                    painter.drawRoundedRect(box, 6, 6)
                    write(box.translated(0, -theme.px(0.6)), f"{count:,}", "ink", 1.4)
                    write(box.translated(0, theme.px(0.75)), f"{word}, {percent(share, 0)}", "ink")


class Confusions(Panel):
    def __init__(self, theme: Theme) -> None:
        self.matrix = _Matrix(theme)
        super().__init__(theme, "Confusion matrix", self.matrix)

    def draw(self, frame: MineralsFrame) -> None:
        picture = frame.picture
        which = "held-out" if picture.held_out else "training"
        self.set_title(f"Confusion on {picture.confusion.points:,} {which} points")
        self.matrix.confusion = picture.confusion
        self.matrix.update()
