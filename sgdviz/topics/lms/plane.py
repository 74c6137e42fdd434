"""The LMS tab's main picture: the runs in parameter space."""

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.engine.report import number
from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.maths.noise import normal_density
from sgdviz.maths.statistics import BAND, ellipse
from sgdviz.topics.lms.experiment import Picture
from sgdviz.topics.lms.settings import LmsSettings
from sgdviz.ui.plane import Inset, Move, WeightPlot, bowl, titled
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import Theme

MOST_DOTS, TRAIL = 2000, 100
WIDEST_CLOSE_UP = 0.12  # as a share of the plane; the inset would hardly magnify a wider cloud

LmsFrame = Frame[LmsSettings, Picture]


def spread(frame: LmsFrame) -> float:
    """How far from θ* the settled cloud reaches, to the nearest quarter octave."""
    picture = frame.picture
    floor = picture.floor or 8 * (picture.small_step or 1e-4)
    reach = 3.3 * np.sqrt(floor / sum(frame.settings.eigenvalues))
    return float(2 ** (np.ceil(4 * np.log2(reach)) / 4))


def extent(frame: LmsFrame) -> Array:
    """Corners (points, 1 or 2) of the room that the start, θ* and the predicted bands need."""
    course, reach = frame.picture.course, spread(frame)
    start, targets = np.array(frame.settings.start[:2]), course["target"][:, :2]
    mean, sd = targets + course["error_theory"][:, :2], course["sd_theory"][:, :2]
    # A band that once flew off, as after a spell past the limit, must not flatten all the rest.
    half = np.where(sd < 2 * max(reach, np.abs(targets - start).max()), BAND * sd, np.nan)
    return np.vstack([start, targets - reach, targets + reach, mean - half, mean + half])


def trail(frame: LmsFrame) -> Array:
    """One run's path (2, rows), less the old stretches at the floor, which would bury the cloud."""
    history, course = frame.picture.history, frame.picture.course
    distance = np.hypot(*course["error_theory"][:, :2].T)
    away = np.interp(history["step"], course["step"], distance) > spread(frame) / 8
    away[-TRAIL:] = True
    if frame.picture.floor is None:
        away[:-TRAIL] = False
    return np.where(away, history["theta"][:, :2].T, np.nan)


class Staged(WeightPlot):
    """Draws what comes from the prediction only when that changes, and the runs every time."""

    _course: Table | None = None
    _state: tuple[object, ...] = ()

    def draw(self, frame: LmsFrame) -> None:
        state = (frame.settings, frame.marks, self.dragging())
        if frame.picture.course is not self._course or state != self._state:
            self.draw_scenery(frame)
            self._course, self._state = frame.picture.course, state
        self.draw_runs(frame)

    def draw_scenery(self, frame: LmsFrame) -> None:
        raise NotImplementedError

    def draw_runs(self, frame: LmsFrame) -> None:
        raise NotImplementedError


