"""Where the network's units and edges go in its drawing, and how they are painted."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from sgdviz.maths.arrays import Array
from sgdviz.topics.minerals.picture import Wiring
from sgdviz.topics.minerals.view.map_colours import RAMP
from sgdviz.topics.minerals.view.map_plot import Unit
from sgdviz.ui.edges import edge_pen
from sgdviz.ui.theme import Theme

Edge = tuple[int, int, int]  # the layer and unit that it feeds, and the index of its source
MOST_EDGES = 48  # drawn between two layers, besides those of the unit last pointed at
FEW_EDGES = 100  # in all. More are drawn with a hairline, which is far quicker.


@dataclass(frozen=True)
class NetworkLayout:
    """A layer is one column. One too tall for that is a block of rows, inside a frame."""

    sizes: tuple[int, ...]
    left: float
    top: float
    width: float
    height: float
    largest: float  # the side of a unit's map

    @property
    def pitch(self) -> float:
        return self.width / (len(self.sizes) - 0.3)

    def middle(self, l: int) -> float:
        return self.left + self.pitch * (l - 0.65)

    def _fit(self, units: int) -> tuple[float, int]:
        """The side of a unit's map, and how many stand in a row."""

        def side(columns: int) -> float:
            rows = ceil(units / columns)
            widest = (0.46 + 0.06 * columns) * self.pitch / columns
            return min(self.largest, 0.9 * self.height / rows, widest)

        columns = 1 if side(1) >= self.largest / 5 else max((1, 2, 3, 4), key=side)
        return max(side(columns), 2.0), columns

    @cached_property
    def boxes(self) -> dict[int, Array]:
        """For each layer, (units, 3): the centre and the side of every unit's map."""
        boxes = {}
        for l, units in enumerate(self.sizes, start=1):
            side, columns = self._fit(units)
            row, column = np.divmod(np.arange(units), columns)
            step = min(1.35 * side, (self.height - side) / max(row[-1], 1))
            if columns > 1:
                step = min(step, int(side) + 1)
            x = self.middle(l) + (column - (columns - 1) / 2) * (int(side) + 1)
            y = self.top + self.height / 2 + (row - row[-1] / 2) * step
            boxes[l] = np.column_stack([x, y, np.full(units, side)])
        return boxes

    def block(self, l: int) -> QRectF | None:
        """The frame round a layer that has several units in a row."""
        x, y, side = self.boxes[l].T
        if not np.ptp(x):
            return None
        half = side[0] / 2 + 4
        return QRectF(
            QPointF(x.min() - half, y.min() - half), QPointF(x.max() + half, y.max() + half)
        )

    def rect(self, l: int, index: int) -> QRectF:
        x, y, side = self.boxes[l][index].tolist()
        return QRectF(round(x - side / 2), round(y - side / 2), int(side), int(side))

    def lines(self, l: int, units: Array, sources: Array) -> Array:
        """(edges, 4): the two ends of each edge."""
        before = self.boxes[l - 1]
        after = self.boxes[l]
        start = before[:, 0].max() + before[0, 2] / 2
        end = after[:, 0].min() - after[0, 2] / 2
        return np.column_stack(np.broadcast_arrays(start, before[sources, 1], end, after[units, 1]))

    def unit_at(self, point: QPointF) -> Unit | None:
        for l, boxes in self.boxes.items():
            inside = (np.abs(boxes[:, :2] - point.toTuple()) <= boxes[:, 2:] / 2).all(axis=1)
            if inside.any():
                return l, int(inside.argmax())
        return None

    def edge_at(self, point: QPointF, wiring: Wiring, focus: Unit | None) -> Edge | None:
        for l, W in wiring.W.items():
            units, sources = shown_edges(l, W, focus)
            x0, y0, x1, y1 = self.lines(l, units, sources).T
            if x0[0] < point.x() < x1[0]:
                across = (x1 - x0) * (point.y() - y0) - (y1 - y0) * (point.x() - x0)
                distance = np.abs(across) / np.hypot(x1 - x0, y1 - y0)
                nearest = int(distance.argmin())
                if distance[nearest] <= 5:
                    return l, int(units[nearest]), int(sources[nearest])
        return None


