"""What a fair comparison of depths needs: equal budgets, equally good starts and an honest test."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb

import numpy as np
from numpy.random import Generator

from sgdviz.maths.arrays import Array
from sgdviz.maths.depth import stack
from sgdviz.maths.network import Architecture, Network

PROBES = np.linspace(-1, 1, 33)[None]


@lru_cache(maxsize=256)
def widths_within(budget: int, depth: int) -> tuple[int, ...]:
    """The widest hidden layers that the budget pays for, adding a unit to each layer in turn."""

    def shared_out(units: int) -> tuple[int, ...]:
        return tuple((units + depth - 1 - layer) // depth for layer in range(depth))

    units = depth
    while stack(shared_out(units + 1)).parameters <= budget:
        units += 1
    return shared_out(units)


def _spread(z: Array) -> Array:
    """Each unit's standard deviation. In a very narrow network z can be constant: that gives 1."""
    sd = z.std(axis=2, keepdims=True)
    return np.where(sd > 1e-6, sd, 1)


def lively_start(architecture: Architecture, rngs: Sequence[Generator]) -> Network:
    """A random start for each generator, whose signal neither fades nor swells with depth.

    The weights are Gaussian. Layer by layer, each unit's are scaled to give its z a standard
    deviation of 1 over −1 ≤ x ≤ 1, and its bias makes z cross zero at a random x. Zero biases would
    put every first-layer corner at x = 0, which handicaps a shallow network most.
    """
    rho = np.array([rng.standard_normal(architecture.parameters) for rng in rngs])
    network = Network(architecture, rho)
    places = np.array([rng.uniform(-1, 1, architecture.biases) for rng in rngs])
    a = PROBES
    for l in range(2, network.L):
        W, b = network.W[l], network.b[l]
        place, places = np.split(places, [W.shape[1]], axis=1)
        W /= _spread(W @ a)
        # Weights that interpolate z between the two probes on either side of each place.
        near = np.maximum(1 - np.abs(place[..., None] - PROBES) / (PROBES[0, 1] - PROBES[0, 0]), 0)
        b[...] = -(near * (W @ a)).sum(axis=2, keepdims=True)
        a = network.sigma[l].value(W @ a + b)
    W, b = network.W[network.L], network.b[network.L]
    W *= 0.3 / _spread(W @ a)
    b[...] = -(W @ a).mean(axis=2, keepdims=True)
    return network


@lru_cache(maxsize=16)
def _orderings(m: int, n: int) -> Array:
    """The share of all orderings of m and n values in which the first group wins 0, 1, … pairs.

    The counts are the coefficients of Π (1 − qⁿ⁺ⁱ) / (1 − qⁱ) over i ≤ m, a Gaussian binomial.
    """
    counts = [1] + [0] * (m * n)
    for i in range(1, m + 1):
        for u in range(m * n, n + i - 1, -1):
            counts[u] -= counts[u - n - i]
        for u in range(i, m * n + 1):
            counts[u] += counts[u - i]
    return np.array([count / comb(m + n, m) for count in counts])


def rank_test(one: Array, other: Array) -> float:
    """The chance of two groups lying this far apart if they come from one law (Mann–Whitney).

    It looks only at the order of the values, so one failed seed cannot decide it. A tie counts
    against a difference.
    """
    wins = min((one[:, None] <= other).sum(), (one[:, None] >= other).sum())
    return min(2 * float(_orderings(len(one), len(other))[: wins + 1].sum()), 1.0)
