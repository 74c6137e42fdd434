"""Putting the network to the test: its accuracy, its mistakes, and a pad to draw a digit on."""

from collections.abc import Callable
from itertools import chain, pairwise
from math import dist

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QResizeEvent

from sgdviz.engine.run import Frame
from sgdviz.topics.cnn.images import TASKS, Strokes
from sgdviz.topics.cnn.settings import CnnSettings
from sgdviz.topics.cnn.sheet import Sheet, natural, square
from sgdviz.topics.cnn.training import Mistakes, TrainingPicture
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button

TrainingFrame = Frame[CnnSettings, TrainingPicture]


class Accuracy(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Accuracy", "step", "% right")
        self.guessing = self.curve("muted", "guess", "medium", "dot")
        self.batches = self.curve("measured", "training", "thin", opacity=0.6)
        self.rival = self.curve("second", "rival", "medium", "dash")
        self.held_out = self.curve("measured", "held out")
        self.now = self.points("measured")

    def draw(self, frame: TrainingFrame) -> None:
        history = frame.picture.history
        self.time_axis(frame)
        digits = frame.settings.data == "digits"
        self.frame(y=(0, 103) if digits else (40, 102))
        self.ticks(
            1, [(share, str(share)) for share in ((0, 50, 100) if digits else (50, 75, 100))]
        )
        self.guessing.set([0, frame.span], 100 * frame.picture.guessing)
        self.batches.set(history["step"], 100 * history["batch_accuracy"])
        self.rival.set(history["step"], 100 * history["rival_test_accuracy"])
        self.held_out.set(history["step"], 100 * history["test_accuracy"])
        self.now.set(frame.step, 100 * history["test_accuracy"][-1])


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
        seen = (self.mistakes.images.tobytes(), self.mistakes.answers.tobytes(), self.example)
        if seen != self._seen:
            self._seen = seen
            self.update()

    def boxes(self) -> list[QRectF]:
        """A place for each mistake that fits. The places stay still as the mistakes come and go."""
        if self.mistakes is None:
            return []
        em, width, height = self.em, self.width() - 4, self.height() - 2
        rows = min(max(int(height / (4.1 * em)), 1), 4)
        side = max(height / rows - 1.5 * em, 4)
        columns = max(
            int(width / max(side + 0.6 * em, (2.6 if len(self.names) > 2 else 4) * em)), 1
        )
        count = min(len(self.mistakes.numbers), rows * columns)
        return [
            square(
                2 + (i % columns + 0.5) * width / columns,
                3 + i // columns * height / rows + side / 2,
                side,
            )
            for i in range(count)
        ]

    def paint(self) -> None:
        if (mistakes := self.mistakes) is None:
            return
        if not mistakes.count:
            self.words(QRectF(self.rect()), "Every held-out image is right.", size=1)
            return
        boxes = self.boxes()
        self.tiles(boxes, natural(self.theme, mistakes.images[: len(boxes)]))
        for i, box in enumerate(boxes):
            label, answer = self.names[mistakes.labels[i]], self.names[mistakes.answers[i]]
            self.below(box, f"{label}→{answer}", 1.6, "ink")
            if mistakes.numbers[i] == self.example:
                self.mark(box)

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
