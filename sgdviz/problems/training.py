"""Training dense networks on a table of points, for every tab that does so."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, repeat
from types import ModuleType
from typing import Any, Literal

import numpy as np

from sgdviz.engine.settings import setting
from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.engine.study import Study
from sgdviz.maths.arrays import Array
from sgdviz.maths.losses import LOSSES
from sgdviz.maths.network import Architecture, Network, penalty_gradient
from sgdviz.maths.optimisers import ADAM_GUARD, ADAM_MEAN, ADAM_SQUARE, OPTIMISERS, Memory
from sgdviz.maths.rules import HEAVY_BALL
from sgdviz.maths.sparsity import slope_at_corners, stop_at_zero
from sgdviz.problems import compiled

LARGEST = 1e8  # a parameter beyond this has diverged

Compute = Literal["numpy", "compiled"]


def compute_setting(group: str, when: Callable[[Any], bool] | None = None) -> Any:
    return setting(
        "compiled" if compiled.installed() else "numpy",
        "Engine",
        "The compiled engine is much faster, and is the default where the extra `fast` is "
        "installed; elsewhere NumPy stands in for it. A run stays on one engine, so that it "
        "replays exactly.",
        choices={"NumPy": "numpy", "Compiled": "compiled"},
        group=group,
        when=when,
        control="none",
    )


@dataclass(frozen=True, eq=False)
class Examples(Shared):
    x: Array  # (inputs, points)
    y: Array  # (outputs, points)
    emphasis: Array | None = None  # (1, points): the weight of each point's cost

    @cached_property
    def table(self) -> Array:
        """A row for each point: x, y and its emphasis."""
        emphasis = np.ones((1, self.x.shape[1])) if self.emphasis is None else self.emphasis
        return np.ascontiguousarray(np.concatenate([self.x, self.y, emphasis]).T, float)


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
        self.seed = seed
        self.keys = keys
        self._held = (-1, 0)
        self._block = np.empty(0)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Picks":
        return Picks(self.seed, self.keys)

    def take(self, step: int, most: int, batch: int, points: int) -> Array:
        """Point numbers (steps, runs, batch) for at least one step from this one."""
        length = max(4096 // batch, 1)
        index, offset = divmod(step, length)
        if self._held != (index, batch):
            draws = {
                key: generator(self.seed, "picks", key, index).random((length, 1, batch))
                for key in set(self.keys)
            }
            self._block = np.concatenate([draws[key] for key in self.keys], axis=1)
            self._held = (index, batch)
        return (self._block[offset : offset + most] * points).astype(np.intp)


@lru_cache(maxsize=64)
def _rows_of_factors(architecture: Architecture) -> list[slice]:
    """Where each of 1, a⁽¹⁾ … a⁽ᴸ⁾, δ⁽ᴸ⁾ … δ⁽²⁾ lies in one list of them all."""
    sizes = architecture.sizes
    ends = accumulate([0, 1, *sizes, *sizes[:0:-1]])
    return [slice(start, stop) for start, stop in pairwise(ends)]


@lru_cache(maxsize=64)
def _factors(architecture: Architecture) -> tuple[Array, Array]:
    """Where each parameter's two factors lie in that list."""
    sizes = architecture.sizes
    places = [np.arange(rows.start, rows.stop) for rows in _rows_of_factors(architecture)]
    deltas = places[: len(sizes) : -1]
    below = places[1 : len(sizes)]
    of_delta = [np.repeat(delta, len(a)) for delta, a in zip(deltas, below, strict=True)]
    of_a = [np.tile(a, len(delta)) for delta, a in zip(deltas, below, strict=True)]
    biases = np.zeros(architecture.biases, np.intp)
    return np.concatenate(of_delta + deltas), np.concatenate([*of_a, biases])


