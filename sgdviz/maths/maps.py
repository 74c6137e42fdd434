"""Made-up ground to survey. Each map knows its grade everywhere, so its true boundary is known.

Places are columns (2, points). The grade runs from 0 to 1, and is rich above one half.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sgdviz.maths.activations import sigmoid
from sgdviz.maths.arrays import Array

RICH_ABOVE = 0.5
_TURNS, _ARM = 1.75, 0.92  # of the spiral

# Higham and Higham (SIAM Review, 2019): five points of class A, here rich, and five of class B.
HIGHAM_PLACES = np.array(
    [
        [0.1, 0.3, 0.1, 0.6, 0.4, 0.6, 0.5, 0.9, 0.4, 0.7],
        [0.1, 0.4, 0.5, 0.9, 0.2, 0.3, 0.6, 0.2, 0.4, 0.6],
    ]
)
HIGHAM_GRADES = np.repeat([1.0, 0.0], 5)


def _anywhere(rng: Generator, n: int) -> Array:
    return rng.uniform(-1, 1, (2, n))


def _polar(radius: Array, angle: Array) -> Array:
    return radius * np.array([np.cos(angle), np.sin(angle)])


def _disc_and_ring(rng: Generator, n: int) -> Array:
    radius = np.where(np.arange(n) % 2, rng.uniform(0.65, 0.92, n), rng.uniform(0, 0.45, n))
    return _polar(radius, rng.uniform(0, 2 * np.pi, n))


def _quadrants(rng: Generator, n: int) -> Array:
    return rng.uniform(0.05, 1, (2, n)) * rng.choice([-1, 1], (2, n))


def _two_clusters(rng: Generator, n: int) -> Array:
    return np.clip(np.where(np.arange(n) % 2, -0.4, 0.4) + rng.normal(0, 0.17, (2, n)), -1, 1)


def _two_arms(rng: Generator, n: int) -> Array:
    along = rng.uniform(0.04, 1, n)
    return _polar(_ARM * along, 2 * np.pi * _TURNS * along + np.pi * (np.arange(n) % 2))


def _spiral(x1: Array, x2: Array) -> Array:
    return 0.5 * np.cos(np.arctan2(x2, x1) - 2 * np.pi * _TURNS * np.hypot(x1, x2) / _ARM)


def _veins(x1: Array, x2: Array) -> Array:
    """Two folded veins, one of which pinches out, and a pod of ore."""
    long = 0.2 - np.abs(x2 - 0.6 * x1 - 0.16 * np.sin(4 * x1) - 0.35)
    pinched = 0.13 + 0.14 * x1 - np.abs(x2 - 0.35 * x1 - 0.1 * np.cos(3 * x1) + 0.62)
    pod = 0.2 - np.hypot(x1 + 0.62, x2 - 0.68)
    return 2 * np.maximum.reduce([long, pinched, pod])


@dataclass(frozen=True)
class Map:
    margin: Callable[[Array, Array], Array]  # positive on rich ground
    sites: Callable[[Generator, int], Array] = _anywhere  # where a survey takes its samples

    def grade(self, places: Array) -> Array:
        return sigmoid(4 * self.margin(*places))

    def survey(self, rng: Generator, n: int, noise: float) -> tuple[Array, Array]:
        """Places and their grades. Each sample really comes from N(0, noise²) off its place."""
        places = self.sites(rng, n)
        return places, self.grade(places + noise * rng.standard_normal((2, n)))


MAPS: dict[str, Map] = {
    "bay": Map(lambda x1, x2: x2 - (1.5 * x1**2 - 0.5)),
    "island": Map(lambda x1, x2: 2 * (0.62 - np.hypot(x1, x2))),
    "veins": Map(_veins),
    "circle": Map(lambda x1, x2: 2 * (0.55 - np.hypot(x1, x2)), _disc_and_ring),
    "xor": Map(lambda x1, x2: 2 * x1 * x2, _quadrants),
    "clusters": Map(lambda x1, x2: x1 + x2, _two_clusters),
    "spiral": Map(_spiral, _two_arms),
}
