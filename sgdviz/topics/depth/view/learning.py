"""Each depth's median error, step by step."""

from sgdviz.topics.depth.view.by_depth import ByDepth
from sgdviz.topics.depth.view.shared import ContestFrame
from sgdviz.ui.records import recorded
from sgdviz.ui.theme import Theme


class Learning(ByDepth):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Learning, by depth", "step", "median MSE")

    def draw(self, frame: ContestFrame) -> None:
        standings = frame.picture
        steps = standings.steps
        whole = frame.stepping or frame.step == frame.settings.training_steps
        shown = slice(None) if whole else recorded(steps)
        self.time_axis(frame)
        curves = {e.depth: e.curve[shown] for e in standings.entrants}
        self.show_curves(standings, steps[shown], curves)
