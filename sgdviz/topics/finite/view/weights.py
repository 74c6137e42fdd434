"""Every weight at once, for when the plane can show only two of them."""

import numpy as np

from sgdviz.engine.report import subscript
from sgdviz.maths.statistics import BAND
from sgdviz.topics.finite.view.styles import STYLES, FiniteFrame
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

_MOST_NAMED = 12
_SHIFTS = {"descent": -0.2, "recycled": 0.0, "stream": 0.2}  # so that no marker hides another


class AllWeights(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Every weight of one run", "weight", "value")
        self.scatter = self.band("theory", "95 % of best fits", opacity=0.2)
        self.truth = self.curve("truth", "θ*", "medium")
        self.heads = {
            name: self.points(role, label, symbol, 0.8)
            for name, (label, role, symbol) in STYLES.items()
        }

    def draw(self, frame: FiniteFrame) -> None:
        s = frame.settings
        fits = frame.picture.fits
        assert fits is not None
        target = np.array(s.target)
        places = np.arange(1, len(target) + 1)
        half = np.zeros(len(target)) if fits.deviation is None else BAND * fits.deviation
        self.frame(
            (0.4, len(target) + 0.6), padded(s.start, fits.best[:, 0], target - half, target + half)
        )
        names = [(float(place), f"θ{subscript(place)}") for place in places.tolist()]
        self.ticks(0, names if len(names) <= _MOST_NAMED else None, whole=True)
        ends = (places[:, None] + [-0.4, -0.4, 0.4, 0.4]).ravel()
        levels = np.repeat(target, 4)
        # The band is pinched shut between two weights, and the line has a gap there.
        box = np.outer(half, [0, 1, 1, 0]).ravel()
        if half.any():
            self.scatter.set(ends, levels - box, levels + box)
        else:
            self.scatter.clear()
        self.truth.set(ends, levels + np.tile([np.nan, 0, 0, np.nan], len(target)))
        for name, head in self.heads.items():
            head.set(places + _SHIFTS[name], frame.picture.history[f"{name}_theta"][-1])
