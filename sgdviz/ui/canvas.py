"""The drawing area of a plot: its axes, its scales and the mouse.

pyqtgraph supplies the axes, the mouse and the handles, in a view that always spans the unit square.
The canvas maps data onto that square itself, and paints the series straight onto its background,
which takes a third of the time that a graphics item for each would.
"""

from html import escape
from typing import Any, Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QFontMetrics,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)

from sgdviz.engine.arrangement import PlotOptions
from sgdviz.maths.arrays import Array
from sgdviz.ui import strokes
from sgdviz.ui.axes import Axis, Box
from sgdviz.ui.hints import without_hints
from sgdviz.ui.strokes import Drawing
from sgdviz.ui.theme import MEASURED, Theme
from sgdviz.ui.ticks import Ticks, linear_ticks, log_ticks

_TICK_ROOM = 11  # pixels for a tick and its gap; pyqtgraph drops a label that does not fit
_OVERHANG = 2  # pixels by which pyqtgraph lets the x label's descenders leave its axis

Range = tuple[float, float]
Aspect = Literal["free", "expand", "box"]


def _drawable(ends: Array, log: bool) -> Array:
    """A range on its axis's scale, made finite and wide enough to divide by."""
    ends = np.log10(np.maximum(ends, 1e-300)) if log else ends
    ends = np.clip(ends, -1e150, 1e150) if np.isfinite(ends).all() else np.array([0.0, 1.0])
    least = max(1e-9 * np.abs(ends).max(), 1e-100)
    if ends[1] - ends[0] > least:
        return ends
    return np.asarray(ends[0] + np.array([-0.5, 0.5]) * max(abs(ends[0]), 1))


