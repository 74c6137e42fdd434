"""Putting the network to the test: its accuracy, its mistakes, and a pad to draw a digit on."""

from collections.abc import Callable
from itertools import chain, pairwise, product
from math import dist, prod

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QResizeEvent

from sgdviz.engine.run import Frame
from sgdviz.topics.cnn.images import TASKS, Strokes
from sgdviz.topics.cnn.settings import CnnSettings
from sgdviz.topics.cnn.sheet import Sheet, natural, square
from sgdviz.topics.cnn.training import MISTAKES_SHOWN, Mistakes, TrainingPicture
from sgdviz.ui.plot import Plot
from sgdviz.ui.records import recorded
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button

TrainingFrame = Frame[CnnSettings, TrainingPicture]

PLACES = (4, 12, 16, 24)  # for mistakes: the fewest of these that is enough


class Accuracy(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Accuracy", "step", "% right")
        self.guessing = self.curve("muted", "guessing", "medium", "dot")
        self.rival = self.curve("third", "dense rival", "medium", "dash")
        self.batches = self.curve("measured", "training", "medium")
        self.held_out = self.curve("second", "held out")
        self.now = self.points("second")

    def draw(self, frame: TrainingFrame) -> None:
        shown = slice(None) if frame.stepping else recorded(frame.picture.history["step"])
        history = {name: column[shown] for name, column in frame.picture.history.items()}
        curves = {
            self.batches: 100 * history["batch_accuracy"],
            self.rival: 100 * history["rival_test_accuracy"],
            self.held_out: 100 * history["test_accuracy"],
        }
        self.time_axis(frame)
        upper_half = frame.settings.data == "shapes" and np.nanmin([*curves.values()]) >= 40
        self.frame(y=(40, 102) if upper_half else (0, 103))
        self.ticks(1, [(n, str(n)) for n in ((50, 75, 100) if upper_half else (0, 50, 100))])
        self.guessing.set([0, frame.span], 100 * frame.picture.guessing)
        for curve, accuracy in curves.items():
            curve.set(history["step"], accuracy)
        self.now.set(history["step"][-1], curves[self.held_out][-1])


class Gallery(Sheet):
    chosen = Signal(int)

    def __init__(self, theme: Theme) -> None:
        help = "Held-out images that the network gets wrong. Click one to follow it through."
        super().__init__(theme, "Mistakes", help)
        self.setToolTip(help)
        self.mistakes: Mistakes | None = None
        self.names: tuple[str, ...] = ()
        self.example: int | None = None
        self._seen: object = None

    def display(self, frame: TrainingFrame) -> None:
        settings = frame.settings
        self.mistakes, self.names = frame.picture.mistakes, TASKS[settings.data].labels
        self.example = None if settings.drawing else settings.example
        shown = self.mistakes
        seen = (shown.images.tobytes(), shown.answers.tobytes(), self.example)
        if seen != self._seen:
            self._seen = seen
            self.update()

    def _places(self) -> list[QRectF]:
        """A grid that fills the panel. It has few sizes, so that it seldom moves."""
        if self.mistakes is None:
            return []
        em, width, height = self.em, self.width() - 4, self.height() - 4
        caption = (2.4 if len(self.names) > 2 else 3.8) * em  # its width

        def side(grid: tuple[int, int]) -> float:
            return min(height / grid[0] - 1.4 * em, width / grid[1] - 0.5 * em, 7 * em)

        most_rows = max(int(height / (3.7 * em)), 1)
        most_columns = max(int(width / max(caption, 2.9 * em)), 1)
        grids = list(product(range(1, most_rows + 1), range(1, most_columns + 1)))
        wanted = next((n for n in PLACES if n >= self.mistakes.count), MISTAKES_SHOWN)
        wanted = min(wanted, most_rows * most_columns)
        rows, columns = max((g for g in grids if prod(g) >= wanted), key=side)
        tile = max(side((rows, columns)), 4)
        return [
            square(2 + (j + 0.5) * width / columns, 3 + (i + 0.5) * height / rows - 0.7 * em, tile)
            for i, j in np.ndindex(rows, columns)
        ]

    def boxes(self) -> list[QRectF]:
        """A place for each mistake that fits."""
        return self._places()[: len(self.mistakes.numbers)] if self.mistakes else []

    def paint(self) -> None:
        if (mistakes := self.mistakes) is None:
            return
        if not mistakes.count:
            self.words(QRectF(self.rect()), "Every held-out image is right.", size=1)
            return
        places = self._places()
        boxes = places[: len(mistakes.numbers)]
        for free in places[len(boxes) :]:
            self.painter.fillRect(free, self.colour("panel"))
        self.tiles(boxes, natural(self.theme, mistakes.images[: len(boxes)]))
        for i, box in enumerate(boxes):
            label, answer = self.names[mistakes.labels[i]], self.names[mistakes.answers[i]]
            self.below(box, f"{label}→{answer}", 1.6, "ink")
            if mistakes.numbers[i] == self.example:
                self.mark(box)

    def point_at(self, pointer: QPointF | None) -> None:
        over = pointer is not None and any(box.contains(pointer) for box in self.boxes())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, box in enumerate(self.boxes()):
            if self.mistakes and box.contains(event.position()):
                self.chosen.emit(int(self.mistakes.numbers[index]))


class Pad(Sheet):
    """It shows the `drawing` setting, and reports each new point as a change to it."""

    SPACING = 0.025  # between the points of a stroke, as a share of the side

    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        help = "Drag to draw a digit. Training goes on. A right click clears it."
        super().__init__(theme, "Drawing pad", help)
        self.setToolTip(help)
        self.setCursor(Qt.CursorShape.CrossCursor)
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
            self.edit(drawing=lambda s: (*s.drawing[:-1], (*chain(*s.drawing[-1:]), point)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._last = None
