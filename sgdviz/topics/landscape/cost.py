"""A typed cost h(x, θ), its gradient, and their means over x. θ is (weights, …) throughout."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product

import numpy as np

from sgdviz.data.derivative import derivative
from sgdviz.engine.shared import Shared
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import COARSE, FINE, lattice, smooth_grid
from sgdviz.maths.root_problems import Custom
from sgdviz.maths.tails import finiteness
from sgdviz.problems.typed import Component, read_function, require_finite, vector

_NAMES = (("theta", "theta1"), ("theta2",))
_AT_ONCE = 100_000  # values of h; more would leave the processor's cache

Rule = tuple[Array, Array]  # values of x (draws, nodes), and the chance of each


class Cost(Shared):
    def __init__(self, text: str, law: str, box: Array) -> None:
        typed = read_function(text, "cost")
        formula = typed.components[0].formula
        try:
            slopes = tuple(Component(derivative(formula, names)) for names in _NAMES[: len(box)])
        except InputError as error:
            raise InputError(str(error), "cost") from None
        self.law, self.box = law, box
        self.is_noisy = bool(typed.draws)
        self.h = typed.under(law)
        self.draws = self.h.draws
        self.slopes = Custom(law, 0.0, 1.0, slopes, self.draws)
        self.fine_rule: Rule = lattice(law, FINE, self.draws)
        shares = np.arange(1, 13) * np.array([[0.618034], [0.414214]])[: len(box)] % 1
        self._probes = box[:, :1] + shares * (box[:, 1:] - box[:, :1])
        across = np.array(np.meshgrid(*(np.linspace(low, high, 201) for low, high in box)))
        self.has_holes = not self.is_defined(across).all()
        self.rule = self._smallest_rule()
        self.is_rough = len(self.rule[1]) == COARSE  # no short sum gives its mean
        self.is_linear_in_x = self._gradient_is_linear()

    def is_defined(self, theta: Array) -> Array:
        """For a typical x. The slope of log θ is finite at a negative θ, so it cannot tell."""
        return ~np.isnan(self.h.H(np.array([0.3]), theta)[0])

    def _smallest_rule(self) -> Rule:
        """x = ±1 gives the exact mean of anything quadratic in x, and most costs are."""
        if not self.is_noisy:
            return np.zeros((1, 1)), np.ones(1)
        signs = np.array(list(product((-1.0, 1.0), repeat=self.draws))).T
        rules = [(signs, np.full(2**self.draws, 0.5**self.draws))]
        if self.draws == 1:
            nodes, chances = smooth_grid(self.law)
            rules.append((nodes[None], chances))
        x, chances = self.fine_rule
        values = self.h.H(x, self._probes[..., None])[0]
        truth = values @ chances
        allowed = 1e-6 * (np.abs(values - truth[:, None]) @ chances) + 1e-12 * np.abs(truth)
        for rule in rules:
            gap = np.abs(self.g(self._probes, rule) - truth)
            if np.isfinite(truth).any() and (gap <= allowed)[np.isfinite(truth)].all():
                return rule
        return lattice(self.law, COARSE, self.draws)

    def _gradient_is_linear(self) -> bool:
        x = 3 * np.sin(np.arange(1, 10) * np.array([[1.0], [2.3]]))[: self.draws]
        values = self.slopes.H(x, self._probes[..., None]).reshape(-1, 9)
        values = values[np.isfinite(values).all(axis=1)]
        basis = np.vstack([np.ones(9), x])
        left_over = values - values @ np.linalg.pinv(basis) @ basis
        return bool((np.abs(left_over) <= 1e-9 * np.abs(values).max(axis=1)[:, None]).all())

    def _mean(self, f: Callable[[Array, Array], Array], theta: Array, rule: Rule | None) -> Array:
        x, chances = rule or self.rule
        flat = theta.reshape(len(theta), 1, -1)
        size = max(_AT_ONCE // len(chances), 1)
        pieces = [
            chances @ f(x[..., None], flat[..., first : first + size])
            for first in range(0, max(flat.shape[2], 1), size)
        ]
        return np.hstack(pieces).reshape(len(pieces[0]), *theta.shape[1:])

    def g(self, theta: Array, rule: Rule | None = None) -> Array:
        with np.errstate(all="ignore"):
            return self._mean(self.h.H, theta, rule)[0]

    def gradient(self, theta: Array, rule: Rule | None = None) -> Array:
        """E∇h, which is ∇g unless h jumps."""
        return self._mean(self.slopes.H, theta, rule)

    def noise(self, theta: Array) -> Array:
        """S, the covariance of ∇h at one θ. It is not finite if ∇h has no variance."""
        x, chances = self.fine_rule
        values = self.slopes.H(x, theta[:, None])
        if not self.is_linear_in_x and not self._has_moment(self.slopes, theta, 2):
            return np.full((len(theta), len(theta)), np.inf)
        values -= values[:, :1]  # so that a gradient without noise gives exactly 0
        values -= (values @ chances)[:, None]
        return (values * chances) @ values.T

    def _has_moment(self, f: Custom, theta: Array, power: int) -> bool:
        def size(x: Array) -> Array:
            return np.abs(f.H(x, theta[:, None])).max(axis=0)

        return finiteness(size, self.law, self.draws, power) != "infinite"

    def points_within(self, values: int) -> int:
        """At how many θ the mean can be taken, for that many values of h."""
        return max(values // len(self.rule[1]), 1)

    def check_start(self, start: tuple[float, ...]) -> None:
        require_finite(self.h, start, "The cost", "cost")
        require_finite(self.slopes, start, "The gradient of the cost", "cost")
        if self.is_rough and not self._has_moment(self.h, np.array(start), 1):
            raise InputError(
                f"h has no mean over x at θ = {vector(np.array(start))}, so there is no g to "
                "minimise. Change the formula or the noise law.",
                "cost",
            )


@lru_cache(maxsize=8)
def cost_of(text: str, law: str, ends: tuple[float, ...]) -> Cost:
    return Cost(text, law, np.reshape(ends, (-1, 2)))
