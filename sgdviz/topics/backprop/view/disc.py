"""A unit of the drawn network, without its number."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen

from sgdviz.ui.theme import Theme

PICKED = ("fourth", 0.4)  # the colour and opacity of the halo on the parameter to check


@dataclass(frozen=True)
class Disc:
    theme: Theme
    radius: float
    role: str  # `guide` until its a is known
    lit: bool
    blamed: bool  # whether it shows its δ
    picked: bool  # whether its bias is the parameter to check

    def draw(self, painter: QPainter, at: QPointF) -> None:
        """Smooth circles are slow to paint, so all but a PDF get a copy of kept pixels."""
        if painter.paintEngine().type() != QPaintEngine.Type.Raster:
            self.outline(painter, at)
            return
        pixels = _pixels(self, painter.deviceTransform().m11())
        half = pixels.deviceIndependentSize().width() / 2
        painter.drawImage(QPointF(round(at.x() - half), round(at.y() - half)), pixels)

    def outline(self, painter: QPainter, at: QPointF) -> None:
        theme = self.theme
        radius = self.radius
        if self.picked:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(*PICKED))
            painter.drawEllipse(at, *[radius + theme.stroke(6)] * 2)
        plain = theme.hex("paper" if self.role == "guide" else "panel")
        painter.setBrush(QColor(theme.tint(self.role, 0.22) if self.lit else plain))
        if self.picked:
            painter.setBrush(QColor(theme.tint(*PICKED)))
        rim = "ghost" if self.role == "guide" else self.role
        painter.setPen(QPen(theme.colour(rim), theme.stroke(2.8 if self.lit else 1.3)))
        painter.drawEllipse(at, radius, radius)
        if self.blamed:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(theme.colour("third"), theme.stroke(1.3)))
            painter.drawEllipse(at, *[radius + theme.stroke(3.6)] * 2)


@lru_cache(maxsize=32)
def _pixels(disc: Disc, density: float) -> QImage:
    half = ceil((disc.radius + disc.theme.stroke(6) + 1) * density)
    image = QImage(2 * half, 2 * half, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        disc.outline(painter, QPointF(half, half) / density)
    return image
