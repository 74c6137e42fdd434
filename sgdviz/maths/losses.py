"""The cost of one point, beside δ⁽ᴸ⁾ = ∂C/∂z⁽ᴸ⁾, where backpropagation begins.

Arrays are (runs, outputs, points).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.maths.activations import Activation
from sgdviz.maths.arrays import Array


@dataclass(frozen=True)
class Loss:
    cost: Callable[[Array, Array, Array], Array]  # (z, a, y) → (runs, points)
    delta: Callable[[Array, Array, Activation], Array]  # (a, y, the output's σ)


def squared(z: Array, a: Array, y: Array) -> Array:
    """½‖a − y‖²"""
    return 0.5 * ((a - y) ** 2).sum(axis=-2)


def squared_delta(a: Array, y: Array, sigma: Activation) -> Array:
    """δ⁽ᴸ⁾ = D⁽ᴸ⁾ (a⁽ᴸ⁾ − y)"""
    return sigma.slope(a) * (a - y)


def cross_entropy(z: Array, a: Array, y: Array) -> Array:
    """−y ln a − (1 − y) ln(1 − a) for a sigmoid output, written in z so that it stays finite."""
    return (np.logaddexp(0, z) - y * z).sum(axis=-2)


def cross_entropy_delta(a: Array, y: Array, sigma: Activation) -> Array:
    """δ⁽ᴸ⁾ = a⁽ᴸ⁾ − y. The sigmoid's slope cancels, so a confidently wrong output still learns."""
    return a - y


LOSSES: dict[str, Loss] = {
    "squared": Loss(squared, squared_delta),
    "cross_entropy": Loss(cross_entropy, cross_entropy_delta),
}
