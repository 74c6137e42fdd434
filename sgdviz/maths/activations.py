"""Activation functions σ, each beside its derivative, which is written in terms of a = σ(z)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array


@dataclass(frozen=True)
class Activation:
    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]


def sigmoid(z: Array) -> Array:
    """1 / (1 + e⁻ᶻ), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * z)


ACTIVATIONS: dict[str, Activation] = {
    "sigmoid": Activation(sigmoid, lambda a: a * (1 - a)),
    "tanh": Activation(np.tanh, lambda a: 1 - a * a),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a: (a > 0) * 1.0),
    "linear": Activation(lambda z: z, np.ones_like),
}
