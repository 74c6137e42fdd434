"""The two methods, each as many runs at once. θ is (unknowns, runs)."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sgdviz.engine.averaging import SteadyAverage
from sgdviz.engine.streams import Stream
from sgdviz.maths.arrays import Array
from sgdviz.maths.root_finding import online_update
from sgdviz.maths.roots import deviations
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.roots.batches import all_batches, sample_G
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.theory import Theory
from sgdviz.topics.roots.unsolved import Cause, chief_cause

COST_EVERY = 16  # steps; neighbouring steps say almost the same, and a cost can be dear
PATIENCE = 3  # predicted settling times, after which a batch iteration stops
MOST_UNSOLVED = 0.02  # of the batches, for a verdict on the rest
_LONGER_DEADLINE = 1000  # steps, for batches whose Ĝ is much flatter than G


@dataclass(frozen=True)
class Spread:
    """The measured errors θ − θ*, scaled by √n or by 1/√ε."""

    bias: Array
    products: Array  # (unknowns, unknowns, runs): their mean over runs is the covariance

    def covariance(self) -> Array:
        return self.products.mean(axis=-1)

    def total(self) -> Estimate:
        return Estimate.of(np.trace(self.products))

    def along(self, direction: Array) -> Estimate:
        return Estimate.of(np.einsum("i,ijr,j->r", direction, self.products, direction))


def _tolerance(theory: Theory, n: int, start: Array) -> Array:
    """How near 0 each component of Ĝ must come: a thousandth of its own noise, if it has any."""
    if theory.root is None or theory.sigma is None:
        return 1e-12 * np.abs(theory.problem.G(start))
    noise = np.sqrt(np.diag(theory.root.S) / n)
    error = deviations(theory.sigma / n)
    without_noise = np.abs(theory.root.J) @ error * (0.01 if noise.any() else 1e-9)
    return 1e-3 * np.where(noise > 0, noise, without_noise)[:, None]


class Batch:
    """θ ← θ + ηQĜ(θ). A run stops when it has solved Ĝ = 0, or has blown up."""

    def __init__(self, s: RootsSettings, outlook: Theory) -> None:
        self.outlook = outlook
        self.eta = s.batch_step
        self.n = s.samples
        self.batches = all_batches(outlook.problem, s.runs, s.samples, s.seed)
        self.start = np.array(s.start)[:, None]
        self.theta = np.repeat(self.start, s.runs, axis=1)
        covariance = None if outlook.sigma is None else outlook.sigma / s.samples
        self.settling = outlook.settling(self.eta, self.start, covariance)
        self.deadline = 1000 if self.settling is None else PATIENCE * max(self.settling, 30)
        self.tolerance = _tolerance(outlook, s.samples, self.start)
        self.close = 0.0 if covariance is None else np.sqrt(np.diag(covariance))[:, None] / 4
        self.floor = outlook.expected_loss(outlook.sigma, 1 / s.samples) or np.nan
        self.moving = np.arange(s.runs)
        self.solved = np.zeros(s.runs, bool)
        self.lost = np.zeros(s.runs, bool)
        self.positive = np.zeros(self.theta.shape, bool)  # the signs of Ĝ
        self.turned = np.zeros(s.runs, int)  # the step at which one of them last changed
        self.latest: tuple[int, Array, Array] | None = None  # the first run's last t, θ and Ĝ
        self.cause: Cause | None = None  # why too many batches ended unsolved, if they did
        self._crossing = np.zeros(s.runs, bool)  # whether that change came just before it stopped
        self._far = 1e12  # a run that is further out than this has blown up
        if outlook.root and covariance is not None:
            self._far *= max(1, *np.abs(outlook.root.theta), *deviations(covariance))
        self._loss: Array | None = None

    @property
    def finished(self) -> bool:
        return len(self.moving) == 0

    @property
    def has_roots(self) -> bool:
        return self.finished and bool(self.solved.any())

    def advance(self, t: int, Q: Array) -> None:
        if self.finished:
            return
        runs = self.moving
        theta = self.theta[:, runs]
        G = sample_G(self.outlook.problem, self.batches.finish(), runs, theta)
        if runs[0] == 0:
            self.latest = (t, theta[:, 0].copy(), G[:, 0].copy())
        has_turned = ((G > 0) != self.positive[:, runs]).any(axis=0)
        self.turned[runs[has_turned]] = t
        self.positive[:, runs] = G > 0
        solved = (np.abs(G) <= self.tolerance).all(axis=0)
        move = self.eta * Q @ G
        self._crossing[runs] = has_turned & (t > 0)
        is_last = t + 1 >= self.deadline
        if is_last:
            # A Ĝ that jumps may never be 0. Its root is the jump that the run keeps crossing.
            self._crossing[runs] = self.turned[runs] > t - self.deadline // PATIENCE
            solved |= self._crossing[runs] & (np.abs(move) < self.close).all(axis=0)
        theta = theta + move
        lost = ~(np.abs(theta) < self._far).all(axis=0)
        self.theta[:, runs[~lost]] = theta[:, ~lost]
        self.solved[runs] = solved
        self.lost[runs] = lost
        self.moving = runs[~(solved | lost)]
        self._loss = None
        if is_last or self.finished:
            self._stop(Q)

    def _stop(self, Q: Array) -> None:
        """Find out what holds up any unsolved batches, and give slow ones more time."""
        self.cause = self._chief_cause(Q)
        if self.cause == "slow" and self.deadline < _LONGER_DEADLINE:
            self.deadline = _LONGER_DEADLINE
        else:
            self.moving = self.moving[:0]

    def _chief_cause(self, Q: Array) -> Cause | None:
        runs = np.flatnonzero(~self.solved)
        if self.outlook.sigma is None or len(runs) <= MOST_UNSOLVED * len(self.solved):
            return None
        problem = self.outlook.problem
        x = self.batches.finish()
        # Where a run was when it blew up says nothing, so it is examined from the start.
        theta = np.where(self.lost[runs], self.start, self.theta[:, runs])
        move = Q @ sample_G(problem, x, runs, theta)
        sd = deviations(self.outlook.sigma / self.n)
        return chief_cause(problem, x[:, runs], theta, move, self._crossing[runs], sd)

    def loss(self) -> Array:
        if self._loss is None:
            self._loss = self.outlook.loss(self.theta)
        return self._loss

    def errors(self) -> Array:
        root = self.outlook.root
        return np.sqrt(self.n) * (self.theta - (root.theta[:, None] if root else np.nan))

    def spread(self) -> Spread | None:
        """Of the runs as they are now, leaving out any that blew up."""
        errors = self.errors()[:, ~self.lost]
        runs = errors.shape[1]
        if self.outlook.root is None or runs < 2:
            return None
        centred = errors - errors.mean(axis=1, keepdims=True)
        return Spread(errors.mean(axis=1), centred[:, None] * centred * runs / (runs - 1))

    def deviation(self) -> float | None:
        spread = self.spread()
        return self.outlook.deviation(spread.covariance() if spread else None, 1 / self.n)

    def excess(self) -> Estimate | None:
        kept = self.loss()[~self.lost]
        return Estimate.of(kept) if self.outlook.root and len(kept) else None


class Online:
    """θ ← θ + εQH(x, θ), with each run's own averages since the transient died."""

    def __init__(self, s: RootsSettings, outlook: Theory) -> None:
        problem = outlook.problem

        def draw(rng: Generator, shape: tuple[int, ...]) -> Array:
            return np.moveaxis(problem.draw(rng, shape), 0, 1)

        self.outlook = outlook
        self.stream = Stream(s.seed, "online", (s.runs,), draw)
        self.theta = np.repeat(np.array(s.start)[:, None], s.runs, axis=1)
        self.before = self.theta[:, 0].copy()  # the first run, one step ago
        self.retune(s.step_size, 0)

    def retune(self, epsilon: float, step: int) -> None:
        """Take a new step size, and begin the averages again."""
        theory = self.outlook
        size, runs = self.theta.shape
        self.epsilon = epsilon
        self.since = step
        self.sds = {}  # predicted, by each choice of theory
        self.floors = {}
        for against in ("best", "small_step"):
            C = theory.online(epsilon, against)
            variances = np.full(size, np.nan) if C is None else np.abs(np.diag(C))
            self.sds[f"online_sd_{against}"] = np.sqrt(epsilon * variances)
            self.floors[f"online_{against}"] = theory.expected_loss(C, epsilon) or np.nan
        law = theory.online(epsilon)
        wait = theory.settling(epsilon, self.theta, None if law is None else epsilon * law)
        self.settled = None if wait is None else step + wait
        self.heads_for_root = wait is not None or theory.flows_to_root(self.theta)
        self._errors = SteadyAverage(self.settled, size)  # summed over the runs
        self._squares = SteadyAverage(self.settled, (size, size, runs))
        self._costs = SteadyAverage(self.settled, runs)
        self.visited = np.full(runs, -1)  # the other root that each run was last near, or −1

    @property
    def count(self) -> int:
        return self._squares.count

    @property
    def sums(self) -> Array:
        return self._errors.totals

    @property
    def squares(self) -> Array:
        return self._squares.totals

    @property
    def costs(self) -> Array:
        return self._costs.totals

    @property
    def costs_taken(self) -> int:
        return self._costs.count

    def proposal(self, t: int, Q: Array) -> Array:
        H = self.outlook.problem.H
        return online_update(H, self.stream.at(t), self.theta, self.epsilon, Q)

    def accept(self, t: int, theta: Array) -> None:
        self.before = self.theta[:, 0].copy()
        self.theta = theta
        theory = self.outlook
        if theory.root is None or not self._squares.wants(t):
            return
        if self.count % COST_EVERY == 0:
            self._costs.add(t, theory.loss(theta))
            nearest = theory.nearest_stable_root(theta)
            self.visited = np.where(nearest >= 0, nearest, self.visited)
        u = theta - theory.root.theta[:, None]
        self._errors.add(t, u.sum(axis=1))
        self._squares.add(t, u[:, None] * u)

    def errors(self) -> Array:
        root = self.outlook.root
        return (self.theta - (root.theta[:, None] if root else np.nan)) / np.sqrt(self.epsilon)

    def spread(self) -> Spread | None:
        if not self.count:
            return None
        bias = self.sums / (self.count * self.theta.shape[1] * np.sqrt(self.epsilon))
        squares = self.squares / (self.count * self.epsilon)
        return Spread(bias, squares - np.outer(bias, bias)[..., None])

    def deviation(self) -> float | None:
        spread = self.spread()
        return self.outlook.deviation(spread.covariance() if spread else None, self.epsilon)

    def excess(self) -> Estimate | None:
        return self._costs.estimate()