class Canvas(pg.GraphicsView):
    laid_out = Signal()
    left = Signal()
    pressed, wheeled, pinched = Signal(object), Signal(object), Signal(object)  # with Qt's event

    def __init__(self, theme: Theme, log: tuple[bool, bool], aspect: Aspect, axes: bool) -> None:
        super().__init__(background=theme.colour("paper"))
        self.theme, self.log, self.aspect, self.has_axes = theme, log, aspect, axes
        self.series: list[Any] = []
        self.layers: list[Any] = []  # drawn among the series, but not the tab's own: its pins
        self.concealed = False  # whether predictions are hidden
        self.teaching = False  # whether it is drawn for the back row
        self.clean = False  # whether advice about the mouse is left out
        self.axes_held = False  # while an earlier run is being drawn
        self.follows_size = True  # but not while its view makes several changes together
        self.revision = 0  # counts the changes to the picture
        self._foreground: Drawing = strokes.nothing
        self._foreground_boxes: list[QRectF] = []
        self.printing = self.vectors = self._touched = False
        self._area = QRect(0, 0, 1, 1)  # of the box, in pixels
        self.ratio = 1.0  # how much longer a unit of x is drawn than a unit of y
        self.own_log = log  # the tab's choice, which `log` follows unless the user makes another
        self.asked: list[Range | None] = [None, None]  # by the tab, in the data's units
        self._pinned: list[Range | None] = [None, None]  # what the pins need
        self.options = PlotOptions()
        self.whole = [False, False]
        self.named: list[Ticks | None] = [None, None]
        # The tab's ranges, and those on screen. Both hold logarithms on a log axis.
        self.wanted = self.shown = np.array([[0.0, 1.0], [0.0, 1.0]])
        self._pixels = np.ones((2, 1))
        self._labels = ["", ""]
        self._axes_stale = True
        self._relaid = False  # whether the axes have moved since the series were last drawn
        self.box = Box(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.setRange(xRange=(0, 1), yRange=(0, 1))
        self._axes = [Axis("bottom"), Axis("left")]
        self.graph = pg.GraphicsLayout()
        self.graph.setSpacing(0)
        for item, row, column in ((self._axes[1], 0, 0), (self.box, 0, 1), (self._axes[0], 1, 1)):
            self.graph.addItem(item, row, column)
        self.setCentralItem(self.graph)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # pyqtgraph would keep the first background
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._metrics = QFontMetrics(theme.font(0.88))
        for axis in self._axes:
            axis.setPen(theme.colour("guide"))
            axis.setTextPen(theme.colour("muted"))
            axis.setStyle(tickFont=theme.font(0.88), tickLength=4)
            axis.setStyle(hideOverlappingLabels=theme.px(4))  # how far end labels may overhang
            axis.setStyle(tickTextOffset=3, textFillLimits=[(0, 10)])
            axis.enableAutoSIPrefix(False)
            axis.setVisible(axes)
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self.flush)

    @property
    def density(self) -> float:
        """Device pixels in one of the layout's."""
        return 1.0 if self.printing else float(self.devicePixelRatioF())

    def for_print(self, vectors: bool = False) -> None:
        """Draw for a file, not the screen. With `vectors`, use no cached pixels."""
        self.printing, self.vectors = True, vectors
        self.touch(axes=True)
        self.flush()

    def set_labels(self, *labels: str) -> None:
        if list(labels) != self._labels:
            self._labels = list(labels)
            self._write_labels()

    def _write_labels(self) -> None:
        size = self.theme.px(1 if self.teaching else 0.92)
        style = {"color": self.theme.hex("muted"), "font-size": f"{size}px"}
        for axis, text in zip(self._axes, self._labels, strict=True):
            axis.setLabel(escape(self.worded(text)), **style)
        self.touch(axes=True)

    def worded(self, text: str) -> str:
        return without_hints(text) if self.clean else text

    def set_manner(self, teaching: bool, clean: bool) -> None:
        if (teaching, clean) != (self.teaching, self.clean):
            self.teaching, self.clean = teaching, clean
            self.set_foreground(strokes.nothing, [])
            font = self.theme.font(1 if teaching else 0.88)
            self._metrics = QFontMetrics(font)
            for axis in self._axes:
                axis.setStyle(tickFont=font)
                axis.setPen(self.theme.colour("ghost" if teaching else "guide"))
            self._write_labels()

    def set_foreground(self, drawing: Drawing, boxes: list[QRectF]) -> None:
        """Words over all the series, and the room that they take."""
        self._foreground, self._foreground_boxes = drawing, boxes
        self.viewport().update(self._area)

    @property
    def area(self) -> QRect:
        """Of the box inside the axes, in pixels."""
        return self._area

    @property
    def foreground_boxes(self) -> list[QRectF]:
        return self._foreground_boxes

    def meaning(self) -> object:
        """Runs can share the axes only if this is the same for both."""
        return (tuple(self._labels), self.own_log, tuple(self.named), self.ratio)

    def set_range(self, index: int, low: float, high: float) -> None:
        if (low, high) == self.asked[index]:
            return
        self.asked[index] = (low, high)
        ends = _drawable(np.array([low, high], float), self.own_log[index])
        if not np.array_equal(ends, self.wanted[index]):
            self.wanted = self.wanted.copy()
            self.wanted[index] = ends
            self.touch(axes=True)

    def set_own_log(self, log: tuple[bool, bool]) -> None:
        if log == self.own_log:
            return
        self.own_log = self.log = log
        asked, self.asked = self.asked, [None, None]
        for index, ends in enumerate(asked):
            if ends:
                self.set_range(index, *ends)
        self.touch(axes=True)

    def set_options(self, options: PlotOptions) -> None:
        if options != self.options:
            self.options = options
            self.touch(axes=True)

    def cover(self, ranges: list[Range | None]) -> None:
        """Widen the tab's ranges to take in these too."""
        if ranges != self._pinned:
            self._pinned = ranges
            self.touch(axes=True)

    def can_switch_scale(self, index: int) -> bool:
        """Maps, planes and named ticks keep their scale, and a logarithm needs positive values."""
        asked = self.asked[index]
        plain = self.has_axes and self.aspect == "free" and self.named[index] is None
        # A range may dip a little below 0 only to leave a margin.
        return plain and asked is not None and asked[1] > max(-4 * asked[0], 0)

    def _is_log(self, index: int) -> bool:
        chosen = (self.options.log_x, self.options.log_y)[index]
        if chosen is None or not self.can_switch_scale(index):
            return self.own_log[index]
        return chosen

    def unzoomed_ranges(self) -> Array:
        return np.array([self._target(0, None), self._target(1, None)])

    def _target(self, index: int, held: Range | None) -> Array:
        """The user's range, or else the tab's and the pins', on the scale now in use."""
        log = self.log[index]
        asked, pinned = self.asked[index], self._pinned[index]
        if held and not (log and held[1] <= 0):
            low, high = held
        elif asked is None or (pinned is None and log == self.own_log[index]):
            return np.asarray(self.wanted[index])
        else:
            low, high = asked
            if pinned:
                low, high = min(low, pinned[0]), max(high, pinned[1])
            if self.own_log[index] and not log and low < high / 10:
                low = 0
        if log and low <= 0:
            low = 1 if self.whole[index] and high > 1 else high / 1000
        return _drawable(np.array([low, high], float), log)

    def visible_range(self) -> tuple[Range, Range]:
        """The x and y on screen, in the data's units."""
        self._bring_axes_up_to_date()
        (left, bottom), (right, top) = self.from_unit(0, 0), self.from_unit(1, 1)
        return (left, right), (bottom, top)

    def _scaled(self, index: int, values: Array) -> Array:
        return np.log10(np.maximum(values, 1e-300)) if self.log[index] else values

    def to_unit(self, x: Array, y: Array) -> Array:
        scaled = np.array([self._scaled(0, x), self._scaled(1, y)])
        low, high = self.shown[:, :1], self.shown[:, 1:]
        return (scaled.clip(-1e200, 1e200) - low) / (high - low)

    def to_pixels(self, unit: Array) -> Array:
        area = self._area
        size = np.array([[area.width()], [-area.height()]])
        return unit * size + np.array([[area.x()], [area.y() + area.height()]])

    def from_unit(self, x: float, y: float) -> tuple[float, float]:
        return self._value_at(0, float(x)), self._value_at(1, float(y))

    def _value_at(self, index: int, share: float) -> float:
        low, high = self.shown[index].tolist()
        scaled = low + share * (high - low)
        return float(10 ** min(scaled, 300) if self.log[index] else scaled)

    def data_at(self, scene_point: QPointF) -> tuple[float, float]:
        unit = self.box.mapSceneToView(scene_point)
        return self.from_unit(*np.clip([unit.x(), unit.y()], 0, 1))

    def pixel_of(self, x: float, y: float) -> QPoint:
        """Where a point of the data is, in the viewport's coordinates."""
        self.flush()
        unit = self.to_unit(np.array([x]), np.array([y]))[:, 0]
        return self.mapFromScene(self.box.mapViewToScene(QPointF(*unit)))

    def pixels(self) -> Array:
        """The box's width and height, as a column."""
        return self._pixels

    def touch(self, axes: bool = False) -> None:
        self._axes_stale |= axes
        if not self._touched:
            self._touched = True
            self._later.start()

    def flush(self) -> None:
        """Bring the items up to date with their data."""
        self._later.stop()
        self._touched = False
        self._bring_axes_up_to_date()
        relaid, self._relaid = self._relaid, False
        due = [series for series in (*self.series, *self.layers) if relaid or series.stale]
        with np.errstate(all="ignore"):
            for series in due:
                series.refresh()
        if due:
            self.revision += 1
            self.viewport().update(self.rect() if relaid else self._area)
        self.laid_out.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        for axis in self._axes:  # they border on the box, so Qt would repaint them with it
            axis.exposed = bool(self.density % 1) or not self._area.contains(event.rect())
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, dirty: QRectF) -> None:
        painter.save()
        # At a fractional screen scale the edge falls inside a pixel, which must be covered whole.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(dirty.adjusted(-2, -2, 2, 2), self.theme.colour("paper"))
        painter.setClipRect(self._area, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        drawings = [series.drawing for series in self._in_painting_order()]
        for drawing in (*drawings, self._foreground):
            if drawing is not strokes.nothing:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                drawing(painter)
        painter.restore()

    def _in_painting_order(self) -> list[Any]:
        """When teaching, a predicted curve goes under the measured ones, which then stay clear."""
        depths = {series: series.depth for series in (*self.series, *self.layers)}
        if self.teaching:
            thick = [s for s in self.series if getattr(s, "weight", "thin") != "thin" and s.filled]
            measured = [s.depth for s in thick if s.role in MEASURED and not s.theory]
            for series in thick:
                if series.theory and measured:
                    depths[series] = min(series.depth, min(measured) - 0.25)
        return sorted(depths, key=depths.__getitem__)

    def _ticks(self, index: int) -> Ticks:
        low, high = self.shown[index]
        named = self.named[index]
        if named is not None:
            ticks = [(float(self._scaled(index, np.array(v))), text) for v, text in named]
            return [((v - low) / (high - low), text) for v, text in ticks if low <= v <= high]
        length = float(self._pixels[index, 0])
        room_for = int(length / self.theme.px(2.1 if index else 3.4)) + 1
        for most in range(min(room_for, 7 if self.teaching else 9), 0, -1):
            if self.log[index]:
                ticks = log_ticks(low, high, most)
            else:
                ticks = linear_ticks(low, high, most, self.whole[index])
            if index or (self._widest(ticks) + self.theme.em) * (len(ticks) - 1) <= length:
                break
        return [(float((value - low) / (high - low)), text) for value, text in ticks]

    def _widest(self, ticks: Ticks) -> int:
        return max((self._metrics.horizontalAdvance(text) for _, text in ticks), default=0)

    def _bring_axes_up_to_date(self) -> None:
        if self._axes_stale and not self.axes_held:
            self._axes_stale = False
            self._relaid = True
            self._lay_out()

    def _margins(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom. The left one is without the ticks' words."""
        if not self.has_axes:
            return 0, 0, 0, 0
        px = self.theme.px
        x_label, y_label = self._labels
        below = 1.75 if self.teaching else 1.55
        if x_label:
            below += 1.15
        left = _TICK_ROOM + (px(1.25) if y_label else 0)
        return left, px(0.55), px(1.2), px(below) + _OVERHANG

    def _fit(self, target: Array, room: Array) -> Array:
        """Set the ranges that are shown, and return the size of the box."""
        spans = np.diff(target)[:, 0] * [self.ratio, 1]
        scale = (room / spans).min()
        size = np.maximum(spans * scale, 8) if self.aspect == "box" else room
        self._pixels = size[:, None]
        self.shown = target
        if self.aspect == "expand":
            half = room / scale / [self.ratio, 1] / 2
            self.shown = target.mean(axis=1, keepdims=True) + half[:, None] * [-1, 1]
        return size

    def _lay_out(self) -> None:
        beside_words, top, right, bottom = self._margins()
        words = self.theme.px(2.4) if self.has_axes else 0
        self.log = (self._is_log(0), self._is_log(1))
        target = np.array([self._target(0, self.options.x), self._target(1, self.options.y)])
        for _ in range(3):  # the ticks set the margins, and the margins the ticks
            left = beside_words + words
            room = np.maximum([self.width() - left - right, self.height() - top - bottom], 8.0)
            size = self._fit(target, room)
            ticks = [self._ticks(0), self._ticks(1)]
            needed_words = self._widest(ticks[1])
            needed_right = self._widest(ticks[0][-1:]) // 2 + 2
            if not self.has_axes or (needed_words <= words and needed_right <= right):
                break
            words, right = max(words, needed_words), max(right, needed_right)
        spare = room - size
        below = _OVERHANG if self.has_axes else 0
        margins = (spare[0] / 2, top, right + spare[0] / 2, spare[1] + below)
        self.graph.layout.setContentsMargins(*margins)
        self._axes[0].setHeight(bottom - below)
        self._axes[1].setWidth(left)
        for axis, placed in zip(self._axes, ticks, strict=True):
            axis.setTicks([placed])
            axis.write_label()
        self.graph.layout.activate()
        self._area = self.box.mapRectToScene(self.box.rect()).toRect()
        below_box = QRectF(0, self._area.bottom() + 1, self.width(), self.height())
        left_of_box = QRectF(0, 0, self._area.left(), self.height())
        for axis, outside in zip(self._axes, (below_box, left_of_box), strict=True):
            axis.room = None if self.printing else outside

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "_later" in vars(self):
            self.touch(axes=True)
            self.follow_size()

    def follow_size(self) -> None:
        """At once, since a paint may come before the timer."""
        if self.follows_size and self._touched:
            self.flush()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
        self.wheeled.emit(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit(event)
        super().mousePressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.pinched.emit(event)
            return True
        return bool(super().viewportEvent(event))

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.left.emit()
