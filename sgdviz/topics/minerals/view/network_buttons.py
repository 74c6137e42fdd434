"""The small buttons on the network's drawing, and the changes of shape that they ask for."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen

from sgdviz.topics.minerals.fields import ACTIVATION_NAMES
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import FlatButton

CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def fewer_layers(s: MineralsSettings) -> tuple[int, ...]:
    return s.hidden[:-1]


def more_layers(s: MineralsSettings) -> tuple[int, ...]:
    return s.hidden + (s.hidden[-1:] or (3,))


def resized(layer: int, by: int, s: MineralsSettings) -> tuple[int, ...]:
    hidden = list(s.hidden)
    if layer < len(hidden):
        hidden[layer] += by
    return tuple(hidden)


def next_activation(layer: int, s: MineralsSettings) -> str | tuple[str, ...]:
    order = list(ACTIVATION_NAMES)
    names = list(s.activations())
    if layer < len(names):
        names[layer] = order[(order.index(names[layer]) + 1) % len(order)]
    return names[0] if len(set(names)) == 1 else tuple(names)


class Chip(FlatButton):
    """A small round + or −, or a word to click. Its parent is the drawing."""

    def __init__(self, parent: Any, text: str, name: str, action: Callable[[], object]) -> None:
        super().__init__(name)
        self.theme: Theme = parent.theme
        self.setParent(parent)
        self.setText(text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: action())

    def place(self, x: float, y: float, width: float = 0) -> None:
        side = self.theme.px(1.35)
        width = round(width) or side
        self.setGeometry(round(x - width / 2), round(y - side / 2), width, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        centre = QRectF(self.rect()).center()
        role = "measured" if self.underMouse() or self.hasFocus() else "muted"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QPen(theme.colour(role if self.isEnabled() else "line"), theme.stroke(1.2))
            )
            if self.text() not in "+−":
                font = theme.font(0.88)
                font.setUnderline(role == "measured")
                painter.setFont(font)
                painter.drawText(self.rect(), CENTRE, self.text())
                return
            painter.drawEllipse(centre, theme.em * 0.52, theme.em * 0.52)
            arms = [QPointF(1, 0), QPointF(0, 1)] if self.text() == "+" else [QPointF(1, 0)]
            for arm in arms:
                painter.drawLine(centre - arm * theme.em * 0.26, centre + arm * theme.em * 0.26)
