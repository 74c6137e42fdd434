"""One unknown: the cost whose minimum is the root."""

import numpy as np

from sgdviz.topics.roots.view.equation import BATCH, ONLINE, EquationPlot, Move, RootsFrame
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import Theme


class CostCurve(EquationPlot):
    """One unknown with a cost: g, the parabola that the laws put in its place, and the runs."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The root of G is the minimum of g", "θ", "g(θ) − g(θ*)")
        self.cost = self.curve("truth", "cost g", "medium")
        self.parabola = self.curve("theory", "its parabola", "medium")
        self.mean = self.curve(ONLINE, "mean of all the runs", "medium")
        self.batch = self.points(BATCH, "batch", "s", 0.6, opacity=0.6)
        self.online = self.points(ONLINE, "online", size=0.6, opacity=0.6)
        self.add_marks(lambda x, y: move((x,)))

    def draw(self, frame: RootsFrame) -> None:
        picture = frame.picture
        root = picture.root
        assert root is not None
        self.frame_round_root(picture)
        if picture.scenery and not self.dragging():
            self.frame(y=padded(picture.scenery.cost, share=0.04))
        grid = self.grid_in_view(frame)
        if self.needs_backdrop(grid):
            self.cost.clear()
            self.parabola.clear()
            if grid and grid.cost is not None:
                theta = grid.theta[0]
                self.cost.set(theta, grid.cost)
                self.parabola.set(theta, -root.J[0, 0] * (theta - root.theta[0]) ** 2 / 2)
        for dots, cloud in ((self.batch, picture.batch), (self.online, picture.online)):
            dots.set(cloud.theta[0, : len(cloud.loss)], cloud.loss)
        if self.canvas.teaching and frame.step:
            self.mean.set(self.visible_range()[0], picture.losses["online"][-1])
        else:
            self.mean.clear()
        start = np.array([frame.settings.start[0], picture.losses["online"][0]])
        self.place_marks(start, np.array([root.theta[0], 0]))
