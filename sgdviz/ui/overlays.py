"""What a plot draws besides series: images, words and draggable handles."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from sgdviz.maths.arrays import Array
from sgdviz.ui.canvas import Canvas, Range
from sgdviz.ui.series import Series


class _Picture(pg.ImageItem):
    smooth = True

    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        super().paint(painter, *rest)


class Image(Series):
    def __init__(self, canvas: Canvas, colours: Array | None, smooth: bool) -> None:
        super().__init__(canvas, _Picture(axisOrder="row-major"), "ink", "", False)
        self.item.smooth = smooth
        self.item.setLookupTable(colours)

    def show(self, values: Array, x: Range, y: Range, levels: Range = (0, 1)) -> None:
        """`values[i, j]` is at the i-th y and j-th x, and may be RGB(A). x and y are the edges."""
        self.item.setImage(values, levels=levels, autoLevels=False)
        self.set(x, y)
        self.stale = True
        self.canvas.touch()

    def render(self) -> None:
        (left, right), (bottom, top) = self.canvas.to_unit(*self.data)
        self.item.setRect(QRectF(left, bottom, right - left, top - bottom))


class Text(Series):
    """Plain words beside a point. They slide to stay inside the plot, and vanish with the point."""

    def __init__(self, canvas: Canvas, role: str, anchor: tuple[float, float], boxed: bool) -> None:
        theme = canvas.theme
        fill = theme.colour("paper", 0.8) if boxed else None
        super().__init__(canvas, pg.TextItem(color=theme.colour(role), fill=fill), role, "", None)
        self.item.setFont(theme.font(0.92))
        self.anchor, self.text = np.array(anchor), ""

    def show(self, x: float, y: float, text: str) -> None:
        if text != self.text:
            self.text, self.stale = text, True
            self.item.setPlainText(text)
            self.canvas.touch()
        self.set(x, y)

    def render(self) -> None:
        at, box = self.canvas.to_unit(*self.data)[:, 0], self.item.textItem.boundingRect()
        size = np.array([box.width(), box.height()]) / self.canvas.pixels()[:, 0]
        left = np.clip(at[0] - self.anchor[0] * size[0], 0, max(1 - size[0], 0))
        top = np.clip(at[1] + self.anchor[1] * size[1], min(size[1], 1), 1)
        inside = bool((np.abs(at - 0.5) <= 0.52).all())
        self.item.setVisible(inside)
        if inside:
            self.item.setPos(left, top)


class Handle(Series):
    """A marker that the user can drag. `set(x, y)` places it, unless it is being dragged."""

    def __init__(
        self,
        canvas: Canvas,
        role: str,
        symbol: str,
        size: float,
        moved: Callable[[float, float], None],
    ) -> None:
        theme = canvas.theme
        filled = symbol in ("+", "x")
        item = pg.TargetItem(
            size=theme.px(size),
            symbol=symbol,
            pen=pg.mkPen(theme.colour("paper" if filled else role), width=1 if filled else 2),
            brush=theme.colour(role if filled else "paper"),
            hoverPen=pg.mkPen(theme.colour(role), width=3),
            hoverBrush=theme.colour(role),
        )
        item.setCursor(Qt.CursorShape.OpenHandCursor)
        super().__init__(canvas, item, role, "", False)
        self.moved = moved
        item.sigPositionChanged.connect(self._dragged)
        item.sigPositionChangeFinished.connect(self._dropped)

    @property
    def dragging(self) -> bool:
        return bool(self.item.moving)

    def _dragged(self) -> None:
        if self.dragging:
            self.moved(*self.canvas.from_unit(*np.clip(tuple(self.item.pos()), 0, 1)))

    def _dropped(self) -> None:
        self.stale = True
        self.canvas.touch()

    def render(self) -> None:
        if not self.dragging:
            self.item.setPos(QPointF(*np.clip(self.canvas.to_unit(*self.data)[:, 0], -1, 2)))
