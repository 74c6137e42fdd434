"""The covariance of θ round a minimum with Hessian 𝓗, where the gradient has covariance S.

Along the axes of 𝓗, with curvatures λ, each pair of axes can be solved for on its own.
"""

import numpy as np

from sgdviz.maths.arrays import Array


def small_step(hessian: Array, S: Array, eta: float, cooling: float = 0.0) -> Array | None:
    """SGD: C solves 𝓗C + C𝓗 − (r/η)C = ηS, where η falls by a share r, `cooling`, at each step.

    A constant step has r = 0. Steps c/t have r/η = 1/c, and so C = c²S / ((2cλ − 1) t).
    """
    lam, axes = np.linalg.eigh(hessian)
    pull = lam[:, None] + lam - cooling / eta
    if pull.min() <= 0:
        return None
    return axes @ (eta * (axes.T @ S @ axes) / pull) @ axes.T


def with_momentum(
    hessian: Array, S: Array, eta: float, beta: float, nesterov: bool
) -> Array | None:
    """Exact in a quadratic bowl, where (θ, v) ← A(θ, v) + B·noise. None if that is unstable.

    For the heavy ball on one axis it is ηS(1 + β) / ((1 − β) λ (2(1 + β) − ηλ)).
    """
    one = np.eye(len(S))
    of_gradient, of_velocity = (1 + beta, beta**2) if nesterov else (1.0, beta)
    A = np.block(
        [[one - eta * of_gradient * hessian, -eta * of_velocity * one], [hessian, beta * one]]
    )
    B = np.vstack([-eta * of_gradient * one, one])
    if np.abs(np.linalg.eigvals(A)).max() >= 1 - 1e-13:
        return None
    both = np.linalg.solve(np.eye(A.size) - np.kron(A, A), (B @ S @ B.T).ravel())
    return both.reshape(A.shape)[: len(S), : len(S)]


def batch_law(hessian: Array, S: Array) -> Array:
    """𝓗⁻¹S𝓗⁻¹: n times the covariance of the best fit to n samples, and of averaged SGD."""
    inverse = np.linalg.inv(hessian)
    return inverse @ S @ inverse
