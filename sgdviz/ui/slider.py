"""A slider that jumps to the pointer, and can mark a limit, a filled part and events."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider

from sgdviz.ui.theme import Theme

NOTCHES = 10_000
_KEYS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}


class Slider(QSlider):
    """Positions run from 0 to 1. Its signals report only what the user does."""

    moved = Signal(float)
    nudged = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.theme = theme
        self.setRange(0, NOTCHES)
        self.setFixedHeight(theme.px(1.4))
        self._radius = theme.em * 0.52
        self._limit: float | None = None
        self._reached = 0.0
        self._marks: Sequence[float] = ()

    def place(self, position: float) -> None:
        if not self.isSliderDown():
            self.setValue(round(NOTCHES * min(max(position, 0), 1)))

    def decorate(
        self, limit: float | None = None, reached: float = 0.0, marks: Sequence[float] = ()
    ) -> None:
        if (limit, reached, marks) != (self._limit, self._reached, self._marks):
            self._limit, self._reached, self._marks = limit, reached, marks
            self.update()

    def point(self, position: float) -> QPointF:
        inset = self._radius + 2
        return QPointF(
            inset + min(max(position, 0), 1) * (self.width() - 2 * inset), self.height() / 2
        )

    def _drag(self, event: QMouseEvent) -> None:
        left, right = self.point(0).x(), self.point(1).x()
        self.setValue(round(NOTCHES * (event.position().x() - left) / max(right - left, 1)))
        self.moved.emit(self.value() / NOTCHES)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self._drag(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._drag(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def event(self, event: QEvent) -> bool:
        wanted = isinstance(event, QKeyEvent) and event.key() in _KEYS
        if wanted and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS:
            self.nudged.emit(_KEYS[Qt.Key(event.key())])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, position = self.theme, self.value() / NOTCHES
        accent = "measured" if self.isEnabled() else "ghost"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def track(start: float, stop: float, role: str, opacity: float = 1.0) -> None:
                if self.point(start) == self.point(stop):
                    return  # in a PDF, a line of no length is an error
                pen = QPen(theme.colour(role, opacity), theme.em * 0.32)
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                painter.setPen(pen)
                painter.drawLine(self.point(start), self.point(stop))

            def tick(at: float, role: str) -> None:
                reach = QPointF(0, self._radius)
                painter.setPen(QPen(theme.colour(role), theme.stroke(1.5)))
                painter.drawLine(self.point(at) - reach, self.point(at) + reach)

            track(0, 1, "line")
            track(0, self._reached, accent, 0.3)
            track(0, position, accent)
            if self._limit is not None and self._limit <= 1:
                track(self._limit, 1, "theory", 0.65)
                tick(self._limit, "theory")
            for mark in self._marks:
                tick(mark, "ink")
            painter.setPen(QPen(theme.colour(accent), theme.stroke(2)))
            painter.setBrush(theme.colour(accent if self.hasFocus() else "paper"))
            painter.drawEllipse(self.point(position), self._radius, self._radius)
