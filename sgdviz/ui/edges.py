"""A network's weights as lines: warm and solid if positive, blue and dashed if negative."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from sgdviz.ui.theme import Theme


def edge_pen(theme: Theme, positive: bool, width: float, opacity: float = 0.75) -> QPen:
    pen = QPen(theme.colour("rich" if positive else "poor", opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if not positive:
        pen.setDashPattern([theme.em * 0.75 / width, theme.em * 0.16 / width])
    return pen


@dataclass
class Mark:
    """An entry in a drawn network's legend: a line, or a ring."""

    label: str
    pen: QPen
    ring: bool = False

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(self.pen)
        middle = box.center()
        if self.ring:
            painter.drawEllipse(middle, *[0.35 * box.height()] * 2)
        else:
            painter.drawLine(QLineF(box.left(), middle.y(), box.right(), middle.y()))


def sign_marks(theme: Theme) -> list[Mark]:
    width = theme.stroke(3)
    return [
        Mark("W > 0", edge_pen(theme, True, width)),
        Mark("W < 0", edge_pen(theme, False, width)),
    ]
