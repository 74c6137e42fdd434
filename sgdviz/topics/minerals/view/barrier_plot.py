"""The cost along the straight line between the ends of two restarts."""

from sgdviz.topics.minerals.view.map_plot import MineralsFrame
from sgdviz.topics.minerals.view.surface_plot import waiting_words
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme


class BarrierPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The cost between two ends")
        self.cost = self.curve("measured", "cost")
        self.chord = self.curve("ink", "a convex cost stays below this", "medium", "dot")
        self.ends = self.points("ink", symbol="s", size=0.7, hollow=True)
        self.note = self.text(anchor=(0.5, 0.5))

    def draw(self, frame: MineralsFrame) -> None:
        surface = frame.picture.surface
        assert surface is not None
        first, second = frame.settings.compared_restarts()
        self.set_labels("along the straight line in ρ")
        self.ticks(0, [(0, f"end {first}"), (0.5, "halfway"), (1, f"end {second}")])
        costs = surface.line_costs
        if costs is None:
            for series in (self.cost, self.chord, self.ends):
                series.clear()
            self.frame((-0.04, 1.04), (0, 1))
            self.note.show(0.5, 0.5, waiting_words(surface))
            return
        self.note.clear()
        self.frame((-0.04, 1.04), (0, padded(0, costs)[1]))
        self.cost.set(surface.shares, costs)
        self.chord.set([0, 1], costs[[0, -1]])
        self.ends.set([0, 1], costs[[0, -1]])
