"""The finite-data tab's main picture: the true bowl, the sample's bowl, and the three methods."""

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.finite.experiment import Picture
from sgdviz.topics.finite.settings import FiniteSettings
from sgdviz.ui.geometry import joined
from sgdviz.ui.plane import Inset, Move, WeightPlot, contours, titled
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme
from sgdviz.ui.ticks import linear_ticks

FiniteFrame = Frame[FiniteSettings, Picture]

# Method: its name in a legend, its colour and its symbol.
STYLES = {
    "descent": ("descent", "second", "s"),
    "recycled": ("reused SGD", "measured", "o"),
    "stream": ("fresh SGD", "third", "t1"),
}
TRAIL, TANGLE = 200, 40  # SGD's latest recorded steps: as dots close up, as a path in the plane
RINGS = range(1, 4)


def _contours(centre: Array, curvature: Array, spacing: float) -> tuple[Array, Array]:
    """Rings at the same heights for any bowl. A flat direction makes them straight lines."""
    return contours(centre, curvature + 1e-5 * np.trace(curvature) * np.eye(2), spacing, len(RINGS))


class Layers:
    """What both the plane and its close-up draw. Close up, there are dots and no contours.

    The sample's bowl and its minimiser are hidden with the theory: they give lessons away.
    """

    def __init__(self, plot: Plot, close: bool) -> None:
        self.close, self._still = close, b""
        self.true = plot.curve("truth", weight="thin", opacity=0.4)
        self.sample = plot.curve("second", weight="thin", opacity=0.75, theory=True)
        self.paths = {
            name: plot.points(role, symbol=symbol, size=0.33, opacity=0.45)
            if close and name != "descent"
            else plot.curve(role, weight="medium" if name == "descent" else "thin")
            for name, (_, role, symbol) in reversed(STYLES.items())
        }
        self.minimiser = plot.points("second", symbol="x", size=1.15, theory=True)
        self.heads = {
            name: plot.points(role, label, symbol, 0.8 if symbol == "t1" else 0.66)
            for name, (label, role, symbol) in STYLES.items()
        }
        self.outlines = plot.curve("theory", "95 % ellipses", "bold" if close else "medium")
        self.outlines.depth = self.minimiser.depth - 0.5

    def draw(self, frame: FiniteFrame, size: float) -> None:
        picture, target = frame.picture, np.array(frame.settings.target[:2])
        spacing = size * np.sqrt(np.trace(picture.curvature)) / 10
        fit, bowls = picture.minimiser, (picture.curvature, picture.sample_curvature)
        centres = {"recycled": fit, "stream": target}
        parts = [spacing, target, fit, *bowls, *picture.hovering.values()]
        still = np.concatenate(parts, axis=None).tobytes()
        if still != self._still:
            self._still = still
            if not self.close:
                self.true.set(*_contours(target, bowls[0], spacing))
                self.sample.set(*_contours(fit, bowls[1], spacing))
            self.minimiser.set(*fit)
            rings = [ellipse(centres[name], spread).T for name, spread in picture.hovering.items()]
            self.outlines.set(*joined(rings))
        descent = picture.history["descent_theta"][:, :2].T
        # Once descent has arrived its path is finished, and SGD's old tangle would bury the rest.
        away = np.abs(descent - fit[:, None]).max(axis=0)
        arrived = int(np.append(np.flatnonzero(~(away < size / 1500)), 0).max()) + 2
        for name, head in self.heads.items():
            path = picture.history[f"{name}_theta"][:, :2].T
            if name == "descent":
                path = path[:, :arrived]
            elif self.close:
                path = path[:, -TRAIL:]
            else:
                near = np.hypot(*(path - centres[name][:, None])) < picture.reach / 2
                old = np.logical_or.accumulate(near)
                old[-TANGLE:] = False
                path = np.where(old, np.nan, path)
            self.paths[name].set(*path)
            head.set(*path[:, -1])


