"""The task and the training that every depth gets alike, and the trial that sets its step size."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.data.formula import parse
from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.errors import InputError
from sgdviz.maths.activations import relu
from sgdviz.maths.arrays import Array
from sgdviz.maths.comparison import lively_start
from sgdviz.maths.network import Architecture, Network
from sgdviz.maths.singularities import survey
from sgdviz.problems.training import Compute, Examples, Recipe, Trainer

TRAINING_POINTS, TEST_POINTS = 1024, 256
HALVINGS = 5
STEP_SIZES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
TRIAL_SEEDS = (1000, 1001, 1002)  # beyond any seed of the contest


def _one_in_each_cell(cells: int, seed: int) -> Array:
    return (np.arange(cells) + generator(seed, "points", cells).random(cells)) / cells


class Task(Shared):
    """The target on two separate sets of points, one in each of many equal cells of [0, 1].

    Networks see x scaled to [−1, 1], and w scaled to mean 0 and variance 1.
    """

    def __init__(self, function: str, seed: int) -> None:
        self.fine = np.linspace(0, 1, 513)
        x = _one_in_each_cell(TRAINING_POINTS, seed)
        self.x = _one_in_each_cell(TEST_POINTS, seed)
        try:
            w = parse(function)
            self.curve = w.finite_on(self.fine)
            y = w.finite_on(x)
            self.y = w.finite_on(self.x)
        except InputError as error:
            raise InputError(str(error), "function") from None
        if (place := survey(w, 0.0, 1.0).failure) is not None:
            raise InputError(f"{function} is not finite at x = {place:.6g}.", "function")
        largest = max(np.abs(values).max() for values in (self.curve, y, self.y))
        if largest > 1e12:
            raise InputError("The target must stay within ±10¹² for x from 0 to 1.", "function")
        self.mean, self.sd = y.mean(), y.std()
        self.variance = float(self.y.var())
        if 0 < largest < 1e-50:
            raise InputError(
                "The target must reach ±10⁻⁵⁰ somewhere for x from 0 to 1.", "function"
            )
        if min(self.sd, self.y.std()) <= 1e-12 * largest:
            raise InputError(
                "The target is constant to 12 digits at the points tried, so there is nothing to "
                f"learn. Detail narrower than 1/{TEST_POINTS} falls between them.",
                "function",
            )
        self.examples = Examples(2 * x[None] - 1, (y[None] - self.mean) / self.sd)
        # The even grid alone could meet a quick oscillation at the same phase every time.
        at = np.append(self.fine, self.x)
        order = np.argsort(at)
        self.outline = at[order], np.append(self.curve, self.y)[order]
        self.line = np.polyval(np.polyfit(self.x, self.y, 1), self.x)
        self.line_error = float(np.mean((self.line - self.y) ** 2))

    def fits(self, network: Network) -> Array:
        """Each run's output at the test points, in the target's units."""
        return self.mean + self.sd * outputs(network, 2 * self.x[None] - 1)

    def errors(self, fits: Array) -> Array:
        return ((fits - self.y) ** 2).mean(axis=-1)


def outputs(network: Network, x: Array) -> Array:
    """`network.output` as (runs, points), made quick because every frame needs it.

    A few runs go at a time, so that wide layers stay in the CPU's cache.
    """
    few = max(128 // max(network.architecture.sizes), 1)
    # NumPy's @ is slow for one input. With the bias as a second, it is the quickest way.
    first_layer = np.concatenate([network.W[2], network.b[2]], axis=2)
    x_and_one = np.vstack([x, np.ones_like(x)])
    parts = []
    for first in range(0, len(network.rho), few):
        runs = slice(first, first + few)
        z = first_layer[runs] @ x_and_one
        for l in range(2, network.L):
            # On arrays this large, clipping in place is four times as quick as `relu`.
            g = network.sigma[l].value
            a = z.clip(0, np.inf, out=z) if g is relu else g(z)
            z = network.W[l + 1][runs] @ a
            z += network.b[l + 1][runs]
        parts.append(network.sigma[network.L].value(z)[:, 0])
    return np.concatenate(parts)


@lru_cache(maxsize=8)
def task_of(function: str, seed: int) -> Task:
    return Task(function, seed)


@dataclass(frozen=True)
class TrainingPlan(Shared):
    """The samples and the steps that every depth gets."""

    function: str
    seed: int
    steps: int
    batch: int
    compute: Compute

    @property
    def task(self) -> Task:
        return task_of(self.function, self.seed)

    def enrol(self, architecture: Architecture, seeds: tuple[int, ...]) -> Trainer:
        rngs = [generator(self.seed, "start", k, len(architecture.sizes)) for k in seeds]
        return Trainer(lively_start(architecture, rngs), self.seed, seeds, self.compute)

    def train(self, trainer: Trainer, eta: Array, step: int, steps: int) -> int:
        """Adam, with each run's η halved at 50, 60, 70, 80 and 90 % of the steps.

        Returns the steps taken, as `Trainer.train` does.
        """
        cuts = [self.steps * (HALVINGS + i) // (2 * HALVINGS) for i in range(HALVINGS)]
        at = step
        goal = step + steps
        for halvings, cut in enumerate([*cuts, goal]):
            if (wanted := min(cut, goal) - at) > 0:
                recipe = Recipe("adam", tuple((eta / 2**halvings).tolist()), self.batch)
                taken = trainer.train(self.task.examples, recipe, at, wanted)
                at += taken
                if taken < wanted:
                    break
        return at - step


@dataclass(frozen=True)
class Trial:
    progress: float
    errors: Array | None = None  # at the end: the geometric mean for each of STEP_SIZES

    @property
    def best(self) -> float | None:
        return None if self.errors is None else STEP_SIZES[int(self.errors.argmin())]


def trial(course: TrainingPlan, architecture: Architecture) -> Iterator[Trial]:
    """Train to the end at each step size, with neither the contest's seeds nor its test."""
    trainer = course.enrol(architecture, TRIAL_SEEDS * len(STEP_SIZES))
    eta = np.repeat(STEP_SIZES, len(TRIAL_SEEDS))
    work = len(eta) * (architecture.parameters + 50) * (course.batch + 16)
    piece = max((4_000_000 if trainer.engine() == "compiled" else 1_000_000) // work, 1)
    for step in range(0, course.steps, piece):
        yield Trial(step / course.steps)
        course.train(trainer, eta, step, min(piece, course.steps - step))
    task = course.task
    x, y = task.examples.x[:, ::4], task.examples.y[:, ::4]
    errors = task.sd**2 * ((outputs(trainer.network, x) - y) ** 2).mean(axis=1)
    # Unlike a median of three, this notices a step size at which one run in three fails.
    logs = np.log(np.maximum(errors, 1e-300)).reshape(len(STEP_SIZES), -1)
    yield Trial(1.0, np.exp(logs.mean(axis=1)))
