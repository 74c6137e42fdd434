"""The roots tab's pictures."""

import numpy as np

from sgdviz.engine.report import percent, subscript
from sgdviz.maths.noise import normal_density
from sgdviz.maths.statistics import BAND, ellipse
from sgdviz.topics.roots.cloud import REACH
from sgdviz.topics.roots.equation import BATCH, MOST_DOTS, ONLINE, Line, Plane, RootsFrame, Valley
from sgdviz.topics.roots.settings import PLOTS
from sgdviz.ui.geometry import fan
from sgdviz.ui.levels import held
from sgdviz.ui.panel import Panel
from sgdviz.ui.plot import Plot, decades, padded
from sgdviz.ui.strips import StepInNumbers, Switch, footer, remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View


class Errors(Plot):
    """One method's scaled errors against its Gaussian: a histogram, or a cloud in an ellipse."""

    def __init__(self, theme: Theme, role: str, unknowns: int) -> None:
        title, scaled, self.law_name, self.limiting_theory = {
            BATCH: ("Batch errors", "√n (θ{0} − θ{0}*)", "N(0, Σ)", "large-n theory"),
            ONLINE: ("Online errors", "(θ{0} − θ{0}*) / √ε", "N(0, C)", "small-step theory"),
        }[role]
        if unknowns == 1:
            super().__init__(theme, title, scaled.format(""), "density")
        else:
            super().__init__(theme, title, scaled.format("₁"), scaled.format("₂"), aspect="expand")
        self.role = role
        self.bars = self.band(role, opacity=0.5)
        self.dots = self.points(role, size=0.27, opacity=0.45)
        self.law = self.curve("theory")
        self.name = self.text("theory", anchor=(0, 0), boxed=True)
        self.inside = self.text(role, anchor=(1, 0), boxed=True)
        self.inside.theory = True  # it is measured against the prediction
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self._corners = ("", "")
        self.canvas.laid_out.connect(self._fill_corners)

    def _fill_corners(self) -> None:
        """The top two, which move in the data's units when the plot is resized."""
        sides, top = self.canvas.shown[0], self.canvas.shown[1, 1]
        for text, x, words in zip((self.name, self.inside), sides, self._corners, strict=True):
            text.show(x, top if words else np.nan, words)

    def draw(self, frame: RootsFrame) -> None:
        cloud = frame.picture.batch if self.role == BATCH else frame.picture.online
        (size, runs), sd, step = cloud.errors.shape, cloud.sd, frame.step
        seen = (np.abs(cloud.errors) < REACH * sd[:, None]).all(axis=0).mean()
        self.bars.label = self.dots.label = f"{runs:,} run{'s' * (runs > 1)}"
        # Only the variance is ever exact. The bell's shape is still a limit.
        self.law.label = "exact variance" if cloud.exact else self.limiting_theory
        if size == 1:
            top = 1.35 * normal_density(np.zeros(1), sd[0])[0]
            top = max(top, 1.15 * cloud.density.max()) if cloud.at_rest else top
            self.frame((-REACH * sd[0], REACH * sd[0]), (0, top))
            heights = np.repeat(cloud.density, 2) * bool(step)
            self.bars.set(np.repeat(cloud.edges, 2)[1:-1], 0, heights)
            at = sd[0] * np.linspace(-REACH, REACH, 81)
            self.law.set(*(() if cloud.law is None else (at, normal_density(at, sd[0]))))
        else:
            wide, tall = 0.85 * REACH * sd
            self.frame((-wide, wide), (-tall, tall))
            self.dots.set(*cloud.errors[:, :MOST_DOTS])
            self.law.set(*(() if cloud.law is None else ellipse(np.zeros(2), cloud.law)))
        named = cloud.law is not None and not (cloud.exact and self.role == ONLINE)  # C is a limit
        share = f"{percent(cloud.coverage)} inside\n95 % {'band' if size == 1 else 'ellipse'}"
        self._corners = (self.law_name * named, share * bool(step and cloud.coverage is not None))
        self._fill_corners()
        # That there is no law would give a lesson's answer away.
        lawless = cloud.law is None and not self.canvas.concealed
        if lawless:
            note = "Finding θ*…" if frame.picture.searching else "No Gaussian is predicted"
        else:
            note = "The runs are outside this view" if step else "Play to see the errors"
        shown = lawless or seen < 0.02 or not step
        height = 0.1 * self.canvas.wanted[1, 1] if size == 1 else 0
        self.note.show(0, height if shown else np.nan, note)


