"""How far the network that builds x² is from it."""

import numpy as np

from sgdviz.topics.depth.view.shared import BuiltFrame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme

MOST_ARCHES = 8  # of the error of x², which has the same arch in every piece


class Gap(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Error", "x", "y − x²")
        self.gap = self.curve("measured", "network", "medium")
        self.law = self.curve("theory", "exact theory", "medium")

    def draw(self, frame: BuiltFrame) -> None:
        x, y = frame.picture.deep
        law = frame.picture.growth["max_error_theory"][frame.step]
        right = min(MOST_ARCHES / (len(x) - 1), 1)
        close_up = right < 1 and self.canvas.options.x is None
        self.set_title(f"Error in the first {MOST_ARCHES} pieces" if close_up else "Error")
        self.frame((0, right), (0, 1.25 * law))
        named = [(0.0, "0"), (law, f"1/{round(1 / law):,}")]
        self.ticks(1, named if self.canvas.options.y is None else None)
        left, right = np.clip(self.visible_range()[0], 0, 1)
        # The ends and the middle of each arch too, in case there are more arches than points.
        at = np.union1d(np.linspace(left, right, 257), np.linspace(0, 1, 2 * len(x) - 1))
        at = at[(at >= left) & (at <= right)]
        self.gap.set(at, np.interp(at, x, y) - at**2)
        self.law.set([0, 1], law)
