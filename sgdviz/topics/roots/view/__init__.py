"""The layout of the roots tab's plots."""

from sgdviz.engine.report import subscript
from sgdviz.topics.roots.settings import PLOTS
from sgdviz.topics.roots.view.cost_curve import CostCurve
from sgdviz.topics.roots.view.equation import BATCH, ONLINE, RootsFrame
from sgdviz.topics.roots.view.errors import ErrorPlot
from sgdviz.topics.roots.view.field import FieldPlot
from sgdviz.topics.roots.view.losses import LossPlot
from sgdviz.topics.roots.view.paths import PathPlot
from sgdviz.topics.roots.view.root_curves import RootCurves
from sgdviz.ui.panel import Panel
from sgdviz.ui.strips import StepInNumbers, Switch, footer, gesture_remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View


class RootsView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        # Scenes and lessons know a panel by the first attribute that holds it.
        self.equation = self.line = RootCurves(theme, self._move)
        self.cost = self.valley = CostCurve(theme, self._move)
        self.field = self.plane = FieldPlot(theme, self._move)
        self.excess = self.losses = LossPlot(theme)
        self.paths = self.track = PathPlot(theme, "Online: one sample a step", 0, "θ")
        names = [f"θ{subscript(i)}" for i in (1, 2)]
        self.tracks = [PathPlot(theme, f"Paths of {name}", i, name) for i, name in enumerate(names)]
        self.batch_errors = ErrorPlot(theme, BATCH, 1)
        self.online_errors = ErrorPlot(theme, ONLINE, 1)
        self.batch_cloud = ErrorPlot(theme, BATCH, 2)
        self.online_cloud = ErrorPlot(theme, ONLINE, 2)
        self.histograms = [self.batch_errors, self.online_errors]
        self.clouds = [self.batch_cloud, self.online_cloud]
        self.working = StepInNumbers(theme)
        self.stack.addWidget(self.working)
        self.switch = Switch(theme, PLOTS, "Which plots to see.", lambda p: self.edit(plots=p))
        words = gesture_remark(theme, "Batch reuses n samples. Online takes a new one each step.")
        self.stack.addLayout(footer(words, self.switch))

    def _move(self, point: tuple[float, ...]) -> None:
        self.edit(start=tuple(float(f"{value:.6g}") for value in point))

    def _lay_out(self, frame: RootsFrame) -> None:
        wanted = frame.settings.plots
        if len(frame.settings.start) == 2:
            side = self.clouds if wanted == "errors" else self.tracks
            self.arrange(self.field, self.excess if wanted == "cost" else side)
        elif wanted == "errors":
            batch, online = self.histograms
            heights: dict[Panel, int] = {self.equation: 13, self.paths: 13}
            self.arrange(
                (self.equation, batch), (self.paths, online), widths=(1, 1), heights=heights
            )
        elif wanted == "paths":
            self.arrange(self.paths, self.histograms)
        else:
            main = self.cost if frame.picture.has_cost else self.equation
            self.arrange(main, self.excess, widths=(1, 1))

    def draw(self, frame: RootsFrame) -> None:
        self._lay_out(frame)
        for plot in self.panels:
            if isinstance(
                plot, RootCurves | CostCurve | FieldPlot | PathPlot | LossPlot | ErrorPlot
            ):
                plot.draw(frame)
        self.switch.display(frame.settings.plots)
        self.working.display(frame.picture.working if frame.stepping else "")


VIEW = RootsView
