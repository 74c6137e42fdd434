"""What stays still behind the runs: G, a few of its sample versions Ĝ, and the cost."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.root_problems import Minimisation, Problem
from sgdviz.topics.roots.solvers import draw_batches

FOLLOWED = 8  # the runs that are drawn one by one
ALONG_LINE, ALONG_SIDE = 401, 37  # grid points, for one unknown and for two
PIECE = 200_000  # values of H in one piece of work


@dataclass(frozen=True)
class Scenery:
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


def paint(
    problem: Problem, centre: tuple[float, ...], radius: float, runs: int, samples: int, seed: int
) -> Iterator[Scenery | None]:
    size = len(centre)
    side = radius * np.linspace(-1, 1, ALONG_LINE if size == 1 else ALONG_SIDE)
    theta = np.array(np.meshgrid(*(middle + side for middle in centre)))
    points = theta.reshape(size, -1)
    x = draw_batches(problem, runs, samples, seed).x[:, :FOLLOWED, None].copy()
    pieces = min(-(-points.shape[1] * x[0].size // PIECE), points.shape[1])
    true, sampled = [], []
    for part in np.array_split(points, max(pieces, 4 * size), axis=1):
        true.append(problem.G(part))
        sampled.append(problem.sample_G(x, part[:, None]))
        yield None
    cost = None
    if isinstance(problem, Minimisation):
        cost = problem.cost(theta) - problem.cost(np.array(centre))
    sample_G = np.concatenate(sampled, axis=-1).swapaxes(0, 1).reshape(-1, *theta.shape)
    yield Scenery(theta, np.concatenate(true, axis=-1).reshape(theta.shape), sample_G, cost)
