"""Ways to draw one run's starting parameters ρ."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Architecture, glorot


def small_normal(architecture: Architecture, rng: Generator) -> Array:
    """Every weight and bias from 0.5·N(0, 1), as Higham and Higham start."""
    return 0.5 * rng.standard_normal(architecture.parameters)


def nguyen_widrow(architecture: Architecture, rng: Generator) -> Array:
    """Spreads the units' sloping parts evenly over inputs in [−1, 1].

    In a layer of n units with m inputs, each row of W has a random direction and the length
    1.4·n^(1/m), and the biases are evenly spaced within ± that length. A sigmoid slopes over twice
    the width of a tanh, so it takes twice that. Other layers are uniform within ±1.
    """
    rho = rng.uniform(-1, 1, (1, architecture.parameters))
    W, b = architecture.unpack(rho)
    for l, activation in enumerate(architecture.activations, start=2):
        if activation in ("tanh", "sigmoid"):
            _, n, m = W[l].shape
            length = 1.4 * n ** (1 / m) * (2 if activation == "sigmoid" else 1)
            W[l] *= length / np.linalg.norm(W[l], axis=2, keepdims=True)
            spread = np.linspace(-1, 1, n) if n > 1 else 0
            b[l][0, :, 0] = length * spread * np.sign(W[l][0, :, 0])
    return rho[0]


STARTS: dict[str, Callable[[Architecture, Generator], Array]] = {
    "glorot": glorot,
    "normal": small_normal,
    "nguyen_widrow": nguyen_widrow,
}
