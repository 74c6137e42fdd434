"""Typeset pieces, kept as pixels since they are painted at every step. A PDF gets outlines."""

from functools import lru_cache
from math import ceil

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QImage, QPaintEngine, QPainter

from sgdviz.ui.equation import Typeset, typeset
from sgdviz.ui.theme import Theme

_SMALL, _RAISE, _KERN = 0.72, 0.38, 0.03  # of a superscript, in units of the font size


class Symbols:
    """Draws LaTeX, or a row of pieces in which every second one is a superscript.

    Typesetting a symbol with its superscript would stall a frame, for each new layer and point.
    The pieces are quick, and few.
    """

    def __init__(self, theme: Theme) -> None:
        self.theme = theme

    def width(self, *pieces: str) -> float:
        ink = self.theme.hex("ink")
        return sum(
            _piece(latex, ink).width * (_SMALL if at % 2 else 1) + _KERN * bool(at)
            for at, latex in enumerate(pieces)
        )

    def draw(self, painter: QPainter, role: str, start: QPointF, size: float, *pieces: str) -> None:
        """`start` is the left end of the baseline."""
        left, size = start.x(), int(2 * size) / 2
        for at, latex in enumerate(pieces):
            piece, own = _piece(latex, self.theme.hex(role)), size * (_SMALL if at % 2 else 1)
            top = start.y() - _RAISE * size * (at % 2) - piece.ascent * own
            if painter.paintEngine().type() == QPaintEngine.Type.Raster:
                pixels = _pixels(piece, own, painter.deviceTransform().m11())
                painter.drawImage(QPointF(round(left), round(top)), pixels)
            else:
                piece.draw(painter, left, top, own)
            left += piece.width * own + _KERN * size


@lru_cache(maxsize=512)
def _piece(latex: str, colour: str) -> Typeset:
    return typeset(latex, colour, inline=True)


@lru_cache(maxsize=256)
def _pixels(piece: Typeset, size: float, density: float) -> QImage:
    sides = (ceil(side * size * density) + 1 for side in (piece.width, piece.height))
    image = QImage(QSize(*sides), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    with QPainter(image) as painter:
        piece.draw(painter, 0, 0, size)
    return image