def shown_edges(l: int, W: Array, focus: Unit | None) -> tuple[Array, Array]:
    """The units and sources of the edges drawn into a layer: all, if they are not too many."""
    if W.size > MOST_EDGES and focus and focus[0] in (l, l - 1):
        chosen = np.zeros(W.shape, bool)
        if focus[0] == l:
            chosen[focus[1], :] = True
        else:
            chosen[:, focus[1]] = True
        units, sources = np.nonzero(chosen)
        return units, sources
    strongest = np.argsort(np.abs(W), axis=None, kind="stable")[-MOST_EDGES:]
    return np.divmod(strongest, W.shape[1])


def paint_edges(
    painter: QPainter, theme: Theme, plan: NetworkLayout, wiring: Wiring, focus: Unit | None
) -> None:
    """Width shows a weight's size; among many edges, darkness does."""
    few = sum(min(W.size, MOST_EDGES) for W in wiring.W.values()) <= FEW_EDGES
    most = max(W.size for W in wiring.W.values())
    thickest = theme.stroke(6 if most <= 16 else 3 if most <= 32 else 1.8)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for l, W in wiring.W.items():
        units, sources = shown_edges(l, W, focus)
        weights = W[units, sources]
        lines = plan.lines(l, units, sources)
        size = np.abs(weights) / (np.abs(weights) + (2 if few else 0.6))
        grades = np.ceil(12 * size).astype(int) * np.where(weights > 0, 1, -1)
        for grade in np.unique(grades[grades != 0]).tolist():
            share = abs(grade) / 12
            width = max(thickest * share, 1) if few else 1
            opacity = min(0.15 + 1.6 * share, 0.8) if few else 0.05 + 0.75 * share
            painter.setPen(edge_pen(theme, grade > 0, width, opacity))
            painter.drawLines([QLineF(*line) for line in lines[grades == grade].tolist()])


@cache
def _colours(theme: Theme) -> Array:
    return (
        theme.ramp(*RAMP).astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32) | 255 << 24
    )


def paint_units(painter: QPainter, theme: Theme, plan: NetworkLayout, wiring: Wiring) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(theme.colour("muted"), theme.stroke(1.2)))
    painter.setBrush(theme.colour("panel"))
    for l in wiring.maps:
        if block := plan.block(l):
            painter.drawRoundedRect(block, 4, 4)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for l, maps in wiring.maps.items():
        side = plan.boxes[l][0, 2]
        every = max(int(maps.shape[1] / (1.5 * side)), 1)
        smooth = side > 2 * maps.shape[1]  # a smaller map has no blocks to smooth away
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, bool(smooth))
        colours = _colours(theme).take(maps[:, ::-every, ::every])
        pixels = ceil(maps.shape[1] / every)
        image = QImage(colours.data, pixels, len(maps) * pixels, QImage.Format.Format_RGB32)
        rects = [plan.rect(l, index) for index in range(len(maps))]
        for index, rect in enumerate(rects):
            painter.drawImage(rect, image, QRectF(0, index * pixels, pixels, pixels))
        painter.setPen(QPen(theme.colour("muted" if side > 1.5 * theme.em else "guide"), 1))
        painter.drawRects(rects)


def paint_mark(painter: QPainter, theme: Theme, rect: QRectF, dead: bool) -> None:
    """A dead unit is crossed out, and a saturated one has a heavy frame."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    width = min(theme.stroke(2 if dead else 3), rect.width() / 6)
    painter.setPen(QPen(theme.colour("no" if dead else "third"), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if dead:
        painter.drawLine(rect.topLeft(), rect.bottomRight())
        painter.drawLine(rect.topRight(), rect.bottomLeft())
    else:
        painter.drawRect(rect)