class Plane(Staged):
    """Two or more weights: the first two of them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "Parameter space", "θ₁", "θ₂", aspect="expand")
        self.contours = self.curve("guide", weight="thin")
        opacity = 0.6 if theme.dark else 0.42
        self.cloud = self.points("measured", "all runs", size=0.27, opacity=opacity)
        self.path = self.curve("measured", "one run", "thin")
        self.wander = self.curve("truth", "θ* drifting", "thin")
        self.mean = self.curve("theory", "predicted mean, 95 % ellipse")
        self.outline = self.curve("theory")
        self.head = self.points("measured", size=0.75)
        self.start_name = self.text(anchor=(0.5, 1.35), boxed=True)
        self.target_name = self.text("truth", anchor=(0.5, -0.2), boxed=True)
        self.add_handles("measured", move, 2)
        self.inset = Inset(theme, self, "")
        close = self.inset.plot
        self.close_cloud = close.points("measured", size=0.3, opacity=opacity)
        self.close_outline = close.curve("theory")
        self.close_head = close.points("measured", size=0.7)
        self.close_target = close.points("truth", symbol="+", size=1.1)

    def draw_scenery(self, frame: LmsFrame) -> None:
        s, course, reach = frame.settings, frame.picture.course, spread(frame)
        start, target = np.array(s.start[:2]), frame.picture.target[:2]
        self.set_title(titled("Parameter space", len(s.start)))
        if not self.dragging():
            marks = np.vstack([start, course["target"][:, :2]]).T
            radius = np.ptp(marks, axis=1).max() * 0.28
            rows = zip(marks, extent(frame).T, strict=True)
            x, y = (padded(row - radius, row + radius, more, share=0) for row, more in rows)
            self.frame(x, y)
        turn, sides = s.axes()[:2, :2], np.diff(self.canvas.wanted)[:, 0]
        size = float(np.hypot(*sides))
        self.contours.set(*bowl(target, turn @ np.diag(s.eigenvalues[:2]) @ turn.T, size))
        mean = (course["placed"] + course["error_theory"])[:, :2].T
        self.mean.set(*mean)
        self.wander.set(*(course["target"][:, :2].T if s.drift else ()))
        self.start.set(*start)
        self.target.set(*target)
        self.start_name.show(start[0], start[1], "start (drag)")
        clear = 0.7 * min(reach, size / 5) if frame.picture.floor else size / 60  # of the ellipse
        self.target_name.show(target[0], target[1] - clear, "θ* (drag)")
        self.inset.setVisible(bool(s.zoom and reach < WIDEST_CLOSE_UP * sides.min()))
        corners = target[:, None] + 0.6 * reach * np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])
        self.inset.avoid(np.column_stack([start, corners, mean]))
        note = "" if self.theme.presenting else ", close up"  # large type would wrap
        self.inset.plot.set_title(f"θ* ± {number(reach, 2)}{note}")
        x, y = ((centre - reach, centre + reach) for centre in target)
        self.inset.plot.frame(x, y)
        self.close_target.set(*target)

    def draw_runs(self, frame: LmsFrame) -> None:
        picture, grain = frame.picture, spread(frame) / 2048
        cloud, outline = picture.cloud[:, :MOST_DOTS], ellipse(picture.centre, picture.covariance)
        outline = (outline / grain).round() * grain  # so that a settled one is not drawn again
        self.mean.label = "predicted mean" + ", 95 % ellipse" * bool(outline.size)
        self.path.set(*trail(frame))
        layers = [(self.cloud, self.outline, self.head)]
        if not self.inset.isHidden():
            layers.append((self.close_cloud, self.close_outline, self.close_head))
        for dots, ring, head in layers:
            dots.set(*cloud)
            ring.set(*outline)
            head.set(*cloud[:, 0])


class Line(WeightPlot):
    """One weight: the cost above it, and the runs' histogram against the predicted Gaussian."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The runs on the cost curve", "θ", "excess cost")
        self.cost = self.curve("truth", "g(θ) − g(θ*)", "medium")
        self.bars = self.band("measured", "all runs", 0.45)
        self.bell = self.curve("theory", "predicted Gaussian")
        self.head = self.points("measured", "one run", size=0.85)
        self.start_name = self.text(anchor=(-0.1, 1.15))
        self.target_name = self.text("truth", anchor=(-0.15, -0.1))
        self.add_handles("measured", move, 1)

    def draw(self, frame: LmsFrame) -> None:
        s, picture = frame.settings, frame.picture
        start, target, runs = s.start[0], picture.target[0], picture.cloud[0]

        def cost(theta: Array | float) -> Array:
            return np.asarray(s.eigenvalues[0] * (theta - target) ** 2)

        if not self.dragging():
            reach = max(1.15 * abs(start - s.target[0]), spread(frame))
            height = s.eigenvalues[0] * reach**2
            self.frame(
                padded(start, target - reach / 2, target + reach / 2), (-0.1 * height, height)
            )
        (left, right), (_, top) = self.canvas.wanted
        theta = np.linspace(left, right, 400)
        self.cost.set(theta, cost(theta))
        self.head.set(runs[0], cost(runs[0]))
        self.start.set(start, cost(start))
        self.target.set(target, 0)
        self.start_name.show(start, float(cost(start)), "start (drag)")
        self.target_name.show(target, 0, "θ* (drag)")
        centre, sd = picture.centre[0], float(np.sqrt(picture.covariance[0, 0]))
        predicted = bool(np.isfinite(centre + sd))
        if not predicted:  # the runs are still there to be seen
            low, centre, high = np.percentile(runs, [16, 50, 84])
            sd = (high - low) / 2
        if not (frame.step and 1e-9 * (right - left) < sd < 1e9):
            self.bars.clear()
            self.bell.clear()
            return
        scale = 0.45 * top * sd / normal_density(np.zeros(1))[0]  # the peak sits at 45 % height
        edges = centre + sd * np.linspace(-5, 5, 26)
        density = np.histogram(runs, edges)[0] / len(runs) / np.diff(edges)
        self.bars.set(np.repeat(edges, 2)[1:-1], 0, np.repeat(scale * density, 2))
        near = np.linspace(-4, 4, 81) * sd
        self.bell.set(centre + near, scale * normal_density(near, sd) if predicted else np.nan)
