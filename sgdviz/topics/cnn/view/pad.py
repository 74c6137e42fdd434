"""A pad to draw a digit on."""

from collections.abc import Callable
from itertools import pairwise
from math import dist

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QResizeEvent

from sgdviz.topics.cnn.images import Strokes
from sgdviz.topics.cnn.view.painting import Painting
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button


def _extended(strokes: Strokes, point: tuple[float, float]) -> Strokes:
    """With one more point in the last stroke. The drawing may have been cleared meanwhile."""
    last = strokes[-1] if strokes else ()
    return (*strokes[:-1], (*last, point))


class Pad(Painting):
    """It shows the `drawing` setting, and reports each new point as a change to it."""

    SPACING = 0.025  # between the points of a stroke, as a share of the side

    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        help = "Drag to draw a digit. Training goes on. A right click clears it."
        super().__init__(theme, "Drawing pad", help)
        self.setToolTip(help)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.edit = edit
        self.strokes: Strokes = ()
        self._last: tuple[float, float] | None = None
        self.clear = Button("Clear", lambda: edit(drawing=()), "Rub out the drawing")
        self.clear.setParent(self)
        self.clear.setCursor(Qt.CursorShape.ArrowCursor)

    def display(self, strokes: Strokes) -> None:
        self.clear.setEnabled(bool(strokes))
        if strokes != self.strokes:
            self.strokes = strokes
            self.update()

    def area(self) -> QRectF:
        side = max(min(self.width() - 2, self.height() - self.clear.sizeHint().height() - 6), 8)
        return QRectF(0, 0, side, side)

    def resizeEvent(self, event: QResizeEvent) -> None:
        area, height = self.area().toRect(), self.clear.sizeHint().height()
        self.clear.setGeometry(0, area.bottom() + 6, area.width() + 1, height)

    def paint(self) -> None:
        area, painter = self.area(), self.painter
        painter.fillRect(area, self.theme.colour("panel"))
        self.outline(area)
        if not self.strokes:
            self.words(area, "draw here", size=1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(area)
        pen = QPen(self.theme.colour("ink"), 0.08 * area.width())
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        for stroke in self.strokes:
            points = [QPointF(x, y) * area.width() for x, y in stroke]
            painter.drawPoint(points[0])
            for start, end in pairwise(points):
                painter.drawLine(start, end)

    def _place(self, event: QMouseEvent) -> tuple[float, float]:
        at = event.position() / self.area().width()
        return round(min(max(at.x(), 0), 1), 3), round(min(max(at.y(), 0), 1), 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.edit(drawing=())
        elif self.area().contains(event.position()):
            self._last = point = self._place(event)
            self.edit(drawing=lambda s: (*s.drawing, (point,)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._place(event)
        if self._last and dist(point, self._last) >= self.SPACING:
            self._last = point
            self.edit(drawing=lambda settings: _extended(settings.drawing, point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._last = None
