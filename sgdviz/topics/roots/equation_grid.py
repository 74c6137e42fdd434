"""What stays still behind the runs: G, a few of its sample versions Ĝ, and the cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import COARSE
from sgdviz.maths.root_problems import Custom, Minimisation, Problem
from sgdviz.topics.roots.batches import FOLLOWED, PIECE, followed_batches
from sgdviz.topics.roots.settings import RootsSettings

# By the number of unknowns: the grid's reach in radii, its points a side, and the batches drawn.
# A plane reaches further, since it is seldom square on the screen.
_GRIDS = {1: (1.0, 401, FOLLOWED), 2: (1.5, 46, 5)}
_MOST_VALUES_NOW = 2_000_000  # of H, for a zoomed plot
_COARSEST = 16  # points a side


@dataclass(frozen=True)
class EquationGrid:
    """The last axes of every array are the grid: θ, or θ₂ and then θ₁."""

    theta: Array  # (unknowns, …)
    G: Array  # (unknowns, …)
    sample_G: Array  # (batches, unknowns, …)
    cost: Array | None

    def table(self) -> Table:
        size = len(self.theta)
        named = {"theta": self.theta, "G": self.G}
        named |= {f"G_batch{k}": values for k, values in enumerate(self.sample_G, start=1)}
        table = {name: values.reshape(size, -1).T for name, values in named.items()}
        return table if self.cost is None else table | {"cost": self.cost.ravel()}


def evaluate_on_grid(
    problem: Problem,
    centre: tuple[float, ...],
    radius: float,
    batches: int,
    samples: int,
    seed: int,
) -> Iterator[EquationGrid | None]:
    """The grid round θ* that the plots show until they are zoomed."""
    reach, count, most_batches = _GRIDS[len(centre)]
    x = followed_batches(problem, samples, seed)[:, : min(batches, most_batches)]
    return _evaluate(problem, x, _square(centre, radius * reach, count), centre)


def grid_to_cover(
    home: EquationGrid, s: RootsSettings, root: Array, ranges: Sequence[tuple[float, float]]
) -> EquationGrid:
    """`home` if it covers a range of each unknown finely enough, or else a grid that does."""
    wanted = np.array(ranges)
    points = home.theta.reshape(len(wanted), -1)
    side = np.ptp(points[0])
    longest = np.ptp(wanted, axis=1).max()
    slack = side / 200
    is_inside = (wanted[:, 0] >= points[:, 0] - slack) & (wanted[:, 1] <= points[:, -1] + slack)
    if is_inside.all() and longest > 0.6 * side:
        return home
    # Sizes and centres come in steps, so that a small pan or zoom meets the same grid again.
    half = 2 ** (np.ceil(4 * np.log2(0.54 * longest)) / 4)
    centre = np.round(wanted.mean(axis=1) / (half / 7.5)) * (half / 7.5)
    return _grid_now(
        s.equation(),
        tuple(centre.tolist()),
        float(half),
        tuple(root.tolist()),
        len(home.sample_G),
        s.samples,
        s.seed,
    )


@lru_cache(maxsize=16)
def _grid_now(
    problem: Problem,
    centre: tuple[float, ...],
    half: float,
    root: tuple[float, ...],
    batches: int,
    samples: int,
    seed: int,
) -> EquationGrid:
    """The window waits for this one, so large batches get fewer points, and then are fewer."""
    size = len(centre)
    x = followed_batches(problem, samples, seed)
    _, finest, _ = _GRIDS[size]
    affordable = int((_MOST_VALUES_NOW / (batches * x.shape[2])) ** (1 / size))
    count = min(max(affordable, _COARSEST), finest)
    batches = min(max(_MOST_VALUES_NOW // (count**size * x.shape[2]), 1), batches)
    with np.errstate(all="ignore"):
        *_, grid = _evaluate(problem, x[:, :batches], _square(centre, half, count), root)
    assert grid is not None
    return grid


def _square(centre: tuple[float, ...], half: float, count: int) -> Array:
    side = half * np.linspace(-1, 1, count)
    return np.array(np.meshgrid(*(middle + side for middle in centre)))


def _evaluate(
    problem: Problem, x: Array, theta: Array, root: tuple[float, ...]
) -> Iterator[EquationGrid | None]:
    points = theta.reshape(len(theta), -1)
    work = x[0].size + (COARSE if isinstance(problem, Custom) else 0)  # for each point
    at_once = max(PIECE // work, 1)
    true = []
    sampled = []
    for first in range(0, points.shape[1], at_once):
        part = points[:, first : first + at_once]
        true.append(problem.G(part))
        sampled.append(problem.sample_G(x[:, :, None], part[:, None]))
        yield None
    cost = None
    if isinstance(problem, Minimisation):
        cost = problem.cost(theta) - problem.cost(np.array(root))
    sample_G = np.concatenate(sampled, axis=-1).swapaxes(0, 1).reshape(-1, *theta.shape)
    yield EquationGrid(theta, np.concatenate(true, axis=-1).reshape(theta.shape), sample_G, cost)
