"""What a network is asked to match: w(x) under a density f, or a table of points.

Either way an integral ∫ h f becomes a weighted sum, so one set of fitting methods serves both.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.singularities import GRID, Function, Survey, hair, survey

LARGEST, MOST_CELLS = 1e50, 2048

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)


@dataclass(frozen=True, eq=False)
class Quadrature:
    """∫ h f is Σ mass · h(x). With `plain` in place of `mass`, f is uniform."""

    x: Array
    w: Array
    mass: Array
    plain: Array


def gauss(left: Array, right: Array) -> tuple[Array, Array]:
    """Four nodes in each cell, along a new last axis, and weights exact up to degree seven."""
    half = (right - left)[..., None] / 2
    return left[..., None] + half * (1 + _NODES), half * _WEIGHTS


class Target(ABC):
    """Targets are compared by identity, so that results can be cached for each."""

    floor: float  # the share of uniform density that keeps least squares tame where f is 0

    def __init__(self, low: float, high: float, features: Survey) -> None:
        self.low, self.high, self.features = low, high, features
        self.width, self.hair = high - low, hair(low, high)
        whole = self.quadrature(np.empty(0))
        self.mean = float(whole.mass @ whole.w)
        self.variance = float(whole.mass @ (whole.w - self.mean) ** 2)
        self.range = float(whole.w.min()), float(whole.w.max())
        self.size = max(map(abs, self.range))
        self.rounding = 2e-15 * self.size  # about ten units in the last place of w
        self.negligible = 1e-20 * self.variance + self.rounding**2  # as a mean square

    @abstractmethod
    def __call__(self, x: Array) -> Array: ...

    @abstractmethod
    def quadrature(self, breaks: Array) -> Quadrature:
        """Accurate for functions that are smooth between the breaks."""

    @abstractmethod
    def probes(self, breaks: Array) -> tuple[Array, Array]:
        """The x and w at which to look for the worst error."""

    @abstractmethod
    def totals(self, x: Array) -> Array:
        """∫ f and ∫ (w − mean) f from the left end up to each x, along a new first axis."""

    def _cut(self, edges: Array, breaks: Array) -> Array:
        return np.union1d(edges, breaks[(breaks > self.low) & (breaks < self.high)])


@lru_cache(maxsize=16)
def _checked(name: str, function: Function, low: float, high: float) -> tuple[Survey, Array]:
    found, grid = survey(function, low, high), np.linspace(low, high, GRID + 1)
    if found.failure is not None:
        raise InputError(f"The {name} is not finite at x = {found.failure:.6g}.", name)
    values = function(grid)
    if np.abs(values).max() > LARGEST:
        place = grid[np.abs(values).argmax()]
        raise InputError(f"The {name} passes the limit of {LARGEST:g} at x = {place:.6g}.", name)
    return found, values


class Curve(Target):
    """A function and a density on an interval. The density need not integrate to 1."""

    floor = 1e-12

    def __init__(self, w: Function, f: Function, low: float, high: float) -> None:
        self.w, self.f, self.low, self.high = w, f, low, high
        (features, self._w), (of_f, self._f) = (
            _checked("function", w, low, high),
            _checked("density", f, low, high),
        )
        self._grid = np.linspace(low, high, GRID + 1)
        if self._f.min() < -1e-12 * self._f.max():
            place = self._grid[self._f.argmin()]
            raise InputError(f"The density is negative at x = {place:.6g}.", "density")
        self.edges = self._cut(self._grid[::32], np.append(features.suspects, of_f.suspects))
        self._refine("function", self)
        self._refine("density", self._raw_density)
        x, weights = gauss(self.edges[:-1], self.edges[1:])
        self._area = float((weights * self._raw_density(x)).sum())
        if not self._area > 1e-200:
            raise InputError("The density is zero all over the domain.", "density")
        super().__init__(low, high, features)
        self._totals = np.cumsum(self._between(np.append(low, self.edges[:-1]), self.edges), axis=1)

    def _values(self, function: Function, on_grid: Array, x: Array) -> Array:
        """A lone undefined point that the survey missed takes its neighbours' value."""
        values = function(x)
        holes = ~np.isfinite(values)
        values[holes] = np.interp(x[holes], self._grid, on_grid)
        return values

    def __call__(self, x: Array) -> Array:
        return self._values(self.w, self._w, x)

    def _raw_density(self, x: Array) -> Array:
        return np.maximum(self._values(self.f, self._f, x), 0)

    def density(self, x: Array) -> Array:
        return self._raw_density(x) / self._area

    def _refine(self, name: str, function: Function) -> None:
        """Halve every cell on which a cubic would not follow the function."""
        tiny = hair(self.low, self.high)
        for _ in range(14):
            x = np.linspace(self.edges[:-1] + tiny, self.edges[1:] - tiny, 5, axis=1)
            values, widths = function(x), np.diff(self.edges)
            size = np.ptp(values) + 1e-9 * np.abs(values).max() + 1e-300
            rough = np.abs(np.diff(values, 4)[:, 0]) / size * (widths > 16 * tiny)
            if (rough <= 1e-5).all() or len(self.edges) + (rough > 1e-5).sum() > MOST_CELLS:
                break
            self.edges = np.union1d(self.edges, x[rough > 1e-5, 2])
        if widths[rough > 0.5].sum() > 0.02 * (self.high - self.low):
            raise InputError(f"The {name} swings too quickly to follow. Narrow the domain.", name)

    def quadrature(self, breaks: Array) -> Quadrature:
        edges = self._cut(self.edges, breaks)
        x, weights = (part.ravel() for part in gauss(edges[:-1], edges[1:]))
        return Quadrature(x, self(x), weights * self.density(x), weights / self.width)

    def probes(self, breaks: Array) -> tuple[Array, Array]:
        """Both sides of every break, but not the break itself: one point has no weight."""
        edges = self._cut(self.edges, breaks)
        wide = np.diff(edges) > 4 * self.hair
        x = np.linspace(
            edges[:-1][wide] + self.hair, edges[1:][wide] - self.hair, 5, axis=1
        ).ravel()
        return x, self(x)

    def _between(self, left: Array, right: Array) -> Array:
        x, weights = gauss(left, right)
        mass = weights * self.density(x)
        return np.array([mass.sum(axis=-1), (mass * (self(x) - self.mean)).sum(axis=-1)])

    def totals(self, x: Array) -> Array:
        cell = np.searchsorted(self.edges, x, side="right") - 1
        return self._totals[:, cell] + self._between(self.edges[cell], x)


