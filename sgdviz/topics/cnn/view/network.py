"""The network in pictures: one image's maps stage by stage."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from sgdviz.engine.report import number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.convnet import Design
from sgdviz.maths.convolution import receptive_field
from sgdviz.topics.cnn.experiment.training import TrainingPicture
from sgdviz.topics.cnn.forward_pass import ForwardPass
from sgdviz.topics.cnn.images import TASKS
from sgdviz.topics.cnn.view.painting import (
    LEFT,
    RIGHT,
    Painting,
    cell_at,
    cells,
    coloured,
    natural,
    signed,
    square,
)
from sgdviz.ui.theme import Theme

HEAD, FOOT, ARROW, GAP = 2.5, 2.5, 1.4, 0.5  # in ems
NARROWEST = 3.2  # a first-stage block is as wide as its caption
SHARED = 5.0  # a later stage's two blocks are as wide as one caption for both
POOLED, KERNEL = 0.6, 0.7  # the sides of these tiles, as shares of a map's


def kernel_colours(theme: Theme, K: Array) -> Array:
    """First-stage kernels as tiles. Those of R, G and B make one colour, with grey for zero."""
    if K.shape[1] == 1:
        return coloured(K[:, 0], signed(theme))
    return natural(theme, 0.5 + 0.5 * K.transpose(0, 2, 3, 1) / (np.abs(K).max() or 1))


@dataclass(frozen=True)
class Block:
    """A grid of tiles, and the space that it takes."""

    box: QRectF
    tiles: list[QRectF]


class Flow(Painting):
    next_image = Signal()

    def __init__(self, theme: Theme) -> None:
        help = "Point at a pixel of a map to see what it sees. Click the input for another image."
        super().__init__(theme, "The network", help)
        self.shown: TrainingPicture | None = None
        self.input = self.output = QRectF()
        self.stages: list[list[Block]] = []  # each ends with its maps and its pooled maps
        self._planned: object = None
        self._still: object = None  # what decides the picture outside `_live`

    def display(self, shown: TrainingPicture) -> None:
        self.shown, journey = shown, shown.journey
        still = (shown.design, journey.image.tobytes(), journey.label, journey.answer)
        self.update(self._live() if still == self._still and self.pointer is None else self.rect())
        self._still = still

    def _live(self) -> QRect:
        """The part that every step changes: right of the input, and between the captions."""
        left = self.input.right() + self.em
        return QRectF(QPointF(left, self.output.top()), self.output.bottomRight()).toAlignedRect()

    def _lay_out(self, channels: tuple[int, ...]) -> None:
        em, width, stages = self.em, self.width() - 1, len(channels)
        top, height = HEAD * em, max(self.height() - (HEAD + FOOT) * em, em)
        side = min(height, width * (0.115 if stages < 4 else 0.09))
        wide = max(1.1 * side, (6.6 if stages < 4 else 5.6) * em)
        self.input = square(side / 2 + 2, top + height / 2, side)
        self.output = QRectF(width - wide, top, wide, height)
        left = self.input.right()
        kinds = [(KERNEL, 1, POOLED), *[(1, POOLED)] * (stages - 1)]
        room = self.output.left() - left - (stages + 1) * (ARROW + GAP) * em
        # Later maps have fewer pixels, and get less room. The first are as large as fits.
        for first in range(int(min(height, 7 * em)), 3, -1):
            widths = []
            for s, count in enumerate(channels):
                pitch = max(first * 0.68**s, 4)
                columns = ceil(count / max(height // pitch, 1))
                columns += count % columns > 0 and count % (columns + 1) == 0  # to fill the rows
                across = max(columns * pitch, SHARED * em / (1 + POOLED) if s else 0)
                widths.append(
                    [max(across * share, 0 if s else NARROWEST * em) for share in kinds[s]]
                )
            if sum(map(sum, widths)) <= room:
                break
        stretch = min(room / sum(map(sum, widths)), 1.25)
        spare = room - stretch * sum(map(sum, widths))
        self.stages, pitch = [], side
        for count, shares, wides in zip(channels, kinds, widths, strict=True):
            left += ARROW * em + spare / (stages + 1)
            columns, pitch = _fit(count, stretch * wides[-2], height, 0.82 * pitch)
            self.stages.append([])
            for share, wide in zip(shares, wides, strict=True):
                box = QRectF(left, top, stretch * wide, height)
                self.stages[-1].append(_grid(box, count, columns, int(pitch * share)))
                left = box.right() + GAP * em
            left -= GAP * em

    def paint(self) -> None:
        if self.shown is None:
            return
        design, journey, theme = self.shown.design, self.shown.journey, self.theme
        if self._planned != (plan := (design.channels, self.size())):
            self._planned = plan
            self._lay_out(design.channels[1:])
        if not self._live().contains(self.dirty):
            self.tiles([self.input], natural(theme, journey.image[None]))
            self._captions(design, journey.label)
            self._answer(journey)
        self.tiles(self.stages[0][0].tiles, kernel_colours(theme, self.shown.kernels[0]))
        edge, middle = self.input.right(), self.input.center().y()
        for blocks, maps, pooled in zip(self.stages, journey.maps, journey.pooled, strict=True):
            self.link(edge, blocks[0].box.left(), middle)
            reach, edge = np.abs(maps).max(), blocks[-1].box.right()
            self.tiles(blocks[-2].tiles, coloured(maps, signed(theme), reach))
            self.tiles(blocks[-1].tiles, coloured(pooled, signed(theme), reach))
        self.link(edge, self.output.left() - 0.2 * self.em, middle)
        self._outputs(journey)
        self._hovered()

    def _captions(self, design: Design, label: int | None) -> None:
        """Where room is short, only the first stage's are written in full."""
        wholes = [blocks[0].box.united(blocks[-1].box) for blocks in self.stages]
        apart = all(b[-1].box.width() >= 0.85 * NARROWEST * self.em for b in self.stages)
        in_full = all(
            self.has_room(f"{count:,} parameters", room)
            for count, room in zip(
                [*design.stage_parameters, design.head.parameters],
                [*(whole.width() + 0.6 * self.em for whole in wholes), self.output.width() + 2],
                strict=True,
            )
        )

        def counted(parameters: int, first: bool) -> str:
            return f"{parameters:,}{' parameters' * (first or in_full)}"

        self._heading(self.input, "Input", "your drawing" if label is None else "held out")
        kind = "grey" if design.channels[0] == 1 else "R, G, B"
        self.below(self.input, f"{kind}\n{design.side}×{design.side}")
        self.below(self.stages[0][0].box, f"kernels\n{design.w}×{design.w}", 0)
        for s, (blocks, whole) in enumerate(zip(self.stages, wholes, strict=True)):
            self._heading(whole, f"Stage {s + 1}", counted(design.stage_parameters[s], s == 0))
            count, side = design.channels[s + 1], design.side >> s
            maps = f"{count} map{'s' * (count > 1)}"
            before, after = f"{side}×{side}", f"{side // 2}×{side // 2}"
            if s == 0 or apart:
                self.below(blocks[-2].box, f"{maps}\n{before}", 1.6 * GAP)
                self.below(blocks[-1].box, f"pooled\n{after}", 1.6 * GAP)
            else:
                self.below(whole, f"{maps}\n{before} → {after}", ARROW)
        self._heading(self.output, "Output φ", counted(design.head.parameters, False))

    def _heading(self, box: QRectF, title: str, note: str) -> None:
        line = QRectF(box.left(), 0, box.width(), 1.15 * self.em).adjusted(-self.em, 0, self.em, 0)
        if line.right() > self.width():
            line.adjust(line.right() - self.width(), 0, self.width() - line.right(), 0)
        self.words(line, title, "ink", 0.95, bold=True)
        self.words(line.translated(0, line.height()), note)

    def _bar(self, box: QRectF, share: float, chosen: bool) -> None:
        self.painter.fillRect(box, self.colour("panel"))
        filled = QRectF(box.left(), box.top(), box.width() * share, box.height())
        self.painter.fillRect(filled, self.colour("measured", 1 if chosen else 0.5))

    def _outputs(self, journey: ForwardPass) -> None:
        box, em = self.output, self.em
        if len(journey.outputs) == 1:
            line = QRectF(box.left(), box.center().y() - 0.6 * em, box.width(), 1.2 * em)
            self._bar(line, float(journey.outputs[0]), True)
            self.words(line.translated(0, -1.5 * em), "A red ring?", "ink", 1)
            text = f"φ = {journey.outputs[0]:.2f}"
            self.words(line.translated(0, 1.6 * em), text, "measured", 1.1, bold=True)
        else:
            pitch = min(box.height() / 10, 2.2 * em)
            for digit, share in enumerate(journey.outputs):
                top, chosen = box.center().y() + (digit - 5) * pitch, digit == journey.answer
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

    def _answer(self, journey: ForwardPass) -> None:
        box, em = self.output, self.em
        names = next(t.labels for t in TASKS.values() if t.outputs == len(journey.outputs))
        line = QRectF(box.left(), box.bottom() + 0.2 * em, box.width(), 1.15 * em)
        self.words(line, f"says {names[journey.answer]}", "ink", 1.05, bold=True)
        if journey.label is not None:
            right = journey.answer == journey.label
            text, role = ("✓ right", "yes") if right else (f"✗ it is {names[journey.label]}", "no")
            self.words(line.translated(0, line.height()), text, role)

    def field(self) -> tuple[QRectF, QRectF, str] | None:
        """The pixel under the pointer, the part of the input that reaches it, and both in words."""
        if self.shown is None or self.pointer is None:
            return None
        design, journey = self.shown.design, self.shown.journey
        for s, blocks in enumerate(self.stages):
            for block, maps, span in (
                (blocks[-2], journey.maps[s], 1),
                (blocks[-1], journey.pooled[s], 2),
            ):
                for tile, values in zip(block.tiles, maps, strict=True):
                    if (at := cell_at(tile, len(values), self.pointer)) is None:
                        continue
                    ends = [
                        receptive_field(i * span, (i + 1) * span - 1, s + 1, design.w) for i in at
                    ]
                    rows, columns = ((max(a, 0), min(b, design.side - 1)) for a, b in ends)
                    size = f"{rows[1] - rows[0] + 1}×{columns[1] - columns[0] + 1}"
                    return (
                        cells(tile, len(values), (at[0], at[0]), (at[1], at[1])),
                        cells(self.input, design.side, rows, columns),
                        f"value {number(float(values[at]), 2)}\nsees {size}",
                    )
        return None

    def _hovered(self) -> None:
        if found := self.field():
            pixel, seen, text = found
            self.mark(pixel)
            self.mark(seen)
            above = QRectF(self.input.topLeft() - QPointF(0, 2.7 * self.em), self.input.topRight())
            self.painter.fillRect(above.adjusted(0, 0, 0, -4), self.theme.colour("paper"))
            self.words(above, text, "second", bold=True)

    def point_at(self, pointer: QPointF | None) -> None:
        over = pointer is not None and self.input.contains(pointer)
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)
        super().point_at(pointer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.input.contains(event.position()):
            self.next_image.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.input.contains(event.position()):
            self.next_image.emit()
        else:
            event.ignore()


def _fit(count: int, width: float, height: float, largest: float) -> tuple[int, float]:
    """The columns and the pitch that give the largest tiles. A full last row is worth a little."""
    pitches = {
        columns: min(width / columns, height / ceil(count / columns), largest)
        for columns in range(1, count + 1)
    }
    columns = max(pitches, key=lambda c: pitches[c] * (0.8 if count % c else 1))
    return columns, pitches[columns]


def _grid(box: QRectF, count: int, columns: int, pitch: int) -> Block:
    rows, side = ceil(count / columns), pitch - max(round(pitch / 12), 2 + (pitch > 24))
    centres = (
        (index % columns - (columns - 1) / 2, index // columns - (rows - 1) / 2)
        for index in range(count)
    )
    x, y = round(box.center().x()) + 0.01, round(box.center().y()) + 0.01
    return Block(box, [square(x + i * pitch, y + j * pitch, max(side, 1)) for i, j in centres])
