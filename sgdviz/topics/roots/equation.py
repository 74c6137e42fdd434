"""The roots tab's main picture: the equation itself, with the runs on it."""

from collections.abc import Callable

import numpy as np
from contourpy import contour_generator

from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.roots.experiment import Picture
from sgdviz.topics.roots.scenery import Scenery
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.ui.geometry import fan, joined
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

BATCH, ONLINE = "second", "measured"  # each method's colour
MOST_DOTS = 1000  # in each cloud
TRAIL, RECENT = 130, 12  # recorded points at the two ends of an online path; the rest is a blot

RootsFrame = Frame[RootsSettings, Picture]
Move = Callable[[tuple[float, ...]], None]


def _tame(values: Array) -> Array:
    return np.clip(np.where(np.isfinite(values), values, np.nan), -1e100, 1e100)


def _contours(scenery: Scenery, surfaces: Array, levels: Array) -> tuple[Array, Array]:
    x, y = scenery.theta
    makers = [contour_generator(x, y, _tame(surface)) for surface in surfaces]
    return joined([np.asarray(p) for maker in makers for at in levels for p in maker.lines(at)])


def _arrows(at: Array, vectors: Array, longest: float) -> tuple[Array, Array]:
    """Arrows centred on points (2, n). Lengths go as the square root, so that small ones show."""
    middle, along = at[0] + 1j * at[1], _tame(vectors[0]) + 1j * _tame(vectors[1])
    size = np.nan_to_num(np.abs(along)) + 1e-300
    along = along / size * longest * np.sqrt(np.minimum(size / np.quantile(size, 0.6), 1))
    tip, barb, gap = middle + along / 2, 0.3 * along, np.full(len(middle), np.nan * 1j)
    left, right = tip - barb * np.exp(0.5j), tip - barb * np.exp(-0.5j)
    points = np.column_stack([tip - along, tip, left, gap, tip, right, gap]).ravel()
    return points.real, points.imag


def _pull(picture: Picture, theta: tuple[float, ...]) -> Array:
    """QG at the point of the backdrop's grid that is nearest θ; until there is one, θ* − θ."""
    if picture.scenery is None or picture.gain is None:
        return picture.centre - theta
    grid, G = (values.reshape(2, -1) for values in (picture.scenery.theta, picture.scenery.G))
    return picture.gain @ _tame(G[:, np.hypot(*(grid.T - theta).T).argmin()])


class Stage(Plot):
    """A plot with a draggable start, whose backdrop is drawn only when it changes."""

    def add_marks(self, moved: Callable[[float, float], None]) -> None:
        self.root = self.points("truth", symbol="+", size=1.2)
        self.root_name = self.text("truth", anchor=(-0.25, 1.2), boxed=True)
        self.start_name = self.text(anchor=(-0.12, 1.2), boxed=True)
        self.start = self.handle("ink", moved)
        self._backdrop: tuple[Scenery | None, object] = (None, None)

    def place_marks(self, start: Array, root: Array, aside: float = 0.0) -> None:
        self.start.set(*start)
        self.start_name.show(start[0], start[1], "start (drag)")
        self.root.set(*root)
        self.root_name.show(root[0] + aside, root[1] + aside, "θ*")

    def needs_backdrop(self, scenery: Scenery | None, key: object = None) -> bool:
        """While the start is being dragged, the backdrop and the axes stay as they are."""
        drawn, drawn_key = self._backdrop
        if self.start.dragging or (scenery is not None and scenery is drawn and key == drawn_key):
            return False
        self._backdrop = (scenery, key)
        return True


class Line(Stage):
    """One unknown: G and some of its sample versions, with the batch runs sliding along them."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "Batch: solve Ĝ(θ) = 0", "θ")
        self.zero = self.curve("guide", weight="thin")
        self.samples = self.curve(BATCH, weight="thin", opacity=0.55)
        self.true = self.curve("truth", "true G", "medium")
        self.first = self.curve(BATCH, "Ĝ of each batch", "medium")
        self.heads = self.points(BATCH, "iterates", size=0.65)
        self.add_marks(lambda x, y: move((x,)))

    def draw(self, frame: RootsFrame) -> None:
        picture, scenery = frame.picture, frame.picture.scenery
        if self.needs_backdrop(scenery):
            ends = picture.centre[0] + picture.radius * np.array([-1, 1])
            self.frame(x=(ends[0], ends[1]))
            self.zero.set(ends, 0)
            for curve in (self.true, self.first, self.samples):
                curve.clear()
            if scenery:
                theta, sampled = scenery.theta[0], _tame(scenery.sample_G[:, 0])
                low, high = padded(scenery.G, sampled, share=0.02)
                room = 0.15 * (high - low)  # for the names beside the axis
                self.frame(y=(min(low, -room), max(high, room)))
                # The start's name goes on the side of the axis that the curves leave free.
                above = np.interp(frame.settings.start[0], theta, scenery.G[0]) < 0
                self.start_name.anchor = np.array([0.3, 1.35 if above else -0.2])
                self.true.set(theta, _tame(scenery.G[0]))
                self.first.set(theta, sampled[0])
                self.samples.set(*fan(theta, sampled[1:]))
        heights = _tame(picture.heights[0])
        self.heads.set(picture.batch.theta[0, : len(heights)], heights)
        root = picture.root.theta[0] if picture.root else np.nan
        self.place_marks(np.array([frame.settings.start[0], 0]), np.array([root, 0]))


class Valley(Stage):
    """One unknown with a cost: g, the parabola that the laws put in its place, and the runs."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The root of G is the minimum of g", "θ", "g(θ) − g(θ*)")
        self.cost = self.curve("truth", "cost g", "medium")
        self.parabola = self.curve("theory", "its parabola", "medium")
        self.batch = self.points(BATCH, "batch", "s", 0.6, opacity=0.6)
        self.online = self.points(ONLINE, "online", size=0.6, opacity=0.6)
        self.add_marks(lambda x, y: move((x,)))

    def draw(self, frame: RootsFrame) -> None:
        picture, scenery, root = frame.picture, frame.picture.scenery, frame.picture.root
        assert root is not None
        if self.needs_backdrop(scenery):
            ends = picture.centre[0] + picture.radius * np.array([-1, 1])
            self.frame(x=(ends[0], ends[1]))
            self.cost.clear()
            self.parabola.clear()
            if scenery and scenery.cost is not None:
                theta = scenery.theta[0]
                self.frame(y=padded(scenery.cost, share=0.04))
                self.cost.set(theta, scenery.cost)
                self.parabola.set(theta, -root.J[0, 0] * (theta - root.theta[0]) ** 2 / 2)
        for dots, cloud in ((self.batch, picture.batch), (self.online, picture.online)):
            dots.set(cloud.theta[0, : len(cloud.loss)], cloud.loss)
        start = np.array([frame.settings.start[0], picture.losses["online"][0]])
        self.place_marks(start, np.array([root.theta[0], 0]))


