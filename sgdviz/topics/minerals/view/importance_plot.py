"""Which predictors matter: what is lost when each one is shuffled among the held-out samples."""

import numpy as np

from sgdviz.topics.minerals.view.map_plot import MineralsFrame
from sgdviz.ui.geometry import joined
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

_MOST = 12


class ImportancePlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Which predictors matter", "fall in the ROC area when shuffled")
        self.zero = self.spans("guide", weight="thin")
        self.bars = self.curve("measured")
        self.tips = self.points("measured", size=0.9)

    def draw(self, frame: MineralsFrame) -> None:
        assert frame.picture.rankings is not None
        falls = frame.picture.rankings.importance
        strongest = sorted(falls, key=lambda name: -np.nan_to_num(falls[name]))[:_MOST]
        names = [name for name in falls if name in strongest]  # in an order that stays still
        title = "Which predictors matter"
        self.set_title(title if len(falls) <= _MOST else f"{title}: {_MOST} of {len(falls)}")
        values = np.array([falls[name] for name in names])
        rows = -np.arange(len(names), dtype=float)
        self.frame(padded([0, 0.1], values), (0.4 - len(names), 0.6))
        self.ticks(1, [(row, name[:18]) for row, name in zip(rows.tolist(), names, strict=True)])
        self.zero.set(0, -len(names), 1)
        bars = [np.array([[0, row], [value, row]]) for value, row in zip(values, rows, strict=True)]
        self.bars.set(*joined(bars))
        self.tips.set(values, rows)
