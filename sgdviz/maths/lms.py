"""LMS and its relatives: one run, one sample, one step.

The data are y = θ*ᵀz + w, and the cost is g(θ) = E[(y − θᵀz)²]. Each function takes the weights θ
and a new sample (z, y), and returns the next θ. `rules.py` does the same for many runs at once.
"""

from collections.abc import Callable

from sgdviz.maths.arrays import Array

NLMS_GUARD = 0.1  # without it, the floor is infinite for one or two weights


def lms_step(theta: Array, z: Array, y: float, eta: float) -> Array:
    """The SGD of g. One sample's cost e² has the gradient −2ez, and the step goes against it."""
    e = y - theta @ z
    return theta + 2 * eta * e * z


def psi_step(theta: Array, z: Array, y: float, eta: float, psi: Callable[[Array], Array]) -> Array:
    """Any ψ with E[ψ(w)] = 0 and E[ψ′(w)] > 0 can take the place of 2e, such as the sign of e."""
    e = y - theta @ z
    return theta + eta * psi(e) * z


def nlms_step(theta: Array, z: Array, y: float, eta: float) -> Array:
    """Normalised LMS: a large input does not make a large step."""
    e = y - theta @ z
    return theta + eta * e * z / (NLMS_GUARD + z @ z)


def momentum_step(
    theta: Array, v: Array, z: Array, y: float, eta: float, beta: float
) -> tuple[Array, Array]:
    """The heavy ball keeps a share β of its last direction v. It returns the next θ and v."""
    e = y - theta @ z
    v = beta * v + 2 * e * z
    return theta + eta * v, v
