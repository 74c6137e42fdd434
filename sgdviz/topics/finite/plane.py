"""The finite-data tab's main picture: the true bowl, the sample's bowl, and the three methods."""

from collections.abc import Callable

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.finite.experiment import Picture
from sgdviz.topics.finite.settings import FiniteSettings
from sgdviz.ui.geometry import joined
from sgdviz.ui.plane import Inset
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme
from sgdviz.ui.ticks import linear_ticks

FiniteFrame = Frame[FiniteSettings, Picture]
Move = Callable[[str, tuple[float, ...]], None]

# Method: its name in a legend, its colour and its symbol.
STYLES = {
    "descent": ("descent", "third", "s"),
    "recycled": ("reused SGD", "measured", "o"),
    "stream": ("fresh SGD", "second", "t1"),
}
TRAIL, TANGLE = 200, 40  # SGD's latest recorded steps: as dots close up, as a path in the plane
RINGS = range(1, 6)


def _contours(centre: Array, curvature: Array, spacing: float) -> tuple[Array, Array]:
    """Rings at the same heights for any bowl. A flat direction makes them straight lines."""
    shape = np.linalg.inv(curvature + 1e-5 * np.trace(curvature) * np.eye(2))
    ring = ellipse(np.zeros(2), shape, spacing**2).T
    return joined([centre + k * ring for k in RINGS])


class Layers:
    """What both the plane and its close-up draw. Close up, there are dots and no contours."""

    def __init__(self, plot: Plot, close: bool) -> None:
        self.close, self._still = close, b""
        self.true = plot.curve("truth", "true cost g", "thin", opacity=0.5)
        self.sample = plot.curve("third", "sample cost ĝ", "thin", "dash")
        self.paths = {
            name: plot.points(role, symbol=symbol, size=0.33, opacity=0.45)
            if close and name != "descent"
            else plot.curve(role, weight="medium" if name == "descent" else "thin")
            for name, (_, role, symbol) in reversed(STYLES.items())
        }
        self.outlines = plot.curve("theory", "predicted 95 %")
        self.minimiser = plot.points("third", symbol="x", size=1.15)
        self.heads = {
            name: plot.points(role, label, symbol, 0.8 if symbol == "t1" else 0.66)
            for name, (label, role, symbol) in STYLES.items()
        }

    def draw(self, frame: FiniteFrame, size: float) -> None:
        picture, target = frame.picture, np.array(frame.settings.target[:2])
        spacing = size * np.sqrt(np.trace(picture.curvature)) / 10
        fit, bowls = picture.minimiser, (picture.curvature, picture.sample_curvature)
        parts = [spacing, target, fit, *bowls, *picture.hovering.values()]
        still = np.concatenate(parts, axis=None).tobytes()
        if still != self._still:
            self._still = still
            if not self.close:
                self.true.set(*_contours(target, bowls[0], spacing))
                self.sample.set(*_contours(fit, bowls[1], spacing))
            self.minimiser.set(*fit)
            centres = {"recycled": fit, "stream": target}
            rings = [ellipse(centres[name], spread).T for name, spread in picture.hovering.items()]
            self.outlines.set(*joined(rings))
        descent = picture.history["descent_theta"][:, :2].T
        # Once descent has arrived its path is finished, and SGD's old tangle would bury the rest.
        away = np.abs(descent - fit[:, None]).max(axis=0)
        arrived = int(np.append(np.flatnonzero(~(away < size / 1500)), 0).max()) + 2
        travelling = ~(away < picture.reach / 4)
        travelling[-TANGLE:] = True
        for name, head in self.heads.items():
            path = picture.history[f"{name}_theta"][:, :2].T
            if name == "descent":
                path = path[:, :arrived]
            else:
                path = path[:, -TRAIL:] if self.close else np.where(travelling, path, np.nan)
            self.paths[name].set(*path)
            head.set(*path[:, -1])


def _titled(title: str, frame: FiniteFrame) -> str:
    weights = len(frame.settings.start)
    return f"{title}: 2 of {weights} weights" if weights > 2 else title


