"""The race's pictures."""

from collections.abc import Sequence

import numpy as np

from sgdviz.topics.race.picture import RaceFrame
from sgdviz.topics.race.settings import MORE
from sgdviz.topics.race.view.cost import Cost
from sgdviz.topics.race.view.curves import Curves
from sgdviz.topics.race.view.every_weight import AllWeights
from sgdviz.topics.race.view.floors import Floors
from sgdviz.topics.race.view.intercepts import Intercepts
from sgdviz.topics.race.view.psi import PsiPlot
from sgdviz.topics.race.view.scoreboard import Scoreboard
from sgdviz.ui.panel import Panel
from sgdviz.ui.plot import Plot
from sgdviz.ui.samples import OUTLIER_HELP, OUTLIER_LABEL, ErrorPlot, SamplePlot
from sgdviz.ui.strips import Switch
from sgdviz.ui.theme import SERIES, Theme
from sgdviz.ui.view import Action, View
from sgdviz.ui.widgets import Button, row

_MAIN_PLOTS = {"The race": "race", "The samples": "samples", "All weights": "weights"}


class RaceView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.curves = Curves(theme)
        self.board = Scoreboard(theme)
        self.shapes = PsiPlot(theme)
        self.floors = Floors(theme)
        self.intercepts = Intercepts(theme)
        self.cost = Cost(theme)
        self.every_weight = AllWeights(theme)
        self.samples = SamplePlot(theme, "One run's latest samples", SERIES)
        self.errors = ErrorPlot(theme)
        self.switch = Switch(
            theme, _MAIN_PLOTS, "What the main plot shows.", lambda plot: self.edit(plot=plot)
        )
        self.throw = Button(OUTLIER_LABEL, self._throw_outlier, OUTLIER_HELP)
        self.stack.addLayout(row(self.switch, None, self.throw))
        self._step = 0

    def buttons(self) -> Sequence[Action]:
        return (Action(OUTLIER_LABEL, self._throw_outlier, OUTLIER_HELP, MORE),)

    def _throw_outlier(self) -> None:
        self.edit(outlier_step=self._step + 1)

    def draw(self, frame: RaceFrame) -> None:
        self._step = frame.step
        s = frame.settings
        offers_weights = len(s.eigenvalues) + s.intercept > 2 or s.plot == "weights"
        self.switch.display(s.plot, () if offers_weights else ("weights",))
        self.throw.setVisible(s.plot == "samples" and not self.clean)
        self.curves.draw(frame)
        if s.plot == "samples":
            self._draw_samples(frame)
        else:
            self._draw_race(frame)

    def _draw_race(self, frame: RaceFrame) -> None:
        lanes = frame.picture.lanes
        lower = self._lower_plot(frame)
        main: Plot
        upper: Plot
        if frame.settings.plot == "weights":
            main, upper = self.every_weight, self.curves
            self.every_weight.draw(frame)
        else:
            main, upper = self.curves, self.shapes
            self.shapes.draw(frame)
        heights: dict[Panel, int] = {main: 21 - len(lanes), self.board: 3 + len(lanes)}
        self.arrange((main, self.board), (upper, lower), widths=(8, 5), heights=heights)
        self.board.concealed = self.curves.canvas.concealed
        self.board.draw(lanes, frame.picture.solving)
        lower.draw(frame)

    def _lower_plot(self, frame: RaceFrame) -> Cost | Intercepts | Floors:
        if frame.settings.show_mean_cost:
            return self.cost
        return self.intercepts if frame.settings.intercept else self.floors

    def _draw_samples(self, frame: RaceFrame) -> None:
        s, picture = frame.settings, frame.picture
        lower = self.cost if s.show_mean_cost else self.curves
        self.arrange(self.samples, (self.errors, lower), heights={lower: 12})
        if s.show_mean_cost:
            self.cost.draw(frame)
        if picture.samples is None or picture.target is None:
            return
        inputs, outputs, errors = s.reach()
        fits = [(lane.label, fit) for lane, fit in zip(picture.lanes, picture.fits, strict=True)]
        self.samples.show_seen(
            picture.samples, picture.target, fits, (inputs, outputs), s.intercept
        )
        self.errors.errors.label = f"one run of {picture.lanes[0].label}"
        ends = np.array([0, frame.span])
        self.errors.show_errors(frame, picture.samples, errors, ends, np.full(2, s.noise_std))


VIEW = RaceView
