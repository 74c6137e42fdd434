"""The held-out images that the network gets wrong."""

from itertools import product
from math import prod

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from sgdviz.topics.cnn.experiment.training import MISTAKES_SHOWN, Mistakes
from sgdviz.topics.cnn.images import TASKS
from sgdviz.topics.cnn.view.accuracy import TrainingFrame
from sgdviz.topics.cnn.view.painting import Painting, natural, square
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme

PLACES = (4, 12, 16, 24)  # for mistakes: the fewest of these that is enough


class Gallery(Painting):
    usual_size = (34.0, 18.0)
    chosen = Signal(int)
    picture_chosen = Signal(str)

    def __init__(self, theme: Theme) -> None:
        help = "Held-out images that the network gets wrong. Click one to follow it through."
        super().__init__(theme, "Mistakes", help)
        self.setToolTip(help)
        self.mistakes: Mistakes | None = None
        self.names: tuple[str, ...] = ()
        self.example: int | None = None
        self._cache = RedrawCache()

    def display(self, frame: TrainingFrame) -> None:
        settings = frame.settings
        self.mistakes = frame.picture.mistakes
        self.names = TASKS[settings.data].labels
        self.example = None if settings.drawing else settings.example
        if self._cache.changed(self.mistakes, self.example):
            self.update()

    def _places(self) -> list[QRectF]:
        """A grid that fills the panel. It has few sizes, so that it seldom moves."""
        if self.mistakes is None:
            return []
        em = self.em
        width, height = self.width() - 4, self.height() - 4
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
        self.point_with(hand=over)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        for index, box in enumerate(self.boxes()):
            if self.mistakes and box.contains(event.position()):
                self.chosen.emit(int(self.mistakes.numbers[index]))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has made this mistake the input."""
        if any(box.contains(event.position()) for box in self.boxes()):
            self.picture_chosen.emit("input")
        else:
            event.ignore()
