"""The two pyqtgraph items from which a canvas is built."""

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter


class Box(pg.ViewBox):
    """The room inside the axes. It only reports the mouse."""

    clicked = Signal(object)
    dragged = Signal(object)

    def mouseClickEvent(self, event: MouseClickEvent) -> None:
        event.accept()
        self.clicked.emit(event)

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        event.accept()
        self.dragged.emit(event)


class Axis(pg.AxisItem):
    """On screen it keeps out of the box, which is mostly repainted without it."""

    exposed = True
    room: QRectF | None = None  # in the scene
    _label_is_stale = True

    def _updateLabel(self) -> None:
        """pyqtgraph would lay out the label's rich text a dozen times for each new axis."""
        self._label_is_stale = True

    def write_label(self) -> None:
        if self._label_is_stale:
            self._label_is_stale = False
            super()._updateLabel()
            self.resizeEvent()  # which centres the label

    def paint(self, painter: QPainter, *arguments: object) -> None:
        if not self.exposed:
            return
        painter.save()
        if self.room:
            painter.setClipRect(self.mapRectFromScene(self.room), Qt.ClipOperation.IntersectClip)
        super().paint(painter, *arguments)
        painter.restore()
