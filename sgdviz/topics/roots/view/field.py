"""Two unknowns: the field that moves the runs, or the contours of the cost."""

import numpy as np
from contourpy import contour_generator

from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.roots.equation_grid import EquationGrid
from sgdviz.topics.roots.experiment import Picture
from sgdviz.topics.roots.view.equation import (
    BATCH,
    MOST_DOTS,
    ONLINE,
    EquationPlot,
    Move,
    RootsFrame,
    tame,
)
from sgdviz.ui.geometry import joined
from sgdviz.ui.theme import Theme

TRAIL, RECENT = 130, 12  # recorded points at the two ends of an online path; the rest is a blot


def _contours(scenery: EquationGrid, surfaces: Array, levels: Array) -> tuple[Array, Array]:
    x, y = scenery.theta
    makers = [contour_generator(x, y, tame(surface)) for surface in surfaces]
    return joined([np.asarray(p) for maker in makers for at in levels for p in maker.lines(at)])


def _arrows(at: Array, vectors: Array, longest: float) -> tuple[Array, Array]:
    """Arrows centred on points (2, n). Lengths go as the square root, so that small ones show."""
    middle, along = at[0] + 1j * at[1], tame(vectors[0]) + 1j * tame(vectors[1])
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
    return picture.gain @ tame(G[:, np.hypot(*(grid.T - theta).T).argmin()])


class FieldPlot(EquationPlot):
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
        pull = G if picture.gain is None else picture.gain @ tame(G)
        self.field.set(*_arrows(at, pull, 0.14 * radius))
        self.zeros.set(*_contours(scenery, scenery.G, np.zeros(1)))
        sampled = scenery.sample_G.reshape(-1, *scenery.G.shape[1:])
        self.sample_zeros.set(*_contours(scenery, sampled, np.zeros(1)))