class OnePoint:
    """`Network.gradient` for a batch of one point, where NumPy's time goes on starting each call.

    There is nothing to average, so each derivative is one δ times one a, or times 1 for a bias.
    Every a and δ is written straight into the table of those factors.

    It works on a copy of the network in which the runs lie side by side in memory, which makes
    NumPy's inner loops long. A spare run keeps a lone one from being contiguous: NumPy would hand
    that to BLAS, and round it differently from the same run in a crowd.
    """

    def __init__(self, network: Network) -> None:
        architecture = network.architecture
        sizes = architecture.sizes
        L = network.L
        runs, parameters = network.rho.shape
        self.network = Network(architecture, np.empty((parameters, max(runs, 2))).T[:runs])
        self.network.rho[...] = network.rho
        self.of_delta, self.of_a = _factors(architecture)
        self.factors = np.ones((1 + sum(sizes) + architecture.biases, runs))
        as_columns = self.factors.T[:, :, None]
        _, *columns = (as_columns[:, rows] for rows in _rows_of_factors(architecture))
        a = dict(enumerate(columns[:L], start=1))
        delta = dict(zip(range(L, 1, -1), columns[L:], strict=True))
        W, b, sigma = self.network.W, self.network.b, self.network.sigma
        self._input = a[1]
        self._output = a[L], delta[L], sigma[L]
        self._forward = [
            (W[l], a[l - 1], a[l], _flat(a[l]), _flat(b[l]), sigma[l].value)
            for l in range(2, L + 1)
        ]
        self._backward = [
            (W[l + 1].mT, delta[l + 1], delta[l], a[l], sigma[l].slope) for l in range(L - 1, 1, -1)
        ]

    def gradient(self, x: Array, y: Array, loss: str, emphasis: Array | None) -> Array:
        self._input[...] = x
        for W, below, a, flat, b, value in self._forward:
            np.matmul(W, below, a)
            flat += b
            flat[...] = value(flat)
        a, delta, sigma = self._output
        delta[...] = LOSSES[loss].delta(a, y, sigma)
        if emphasis is not None:
            delta *= emphasis
        for transposed, above, delta, a, slope in self._backward:
            np.matmul(transposed, above, delta)
            delta *= slope(a)
        return (self.factors.take(self.of_delta, 0) * self.factors.take(self.of_a, 0)).T


def _flat(columns: Array) -> Array:
    """A view with one axis, on which NumPy starts soonest."""
    return columns.T.reshape(-1)


def _gather(columns: Array, picks: Array) -> Array:
    """(steps, runs, rows, batch)"""
    return np.ascontiguousarray(columns.take(picks, axis=1).transpose(1, 2, 0, 3))


