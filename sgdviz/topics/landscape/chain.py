"""The predicted density of one weight under plain SGD. It uses no run and no random number."""

import numpy as np

from sgdviz.engine.shared import Shared
from sgdviz.maths import density
from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import COARSE, lattice
from sgdviz.maths.noise import normal_density
from sgdviz.topics.landscape.cost import Cost
from sgdviz.topics.landscape.settings import LandscapeSettings
from sgdviz.topics.landscape.terrain import NO_BASIN, Terrain

_FEWEST_NODES, _MOST_NODES = 301, 4801
_CELLS_IN_A_SPREAD = 6
_NEGLIGIBLE = 1e-10
_REPEATS = 10  # equal steps, after which a matrix pays for itself
_FIRST_STEPS = 8  # these need many values of x, since the density has not yet been smoothed


def _is_gaussian(cost: Cost) -> bool:
    return cost.is_linear_in_x and cost.law == "gaussian"


def _gradients(cost: Cost, theta: Array, batch: int, quick: bool) -> tuple[Array, Array]:
    """The values (places, values) that a step's gradient can take, and the chance of each."""
    is_plain = cost.draws == 1 and not cost.is_rough
    x, chances = lattice(cost.law, 233 if is_plain else COARSE, cost.draws)
    values = cost.slopes.H(x, theta[None, :, None])[0]
    if batch == 1 and not _is_gaussian(cost):
        return values, chances
    mean = cost.gradient(theta[None])[0][:, None]
    spread = np.sqrt((values - mean) ** 2 @ chances / batch)[:, None]
    w = np.linspace(-6, 6, 21 if quick else 161)
    return mean + spread * w, normal_density(w) / normal_density(w).sum()


class _Grid(Shared):
    def __init__(self, terrain: Terrain, nodes: int, batch: int) -> None:
        cost = terrain.cost
        self.theta = np.linspace(terrain.box[0, 0], terrain.box[0, 1], nodes)
        self.heights = cost.g(self.theta[None])
        self.basins = terrain.basin_of(self.theta[None])
        self.gradients = _gradients(cost, self.theta, batch, quick=False)
        self.few_gradients = _gradients(cost, self.theta, batch, quick=True)


class _Matrix(Shared):
    def __init__(self, grid: _Grid, eta: float) -> None:
        values, chances = grid.gradients
        places = grid.theta[:, None] - eta * values
        self.entries = density.transition_matrix(grid.theta, places, chances)


class Chain:
    def __init__(self, s: LandscapeSettings, terrain: Terrain) -> None:
        cost = terrain.cost
        self.terrain, self._batch, self._start = terrain, s.batch_size, np.array(s.start)
        self.is_exact = _is_gaussian(cost) or (
            s.batch_size == 1 and cost.draws == 1 and not cost.is_rough
        )
        smooth = [each for each in terrain.minima if each.kind == "smooth"]
        variances = [each.noise.item() / (2 * each.hessian.item() * self._batch) for each in smooth]
        self._variance_per_eta = min((each for each in variances if each > 0), default=np.inf)
        self._steepest = max((each.hessian.item() for each in smooth), default=0.0)
        nodes = _FEWEST_NODES if np.isfinite(self._variance_per_eta) else 4 * _FEWEST_NODES - 3
        while self._is_too_coarse(nodes, s.step_at(0)):
            nodes = 2 * nodes - 1
        self._grid = _Grid(terrain, nodes, self._batch)
        self.masses = np.zeros(nodes)
        self.masses[np.abs(self._grid.theta - self._start).argmin()] = 1
        self._eta, self._repeats = 0.0, 0
        self._matrix: _Matrix | None = None

    @property
    def theta(self) -> Array:
        return self._grid.theta

    def _is_too_coarse(self, nodes: int, eta: float) -> bool:
        """Beside the narrowest cloud that this step size would settle to."""
        spread = np.sqrt(eta * self._variance_per_eta)
        return nodes < _MOST_NODES and self.terrain.width[0] / nodes > spread / _CELLS_IN_A_SPREAD

    def _needs_refining(self, eta: float) -> bool:
        peak = self.masses.max()  # a Gaussian's is 0.4 over its standard deviation in cells
        return self._is_too_coarse(len(self.masses), eta) and peak > 0.25 / _CELLS_IN_A_SPREAD

    def step(self, t: int, eta: float) -> None:
        if eta == 0:
            return
        if t > 0 and self._needs_refining(eta):
            self.masses = density.refined(self.masses)
            self._grid = _Grid(self.terrain, len(self.masses), self._batch)
            self._matrix = None
        if eta != self._eta:
            self._eta, self._repeats, self._matrix = eta, 0, None
        self._repeats += 1
        grid = self._grid
        if t == 0:
            values, chances = _gradients(self.terrain.cost, self._start, self._batch, quick=False)
            self.masses = density.push(grid.theta, self._start - eta * values, chances)
        elif self._repeats > _REPEATS:
            self._matrix = self._matrix or _Matrix(grid, eta)
            self.masses = self._matrix.entries @ self.masses
        else:
            is_smooth = t > _FIRST_STEPS and eta * self._steepest < 0.4
            values, chances = grid.few_gradients if is_smooth else grid.gradients
            held = np.flatnonzero(self.masses)
            places = grid.theta[held, None] - eta * values[held]
            self.masses = density.push(grid.theta, places, self.masses[held, None] * chances)
        self.masses[(np.abs(self.masses) < _NEGLIGIBLE) | np.isnan(grid.heights)] = 0

    def is_resolved(self) -> bool:
        """A density that is too sharp for the grid has a tall peak, or ripples below zero."""
        return bool(self.masses.max() < 0.12 and self.masses[self.masses < 0].sum() > -5e-4)

    def shares(self) -> Array:
        """Of each minimum's basin."""
        count = len(self.terrain.minima) + 1
        return np.bincount(self._grid.basins - NO_BASIN, self.masses, count)[1:].clip(0, 1)

    def share_left(self) -> float:
        """Of the runs that have left the domain."""
        return float(np.clip(1 - self.masses.sum(), 0, 1))

    def mean_cost(self) -> float:
        """Over the runs that are still inside."""
        known = np.isfinite(self._grid.heights)
        return float(self._grid.heights[known] @ self.masses[known] / self.masses.sum())
