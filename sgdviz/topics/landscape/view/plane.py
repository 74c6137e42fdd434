"""With two weights: the runs on shaded contours of g."""

import numpy as np
from contourpy import contour_generator

from sgdviz.engine.report import number
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.landscape.picture import Moment, Picture
from sgdviz.topics.landscape.report import scatter_name
from sgdviz.topics.landscape.terrain import MOST_MINIMA, NO_BASIN, Terrain
from sgdviz.topics.landscape.theory import WITH_VELOCITY
from sgdviz.topics.landscape.view.arrows import Arrows
from sgdviz.topics.landscape.view.shared import (
    BASIN_ROLES,
    DESCENT,
    MOST_DOTS,
    LandscapeFrame,
    Move,
    draws_descent,
    method_name,
    minimum_name,
)
from sgdviz.ui.canvas import Range
from sgdviz.ui.geometry import joined
from sgdviz.ui.plane import WeightPlot
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme

_LEVELS = 13


def _shades(g: Array, low: float, high: float) -> Array:
    """From 0 to 1. Steep walls are squeezed, so that the low ground keeps its contours."""
    typical = np.quantile(g[np.isfinite(g)], 0.1) - low
    unit = max(typical, 1e-6 * (high - low))
    return np.arcsinh(np.sqrt((g - low).clip(0) / unit)) / np.arcsinh(np.sqrt((high - low) / unit))


def _without_the_tangle(picture: Picture) -> Array:
    """The way to the cloud, and the last few steps. The steps between would bury the cloud."""
    now, path = picture.now, picture.history["theta"].T
    covariance = now.basins[now.fullest()].covariance() if now.basins else None
    if covariance is None:
        return path
    spread = max(np.trace(covariance), 2 * np.var(path[:, -20:], axis=1).sum())
    arrival = int(np.argmax(((path - path[:, -1:]) ** 2).sum(axis=0) <= 4 * spread))
    if arrival + 50 >= path.shape[1]:
        return path
    return np.hstack([path[:, : arrival + 30], np.full((2, 1), np.nan), picture.hops])


