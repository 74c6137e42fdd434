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


def sigmoid_slope(a: Array) -> Array:
    """σ′ = a(1 − a)"""
    return a * (ONE - a)


def tanh_slope(a: Array) -> Array:
    """σ′ = 1 − a²"""
    return ONE - a * a


def relu(z: Array) -> Array:
    """max(z, 0)"""
    return np.maximum(z, ZERO)


def relu_slope(a: Array) -> Array:
    """σ′ = 1 where z > 0, and 0 elsewhere. At the kink we choose 0."""
    return (a > ZERO).astype(float)


ACTIVATIONS: dict[str, Activation] = {
    "sigmoid": Activation(sigmoid, sigmoid_slope),
    "tanh": Activation(np.tanh, tanh_slope),
    "relu": Activation(relu, relu_slope),
    "linear": Activation(lambda z: z, np.ones_like),
}
STEEPEST = {"sigmoid": 0.25, "tanh": 1.0, "relu": 1.0, "linear": 1.0}  # the greatest σ′
