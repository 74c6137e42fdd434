"""What a plot draws: curves, bands, points and error bars. Make them with `Plot`'s methods."""

from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from sgdviz.maths.arrays import Array
from sgdviz.ui import geometry
from sgdviz.ui.canvas import Canvas

Weight = Literal["thin", "medium", "bold"]
Dash = Literal["solid", "dash", "dot"]

_WIDTHS = {"thin": 1.0, "medium": 1.8, "bold": 2.7}
_DASHES = {"dash": [3.2, 1.9], "dot": [1.0, 1.8]}
_MOST_THICK_INK, _MOST_THICK_POINTS = 25, 1500  # past these, a thick pen would stall the window


class Series:
    """Holds data in the user's units, and draws it afresh when the axes change.

    It is in the legend while it has a label and data. NaN makes a gap.
    """

    def __init__(
        self, canvas: Canvas, item: Any, role: str, label: str, theory: bool | None
    ) -> None:
        self.canvas, self.item, self.role, self.label = canvas, item, role, label
        self.theory = role == "theory" if theory is None else theory
        self.data: tuple[Array, ...] = ()
        self.stale = False
        canvas.add(self, item)

    def set(self, *data: Any) -> None:
        arrays = tuple(np.array(column, float, ndmin=1) for column in np.broadcast_arrays(*data))
        same = len(arrays) == len(self.data) and all(
            np.array_equal(new, old, equal_nan=True)
            for new, old in zip(arrays, self.data, strict=True)
        )
        if not same:
            self.data, self.stale = arrays, True
            self.canvas.touch()

    def clear(self) -> None:
        self.set()

    def present(self) -> bool:
        """Whether there is anything to see."""
        if self.theory and self.canvas.concealed:
            return False
        return bool(self.data) and bool(np.isfinite(self.data[-1]).any())

    def render(self) -> None:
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
        super().__init__(canvas, pg.PlotCurveItem(antialias=True), role, label, theory)
        theme = canvas.theme
        self.weight, self.dash = weight, dash or ("dash" if self.theory else "solid")
        thin = weight == "thin" and not theme.presenting
        self.pen = QPen(theme.colour(role, opacity), 1 if thin else theme.stroke(_WIDTHS[weight]))
        self.pen.setCosmetic(True)
        if self.dash != "solid":
            self.pen.setDashPattern([length * (2 if thin else 1) for length in _DASHES[self.dash]])
            self.pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        # Separate segments are far quicker than one thick path, but would restart the dashes.
        self.item.setSegmentedLineMode("on" if self.dash == "solid" and not thin else "off")

    def _points(self) -> tuple[Array, Array]:
        return self.data[0], self.data[1]

    def render(self) -> None:
        canvas, pen = self.canvas, QPen(self.pen)
        xy = geometry.clipped(canvas.to_unit(*self._points()))
        if pen.widthF() > 1:
            xy = geometry.thinned(xy, canvas.pixels() / 2.5)
            tame = xy.shape[1] <= _MOST_THICK_POINTS and geometry.ink(xy) <= _MOST_THICK_INK
            pen.setWidthF(pen.widthF() * canvas.density if tame else 1)
        elif canvas.printing:
            pen.setWidthF(canvas.density)
        if self.dash != "solid" and geometry.ink(xy) > 8 * _MOST_THICK_INK:
            pen.setStyle(Qt.PenStyle.SolidLine)
        self.item.setData(x=xy[0], y=xy[1], connect="finite", pen=pen)

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        pen = QPen(self.pen)
        pen.setCosmetic(False)
        painter.setPen(pen)
        middle = box.center().y()
        painter.drawLine(QPointF(box.left() + 1, middle), QPointF(box.right(), middle))


class Spans(Curve):
    """`set(x, low, high)`: a vertical line at each x, as for error bars or marked steps."""

    def _points(self) -> tuple[Array, Array]:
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
        super().__init__(canvas, QGraphicsPathItem(), role, label, theory)
        self.brush = QBrush(canvas.theme.colour(role, opacity))
        self.item.setBrush(self.brush)
        self.item.setPen(QPen(Qt.PenStyle.NoPen))

    def render(self) -> None:
        x, low, high = (column[~np.isnan(self.data).any(axis=0)] for column in self.data)
        xy = self.canvas.to_unit(np.append(x, x[::-1]), np.append(low, high[::-1]))
        xy = geometry.thinned(np.clip(xy, -1, 2), self.canvas.pixels() / 2.5)
        self.item.setPath(pg.arrayToQPath(*xy) if len(x) else QPainterPath())

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        painter.fillRect(box.adjusted(1, box.height() / 4, 0, -box.height() / 4), self.brush)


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
        theme = canvas.theme
        self.symbol, self.diameter = symbol, size * theme.em
        self.brush = QBrush(theme.colour("paper" if hollow else role, opacity))
        rimmed = hollow or (opacity == 1 and size >= 0.5)
        self.pen = QPen(theme.colour(role if hollow else "paper", float(rimmed)))
        self.pen.setWidthF(theme.stroke(1.4 if hollow else 0.7))
        self.pen.setCosmetic(True)
        item = pg.ScatterPlotItem(symbol=symbol, size=self.diameter, pen=self.pen, brush=self.brush)
        item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        item.mouseClickEvent = lambda event: event.ignore()
        super().__init__(canvas, item, role, label, theory)

    def render(self) -> None:
        xy = self.canvas.to_unit(*self.data)
        x, y = xy[:, (np.abs(xy - 0.5) <= 0.5 + geometry.MARGIN).all(axis=0)]
        self.item.setData(x=x, y=y)

    def swatch(self, painter: QPainter, box: QRectF) -> None:
        painter.translate(box.center())
        size = min(max(self.diameter, box.height() / 3), box.height() * 0.8)
        pg.graphicsItems.ScatterPlotItem.drawSymbol(
            painter, self.symbol, size, self.pen, self.brush
        )