class Points(Target):
    """Measured pairs (x, y) of equal weight. Between them, w joins the mean y of each x."""

    floor = 1e-4

    def __init__(self, x: Array, y: Array) -> None:
        order = np.argsort(x, kind="stable")
        self.x, self.y = x[order], y[order]
        self.places, first, counts = np.unique(self.x, return_index=True, return_counts=True)
        if len(self.places) < 2:
            raise InputError("A curve needs points at two or more different values of x.", "data")
        if max(np.abs(x).max(), np.abs(y).max()) > LARGEST:
            raise InputError(f"The points pass the limit of {LARGEST:g}.", "data")
        low, high = float(self.x[0]), float(self.x[-1])
        if high - low < max(1e-9 * max(abs(low), abs(high)), 1 / LARGEST):
            raise InputError("The values of x are too close together for their size.", "data")
        self._means = np.add.reduceat(self.y, first) / counts
        self.spread = np.maximum.reduceat(self.y, first) - np.minimum.reduceat(self.y, first)
        self.gaps = (self.places[:-1] + self.places[1:]) / 2
        super().__init__(low, high, Survey())
        shares = np.array([np.ones(len(x)), self.y - self.mean]) / len(x)
        self._totals = np.cumsum(np.pad(shares, ((0, 0), (1, 0))), axis=1)

    def __call__(self, x: Array) -> Array:
        return np.interp(x, self.places, self._means)

    def quadrature(self, breaks: Array) -> Quadrature:
        edges, n = self._cut(np.array([self.low, self.high]), breaks), len(self.x)
        x, weights = (part.ravel() for part in gauss(edges[:-1], edges[1:]))
        return Quadrature(
            np.append(self.x, x),
            np.append(self.y, self(x)),
            np.append(np.full(n, 1 / n), np.zeros(len(x))),
            np.append(np.zeros(n), weights / self.width),
        )

    def probes(self, breaks: Array) -> tuple[Array, Array]:
        return self.x, self.y

    def totals(self, x: Array) -> Array:
        return self._totals[:, np.searchsorted(self.x, x + self.hair * (x >= self.high))]
