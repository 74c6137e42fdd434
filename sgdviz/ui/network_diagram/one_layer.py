"""One hidden layer, drawn as on the blackboard: y = C₀ + Σ Cᵢ g(Aᵢx − Bᵢ)."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from sgdviz.engine.report import subscript
from sgdviz.ui.network_diagram.painter import (
    LIT,
    DiagramPainter,
    Weights,
    short_number,
    straight,
)
from sgdviz.ui.theme import Theme

_ROW = 2.6  # ems for a unit with its A and B written out


def _curve_to(path: QPainterPath, end: QPointF) -> None:
    """Go on to that point, leaving and arriving level."""
    start = path.currentPosition()
    middle = (start.x() + end.x()) / 2
    path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)


class OneLayer:
    """Each unit's row has a level stretch on either side of it, which carries its numbers."""

    def __init__(self, weights: Weights, box: QRectF, theme: Theme) -> None:
        self.weights = weights
        self.theme = theme
        self.A = weights.W[0][:, 0]
        self.B = -weights.b[0]
        self.C = weights.W[1][0]
        self.C0 = float(weights.b[1][0])
        self.box = box
        units = len(self.A)
        room = min(box.height() / (units * _ROW + 1.6), box.width() / 27) / theme.em
        self.scale = float(np.clip(room, 0.88, 1.6))
        self.em = em = theme.em * self.scale
        tall_enough = box.height() >= 0.999 * (units * _ROW + 1.6) * em
        self.has_numbers = tall_enough and box.width() >= 25 * em
        # C₀ has a row above the units, and without numbers a key has one below them.
        rows = box.adjusted(0, 1.6 * em, 0, 0 if self.has_numbers else -1.5 * em)
        self.row = min(rows.height() / units, 5.5 * em)
        self._is_crowded = self.row < 0.9 * theme.em
        self.radius = min(0.4 * self.row, 1.25 * em)
        self.x = QPointF(box.left() + 1.3 * em, rows.center().y())
        self.y = QPointF(box.right() - 1.3 * em, rows.center().y())
        middle = self.x.x() + 0.54 * (self.y.x() - self.x.x())
        self.left = middle - min(10.5 * em, 0.8 * (middle - self.x.x()))
        self.right = middle + min(8.6 * em, 0.76 * (self.y.x() - middle))
        # With less height but a long enough edge, A and B share one label.
        self.has_short_numbers = self.row >= 1.3 * em and box.width() >= 36 * em
        if self.has_short_numbers and not self.has_numbers:
            self.left = middle - 14 * em
        offsets = (np.arange(units) - (units - 1) / 2) * self.row
        self.units = [QPointF(middle, rows.center().y() + offset) for offset in offsets]

    def unit_at(self, point: QPointF) -> int:
        row = round((point.y() - self.units[0].y()) / self.row)
        inside = self.left <= point.x() <= self.right and 0 <= row < len(self.units)
        return row + 1 if inside else 0

    def paint(self, painter: QPainter) -> None:
        pen = DiagramPainter(painter, self.theme, self.scale)
        lit = self.weights.lit - 1
        order = sorted(range(self.weights.added), key=lambda i: i == lit)
        for i in order:
            self._paint_edges(pen, i)
        self._paint_constant(pen)
        for i, centre in enumerate(self.units):
            if i != lit:
                role = "ink" if i < self.weights.added else "guide"
                pen.unit(centre, self.radius, self.weights.activation, role)
        if lit >= 0:
            pen.unit(self.units[lit], self.radius, self.weights.activation, LIT)
        pen.terminal(self.x, "x", "ink")
        pen.terminal(self.y, "y", "measured")
        if not self.has_numbers:
            top = self.units[0].y() - self.row / 2 - 0.8 * self.em
            if not (self.has_short_numbers or self.weights.lit):
                pen.label(QPointF((self.left + self.units[0].x()) / 2, top), "Aᵢ and Bᵢ", "muted")
            pen.key(self.box.bottomLeft())
        for i in order:
            if self.has_numbers or self.has_short_numbers or i == lit:
                self._paint_numbers(pen, i)

    def _paint_constant(self, pen: DiagramPainter) -> None:
        start = self.units[0] - QPointF(0, self.row / 2 + 0.8 * self.em)
        largest = max(float(np.abs(self.C).max()), abs(self.C0))
        path = straight(start, QPointF(self.right, start.y()))
        _curve_to(path, self.y)
        pen.edge(path, self.C0, largest, False, bool(self.weights.lit), self._is_crowded)
        pen.label(start, "1", "muted", size=0.88)
        role = "muted" if self.weights.lit else "ink"
        pen.label(
            QPointF(self._C_column(), start.y()), f"C₀ = {short_number(self.C0, largest)}", role
        )

    def _C_column(self) -> float:
        return (
            self.units[0].x() + max(self.radius, 0.5 * self.em) + self.right
        ) / 2 + 0.2 * self.em

    def _lanes(self, i: int) -> tuple[float, float]:
        """The heights of unit i's edges A and B."""
        y = self.units[i].y()
        lit = i == self.weights.lit - 1
        if not self.has_numbers and (self.has_short_numbers or not lit):
            return y, y
        apart = float(np.clip(0.24 * self.row, 0.63 * self.em, 0.9 * self.em))
        return y - apart, y + apart

    def _paint_edges(self, pen: DiagramPainter, i: int) -> None:
        centre = self.units[i]
        lit = i == self.weights.lit - 1
        look = lit, bool(self.weights.lit) and not lit, self._is_crowded
        upper, lower = self._lanes(i)
        turn = centre.x() - self.radius - 0.5 * self.em
        path = QPainterPath(self.x)
        _curve_to(path, QPointF(self.left, upper))
        path.lineTo(turn, upper)
        path.lineTo(centre)
        pen.edge(path, self.A[i], np.abs(self.A).max(), *look)
        if lower != upper:
            path = QPainterPath(QPointF(self.left + self.em, lower))
            path.lineTo(turn, lower)
            path.lineTo(centre)
            pen.edge(path, self.B[i], max(np.abs(self.A).max(), np.abs(self.B).max()), *look)
        path = straight(centre, QPointF(self.right, centre.y()))
        _curve_to(path, self.y)
        pen.edge(path, self.C[i], np.abs(self.C).max(), *look)

    def _paint_numbers(self, pen: DiagramPainter, i: int) -> None:
        centre = self.units[i]
        lit = i == self.weights.lit - 1
        role = "muted" if self.weights.lit and not lit else "ink"
        upper, lower = self._lanes(i)
        x = (self.left + 1.5 * self.em + centre.x() - self.radius - 0.5 * self.em) / 2
        index = subscript(i + 1)
        A = f"A{index} = {short_number(self.A[i])}"
        B = f"B{index} = {short_number(self.B[i])}"
        if upper == lower:
            pen.label(QPointF(x - 0.7 * self.em, upper), f"{A},  {B}", role, lit)
        else:
            pen.label(QPointF(self.left + 0.7 * self.em, lower), "−1", "muted", size=0.88)
            pen.label(QPointF(x, upper), A, role, lit)
            pen.label(QPointF(x, lower), B, role, lit)
        x = self._C_column()
        pen.label(
            QPointF(x, centre.y()),
            f"C{index} = {short_number(self.C[i], np.abs(self.C).max())}",
            role,
            lit,
        )
