"""The composite tab's main picture: both methods on the true cost."""

from collections.abc import Callable

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.topics.composite.experiment import Picture
from sgdviz.topics.composite.settings import CompositeSettings
from sgdviz.ui.plane import bowl
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

MOST_DOTS = 800

CompositeFrame = Frame[CompositeSettings, Picture]
Move = Callable[[tuple[float, ...]], None]

# Method: its colour and its symbol.
STYLES = {"tracked": ("measured", "o"), "naive": ("third", "s")}


class Plane(Plot):
    """Two weights."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The runs on the true cost", "θ₁", "θ₂", aspect="expand")
        self.contours = self.curve("guide", weight="thin")
        self.paths = [self.curve(role, weight="medium") for role, _ in STYLES.values()]
        self.clouds = [
            self.points(role, name, symbol, 0.33, opacity=0.45)
            for name, (role, symbol) in STYLES.items()
        ]
        self.shift = self.curve("theory", weight="medium")
        self.rest = self.points("theory", "predicted", "x", 1.25)
        self.optimum = self.points("truth", symbol="+", size=1.3)
        self.optimum_name = self.text("truth", (1.5, 0.2), boxed=True)
        self.start_name = self.text(anchor=(0.5, -0.4), boxed=True)
        self.gone = self.text("third", (1, -1.0), boxed=True)
        self.start = self.handle("ink", lambda x, y: move((x, y)))
        self._placed: tuple[object, ...] = ()
        self._size, self._apart = 1.0, True
        self.canvas.laid_out.connect(self._mark_the_exit)

    def draw(self, frame: CompositeFrame) -> None:
        picture = frame.picture
        placed = (frame.settings, self.start.dragging)
        if placed != self._placed:
            self._place(frame)
            self._placed = placed
        for i, name in enumerate(STYLES):
            path = picture.history[f"{name}_theta"]
            # What follows a runaway's exit is far out of sight, and need not be drawn again.
            near = np.flatnonzero(np.abs(path - picture.optimum).max(axis=1) < 2 * self._size)
            self.paths[i].set(*path[: near.max(initial=0) + 2].T)
            self.clouds[i].set(*picture.clouds[:, i, :MOST_DOTS])

    def _place(self, frame: CompositeFrame) -> None:
        picture, start = frame.picture, frame.settings.start
        optimum, rest = picture.optimum, picture.rests[0]
        assert picture.curvature is not None
        self._apart = rest is not None
        if not self.start.dragging:
            # Out to 1.35 θ*, or as many doublings of that as hold the prediction.
            beyond = 1.0 if rest is None else min(rest[0] / optimum[0], 40)
            far = optimum * 1.35 * 2 ** max(np.ceil(np.log2(beyond / 1.26)), 0)
            x, y = (padded(row, share=0.14) for row in np.column_stack([start, optimum, far]))
            self.frame(x, y)
        self._size = float(np.hypot(*np.diff(self.canvas.wanted)[:, 0]))
        self.contours.set(*bowl(optimum, picture.curvature, 1.5 * self._size, 16))
        self.rest.set(*(() if rest is None else rest))
        self.shift.set(*(() if rest is None else np.column_stack([optimum, rest])))
        self.optimum.set(*optimum)
        self.optimum_name.show(optimum[0], optimum[1], "θ*")
        self.start.set(*start)
        self.start_name.show(start[0], start[1], "start (drag)")

    def _mark_the_exit(self) -> None:
        """Where the naive path leaves the plot depends on the plot's size on the screen."""
        path, (low, high) = np.reshape(self.paths[1].data, (2, -1)).T, self.canvas.shown.T
        inside = np.flatnonzero(((low < path) & (path < high)).all(axis=1))
        if len(inside) and inside[-1] < len(path) - 1:
            x, y = path[inside[-1]]
            self.gone.show(x, y, "naive\nruns away" if self._apart else "both\nrun away")
        else:
            self.gone.clear()


class Line(Plot):
    """One weight: the two costs, over a histogram of each method's runs."""

    BINS = 80

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The runs on the true cost", "θ", "cost")
        self.bars = [self.band(role, opacity=0.5) for role, _ in STYLES.values()]
        self.cost = self.curve("truth", weight="medium")
        self.naive_cost = self.curve("third", "naive cost", "medium", "dot", theory=True)
        self.best = self.spans("truth", weight="thin")
        self.rests = self.spans("theory", "predicted", dash="dash")
        self.heads = [
            self.points(role, name, symbol, 0.8) for name, (role, symbol) in STYLES.items()
        ]
        self.optimum_name = self.text("truth", (-0.1, 0))
        self.start_name = self.text(anchor=(0.5, -0.5), boxed=True)
        self.start = self.handle("ink", lambda x, y: move((x,)))

    def draw(self, frame: CompositeFrame) -> None:
        picture, (start,), (optimum,) = frame.picture, frame.settings.start, frame.picture.optimum
        theta, cost, naive = (picture.landscape[name] for name in ("theta", "cost", "naive_cost"))
        if not self.start.dragging:
            left, right = padded(start, optimum - 0.4, optimum + 0.45, share=0.06)
            lowest = min(cost.min(), naive.min())
            highest = np.interp([start, optimum + 0.45], theta, np.maximum(cost, naive)).max()
            self.frame(
                (left, right), padded(lowest - 0.7 * (highest - lowest), highest, share=0.03)
            )
        (left, right), (bottom, top) = self.canvas.wanted
        self.cost.set(theta, cost)
        self.naive_cost.set(theta, naive)
        edges, room = np.linspace(left, right, self.BINS), 0.33 * (top - bottom)
        for i, (runs, on) in enumerate(zip(picture.clouds[0], (cost, naive), strict=True)):
            counts = np.histogram(runs, edges)[0]
            heights = room * counts / max(counts.max(), 1) * bool(frame.step)
            self.bars[i].set(np.repeat(edges, 2)[1:-1], bottom, bottom + np.repeat(heights, 2))
            self.heads[i].set(runs.mean(), np.interp(runs.mean(), theta, on))
        rests = np.array([np.nan if rest is None else rest[0] for rest in picture.rests])
        self.rests.set(
            rests,
            bottom,
            [np.interp(r, theta, c) for r, c in zip(rests, (cost, naive), strict=True)],
        )
        self.best.set(optimum, bottom, top)
        self.optimum_name.show(optimum, top, "θ*")
        height = float(np.interp(start, theta, cost))
        self.start.set(start, height)
        self.start_name.show(start, height, "start (drag)")
