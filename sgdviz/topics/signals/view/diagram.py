"""A block diagram of the task: where the input and the desired signal come from."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from sgdviz.topics.signals.view.shared import SignalsFrame
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import Theme

_WIDTH, _HEIGHT = 36.0, 8.2  # in units of the text's height
_TOP, _BOTTOM, _RETURN = 2.6, 5.7, 7.7  # the two paths, and the error's way back
_FORK, _LEFT, _RIGHT, _ADD, _SUBTRACT = 6.2, 10.6, 18.8, 21.6, 26.2
_RADIUS = 0.7


@dataclass(frozen=True)
class _Wiring:
    title: str
    source: str
    path: str = ""  # the block on the way to the desired signal
    added: str = ""  # what joins it after that
    error: str = "error"
    predicts: bool = False
    desired: str = ""  # its own source, if nothing is known to join it to the input


def _wiring(frame: SignalsFrame) -> _Wiring:
    s = frame.settings
    input, desired = frame.picture.names
    if s.task == "identify":
        source = "fresh z" if s.independent else "input"
        return _Wiring("Identify: copy an unknown filter", source, "unknown θ*", "noise w")
    if s.task == "hum":
        return _Wiring("Hum: the mains leaks into an ECG", "mains", "wires", "ECG")
    if s.task == "echo":
        title = "Echo: subtract what the loudspeaker explains"
        return _Wiring(title, "speech", "room", "faint noise", "sent back")
    if frame.picture.predicts:
        return _Wiring("Predict: the next value from the past", desired, predicts=True)
    return _Wiring("Cancel: subtract what the input explains", input, desired=desired)


class _Drawing(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.wiring: _Wiring | None = None
        self._unit = 1.0
        self._corner = QPointF()

    def _at(self, x: float, y: float) -> QPointF:
        return self._corner + QPointF(x, y) * self._unit

    def _pen(self, role: str) -> QPen:
        return QPen(self.theme.colour(role), max(self._unit / 8, 1.2))

    def _arrow(self, painter: QPainter, role: str, *corners: tuple[float, float]) -> None:
        points = [self._at(*corner) for corner in corners]
        along = points[-1] - points[-2]
        along *= 0.55 * self._unit / along.manhattanLength()
        across = QPointF(-along.y(), along.x()) * 0.48
        base = points[-1] - along
        painter.setPen(self._pen(role))
        painter.drawPolyline([*points[:-1], base])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.theme.colour(role))
        painter.drawPolygon(QPolygonF([points[-1], base + across, base - across]))

    def _words(
        self, painter: QPainter, role: str, x: float, y: float, text: str, room: float = 8
    ) -> None:
        """Centred on the point."""
        box = QRectF(self._at(x - room / 2, y - 1), self._at(x + room / 2, y + 1))
        text = QFontMetricsF(painter.font()).elidedText(
            text, Qt.TextElideMode.ElideRight, box.width()
        )
        painter.setPen(self.theme.colour(role))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _block(
        self, painter: QPainter, role: str, left: float, right: float, y: float, text: str
    ) -> None:
        painter.setPen(self._pen(role))
        painter.setBrush(self.theme.colour(role, 0.1))
        box = QRectF(self._at(left, y - 1), self._at(right, y + 1))
        painter.drawRoundedRect(box, self._unit / 3, self._unit / 3)
        self._words(painter, "ink", (left + right) / 2, y, text, right - left)

    def _junction(self, painter: QPainter, x: float, sign: str) -> None:
        painter.setPen(self._pen("ink"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(self._at(x, _TOP), _RADIUS * self._unit, _RADIUS * self._unit)
        painter.drawLine(self._at(x - 0.35, _TOP), self._at(x + 0.35, _TOP))
        if sign == "+":
            painter.drawLine(self._at(x, _TOP - 0.35), self._at(x, _TOP + 0.35))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.wiring is None:
            return
        self._unit = min(self.width() / _WIDTH, self.height() / _HEIGHT, 2.2 * self.theme.em)
        spare = QPointF(self.width(), self.height()) - QPointF(_WIDTH, _HEIGHT) * self._unit
        self._corner = spare / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self.theme.font(max(self._unit, 4) / self.theme.em))
            self._paint_sources(painter, self.wiring)
            self._paint_filter(painter, self.wiring)

    def _paint_sources(self, painter: QPainter, wiring: _Wiring) -> None:
        meeting = (_SUBTRACT - _RADIUS, _TOP)
        if wiring.desired:
            self._words(painter, "ink", 3.6, _TOP, wiring.desired, 7.2)
            self._words(painter, "muted", 3.6, _BOTTOM, wiring.source, 7.2)
            self._arrow(painter, "truth", (7.4, _TOP), meeting)
            self._arrow(painter, "muted", (7.4, _BOTTOM), (_LEFT, _BOTTOM))
            self._words(painter, "muted", 8.8, _BOTTOM - 0.8, "x")
        elif wiring.predicts:
            self._words(painter, "ink", 2.5, _TOP, wiring.source, 5.2)
            self._arrow(painter, "truth", (5.2, _TOP), meeting)
            self._arrow(painter, "truth", (_FORK, _TOP), (_FORK, _BOTTOM - 1))
            self._block(painter, "muted", _FORK - 4.6, _FORK + 2, _BOTTOM, "delay by 1")
            self._arrow(painter, "muted", (_FORK + 2, _BOTTOM), (_LEFT, _BOTTOM))
            self._words(painter, "muted", 9.2, _BOTTOM - 0.8, "x")
        else:
            self._words(painter, "ink", 2.3, _TOP, wiring.source, 4.8)
            self._arrow(painter, "muted", (4.8, _TOP), (_LEFT, _TOP))
            self._arrow(painter, "muted", (_FORK, _TOP), (_FORK, _BOTTOM), (_LEFT, _BOTTOM))
            self._words(painter, "muted", 8.2, _BOTTOM - 0.8, "x")
            self._block(painter, "truth", _LEFT, _RIGHT, _TOP, wiring.path)
            self._arrow(painter, "truth", (_RIGHT, _TOP), (_ADD - _RADIUS, _TOP))
            self._junction(painter, _ADD, "+")
            self._words(painter, "ink", _ADD, 0.45, wiring.added)
            self._arrow(painter, "truth", (_ADD, 1.05), (_ADD, _TOP - _RADIUS))
            self._arrow(painter, "truth", (_ADD + _RADIUS, _TOP), meeting)
        self._words(painter, "truth", 23.8, _TOP - 0.8, "y")

    def _paint_filter(self, painter: QPainter, wiring: _Wiring) -> None:
        self._block(painter, "measured", _LEFT, _RIGHT, _BOTTOM, "adaptive θ")
        corners = (_RIGHT, _BOTTOM), (_SUBTRACT, _BOTTOM), (_SUBTRACT, _TOP + _RADIUS)
        self._arrow(painter, "second", *corners)
        self._words(painter, "second", 22.4, _BOTTOM - 0.8, "output")
        self._junction(painter, _SUBTRACT, "−")
        self._arrow(painter, "measured", (_SUBTRACT + _RADIUS, _TOP), (29.8, _TOP))
        self._words(painter, "measured", 28.2, _TOP - 0.8, "e")
        self._words(painter, "measured", 33, _TOP, wiring.error, 6.2)
        middle = (_LEFT + _RIGHT) / 2
        back = (28.2, _TOP), (28.2, _RETURN), (middle, _RETURN), (middle, _BOTTOM + 1)
        self._arrow(painter, "measured", *back)


class Diagram(Panel):
    is_wide = True

    def __init__(self, theme: Theme) -> None:
        self._drawing = _Drawing(theme)
        super().__init__(theme, "The task", self._drawing)

    def draw(self, frame: SignalsFrame) -> None:
        wiring = _wiring(frame)
        if wiring != self._drawing.wiring:
            self._drawing.wiring = wiring
            self.set_title(wiring.title)
            self._drawing.update()
