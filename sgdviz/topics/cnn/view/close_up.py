"""A few pictures of the trained network, side by side and as large as they fit."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Signal
from PySide6.QtGui import QMouseEvent

from sgdviz.engine.report import number, percent
from sgdviz.maths.arrays import Array
from sgdviz.topics.cnn.forward_pass import field_on_input
from sgdviz.topics.cnn.photo_maps import Pixel
from sgdviz.topics.cnn.picture_names import NetworkPicture
from sgdviz.topics.cnn.view.accuracy import TrainingFrame
from sgdviz.topics.cnn.view.painting import (
    Painting,
    cell_at,
    cells,
    coloured,
    kernel_colours,
    largest_tiles,
    map_colours,
    natural,
    signed,
    square,
)
from sgdviz.ui.theme import Theme

_GAP = 1.8  # between pictures, in ems
_KERNEL = 0.42  # the side of a kernel that stands beside its map, as a share of the map's
_TITLES = {"sum": "sum", "maps": "map", "pooled": "pooled map"}


@dataclass(frozen=True)
class _Tiles:
    """One picture, or all those of one kind in a stage."""

    picture: NetworkPicture
    title: str
    note: str
    rgb: Array  # (tiles, rows, columns, 3)
    values: Array | None = None  # (tiles, rows, columns)
    kernels: Array | None = None  # RGB, to stand beside the tiles


def _of_the_image(theme: Theme, frame: TrainingFrame, picture: NetworkPicture) -> _Tiles:
    passed = frame.picture.journey
    evidence = frame.picture.evidence
    names = passed.label_names
    answer = names[passed.answer]
    image = natural(theme, passed.image[None])
    if picture.kind == "input" or evidence is None:
        side = len(passed.image)
        note = f"{side}×{side}"
        if evidence is not None or (frame.step and frame.settings.pictures == ("input",)):
            note = f"says “{answer}”: {percent(passed.confidence, 0)}"
        return _Tiles(picture, "Input", note, image, passed.image.mean(axis=-1)[None])
    if picture.kind == "evidence":
        # A faint copy of the image shows where the evidence lies.
        colours = coloured(
            evidence.weight[None], signed(theme), 0.7 * np.abs(evidence.weight).max()
        )
        rgb = (0.87 * colours + 0.13 * image).astype(np.uint8)
        return _Tiles(picture, f"Evidence for “{answer}”", "", rgb, evidence.weight[None])
    chance = percent(evidence.erased_confidence, 0)
    note = f"says “{answer}”: {chance}"
    if evidence.erased_answer != passed.answer:
        note = f"says “{names[evidence.erased_answer]}” (“{answer}”: {chance})"
    title = "Evidence erased"
    return _Tiles(picture, title, note, natural(theme, evidence.erased[None]))


def _of_a_stage(theme: Theme, frame: TrainingFrame, picture: NetworkPicture) -> _Tiles:
    kind, s, chosen = picture
    passed = frame.picture.journey
    which = slice(chosen - 1, chosen) if chosen else slice(None)
    title = f"Stage {s}, {_TITLES.get(kind, 'map')} {chosen}" if chosen else f"Stage {s}"
    if kind == "kernels":
        K = frame.picture.kernels[s - 1][which]
        values = K.reshape(-1, *K.shape[2:])
        if s == 1 and not chosen:
            return _Tiles(picture, title, "kernels", kernel_colours(theme, K))
        note = "kernel" if len(values) == 1 else f"{len(values):,} kernels"
    elif kind == "filtered":
        values = frame.picture.enlarged_terms[picture]
        note = "the filtered channels that it adds up"
    else:
        stack = {"sum": passed.sums, "maps": passed.maps, "pooled": passed.pooled}[kind]
        values = stack[s - 1][which]
        side = values.shape[1]
        note = f"{side}×{side}"
        if len(values) > 1:
            note = f"{len(values)} {_TITLES[kind]}s of {note}"
    if kind in ("kernels", "filtered"):
        return _Tiles(picture, title, note, coloured(values, signed(theme)), values)
    return _Tiles(picture, title, note, map_colours(theme, values), values)


def _gather(theme: Theme, frame: TrainingFrame, names: tuple[str, ...]) -> list[_Tiles]:
    """The first stage's kernels go beside its maps, if both are asked for."""
    pictures = [NetworkPicture.named(name) for name in names]
    kernels, maps = NetworkPicture("kernels", 1), NetworkPicture("maps", 1)
    paired = kernels in pictures and maps in pictures
    groups = []
    for picture in pictures:
        if not picture.stage:
            groups.append(_of_the_image(theme, frame, picture))
        elif paired and picture == maps:
            beside = kernel_colours(theme, frame.picture.kernels[0])
            alone = _of_a_stage(theme, frame, picture)
            groups.append(replace(alone, note="each kernel, and its map", kernels=beside))
        elif not (paired and picture == kernels):
            groups.append(_of_a_stage(theme, frame, picture))
    return groups


def _grid(width: float, height: float, count: int, aspect: float) -> tuple[list[QRectF], QSizeF]:
    """The largest squares that fit, each at the right of a cell `aspect` times as wide as high."""
    columns, pitch = largest_tiles(count, width / aspect, height)
    side = max(pitch if count == 1 else 0.93 * pitch, 1)
    boxes = []
    for index in range(count):
        row, column = divmod(index, columns)
        x = (column + 1) * pitch * aspect - pitch / 2
        boxes.append(square(x, (row + 0.5) * pitch, side))
    return boxes, QSizeF(columns * pitch * aspect, ceil(count / columns) * pitch)


