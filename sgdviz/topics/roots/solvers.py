"""The two methods, each as many runs at once. θ is (unknowns, runs)."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sgdviz.engine.streams import Stream
from sgdviz.maths.arrays import Array
from sgdviz.maths.root_finding import online_update
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.roots.batches import all_batches, sample_G
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.theory import Theory

COST_EVERY = 16  # steps; neighbouring steps say almost the same, and a cost can be dear
PATIENCE = 3  # predicted settling times, after which a batch iteration stops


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


class Batch:
    """θ ← θ + ηQĜ(θ). A run stops when it has solved Ĝ = 0, or has blown up."""

    def __init__(self, s: RootsSettings, outlook: Theory) -> None:
        self.outlook, self.eta, self.n = outlook, s.batch_step, s.samples
        self.batches = all_batches(outlook.problem, s.runs, s.samples, s.seed)
        self.theta = np.repeat(np.array(s.start)[:, None], s.runs, axis=1)
        covariance = None if outlook.sigma is None else outlook.sigma / s.samples
        self.settling = outlook.settling(self.eta, self.theta[:, :1], covariance)
        self.deadline = 1000 if self.settling is None else PATIENCE * max(self.settling, 30)
        noise = np.diag(outlook.root.S) if outlook.root else np.zeros(len(s.start))
        noise = np.maximum(noise, 1e-4 * noise.max())  # one component may have none
        self.tolerance = 1e-3 * np.sqrt(noise[:, None] / s.samples) + 1e-12
        self.close = 0.0 if covariance is None else np.sqrt(np.diag(covariance))[:, None] / 4
        self.floor = outlook.expected_loss(outlook.sigma, 1 / s.samples) or np.nan
        self.moving = np.arange(s.runs)
        self.solved, self.lost = np.zeros((2, s.runs), bool)
        self.positive = np.zeros(self.theta.shape, bool)  # the signs of Ĝ
        self.turned = np.zeros(s.runs, int)  # the step at which one of them last changed
        self.latest: tuple[int, Array, Array] | None = None  # the first run's last t, θ and Ĝ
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
        runs, theta = self.moving, self.theta[:, self.moving]
        G = sample_G(self.outlook.problem, self.batches.finish(), runs, theta)
        if runs[0] == 0:
            self.latest = (t, theta[:, 0].copy(), G[:, 0].copy())
        self.turned[runs[((G > 0) != self.positive[:, runs]).any(axis=0)]] = t
        self.positive[:, runs] = G > 0
        solved = (np.abs(G) <= self.tolerance).all(axis=0)
        move = self.eta * Q @ G
        if last := t + 1 >= self.deadline:
            # A Ĝ that jumps may never be 0. Its root is the jump that the run keeps crossing.
            crossing = self.turned[runs] > t - self.deadline // PATIENCE
            solved |= crossing & (np.abs(move) < self.close).all(axis=0)
        theta = theta + move
        lost = ~(np.abs(theta) < 1e12).all(axis=0)
        self.theta[:, runs[~lost]] = theta[:, ~lost]
        self.solved[runs], self.lost[runs] = solved, lost
        self.moving, self._loss = runs[~(solved | lost | last)], None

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

    def excess(self) -> Estimate | None:
        kept = self.loss()[~self.lost]
        return Estimate.of(kept) if self.outlook.root and len(kept) else None


class Online:
    """θ ← θ + εQH(x, θ), with each run's own averages since the transient died."""

    def __init__(self, s: RootsSettings, outlook: Theory) -> None:
        problem = outlook.problem

        def draw(rng: Generator, shape: tuple[int, ...]) -> Array:
            return np.moveaxis(problem.draw(rng, shape), 0, 1)

        self.outlook, self.stream = outlook, Stream(s.seed, "online", (s.runs,), draw)
        self.theta = np.repeat(np.array(s.start)[:, None], s.runs, axis=1)
        self.before = self.theta[:, 0].copy()  # the first run, one step ago
        self.retune(s.step_size, 0)

    def retune(self, epsilon: float, step: int) -> None:
        """Take a new step size, and begin the averages again."""
        law = self.outlook.online(epsilon)
        wait = self.outlook.settling(epsilon, self.theta, None if law is None else epsilon * law)
        self.epsilon, self.since = epsilon, step
        self.sds, self.floors = {}, {}  # predicted, by each choice of theory
        for against in ("best", "small_step"):
            C = self.outlook.online(epsilon, against)
            variances = np.full(len(self.theta), np.nan) if C is None else np.abs(np.diag(C))
            self.sds[f"online_sd_{against}"] = np.sqrt(epsilon * variances)
            self.floors[f"online_{against}"] = self.outlook.expected_loss(C, epsilon) or np.nan
        self.settled = None if wait is None else step + wait
        size, runs = self.theta.shape
        self.count, self.sums, self.squares = 0, np.zeros(size), np.zeros((size, size, runs))
        self.costs_taken, self.costs = 0, np.zeros(runs)

    def proposal(self, t: int, Q: Array) -> Array:
        H = self.outlook.problem.H
        return online_update(H, self.stream.at(t), self.theta, self.epsilon, Q)

    def accept(self, t: int, theta: Array) -> None:
        self.before, self.theta = self.theta[:, 0].copy(), theta
        if self.settled is None or t < self.settled or self.outlook.root is None:
            return
        u = theta - self.outlook.root.theta[:, None]
        self.sums += u.sum(axis=1)
        self.squares += u[:, None] * u
        if self.count % COST_EVERY == 0:
            self.costs += self.outlook.loss(theta)
            self.costs_taken += 1
        self.count += 1

    def errors(self) -> Array:
        root = self.outlook.root
        return (self.theta - (root.theta[:, None] if root else np.nan)) / np.sqrt(self.epsilon)

    def spread(self) -> Spread | None:
        if not self.count:
            return None
        bias = self.sums / (self.count * self.theta.shape[1] * np.sqrt(self.epsilon))
        squares = self.squares / (self.count * self.epsilon)
        return Spread(bias, squares - np.outer(bias, bias)[..., None])

    def excess(self) -> Estimate | None:
        return Estimate.of(self.costs / self.costs_taken) if self.count else None
