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
TRAIL = 350  # the recorded steps that leave a dot in the close-up
RINGS = np.arange(1, 7)


def _contours(centre: Array, curvature: Array, spacing: float) -> tuple[Array, Array]:
    """Rings at the same heights for any bowl. A flat direction makes them straight lines."""
    shape = np.linalg.inv(curvature + 1e-5 * np.trace(curvature) * np.eye(2))
    return joined([ellipse(centre, shape, (k * spacing) ** 2).T for k in RINGS])


class Layers:
    """What both the plane and its close-up draw."""

    def __init__(self, plot: Plot, close: bool) -> None:
        self.close = close
        self.true = plot.curve("truth", "true cost g", "thin", opacity=0.5)
        self.sample = plot.curve("third", "sample cost ĝ", "thin", "dash")
        self.dots = {
            name: plot.points(STYLES[name][1], symbol=STYLES[name][2], size=0.33, opacity=0.45)
            for name in ("recycled", "descent", "stream")
        }
        self.paths = {
            name: plot.curve(STYLES[name][1], weight="medium" if name == "descent" else "thin")
            for name in reversed(STYLES)
        }
        self.outlines = plot.curve("theory", "predicted 95 %")
        self.minimiser = plot.points("third", symbol="x", size=1.15)
        self.heads = {
            name: plot.points(role, label, symbol, 0.8 if symbol == "t1" else 0.66)
            for name, (label, role, symbol) in STYLES.items()
        }

    def draw(self, frame: FiniteFrame, size: float) -> None:
        s, picture = frame.settings, frame.picture
        target, one = np.array(s.target[:2]), not s.clouds
        spacing = size * np.sqrt(np.trace(picture.curvature)) / (7 if self.close else 10)
        self.true.set(*_contours(target, picture.curvature, spacing))
        sample = _contours(picture.minimiser, picture.sample_curvature, spacing) if one else ()
        self.sample.set(*sample)
        self.minimiser.set(*(picture.minimiser if one else ()))
        for name, cloud in zip(STYLES, picture.clouds, strict=True):
            path = picture.history[f"{name}_theta"][:, :2].T
            footprints = self.close and name != "descent"
            self.paths[name].set(*(path if one and not footprints else ()))
            self.dots[name].set(*(path[:, -TRAIL:] if footprints else () if one else cloud))
            self.heads[name].set(*cloud[:, 0])
        self.outlines.set(*joined([ellipse(*shape).T for shape in outlines(frame)]))


def outlines(frame: FiniteFrame) -> list[tuple[Array, Array]]:
    """The centre and covariance of each predicted ellipse."""
    picture, target = frame.picture, np.array(frame.settings.target[:2])
    if frame.settings.clouds:
        spreads = (picture.scatter, picture.hovering.get("stream"))
        return [(target, spread) for spread in spreads if spread is not None]
    centres = {"recycled": picture.minimiser, "stream": target}
    return [(centres[name], spread) for name, spread in picture.hovering.items()]


class Plane(Plot):
    """Two or more weights: the first two of them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "Two bowls, two minimisers", "θ₁", "θ₂", aspect="expand")
        self.layers = Layers(self, close=False)
        self.start_name = self.text(anchor=(-0.1, 1.15))
        self.target_name = self.text("truth", boxed=True)
        self.fit_name = self.text("third", boxed=True)
        self.start = self.handle("ink", lambda x, y: move("start", (x, y)))
        self.target = self.handle("truth", lambda x, y: move("target", (x, y)), "+", 1.3)
        self.inset = Inset(theme, self, "close up")
        self.close = Layers(self.inset.plot, close=True)
        for series in self.inset.plot.canvas.series:
            series.label = ""
        self.close_target = self.inset.plot.points("truth", symbol="+", size=1.2)

    def draw(self, frame: FiniteFrame) -> None:
        s, picture = frame.settings, frame.picture
        start, target = np.array(s.start[:2]), np.array(s.target[:2])
        title = "Every run has its own best fit" if s.clouds else "Two bowls, two minimisers"
        self.set_title(title + (f": 2 of {len(s.start)} weights" if len(s.start) > 2 else ""))
        span = max(np.abs(start - target).max(), 1e-3)
        ends, hover = np.column_stack([target, picture.minimiser]), picture.reach
        if s.clouds:
            reach = (
                span / 2 if picture.scatter is None else 2.6 * np.sqrt(picture.scatter.diagonal())
            )
            ends = np.column_stack([target - reach, target + reach])
        if not (self.start.dragging or self.target.dragging):
            marks, margin = np.column_stack([start, ends]), max(0.22 * span, hover)
            if s.clouds and s.zoom:
                marks, margin = ends, hover / 2
            self.frame(*(padded(row - margin, row + margin, share=0) for row in marks))
        size = float(np.hypot(*np.diff(self.canvas.wanted)[:, 0]))
        self.layers.draw(frame, size)
        self.start.set(*start)
        self.target.set(*target)
        self.start_name.show(start[0], start[1], "start (drag)")
        side = 1 if picture.minimiser[0] < target[0] else -1  # each name faces away from the other
        gap = side * np.clip(0.8 * hover, size / 70, size / 8)
        self.target_name.anchor = np.array([0.5 - side / 2, 0.5])
        self.fit_name.anchor = np.array([0.5 + side / 2, 0.5])
        self.target_name.show(target[0] + gap, target[1], "θ*")
        if s.clouds:
            self.fit_name.clear()
        else:
            self.fit_name.show(picture.minimiser[0] - gap, picture.minimiser[1], "best fit")
        self.inset.setVisible(s.zoom and not s.clouds)
        if s.zoom and not s.clouds:
            half = np.ptp(ends, axis=1).max() / 2 + max(hover, 1e-3 * span)
            self.inset.avoid(np.column_stack([start, ends, [target[0], start[1]]]))
            self.inset.plot.frame(*((middle - half, middle + half) for middle in ends.mean(axis=1)))
            self.close.draw(frame, 3 * half)
            self.close_target.set(*target)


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
        self.fit_name = self.text("third", anchor=(0.5, 1.5))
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
        self.target_name.show(target, 0, "θ*")
        self.fit_name.show(fit, 0, "best fit")
