"""How far a measured variance of θ scatters about the predicted one, which sets its error bar.

One run measures a square uᵀWu of its error u, and the variance of a square depends on the fourth
moments of H. These formulas are exact for a linear H. A d×d matrix is written as a vector of its
d² entries, so that M ⊗ M carries uuᵀ to (Mu)(Mu)ᵀ.
"""

from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.roots import Root, batch_covariance, deviations, online_covariance


@dataclass(frozen=True)
class Scatter:
    """One run's measurement of uuᵀ. Each unknown is counted in its own standard deviation."""

    sd: Array
    mean: Array  # (d²,)
    covariance: Array  # (d², d²)

    def relative(self, W: Array) -> float:
        """The standard deviation of one run's uᵀWu, as a share of its mean."""
        w = (W * np.outer(self.sd, self.sd)).ravel()
        w = w / (w @ self.mean)
        return float(np.sqrt(np.abs(w @ self.covariance @ w)))


def _gaussian_part(C: Array) -> Array:
    """Cov(uᵢuⱼ, uₖuₗ) = CᵢₖCⱼₗ + CᵢₗCⱼₖ, for a Gaussian u."""
    pairs = np.einsum("ik,jl->ijkl", C, C) + np.einsum("il,jk->ijkl", C, C)
    return np.asarray(pairs.reshape(C.size, C.size))


def excess_kurtosis(fourth_moments: Array, correlation: Array) -> Array:
    """What E[ZᵢZⱼZₖZₗ], as a (d², d²) matrix, has beyond a Gaussian's. It adds up over a sum."""
    return fourth_moments - np.outer(correlation, correlation) - _gaussian_part(correlation)


def _carried(root: Root, M: Array, sd: Array) -> Array:
    """The fourth cumulant of MH, with its components divided by `sd`."""
    scaled = M * deviations(root.S) / sd[:, None]
    on_squares = np.kron(scaled, scaled)
    return on_squares @ np.broadcast_to(root.kurtosis, on_squares.shape) @ on_squares.T


def batch_scatter(root: Root, n: int) -> Scatter:
    """For u = √n(θ̂ − θ*) = −J⁻¹ ΣH / √n. Averaging n samples divides the kurtosis by n."""
    sigma = batch_covariance(root.J, root.S)
    sd = deviations(sigma)
    correlation = sigma / np.outer(sd, sd)
    cumulant = _carried(root, np.linalg.inv(root.J), sd) / n
    return Scatter(sd, correlation.ravel(), _gaussian_part(correlation) + cumulant)


def online_scatter(root: Root, Q: Array, step: float, count: int, every: int = 1) -> Scatter:
    """For the average of `count` steady values, `every` steps apart, of u ← Fu + √ε QH."""
    C = online_covariance(root.J, root.S, Q, step)
    sd = deviations(C)
    correlation = C / np.outer(sd, sd)
    F = np.eye(len(C)) + step * (Q @ root.J) * sd / sd[:, None]
    on_squares = np.kron(F, F)
    # The cumulant is steady when each step adds as much as it forgets.
    added = step**2 * _carried(root, Q, sd)
    forgetting = np.eye(added.size) - np.kron(on_squares, on_squares)
    cumulant = np.linalg.solve(forgetting, added.ravel()).reshape(added.shape)
    at_once = _gaussian_part(correlation) + cumulant
    # Values τ apart have covariance Kᵗ·at_once, and there are count − τ such pairs.
    K, I = np.linalg.matrix_power(on_squares, every), np.eye(C.size)
    series = np.linalg.inv(I - K)
    over_pairs = count * series - K @ (I - np.linalg.matrix_power(K, count)) @ series @ series
    covariance = (2 * over_pairs - count * I) @ at_once / count**2
    return Scatter(sd, correlation.ravel(), covariance)