class Trainer:
    """A network's runs with their optimiser's memory. Runs with equal keys see equal samples."""

    def __init__(
        self, network: Network, seed: int, keys: tuple[int, ...], compute: Compute = "numpy"
    ) -> None:
        self.network = network
        self.compute = compute
        self.memory = Memory.blank(network.rho)
        self.picks = Picks(seed, keys)

    def studies(self) -> list[Study[Any]]:
        """Work that must be done before the first step."""
        return (
            [compiled.LOADER.study] if self.compute == "compiled" and compiled.installed() else []
        )

    def ready(self) -> bool:
        """Whether `train` would begin at once, rather than wait for the compiler."""
        return all(study.done for study in self.studies())

    def engine(self) -> Compute:
        """What takes the steps: NumPy stands in where the compiled kernel cannot be had."""
        missing = self.ready() and compiled.LOADER.kernel is None
        return "numpy" if missing else self.compute

    def train(self, examples: Examples, recipe: Recipe, step: int, steps: int) -> int:
        """Take steps from `step` on, and return how many were taken.

        That is fewer than asked only if the next would carry some run's parameter past `LARGEST`.
        """
        kernel = compiled.LOADER.kernel if any(study.finish() for study in self.studies()) else None
        if kernel is None:
            return self._train_in_numpy(examples, recipe, step, steps)
        weights = self.network.architecture.weights
        calls_blas = recipe.batch != 1 or weights >= kernel.SMALL
        with compiled.blas().one_thread() if calls_blas else nullcontext():
            return self._train_compiled(kernel, examples, recipe, step, steps)

    def _train_in_numpy(self, examples: Examples, recipe: Recipe, step: int, steps: int) -> int:
        optimiser = OPTIMISERS[recipe.optimiser]
        runs = len(self.network.rho)
        one = OnePoint(self.network) if recipe.batch == 1 and len(self.picks.keys) == runs else None
        network, gradient_of = (
            (one.network, one.gradient) if one else (self.network, self.network.gradient)
        )
        laid_out = np.asfortranarray if one else np.ascontiguousarray  # as the gradient will be
        rho = laid_out(self.network.rho)
        kept = self.memory
        kept = Memory(laid_out(kept.velocity), laid_out(kept.square), kept.steps)
        eta = laid_out(np.full(rho.shape[::-1], recipe.step_size, float).T)
        weights = np.s_[:, : network.architecture.weights]
        done = 0
        for x, y, emphasis in self._batches(examples, recipe.batch, step, steps):
            gradient = gradient_of(x, y, recipe.loss, emphasis)
            if recipe.l1 or recipe.l2:
                gradient += penalty_gradient(network, recipe.l1, recipe.l2)
            if recipe.l1:
                gradient[weights] = slope_at_corners(rho[weights], gradient[weights], recipe.l1)
            memory = Memory(kept.velocity, kept.square, kept.steps)
            rho = rho - optimiser(gradient, eta, memory)
            if recipe.l1:
                rho[weights] = stop_at_zero(network.rho[weights], rho[weights], gradient[weights])
            flat = rho.ravel("K")
            if not (flat.dot(flat) < LARGEST or np.abs(flat).max() < LARGEST):  # quick test first
                break
            network.rho[...] = rho
            kept = memory
            done += 1
        self.network.rho[...] = network.rho
        self.memory = kept
        return done

    def _batches(
        self, examples: Examples, batch: int | None, step: int, steps: int
    ) -> Iterator[tuple[Array, Array, Array | None]]:
        if batch is None:
            yield from repeat((examples.x, examples.y, examples.emphasis), steps)
            return
        goal = step + steps
        while step < goal:
            picks = self.picks.take(step, min(goal - step, 256), batch, examples.x.shape[1])
            x, y = _gather(examples.x, picks), _gather(examples.y, picks)
            yield from zip(
                x,
                y,
                repeat(None) if examples.emphasis is None else _gather(examples.emphasis, picks),
                strict=False,
            )
            step += len(picks)

    def _train_compiled(
        self, kernel: ModuleType, examples: Examples, recipe: Recipe, step: int, steps: int
    ) -> int:
        rho = self.network.rho
        architecture = self.network.architecture
        table = examples.table
        # Compiled code checks no index, so whatever it will index is checked here.
        inputs, *_, outputs = architecture.sizes
        shapes = (len(examples.x), len(examples.y), rho.shape[1])
        if shapes != (inputs, outputs, architecture.parameters) or not len(table):
            raise ValueError("The examples or the parameters do not fit the architecture.")
        if len(self.picks.keys) not in (1, len(rho)):
            raise ValueError("There must be one key, or one for each run.")
        layers = kernel.layers_of(architecture)
        work = np.empty((4, max(rho.shape[1], sum(architecture.sizes) * kernel.BLOCK)))
        etas = np.full(len(rho), recipe.step_size, float)
        loss = kernel.LOSSES.index(recipe.loss)
        optimiser = kernel.OPTIMISERS.index(recipe.optimiser)
        penalty = (float(recipe.l1), float(recipe.l2))
        constants = (HEAVY_BALL, ADAM_MEAN, ADAM_SQUARE, ADAM_GUARD)
        kept = np.array([rho, self.memory.velocity, self.memory.square], float, order="C")
        age = self.memory.steps
        done = 0
        stop = steps
        while done < stop:
            if recipe.batch is None:
                picks = np.arange(len(table)).reshape(1, 1, -1)
                count = min(stop - done, 256)
            else:
                picks = self.picks.take(step + done, stop - done, recipe.batch, len(table))
                count = len(picks)
            state = kept.copy()
            choices = (loss, optimiser, age)
            tame = kernel.train(
                layers, table, picks, count, state, work, etas, choices, penalty, constants, LARGEST
            )
            if tame < count:  # some run went too far: take this stretch again, stopping short
                stop = done + tame
                continue
            kept = state
            if optimiser == kernel.ADAM:
                age += count
            done += count
        rho[...] = kept[0]
        self.memory = Memory(kept[1].copy(), kept[2].copy(), age)
        return done
