"""Noise laws. Each has mean 0 and variance 1, so σ times a draw has variance σ²."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import pi, prod, sqrt
from statistics import NormalDist

import numpy as np
from numpy.random import Generator

from sgdviz.maths.arrays import Array

Shape = tuple[int, ...]

OUTLIER_SHARE, OUTLIER_WIDTH = 0.05, 10.0
_NARROW = 1 / sqrt(1 - OUTLIER_SHARE + OUTLIER_SHARE * OUTLIER_WIDTH**2)
_QUANTILE = NormalDist().inv_cdf
_SLICES, _WIDE = 2**16, 16
_PIECE = 8192  # draws made at once: few enough to stay in the processor's cache


@dataclass(frozen=True)
class Law:
    draw: Callable[[Generator, Shape], Array]
    density: Callable[[Array], Array]
    kurtosis: float = 3.0  # E[w⁴]


def normal_density(w: Array, sd: float = 1.0) -> Array:
    return np.exp(-0.5 * (w / sd) ** 2) / (sd * sqrt(2 * pi))


@cache
def _slice_centres() -> Array:
    """The middles of N(0, 1)'s equally likely slices, in ± pairs from the outermost inwards."""
    lower = np.array([_QUANTILE((k + 0.5) / _SLICES) for k in range(_SLICES // 2)])
    return np.column_stack([lower, -lower]).ravel()


def gaussian(rng: Generator, shape: Shape) -> Array:
    """N(0, 1) by inverting its distribution function: 16 random bits pick one of 65,536 slices.

    Drawing is most of an LMS step's cost, and this is three times as fast as `standard_normal`.
    The few slices in the tails are wide, so there a further draw picks the place within the slice.
    """
    count, centres = prod(shape), _slice_centres()
    slices = rng.integers(2**64, size=-(-count // 4), dtype=np.uint64).view(np.uint16)[:count]
    draws = np.empty(count)
    for start in range(0, count, _PIECE):
        piece = slice(start, start + _PIECE)
        centres.take(slices[piece], out=draws[piece], mode="clip")  # "clip" spares a copy
    wide = np.flatnonzero(slices < _WIDE)
    shares = (slices[wide] // 2 + (1 - rng.random(len(wide)))) / _SLICES
    draws[wide] = np.copysign([_QUANTILE(share) for share in shares.tolist()], draws[wide])
    return draws.reshape(shape)


def outlier_threshold(noise: str) -> float:
    """In units of σ: four standard deviations of the noise's ordinary draws."""
    return 4 * _NARROW if noise == "outliers" else 4.0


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
        kurtosis=6,
    ),
    "uniform": Law(
        lambda rng, shape: rng.uniform(-sqrt(3), sqrt(3), shape),
        lambda w: (np.abs(w) <= sqrt(3)) / (2 * sqrt(3)),
        kurtosis=9 / 5,
    ),
    # Student's t with 5 degrees of freedom has variance 5/3.
    "student": Law(
        lambda rng, shape: rng.standard_t(5, shape) * sqrt(3 / 5),
        lambda w: 8 / (3 * pi * sqrt(3)) / (1 + w**2 / 3) ** 3,
        kurtosis=9,
    ),
    "outliers": Law(
        _draw_outliers,
        _outliers_density,
        kurtosis=3 * _NARROW**4 * (1 - OUTLIER_SHARE + OUTLIER_SHARE * OUTLIER_WIDTH**4),
    ),
    # An exponential moved to mean 0. Its median is ln 2 − 1.
    "skewed": Law(
        lambda rng, shape: rng.standard_exponential(shape) - 1,
        lambda w: (w >= -1) * np.exp(-np.abs(w + 1)),
        kurtosis=9,
    ),
}
