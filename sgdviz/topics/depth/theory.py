"""What is known exactly: how many pieces a network can have, and which targets it can fit."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.depth import sawtooth
from sgdviz.topics.depth.settings import MOST_LAYERS


def pieces_of_folds(layers: int) -> int:
    return 2**layers


def units_within(parameters: int) -> int:
    """Of one hidden layer, which pays for an A, a B and a C in each unit, and for C₀."""
    return (parameters - 1) // 3


def most_pieces(units: int) -> int:
    """Of one hidden layer of ReLUs, each of which adds one corner at most."""
    return units + 1


def parameters_needed(pieces: int) -> int:
    """By one hidden layer of ReLUs, at the least."""
    return 3 * (pieces - 1) + 1


def exact_parameters(x: Array, y: Array) -> int | None:
    """The size of the folding network that passes through these points, if there is one."""
    for folds in range(1, MOST_LAYERS + 1):
        if np.abs(1 - np.abs(2**folds * x % 2 - 1) - y).max() <= 1e-9:
            return sawtooth(folds).architecture.parameters
    return None
