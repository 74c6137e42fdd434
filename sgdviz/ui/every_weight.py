"""All the weights side by side at the present step, each with its predicted range."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from sgdviz.engine.report import subscript
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import BAND
from sgdviz.problems.linear import EveryWeight
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Points
from sgdviz.ui.theme import Theme

_MOST_TICKS = 8


class EveryWeightPlot(Plot):
    """A tab makes the points, one series for each rule."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "All the weights now", "", "value")
        self.theory = self.curve("theory", "predicted 95 %", "medium", "solid")
        self.truth = self.points("truth", "θ*", symbol="+", size=1.1)
        self.theory.depth, self.truth.depth = 100, 101  # above the runs

    def show_weights(
        self, target: Array, rules: Sequence[tuple[Points, EveryWeight]], intercept: bool = False
    ) -> None:
        """The rules share each weight's width. The caller sets the range of the values."""
        count = len(target)
        places = np.arange(1, count + 1)
        names = [f"θ{subscript(place)}" for place in range(1, count + 1)]
        if intercept:
            names[-1] = "intercept"
        self.ticks(0, list(enumerate(names, 1))[:: ceil(count / _MOST_TICKS)])
        self.frame(x=(0.4, count + 0.6))
        self.truth.set(places, target)
        width = 0.8 / len(rules)
        across, up = [], []
        for index, (points, weights) in enumerate(rules):
            middles = places[:, None] - 0.4 + width * (index + 0.5)
            sideways = width * np.linspace(-0.275, 0.275, weights.runs.shape[1] + 2)[1:-1]
            points.set((middles + sideways).ravel(), weights.runs.ravel())
            # A box round each weight's range, and a gap before the next.
            across.append(middles + 0.375 * width * np.array([-1, 1, 1, -1, -1, np.nan]))
            half = BAND * weights.sd_theory[:, None] * np.array([-1, -1, 1, 1, -1, np.nan])
            up.append(weights.mean_theory[:, None] + half)
        self.theory.set(np.ravel(across), np.ravel(up))
