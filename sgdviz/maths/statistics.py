"""Error bars, and the bands and ellipses that hold 95 % of a Gaussian."""

from dataclasses import dataclass, replace
from math import log, sqrt

import numpy as np

from sgdviz.maths.arrays import Array

BAND = 1.959964  # standard deviations either side
ELLIPSE = -2 * log(0.05)  # the 95 % point of χ² with 2 degrees of freedom
FEWEST_RUNS = 20  # fewer leave the standard error itself too uncertain to judge by


@dataclass(frozen=True)
class Estimate:
    """The mean of independent values, one from each run."""

    mean: float
    stderr: float | None
    runs: int

    @staticmethod
    def of(values: Array) -> "Estimate":
        n = len(values)
        return Estimate(
            float(values.mean()), float(values.std(ddof=1)) / sqrt(n) if n > 1 else None, n
        )

    def allowance(self) -> float:
        """The standard errors that chance exceeds once in 2,000 times.

        This is Student's t point, from the first terms of its expansion in 1/ν.
        """
        z, nu = 3.4808, max(self.runs - 1, 1)
        return z + (z**3 + z) / (4 * nu) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * nu**2)

    def supposing(self, mean: float, spread: float = 0.0) -> "Estimate":
        """This estimate of a cost, with the standard error by which to test a predicted mean.

        A cost is positive and skewed. Runs that happen to lack its rare large values have a low
        mean and a low spread together, and so seem far surer than they are. A cost's spread is in
        proportion to its mean, so the error is scaled up to the predicted one. Where theory also
        gives `spread`, the standard deviation of one run, the error is at least what that implies.
        """
        if self.stderr is None:
            return self
        scaled = self.stderr * (mean / self.mean if 0 < self.mean < mean else 1)
        return replace(self, stderr=max(scaled, spread / sqrt(self.runs)))


def ellipse(mean: Array, covariance: Array, level: float = ELLIPSE) -> Array:
    """The outline (2, points) of (x − mean)ᵀ covariance⁻¹ (x − mean) = level."""
    if not np.isfinite(covariance).all():
        return np.empty((2, 0))
    variances, axes = np.linalg.eigh(covariance)
    angle = np.linspace(0, 2 * np.pi, 97)
    radii = np.sqrt(level * np.maximum(variances, 0))
    return mean[:, None] + (axes * radii) @ np.array([np.cos(angle), np.sin(angle)])


def coverage(points: Array, mean: Array, covariance: Array) -> float | None:
    """The share of points (1 or 2, runs) inside the 95 % band or ellipse, if it has an inside."""
    if not np.isfinite(covariance).all():
        return None
    variances, axes = np.linalg.eigh(covariance)
    if variances[0] <= max(1e-12 * variances[-1], 1e-200):
        return None
    distance = ((axes.T @ (points - mean[:, None])) ** 2 / variances[:, None]).sum(axis=0)
    return float((distance <= (ELLIPSE if len(mean) == 2 else BAND**2)).mean())