class Plane(Stage):
    """Two unknowns: the field, the curves on which its components vanish, and both methods."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "", "θ₁", "θ₂", aspect="expand")
        self.contours = self.curve("guide", weight="thin")
        self.field = self.curve("ghost", weight="thin", opacity=0.8)
        self.zeros = self.curve("truth", "Gᵢ = 0", "medium", opacity=0.65)
        self.sample_zeros = self.curve(BATCH, "Ĝᵢ = 0", "thin", opacity=0.45)
        self.cloud = self.points(ONLINE, size=0.24, opacity=0.3)
        self.trail = self.curve(ONLINE, weight="thin")
        self.batch = self.curve(BATCH, "batch", "bold")
        self.online = self.curve(ONLINE, "online", "medium")
        self.outline = self.curve("theory", "95 % ellipse")
        self.online_head = self.points(ONLINE, size=0.7)
        self.batch_head = self.points(BATCH, symbol="s", size=0.7)
        self.add_marks(lambda x, y: move((x, y)))

    def draw(self, frame: RootsFrame) -> None:
        s, picture, online = frame.settings, frame.picture, frame.picture.online
        on_cost = picture.has_cost and s.plots == "cost"
        field = "G" if s.gain == "identity" or picture.gain is None else "QG"
        self.set_title("The contours of the cost g" if on_cost else f"The field {field}(θ)")
        if self.needs_backdrop(picture.scenery, (on_cost, s.gain)):
            self._draw_backdrop(picture, on_cost)
        self.cloud.set(*online.theta[:, : MOST_DOTS // 2])
        path, law = picture.paths["online"][:, :, 0].T, online.law
        spread = 0.0 if law is None else float(np.sqrt(online.scale * np.trace(law)))
        arrived = np.hypot(*(path - picture.centre[:, None])) < spread
        way_in = min(arrived.argmax() + 1, TRAIL) if arrived.any() else TRAIL
        self.trail.set(*(path if law is None else path[:, :way_in]))
        self.online.set(*path[:, -RECENT:])
        self.batch.set(*picture.paths["batch"][:, :, 0].T)
        self.online_head.set(*online.theta[:, 0])
        self.batch_head.set(*picture.batch.theta[:, 0])
        self.outline.set(*(() if law is None else ellipse(picture.centre, online.scale * law)))
        root = picture.root.theta if picture.root else np.full(2, np.nan)
        aside = 1.25 * spread if spread < picture.radius / 9 else 0.0  # outside a dense cloud
        climbs = (
            _pull(picture, s.start)[1] > 0
        )  # the name keeps clear of the way that the runs set out
        self.start_name.anchor = np.array([0.5, -0.25 if climbs else 1.3])
        self.place_marks(np.array(s.start), root, aside)

    def _draw_backdrop(self, picture: Picture, on_cost: bool) -> None:
        scenery, radius = picture.scenery, picture.radius
        x, y = picture.centre
        self.frame((x - radius, x + radius), (y - radius, y + radius))
        for curve in (self.contours, self.field, self.zeros, self.sample_zeros):
            curve.clear()
        if scenery is None:
            return
        if on_cost and scenery.cost is not None:
            levels = scenery.cost.max() * (np.arange(1, 17) / 17) ** 2
            self.contours.set(*_contours(scenery, scenery.cost[None], levels))
            return
        at, G = (grid[:, 1::3, 1::3].reshape(2, -1) for grid in (scenery.theta, scenery.G))
        pull = G if picture.gain is None else picture.gain @ _tame(G)
        self.field.set(*_arrows(at, pull, 0.14 * radius))
        self.zeros.set(*_contours(scenery, scenery.G, np.zeros(1)))
        sampled = scenery.sample_G.reshape(-1, *scenery.G.shape[1:])
        self.sample_zeros.set(*_contours(scenery, sampled, np.zeros(1)))
