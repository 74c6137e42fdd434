"""The error that each method of `root_finding` leaves, in solving G(θ) = E[H(x, θ)] = 0.

    batch    θ ← θ + ηQĜ(θ), with Ĝ the mean of H over n fixed samples
    online   θ ← θ + εQH(x, θ), with a fresh x at every step

Near the root θ*, all that matters is the slope J = ∂G/∂θ and the noise S = Cov H.
"""

from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array

ROUNDING = 1e-13  # a real part this small beside the largest eigenvalue counts as 0


@dataclass(frozen=True)
class Root:
    theta: Array  # θ*
    J: Array
    S: Array
    linear: bool = False  # whether H is exactly J(θ − θ*) plus noise that does not depend on θ
    # The excess kurtosis of H: for two unknowns, the (4, 4) fourth cumulant of H's components over
    # their deviations. It is inf where the fourth moment is infinite, and nan if it is not known.
    kurtosis: Array | float = 0.0
    others: tuple["Root", ...] = ()  # further roots of G, nearest first


def deviations(covariance: Array) -> Array:
    """Each component's standard deviation, as a unit to count it in: 1 if it does not vary."""
    sd = np.sqrt(np.abs(np.diag(covariance)))
    return np.where(sd > 0, sd, 1.0)


def has_width(covariance: Array) -> bool:
    """Whether a cloud spreads in every direction, and does not lie along a line."""
    sd = deviations(covariance)
    return bool(np.linalg.det(covariance / np.outer(sd, sd)) > 1e-4)


def batch_covariance(J: Array, S: Array) -> Array:
    """Σ = J⁻¹SJ⁻ᵀ, the covariance of √n(θ̂ − θ*) for large n.

    The sample root solves 0 = Ĝ(θ̂) ≈ Ĝ(θ*) + J(θ̂ − θ*), and Ĝ(θ*) has covariance S/n.
    """
    inverse = np.linalg.inv(J)
    return inverse @ S @ inverse.T


def online_covariance(J: Array, S: Array, Q: Array, step: float = 0.0) -> Array:
    """The steady covariance of θ, divided by ε.

    The error obeys u ← (I + εA)u + εQ·noise, with A = QJ. Its covariance εC is steady when

        AC + CAᵀ + εACAᵀ + QSQᵀ = 0

    That is exact for a linear H. A `step` of 0 gives the Lyapunov equation of the small-step law.
    """
    A, I = Q @ J, np.eye(len(J))
    on_entries_of_C = np.kron(A, I) + np.kron(I, A) + step * np.kron(A, A)
    C = np.linalg.solve(on_entries_of_C, -(Q @ S @ Q.T).ravel()).reshape(J.shape)
    return (C + C.T) / 2


def newton_gain(J: Array) -> Array:
    """Q = −J⁻¹, which pulls straight at the root, equally in every direction. Then C = Σ/2."""
    return -np.linalg.inv(J)


def excess_cost(hessian: Array, covariance: Array) -> float:
    """E[g(θ) − g(θ*)] ≈ ½ tr(∇²g · covariance). Where H = −∇h, the Hessian ∇²g is −J."""
    return float(np.trace(hessian @ covariance) / 2)


def step_limit(A: Array) -> float:
    """The step below which |1 + ελ| < 1 for every eigenvalue λ of A = QJ.

    It is 0 unless every λ has a negative real part.
    """
    lam = np.linalg.eigvals(A)
    if lam.real.max() >= -ROUNDING * np.abs(lam).max():
        return 0.0
    return float((-2 * lam.real / np.abs(lam) ** 2).min())


def steps_to_shrink(A: Array, step: float, factor: float) -> int | None:
    """The steps after which (I + εA)ᵗ has shrunk any error by `factor`; None past about 10⁹."""
    powers = [np.eye(len(A)) + step * A]  # for t = 1, 2, 4, …
    while not np.linalg.norm(powers[-1]) <= factor:
        if len(powers) > 30:
            return None
        powers.append(powers[-1] @ powers[-1])
    steps = 0
    so_far = np.eye(len(A))
    for bit in reversed(range(len(powers) - 1)):
        further = so_far @ powers[bit]
        if np.linalg.norm(further) > factor:
            steps += 2**bit
            so_far = further
    return steps + 1
