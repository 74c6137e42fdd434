"""The cost on a flat slice through the weights, with the run's path across it."""

from typing import Any

import numpy as np
from contourpy import contour_generator

from sgdviz.engine.report import number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.cost_slices import Slice
from sgdviz.topics.minerals.cost_surface import Surface
from sgdviz.topics.minerals.view.map_colours import ColourGrid, show_grid
from sgdviz.topics.minerals.view.map_plot import MineralsFrame
from sgdviz.ui.geometry import joined
from sgdviz.ui.plot import Plot
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme

_LEVELS = 12
_MOST_DECADES = 4


def waiting_words(surface: Surface) -> str:
    if surface.progress < 1:
        return f"Training ahead to find the end: {percent(surface.progress, 0)}"
    return "Working out the cost…" if surface.has_points else "There are no points to train on."


class SurfacePlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The cost on a slice of ρ", aspect="box")
        colours = theme.ramp("paper", "sixth")[np.linspace(0, 170, 256).astype(int)]
        self.field = ColourGrid(self.canvas, colours, True)
        self.levels = self.curve("sixth", "", "thin", opacity=0.55)
        self.line = self.curve("ink", "straight line", "medium", "dot")
        self.path = self.curve("measured", "the run's path")
        self.ends = self.points("ink", symbol="s", size=0.7, hollow=True)
        self.now = self.points("measured", size=0.95)
        self.now.follows = self.path
        self.names = [self.text("ink", (0.5, up), boxed=True) for up in (1.35, -0.35, -0.35)]
        self.note = self.text(anchor=(0.5, 0.5))
        self._bar = self.colour_bar(colours, "cost")
        self._costs: Array | None = None
        self._box: Array | None = None
        self._costs_cache = RedrawCache()
        for series in self.canvas.series:
            series.pinnable = False  # another run has another slice

    def draw(self, frame: MineralsFrame) -> None:
        surface = frame.picture.surface
        networks = frame.picture.networks
        assert surface is not None and networks is not None
        if surface.slice is None or surface.box is None:
            self._draw_waiting(surface)
            return
        self.note.clear()
        self.frame(surface.box[0], surface.box[1])
        options = self.canvas.options
        view = np.array(self.visible_range()) if options.x or options.y else surface.box
        if self._costs_cache.changed(surface.costs, view, options.hide):
            self._costs, self._box = surface.costs_in(view)
            self._draw_costs(self._costs, self._box)
        path = surface.paths[0]
        so_far = np.vstack([path.rho[path.steps < frame.step], networks.inspected.rho])
        places = surface.slice.project(so_far)
        self.path.set(*places)
        self.now.set(*places[:, -1])
        self._draw_ends(surface, surface.slice)

    def _draw_waiting(self, surface: Surface) -> None:
        for series in self.canvas.series:
            series.clear()
        self._costs_cache.forget()
        self._costs = None
        self._bar.clear()
        self.set_labels("", "")
        self.frame((0, 1.25), (0, 1))
        self.note.show(0.625, 0.5, waiting_words(surface))

    def _draw_costs(self, costs: Array | None, box: Array | None) -> None:
        if costs is None or box is None:
            self.field.clear()
            self.levels.clear()
            self._bar.clear()
            return
        logs = np.log10(np.clip(costs, 1e-300, 1e300))
        high = float(logs.max())
        low = float(np.clip(logs.min(), high - _MOST_DECADES, high - 1e-3))
        show_grid(self.field, logs, box, (low, high))
        if "field" in self.canvas.options.hide:
            self._bar.clear()
        else:
            self._bar.show(number(10**low, 2), number(10**high, 2))
        u, v = np.linspace(box[:, 0], box[:, 1], len(costs)).T
        tracer: Any = contour_generator(u, v, logs)
        levels = np.linspace(low, high, _LEVELS + 2)[1:-1]
        self.levels.set(*joined([line for level in levels for line in tracer.lines(level)]))

    def _draw_ends(self, surface: Surface, plane: Slice) -> None:
        first, *others = surface.paths
        places = plane.project(np.array([first.rho[0], *(path.rho[-1] for path in surface.paths)]))
        self.ends.set(*places)
        if others:
            names = [f"start {first.restart}", *(f"end {path.restart}" for path in surface.paths)]
            across = f"distance in ρ, from end {first.restart} towards end {others[0].restart}"
            self.line.set(*places[:, 1:])
        else:
            names = ["start", f"step {first.steps[-1]:,}"]
            across = "distance in ρ, from the start towards the end"
            self.line.clear()
            self.names[2].clear()
        self.set_labels(across, "distance in ρ, at right angles")
        for text, name, (u, v) in zip(self.names, names, places.T, strict=False):
            text.show(u, v, name)

    def reading(self, x: float, y: float) -> str:
        if self._costs is None or self._box is None:
            return ""
        at = (np.array([x, y]) - self._box[:, 0]) / np.diff(self._box)[:, 0]
        if not ((at >= 0) & (at <= 1)).all():
            return ""
        column, row = (at * (len(self._costs) - 1)).round().astype(int)
        return f"cost about {number(self._costs[row, column], 2)}"
