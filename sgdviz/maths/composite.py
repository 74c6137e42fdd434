"""Minimising g(θ) = R(E h₁, E h₂), a function of expectations.

The chain rule gives ∇g = ∂₁R(E h₁, E h₂) E∇h₁ + ∂₂R(E h₁, E h₂) E∇h₂. One sample can stand in for
E∇h, which enters linearly, but not for the E h inside R. So two running means track those:

    A ← A + γ(h₁ − A),    B ← B + γ(h₂ − B)
    θ ← θ − η [∂₁R(A, B) ∇h₁ + ∂₂R(A, B) ∇h₂]

γ = 1 is the naive plug-in: plain SGD, but of E R(h₁, h₂), which is another cost.

In every array the first axis lists h₁ and h₂, or the weights, and later axes are for runs.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.random import Generator

from sgdviz.maths.arrays import Array


class Problem(ABC):
    optimum: Array  # θ*
    naive_limit: Array | None  # the minimiser of E R(h₁, h₂), if it has one
    least = -np.inf  # θ must stay above this

    @abstractmethod
    def draw(self, rng: Generator, shape: tuple[int, ...]) -> Array:
        """Samples x of that shape, whose last two axes are (weights, runs)."""

    @abstractmethod
    def h(self, theta: Array, x: Array) -> Array: ...

    @abstractmethod
    def grad_h(self, theta: Array, x: Array) -> Array:
        """∇h₁ and ∇h₂, the lecture's H₁ and H₂. The axes are h, the weights, and the runs."""

    @abstractmethod
    def R(self, u: Array) -> Array: ...

    @abstractmethod
    def grad_R(self, u: Array) -> Array: ...

    @abstractmethod
    def expected(self, theta: Array) -> Array:
        """E h: the values that A and B track."""

    @abstractmethod
    def mean_direction(self, theta: Array, gamma: float, lagged: bool) -> Array:
        """The mean of `direction` at one θ, held still for so long that A and B have settled."""

    def cost(self, theta: Array) -> Array:
        return self.R(self.expected(theta))

    @cached_property
    def lowest_cost(self) -> float:
        return float(self.cost(self.optimum))

    def direction(self, theta: Array, x: Array, tracked: Array) -> Array:
        """The estimate of ∇g: ∂₁R(A, B) ∇h₁ + ∂₂R(A, B) ∇h₂."""
        return (self.grad_R(tracked)[:, None] * self.grad_h(theta, x)).sum(axis=0)

    def step(
        self, theta: Array, tracked: Array, x: Array, eta: float, gamma: Array, lagged: Array
    ) -> tuple[Array, Array]:
        """The next θ and (A, B). Where `lagged`, θ uses A and B from before they saw this x."""
        updated = (1 - gamma) * tracked + gamma * self.h(theta, x)
        used = np.where(lagged, tracked, updated)
        return theta - eta * self.direction(theta, x, used), updated


class Portfolio(Problem):
    """Risk minus return, Var r − E r, of the holding θ in two assets: r = θᵀx.

    So h₁ = r, h₂ = r² and R = u₂ − u₁² − u₁.
    """

    MEAN = np.array([1.0, 0.5])
    VARIANCE = np.array([1.0, 0.25])
    optimum = MEAN / (2 * VARIANCE)
    naive_limit = None

    def draw(self, rng: Generator, shape: tuple[int, ...]) -> Array:
        return self.MEAN[:, None] + np.sqrt(self.VARIANCE)[:, None] * rng.standard_normal(shape)

    def h(self, theta: Array, x: Array) -> Array:
        r = (theta * x).sum(axis=0)
        return np.array([r, r * r])

    def grad_h(self, theta: Array, x: Array) -> Array:
        r = (theta * x).sum(axis=0)
        return x * np.array([np.ones_like(r), 2 * r])[:, None]

    def R(self, u: Array) -> Array:
        return -u[0] + u[1] - u[0] ** 2

    def grad_R(self, u: Array) -> Array:
        return np.array([-1 - 2 * u[0], np.ones_like(u[1])])

    def expected(self, theta: Array) -> Array:
        mean = self.MEAN @ theta
        return np.array([mean, mean**2 + self.VARIANCE @ theta**2])

    def mean_direction(self, theta: Array, gamma: float, lagged: bool) -> Array:
        """A share γ of A is this very r, and that share cancels as much of the risk."""
        return 2 * (1 if lagged else 1 - gamma) * self.VARIANCE * theta - self.MEAN


