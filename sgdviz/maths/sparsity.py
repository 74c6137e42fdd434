"""The L1 penalty's corner at W = 0, which is what makes weights exactly zero.

Stepping along λ sign W would carry a small weight to and fro across zero for ever. Two rules,
from Andrew and Gao's orthant-wise method, mend that for any optimiser: a weight stops when it
reaches zero, and it leaves only if the cost pulls on it harder than λ.

The arrays hold weights alone, since biases are not penalised.
"""

import numpy as np

from sgdviz.maths.arrays import Array


def slope_at_corners(W: Array, gradient: Array, l1: float) -> Array:
    """Where W is 0, the penalty cancels up to λ of the gradient. Elsewhere nothing changes."""
    return np.where(W == 0, gradient - np.clip(gradient, -l1, l1), gradient)


def stop_at_zero(W: Array, moved: Array, slope: Array) -> Array:
    """The moved weights, with 0 for any that crossed zero, or left it other than downhill."""
    side = np.where(W == 0, -np.sign(slope), np.sign(W))
    return np.where(moved * side <= 0, 0.0, moved)
