"""Grey copies of what a plot showed for earlier runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from sgdviz.ui import strokes
from sgdviz.ui.canvas import Canvas, Range
from sgdviz.ui.series import Band, Curve, Points, Series, Spans
from sgdviz.ui.strokes import Drawing
from sgdviz.ui.theme import MEASURED, PINS


@dataclass(frozen=True)
class Pin:
    """One earlier run on one plot. Each copy `follows` the live series that it was taken from."""

    index: int  # among the view's pins, the oldest first
    copies: list[Series]  # the main measurement first
    ranges: list[Range | None]
    axes: object  # what the axes meant; a pin is shown only while they mean the same


def main_measurements(canvas: Canvas) -> list[Series]:
    """Measured curves, clouds, histograms and bars, without their thin traces and head markers."""
    measured = [
        series
        for series in canvas.series
        if series.filled
        and isinstance(series, Curve | Points | Band)
        and series.role in MEASURED
        and not series.theory
        and series.pinnable is not False
    ]
    main = [series for series in measured if series.pinnable or not _is_minor(series)]
    if not main:
        main = [series for series in measured if isinstance(series, Curve)]
    return sorted(main, key=lambda series: not series.label)


def _is_minor(series: Series) -> bool:
    if isinstance(series, Points):
        return series.data[0].size == 1 and series.canvas.aspect != "free"
    return isinstance(series, Curve) and series.weight == "thin"


def _also_kept(series: Series) -> bool:
    """Predicted ellipses on a plane, and a map's contour."""
    if series.pinnable is not None:
        return series.pinnable
    if not isinstance(series, Curve) or series.weight == "thin":
        return False
    return series.canvas.aspect != "free" and (series.theory or series.role == "ink")


def take_pin(canvas: Canvas, index: int) -> Pin:
    """Copy what the canvas holds now."""
    kept = main_measurements(canvas)
    kept += [s for s in canvas.series if s.filled and s not in kept and _also_kept(s)]
    copies = [copy for series in kept if (copy := _grey_copy(series, PINS[index]))]
    return Pin(index, copies, list(canvas.asked), canvas.meaning())


def _grey_copy(series: Series, role: str) -> Series | None:
    canvas = series.canvas
    copy: Series
    if isinstance(series, Curve):
        kind = Spans if isinstance(series, Spans) else Curve
        weight = "medium" if series.theory and series.weight == "bold" else series.weight
        copy = kind(canvas, role, "", weight, series.dash, theory=series.theory)
    elif isinstance(series, Points):
        size = series.diameter / canvas.theme.em
        opacity = min(series.brush.color().alphaF() * 1.2, 1)
        copy = Points(canvas, role, "", series.symbol, size, series.hollow, opacity, series.theory)
    elif isinstance(series, Band):
        copy = Band(canvas, role, "", 0.25, series.theory)
        copy.edge = Curve.pen_for(canvas.theme, role, "thin")
    else:
        return None
    canvas.series.remove(copy)
    copy.follows, copy.data, copy.filled = series, series.data, True
    return copy


class _Layer(Series):
    """Pins do not move, so they are drawn once into an image, which each frame only copies."""

    def __init__(self, canvas: Canvas, copies: Sequence[Series]) -> None:
        super().__init__(canvas, "ghost", "", False)
        canvas.series.remove(self)
        self.copies = copies
        self.depth = min(copy.follows.depth for copy in copies if copy.follows) - 0.5
        self.filled = True
        self.touch()

    def render(self) -> Drawing:
        canvas = self.canvas
        drawings = [copy.render() for copy in self.copies if copy.present()]
        if not drawings:
            return strokes.nothing

        def draw(painter: QPainter) -> None:
            for drawing in drawings:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                drawing(painter)

        if canvas.printing:
            return draw
        image = QImage(canvas.size() * canvas.density, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(canvas.density)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.setClipRect(QRectF(canvas.area))
            draw(painter)
        return lambda painter: painter.drawImage(0, 0, image)


class Pins:
    """A plot's pins. They lie under the live series, and widen the axes to fit."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.taken: list[Pin] = []
        self.shown: list[Pin] = []
        self.names: Sequence[str] = ()  # of all the view's pins, by index
        self.live_name = ""
        self._state: object = ()

    def copies(self) -> list[Series]:
        return [copy for pin in self.shown for copy in pin.copies]

    def update(self) -> None:
        """Call this once the live run has been drawn."""
        if not (self.taken or self.shown):
            return
        canvas, meaning = self.canvas, self.canvas.meaning()
        self.shown = [pin for pin in self.taken if pin.axes == meaning]
        copies = self.copies()
        for copy in copies:
            copy.switched_off = bool(copy.follows and copy.follows.switched_off)
        canvas.cover([self._union(0), self._union(1)])
        state = [(copy, copy.present()) for copy in copies]
        if state == self._state:
            return
        self._state = state
        lines = [copy for copy in copies if isinstance(copy, Curve)]
        areas = [copy for copy in copies if not isinstance(copy, Curve)]
        canvas.layers = [_Layer(canvas, group) for group in (areas, lines) if group]
        canvas.touch(axes=True)

    def _union(self, axis: int) -> Range | None:
        ranges = [ends for pin in self.shown if (ends := pin.ranges[axis])]
        if not ranges:
            return None
        return min(low for low, _ in ranges), max(high for _, high in ranges)
