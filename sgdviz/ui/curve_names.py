"""Writing each curve's name beside it, where it hides the least."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from sgdviz.maths.arrays import Array
from sgdviz.ui import geometry, strokes
from sgdviz.ui.canvas import Canvas
from sgdviz.ui.overlays import Handle, Text
from sgdviz.ui.series import Curve, Points, Series
from sgdviz.ui.theme import PINS

_TYPE_SIZE, _CELL = 1.1, 0.25  # in ems
_NEAR = 1.2  # ems within which a name might be taken for another curve's
_LARGE_MARKER = 1.2  # ems above which a name keeps off the whole marker, not only its centre
_GAPS = (0.3, 0.6, 1.0)  # between a name and its curve, in ems
# A name's centre, from a point of its curve, in half-widths and half-heights. Down is positive.
_SIDES = np.array([(-1, -1), (0, -1), (1, -1), (-1, 1), (0, 1), (1, 1), (1, 0), (-1, 0)])
_MOST_HIDDEN = 3.5  # cells of bold line that a name may cover: less than one crossing
_TAKEN = 1e4  # the ink of a cell that no name may cover


@dataclass(frozen=True)
class CurveName:
    curve: Curve
    text: str
    bold: bool = False


class _Ink:
    """How much is drawn in each cell of a grid over the plot."""

    def __init__(self, canvas: Canvas) -> None:
        self.cell = _CELL * canvas.theme.em
        self.cells = np.zeros(
            np.ceil(np.array([canvas.width(), canvas.height()]) / self.cell + 1).astype(int)
        )

    def _index(self, xy: Array) -> Array:
        return np.clip(xy / self.cell, 0, np.array(self.cells.shape)[:, None] - 1).astype(int)

    def add_points(self, xy: Array, weight: float) -> None:
        x, y = self._index(xy)
        self.cells[x, y] = np.maximum(self.cells[x, y], weight)

    def add_box(self, box: QRectF) -> None:
        corners = np.array([[box.left(), box.right()], [box.top(), box.bottom()]])
        (left, right), (top, bottom) = self._index(corners)
        self.cells[left : right + 1, top : bottom + 1] = _TAKEN

    def under(self, centres: Array, halves: Sequence[Array]) -> list[Array]:
        """The ink in boxes about these centres (2, n), for each half-size (2, 1)."""
        sums = np.pad(self.cells.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
        totals = []
        for half in halves:
            left, top = self._index(centres - half)
            right, bottom = self._index(centres + half) + 1
            totals.append(
                sums[right, bottom] - sums[left, bottom] - sums[right, top] + sums[left, top]
            )
        return totals


def _pixels_of(series: Series) -> Array:
    """Points (2, n) all along what is in view of a curve, or the markers of any other series."""
    canvas = series.canvas
    xy = canvas.to_unit(*(series.polyline() if isinstance(series, Curve) else series.data))
    if isinstance(series, Curve) and xy.shape[1] > 1:
        line = canvas.to_pixels(geometry.clipped(xy))
        length = geometry.ink(line) if line.shape[1] > 1 else 0
        if length > 1:
            spacing = max(_CELL * canvas.theme.em, length / 5000)
            return geometry.dashes(line, 0, spacing)[:, :2].T
    return canvas.to_pixels(xy[:, (np.abs(xy - 0.5) <= 0.51).all(axis=0)])


def _weight(series: Series) -> float:
    if series.role in ("guide", "line"):
        return 0.005
    return 0.04 if isinstance(series, Curve) and series.weight == "thin" else 1.0


def name_curves(
    canvas: Canvas, names: Sequence[CurveName], drawn: Sequence[Series], covered: Sequence[QRectF]
) -> list[CurveName]:
    """Write what names there is room for, earlier ones first, and return those."""
    if not names:
        canvas.set_foreground(strokes.nothing, [])
        return []
    theme, ink = canvas.theme, _Ink(canvas)
    pixels = {s: _pixels_of(s) for s in drawn if isinstance(s, Curve | Points | Handle)}
    for series, xy in pixels.items():
        ink.add_points(xy, _weight(series))
        if not isinstance(series, Curve) and xy.shape[1] == 1:
            left, top = xy[:, 0] - theme.em / 2
            ink.add_box(QRectF(left, top, theme.em, theme.em))
        if isinstance(series, Points) and series.diameter > _LARGE_MARKER * theme.em:
            for left, top in xy.T - series.diameter / 2:
                ink.add_box(QRectF(left, top, series.diameter, series.diameter))
    for box in [*covered, *(s.box for s in drawn if isinstance(s, Text) and s.box)]:
        ink.add_box(box)
    placed: list[tuple[CurveName, QRectF, QFont]] = []
    for name in names:
        font = theme.font(_TYPE_SIZE, name.bold)
        size = QFontMetricsF(font).size(0, name.text)
        half = np.array([[size.width()], [0.85 * size.height()]]) / 2
        centre = _best_place(name.curve, pixels[name.curve], half, ink)
        if centre is not None:
            box = QRectF(*(centre - half[:, 0]), *(2 * half[:, 0]))
            ink.add_box(box.adjusted(-theme.em / 2, -2, theme.em / 2, 2))
            placed.append((name, box, font))

    has_backdrop = any(_weight(series) < 1 for series in pixels)  # of thin lines

    def draw(painter: QPainter) -> None:
        for name, box, font in placed:
            if has_backdrop:
                painter.fillRect(box, theme.colour("paper", 0.6))
            painter.setFont(font)
            painter.setPen(theme.colour(_text_role(name.curve.role)))
            metrics = QFontMetricsF(font)
            baseline = box.center().y() + (metrics.ascent() - metrics.descent()) / 2
            painter.drawText(QPointF(box.left(), baseline), name.text)

    canvas.set_foreground(draw, [box for _, box, _ in placed])
    return [name for name, _, _ in placed]


def _text_role(role: str) -> str:
    """Pale lines make unreadable words."""
    return "muted" if role in (*PINS, "guide", "line") else role


def _best_place(curve: Curve, along: Array, half: Array, ink: _Ink) -> Array | None:
    """Measurements are named late and above, and predictions early and below."""
    canvas, count = curve.canvas, along.shape[1]
    em, area = canvas.theme.em, canvas.area
    lowest = np.array([[area.left()], [area.top()]]) + half + 0.3 * em * np.array([[1], [0]])
    highest = np.array([[area.right()], [area.bottom()]]) - half - 2
    if count == 0 or (lowest > highest).any():
        return None
    stride = 6 * 2 ** int(np.log2(max(count / 300, 1)))  # so the places stay put as a curve grows
    point, side, gap = (
        grid.ravel() for grid in np.meshgrid(np.arange(0, count, stride), range(len(_SIDES)), _GAPS)
    )
    sides = _SIDES[side].T
    outward = sides * np.array([np.where(sides[1] == 0, 1.5, 0), np.ones(len(gap))])
    centres = np.clip(along[:, point] + sides * half + outward * gap * em, lowest, highest)
    hidden, near = ink.under(centres, [half + 1, half + _NEAR * em])
    own = _Ink(canvas)
    own.add_points(along, _weight(curve))
    (own_near,) = own.under(centres, [half + _NEAR * em])
    progress = point / count
    if curve.theory:
        preference = 2 * np.abs(progress - 0.3) + (sides[1] < 0)
    else:
        preference = 4 * (1 - progress) + (sides[1] > 0)
    crowding = np.minimum(near - own_near, 60)  # by other curves, whose name it might seem to be
    cost = 3 * hidden + 0.2 * crowding + preference + 2.5 * gap
    best = int(np.where(hidden <= _MOST_HIDDEN, cost, np.inf).argmin())
    return centres[:, best] if hidden[best] <= _MOST_HIDDEN else None
