"""With one weight: the true and the naive cost, over a histogram of each method's runs."""

import numpy as np

from sgdviz.maths.composite import ScalarProblem
from sgdviz.topics.composite.view.plane import Move
from sgdviz.topics.composite.view.styles import STYLES, CompositeFrame
from sgdviz.ui.plane import WeightPlot
from sgdviz.ui.plot import padded
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme


class CostCurves(WeightPlot):
    BINS = 80

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The runs on the true cost", "θ", "cost")
        self.gesture_hint = "Drag the start."
        self.bars = [self.band(role, opacity=0.5) for role, _ in STYLES.values()]
        self.cost = self.curve("truth", weight="medium")
        self.naive_cost = self.curve("third", "naive cost", "medium", "dot", theory=True)
        self.best = self.spans("truth", weight="thin")
        self.rests = self.spans("theory", "predicted", dash="dash")
        self.naive_rest = self.spans("theory", dash="dash")
        self.heads = [
            self.points(role, name, symbol, 0.8) for name, (role, symbol) in STYLES.items()
        ]
        self.optimum_name = self.text("truth", (-0.1, 0))
        self.start_name = self.text(anchor=(-0.25, 0.5), boxed=True)
        self.start = self.handle("ink", lambda x, y: move((x,)))
        self._handles = (self.start,)
        self.naive_rest.follows = self.naive_cost
        for bars, head in zip(self.bars, self.heads, strict=True):
            bars.follows = head
        self._costs_cache = RedrawCache()

    def _draw_costs(self, frame: CompositeFrame, left: float, right: float) -> None:
        problem = frame.settings.model()
        assert isinstance(problem, ScalarProblem)
        theta = np.linspace(left, right, 200)
        theta = theta[theta > problem.least]
        self.cost.set(theta, problem.cost(theta[None]))
        self.naive_cost.set(theta, problem.naive_cost(theta[None]))

    def draw(self, frame: CompositeFrame) -> None:
        picture = frame.picture
        start = frame.settings.start[0]
        optimum = picture.optimum[0]
        theta = picture.landscape["theta"]
        costs = picture.landscape["cost"], picture.landscape["naive_cost"]
        if not self.dragging():
            lowest = np.min(costs)
            highest = np.interp([start, optimum + 0.45], theta, np.maximum(*costs)).max()
            x = padded(start, optimum - 0.4, optimum + 0.45, share=0.06)
            self.frame(x, padded(lowest - 0.7 * (highest - lowest), highest, share=0.03))
        (left, right), (bottom, top) = self.visible_range()
        self.cost.label = "true cost g" if self.canvas.teaching else ""
        if self._costs_cache.changed(frame.settings.problem, left, right):
            self._draw_costs(frame, left, right)
        edges = np.linspace(left, right, self.BINS)
        room = 0.33 * (top - bottom) if frame.step else 0  # at first, every run is at the start
        for i, line in enumerate((self.rests, self.naive_rest)):
            runs = picture.clouds[0, i]
            counts = np.histogram(runs, edges)[0]
            heights = room * counts / max(counts.max(), 1)
            self.bars[i].set(np.repeat(edges, 2)[1:-1], bottom, bottom + np.repeat(heights, 2))
            self.heads[i].set(runs.mean(), np.interp(runs.mean(), theta, costs[i]))
            rest = picture.rests[i]
            if rest is None:
                line.clear()
            else:
                line.set(rest, bottom, np.interp(rest, theta, costs[i]))
        self.best.set(optimum, bottom, top)
        self.optimum_name.show(optimum, top, "θ*")
        height = float(np.interp(start, theta, costs[0]))
        self.start.set(start, height)
        self.start_name.show(start, height, "start (drag)")
