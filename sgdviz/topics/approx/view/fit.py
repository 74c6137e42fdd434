"""The main plot: the network over its target, with grips to drag and a pen to draw with."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal

from sgdviz.engine.report import subscript
from sgdviz.maths.arrays import Array
from sgdviz.topics.approx import editing
from sgdviz.topics.approx.view.shared import (
    ApproxFrame,
    across,
    put,
    traced_for,
    unit_with_knot_near,
)
from sgdviz.ui.geometry import fan
from sgdviz.ui.network_diagram.painter import LIT
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

NAMES = {"step": "step unit", "sigmoid": "sigmoid", "relu": "ReLU"}
MOST_GUIDES = 32
MARGIN = 0.02  # of the window, on each side, so that a knot or a level at its end is whole
_DRAG_KNOT = "Drag a knot's triangle to place it yourself. Point at a knot to light its unit."
_HINTS = {
    "even": _DRAG_KNOT,
    "optimal": _DRAG_KNOT,
    "manual": "Drag a knot's triangle, or a level's circle.",
    "trained": "Point at a knot to light its unit.",
    "drawn": "Drag across the plot to draw the target.",
}


def counted(frame: ApproxFrame) -> str:
    units = frame.settings.units
    words = f"{units} {NAMES[frame.settings.activation]}"
    if units > 1:
        words += "s"
    return f"{frame.picture.added} of {words}" if frame.picture.added < units else words


def _y_range(frame: ApproxFrame, short: bool) -> tuple[float, float]:
    p = frame.picture
    s = frame.settings
    room = min(s.tolerance, float(np.ptp(p.heights)))
    share = 0.2 if short else 0.1  # in a short plot the knots take more of it
    bottom, top = padded(p.heights - room, p.heights + room, share=share)
    if p.dots and s.method in ("even", "optimal"):  # a least-squares line can overshoot the points
        _, highest = padded(bottom, p.levels, share=0.01)
        top = float(np.clip(highest, top, top + 0.2 * (top - bottom)))
    return bottom, top


class Fit(Plot):
    pointed = Signal(int)  # the unit whose knot is under the pointer, or 0

    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        super().__init__(theme, "The network and its target", "x", "y")
        self.edit = edit
        self.outside = self.band("guide", "off the domain", 0.22)
        self.density = self.band("fourth", "density f", 0.25)
        self.guides = self.spans("line", weight="thin")
        self.tube = self.band("second", "w ± ε", 0.2)
        self.others = self.curve("measured", "other runs", "thin", opacity=0.5)
        self.others.stays_in_legend = True  # beside them it would name run 1 as well
        self.target = self.curve("truth", "target w", "medium")
        self.joins = self.curve("ghost", weight="thin", opacity=0.6)
        self.dots = self.points("truth", "data", size=0.36, opacity=0.75)
        self.sawtooth = self.curve("third", "with indicators", "medium")
        self.lit_guide = self.spans(LIT, weight="thin")  # under the network, which may step there
        self.network = self.curve("measured", "network y")
        self.misses = self.curve("no", "outside the tube")
        self.misses.stays_in_legend = True
        self.rival = self.curve("theory", weight="medium")
        self.knots = self.points("measured", "knots", "t1", 0.7)
        self.knot_grips = self.points("measured", "knots (drag)", "t1", 1.15, hollow=True)
        self.level_grips = self.points("measured", "levels (drag)", "o", 0.85, hollow=True)
        self.lit_curve = self.curve(LIT, weight="medium")
        self.lit_knot = self.points(LIT, symbol="t1", size=1.15)
        self.lit_name = self.text(LIT, (0, 0), boxed=True)
        for series in (
            self.density,
            self.tube,
            self.misses,
            self.guides,
            self.knot_grips,
            self.level_grips,
            self.lit_guide,
            self.lit_curve,
            self.lit_knot,
        ):
            series.pinnable = False
        self.guides.follows = self.knots
        self.is_short = False  # whether it has only half of its usual height
        self.takes_drags = False
        self._frame: ApproxFrame | None = None
        self._grips = np.empty((2, 0))  # the knots', and then the levels'
        self._held: tuple[ApproxFrame, int] | None = None
        self._pen: tuple[float, float] | None = None
        self.dragged.connect(self._on_drag)
        self.hovered.connect(self._on_hover)

    def draw(self, frame: ApproxFrame, lit: int = 0, own_curve: bool = False) -> None:
        """`own_curve` also draws what the lit unit adds, for when no other plot does."""
        self._frame = frame
        s = frame.settings
        title = counted(frame)
        if s.method == "trained":
            title += ", trained" if frame.step else ", before training"
        self.set_title(title)
        left, right = frame.picture.window
        margin = 0 if s.zoom_out else MARGIN * (right - left)
        across(self, frame, (left - margin, right + margin), s.axis_labels()[1])
        bottom, top = _y_range(frame, self.is_short)
        self.frame(y=(bottom, top))
        traced = replace(frame, picture=traced_for(self, frame))
        _, (bottom, top) = self.visible_range()
        self._draw_target(traced, bottom, top)
        self._draw_networks(traced)
        self._draw_knots(traced, bottom, top)
        self._draw_lit_unit(traced, lit, own_curve)
        self.gesture_hint = _HINTS["drawn" if s.data == "drawn" else s.method]

    def _draw_target(self, frame: ApproxFrame, bottom: float, top: float) -> None:
        p = frame.picture
        tolerance = frame.settings.tolerance
        x, w = p.target
        low, high = p.domain
        put(self.target, None if p.dots else p.target)
        put(self.dots, p.target if p.dots else None)
        put(self.joins, p.target if p.dots and len(x) <= 400 else None)
        if tolerance:
            inside = (x >= low) & (x <= high)
            self.tube.set(x[inside], w[inside] - tolerance, w[inside] + tolerance)
        else:
            self.tube.clear()
        if p.density:
            self.density.set(p.density[0], bottom, bottom + 0.22 * (top - bottom) * p.density[1])
        else:
            self.density.clear()
        left, right = p.window
        if low - left > 0.1 * (high - low) or right - high > 0.1 * (high - low):
            places = [min(left, low), low, low, high, high, max(right, high)]
            self.outside.set(places, bottom, [top, top, bottom, bottom, top, top])
        else:
            self.outside.clear()

    def _draw_networks(self, frame: ApproxFrame) -> None:
        p = frame.picture
        s = frame.settings
        trained = s.method == "trained"
        self.network.label = "run 1" if trained and s.runs > 1 else "network y"
        self.network.set(*p.network)
        self.rival.label = "constructed" if trained else "as A → ∞"
        staircase = None if s.tolerance or s.show == "network" else p.staircase
        put(self.rival, p.optimum or staircase)
        put(self.misses, p.outside_tube)
        put(self.sawtooth, p.sawtooth)
        put(self.others, fan(*p.others) if p.others else None)

    def _draw_knots(self, frame: ApproxFrame, bottom: float, top: float) -> None:
        p = frame.picture
        s = frame.settings
        added = p.knots[: p.added]
        if s.units <= MOST_GUIDES and s.method != "trained":
            self.guides.set(added, bottom, top)
        else:
            self.guides.clear()
        lift = 0.07 if self.is_short else 0.035
        feet = np.full(len(p.knots), bottom + lift * (top - bottom))
        edges = np.clip(np.concatenate([p.domain[:1], p.knots, p.domain[1:]]), *p.domain)
        level_x = edges[1:] if s.activation == "relu" else (edges[:-1] + edges[1:]) / 2
        level_y = np.clip(p.levels, bottom, top)
        self._grips = np.array([np.append(p.knots, level_x), np.append(feet, level_y)])
        self.knots.label = "knots" if s.method == "trained" else "knots (drag)"
        if s.method == "manual":
            self.knots.clear()
            self.knot_grips.set(p.knots, feet)
            self.level_grips.set(level_x, level_y)
        else:
            self.knots.set(added, feet[: p.added])
            self.knot_grips.clear()
            self.level_grips.clear()

    def _draw_lit_unit(self, frame: ApproxFrame, lit: int, own_curve: bool) -> None:
        for series in (self.lit_guide, self.lit_curve, self.lit_knot, self.lit_name):
            series.clear()
        if not lit:
            return
        p = frame.picture
        _, (bottom, top) = self.visible_range()
        knot = p.whole.knots[lit - 1]
        self.lit_guide.set(knot, bottom, top)
        self.lit_knot.set(knot, self._grips[1, 0])
        digits = 3 + max(
            int(np.log10(max(abs(knot), 1e-300) / (p.domain[1] - p.domain[0])) + 0.5), 0
        )
        self.lit_name.show(
            knot, top, f"knot d{subscript(lit)} = {knot:.{digits}g}".replace("-", "−")
        )
        if own_curve:
            # Only beside the curve: a legend that grew would move the plot under the pointer.
            self.lit_curve.label = f"what unit {lit} adds" if self.canvas.teaching else ""
            self.lit_curve.set(p.units[0][lit - 1], p.units[1][lit - 1])

    def _grip_at(self, x: float, y: float) -> int | None:
        """Knots can be dragged in any construction, which then becomes the user's own."""
        if self._frame is None or self._frame.settings.method == "trained":
            return None
        grips: Array = self._grips
        if self._frame.settings.method != "manual":
            grips = grips[:, : self._frame.picture.added]
        if not grips.size:
            return None
        here = self.canvas.to_unit(np.array([x]), np.array([y]))
        distance = np.hypot(*((self.canvas.to_unit(*grips) - here) * self.canvas.pixels()))
        return int(distance.argmin()) if distance.min() <= self.theme.px(0.9) else None

    def _on_hover(self, at: tuple[float, float] | None) -> None:
        if self._frame is None or self._held:
            return
        shapes = Qt.CursorShape
        grip = self._grip_at(*at) if at else None
        # Any other drag moves the view, so no drag can change a formula or imported points.
        self.takes_drags = grip is not None or self._frame.settings.data == "drawn"
        self.pointed.emit(unit_with_knot_near(self, self._frame, at[0]) if at else 0)
        shape = shapes.CrossCursor if self._frame.settings.data == "drawn" else shapes.ArrowCursor
        self.canvas.viewport().setCursor(shape if grip is None else shapes.OpenHandCursor)

    def _on_drag(self, x: float, y: float, event: Any) -> None:
        if self._frame is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if event.isStart():
            start = self.canvas.data_at(event.buttonDownScenePos())
            grip = self._grip_at(*start)
            self._held = None if grip is None else (self._frame, grip)
            self._pen = start if grip is None and self._frame.settings.data == "drawn" else None
        if self._held:
            frame, grip = self._held
            s, p = frame.settings, frame.picture
            if grip < s.units:
                self.edit(**editing.drag_knot(s, p, grip, x))
            else:
                self.edit(**editing.drag_level(s, p, grip - s.units, y))
        elif self._pen:
            start = self._pen
            self._pen = (x, y)
            self.edit(sketch=lambda settings: editing.stroke(settings, start, (x, y)))
        if event.isFinish():
            self._held = self._pen = None
