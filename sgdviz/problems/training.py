"""Training dense networks on a table of points, for every tab that does so."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Literal

import numpy as np

from sgdviz.engine.settings import setting
from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.engine.study import Study
from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Network, penalty_gradient
from sgdviz.maths.optimisers import OPTIMISERS, Memory

LARGEST = 1e8  # a parameter beyond this has diverged

Compute = Literal["numpy", "compiled"]


def compute_setting(group: str) -> Any:
    return setting(
        "compiled" if find_spec("numba") else "numpy",
        "Engine",
        "The compiled engine is much faster, and is the default where the extra `fast` is "
        "installed. A run stays on one engine, so that it replays exactly.",
        choices={"NumPy": "numpy", "Compiled": "compiled"},
        group=group,
    )


@dataclass(frozen=True, eq=False)
class Examples(Shared):
    x: Array  # (inputs, points)
    y: Array  # (outputs, points)
    emphasis: Array | None = None  # (1, points): the weight of each point's cost


@dataclass(frozen=True)
class Recipe:
    optimiser: str  # a key of OPTIMISERS
    step_size: float | tuple[float, ...]  # one for all runs, or one for each
    batch: int | None  # None is the full gradient
    loss: str = "squared"
    l1: float = 0.0
    l2: float = 0.0


class Picks:
    """Uniform draws that choose each run's batch. A run's draws depend only on its own key."""

    def __init__(self, seed: int, keys: tuple[int, ...]) -> None:
        self.seed, self.keys = seed, keys
        self._held, self._block = (-1, 0), np.empty(0)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Picks":
        return Picks(self.seed, self.keys)

    def take(self, step: int, most: int, batch: int, points: int) -> Array:
        """Point numbers (steps, runs, batch) for at least one step from this one."""
        length = max(4096 // batch, 1)
        index, offset = divmod(step, length)
        if self._held != (index, batch):
            draws = [
                generator(self.seed, "picks", k, index).random((length, batch)) for k in self.keys
            ]
            self._held, self._block = (index, batch), np.stack(draws, axis=1)
        return (self._block[offset : offset + most] * points).astype(np.intp)


class Trainer:
    """A network's runs with their optimiser's memory. Runs with equal keys see equal samples."""

    def __init__(
        self, network: Network, seed: int, keys: tuple[int, ...], compute: Compute = "numpy"
    ) -> None:
        self.network, self.compute = network, compute
        self.memory = Memory.blank(network.rho)
        self.picks = Picks(seed, keys)

    def studies(self) -> list[Study[Any]]:
        """Work that must be done before the first step."""
        return []

    def train(self, examples: Examples, recipe: Recipe, step: int, steps: int) -> int:
        """Take steps from `step` on, and return how many were taken.

        That is fewer than asked only if the next would carry some run's parameter past `LARGEST`.
        """
        network, optimiser = self.network, OPTIMISERS[recipe.optimiser]
        eta = np.array(recipe.step_size)[:, None] if np.ndim(recipe.step_size) else recipe.step_size
        done = 0
        while done < steps:
            for x, y, emphasis in self._batches(examples, recipe.batch, step + done, steps - done):
                gradient = network.gradient(x, y, recipe.loss, emphasis)
                if recipe.l1 or recipe.l2:
                    gradient += penalty_gradient(network, recipe.l1, recipe.l2)
                memory = Memory(self.memory.velocity, self.memory.square, self.memory.steps)
                rho = network.rho - optimiser(gradient, eta, memory)  # type: ignore[arg-type]
                if not np.abs(rho).max() < LARGEST:
                    return done
                network.rho[...], self.memory = rho, memory
                done += 1
        return done

    def _batches(
        self, examples: Examples, batch: int | None, step: int, most: int
    ) -> list[tuple[Array, Array, Array | None]]:
        if batch is None:
            return [(examples.x, examples.y, examples.emphasis)] * min(most, 256)
        picks = self.picks.take(step, min(most, 256), batch, examples.x.shape[1])

        def gather(columns: Array) -> Array:
            return np.ascontiguousarray(np.moveaxis(columns[:, picks], 0, 2))

        weights = [None] * len(picks) if examples.emphasis is None else gather(examples.emphasis)
        return list(zip(gather(examples.x), gather(examples.y), weights, strict=True))
