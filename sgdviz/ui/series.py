"""What a plot draws: curves, bands, points and error bars. Make them with `Plot`'s methods."""

from math import ceil
from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen, QPixmap, QTransform

from sgdviz.maths.arrays import Array
from sgdviz.ui import geometry, strokes
from sgdviz.ui.canvas import Canvas
from sgdviz.ui.strokes import Drawing
from sgdviz.ui.theme import Theme

Weight = Literal["thin", "medium", "bold"]
Dash = Literal["solid", "dash", "dot"]

_WIDTHS = {"thin": 1.0, "medium": 1.8, "bold": 2.7}
_HEAVY = 1.3  # device pixels from which a thin line is more than a hairline
_DASHES = {"dash": [3.2, 1.9], "dot": [1.0, 1.8]}
_MOST_THICK_INK, _MOST_THICK_POINTS = 25, 1500  # past these, a thick pen would stall the window


class Series:
    """Holds data in the user's units, and makes a new drawing when they or the axes change.

    It is in the legend while it has a label and data. NaN makes a gap.
    """

    name = ""  # for scenes and lessons, in place of the attribute that holds it
    follows: "Series | None" = None  # is hidden whenever that one is
    pinnable: bool | None = None  # whether a pin keeps it; None leaves that to its kind
    stays_in_legend = False  # when teaching, which otherwise names a curve where it lies
    explanation = ""  # the why card that a click on this prediction opens, if not the first
    switched_off = False  # by the plot's options

    def __init__(self, canvas: Canvas, role: str, label: str, theory: bool | None) -> None:
        self.canvas, self.role, self.label = canvas, role, label
        self.theory = role == "theory" if theory is None else theory
        self.data: tuple[Array, ...] = ()
        self._content: list[bytes] = []
        self.depth = float(len(canvas.series))  # higher is drawn later, and so on top
        self.drawing: Drawing = strokes.nothing
        self.stale = self.filled = False
        canvas.series.append(self)

    def set(self, *data: Any) -> None:
        arrays = [np.array(column, float, ndmin=1) for column in data]
        content = [array.tobytes() for array in arrays]
        if content == self._content:
            return
        if len({array.shape for array in arrays}) > 1:
            arrays = [array.copy() for array in np.broadcast_arrays(*arrays)]
        self.data, self._content = tuple(arrays), content
        self.filled = bool(arrays and np.isfinite(arrays[-1]).any())
        self.touch()

    def touch(self) -> None:
        self.stale = True
        self.canvas.touch()

    def clear(self) -> None:
        self.set()

    def present(self) -> bool:
        """Whether there is anything to see."""
        return self.available() and not self.switched_off

    def available(self) -> bool:
        """Whether there would be, if the plot's options hid nothing."""
        return self.filled and not (self.theory and self.canvas.concealed)

    def refresh(self) -> None:
        self.stale = False
        self.drawing = self.render() if self.present() else strokes.nothing

    def render(self) -> Drawing:
        raise NotImplementedError

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError


class Curve(Series):
    """`set(x, y)`. It is clipped and thinned, and gets a thin pen if it is too wild for its own."""

    def __init__(
        self,
        canvas: Canvas,
        role: str,
        label: str = "",
        weight: Weight = "bold",
        dash: Dash | None = None,
        opacity: float = 1.0,
        theory: bool | None = None,
    ) -> None:
        super().__init__(canvas, role, label, theory)
        theme, thin = canvas.theme, weight == "thin"
        self.weight, self.dash = weight, dash or ("dash" if self.theory else "solid")
        self.pen = self.pen_for(theme, role, weight, opacity)
        if self.dash != "solid":
            self.pen.setDashPattern([length * (2 if thin else 1) for length in _DASHES[self.dash]])
        if self.dash != "solid" or opacity < 1:
            self.pen.setCapStyle(Qt.PenCapStyle.FlatCap)

    @staticmethod
    def pen_for(theme: Theme, role: str, weight: Weight, opacity: float = 1.0) -> QPen:
        pen = QPen(theme.colour(role, opacity), theme.stroke(_WIDTHS[weight]))
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def polyline(self) -> tuple[Array, Array]:
        return self.data[0], self.data[1]

    def render(self) -> Drawing:
        canvas, pen = self.canvas, self.pen
        cheap = self.weight == "thin" and self.dash == "solid"
        xy = geometry.clipped(canvas.to_unit(*self.polyline()), slack=3 if cheap else 0.3)
        if xy.shape[1] < 2:
            return strokes.nothing
        if canvas.vectors:
            return strokes.path(canvas.to_pixels(xy), pen)
        if self.weight == "thin" and pen.widthF() * canvas.density < _HEAVY:
            xy = xy if xy.shape[1] < 2000 else geometry.thinned(xy, canvas.pixels() / 1.5)
            return strokes.hairline(canvas.to_pixels(xy), pen, canvas.density, heavy=False)
        xy = geometry.thinned(xy, canvas.pixels() / (1.5 if self.weight == "thin" else 5))
        ink = geometry.ink(xy)
        if self.weight != "thin" and xy.shape[1] <= _MOST_THICK_POINTS and ink <= _MOST_THICK_INK:
            return strokes.segments(canvas.to_pixels(xy), pen)
        heavy = ink <= 4 * _MOST_THICK_INK
        return strokes.hairline(canvas.to_pixels(xy), pen, canvas.density, heavy)

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(self.pen)
        middle = box.center().y()
        painter.drawLine(QPointF(box.left() + 1, middle), QPointF(box.right(), middle))


