"""One unknown: G and the Ĝ of a few batches."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.topics.roots.equation_grid import EquationGrid
from sgdviz.topics.roots.experiment import Picture
from sgdviz.topics.roots.view.equation import BATCH, EquationPlot, Move, RootsFrame, tame
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import Theme


class RootCurves(EquationPlot):
    """One unknown: G and some of its sample versions, with the batch runs sliding along them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "Batch: solve Ĝ(θ) = 0", "θ")
        self.zero = self.curve("guide", weight="thin")
        self.samples = self.curve(BATCH, weight="thin", opacity=0.55)
        self.true = self.curve("truth", "true G", "medium")
        self.first = self.curve(BATCH, "Ĝ of each batch", "medium")
        self.heads = self.points(BATCH, "iterates", size=0.65)
        self.first_head = self.points(BATCH, size=0.85)
        self.first.pinnable = self.first_head.pinnable = False
        self.true.depth = self.first.depth + 0.25  # a large batch's Ĝ would cover it
        self.true.pinnable = True
        self.first_head.follows = self.first
        self.add_marks(lambda x, y: move((x,)))
        self.heads.depth = self.root.depth + 0.25  # the cross would hide a root that is near θ*
        self.first_head.depth = self.root.depth + 0.5

    def draw(self, frame: RootsFrame) -> None:
        picture = frame.picture
        start = frame.settings.start[0]
        self.first.label = "Ĝ" if self.canvas.teaching else "Ĝ of each batch"
        self.heads.label = "θ of each batch" if self.canvas.teaching else "iterates"
        self.frame_round_root(picture)
        if picture.scenery and not self.dragging():
            self._frame_heights(picture, picture.scenery, start)
        self.zero.set(self.visible_range()[0], 0)
        grid = self.grid_in_view(frame)
        if self.needs_backdrop(grid):
            self._draw_curves(grid)
        heights = tame(picture.heights[0])
        self.heads.set(picture.batch.theta[0, : len(heights)], heights)
        self.first_head.set(picture.batch.theta[0, 0], heights[0])
        self.stable_roots.set(*_on_the_axis(picture.stable_roots[0]))
        self.unstable_roots.set(*_on_the_axis(picture.unstable_roots[0]))
        root = picture.root.theta[0] if picture.root else np.nan
        self.place_marks(np.array([start, 0]), np.array([root, 0]))

    def _frame_heights(self, picture: Picture, grid: EquationGrid, start: float) -> None:
        theta = grid.theta[0]
        others = np.append(picture.stable_roots[0], picture.unstable_roots[0])
        roots = np.append(others[(theta[0] < others) & (others < theta[-1])], picture.centre)
        # The bends between several roots would be lost beside the heights beyond them.
        reach = 0.7 * np.ptp(roots) if len(roots) > 1 else np.inf
        near = np.abs(theta - (roots.min() + roots.max()) / 2) <= reach + theta[1] - theta[0]
        low, high = padded(grid.G[:, near], tame(grid.sample_G[..., near]), share=0.02)
        room = 0.15 * (high - low)  # for the names beside the axis
        self.frame(y=(min(low, -room), max(high, room)))
        # The start's name goes on the side of the axis that the curves leave free.
        above = np.interp(start, theta, grid.G[0]) < 0
        self.start_name.anchor = np.array([0.3, 1.35 if above else -0.2])

    def _draw_curves(self, grid: EquationGrid | None) -> None:
        if grid is None:
            for curve in (self.true, self.first, self.samples):
                curve.clear()
            return
        theta = grid.theta[0]
        sampled = tame(grid.sample_G[:, 0])
        self.true.set(theta, tame(grid.G[0]))
        self.first.set(theta, sampled[0])
        self.samples.set(*fan(theta, sampled[1:]))


def _on_the_axis(theta: Array) -> tuple[Array, Array]:
    return theta, np.zeros(len(theta))
