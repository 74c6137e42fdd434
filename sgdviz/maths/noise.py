"""Noise laws. Each has mean 0 and variance 1, so σ times a draw has variance σ²."""

from collections.abc import Callable
from dataclasses import dataclass
from math import pi, prod, sqrt

import numpy as np
from numpy.random import Generator

from sgdviz.maths.arrays import Array

Shape = tuple[int, ...]

OUTLIER_SHARE, OUTLIER_WIDTH = 0.05, 10.0
_NARROW = 1 / sqrt(1 - OUTLIER_SHARE + OUTLIER_SHARE * OUTLIER_WIDTH**2)
_PIECE = 16_384  # draws made at once: few enough to stay in the processor's cache


@dataclass(frozen=True)
class Law:
    draw: Callable[[Generator, Shape], Array]
    density: Callable[[Array], Array]


def normal_density(w: Array, sd: float = 1.0) -> Array:
    return np.exp(-0.5 * (w / sd) ** 2) / (sd * sqrt(2 * pi))


def gaussian(rng: Generator, shape: Shape) -> Array:
    """N(0, 1) by Box and Muller's method: √(−2 ln U) times the cosine and sine of a random angle.

    Drawing is most of an LMS step's cost. In single precision these functions are vectorised, which
    makes this twice as fast as `standard_normal`. Draws have seven digits and reach 6.7 either way.
    """
    count = prod(shape)
    draws = np.empty(count + count % 2)
    for start in range(0, count, _PIECE):
        x, y = draws[start : start + _PIECE].reshape(2, -1)
        bits = rng.integers(2**64, size=len(x), dtype=np.uint64).view(np.uint32)
        uniform = (bits.astype(np.float32) + 0.5) * 2.0**-32
        radius, angle = np.sqrt(-2 * np.log(uniform[: len(x)])), 2 * pi * uniform[len(x) :]
        x[:], y[:] = radius * np.cos(angle), radius * np.sin(angle)
    return draws[:count].reshape(shape)


def _draw_outliers(rng: Generator, shape: Shape) -> Array:
    width = np.where(rng.random(shape) < OUTLIER_SHARE, OUTLIER_WIDTH * _NARROW, _NARROW)
    return width * gaussian(rng, shape)


def _outliers_density(w: Array) -> Array:
    narrow, wide = normal_density(w, _NARROW), normal_density(w, OUTLIER_WIDTH * _NARROW)
    return (1 - OUTLIER_SHARE) * narrow + OUTLIER_SHARE * wide


LAWS: dict[str, Law] = {
    "gaussian": Law(gaussian, normal_density),
    "laplace": Law(
        lambda rng, shape: rng.laplace(0, 1 / sqrt(2), shape),
        lambda w: np.exp(-sqrt(2) * np.abs(w)) / sqrt(2),
    ),
    "uniform": Law(
        lambda rng, shape: rng.uniform(-sqrt(3), sqrt(3), shape),
        lambda w: (np.abs(w) <= sqrt(3)) / (2 * sqrt(3)),
    ),
    # Student's t with 5 degrees of freedom has variance 5/3.
    "student": Law(
        lambda rng, shape: rng.standard_t(5, shape) * sqrt(3 / 5),
        lambda w: 8 / (3 * pi * sqrt(3)) / (1 + w**2 / 3) ** 3,
    ),
    "outliers": Law(_draw_outliers, _outliers_density),
    # An exponential moved to mean 0. Its median is ln 2 − 1.
    "skewed": Law(
        lambda rng, shape: rng.standard_exponential(shape) - 1,
        lambda w: (w >= -1) * np.exp(-np.abs(w + 1)),
    ),
}
