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
_ARROWS_A_SIDE = 15


def _contours(grid: EquationGrid, surfaces: Array, levels: Array) -> tuple[Array, Array]:
    x, y = grid.theta
    lines: list[Array] = []
    for surface in surfaces:
        generator = contour_generator(x, y, tame(surface))
        for level in levels:
            lines += [np.asarray(line) for line in generator.lines(level)]
    return joined(lines)


def _arrows(at: Array, vectors: Array, longest: float) -> tuple[Array, Array]:
    """Arrows centred on points (2, n). Lengths go as the square root, so that small ones show.

    Points are complex numbers here, so that multiplying by exp(iα) turns a line by α.
    """
    middle = at[0] + 1j * at[1]
    along = tame(vectors[0]) + 1j * tame(vectors[1])
    size = np.nan_to_num(np.abs(along)) + 1e-300
    along = along / size * longest * np.sqrt(np.minimum(size / np.quantile(size, 0.6), 1))
    tip = middle + along / 2
    left_barb = tip - 0.3 * along * np.exp(0.5j)
    right_barb = tip - 0.3 * along * np.exp(-0.5j)
    gap = np.full(len(middle), np.nan * 1j)
    points = np.column_stack([tip - along, tip, left_barb, gap, tip, right_barb, gap]).ravel()
    return points.real, points.imag


def _pull(picture: Picture, theta: tuple[float, ...]) -> Array:
    """QG at the point of the backdrop's grid that is nearest θ; until there is one, θ* − θ."""
    if picture.scenery is None or picture.gain is None:
        return picture.centre - theta
    points = picture.scenery.theta.reshape(2, -1)
    nearest = np.hypot(*(points.T - theta).T).argmin()
    return picture.gain @ tame(picture.scenery.G.reshape(2, -1)[:, nearest])


class FieldPlot(EquationPlot):
    """Two unknowns: the field, the curves on which its components vanish, and both methods."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "", "θ₁", "θ₂", aspect="expand")
        self.contours = self.curve("guide", weight="thin")
        self.field = self.curve("ghost", weight="thin", opacity=0.8)
        self.zeros = self.curve("truth", "Gᵢ = 0", "medium", opacity=0.65)
        self.sample_zeros = self.curve(BATCH, "Ĝᵢ = 0", "thin", opacity=0.45)
        self.cloud = self.points(ONLINE, size=0.27, opacity=0.45)
        self.trail = self.curve(ONLINE, weight="thin")
        self.batch = self.curve(BATCH, "batch", "bold")
        self.online = self.curve(ONLINE, "online", "medium")
        self.outline = self.curve("theory", "95 % ellipse")
        self.online_head = self.points(ONLINE, size=0.7)
        self.batch_head = self.points(BATCH, symbol="s", size=0.7)
        self.cloud.follows = self.cloud  # it stays when the one online run is hidden
        self.online.pinnable = False
        self.add_marks(lambda x, y: move((x, y)))
        self.batch_head.depth = self.root.depth + 0.5  # it comes to rest on the cross

    def set_manner(self, teaching: bool, clean: bool) -> None:
        """Pale arrows do not reach the back row."""
        super().set_manner(teaching, clean)
        self.field.pen.setColor(self.theme.colour("muted" if teaching else "ghost", 0.8))
        self.field.touch()

    def draw(self, frame: RootsFrame) -> None:
        s = frame.settings
        picture = frame.picture
        online = picture.online
        on_cost = picture.has_cost and s.plots == "cost"
        field = "G" if s.gain == "identity" or picture.gain is None else "QG"
        self.set_title("The contours of the cost g" if on_cost else f"The field {field}(θ)")
        self.frame_round_root(picture)
        grid = self.grid_in_view(frame)
        if self.needs_backdrop(grid, (on_cost, picture.gain)):
            self._draw_backdrop(grid, picture.gain, on_cost)
        spread = 0.0
        if online.law is None:
            self.outline.clear()
        else:
            spread = float(np.sqrt(online.scale * np.trace(online.law)))
            self.outline.set(*ellipse(picture.centre, online.scale * online.law))
        self._draw_runs(picture, spread)
        self.stable_roots.set(*picture.stable_roots.reshape(2, -1))
        self.unstable_roots.set(*picture.unstable_roots.reshape(2, -1))
        # The start's name keeps clear of the way that the runs set out.
        climbs = _pull(picture, s.start)[1] > 0
        self.start_name.anchor = np.array([0.5, -0.25 if climbs else 1.3])
        root = picture.root.theta if picture.root else np.full(2, np.nan)
        (left, right), _ = self.visible_range()
        aside = 1.25 * spread if spread < (right - left) / 24 else 0.0  # outside a dense cloud
        self.place_marks(np.array(s.start), root, aside)

    def _draw_runs(self, picture: Picture, spread: float) -> None:
        """`spread` is the predicted size of the online cloud, in which the trail stops."""
        path = picture.paths["online"][:, :, 0].T
        arrived = np.hypot(*(path - picture.centre[:, None])) < spread
        way_in = min(arrived.argmax() + 1, TRAIL) if arrived.any() else TRAIL
        self.cloud.set(*picture.online.theta[:, : MOST_DOTS // 2])
        self.trail.set(*(path if picture.online.law is None else path[:, :way_in]))
        self.online.set(*path[:, -RECENT:])
        self.batch.set(*picture.paths["batch"][:, :, 0].T)
        self.online_head.set(*picture.online.theta[:, 0])
        self.batch_head.set(*picture.batch.theta[:, 0])

    def _draw_backdrop(self, grid: EquationGrid | None, gain: Array | None, on_cost: bool) -> None:
        for curve in (self.contours, self.field, self.zeros, self.sample_zeros):
            curve.clear()
        if grid is None:
            return
        if on_cost and grid.cost is not None:
            lowest = max(grid.cost.min(), 0)
            levels = lowest + (grid.cost.max() - lowest) * (np.arange(1, 17) / 17) ** 2
            self.contours.set(*_contours(grid, grid.cost[None], levels))
            return
        every = max(round(grid.theta.shape[1] / _ARROWS_A_SIDE), 1)
        at = grid.theta[:, 1::every, 1::every].reshape(2, -1)
        G = grid.G[:, 1::every, 1::every].reshape(2, -1)
        spacing = grid.theta[0, 0, every] - grid.theta[0, 0, 0]
        self.field.set(*_arrows(at, G if gain is None else gain @ tame(G), 0.7 * spacing))
        self.zeros.set(*_contours(grid, grid.G, np.zeros(1)))
        sampled = grid.sample_G.reshape(-1, *grid.G.shape[1:])
        self.sample_zeros.set(*_contours(grid, sampled, np.zeros(1)))
