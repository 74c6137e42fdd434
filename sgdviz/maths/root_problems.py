"""Equations E[H(x, θ)] = 0 to solve.

The first axis of x, θ, H and G is the component. Any further axes broadcast.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from sgdviz.maths.activations import sigmoid
from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import COARSE, lattice, quantile_lattice, running_totals, smooth_grid
from sgdviz.maths.noise import LAWS, Shape
from sgdviz.maths.root_finding import sample_mean
from sgdviz.maths.roots import Root, deviations
from sgdviz.maths.variance_scatter import excess_kurtosis


@dataclass(frozen=True)
class Problem(ABC):
    """By default x = mean + sd · w, with w drawn from one of the noise laws."""

    law: str = "gaussian"
    mean: float = 0.0
    sd: float = 1.0

    def draw(self, rng: Generator, shape: Shape) -> Array:
        return self.mean + self.sd * LAWS[self.law].draw(rng, (1, *shape))

    @abstractmethod
    def H(self, x: Array, theta: Array) -> Array: ...

    @abstractmethod
    def G(self, theta: Array) -> Array:
        """E[H]. The solvers never see it: it needs the law of x."""

    def sample_G(self, x: Array, theta: Array) -> Array:
        """Ĝ, the mean of H over the samples along the last axis of x."""
        return sample_mean(self.H, x, theta)

    def root(self) -> Root | None:
        """θ*, J and S, unless they have to be searched for."""
        return None


class Minimisation(Problem):
    """H = −∇h, so that G = −∇g, and the root minimises the cost g = E[h]."""

    @abstractmethod
    def cost(self, theta: Array) -> Array:
        """g(θ), give or take a constant."""


class Mean(Minimisation):
    """H = x − θ, from h = ½(x − θ)²."""

    def H(self, x: Array, theta: Array) -> Array:
        return x - theta

    def G(self, theta: Array) -> Array:
        return self.mean - theta

    def root(self) -> Root:
        S = self.sd**2 * np.eye(1)
        kurtosis = LAWS[self.law].kurtosis - 3
        return Root(np.array([self.mean]), -np.eye(1), S, linear=True, kurtosis=kurtosis)

    def cost(self, theta: Array) -> Array:
        return (theta[0] - self.mean) ** 2 / 2


@dataclass(frozen=True)
class Quantile(Minimisation):
    """H = p − 1[x ≤ θ], from the pinball loss h = (x − θ)(p − 1[x ≤ θ]).

    H jumps, but G = p − F(θ) is smooth, and that is all that the two laws need.
    """

    p: float = 0.9

    def H(self, x: Array, theta: Array) -> Array:
        return self.p - (x <= theta)

    def G(self, theta: Array) -> Array:
        w, F, _ = running_totals(self.law)
        return self.p - np.interp((theta - self.mean) / self.sd, w, F)

    def root(self) -> Root:
        w, F, _ = running_totals(self.law)
        t = np.interp([self.p], F, w)
        density = LAWS[self.law].density(t) / self.sd
        S = self.p * (1 - self.p)
        return Root(self.mean + self.sd * t, -density[None], S * np.eye(1), kurtosis=1 / S - 6)

    def cost(self, theta: Array) -> Array:
        w, _, partial_mean = running_totals(self.law)
        t = (theta[0] - self.mean) / self.sd
        return -self.sd * (t * self.G(theta)[0] + np.interp(t, w, partial_mean))


class Spiral(Problem):
    """H = x − Aθ, with E[x] = Aθ*. A is not symmetric, so G is the gradient of nothing."""

    A = np.array([[1.0, 2.0], [-2.0, 0.5]])
    THETA, SD = np.array([1.0, -0.5]), np.array([1.0, 0.5])

    def draw(self, rng: Generator, shape: Shape) -> Array:
        w = LAWS[self.law].draw(rng, (*shape, 2))
        return np.moveaxis(self.A @ self.THETA + self.SD * w, -1, 0)

    def H(self, x: Array, theta: Array) -> Array:
        return x - np.einsum("ij,j...->i...", self.A, theta)

    def G(self, theta: Array) -> Array:
        return np.einsum("ij,...j->i...", self.A, self.THETA - np.moveaxis(theta, 0, -1))

    def root(self) -> Root:
        kurtosis = (LAWS[self.law].kurtosis - 3) * np.diag([1.0, 0, 0, 1])  # independent draws
        return Root(self.THETA, -self.A, np.diag(self.SD**2), linear=True, kurtosis=kurtosis)


class Logistic(Minimisation):
    """x = (z, y), where y is 1 with probability σ(θ₁* + θ₂*z) and otherwise 0.

    With a = θ₁ + θ₂z, the cross-entropy h = ln(1 + eᵃ) − ya gives H = (y − σ(a))(1, z).
    """

    THETA = np.array([-0.5, 1.0])

    def _chance(self, z: Array, theta: Array) -> Array:
        return sigmoid(theta[0] + theta[1] * z)

    def draw(self, rng: Generator, shape: Shape) -> Array:
        z = LAWS[self.law].draw(rng, shape)
        return np.array([z, rng.random(shape) < self._chance(z, self.THETA)])

    def H(self, x: Array, theta: Array) -> Array:
        z, y = x
        error = y - self._chance(z, theta)
        return np.array([error, error * z])

    def G(self, theta: Array) -> Array:
        z, weights = smooth_grid(self.law)
        return self.H(np.array([z, self._chance(z, self.THETA)]), theta[..., None]) @ weights

    def root(self) -> Root:
        """S = −J, as for any maximum-likelihood estimate: both are the Fisher information."""
        z, weights = smooth_grid(self.law)
        y = self._chance(z, self.THETA)
        inputs = np.array([np.ones_like(z), z])
        information = (inputs * weights * y * (1 - y)) @ inputs.T
        sd = deviations(information)
        squares = (inputs[:, None] * inputs).reshape(4, -1) / np.outer(sd, sd).reshape(4, 1)
        error_to_the_fourth = y * (1 - y) ** 4 + (1 - y) * y**4
        fourth_moments = (squares * weights * error_to_the_fourth) @ squares.T
        kurtosis = excess_kurtosis(fourth_moments, information / np.outer(sd, sd))
        return Root(self.THETA, -information, information, kurtosis=kurtosis)

    def cost(self, theta: Array) -> Array:
        z, weights = smooth_grid(self.law)
        a = theta[0, ..., None] + theta[1, ..., None] * z
        softplus = np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a)))
        return softplus @ weights - a @ (weights * self._chance(z, self.THETA))


@dataclass(frozen=True)
class Custom(Problem):
    """Any H, of one or two independent draws x. Its expectations are sums over a grid."""

    components: tuple[Callable[[Array, Array], Array], ...] = ()
    draws: int = 1

    def draw(self, rng: Generator, shape: Shape) -> Array:
        return self.mean + self.sd * LAWS[self.law].draw(rng, (self.draws, *shape))

    @cached_property
    def _jumps(self) -> bool:
        """Whether a component of H takes only a few values as x varies, as an indicator does."""
        x = self.mean + self.sd * lattice(self.law, COARSE, self.draws)[0]
        for theta in (self.mean, 2 * self.mean, self.sd):
            with np.errstate(all="ignore"):
                H = self.H(x, np.full((len(self.components), 1), theta))
            if any(1 < len(np.unique(values)) <= 16 for values in H):
                return True
        return False

    def grid(self, size: int) -> tuple[Array, Array]:
        if self.draws == 2 and self._jumps:
            w, weights = quantile_lattice(self.law, size)
        else:
            w, weights = lattice(self.law, size, self.draws)
        return self.mean + self.sd * w, weights

    def H(self, x: Array, theta: Array) -> Array:
        return np.array([component(x, theta) for component in self.components])

    def G(self, theta: Array, size: int = COARSE) -> Array:
        x, weights = self.grid(size)
        return self.H(x, theta[..., None]) @ weights
