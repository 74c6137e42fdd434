"""The quickest ways that Qt's software painter has to draw lines and markers, given in pixels.

A thick antialiased path takes time that grows much faster than its length. Separate segments do
not, and a one-pixel line is quicker still.
"""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPixmap

from sgdviz.maths.arrays import Array
from sgdviz.ui import geometry

Drawing = Callable[[QPainter], None]


def nothing(painter: QPainter) -> None:
    """The drawing of a series with nothing in view."""


def _outline(xy: Array) -> QPainterPath:
    whole = not np.isnan(xy.sum())
    return pg.arrayToQPath(*xy, connect="all" if whole else "finite", finiteCheck=not whole)


def path(xy: Array, pen: QPen) -> Drawing:
    outline = _outline(xy)
    return lambda painter: painter.strokePath(outline, pen)


def hairline(xy: Array, pen: QPen, density: float, heavy: bool) -> Drawing:
    """One device pixel wide. A heavy one is drawn again a pixel to the side, and a pixel down."""
    outline, thin = _outline(xy), QPen(pen)
    thin.setWidthF(1)
    thin.setCosmetic(True)
    shifts = [(-0.35, -0.35), (0.65, -0.35), (0.15, 0.65)] if heavy else [(0, 0)]
    if heavy and (colour := pen.color()).alphaF() < 1:
        colour.setAlphaF(colour.alphaF() / 2)
        thin.setColor(colour)
    outlines = [outline.translated(x / density, y / density) for x, y in shifts]

    def draw(painter: QPainter) -> None:
        for each in outlines:
            painter.strokePath(each, thin)

    return draw


def segments(xy: Array, pen: QPen) -> Drawing:
    plain = QPen(pen)
    plain.setStyle(Qt.PenStyle.SolidLine)
    if pen.style() == Qt.PenStyle.SolidLine:
        ends = np.concatenate([xy[:, :-1], xy[:, 1:]])
        ends = ends.compress(np.abs(ends[:2] - ends[2:]).sum(axis=0) > 0, axis=1).T
    else:
        ends = geometry.dashes(xy, *(length * pen.widthF() for length in pen.dashPattern()))
    if not len(ends):
        return nothing
    lines = PrimitiveArray(QLineF, 4)
    lines.resize(len(ends))
    lines.ndarray()[:] = ends

    def draw(painter: QPainter) -> None:
        painter.setPen(plain)
        painter.drawLines(*lines.drawargs())

    return draw


def stamps(xy: Array, marker: QPixmap, density: float) -> Drawing:
    """A copy of the marker centred on each point."""
    if not xy.size:
        return nothing
    copies, side = PrimitiveArray(QPainter.PixmapFragment, 10), marker.width()
    copies.resize(xy.shape[1])
    copies.ndarray()[:, :2] = np.round(xy.T * density) / density
    copies.ndarray()[:, 2:] = (0, 0, side, side, 1 / density, 1 / density, 0, 1)
    return lambda painter: painter.drawPixmapFragments(*copies.drawargs(), marker)  # type: ignore[call-arg]
