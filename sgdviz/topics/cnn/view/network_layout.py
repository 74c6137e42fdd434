"""Where the tiles of each stage go in the picture of the network."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from PySide6.QtCore import QRectF

from sgdviz.maths.arrays import Array
from sgdviz.topics.cnn.view.painting import largest_tiles, square

# In ems:
ARROW = 1.4
GAP = 0.5
NARROWEST = 3.2  # a first-stage block is as wide as its caption
SHARED = 5.0  # a later stage's two blocks are as wide as one caption for both
POOLED, KERNEL = 0.6, 0.7  # the sides of these tiles, as shares of a map's


@dataclass(frozen=True)
class Block:
    """A grid of tiles, and the space that it takes."""

    box: QRectF
    tiles: list[QRectF]


def pooled_blocks(
    room: QRectF, channels: tuple[int, ...], largest: float, em: float
) -> list[list[Block]]:
    """One block for each stage: its pooled maps."""
    width = (room.width() - ARROW * em) / len(channels) - ARROW * em
    blocks = []
    pitch = largest * 1.3
    for s, count in enumerate(channels):
        left = room.left() + ARROW * em + s * (width + ARROW * em)
        columns, pitch = largest_tiles(count, width, room.height(), 0.82 * pitch)
        box = QRectF(left, room.top(), width, room.height())
        blocks.append([_grid(box, count, columns, int(pitch))])
    return blocks


def _block_widths(room: float, height: float, channels: tuple[int, ...], em: float) -> list[Array]:
    """Later maps have fewer pixels, and get less room. The first are as large as fits."""
    widths: list[Array] = []
    for first in range(max(int(min(height, 7 * em)), 4), 3, -1):
        widths = []
        for s, count in enumerate(channels):
            pitch = max(first * 0.68**s, 4)
            columns = ceil(count / max(height // pitch, 1))
            if count % columns and count % (columns + 1) == 0:
                columns += 1  # which fills the rows
            if s == 0:
                widths.append(np.maximum(columns * pitch * _shares(s), NARROWEST * em))
            else:
                widths.append(max(columns * pitch, SHARED * em / (1 + POOLED)) * _shares(s))
        if np.concatenate(widths).sum() <= room:
            break
    return widths


def _shares(s: int) -> Array:
    return np.array([KERNEL, 1, POOLED] if s == 0 else [1, POOLED])


def all_blocks(
    between: QRectF, channels: tuple[int, ...], largest: float, em: float
) -> list[list[Block]]:
    """Each stage's maps and its pooled maps. The first stage's kernels come before them."""
    arrows = len(channels) + 1
    room = between.width() - arrows * (ARROW + GAP) * em
    widths = _block_widths(room, between.height(), channels, em)
    total = np.concatenate(widths).sum()
    stretch = min(room / total, 1.25)
    arrow = ARROW * em + (room - stretch * total) / arrows
    stages: list[list[Block]] = []
    left = between.left()
    pitch = largest
    for s, count in enumerate(channels):
        left += arrow
        columns, pitch = largest_tiles(
            count, stretch * widths[s][-2], between.height(), 0.82 * pitch
        )
        stages.append([])
        for share, width in zip(_shares(s), widths[s], strict=True):
            box = QRectF(left, between.top(), stretch * width, between.height())
            stages[-1].append(_grid(box, count, columns, int(pitch * share)))
            left = box.right() + GAP * em
        left -= GAP * em
    return stages


def _grid(box: QRectF, count: int, columns: int, pitch: int) -> Block:
    rows = ceil(count / columns)
    gap = max(round(pitch / 12), 3 if pitch > 24 else 2)
    left = round(box.center().x()) + 0.01 - (columns - 1) / 2 * pitch
    top = round(box.center().y()) + 0.01 - (rows - 1) / 2 * pitch
    tiles = []
    for index in range(count):
        row, column = divmod(index, columns)
        tiles.append(square(left + column * pitch, top + row * pitch, max(pitch - gap, 1)))
    return Block(box, tiles)
