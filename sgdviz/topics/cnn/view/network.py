"""The network in pictures: one image's maps stage by stage."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from sgdviz.engine.report import number, percent
from sgdviz.maths.convnet import Design
from sgdviz.topics.cnn.experiment.training import TrainingPicture
from sgdviz.topics.cnn.forward_pass import ForwardPass, field_on_input
from sgdviz.topics.cnn.picture_names import NetworkPicture
from sgdviz.topics.cnn.view.network_layout import (
    ARROW,
    GAP,
    NARROWEST,
    Block,
    all_blocks,
    pooled_blocks,
)
from sgdviz.topics.cnn.view.painting import (
    LEFT,
    RIGHT,
    Painting,
    cell_at,
    cells,
    kernel_colours,
    map_colours,
    natural,
    square,
)
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme

HEAD = 2.5  # the ems above the tiles
FOOT = 2.5  # and below them
_MOST_IN_FULL = 4  # with more stages there is room only for the pooled maps


class _MapPixel(NamedTuple):
    """All count from 0."""

    s: int
    map: int
    pooled: bool
    at: tuple[int, int]


class Flow(Painting):
    next_image = Signal()
    map_clicked = Signal(object, object)  # its stage and number, and the pixel, all from 1
    picture_chosen = Signal(str)

    def __init__(self, theme: Theme) -> None:
        help = (
            "Click a map to see how it was made, or point at a pixel to see what it sees. Click "
            "the input for another image."
        )
        super().__init__(theme, "The network", help)
        self.shown: TrainingPicture | None = None
        self.input = self.output = QRectF()
        # Each stage ends with its maps and its pooled maps. If `brief`, it has only the pooled.
        self.stages: list[list[Block]] = []
        self.brief = False
        self._chosen: tuple[int, int] | None = None
        self._pixel: tuple[int, ...] = ()
        self._layout_cache = RedrawCache()
        self._still_cache = RedrawCache()  # of what decides the picture outside `_live`

    def display(
        self,
        shown: TrainingPicture,
        chosen: tuple[int, int] | None = None,
        pixel: tuple[int, ...] = (),
        brief: bool = False,
    ) -> None:
        """`chosen` is a map to mark, and `pixel` one of its pixels, as in the settings."""
        self.shown = shown
        self._chosen = chosen
        self._pixel = pixel
        self.brief = brief or len(shown.kernels) > _MOST_IN_FULL
        self.usual_size = (42.0, 20.0) if self.brief else (66.0, 22.0)
        passed = shown.journey
        still = (shown.design, passed.image, passed.label, passed.answer, chosen, pixel, brief)
        if self._still_cache.changed(*still) or self.pointer is not None or pixel:
            self.update()
        else:
            self.update(self._live())

    def _live(self) -> QRect:
        """The part that every step changes: right of the input, and between the captions."""
        left = self.input.right() + self.em
        return QRectF(QPointF(left, self.output.top()), self.output.bottomRight()).toAlignedRect()

    def _lay_out(self, channels: tuple[int, ...]) -> None:
        em = self.em
        width = self.width() - 1
        top = HEAD * em
        height = max(self.height() - (HEAD + FOOT) * em, em)
        few = len(channels) < 4
        side = min(height, width * (0.115 if few or self.brief else 0.09))
        wide = max(1.1 * side, (6.6 if few else 5.6) * em)
        self.input = square(side / 2 + 2, top + height / 2, side)
        self.output = QRectF(width - wide, top, wide, height)
        between = QRectF(QPointF(self.input.right(), top), self.output.bottomLeft())
        if self.brief:
            self.stages = pooled_blocks(between, channels, side, em)
        else:
            self.stages = all_blocks(between, channels, side, em)

    def paint(self) -> None:
        if self.shown is None:
            return
        design = self.shown.design
        passed = self.shown.journey
        if self._layout_cache.changed(design.channels, self.size(), self.brief):
            self._lay_out(design.channels[1:])
        if not self._live().contains(self.dirty):
            self.tiles([self.input], natural(self.theme, passed.image[None]))
            self._captions(design, passed.label)
            self._answer(passed)
        if not self.brief:
            self.tiles(self.stages[0][0].tiles, kernel_colours(self.theme, self.shown.kernels[0]))
        edge = self.input.right()
        middle = self.input.center().y()
        for blocks, maps, pooled in zip(self.stages, passed.maps, passed.pooled, strict=True):
            self.link(edge, blocks[0].box.left(), middle)
            if not self.brief:
                self.tiles(blocks[-2].tiles, map_colours(self.theme, maps))
            self.tiles(blocks[-1].tiles, map_colours(self.theme, pooled))
            edge = blocks[-1].box.right()
        self.link(edge, self.output.left() - 0.2 * self.em, middle)
        self._outputs(passed)
        self._marks()

    def _captions(self, design: Design, label: int | None) -> None:
        """Where room is short, only the first stage's are written in full."""
        wholes = [blocks[0].box.united(blocks[-1].box) for blocks in self.stages]
        counts = [*design.stage_parameters, design.head.parameters]
        rooms = [whole.width() + 0.6 * self.em for whole in wholes] + [self.output.width() + 2]
        notes = [f"{count:,} parameters" for count in counts]
        if self.brief:
            notes = [""] * len(counts)
        elif not all(map(self.has_room, notes, rooms)):
            notes[1:] = [f"{count:,}" for count in counts[1:]]
        self._heading(self.input, "Input", "your drawing" if label is None else "held out")
        kind = "grey" if design.channels[0] == 1 else "R, G, B"
        self.below(self.input, f"{kind}\n{design.side}×{design.side}")
        if not self.brief:
            self.below(self.stages[0][0].box, f"kernels\n{design.w}×{design.w}", 0)
        apart = all(b[-1].box.width() >= 0.85 * NARROWEST * self.em for b in self.stages)
        for s, (blocks, whole) in enumerate(zip(self.stages, wholes, strict=True)):
            self._heading(whole, f"Stage {s + 1}", notes[s])
            count = design.channels[s + 1]
            side = design.side >> s
            maps = "1 map" if count == 1 else f"{count} maps"
            before = f"{side}×{side}"
            after = f"{side // 2}×{side // 2}"
            if self.brief:
                self.below(whole, f"{maps}\n{after}", ARROW, "ink")
            elif s == 0 or apart:
                self.below(blocks[-2].box, f"{maps}\n{before}", 1.6 * GAP)
                self.below(blocks[-1].box, f"pooled\n{after}", 1.6 * GAP)
            else:
                self.below(whole, f"{maps}\n{before} → {after}", ARROW)
        self._heading(self.output, "Output ϕ", notes[-1])

    def _heading(self, box: QRectF, title: str, note: str) -> None:
        line = QRectF(box.left(), 0, box.width(), 1.15 * self.em)
        line.adjust(-0.6 * self.em, 0, 0.6 * self.em, 0)
        past = max(line.right() - self.width(), -line.left(), 0)
        line.adjust(past, 0, -past, 0)
        if self.brief:
            line.translate(0, line.height())
        else:
            self.words(line.translated(0, line.height()), note)
        self.words(line, title, "ink", 0.95, bold=True)

    def _bar(self, box: QRectF, share: float, chosen: bool) -> None:
        self.painter.fillRect(box, self.colour("panel"))
        filled = QRectF(box.left(), box.top(), box.width() * share, box.height())
        self.painter.fillRect(filled, self.colour("measured", 1 if chosen else 0.5))

    def _outputs(self, passed: ForwardPass) -> None:
        box = self.output
        em = self.em
        if len(passed.outputs) == 1:
            line = QRectF(box.left(), box.center().y() - 0.6 * em, box.width(), 1.2 * em)
            self._bar(line, float(passed.outputs[0]), True)
            self.words(line.translated(0, -1.5 * em), "A red ring?", "ink", 1)
            text = f"ϕ = {passed.outputs[0]:.2f}"
            self.words(line.translated(0, 1.6 * em), text, "measured", 1.1, bold=True)
            return
        pitch = min(box.height() / 10, 2.2 * em)
        for digit, share in enumerate(passed.outputs):
            top = box.center().y() + (digit - 5) * pitch
            chosen = digit == passed.answer
            name = QRectF(box.left(), top, em, pitch)
            self.words(name, str(digit), "ink" if chosen else "muted", 0.92, chosen, LEFT)
            margin = 0.14 * pitch
            if chosen:  # it must be tall enough for its number
                margin = max(min(margin, (pitch - em) / 2), 0)
            bar = QRectF(name.right(), top + margin, box.width() - em, pitch - 2 * margin)
            self._bar(bar, float(share), chosen)
            if chosen:  # the number goes in the larger part of the bar
                role, align = ("paper", LEFT) if share > 0.5 else ("ink", RIGHT)
                inside = bar.adjusted(3, 0, -3, 0)
                self.words(inside, percent(share, 0), role, bold=True, align=align)

    def _answer(self, passed: ForwardPass) -> None:
        box = self.output
        names = passed.label_names
        line = QRectF(box.left(), box.bottom() + 0.2 * self.em, box.width(), 1.15 * self.em)
        self.words(line, f"says {names[passed.answer]}", "ink", 1.05, bold=True)
        line.translate(0, line.height())
        if passed.answer == passed.label:
            self.words(line, "✓ right", "yes")
        elif passed.label is not None:
            truth = "wrong" if len(names) == 2 else f"it is {names[passed.label]}"
            self.words(line, f"✗ {truth}", "no")

    def _tile_of(self, s: int, number: int, pooled: bool) -> QRectF:
        return self.stages[s][-1 if pooled or self.brief else -2].tiles[number]

    def _pixel_at(self, point: QPointF | None) -> _MapPixel | None:
        if self.shown is None:
            return None
        for s, blocks in enumerate(self.stages):
            for pooled in (True,) if self.brief else (False, True):
                side = self.shown.design.side >> (s + pooled)
                for index, tile in enumerate(blocks[-1 if pooled else -2].tiles):
                    if at := cell_at(tile, side, point):
                        return _MapPixel(s, index, pooled, at)
        return None

    def field(self) -> tuple[QRectF, QRectF, str] | None:
        """The pixel that is pointed at or chosen, the input that reaches it, and both in words."""
        pixel = self._pixel_at(self.pointer)
        if pixel is None and self._chosen and self._pixel:
            at = (self._pixel[0] - 1, self._pixel[1] - 1)
            pixel = _MapPixel(self._chosen[0] - 1, self._chosen[1] - 1, False, at)
        if self.shown is None or pixel is None:
            return None
        design = self.shown.design
        passed = self.shown.journey
        values = (passed.pooled if pixel.pooled else passed.maps)[pixel.s][pixel.map]
        i, j = pixel.at
        rows = field_on_input(i, pixel.s + 1, design.w, design.side, pixel.pooled)
        columns = field_on_input(j, pixel.s + 1, design.w, design.side, pixel.pooled)
        size = f"{rows[1] - rows[0] + 1}×{columns[1] - columns[0] + 1}"
        return (
            cells(self._tile_of(pixel.s, pixel.map, pixel.pooled), len(values), (i, i), (j, j)),
            cells(self.input, design.side, rows, columns),
            f"pixel = {number(float(values[i, j]), 2)}\nit sees {size}",
        )

    def _marks(self) -> None:
        if self._chosen:
            tile = self._tile_of(self._chosen[0] - 1, self._chosen[1] - 1, False)
            self.outline(tile, "ink", round(self.theme.stroke(2)))
        if found := self.field():
            pixel, seen, text = found
            self.mark(pixel)
            self.mark(seen)
            above = QRectF(self.input.topLeft() - QPointF(0, 2.7 * self.em), self.input.topRight())
            self.painter.fillRect(above.adjusted(0, 0, 0, -4), self.theme.colour("paper"))
            self.words(above, text, "second", bold=True)

    def _picture_at(self, point: QPointF) -> NetworkPicture | None:
        """A tile, or all the maps of a stage if the point is on its heading."""
        if self.input.contains(point):
            return NetworkPicture("input")
        for s, blocks in enumerate(self.stages, start=1):
            kinds = ("kernels", "maps", "pooled")[-len(blocks) :]
            for kind, block in zip(kinds, blocks, strict=True):
                for index, tile in enumerate(block.tiles, start=1):
                    if tile.contains(point):
                        return NetworkPicture(kind, s, index)
            over = blocks[0].box.left() <= point.x() <= blocks[-1].box.right()
            if over and point.y() < self.output.top():
                return NetworkPicture("maps", s)
        return None

    def point_at(self, pointer: QPointF | None) -> None:
        self.point_with(hand=pointer is not None and self._picture_at(pointer) is not None)
        super().point_at(pointer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
        elif self.input.contains(event.position()):
            self.next_image.emit()
        elif pixel := self._pixel_at(event.position()):
            at = tuple((2 * index if pixel.pooled else index) + 1 for index in pixel.at)
            self.map_clicked.emit((pixel.s + 1, pixel.map + 1), at)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if chosen := self._picture_at(event.position()):
            self.picture_chosen.emit(str(chosen))
        else:
            event.ignore()
