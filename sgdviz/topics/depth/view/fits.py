"""The contest's main picture: every run's fit, in a cell for each depth."""

from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from sgdviz.maths.arrays import Array
from sgdviz.topics.depth.picture import ROLES, DrawnNetwork, Entrant, Standings, median_run, role
from sgdviz.topics.depth.view.lit_unit import LitUnit
from sgdviz.topics.depth.view.shared import DEPTHS, ContestFrame, describe_entrant
from sgdviz.ui import geometry, strokes
from sgdviz.ui.overlays import Text
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.series import Curve
from sgdviz.ui.theme import Theme

GAP, HEAD = 0.14, 0.3  # beside and above a cell, which is 1 wide and 1 high
MOST_POINTS = 8000  # in all the runs' curves together
TRACED_POINTS = 256  # of a median run, in a close zoom
CLOSE_ZOOM = 0.6  # with less of a cell than this in view, the held-out points are too far apart
TURN, STRIDE = 0.2, 8  # a point is drawn after this much change of slope, or this many points


def bends(x: Array, y: Array) -> Array:
    """Which points of the curves y (…, points) are worth drawing: a ReLU fit is mostly straight."""
    slope = np.diff(y) / np.diff(x)
    turned = np.fmin(np.abs(np.diff(slope)), 2 * TURN).cumsum(axis=-1)  # the edge of a gap counts
    keep = np.ones(y.shape, bool)
    keep[..., 1:-1] = np.diff((turned / TURN).astype(int), prepend=0) > 0
    keep[..., ::STRIDE] = True
    return keep


class Threads(Curve):
    """Curves that are thinned already, so they go straight to the screen.

    Pale ones are plain pixels there, which is much quicker.
    """

    @cached_property
    def _screen_pen(self) -> QPen:
        if self.weight != "thin":
            return self.pen
        return QPen(QColor(self.canvas.theme.tint(self.role, self.pen.color().alphaF())), 0)

    def render(self) -> strokes.Drawing:
        canvas = self.canvas
        if canvas.printing:
            return super().render()
        xy = canvas.to_unit(*self.data)
        if canvas.options.x or canvas.options.y:
            xy = geometry.clipped(xy, slack=2)  # the painter clips what is nearer more quickly
        pen = QPen(self._screen_pen)
        if canvas.teaching:
            pen.setWidthF(1.5 * pen.widthF())
        lines = strokes.segments(canvas.to_pixels(xy), pen)

        def draw(painter: QPainter) -> None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.weight != "thin")
            lines(painter)

        return draw


class Name(Text):
    """A cell's heading, which drops its second part where the cell is too narrow."""

    words = ""
    cell_end = 1.0

    def render(self) -> strokes.Drawing:
        canvas = self.canvas
        room = (
            (self.cell_end - self.data[0].item()) * canvas.pixels()[0, 0] / np.ptp(canvas.shown[0])
        )
        # In a zoom, a heading that slid in from the right would name the wrong cell.
        room = min(room, (1 - canvas.to_unit(*self.data)[0, 0]) * canvas.pixels()[0, 0])
        self._font = canvas.theme.font(1.1 if canvas.teaching else 0.92)
        metrics = QFontMetricsF(self._font)
        choices = (self.words, self.words.partition(" · ")[0])
        self.text = next(
            (text for text in choices if metrics.horizontalAdvance(text) + 4 <= room), ""
        )
        return super().render()