class ScalarProblem(Problem):
    """One weight and one random number, whose expectations are taken by quadrature."""

    @abstractmethod
    def quantile(self, p: Array) -> Array:
        """The x below which lies a share p of its law."""

    def draw(self, rng: Generator, shape: tuple[int, ...]) -> Array:
        return self.quantile(rng.random(shape))

    @cached_property
    def _quadrature(self) -> tuple[Array, Array]:
        """Values of x and their probabilities. They crowd into the upper tail."""
        t = (np.arange(300) + 0.5) / 300
        return self.quantile(1 - t**3), t**2 / (t**2).sum()

    @cached_property
    def _past(self) -> Array:
        """A long record of x, which holds each quantile once."""
        return self.quantile(np.random.default_rng(0).permutation(np.arange(4096) + 0.5) / 4096)

    def _settled_trackers(self, theta: Array, gamma: float) -> Array:
        """64 equally likely values of (A, B), which are h filtered with weights γ(1 − γ)ᵏ."""
        h = self.h(theta[:, None], self._past[None])
        weights = (1 - gamma) ** np.arange(h.shape[1], dtype=float)
        filtered = np.fft.irfft(np.fft.rfft(h) * np.fft.rfft(weights / weights.sum()))
        return filtered[:, filtered[-1].argsort()].reshape(len(h), 64, -1).mean(axis=2)

    def _samples_and_trackers(
        self, theta: Array, gamma: float, lagged: bool
    ) -> tuple[Array, Array]:
        """The quadrature's values of x, and the values of (A, B) that a step takes with each."""
        x = self._quadrature[0][None, None]
        tracked = self._settled_trackers(theta, gamma)[..., None]
        if not lagged:
            tracked = (1 - gamma) * tracked + gamma * self.h(theta[:, None, None], x)
        return x, tracked

    def mean_direction(self, theta: Array, gamma: float, lagged: bool) -> Array:
        x, tracked = self._samples_and_trackers(theta, gamma, lagged)
        return self.direction(theta[:, None, None], x, tracked).mean(axis=1) @ self._quadrature[1]

    def mean_of(
        self, function: Callable[[Array, Array], Array], theta: Array, gamma: float, lagged: bool
    ) -> float:
        """E function(x, (A, B)), while θ stands still."""
        x, tracked = self._samples_and_trackers(theta, gamma, lagged)
        return float((function(x[0], tracked) * self._quadrature[1]).sum(axis=1).mean())

    def naive_cost(self, theta: Array) -> Array:
        """E R(h₁, h₂), at θ (1, points)."""
        nodes, probabilities = self._quadrature
        return self.R(self.h(theta[..., None], nodes[None, None])) @ probabilities


class Rms(ScalarProblem):
    """√E(θ − x)² for x ~ Exp(1) is least at the mean. The naive E|θ − x| is least at the median."""

    optimum = np.array([1.0])
    naive_limit = np.array([np.log(2)])

    def quantile(self, p: Array) -> Array:
        return -np.log1p(-p)

    def h(self, theta: Array, x: Array) -> Array:
        return (theta - x) ** 2

    def grad_h(self, theta: Array, x: Array) -> Array:
        return 2 * (theta - x)[None]

    def R(self, u: Array) -> Array:
        return np.sqrt(u[0])

    def grad_R(self, u: Array) -> Array:
        return 0.5 / np.sqrt(u)

    def expected(self, theta: Array) -> Array:
        return (theta - 1) ** 2 + 1


class Ratio(ScalarProblem):
    """The long-run cost per item, E cost / E items, when an order θ brings θx items.

    They cost 1 + (θx)², and x is uniform on [0.2, 1.8]. So g = 1/θ + θ E x², which is least at
    1/√(E x²). The naive method minimises the mean of the ratio, E[1/x]/θ + θ.
    """

    LOW, HIGH = 0.2, 1.8
    SQUARE = (HIGH**3 - LOW**3) / (3 * (HIGH - LOW))  # E x²
    INVERSE = np.log(HIGH / LOW) / (HIGH - LOW)  # E[1/x]
    optimum = np.array([SQUARE**-0.5])
    naive_limit = np.array([INVERSE**0.5])
    least = 0.0

    def quantile(self, p: Array) -> Array:
        return self.LOW + (self.HIGH - self.LOW) * p

    def h(self, theta: Array, x: Array) -> Array:
        items = (theta * x)[0]
        return np.array([1 + items**2, items])

    def grad_h(self, theta: Array, x: Array) -> Array:
        items = theta * x
        return x * np.array([2 * items, np.ones_like(items)])

    def R(self, u: Array) -> Array:
        return u[0] / u[1]

    def grad_R(self, u: Array) -> Array:
        return np.array([1 / u[1], -u[0] / u[1] ** 2])

    def expected(self, theta: Array) -> Array:
        return np.array([1 + self.SQUARE * theta[0] ** 2, theta[0]])


PROBLEMS: dict[str, Problem] = {"portfolio": Portfolio(), "rms": Rms(), "ratio": Ratio()}