class Spans(Curve):
    """`set(x, low, high)`: a vertical line at each x, as for error bars or marked steps."""

    def polyline(self) -> tuple[Array, Array]:
        x, low, high = self.data
        return np.repeat(x, 3), np.column_stack([low, high, np.full(len(x), np.nan)]).ravel()

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(self.pen)
        middle = box.center().x()
        painter.drawLine(QPointF(middle, box.top() + 2), QPointF(middle, box.bottom() - 2))


class Band(Series):
    """`set(x, low, high)`: the area between two curves."""

    def __init__(
        self, canvas: Canvas, role: str, label: str, opacity: float, theory: bool | None
    ) -> None:
        super().__init__(canvas, role, label, theory)
        # On dark paper a vermilion wash turns brown, so there it is faint and its edges are drawn.
        edged = role == "theory" and canvas.theme.dark
        self.brush = QBrush(canvas.theme.colour(role, opacity * (0.45 if edged else 1)))
        self.edge = QPen(canvas.theme.colour(role), 0) if edged else None

    def render(self) -> Drawing:
        canvas = self.canvas
        data = np.array(self.data)
        x, low, high = data.compress(~np.isnan(data).any(axis=0), axis=1)
        xy = canvas.to_unit(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]))
        # Moving a far corner tilts its edges, which matters once a zoom has spread the corners out.
        slack = 1e3 if canvas.options.x or canvas.options.y else 1
        sides = np.hsplit(xy.clip(-slack, 1 + slack), 2)  # apart, so that all four corners stay
        xy = np.hstack([geometry.thinned(side, canvas.pixels() / 2.5) for side in sides])
        outline = pg.arrayToQPath(*canvas.to_pixels(xy), finiteCheck=False)
        edges = self._edges(x, low, high)

        def draw(painter: QPainter) -> None:
            # A pale edge needs no smoothing, and fills several times faster without.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, canvas.printing)
            painter.fillPath(outline, self.brush)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edges(painter)

        return draw

    def _edges(self, x: Array, low: Array, high: Array) -> Drawing:
        if self.edge is None:
            return strokes.nothing
        sides = np.where(high > low, [low, high], np.nan)  # a band pinched shut predicts nothing
        xy = geometry.clipped(self.canvas.to_unit(*geometry.fan(x, sides)))
        if not np.isfinite(xy[1]).any():
            return strokes.nothing
        return strokes.path(self.canvas.to_pixels(xy), self.edge)

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        patch = box.adjusted(1, box.height() / 4, 0, -box.height() / 4)
        painter.fillRect(patch, self.brush)
        if self.edge:
            painter.setPen(self.edge)
            painter.drawLine(patch.topLeft(), patch.topRight())
            painter.drawLine(patch.bottomLeft(), patch.bottomRight())


class Points(Series):
    """`set(x, y)`. Symbols are pyqtgraph's: o, s, t1 (a triangle), d, +, x, star."""

    def __init__(
        self,
        canvas: Canvas,
        role: str,
        label: str,
        symbol: str,
        size: float,
        hollow: bool,
        opacity: float,
        theory: bool | None,
    ) -> None:
        super().__init__(canvas, role, label, theory)
        theme = canvas.theme
        self.symbol, self.hollow = symbol, hollow
        self.diameter = size * theme.em
        self.brush = QBrush(theme.colour("paper" if hollow else role, opacity))
        self.pen = QPen(
            theme.colour(role if hollow else "paper"), theme.stroke(1.4 if hollow else 0.7)
        )
        if not (hollow or (opacity == 1 and size >= 0.5)):
            self.pen.setStyle(Qt.PenStyle.NoPen)
        self._markers: dict[float, QPixmap] = {}

    def _mark(self, painter: QPainter, x: float, y: float, size: float) -> None:
        painter.setPen(self.pen)
        painter.setBrush(self.brush)
        painter.drawPath(QTransform(size, 0, 0, size, x, y).map(Symbols[self.symbol]))

    def _marker(self, density: float) -> QPixmap:
        if density not in self._markers:
            side = 2 * ceil((self.diameter + self.pen.widthF() + 1) * density / 2)
            marker = self._markers[density] = QPixmap(side, side)
            marker.fill(Qt.GlobalColor.transparent)
            with QPainter(marker) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(density, density)
                self._mark(painter, side / density / 2, side / density / 2, self.diameter)
        return self._markers[density]

    def render(self) -> Drawing:
        canvas = self.canvas
        xy = canvas.to_unit(*self.data)
        inside = np.maximum(*np.abs(xy - 0.5)) <= 0.5 + geometry.MARGIN
        xy = canvas.to_pixels(xy.compress(inside, axis=1))
        if not canvas.vectors:
            return strokes.stamps(xy, self._marker(canvas.density), canvas.density)

        def draw(painter: QPainter) -> None:
            for x, y in xy.T.tolist():
                self._mark(painter, x, y, self.diameter)

        return draw

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        size = min(max(self.diameter, box.height() / 3), box.height() * 0.8)
        self._mark(painter, box.center().x(), box.center().y(), size)
