"""The race's pictures."""

from sgdviz.topics.race.picture import RaceFrame
from sgdviz.topics.race.view.curves import Curves
from sgdviz.topics.race.view.floors import Floors
from sgdviz.topics.race.view.intercepts import Intercepts
from sgdviz.topics.race.view.psi import PsiPlot
from sgdviz.topics.race.view.scoreboard import Scoreboard
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View


class RaceView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.curves = Curves(theme)
        self.board = Scoreboard(theme)
        self.shapes = PsiPlot(theme)
        self.floors = Floors(theme)
        self.intercepts = Intercepts(theme)

    def draw(self, frame: RaceFrame) -> None:
        lanes = frame.picture.lanes
        lower = self.intercepts if frame.settings.intercept else self.floors
        heights = {self.curves: 21 - len(lanes), self.board: 3 + len(lanes)}
        self.arrange(
            (self.curves, self.board), (self.shapes, lower), widths=(8, 5), heights=heights
        )
        self.board.concealed = self.curves.canvas.concealed
        self.board.draw(lanes, frame.picture.solving)
        for plot in (self.curves, self.shapes, lower):
            plot.draw(frame)


VIEW = RaceView