class CloseUp(Painting):
    usual_size = (34.0, 16.0)
    picture_chosen = Signal(str)  # the one that was double-clicked, or nothing

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name, "Point at a pixel to read its value.")
        self.frame: TrainingFrame | None = None
        self.boxes: list[list[QRectF]] = []  # of each picture's tiles
        self._groups: list[_Tiles] = []

    def display(self, frame: TrainingFrame, names: tuple[str, ...]) -> None:
        self.frame = frame
        self._groups = _gather(self.theme, frame, names)
        self.update()

    def _lay_out(self) -> None:
        em = self.em
        room = QRectF(self.rect()).adjusted(4, 1.6 * em, -4, -1.6 * em)
        shares = [1.0 if len(group.rgb) == 1 else 2.6 for group in self._groups]
        gaps = _GAP * em * (len(shares) - 1)
        unit = (room.width() - gaps) / sum(shares)
        grids = []
        for group, share in zip(self._groups, shares, strict=True):
            aspect = 1 if group.kernels is None else 1.15 + _KERNEL
            grids.append(_grid(unit * share, room.height(), len(group.rgb), aspect))
        left = room.center().x() - (sum(size.width() for _, size in grids) + gaps) / 2
        self.boxes = []
        for boxes, size in grids:
            top = room.center().y() - size.height() / 2
            self.boxes.append([box.translated(round(left), round(top)) for box in boxes])
            left += size.width() + _GAP * em

    def _pointed(self, point: QPointF | None) -> tuple[_Tiles, int, Pixel] | None:
        """A picture, which of its tiles, and the pixel."""
        for group, boxes in zip(self._groups, self.boxes, strict=False):
            for index, box in enumerate(boxes):
                if at := cell_at(box, group.rgb.shape[1], point):
                    return group, index, at
        return None

    def _chosen(self, frame: TrainingFrame) -> tuple[_Tiles, int, Pixel] | None:
        """The same for the `pixel` setting, if its map is in view."""
        s, chosen = frame.settings.chosen_map
        pixel = frame.settings.pixel
        if not pixel:
            return None
        for group in self._groups:
            if group.picture in (("maps", s, 0), ("maps", s, chosen)):
                return group, 0 if group.picture.map else chosen - 1, (pixel[0] - 1, pixel[1] - 1)
        return None

    def paint(self) -> None:
        if self.frame is None:
            return
        self._lay_out()
        notes = {group.picture: group.note for group in self._groups}
        wholes = []
        for group, boxes in zip(self._groups, self.boxes, strict=True):
            self.tiles(boxes, group.rgb)
            drawn = list(boxes)
            if group.kernels is not None:
                side = _KERNEL * boxes[0].width()
                beside = [square(box.left() - 0.6 * side, box.center().y(), side) for box in boxes]
                self.tiles(beside, group.kernels)
                drawn += beside
            wholes.append(reduce(QRectF.united, drawn))
        if found := self._pointed(self.pointer) or self._chosen(self.frame):
            notes |= self._mark_pixel(self.frame, *found)
        for group, whole in zip(self._groups, wholes, strict=True):
            self.above(whole, group.title, _GAP - 0.3)
            self.below(whole, notes[group.picture], _GAP - 0.3, "ink")
        for left, right in pairwise(wholes):
            self.link(left.right(), right.left(), self.height() / 2)

    def _mark_pixel(
        self, frame: TrainingFrame, group: _Tiles, index: int, pixel: Pixel
    ) -> dict[NetworkPicture, str]:
        """Marks the pixel and what it sees, and returns the notes that describe them."""
        design = frame.picture.design
        boxes = {tiles.picture: own for tiles, own in zip(self._groups, self.boxes, strict=True)}
        i, j = pixel
        self.mark(cells(boxes[group.picture][index], group.rgb.shape[1], (i, i), (j, j)))
        notes = {}
        if group.values is not None and self.pointer is not None:
            value = number(float(group.values[index, i, j]), 2)
            notes[group.picture] = f"row {i + 1}, column {j + 1}: {value}"
        kind, s, _ = group.picture
        image = NetworkPicture("input")
        if s and kind != "kernels" and image in boxes:
            rows = field_on_input(i, s, design.w, design.side, kind == "pooled")
            columns = field_on_input(j, s, design.w, design.side, kind == "pooled")
            self.mark(cells(boxes[image][0], design.side, rows, columns))
            notes[image] = f"the pixel sees {rows[1] - rows[0] + 1}×{columns[1] - columns[0] + 1}"
        return notes

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """It chooses one tile of several."""
        found = self._pointed(event.position())
        if found is None or sum(map(len, self.boxes)) == 1:
            self.picture_chosen.emit("")
            return
        group, index, _ = found
        picture = group.picture
        if picture.stage and not picture.map:
            maps = self.frame.picture.design.channels[picture.stage] if self.frame else 1
            picture = picture._replace(map=index * maps // len(group.rgb) + 1)
        self.picture_chosen.emit(str(picture))
