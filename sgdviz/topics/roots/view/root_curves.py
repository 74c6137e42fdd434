"""One unknown: G and the Ĝ of a few batches."""

import numpy as np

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
        self.add_marks(lambda x, y: move((x,)))

    def draw(self, frame: RootsFrame) -> None:
        picture, scenery = frame.picture, frame.picture.scenery
        if self.needs_backdrop(scenery):
            ends = picture.centre[0] + picture.radius * np.array([-1, 1])
            self.frame(x=(ends[0], ends[1]))
            self.zero.set(ends, 0)
            for curve in (self.true, self.first, self.samples):
                curve.clear()
            if scenery:
                theta, sampled = scenery.theta[0], tame(scenery.sample_G[:, 0])
                low, high = padded(scenery.G, sampled, share=0.02)
                room = 0.15 * (high - low)  # for the names beside the axis
                self.frame(y=(min(low, -room), max(high, room)))
                # The start's name goes on the side of the axis that the curves leave free.
                above = np.interp(frame.settings.start[0], theta, scenery.G[0]) < 0
                self.start_name.anchor = np.array([0.3, 1.35 if above else -0.2])
                self.true.set(theta, tame(scenery.G[0]))
                self.first.set(theta, sampled[0])
                self.samples.set(*fan(theta, sampled[1:]))
        heights = tame(picture.heights[0])
        self.heads.set(picture.batch.theta[0, : len(heights)], heights)
        root = picture.root.theta[0] if picture.root else np.nan
        self.place_marks(np.array([frame.settings.start[0], 0]), np.array([root, 0]))