class Fits(Plot):
    pointed = Signal(int)  # the drawn unit whose knot is under the pointer, or 0
    depth_chosen = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Every run's fit", "x")
        self.floors = self.curve("line", weight="thin")
        self.seeds = {name: Threads(self.canvas, name, "", "thin", opacity=0.5) for name in ROLES}
        self.targets = self.curve("truth", "target", "thin")
        self.targets.stays_in_legend = True
        self.middles = {name: Threads(self.canvas, name, "", "medium") for name in ROLES}
        self.lines = self.curve("theory", "best line", "medium")
        self.names = {depth: Name(self.canvas, role(depth), (0, 1), False) for depth in DEPTHS}
        self._entrants: tuple[Entrant, ...] = ()
        self._corners = np.empty((0, 2))  # the bottom left of each cell
        self._range = (0.0, 1.0)  # of the target's values, in a cell
        self.lit = LitUnit(self)
        self._drawn: tuple[DrawnNetwork, ...] = ()
        self._cells_cache = RedrawCache()
        self._marks_cache = RedrawCache()
        self._fits_cache = RedrawCache()
        # A pin keeps each depth's median run. All of its runs would hide the present ones.
        for curve in self.seeds.values():
            curve.pinnable = False
        self.hovered.connect(self._on_hover)
        self.clicked.connect(self._on_click)

    def draw(self, frame: ContestFrame) -> None:
        standings = frame.picture
        self._entrants = entrants = standings.entrants
        if self._cells_cache.changed(frame.settings):
            self._lay_out(standings)
        self._name_runs(frame)
        zoom = self.canvas.options.x
        if self._marks_cache.changed(frame.settings, zoom):
            self._mark_cells()
        if not self._fits_cache.changed(frame.settings, frame.step, zoom):
            return  # as in every frame of the tuning
        fits = np.array([entrant.fits for entrant in entrants])
        every = ceil(fits.size / MOST_POINTS)
        self._draw_runs(self.seeds, standings.x[::every], fits[..., ::every])
        if zoom and abs(zoom[1] - zoom[0]) < CLOSE_ZOOM:
            self._trace_medians(frame.settings.activation)
        else:
            medians = np.array([[entrant.fits[median_run(entrant.errors)]] for entrant in entrants])
            self._draw_runs(self.middles, standings.x, medians)

    def _draw_runs(self, curves: dict[str, Threads], x: Array, y: Array) -> None:
        """y is (cells, runs, points)."""
        heights = self._height(y)
        placed = self._placed(x, heights)
        keep = np.ones(placed.shape[1:], bool)
        keep[..., :-1] = bends(x, heights)
        cells = [
            points.reshape(2, -1).compress(kept.ravel(), axis=1)
            for points, kept in zip(placed.swapaxes(0, 1), keep, strict=True)
        ]
        self._set_cells(curves, cells)

    def _set_cells(self, curves: dict[str, Threads], cells: list[Array]) -> None:
        """Give each cell's points to the curve of its depth's colour."""
        roles = [role(entrant.depth) for entrant in self._entrants]
        for name, curve in curves.items():
            mine = [cell for cell, each in zip(cells, roles, strict=True) if each == name]
            curve.set(*(np.concatenate(mine, axis=1) if mine else ()))

    def _trace_medians(self, activation: str) -> None:
        """Work the median runs out afresh, over the part of each cell that is in view."""
        ends = np.array(self.visible_range()[0])
        cells = []
        for (left, bottom), entrant in zip(self._corners, self._entrants, strict=True):
            assert entrant.median_weights
            first, last = np.clip(ends - left, 0, 1)
            x = np.linspace(first, last, TRACED_POINTS if first < last else 0)
            y = DrawnNetwork.of(*entrant.median_weights, activation, x).output()
            cells.append(np.column_stack([[left + x, bottom + self._height(y)], [np.nan, np.nan]]))
        self._set_cells(self.middles, cells)

    def _mark_cells(self) -> None:
        """Give the part of each cell that is in view its heading and its ticks."""
        start, end = self.visible_range()[0]
        decade = 10 ** np.floor(np.log10((end - start) / 5))
        spacing = min(decade * next((n for n in (2, 5) if end - start <= 5 * n * decade), 10), 0.5)
        ticks = []
        for left in np.unique(self._corners[:, 0]):
            first, last = np.clip([start - left, end - left], 0, 1) / spacing
            places = spacing * np.arange(ceil(first), last + 1e-6) if first < last else ()
            ticks += [(left + x, f"{x:.12g}") for x in places]
        self.ticks(0, ticks)
        for text in self.names.values():
            text.clear()
        for (left, bottom), entrant in zip(self._corners, self._entrants, strict=True):
            if start < left + 1:
                name = self.names[entrant.depth]
                name.words = f"Depth {entrant.depth} · {entrant.parameters:,} parameters"
                name.cell_end = left + 1 + GAP / 2
                name.set(max(left, start), bottom + 0.98)

    def _name_runs(self, frame: ContestFrame) -> None:
        """The first depth's curves stand for all in the legend, and the rest hide with them."""
        medians_only = self.canvas.teaching and "seeds" in self.canvas.options.hide
        title = "The median run" if medians_only else "Every run's fit"
        self.set_title(title if frame.step else f"{title}, before training")
        first = role(frame.picture.entrants[0].depth)
        for curves, label in ((self.seeds, "runs"), (self.middles, "median run")):
            for colour, curve in curves.items():
                curve.label = label if colour == first and not medians_only else ""
                curve.follows = None if colour == first else curves[first]

    def _height(self, y: Array) -> Array:
        low, high = self._range
        share = (y - low) / (high - low)
        return np.where((share < 0) | (share > 1), np.nan, share)

    def _placed(self, x: Array, heights: Array) -> Array:
        """Each cell's curves, moved there and ended by a gap: (2, cells, curves, points + 1)."""
        left, bottom = self._corners.T[:, :, None, None]
        y = bottom + heights
        placed = np.full((2, *y.shape[:2], len(x) + 1), np.nan)
        placed[0, ..., :-1], placed[1, ..., :-1] = left + x, y
        return placed

    def _lay_out(self, standings: Standings) -> None:
        """All that training leaves as it is."""
        entrants = standings.entrants
        fine, target = standings.target
        columns = 1 if len(entrants) <= 3 else 2
        rows = ceil(len(entrants) / columns)
        across, up = 1 + GAP, 1 + HEAD * rows / 3 + 0.04
        row, column = np.divmod(np.arange(len(entrants)), columns)
        self._corners = np.column_stack([column * across, (rows - 1 - row) * up])
        self._range = low, high = padded(target, share=0.1)
        self.frame((0, columns * across - GAP + 0.02), (0, rows * up - 0.04))
        ends = [
            float(f"{y:.2g}") if abs(y) > 1e-3 * (high - low) else 0.0
            for y in (target.min(), target.max())
        ]
        named = [
            ((y - low) / (high - low), f"{y:g}".replace("-", "−")) for y in ends if low <= y <= high
        ]
        self.ticks(1, [(r * up + at, text) for r in range(rows) for at, text in named])

        def in_every_cell(curve: Curve, x: Array, heights: Array) -> None:
            keep = bends(x, heights) if len(x) > 3 else slice(None)
            curve.set(*self._placed(x[keep], heights[keep]).reshape(2, -1))

        in_every_cell(self.floors, np.array([0, 0, 1]), np.array([1, 0, 0]))
        in_every_cell(self.targets, fine, self._height(target))
        if standings.line is None:
            self.lines.clear()
        else:
            in_every_cell(self.lines, standings.x, self._height(standings.line))
        for colour in ROLES:
            # Even untrained, linear networks' fits would answer a lesson's question.
            self.seeds[colour].theory = self.middles[colour].theory = standings.line is not None

    def _cell_at(self, x: float, y: float) -> tuple[Entrant, float] | None:
        """The depth under a point, and the x within its cell."""
        for (left, bottom), entrant in zip(self._corners, self._entrants, strict=True):
            if 0 <= x - left <= 1 and 0 <= y - bottom <= 1:
                return entrant, x - left
        return None

    def reading(self, x: float, y: float) -> str:
        cell = self._cell_at(x, y)
        return describe_entrant(cell[0]) if cell and not self._drawn else ""

    def light(self, drawn: tuple[DrawnNetwork, ...], unit: int) -> None:
        """Units are counted through the networks drawn."""
        self._drawn = drawn
        hint = (
            "Click a depth to draw its network. Point at a corner of a drawn one to light its unit."
        )
        self.gesture_hint = hint if drawn else ""
        depths = [entrant.depth for entrant in self._entrants]
        for network in drawn:
            if lit := network.unit(unit):
                left, bottom = self._corners[depths.index(network.depth)]
                self.lit.show(lit, left, bottom, scaled=True)
                return
            unit -= len(network.z)
        self.lit.show(None)

    def _on_hover(self, at: tuple[float, float] | None) -> None:
        cell = self._cell_at(*at) if at else None
        self.pointed.emit(self._unit_at(cell[0].depth, cell[1]) if cell else 0)

    def _unit_at(self, depth: int, x: float) -> int:
        reach = self.theme.px(0.6) * np.ptp(self.canvas.shown[0]) / self.canvas.pixels()[0, 0]
        before = 0
        for network in self._drawn:
            if network.depth == depth and (unit := network.unit_with_knot_near(x, reach)):
                return before + unit
            before += len(network.z)
        return 0

    def _on_click(self, x: float, y: float, event: Any) -> None:
        if self._drawn and (cell := self._cell_at(x, y)):
            self.depth_chosen.emit(cell[0].depth)
