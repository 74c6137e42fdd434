"""What stays still behind the runs: G, a few of its sample versions Ĝ, and the cost."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import COARSE
from sgdviz.maths.root_problems import Custom, Minimisation, Problem
from sgdviz.topics.roots.batches import FOLLOWED, PIECE, followed_batches

# By the number of unknowns: the grid's reach in radii, its points a side, and the batches drawn.
# A plane reaches further, since it is seldom square on the screen.
_GRIDS = {1: (1.0, 401, FOLLOWED), 2: (1.5, 46, 5)}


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
    size = len(centre)
    reach, count, most = _GRIDS[size]
    side = radius * np.linspace(-reach, reach, count)
    theta = np.array(np.meshgrid(*(middle + side for middle in centre)))
    points = theta.reshape(size, -1)
    x = followed_batches(problem, samples, seed)[:, : min(batches, most), None]
    work = x[0].size + (COARSE if isinstance(problem, Custom) else 0)  # for each point
    at_once = max(PIECE // work, 1)
    true, sampled = [], []
    for part in np.split(points, range(at_once, points.shape[1], at_once), axis=1):
        true.append(problem.G(part))
        sampled.append(problem.sample_G(x, part[:, None]))
        yield None
    cost = None
    if isinstance(problem, Minimisation):
        cost = problem.cost(theta) - problem.cost(np.array(centre))
    sample_G = np.concatenate(sampled, axis=-1).swapaxes(0, 1).reshape(-1, *theta.shape)
    yield EquationGrid(theta, np.concatenate(true, axis=-1).reshape(theta.shape), sample_G, cost)
