"""The key to a map's colours."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.ui.theme import Theme

_RAMP, _GAP = 4.0, 0.3  # in ems


class ColourBar:
    """An entry for any legend: the lowest value, the colours, the highest value, then the label."""

    def __init__(self, theme: Theme, colours: Array, label: str = "") -> None:
        self.theme, self.colours, self.label = theme, colours, label
        self.ends: tuple[str, str] | None = None
        self._metrics = QFontMetricsF(theme.font(0.9))

    def show(self, low: float | str, high: float | str) -> None:
        """What the first and the last colour stand for."""
        self.ends = (_written(low), _written(high))

    def clear(self) -> None:
        self.ends = None

    @property
    def swatch_width(self) -> float:
        words = sum(self._metrics.horizontalAdvance(end) for end in self.ends or ())
        return words + self.theme.em * (_RAMP + 2 * _GAP)

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        low, high = self.ends or ("", "")
        em = self.theme.em
        left = box.left() + self._metrics.horizontalAdvance(low) + _GAP * em
        bar = QRectF(left, box.center().y() - 0.35 * em, _RAMP * em, 0.7 * em)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for share in np.linspace(0, 1, 17).tolist():
            colour = self.colours[round(share * (len(self.colours) - 1))]
            gradient.setColorAt(share, QColor(*colour.tolist()))
        painter.setPen(self.theme.colour("guide"))
        painter.setBrush(gradient)
        painter.drawRect(bar)
        painter.setPen(self.theme.colour("muted"))
        middle = Qt.AlignmentFlag.AlignVCenter
        painter.drawText(box, middle | Qt.AlignmentFlag.AlignLeft, low)
        painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, high)


def _written(end: float | str) -> str:
    return end if isinstance(end, str) else number(end)
