"""How far the network leans to class A, over a rectangle of inputs."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Architecture, Network

_Range = tuple[float, float]


def towards_a(outputs: Array) -> Array:
    """Class A has the target 1, or (1, 0, …), and class B has 0, or (0, 1, …)."""
    return outputs[0] if len(outputs) == 1 else (1 + outputs[0] - outputs[1]) / 2


def cell_centres(ends: _Range, count: int) -> Array:
    return ends[0] + (np.arange(count) + 0.5) / count * (ends[1] - ends[0])


def shading(architecture: Architecture, rho: Array, x1: _Range, x2: _Range, count: int) -> Array:
    """From 0 for class B to 1 for class A, with a row for each x₂."""
    grid = np.reshape(np.meshgrid(cell_centres(x1, count), cell_centres(x2, count)), (2, -1))
    output = Network(architecture, rho[None]).output(grid)[0]
    return np.clip(np.nan_to_num(towards_a(output)), 0, 1).reshape(count, count)
