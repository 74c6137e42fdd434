"""What backprop's numbers are checked against: finite differences, and the bound on δ."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.backprop import Trace, central_differences, norm_bounds
from sgdviz.maths.network import Network
from sgdviz.topics.backprop.settings import BackpropSettings, Parameter

NUDGES = np.logspace(-14, 0, 57)
EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Checks:
    differences: Array  # for every parameter
    gap: float  # the most that one of them differs from backprop
    bounds: Array  # on ‖δ‖, by layer
    index: int  # of the picked parameter in ρ. The rest is about that one.
    gaps: Array  # at each of NUDGES
    expected: Array  # the size that theory gives them
    slopes: Array  # of each point's cost
    total_slope: float  # of the summed cost, by a finite difference


def names(sizes: tuple[int, ...]) -> list[str]:
    """Every parameter, in the order of ρ."""
    weights, biases = [], []
    for l, (inputs, units) in enumerate(pairwise(sizes), start=2):
        for row in range(1, units + 1):
            weights += [str(Parameter(l, row, column)) for column in range(1, inputs + 1)]
            biases.append(str(Parameter(l, row)))
    return weights + biases


def check(settings: BackpropSettings, traced: Trace, x: Array, y: Array) -> Checks:
    architecture = settings.architecture
    rho = traced.rho
    h = settings.nudge
    index = names(settings.layers).index(str(Parameter.named(settings.parameter)))
    point = (traced.a[1], traced.y)
    differences = central_differences(architecture, rho, *point, np.arange(len(rho)), h)
    by_nudge = central_differences(architecture, rho, *point, np.full(len(NUDGES), index), NUDGES)
    one_per_point = Network(architecture, np.tile(rho, (x.shape[1], 1)))
    return Checks(
        differences=differences,
        gap=float(np.abs(differences - traced.gradient).max()),
        bounds=norm_bounds(traced, settings.activation),
        index=index,
        gaps=np.abs(by_nudge - traced.gradient[index]),
        expected=_expected_gaps(settings, traced, index),
        slopes=one_per_point.gradient(x.T[..., None], y.T[..., None], "squared")[:, index],
        total_slope=central_differences(architecture, rho, x, y, np.array([index]), h).item(),
    )


def _expected_gaps(settings: BackpropSettings, traced: Trace, index: int) -> Array:
    """h²|C‴|/6 from Taylor's theorem, and about εC/2h from rounding. A kink has no C‴."""
    if settings.activation == "relu":
        return np.full(len(NUDGES), np.nan)
    s = 1e-3  # C‴ is the second difference of the slope, over this distance
    rho = np.tile(traced.rho, (3, 1))
    rho[:, index] += [-s, 0, s]
    network = Network(settings.architecture, rho)
    slopes = network.gradient(np.tile(traced.a[1], (3, 1, 1)), traced.y, "squared")[:, index]
    third = abs(np.diff(slopes, 2).item()) / s**2
    return NUDGES**2 * third / 6 + EPSILON * traced.cost / (2 * NUDGES)
