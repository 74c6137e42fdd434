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
from sgdviz.ui.strips import StepInNumbers, Switch, footer, remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View


class RootsView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.line, self.valley = RootCurves(theme, self._move), CostCurve(theme, self._move)
        self.plane, self.losses = FieldPlot(theme, self._move), LossPlot(theme)
        self.track = PathPlot(theme, "Online: one sample a step", 0, "θ")
        names = [f"θ{subscript(i)}" for i in (1, 2)]
        self.tracks = [PathPlot(theme, f"Paths of {name}", i, name) for i, name in enumerate(names)]
        self.histograms = [ErrorPlot(theme, role, 1) for role in (BATCH, ONLINE)]
        self.clouds = [ErrorPlot(theme, role, 2) for role in (BATCH, ONLINE)]
        self.working = StepInNumbers(theme)
        self.stack.addWidget(self.working)
        self.switch = Switch(theme, PLOTS, "Which plots to see.", lambda p: self.edit(plots=p))
        words = remark(theme, "Batch reuses n samples. Online takes a new one each step.")
        self.stack.addLayout(footer(words, self.switch))

    def _move(self, point: tuple[float, ...]) -> None:
        self.edit(start=tuple(float(f"{value:.6g}") for value in point))

    def _lay_out(self, frame: RootsFrame) -> None:
        wanted = frame.settings.plots
        if len(frame.settings.start) == 2:
            side = self.clouds if wanted == "errors" else self.tracks
            self.arrange(self.plane, self.losses if wanted == "cost" else side)
        elif wanted == "errors":
            batch, online = self.histograms
            heights: dict[Panel, int] = {self.line: 13, self.track: 13}
            self.arrange((self.line, batch), (self.track, online), widths=(1, 1), heights=heights)
        elif wanted == "paths":
            self.arrange(self.track, self.histograms)
        else:
            main = self.valley if frame.picture.has_cost else self.line
            self.arrange(main, self.losses, widths=(1, 1))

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
