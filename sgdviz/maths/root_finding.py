"""The two ways to solve G(θ) = E[H(x, θ)] = 0 from samples of x. `roots` has their theory.

θ is a column of unknowns, x has a column for each sample, and Q is a matrix, the gain.
"""

from collections.abc import Callable

from sgdviz.maths.arrays import Array

Function = Callable[[Array, Array], Array]


def sample_mean(H: Function, x: Array, theta: Array) -> Array:
    """Ĝ(θ) = (1/n) Σᵢ H(xᵢ, θ), which tends to G(θ) as n grows."""
    return H(x, theta[..., None]).mean(axis=-1)


def batch_update(H: Function, x: Array, theta: Array, eta: float, Q: Array) -> Array:
    """θ ← θ + ηQĜ(θ), with the same n samples x at every step."""
    return theta + eta * Q @ sample_mean(H, x, theta)


def online_update(H: Function, x: Array, theta: Array, epsilon: float, Q: Array) -> Array:
    """θ ← θ + εQH(x, θ), with one new sample x at every step."""
    return theta + epsilon * Q @ H(x, theta)
