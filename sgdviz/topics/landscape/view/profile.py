"""With one weight: the curve of g, with the runs on it."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.topics.landscape.terrain import MOST_MINIMA, Terrain
from sgdviz.topics.landscape.theory import WITH_VELOCITY
from sgdviz.topics.landscape.view.arrows import Arrows
from sgdviz.topics.landscape.view.shared import (
    DESCENT,
    MOST_DOTS,
    LandscapeFrame,
    Move,
    draws_descent,
    method_name,
    minimum_name,
)
from sgdviz.ui.plane import WeightPlot
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme

_RISE = 0.025  # the share of the plot's height by which each older hop is drawn higher
# Each run floats at its own height above the curve, so that a crowd looks like one.
_FLOAT = 0.015 + 0.09 * (np.arange(MOST_DOTS) * 0.618034 % 1)


def _heights_to_show(terrain: Terrain, at_start: float) -> tuple[float, float]:
    """The minima, the barriers between them and the start, but not the whole of the walls."""
    finite = terrain.heights[np.isfinite(terrain.heights)]
    usual_low, usual_high = np.quantile(np.append(finite, at_start), [0.02, 0.9])
    low = min([usual_low, at_start, *(minimum.cost for minimum in terrain.minima)])
    barriers = terrain.heights[np.flatnonzero(np.diff(terrain.basins))]
    wanted = max([at_start, *barriers[barriers <= usual_high]])
    if not terrain.minima:
        wanted = max(wanted, low + (usual_high - low) / 2)
    elif len(terrain.minima) == 1:
        wanted = max(wanted, np.quantile(finite, 0.4))
    rise = wanted - low if wanted > low else max(abs(low), 1.0)
    return float(low - 0.4 * rise), float(low + 2 * rise)


class Profile(WeightPlot):
    is_wide = True

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The runs on the cost g", "θ", "g")
        self.gesture_hint = "Drag the start."
        self.ground = self.band("guide", opacity=0.35)
        self.g = self.curve("truth")
        self.valley = self.points("truth", "minima", size=0.45)
        self.stopped = self.points("no", "left from here", "x", 0.6, opacity=0.6)
        self.cloud = self.points("measured", "SGD", size=0.36, opacity=0.5)
        self.averages = self.points("third", "averages", "s", 0.36, opacity=0.5)
        self.path = self.curve("ink", "one run", "thin")
        self.head = self.points("ink", size=0.55)
        self.names = [self.text("truth", (0.5, -0.55)) for _ in range(MOST_MINIMA)]
        self.start_name = self.text(anchor=(0.5, 1.55), boxed=True)
        self.descent = self.points("second", DESCENT, "d", 1.7)
        self.arrows = Arrows(self)
        self.start = self.handle("ink", lambda x, _: move((x,)), size=0.8)
        self._handles = (self.start,)
        self.head.follows = self.path
        self.start.follows = self.g
        for part in (self.ground, *self.names):
            part.follows = self.g
        self.descent.pinnable = self.cloud.pinnable = self.averages.pinnable = False
        self._frame_cache, self._curve_cache = RedrawCache(), RedrawCache()

    def draw(self, frame: LandscapeFrame) -> None:
        s, picture = frame.settings, frame.picture
        now = picture.now
        terrain = now.terrain
        if self._frame_cache.changed(terrain, s.start, self.dragging()) and not self.dragging():
            at_start = float(terrain.cost.g(np.array(s.start)))
            self.frame(tuple(terrain.box[0]), _heights_to_show(terrain, at_start))
        across, (bottom, top) = self.visible_range()
        if self._curve_cache.changed(terrain, across, bottom, top):
            self._draw_curve(terrain, across, bottom, top)
        self._draw_runs(frame, bottom, top)
        self._draw_first_run(frame, top - bottom)
        if draws_descent(s):
            descent = picture.history["descent_theta"][-1]
            self.descent.set(descent, self._on_curve(descent))
        else:
            self.descent.clear()
        for index, name in enumerate(self.names):
            if index < len(terrain.minima):
                minimum = terrain.minima[index]
                name.show(minimum.theta[0], minimum.cost, minimum_name(now, index))
            else:
                name.clear()
        at_start = float(self._on_curve(np.array(s.start))[0])
        self.start.set(s.start[0], at_start)
        is_clear = now.step == 0 or not now.is_random
        self.start_name.show(s.start[0], at_start, "start (drag)" if is_clear else "")

    def _on_curve(self, theta: Array) -> Array:
        """The height of the curve as it is drawn, which is far cheaper than g itself."""
        places, heights = self.g.data
        known = np.isfinite(heights)
        if not known.any():
            return np.full(theta.shape, np.nan)
        return np.interp(theta, places[known], heights[known])

    def _draw_runs(self, frame: LandscapeFrame, bottom: float, top: float) -> None:
        s, picture = frame.settings, frame.picture
        now = picture.now
        theta, inside = now.theta[0, :MOST_DOTS], now.inside[:MOST_DOTS]
        lift = _FLOAT[: len(theta)] * (top - bottom) * (now.step > 0 and now.is_random)
        heights = self._on_curve(theta) + lift
        self.cloud.label = method_name(s)
        is_drawn = inside & (s.optimizer != "gd")
        self.cloud.set(theta[is_drawn], heights[is_drawn])
        self.stopped.set(theta[~inside], heights[~inside].clip(bottom, top - 0.03 * (top - bottom)))
        means = np.empty(0) if picture.averages is None else picture.averages[0, :MOST_DOTS][inside]
        self.averages.set(means, self._on_curve(means) + lift[inside][: len(means)])

    def _draw_first_run(self, frame: LandscapeFrame, height: float) -> None:
        """Its older places are drawn higher, like a trail of smoke. `height` is the plot's."""
        s, picture = frame.settings, frame.picture
        hops = np.empty(0) if s.optimizer == "gd" else picture.hops[0]
        heights = self._on_curve(hops)
        ages = np.arange(len(hops))[::-1]
        self.path.set(hops, heights + _RISE * ages * height)
        self.head.set(hops[-1:], heights[-1:])
        step = picture.last_step if frame.stepping else None
        base = float(self._on_curve(step.before)[0]) + 0.22 * height if step else 0.0
        self.arrows.draw(step, s.optimizer in WITH_VELOCITY, base)

    def _draw_curve(
        self, terrain: Terrain, across: tuple[float, float], bottom: float, top: float
    ) -> None:
        left, right = np.clip(across, *terrain.box[0])
        theta = np.linspace(left, right, 601)
        g = terrain.cost.g(theta[None])
        self.g.set(theta, np.where(np.isfinite(g), g, np.nan))
        self.ground.set(theta, bottom, np.nan_to_num(g, nan=bottom).clip(bottom, top))
        self.valley.set(terrain.valley[0], terrain.cost.g(terrain.valley))