class Paths(Plot):
    """One unknown of a few runs over time."""

    def __init__(self, theme: Theme, title: str, index: int, name: str) -> None:
        super().__init__(theme, title, "step", name)
        self.index = index
        self.predicted = self.band("theory", "steady 95 % band", 0.25)
        self.others = self.curve(ONLINE, weight="thin", opacity=0.25)
        self.online = self.curve(ONLINE, "online", "thin")
        self.batch = self.curve(BATCH, "batch", "medium")
        self.root = self.curve("truth", "θ*", "thin", "dot")
        self.head = self.points(ONLINE, size=0.7)

    def draw(self, frame: RootsFrame) -> None:
        picture, paths, i = frame.picture, frame.picture.paths, self.index
        steps, online, centre = paths["step"], paths["online"][:, i].T, picture.centre[i]
        half = BAND * paths[f"online_sd_{frame.settings.judge}"][:, i]
        reach = min(2 * np.nanmax(np.append(half, 0)), 4 * picture.radius) or picture.radius
        if len(picture.centre) == 2:
            reach = max(reach, 0.75 * picture.radius)
        self.time_axis(frame)
        self.frame(y=padded(frame.settings.start[i], centre - reach, centre + reach, share=0.02))
        half = np.append(half, half[-1])
        self.predicted.set(np.append(steps, frame.span), centre - half, centre + half)
        self.others.set(*fan(steps, online[1:4]))
        self.online.set(steps, online[0])
        self.head.set(steps[-1], online[0, -1])
        self.batch.set(steps, paths["batch"][:, i, 0])
        self.root.set(*(([0, frame.span], centre) if picture.root else ()))


class Losses(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "", "step", log_y=True)
        self.online = self.curve(ONLINE, "online", "medium")
        self.online_floor = self.curve("theory", "predicted", "medium")
        self.batch = self.curve(BATCH, "batch", "medium")
        self.batch_floor = self.curve("theory", "theory c/n", "bold", "dot")
        self.heads = {
            "batch": self.points(BATCH, "", "s", 0.7),
            "online": self.points(ONLINE, size=0.7),
        }

    def draw(self, frame: RootsFrame) -> None:
        losses, steps = frame.picture.losses, frame.picture.losses["step"]
        has_cost = frame.picture.has_cost
        self.set_title("Mean excess cost" if has_cost else "No cost: mean ‖θ − θ*‖²")
        floors = np.array([losses[f"online_{frame.settings.judge}"], losses["batch_theory"]])
        if frame.picture.batch.law is None:
            floors[1] = np.nan
        known = np.append(floors, losses["online"][0])
        known = known[known > 0] if (known > 0).any() else np.ones(1)
        unsettled = frame.picture.online.law is None
        self.time_axis(frame)
        self.frame(y=decades(known.min() / 2, known.max() * (1000 if unsettled else 1.2), most=14))
        self.online.set(steps, losses["online"])
        self.batch.set(steps, losses["batch"])
        for name, head in self.heads.items():
            head.set(steps[-1], losses[name][-1])
        for curve, floor in zip((self.online_floor, self.batch_floor), floors, strict=True):
            curve.set(*held(steps, floor, frame.span))


class RootsView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.line, self.valley = Line(theme, self._move), Valley(theme, self._move)
        self.plane, self.losses = Plane(theme, self._move), Losses(theme)
        self.track = Paths(theme, "Online: one sample a step", 0, "θ")
        names = [f"θ{subscript(i)}" for i in (1, 2)]
        self.tracks = [Paths(theme, f"Paths of {name}", i, name) for i, name in enumerate(names)]
        self.histograms = [Errors(theme, role, 1) for role in (BATCH, ONLINE)]
        self.clouds = [Errors(theme, role, 2) for role in (BATCH, ONLINE)]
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
            if isinstance(plot, Line | Valley | Plane | Paths | Losses | Errors):
                plot.draw(frame)
        self.switch.display(frame.settings.plots)
        self.working.display(frame.picture.working if frame.stepping else "")


VIEW = RootsView
