"""Error bars, and the bands and ellipses that hold 95 % of a Gaussian."""

from dataclasses import dataclass, replace
from math import expm1, frexp, inf, log, sqrt

import numpy as np

from sgdviz.maths.arrays import Array

BAND = 1.959964  # standard deviations either side
ELLIPSE = -2 * log(0.05)  # the 95 % point of χ² with 2 degrees of freedom
FEWEST_RUNS = 20  # fewer leave the standard error itself too uncertain to judge by
FALSE_ALARMS = 1 / 2000  # how often a true exact law may be rejected
_ROUNDING = 1e-12  # the share of a mean that the arithmetic itself may have lost


@dataclass(frozen=True)
class Estimate:
    """The mean of independent values, one from each run."""

    mean: float
    stderr: float | None
    runs: int
    skewness: float = 0.0  # of the values, as far as `stderr` does not yet allow for it
    has_known_spread: bool = False  # it is a positive cost, whose spread theory has given

    @staticmethod
    def of(values: Array) -> "Estimate":
        n = len(values)
        mean = float(values.mean())
        if n == 1:
            return Estimate(mean, None, n)
        # Squares of very small or large values would leave the range of a float, so the
        # deviations are counted in a unit of their own size. A power of 2 adds no rounding.
        _, exponent = frexp(float(np.abs(values - mean).max()))
        deviations = np.ldexp(values - mean, -exponent)
        spread = float(deviations.std(ddof=1))
        skewness = float(deviations**2 @ deviations) / n / spread**3 if 0 < spread < inf else 0.0
        return Estimate(mean, float(np.ldexp(spread / sqrt(n), exponent)), n, skewness)

    def allowance(self) -> float:
        """The standard errors that chance exceeds once in 2,000 times: Student's t point."""
        from scipy.special import stdtrit  # slow to import, and not needed for a first frame

        return float(stdtrit(max(self.runs - 1, 1), 1 - FALSE_ALARMS / 2))

    def allowance_for(self, predicted: float) -> float:
        """The standard errors by which chance may miss this prediction. Skew makes it lopsided."""
        t = self.allowance()
        if self.has_known_spread and self.stderr and self.mean < predicted:
            # A positive cost has little room below its mean. Its logarithm is nearly Gaussian.
            share = self.stderr / predicted
            return -expm1(-t * share) / share
        # Runs that lack the long tail miss on the other side, and have too small an error bar
        # as well. This is the first term of the Cornish-Fisher expansion of Student's ratio.
        tail_towards_prediction = self.skewness if self.mean < predicted else -self.skewness
        return t + max(tail_towards_prediction, 0) * (2 * t**2 + 1) / (6 * sqrt(self.runs))

    def errors_from(self, predicted: float) -> float:
        """How many standard errors lie between the mean and a prediction. Rounding is no gap."""
        error = max(self.stderr or 0.0, _ROUNDING * max(abs(self.mean), abs(predicted)))
        return abs(self.mean - predicted) / error if error else 0.0

    def agrees_with(self, predicted: float) -> bool:
        """Whether chance can explain the gap."""
        return self.errors_from(predicted) <= self.allowance_for(predicted)

    def supposing(self, mean: float, spread: float = 0.0) -> "Estimate":
        """This estimate of a cost, with the standard error by which to test a predicted mean.

        A cost is positive and skewed. Runs that happen to lack its rare large values have a low
        mean and a low spread together, and so seem far surer than they are. A cost's spread is in
        proportion to its mean, so the error is scaled up to the predicted one. Where theory also
        gives `spread`, the standard deviation of one run, the error is at least what that implies.
        That must be the whole spread, with any heavy tails of the noise in it.
        """
        if self.stderr is None:
            return self
        scaled = self.stderr * (mean / self.mean if 0 < self.mean < mean else 1)
        # Scaling allows for as much skew as a lognormal law has: three times spread over mean.
        allowed_for = 3 * self.stderr * sqrt(self.runs) / self.mean if self.mean > 0 else 0.0
        return replace(
            self,
            stderr=max(scaled, spread / sqrt(self.runs)),
            skewness=max(self.skewness - allowed_for, 0.0),
            has_known_spread=spread > 0 and mean > 0,
        )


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
    if variances[0] <= max(1e-12 * variances[-1], 1e-300):
        return None
    distance = ((axes.T @ (points - mean[:, None])) ** 2 / variances[:, None]).sum(axis=0)
    return float((distance <= (ELLIPSE if len(mean) == 2 else BAND**2)).mean())
