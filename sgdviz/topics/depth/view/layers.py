"""The shapes of a contest's networks."""

import numpy as np

from sgdviz.topics.depth.picture import role
from sgdviz.topics.depth.view.shared import DEPTHS, ContestFrame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class Layers(Plot):
    """What stands in for the learning curves before the first step."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Units in each hidden layer", "depth", "layer")
        self.bars = {d: self.curve(role(d)) for d in DEPTHS}
        self.counts = {d: self.text(role(d), (0.5, 1)) for d in DEPTHS}

    def draw(self, frame: ContestFrame) -> None:
        entrants = frame.picture.entrants
        widest = max(max(entrant.widths) for entrant in entrants)
        deepest = entrants[-1].depth
        self.frame((-0.6, len(entrants) - 0.4), (0.4, 1.25 * deepest + 0.5))
        self.ticks(0, [(i, str(entrant.depth)) for i, entrant in enumerate(entrants)])
        self.ticks(1, None, whole=True)
        for depth in set(DEPTHS) - {entrant.depth for entrant in entrants}:
            self.bars[depth].clear()
            self.counts[depth].clear()
        for i, entrant in enumerate(entrants):
            halves = 0.48 * np.array(entrant.widths)[:, None] / widest
            layers = np.arange(1, entrant.depth + 1)
            self.bars[entrant.depth].set((i + halves * (-1, 1, np.nan)).ravel(), layers.repeat(3))
            widths = sorted({*entrant.widths})
            self.counts[entrant.depth].show(i, entrant.depth, "–".join(map(str, widths)))
