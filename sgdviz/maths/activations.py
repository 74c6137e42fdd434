"""Activation functions σ, each beside its derivative, which is written in terms of a = σ(z)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array

# NumPy would convert a Python number on every call, which a small network notices.
ZERO, HALF, ONE = np.array(0.0), np.array(0.5), np.array(1.0)


@dataclass(frozen=True)
class Activation:
    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]


def sigmoid(z: Array) -> Array:
    """1 / (1 + e⁻ᶻ), in a form that cannot overflow."""
    return HALF + HALF * np.tanh(HALF * z)


ACTIVATIONS: dict[str, Activation] = {
    "sigmoid": Activation(sigmoid, lambda a: a * (ONE - a)),
    "tanh": Activation(np.tanh, lambda a: ONE - a * a),
    "relu": Activation(lambda z: np.maximum(z, ZERO), lambda a: (a > ZERO).astype(float)),
    "linear": Activation(lambda z: z, np.ones_like),
}