class WeightPlane(WeightPlot):
    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The runs on the cost g", "θ₁", "θ₂", aspect="expand")
        self.gesture_hint = "Drag the start."
        self._colours = theme.ramp("paper", "guide")
        self.shading = self.image()
        self.bar = self.colour_bar(self._colours)
        self.contours = self.curve("ghost", weight="thin", opacity=0.8)
        self.domain = self.curve("muted", weight="thin", dash="dot")
        self.valley = self.points("truth", "minima", size=0.45)
        self.stopped = self.points("no", "left from here", "x", 0.6, opacity=0.6)
        self.cloud = self.points("measured", "SGD", size=0.34, opacity=0.45)
        self.path = self.curve("measured", "one run", "medium")
        self.averages = self.points("third", "averages", "s", 0.34, opacity=0.5)
        self.descent = self.curve("second", DESCENT)
        self.ellipses = self.curve("theory", "small-step theory", "medium")
        self.minima = self.points("truth", symbol="+", size=0.7)
        self.head = self.points("measured", size=0.7)
        self.descent_head = self.points("second", symbol="d", size=1.4)
        self.names = [self.text("ink", (0.5, -0.3), boxed=True) for _ in range(MOST_MINIMA)]
        self.start_name = self.text(anchor=(0.5, 1.35), boxed=True)
        self.arrows = Arrows(self)
        self.start = self.handle("ink", lambda x, y: move((x, y)), size=0.8)
        self._handles = (self.start,)
        self.head.follows = self.path
        self.descent_head.follows = self.descent
        self.head.pinnable = self.descent_head.pinnable = False
        self._ground_cache, self._ellipses_cache = RedrawCache(), RedrawCache()

    def draw(self, frame: LandscapeFrame) -> None:
        s, picture = frame.settings, frame.picture
        now = picture.now
        terrain = now.terrain
        shape = terrain.width[1] / terrain.width[0]
        ratio = 1.0 if 1 / 3 < shape < 3 else float(shape)
        self.frame(tuple(terrain.box[0]), tuple(terrain.box[1]), ratio)
        view = self.visible_range()
        if self._ground_cache.changed(terrain, view, s.show_basins):
            self._draw_ground(terrain, view, s.show_basins)
        self._draw_runs(frame)
        self._draw_paths(frame)
        self.ellipses.label = scatter_name(s)
        self._draw_ellipses(now)
        self._name_minima(now, view)
        self.start.set(*s.start)
        self.start_name.show(s.start[0], s.start[1], "start (drag)")
        step = picture.last_step if frame.stepping else None
        self.arrows.draw(step, s.optimizer in WITH_VELOCITY)

    def _draw_runs(self, frame: LandscapeFrame) -> None:
        s, picture = frame.settings, frame.picture
        now = picture.now
        theta, inside = now.theta[:, :MOST_DOTS], now.inside[:MOST_DOTS]
        self.cloud.label = method_name(s)
        self.cloud.set(*theta[:, inside & now.is_random])
        self.stopped.set(*theta[:, ~inside])
        if picture.averages is None:
            self.averages.clear()
        else:
            self.averages.set(*picture.averages[:, :MOST_DOTS][:, inside])

    def _draw_paths(self, frame: LandscapeFrame) -> None:
        s, picture = frame.settings, frame.picture
        self.path.label = "one run" if picture.now.is_random else method_name(s)
        if s.optimizer == "gd":
            self.path.clear()
            self.head.clear()
        else:
            self.path.set(*_without_the_tangle(picture))
            self.head.set(*picture.hops[:, -1])
        if draws_descent(s):
            descent = picture.history["descent_theta"].T
            self.descent.set(*descent)
            self.descent_head.set(*descent[:, -1])
        else:
            self.descent.clear()
            self.descent_head.clear()

    def _draw_ellipses(self, now: Moment) -> None:
        covariances = [basin.scatter.covariance for basin in now.basins]
        if self._ellipses_cache.changed(now.terrain, covariances):
            pairs = zip(now.terrain.minima, covariances, strict=True)
            self.ellipses.set(*joined([ellipse(m.theta, C).T for m, C in pairs if C is not None]))

    def _name_minima(self, now: Moment, view: tuple[Range, Range]) -> None:
        """Each name stands below its minimum, clear of the cloud that the runs should make."""
        height = view[1][1] - view[1][0]
        for index, name in enumerate(self.names):
            if index >= len(now.basins):
                name.clear()
                continue
            x, y = now.terrain.minima[index].theta
            C = now.basins[index].cloud
            drop = 0.03 * height if C is None else min(2.6 * C[1, 1] ** 0.5, 0.15 * height)
            name.show(x, y - drop, minimum_name(now, index))

    def _draw_ground(self, terrain: Terrain, view: tuple[Range, Range], basins: bool) -> None:
        side = min(int(terrain.cost.points_within(1_000_000) ** 0.5), 200)
        x, y = (np.linspace(*ends, side) for ends in view)
        theta = np.array(np.meshgrid(x, y))
        g = terrain.cost.g(theta)
        finite = g[np.isfinite(g)]
        low, high = np.quantile(finite, [0, 0.99]) if finite.size else (0.0, 0.0)
        if high > low:
            shades = _shades(g, low, high)
            tracer = contour_generator(x, y, np.ma.masked_invalid(shades))
            levels = np.arange(1, _LEVELS) / (_LEVELS - 0.5)
            self.contours.set(
                *joined([np.asarray(line) for k in levels for line in tracer.lines(k)])
            )
            least = 0 if abs(low) < 1e-3 * (high - low) else low
            self.bar.show(f"cost: {number(least, 2)}", number(high, 2))
        else:
            shades = np.zeros_like(g)
            self.contours.clear()
            self.bar.clear()
        colours = self._colours[(np.nan_to_num(shades).clip(0, 1) * 255).astype(int)] / 255
        if basins:
            colours = self._tinted(colours, terrain, theta)
        colours[np.isnan(g)] = 0.8 * colours[np.isnan(g)] + 0.2 * self._rgb("no")
        half = np.array([-0.5, 0.5]) / (side - 1)
        across, up = (tuple(np.array(ends) + half * np.ptp(ends)) for ends in view)
        self.shading.show(colours, across, up)
        self.domain.set(terrain.box[0, [0, 1, 1, 0, 0]], terrain.box[1, [0, 0, 1, 1, 0]])
        self.minima.set(*np.reshape([each.theta for each in terrain.minima], (-1, 2)).T)
        self.valley.set(*terrain.valley)

    def _rgb(self, role: str) -> Array:
        return self.theme.ramp(role, role)[0] / 255

    def _tinted(self, colours: Array, terrain: Terrain, theta: Array) -> Array:
        places = theta.reshape(2, -1)
        inside = ((places >= terrain.box[:, :1]) & (places <= terrain.box[:, 1:])).all(axis=0)
        basins = np.where(inside, terrain.basin_of(places), NO_BASIN).reshape(theta.shape[1:])
        tints = np.array([self._rgb(role) for role in BASIN_ROLES])[basins % len(BASIN_ROLES)]
        return np.where((basins == NO_BASIN)[..., None], colours, 0.78 * colours + 0.22 * tints)