class Plane(Plot):
    """Two or more weights: the first two of them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "Two bowls, two minimisers", "θ₁", "θ₂", aspect="expand")
        self.layers = Layers(self, close=False)
        self.start_name = self.text(anchor=(0.5, 1.35), boxed=True)
        self.target_name = self.text("truth", boxed=True)
        self.fit_name = self.text("third", boxed=True)
        self.start = self.handle("ink", lambda x, y: move("start", (x, y)))
        self.target = self.handle("truth", lambda x, y: move("target", (x, y)), "+", 1.3)
        self.inset = Inset(theme, self, "close up")
        self.close_up = Layers(self.inset.plot, close=True)
        for series in self.inset.plot.canvas.series:
            series.label = ""
        self.close_target = self.inset.plot.points("truth", symbol="+", size=1.2)
        self._placed: tuple[object, ...] = ()
        self._sizes = (1.0, 1.0)  # of the plane and of the close-up

    def draw(self, frame: FiniteFrame) -> None:
        dragging = self.start.dragging or self.target.dragging
        placed = (frame.settings, *frame.picture.minimiser, frame.picture.reach, dragging)
        if placed != self._placed:
            self._place(frame, dragging)
            self._placed = placed
        self.layers.draw(frame, self._sizes[0])
        if not self.inset.isHidden():
            self.close_up.draw(frame, self._sizes[1])

    def _place(self, frame: FiniteFrame, dragging: bool) -> None:
        s, fit, reach = frame.settings, frame.picture.minimiser, frame.picture.reach
        start, target = np.array(s.start[:2]), np.array(s.target[:2])
        self.set_title(_titled("Two bowls, two minimisers", frame))
        marks = np.column_stack([start, target, fit])
        span = max(np.abs(start - target).max(), 1e-3)
        if not dragging:
            margin = max(0.22 * span, reach)
            x, y = (padded(row - margin, row + margin, share=0) for row in marks)
            self.frame(x, y)
        size = float(np.hypot(*np.diff(self.canvas.wanted)[:, 0]))
        self.start.set(*start)
        self.target.set(*target)
        self.start_name.show(start[0], start[1], "start (drag)")
        side = 1 if fit[0] < target[0] else -1  # each name faces away from the other
        gap = side * np.clip(0.8 * reach, size / 70, size / 8)
        self.target_name.anchor = np.array([0.5 - side / 2, 0.5])
        self.fit_name.anchor = np.array([0.5 + side / 2, 0.5])
        self.target_name.show(target[0] + gap, target[1], "θ*")
        self.fit_name.show(fit[0] - gap, fit[1], "best fit")
        half = np.abs(fit - target).max() / 2 + max(reach, 1e-3 * span)
        self.inset.setVisible(bool(s.zoom and half < size / 7))  # or it would not magnify
        self.inset.avoid(np.column_stack([marks, [target[0], start[1]]]))
        x, y = ((middle - half, middle + half) for middle in (fit + target) / 2)
        self.inset.plot.frame(x, y)
        self.close_target.set(*target)
        self._sizes = size, 3 * half


class Clouds(Plot):
    """The runs of each method round θ*, side by side on one scale."""

    SUM = (("descent", "data"), ("stream", "+  step"), ("recycled", "=  both"))

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "All the runs, round θ*", "θ₁ − θ₁*", "θ₂ − θ₂*", aspect="expand")
        self.dots = {
            name: self.points(STYLES[name][1], symbol=STYLES[name][2], size=0.33, opacity=0.45)
            for name, _ in self.SUM
        }
        self.outlines = self.curve("theory", "predicted 95 %")
        self.targets = self.points("truth", "θ*", "+", 1.2)
        self.names = [self.text(STYLES[name][1], (0.5, 1), boxed=True) for name, _ in self.SUM]
        self.terms = [self.text("theory", (0.5, 0), boxed=True) for _ in self.SUM]

    def draw(self, frame: FiniteFrame) -> None:
        picture, target = frame.picture, np.array(frame.settings.target[:2])
        self.set_title(_titled("All the runs, round θ*", frame))
        spreads = {"descent": picture.scatter, "stream": picture.hovering.get("stream")}
        both = [spread for spread in spreads.values() if spread is not None]
        spreads["recycled"] = both[0] + both[1] if len(both) == 2 else None
        far = np.abs(np.subtract(frame.settings.start[:2], target)).max() or 1
        data = (
            np.full(2, far) if picture.scatter is None else 3.2 * picture.scatter.diagonal() ** 0.5
        )
        width, height = np.hypot(data, picture.reach)
        places = np.array([-2, 0, 2]) * width
        self.frame((-3 * width, 3 * width), (-1.25 * height, 1.25 * height))
        self.ticks(0, [(x, "0") for x in places])
        self.targets.set(places, 0)
        clouds, outlines = dict(zip(STYLES, picture.clouds, strict=True)), []
        for i, (name, term) in enumerate(self.SUM):
            (x, y), spread = clouds[name] - target[:, None], spreads[name]
            self.dots[name].set(np.where(np.abs(x) < width, x + places[i], np.nan), y)
            self.names[i].show(places[i], height, STYLES[name][0])
            self.terms[i].show(places[i], -height, term)
            outlines += [] if spread is None else [ellipse(np.array([places[i], 0]), spread).T]
        self.outlines.set(*joined(outlines))


class Line(Plot):
    """One weight: the two costs, each measured from its own minimum, and the methods on them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "Two bowls, two minimisers", "θ", "cost above its minimum")
        self.true = self.curve("truth", "true cost g", "medium")
        self.sample = self.curve("third", "sample cost ĝ", "medium", "dash")
        self.minimiser = self.points("third", symbol="x", size=1.15)
        self.dots = [
            self.points(role, symbol=symbol, size=0.33, opacity=0.4)
            for _, role, symbol in STYLES.values()
        ]
        self.heads = [
            self.points(role, name, symbol, 0.9) for name, role, symbol in STYLES.values()
        ]
        self.start_name = self.text(anchor=(-0.1, 1.15))
        self.target_name = self.text("truth", anchor=(0.5, -0.3))
        self.fit_name = self.text("third", (0.5, 1.5), boxed=True)
        self.rows_name = self.text(anchor=(0, 0.5))
        self.start = self.handle("ink", lambda x, y: move("start", (x,)))
        self.target = self.handle("truth", lambda x, y: move("target", (x,)), "+", 1.3)

    def draw(self, frame: FiniteFrame) -> None:
        s, picture = frame.settings, frame.picture
        start, target, fit = s.start[0], s.target[0], picture.minimiser[0]

        def true(theta: Array | float) -> Array:
            return picture.curvature[0, 0] * (theta - target) ** 2

        def sample(theta: Array | float) -> Array:
            return picture.sample_curvature[0, 0] * (theta - fit) ** 2

        if not (self.start.dragging or self.target.dragging):
            reach = max(1.1 * abs(start - target), 2 * abs(fit - target), 1e-3)
            height = float(true(target + reach))
            self.frame(
                padded(start, fit, target - reach / 2, target + reach / 2), (-0.4 * height, height)
            )
        (left, right), (bottom, top) = self.canvas.wanted
        self.ticks(1, linear_ticks(0, top, 6))
        theta = np.linspace(left, right, 300)
        self.true.set(theta, true(theta))
        self.sample.set(theta, sample(theta))
        self.minimiser.set(fit, 0)
        for i, (runs,) in enumerate(picture.clouds):
            self.heads[i].set(runs[0], (true if i == 2 else sample)(runs[0]))
            self.dots[i].set(runs, bottom * (0.33 + 0.22 * i + np.linspace(0, 0.15, len(runs))))
        self.rows_name.show(left, bottom * 0.62, "all runs")
        self.start.set(start, true(start))
        self.target.set(target, 0)
        self.start_name.show(start, float(true(start)), "start (drag)")
        self.target_name.show(target, 0, "θ* (drag)")
        self.fit_name.show(fit, 0, "best fit")
