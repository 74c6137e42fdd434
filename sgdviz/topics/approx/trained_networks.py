"""Networks of the construction's width that must find their weights by gradient descent."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.engine.experiment import Diverged
from sgdviz.engine.history import History
from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Architecture, Network
from sgdviz.maths.shallow import G, Shallow, blocks
from sgdviz.maths.targets import Points, Target
from sgdviz.problems.training import Examples, Recipe, Trainer
from sgdviz.topics.approx.settings import ApproxSettings

POOL, WATCHED = 8192, 512


class _OneLayer(Network):
    """Its hidden units may be steps. Their slope is 0, so no gradient gets through to A or B."""

    def __init__(self, activation: str, rho: Array) -> None:
        super().__init__(Architecture((1, rho.shape[1] // 3, 1), ("linear", "linear")), rho)
        self.activation = activation
        self.sigma[2] = G[activation]

    def __deepcopy__(self, memo: dict[int, object]) -> "_OneLayer":
        return _OneLayer(self.activation, self.rho.copy())


@dataclass(frozen=True, eq=False)
class ScaledSamples(Shared):
    """Samples of the target, with x scaled to [−1, 1] and w to mean 0 and variance 1."""

    centre: float
    reach: float
    mean: float
    sd: float
    pool: Examples  # what batches are drawn from
    watched: Examples  # where the learning curves are measured


@lru_cache(maxsize=4)
def _scaled_samples(target: Target) -> ScaledSamples:
    centre = (target.low + target.high) / 2
    reach = target.width / 2
    sd = float(np.sqrt(target.variance)) if target.variance > target.negligible else 1.0

    def examples(count: int, every_point: bool) -> Examples:
        shares = (np.arange(count) + 0.5) / count
        if isinstance(target, Points):
            few = every_point or len(target.x) <= count
            chosen = np.arange(len(target.x)) if few else (shares * len(target.x)).astype(int)
            x, w = target.x[chosen], target.y[chosen]
        else:
            q = target.quadrature(np.linspace(target.low, target.high, 1025))
            x = np.interp(shares, np.cumsum(q.mass) - q.mass / 2, q.x)
            w = target(x)
        return Examples((x[None] - centre) / reach, (w[None] - target.mean) / sd)

    return ScaledSamples(
        centre, reach, target.mean, sd, examples(POOL, True), examples(WATCHED, False)
    )


def _random_start(settings: ApproxSettings, run: int) -> Array:
    """Every knot starts inside the domain, so that no unit is wasted."""
    rng = generator(settings.seed, "start", run)
    L = settings.units
    A = rng.normal(0, 4 if settings.activation == "sigmoid" else 1, L)
    C = rng.normal(0, L**-0.5, L)
    knots = rng.uniform(-1, 1, L)
    return np.concatenate([A, C, -A * knots, [0]])


class TrainedNetworks:
    def __init__(self, settings: ApproxSettings, start: Shallow | None) -> None:
        self.syllabus = _scaled_samples(settings.target())
        self.activation = settings.activation
        keys = tuple(range(settings.runs))
        rho = np.array([self._packed(start) if start else _random_start(settings, k) for k in keys])
        self.trainer = Trainer(_OneLayer(self.activation, rho), settings.seed, keys, "numpy")
        self.first_knots = self.network(0).knots
        self.history = History(128)
        self.history.record(0, {"mse": self.mse()})

    def _packed(self, network: Shallow) -> Array:
        s = self.syllabus
        A, C = network.A * s.reach, network.C / s.sd
        if self.activation == "relu":  # only the product AC matters, and equal sizes train best
            balanced = np.sqrt(np.abs(A * C)) + 0.01
            A, C = balanced, A * C / balanced
        elif self.activation == "step":  # the size of A does not matter at all
            A = np.ones_like(A)
        bias = -A * (network.knots - s.centre) / s.reach
        return np.concatenate([A, C, bias, [(network.C0 - s.mean) / s.sd]])

    def network(self, run: int) -> Shallow:
        """That run's weights in the target's own units."""
        s = self.syllabus
        W, b = self.trainer.network.W, self.trainer.network.b
        A = W[2][run, :, 0] / s.reach
        B = A * s.centre - b[2][run, :, 0]
        C = s.sd * W[3][run, 0]
        C0 = s.mean + s.sd * float(b[3][run, 0, 0])
        return Shallow(self.activation, A, B, C, C0)

    def outputs(self, x: Array) -> Array:
        """Every run's y, one in each row."""
        s = self.syllabus
        return s.mean + s.sd * self._scaled_outputs((x - s.centre) / s.reach)

    def _scaled_outputs(self, x: Array) -> Array:
        network = self.trainer.network
        parts = blocks(x, network.W[2].size // 2)
        return np.hstack([network.output(part[None])[:, 0] for part in parts])

    def mse(self) -> Array:
        watched = self.syllabus.watched
        residual = self._scaled_outputs(watched.x[0]) - watched.y
        return self.syllabus.sd**2 * (residual**2).mean(axis=1)

    def mse_of(self, network: Shallow) -> float:
        """Any network's MSE, measured as the runs' is."""
        s = self.syllabus
        x, w = s.centre + s.reach * s.watched.x[0], s.mean + s.sd * s.watched.y[0]
        return float(np.mean((w - network(x)) ** 2))

    def train(self, settings: ApproxSettings, step: int, stop: int) -> int:
        """Train up to `stop` or the next record, whichever is first. Returns the step reached."""
        recipe = Recipe(settings.optimizer, settings.step_size, settings.batch_size)
        steps = min(stop, self.history.next_due(step)) - step
        taken = self.trainer.train(self.syllabus.pool, recipe, step, steps)
        if not taken:
            raise Diverged(
                f"A run's weights blew up: η = {settings.step_size:g} is too large for this "
                "network. The wider the layer, the smaller the step that it can bear."
            )
        if self.history.due(step + taken):
            self.history.record(step + taken, {"mse": self.mse()})
        return step + taken