class Plane(WeightPlot):
    """Two or more weights: the first two of them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "Parameter space", "θ₁", "θ₂", aspect="expand")
        self.layers = Layers(self, close=False)
        self.start_name = self.text(anchor=(0.5, 1.35), boxed=True)
        self.target_name = self.text("truth", boxed=True)
        self.fit_name = self.text("second", boxed=True)
        self.true_name = self.text("muted", (0.5, 0.5), boxed=True)
        self.sample_name = self.text("second", (0.5, 0.5), boxed=True)
        self.fit_name.theory = self.sample_name.theory = True
        self.add_handles("ink", move, 2)
        self.inset = Inset(theme, self, "close up")
        self.close_up = Layers(self.inset.plot, close=True)
        for series in self.inset.plot.canvas.series:
            series.label = ""
        self.close_target = self.inset.plot.points("truth", symbol="+", size=1.2)
        self._placed: tuple[object, ...] = ()
        self._sizes = (1.0, 1.0)  # of the plane and of the close-up

    def draw(self, frame: FiniteFrame) -> None:
        placed = (frame.settings, *frame.picture.minimiser, frame.picture.reach, self.dragging())
        moved, self._placed = placed != self._placed, placed
        if moved:
            self._place(frame)
        self.layers.draw(frame, self._sizes[0])
        if moved:
            self._name_bowls(frame)
        if not self.inset.isHidden():
            self.close_up.draw(frame, self._sizes[1])

    def _name_bowls(self, frame: FiniteFrame) -> None:
        """On their contours, beyond the corner that the paths cut, and on separate lines."""
        s, wanted, taken = frame.settings, np.array(self.canvas.wanted), np.inf
        low, sides = wanted[:, :1], np.diff(wanted)
        up = s.start[1] > s.target[1]
        corner = np.array([[0.85 if s.target[0] > s.start[0] else 0.15], [0.85 if up else 0.15]])
        for name, rings, text in (
            (self.true_name, self.layers.true, "true cost g"),
            (self.sample_name, self.layers.sample, "sample cost ĝ"),
        ):
            corners = np.array(rings.data)  # of a flat bowl's rings, few are in view
            points = np.hstack(list(np.linspace(corners[:, :-1], corners[:, 1:], 30)))
            at = (points - low) / sides
            free = (np.abs(at - 0.5) < 0.46).all(axis=0) & (np.abs(at[1] - taken) > 0.07)
            best = np.where(free, np.hypot(*(at - corner)), np.inf).argmin()
            taken = at[1, best] if free[best] else np.inf
            name.show(points[0, best], points[1, best] if free[best] else np.nan, text)

    def _place(self, frame: FiniteFrame) -> None:
        s, fit, reach = frame.settings, frame.picture.minimiser, frame.picture.reach
        start, target = np.array(s.start[:2]), np.array(s.target[:2])
        self.set_title(titled("Parameter space", len(s.start)))
        marks = np.column_stack([start, target, fit])
        span = max(np.abs(start - target).max(), 1e-3)
        if not self.dragging():
            margin = max(0.22 * span, reach)
            x, y = (padded(row - margin, row + margin, share=0) for row in marks)
            self.frame(x, y)
        size = float(np.hypot(*np.diff(self.canvas.wanted)[:, 0]))
        self.start.set(*start)
        self.target.set(*target)
        self.start_name.show(start[0], start[1], "start (drag)")
        # The lower of the two is named below, and the other on the start's roomier side.
        gap = np.clip(0.8 * reach, size / 70, size / 8)
        named = [(target, self.target_name, "θ* (drag)"), (fit, self.fit_name, "best fit")]
        (below, lower, lower_text), (above, upper, upper_text) = sorted(
            named, key=lambda n: n[0][1]
        )
        side = 1 if start[0] > target[0] else -1
        lower.anchor = upper.anchor = np.array([0.5, 0])
        lower.show(below[0], below[1] - gap, lower_text)
        if abs(above[0] - below[0]) > size / 10:  # far enough apart for both to be named below
            upper.show(above[0], above[1] - gap, upper_text)
        else:
            upper.anchor = np.array([0.5 - side / 2, 0.5])
            upper.show(side * (max(side * above[0], side * below[0]) + gap), above[1], upper_text)
        half = np.abs(fit - target).max() / 2 + max(reach, 1e-3 * span)
        self.inset.setVisible(bool(s.zoom and half < size / 11))  # or it would not magnify
        self.inset.avoid(np.column_stack([marks, [target[0], start[1]]]))
        x, y = ((middle - half, middle + half) for middle in (fit + target) / 2)
        self.inset.plot.frame(x, y)
        self.close_target.set(*target)
        self._sizes = size, 3 * half


class Clouds(Plot):
    """The runs of each method round θ*, side by side on one scale."""

    SUM = (("descent", "data floor"), ("stream", "step floor"), ("recycled", "data + step"))

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "All the runs, round θ*", "θ₁ − θ₁*", "θ₂ − θ₂*", aspect="expand")
        self.dots = {
            name: self.points(STYLES[name][1], symbol=STYLES[name][2], size=0.33, opacity=0.45)
            for name, _ in self.SUM
        }
        self.outlines = self.curve("theory", "95 % ellipses")
        self.targets = self.points("truth", "θ*", "+", 1.2)
        self.names = [self.text(STYLES[name][1], (0.5, 1), boxed=True) for name, _ in self.SUM]
        self.terms = [self.text("theory", (0.5, 0), boxed=True) for _ in self.SUM]
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)

    def draw(self, frame: FiniteFrame) -> None:
        picture, target = frame.picture, np.array(frame.settings.target[:2])
        self.set_title(titled("All the runs, round θ*", len(frame.settings.start)))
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
            floorless = frame.settings.decay and name != "descent"
            self.terms[i].show(places[i], -height, "" if floorless else term)
            outlines += [] if spread is None else [ellipse(np.array([places[i], 0]), spread).T]
        self.outlines.set(*joined(outlines))
        self.note.show(0, np.nan if frame.step else height / 2, "Play brings the runs here")


class Line(WeightPlot):
    """One weight: the two costs, each measured from its own minimum, and the methods on them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The runs on the cost curves", "θ", "cost above its minimum")
        self.true = self.curve("truth", "true cost g", "medium")
        self.sample = self.curve("second", "sample cost ĝ", "medium", theory=True)
        self.minimiser = self.points("second", symbol="x", size=1.15, theory=True)
        self.dots = [
            self.points(role, symbol=symbol, size=0.33, opacity=0.4)
            for _, role, symbol in STYLES.values()
        ]
        self.heads = [self.points(role, "", symbol, 0.9) for _, role, symbol in STYLES.values()]
        self.start_name = self.text(anchor=(-0.1, 1.15))
        self.target_name = self.text("truth", anchor=(0.5, -0.3))
        self.fit_name = self.text("second", (0.5, 1.5), boxed=True)
        self.fit_name.theory = True
        self.row_names = [self.text(role, (0, 0.5), boxed=True) for _, role, _ in STYLES.values()]
        self.add_handles("ink", move, 1)

    def draw(self, frame: FiniteFrame) -> None:
        s, picture = frame.settings, frame.picture
        start, target, fit = s.start[0], s.target[0], picture.minimiser[0]

        def true(theta: Array | float) -> Array:
            return picture.curvature[0, 0] * (theta - target) ** 2

        def sample(theta: Array | float) -> Array:
            return picture.sample_curvature[0, 0] * (theta - fit) ** 2

        if not self.dragging():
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
        for i, (name, (runs,)) in enumerate(zip(STYLES, picture.clouds, strict=True)):
            level = bottom * (0.4 + 0.22 * i)  # of this method's row of dots
            self.heads[i].set(runs[0], (true if name == "stream" else sample)(runs[0]))
            self.dots[i].set(runs, level + bottom * np.linspace(-0.07, 0.07, len(runs)))
            self.row_names[i].show(left, level, STYLES[name][0])
        self.start.set(start, true(start))
        self.target.set(target, 0)
        self.start_name.show(start, float(true(start)), "start (drag)")
        self.target_name.show(target, 0, "θ* (drag)")
        self.fit_name.show(fit, 0, "best fit")
