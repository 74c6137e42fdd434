"""How one map was made: each map before it is filtered, and the results are added."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.topics.cnn.forward_pass import inputs_of
from sgdviz.topics.cnn.photo_maps import Pixel
from sgdviz.topics.cnn.picture_names import NetworkPicture
from sgdviz.topics.cnn.view.accuracy import TrainingFrame
from sgdviz.topics.cnn.view.painting import (
    RIGHT,
    Painting,
    cell_at,
    cells,
    coloured,
    map_colours,
    natural,
    side_by_side,
    signed,
    square,
    usual_reach,
)
from sgdviz.topics.cnn.view.pipeline import ACTIVATION_NAMES
from sgdviz.ui.theme import Theme

# In ems:
_LABELS = 5.4  # the room for the rows' names
_SMALLEST = 3.4  # the least pitch of the columns
_RESULTS = ("sum", "maps", "pooled")


class MapMaking(Painting):
    """A column for each channel that is read: the channel, its kernel, and the two together."""

    usual_size = (44.0, 26.0)
    map_clicked = Signal(object, object)  # a stage and a number, and a pixel or none, all from 1
    picture_chosen = Signal(str)
    pointed = Signal()

    def __init__(self, theme: Theme) -> None:
        help = "Click a map of the stage before to go back to it. Double-click one to enlarge it."
        super().__init__(theme, "How one map is made", help)
        self.frame: TrainingFrame | None = None
        self.channels: list[int] = []  # those shown, from 0: the strongest, if not all fit
        self.inputs: list[QRectF] = []
        self.kernels: list[QRectF] = []
        self.filtered: list[QRectF] = []
        self.results: list[QRectF] = []  # the sum, the map and the pooled map
        self._pressed: NetworkPicture | None = None

    def display(self, frame: TrainingFrame) -> None:
        self.frame = frame
        self.update()

    def _lay_out(self, filtered: Array) -> None:
        em = self.em
        whole = QRectF(self.rect()).adjusted(2, 2, -2, -2)
        count = len(filtered)
        if count == 1:
            room = whole.adjusted(0, 1.5 * em, 0, -1.5 * em)
            channel, kernel, *self.results = side_by_side(room, (1, 0.6, 1, 1, 0.7), 2 * em)
            self.channels, self.inputs, self.kernels, self.filtered = [0], [channel], [kernel], []
            return
        if whole.height() > 0.45 * whole.width():
            terms = whole.adjusted(0, 0, 0, -0.46 * whole.height())
            results = QRectF(terms.bottomLeft(), whole.bottomRight()).adjusted(0, 1.6 * em, 0, 0)
        else:
            terms = whole.adjusted(0, 0, -0.47 * whole.width(), 0)
            results = QRectF(terms.topRight(), whole.bottomRight()).adjusted(2.2 * em, 0, 0, 0)
        results.adjust(0, 1.5 * em, 0, -1.5 * em)
        self.results = side_by_side(results, (1, 1, 0.7), 2 * em)
        across = terms.width() - _LABELS * em
        fitting = max(int(across / (_SMALLEST * em)), 2)
        if fitting < count:
            terms.adjust(0, 0, 0, -1.2 * em)
        strongest = np.argsort(-np.abs(filtered).sum(axis=(1, 2)), kind="stable")[:fitting]
        self.channels = sorted(strongest.tolist())
        pitch = across / len(self.channels)
        side = max(min(pitch - 0.8 * em, (terms.height() - 0.8 * em) / 2.65), 3)
        pitch = min(pitch, side + 1.6 * em)
        left = terms.left() + _LABELS * em + (across - pitch * len(self.channels)) / 2
        columns = [left + (place + 0.5) * pitch for place in range(len(self.channels))]
        middle = terms.center().y()
        apart = 0.825 * side + 0.4 * em
        self.inputs = [square(x, middle - apart, side) for x in columns]
        self.kernels = [square(x, middle, 0.65 * side) for x in columns]
        self.filtered = [square(x, middle + apart, side) for x in columns]

    def pixel(self) -> Pixel | None:
        """The pixel of the map that is pointed at in any picture, or else the chosen one."""
        if self.frame is None:
            return None
        settings = self.frame.settings
        side = self.frame.picture.design.side >> (settings.chosen_map[0] - 1)
        for tile in (*self.inputs, *self.filtered, *self.results):
            if at := cell_at(tile, side, self.pointer):
                return at
        return (settings.pixel[0] - 1, settings.pixel[1] - 1) if settings.pixel else None

    def paint(self) -> None:
        if self.frame is None or self.frame.picture.parts is None:
            return
        shown = self.frame.picture
        passed = shown.journey
        parts = self.frame.picture.parts
        s, chosen = self.frame.settings.chosen_map
        colours = signed(self.theme)
        self._lay_out(parts.filtered)
        inputs = inputs_of(passed, s)[self.channels]
        if s == 1:
            self.tiles(self.inputs, natural(self.theme, inputs[..., None]))
        else:
            self.tiles(self.inputs, map_colours(self.theme, inputs))
        self.tiles(self.kernels, coloured(shown.kernels[s - 1][chosen - 1, self.channels], colours))
        if self.filtered:
            filtered = parts.filtered[self.channels]
            self.tiles(self.filtered, coloured(filtered, colours, usual_reach(filtered)))
        results = [maps[s - 1][chosen - 1] for maps in (passed.sums, passed.maps, passed.pooled)]
        for tile, values in zip(self.results, results, strict=True):
            reach = usual_reach(results[0] if tile is self.results[0] else results[1])
            self.tiles([tile], coloured(values[None], colours, reach))
        self._name_terms(self.frame, len(parts.filtered))
        self._name_results(self.frame, parts.bias)
        self._mark_pixel(len(results[0]), shown.design.w // 2)

    def _name_terms(self, frame: TrainingFrame, count: int) -> None:
        em = self.em
        s = frame.settings.chosen_map[0]
        source = f"stage {s - 1}" if s > 1 else "input"
        if count == 1:
            self.above(self.inputs[0], source.capitalize())
            self.above(self.kernels[0], "Kernel")
            self.sign(self.inputs[0], self.kernels[0], "∗")
            self.link(self.kernels[0].right(), self.results[0].left(), self.height() / 2)
            return
        rows = (self.inputs, self.kernels, self.filtered)
        right = self.inputs[0].left() - 0.5 * em
        names = ("R, G, B" if s == 1 else source, "∗ kernels", "= filtered")
        for tiles, name in zip(rows, names, strict=True):
            box = QRectF(right - _LABELS * em, tiles[0].top(), _LABELS * em, tiles[0].height())
            self.words(box, name, "ink", 0.95, bold=True, align=RIGHT)
        for left, following in zip(self.filtered, self.filtered[1:], strict=False):
            self.sign(left, following, "+")
        last = self.filtered[-1]
        if hidden := count - len(self.channels):
            self.below(self.filtered[0].united(last), f"and {hidden} weaker ones")
        total = self.results[0]
        if total.top() < last.bottom():
            start = QPointF(last.right() + 0.3 * em, last.center().y())
            bend = total.left() - 1.2 * em
        else:
            start = QPointF(last.right(), last.bottom() + (1.6 if hidden else 0.4) * em)
            bend = min(total.left() - 1.2 * em, self.filtered[0].left())
        tip = QPointF(total.left() - 0.3 * em, total.center().y())
        self.arrow(start, QPointF(bend, start.y()), QPointF(bend, tip.y()), tip)

    def _name_results(self, frame: TrainingFrame, bias: float) -> None:
        settings = frame.settings
        half = frame.picture.design.side >> settings.chosen_map[0]
        titles = ("Sum z", "g(z)", "Pooled")
        notes = (
            f"with bias {number(bias, 2)}",
            f"{ACTIVATION_NAMES[settings.activation]}, {2 * half}×{2 * half}",
            f"{settings.pooling}, {half}×{half}",
        )
        for tile, title, note in zip(self.results, titles, notes, strict=True):
            self.above(tile, title)
            self.below(tile, note, 1.8)
        for left, right in zip(self.results, self.results[1:], strict=False):
            self.link(left.right(), right.left(), left.center().y())

    def _mark_pixel(self, side: int, r: int) -> None:
        if (pixel := self.pixel()) is None:
            return
        i, j = pixel
        for tile in self.inputs:
            self.mark(cells(tile, side, (i - r, i + r), (j - r, j + r)).intersected(tile))
        for tile in (*self.filtered, *self.results[:2]):
            self.mark(cells(tile, side, (i, i), (j, j)))
        self.mark(cells(self.results[2], side // 2, (i // 2, i // 2), (j // 2, j // 2)))

    def _picture_at(self, point: QPointF) -> NetworkPicture | None:
        if self.frame is None:
            return None
        s, chosen = self.frame.settings.chosen_map
        for channel, tile in zip(self.channels, self.inputs, strict=True):
            if tile.contains(point):
                return (
                    NetworkPicture("pooled", s - 1, channel + 1)
                    if s > 1
                    else NetworkPicture("input")
                )
        for kind, tiles in (("kernels", self.kernels), ("filtered", self.filtered)):
            if any(tile.contains(point) for tile in tiles):
                return NetworkPicture(kind, s, chosen)
        for kind, tile in zip(_RESULTS, self.results, strict=False):
            if tile.contains(point):
                return NetworkPicture(kind, s, chosen)
        return None

    def point_at(self, pointer: QPointF | None) -> None:
        self.point_with(hand=pointer is not None and self._picture_at(pointer) is not None)
        super().point_at(pointer)
        self.pointed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        self._pressed = self._picture_at(event.position())
        if self.frame is None or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
        elif self._pressed and self._pressed.stage == self.frame.settings.chosen_map[0] - 1 > 0:
            self.map_clicked.emit((self._pressed.stage, self._pressed.map), ())
        elif self._pressed and (pixel := self.pixel()):
            self.map_clicked.emit(self.frame.settings.chosen_map, (pixel[0] + 1, pixel[1] + 1))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click may have put another picture under the pointer."""
        if self._pressed:
            self.picture_chosen.emit(str(self._pressed))
        else:
            event.ignore()
