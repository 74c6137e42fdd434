"""One method's runs at one moment, beside their predicted Gaussian."""

from dataclasses import dataclass, replace
from math import ceil, sqrt

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import coverage
from sgdviz.topics.roots.solvers import Batch, Online

REACH = 4.0  # standard deviations to show, either side of 0
BARS = 28
ON_THE_COST = 40  # runs whose own cost is drawn


@dataclass(frozen=True)
class Cloud:
    """Errors and their law are scaled by √n, or by 1/√ε."""

    theta: Array  # (unknowns, runs)
    errors: Array
    loss: Array  # of the first runs
    law: Array | None
    scale: float  # 1/n or ε
    exact: bool
    coverage: float | None
    floor: float | None  # the predicted mean loss
    sd: Array  # the law's, or 1 without one
    edges: Array  # of the first unknown's histogram
    density: Array
    at_rest: bool
    elsewhere: int = 0  # the runs that are nearer to another stable root than to θ*

    @staticmethod
    def of(method: Batch | Online, law: Array | None, scale: float, exact: bool) -> "Cloud":
        theory = method.outlook
        theta = method.theta.copy()
        errors = method.errors()
        sd = np.ones(len(theta)) if law is None else np.sqrt(np.abs(np.diag(law)))
        sd = np.maximum(sd, 1e-3 * sd.max() or 1e-9)
        edges = bar_edges(errors[0], REACH * sd[0])
        return Cloud(
            theta=theta,
            errors=errors,
            loss=theory.loss(theta[:, :ON_THE_COST]),
            law=law,
            scale=scale,
            exact=exact,
            coverage=None if law is None else coverage(errors, np.zeros(len(law)), law),
            floor=theory.expected_loss(law, scale),
            sd=sd,
            edges=edges,
            density=np.histogram(errors[0], edges)[0] / theta.shape[1] / np.diff(edges),
            at_rest=isinstance(method, Batch) and method.finished,
            elsewhere=int(np.count_nonzero(theory.nearest_stable_root(theta) >= 0)),
        )

    def unscaled(self) -> "Cloud":
        """With the errors θ − θ* themselves."""
        factor = sqrt(self.scale)
        return replace(
            self,
            errors=factor * self.errors,
            law=None if self.law is None else self.scale * self.law,
            scale=1.0,
            sd=factor * self.sd,
            edges=factor * self.edges,
            density=self.density / factor,
        )

    def distance(self) -> float:
        """The root mean square of the runs' distances from θ*."""
        return sqrt(self.scale * (self.errors**2).sum(axis=0).mean())

    def skewness(self) -> Array:
        """Of each unknown. A Gaussian's is 0."""
        centred = self.errors - self.errors.mean(axis=1, keepdims=True)
        with np.errstate(all="ignore"):
            return np.asarray(((centred / centred.std(axis=1, keepdims=True)) ** 3).mean(axis=1))


def bar_edges(values: Array, reach: float) -> Array:
    """Even bars that cover ±reach.

    An H with two values keeps all runs on one lattice. Each bar then holds a whole number of its
    points, or the histogram would be a comb.
    """
    width = 2 * reach / BARS
    origin = 0.0
    inside = np.sort(values[np.abs(values) <= reach])
    gaps = np.diff(inside)
    gaps = gaps[gaps > 1e-6 * width]
    if 0 < len(gaps) < len(inside) / 2:
        spacing = float(gaps.min())
        if np.allclose(gaps / spacing, np.round(gaps / spacing), atol=1e-3):
            width = spacing * max(round(width / spacing), 1)
            origin = (inside[0] + spacing / 2) % spacing
    count = ceil(reach / width) + 1
    return origin + width * np.arange(-count, count + 1)
