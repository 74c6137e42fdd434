"""The arrow with which a stage points at something."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from sgdviz.lessons.stages import Pointer
from sgdviz.ui.panel import Panel
from sgdviz.ui.plot import Plot

_DIRECTIONS = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}


def _on_series(plot: Plot, pointer: Pointer) -> tuple[float, float] | None:
    """The series' point that is nearest to x, or else its last."""
    for series in plot.named_series().get(pointer.series, ()):
        if not series.present():
            continue
        x, y = np.ravel(series.data[0]), np.ravel(series.data[-1])
        finite = np.isfinite(x) & np.isfinite(y)
        if finite.any():
            x, y = x[finite], y[finite]
            nearest = -1 if pointer.x is None else np.abs(x - pointer.x).argmin()
            return float(x[nearest]), float(y[nearest])
    return None


class Arrow(QWidget):
    """Lies over a panel's body, and follows its place through zooming and resizing."""

    def __init__(self, panel: Panel, pointer: Pointer) -> None:
        super().__init__(panel)
        self.panel, self.pointer = panel, pointer
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName(pointer.text or "Arrow")
        self.setGeometry(panel.body.geometry())
        panel.body.installEventFilter(self)
        if isinstance(panel, Plot):
            panel.canvas.laid_out.connect(self.update)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self.setGeometry(self.panel.body.geometry())
        return False

    def tip(self) -> QPointF | None:
        """None if the place is not in view."""
        panel, pointer = self.panel, self.pointer
        if not isinstance(panel, Plot):
            if pointer.x is None or pointer.y is None:
                return None
            return QPointF(pointer.x * self.width(), pointer.y * self.height())
        place = _on_series(panel, pointer) if pointer.series else (pointer.x, pointer.y)
        if place is None:
            return None
        unit = panel.canvas.to_unit(np.array([place[0]]), np.array([place[1]]))
        if not (np.abs(unit - 0.5) <= 0.51).all():
            return None
        return QPointF(*panel.canvas.to_pixels(unit)[:, 0])

    def _direction(self, tip: QPointF) -> QPointF:
        """From the tip towards the words."""
        if self.pointer.side:
            return QPointF(*_DIRECTIONS[self.pointer.side])
        across = 0.6 if tip.x() < self.width() / 2 else -0.6
        return QPointF(across, 0.8 if tip.y() < self.height() / 3 else -0.8)

    def _box_for_words(self, tail: QPointF, away: QPointF, metrics: QFontMetricsF) -> QRectF:
        em = self.panel.theme.em
        room = QRectF(0, 0, min(16 * em, self.width() - em), 1e4)
        words = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self.pointer.text)
        box = QRectF(0, 0, words.width() + em, words.height() + em / 2)
        shift = QPointF(away.x() * box.width(), np.sign(away.y()) * box.height()) / 2
        box.moveCenter(tail + shift)
        box.moveLeft(min(max(box.left(), 2), self.width() - box.width() - 2))
        box.moveTop(min(max(box.top(), 2), self.height() - box.height() - 2))
        return box

    def paintEvent(self, event: QPaintEvent) -> None:
        tip = self.tip()
        if tip is None:
            return
        theme = self.panel.theme
        away = self._direction(tip)
        sideways = QPointF(away.y(), -away.x()) * 0.34 * theme.em
        point, neck, tail = (tip + away * ems * theme.em for ems in (0.35, 1.2, 3.2))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for role, rim in (("paper", theme.stroke(3)), ("ink", 0.01)):
                painter.setPen(QPen(theme.colour(role), theme.stroke(2) + rim))
                painter.drawLine(QLineF(neck, tail))
                painter.setPen(QPen(theme.colour(role), rim))
                painter.setBrush(theme.colour(role))
                painter.drawPolygon(QPolygonF([point, neck + sideways, neck - sideways]))
            if not self.pointer.text:
                return
            font = theme.font(1, bold=True)
            box = self._box_for_words(tail, away, QFontMetricsF(font))
            painter.setPen(QPen(theme.colour("ink"), theme.stroke(1)))
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(box, theme.em / 4, theme.em / 4)
            painter.setFont(font)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(box, flags, self.pointer.text)
