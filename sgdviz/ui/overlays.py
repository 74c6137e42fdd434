"""What a plot draws besides series: images, words and draggable handles."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from sgdviz.maths.arrays import Array
from sgdviz.ui import strokes
from sgdviz.ui.canvas import Canvas, Range
from sgdviz.ui.series import Series
from sgdviz.ui.strokes import Drawing


class Image(Series):
    def __init__(self, canvas: Canvas, colours: Array | None, smooth: bool) -> None:
        super().__init__(canvas, "ink", "", False)
        self.colours, self.smooth, self._image = colours, smooth, QImage()

    def show(self, values: Array, x: Range, y: Range, levels: Range = (0, 1)) -> None:
        """`values[i, j]` is at the i-th y and j-th x, and may be RGB(A). x and y are the edges."""
        with np.errstate(all="ignore"):
            share = np.nan_to_num((values[::-1] - np.float64(levels[0])) / (levels[1] - levels[0]))
        shades = (np.clip(share, 0, 1) * 255 + 0.5).astype(np.uint8)
        if shades.ndim == 2:
            shades = (
                shades[..., None].repeat(3, 2) if self.colours is None else self.colours[shades]
            )
        shades = np.ascontiguousarray(shades, np.uint8)
        rows, columns, channels = shades.shape
        kind = QImage.Format.Format_RGBA8888 if channels == 4 else QImage.Format.Format_RGB888
        quick = (
            QImage.Format.Format_ARGB32_Premultiplied
            if channels == 4
            else QImage.Format.Format_RGB32
        )
        self._image = QImage(shades.data, columns, rows, columns * channels, kind).convertToFormat(
            quick
        )
        self.set(x, y)
        self.touch()

    def render(self) -> Drawing:
        (left, right), (bottom, top) = self.canvas.to_pixels(self.canvas.to_unit(*self.data))
        box = QRectF(left, top, right - left, bottom - top)

        def draw(painter: QPainter) -> None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
            painter.drawImage(box, self._image)

        return draw


class Text(Series):
    """Plain words beside a point. They slide to stay inside the plot, and vanish with the point."""

    def __init__(self, canvas: Canvas, role: str, anchor: tuple[float, float], boxed: bool) -> None:
        super().__init__(canvas, role, "", None)
        self.anchor, self.boxed, self.text = np.array(anchor), boxed, ""
        self.box: QRectF | None = None  # where it was last written, in pixels
        self._font = canvas.theme.font(0.92)

    def show(self, x: float, y: float, text: str) -> None:
        if text != self.text:
            self.text = text
            self.touch()
        self.set(x, y)

    def render(self) -> Drawing:
        canvas, theme = self.canvas, self.canvas.theme
        text, self.box = canvas.worded(self.text), None
        at, words = canvas.to_unit(*self.data)[:, 0], QFontMetricsF(self._font).size(0, text)
        if not (text and (np.abs(at - 0.5) <= 0.52).all()):
            return strokes.nothing
        padded = np.array([words.width(), words.height()]) + 8
        size = padded / canvas.pixels()[:, 0]
        left = np.clip(at[0] - self.anchor[0] * size[0], 0, max(1 - size[0], 0))
        top = np.clip(at[1] + self.anchor[1] * size[1], min(size[1], 1), 1)
        x, y = canvas.to_pixels(np.array([[left], [top]]))[:, 0]
        box = self.box = QRectF(x + 4, y + 4, words.width() + 1, words.height())

        def draw(painter: QPainter) -> None:
            if self.boxed:
                painter.fillRect(box.adjusted(-3, -1, 2, 1), theme.colour("paper", 0.8))
            painter.setFont(self._font)
            painter.setPen(theme.colour(self.role))
            painter.drawText(box, 0, text)

        return draw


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
        item.hide()
        canvas.box.addItem(item, ignoreBounds=True)
        super().__init__(canvas, role, "", False)
        self.moved, self._item = moved, item
        item.sigPositionChanged.connect(self._dragged)
        item.sigPositionChangeFinished.connect(lambda: self.touch())

    @property
    def dragging(self) -> bool:
        return bool(self._item.moving)

    @property
    def pointed_at(self) -> bool:
        return self.present() and bool(self._item.mouseHovering)

    def _dragged(self) -> None:
        if self.dragging:
            self.moved(*self.canvas.from_unit(*np.clip(tuple(self._item.pos()), 0, 1)))

    def refresh(self) -> None:
        self.stale = False
        self._item.setVisible(self.present())
        if self.present() and not self.dragging:
            self._item.setPos(QPointF(*np.clip(self.canvas.to_unit(*self.data)[:, 0], -1, 2)))
            self._item.viewTransformChanged()  # or it keeps an outline rounded at its last place
