"""All that the exact theory needs to know of a rule that is linear in the error.

One sample's term is e · h, where h = 2z for LMS and h = z/(0.1 + ‖z‖²) for normalised LMS.
With e = w − zᵀu, its mean and its covariance are linear in the moments of u. Flipping the sign of
any one input leaves the law of z alone, so most of the coefficients vanish.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.lms import NLMS_GUARD
from sgdviz.maths.rules import Rule


@dataclass(frozen=True)
class Response:
    """Term i has mean −pullᵢuᵢ. About that, its variance is (scatter · diag K + σ² kick)ᵢ."""

    pull: Array  # E[hᵢzᵢ]
    kick: Array  # E[hᵢ²]
    scatter: Array  # E[hᵢ²zⱼ²], less pullᵢ² on the diagonal

    def cross(self) -> float:
        """The covariance of the first two terms, for each unit of K₁₂."""
        if len(self.pull) < 2:
            return 0.0
        return float(2 * self.scatter[0, 1] - self.pull[0] * self.pull[1])


@lru_cache(maxsize=64)
def response(rule: Rule, eigenvalues: tuple[float, ...], intercept: bool = False) -> Response:
    """With an intercept, the last input is the constant 1."""
    lam = np.array(eigenvalues)
    gaussian = np.arange(len(lam)) < len(lam) - intercept
    if rule.normalised:
        pull, kick, fourth = _normalised(lam, gaussian)
    else:
        pull, kick, fourth = lam, lam, np.outer(lam, lam)
    fourth = fourth * (1 + 2 * np.diag(gaussian))  # a Gaussian has E[z⁴] = 3λ²
    slope = float(rule.psi(np.ones(1))[0])
    return Response(slope * pull, slope**2 * kick, slope**2 * (fourth - np.diag(pull**2)))


@lru_cache(maxsize=64)
def term_kurtosis(rule: Rule, eigenvalues: tuple[float, ...]) -> Array:
    """E[hᵢ²hⱼ²] / (E[hᵢ²] E[hⱼ²]), for Gaussian inputs."""
    lam = np.array(eigenvalues)
    of_a_gaussian = 1 + 2 * np.eye(len(lam))
    if not rule.normalised:
        return of_a_gaussian
    s, weight, variance = _quadrature(lam, np.ones(len(lam), bool))
    square = (s * weight) @ variance
    fourth = (variance.T * s**3 / 6 * weight) @ variance  # 1/N⁴ = ∫s³ exp(−sN)ds / 6
    return of_a_gaussian * fourth / np.outer(square, square)


def _normalised(lam: Array, gaussian: Array) -> tuple[Array, Array, Array]:
    """Means over z with N = 0.1 + ‖z‖² below, from 1/N = ∫exp(−sN)ds and 1/N² = ∫s exp(−sN)ds.

    The factor exp(−sz²) just narrows a Gaussian, from variance λ to λ/(1 + 2sλ), so each mean
    becomes one integral over s. On an even grid in log s, a plain sum gives it to rounding.
    """
    s, weight, variance = _quadrature(lam, gaussian)
    return weight @ variance, (s * weight) @ variance, (variance.T * s * weight) @ variance


def _quadrature(lam: Array, gaussian: Array) -> tuple[Array, Array, Array]:
    """The grid of s, each point's weight, and the narrowed variances (points, weights)."""
    spacing = 0.2
    s = np.exp(np.arange(-45, 7, spacing))
    narrowing = 1 + 2 * np.outer(s, lam * gaussian)
    variance = lam / narrowing
    constant = NLMS_GUARD + lam[~gaussian].sum()
    weight = np.exp(-s * constant) / np.sqrt(narrowing).prod(axis=1) * s * spacing
    return s, weight, variance
