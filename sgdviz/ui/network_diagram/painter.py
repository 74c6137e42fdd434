"""The edges, discs and labels that a drawn network is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath, QPen

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.ui.edges import edge_pen
from sgdviz.ui.theme import Theme

LIT = "third"  # the colour of the unit that is pointed at, here and in the plots beside it

_Z = np.linspace(-1, 1, 21)
ICONS: dict[str, tuple[Any, Any]] = {
    "step": ([-1, 0, 0, 1], [-0.7, -0.7, 0.7, 0.7]),
    "sigmoid": (_Z, 0.7 * np.tanh(3 * _Z)),
    "tanh": (_Z, 0.7 * np.tanh(3 * _Z)),
    "relu": ([-1, 0, 0.9], [-0.5, -0.5, 0.8]),
    "linear": ([-0.8, 0.8], [-0.8, 0.8]),
}


@dataclass(frozen=True, eq=False)
class Weights:
    W: Sequence[Array]  # for each layer after the input: (units, units of the layer before)
    b: Sequence[Array]
    activation: str
    added: int  # the units of a single hidden layer that are in use so far
    lit: int


def short_number(value: float, size: float = 0.0) -> str:
    """Three digits with no zeros at the end. Rounding error beside `size` reads as 0."""
    if abs(value) <= 1e-9 * size:
        return "0"
    text = number(value)
    return text.rstrip("0").rstrip(".") if "." in text and "×" not in text else text


class DiagramPainter:
    """Paints the parts of a diagram, with type `scale` times the theme's."""

    def __init__(self, painter: QPainter, theme: Theme, scale: float) -> None:
        self.painter = painter
        self.theme = theme
        self.scale = scale
        self.em = theme.em * scale

    def edge(
        self, path: QPainterPath, weight: float, largest: float, lit: bool, faded: bool, thin: bool
    ) -> None:
        """Its colour gives the weight's sign, and its width the weight's share of the largest."""
        share = abs(weight) / largest if largest else 0.0
        if share < 1e-9:
            pen = QPen(self.theme.colour("line"), 1)
        elif thin and not lit:
            opacity = (0.25 + 0.6 * share) * (0.4 if faded else 1)
            pen = QPen(self.theme.colour("rich" if weight > 0 else "poor", opacity), 0)
        else:
            width = self.theme.stroke(1.1 + 2.1 * share) * self.scale
            pen = edge_pen(self.theme, weight > 0, width, 0.22 if faded else 0.85)
        self.painter.strokePath(path, pen)

    def label(
        self, at: QPointF, text: str, role: str = "ink", boxed: bool = False, size: float = 0.95
    ) -> None:
        """Words centred on a point, over a patch of paper."""
        font = self.theme.font(size * self.scale)
        box = QRectF(
            0, 0, QFontMetricsF(font).horizontalAdvance(text) + 0.5 * self.em, 1.2 * self.em
        )
        box.moveCenter(at)
        self.painter.setPen(QPen(self.theme.colour(LIT), 1) if boxed else Qt.PenStyle.NoPen)
        self.painter.setBrush(self.theme.colour("paper"))
        self.painter.drawRoundedRect(box, 4, 4)
        self.painter.setFont(font)
        self.painter.setPen(self.theme.colour(role))
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def _disc(self, at: QPointF, radius: float, role: str, fill: str) -> None:
        width = min(self.theme.stroke(2.6 if role == LIT else 1.4) * self.scale, radius / 1.5)
        self.painter.setPen(QPen(self.theme.colour(role), width))
        self.painter.setBrush(self.theme.colour(fill))
        self.painter.drawEllipse(at, radius, radius)

    def terminal(self, at: QPointF, text: str, role: str) -> None:
        """The input or the output."""
        self._disc(at, 1.05 * self.em, role, "panel")
        self.painter.setFont(self.theme.font(1.15 * self.scale, bold=True))
        box = QRectF(0, 0, 2 * self.em, 2 * self.em)
        box.moveCenter(at - QPointF(0, 0.1 * self.em))
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def unit(self, at: QPointF, radius: float, activation: str, role: str) -> None:
        """A disc with the graph of its activation inside, if that can be seen."""
        self._disc(at, max(radius, 0.3 * self.em) if role == LIT else radius, role, "paper")
        if radius >= 0.55 * self.theme.em:
            x, y = ICONS[activation]
            points = [at + QPointF(u, -v) * 0.58 * radius for u, v in zip(x, y, strict=True)]
            self.painter.drawPolyline(points)

    def key(self, corner: QPointF) -> None:
        """What the edges' colours mean, along the bottom from that corner."""
        for place, (weight, text) in enumerate([(1, "weight > 0"), (-1, "weight < 0")]):
            start = corner + QPointF((0.3 + 8.2 * place) * self.em, -0.7 * self.em)
            self.edge(
                straight(start, start + QPointF(1.7 * self.em, 0)), weight, 2, False, False, False
            )
            self.label(start + QPointF(4.6 * self.em, 0), text, "muted", size=0.88)


def straight(start: QPointF, end: QPointF) -> QPainterPath:
    path = QPainterPath(start)
    path.lineTo(end)
    return path
