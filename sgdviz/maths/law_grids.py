"""Expectations under the noise laws as weighted sums: E[f(w)] ≈ f(nodes) @ weights.

Nodes are placed in asinh w, so they are dense near 0 and still reach far into the tails.
"""

from functools import cache
from math import pi, sqrt

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.noise import LAWS

# Where each law ends, or where what is left of it no longer matters.
SUPPORT = {
    "gaussian": (-9.0, 9.0),
    "laplace": (-30.0, 30.0),
    "uniform": (-sqrt(3), sqrt(3)),
    "student": (-1000.0, 1000.0),
    "outliers": (-36.0, 36.0),
    "skewed": (-1.0, 45.0),
}
COARSE, FINE = 987, 28657  # Fibonacci numbers, as `lattice` needs


def _weighted(law: str, v: Array, dv: Array) -> tuple[Array, Array]:
    weights = LAWS[law].density(np.sinh(v)) * np.cosh(v) * dv
    return np.sinh(v), weights / weights.sum()


@cache
def smooth_grid(law: str) -> tuple[Array, Array]:
    """A few nodes for a smooth f: Gauss–Legendre on each side of 0, where a density may kink."""
    u, du = np.polynomial.legendre.leggauss(24)
    ends = np.arcsinh(SUPPORT[law])
    return _weighted(law, np.outer(ends, (u + 1) / 2).ravel(), np.outer(abs(ends), du).ravel())


@cache
def even_grid(law: str, size: int, arcs: int = 1) -> tuple[Array, Array]:
    """Many nodes, in increasing order, for an f that may jump.

    They crowd towards the two ends, so that a density which stops abruptly costs no accuracy.
    With two `arcs` they also crowd towards the middle.
    """
    turn = 2 * pi * arcs * (np.arange(size) + 0.4) / size  # off centre: no node is exactly 0
    low, high = np.arcsinh(SUPPORT[law])
    v = low + (high - low) * (turn - np.sin(turn)) / (2 * pi * arcs)
    return _weighted(law, v, 1 - np.cos(turn))


def partners(size: int) -> Array:
    """For each node of the first draw, the node of the second that it is paired with."""
    return np.arange(size) * round(size * (sqrt(5) - 1) / 2) % size


@cache
def lattice(law: str, size: int, draws: int) -> tuple[Array, Array]:
    """Nodes (draws, size) for one or two independent draws.

    Pairing node i with node i/φ (mod size) covers the plane evenly, and unlike a square grid
    leaves each draw all of its `size` different values.
    """
    # Laplace's density has a kink at 0. That is harmless in one draw, but in both at once it would
    # cost 1e-5 of a variance, so the nodes crowd there too.
    w, weights = even_grid(law, size, 2 if law == "laplace" and draws == 2 else 1)
    if draws == 1:
        return w[None], weights
    partner = partners(size)
    both = weights * weights[partner]
    return np.array([w, w[partner]]), both / both.sum()


@cache
def quantile_lattice(law: str, size: int) -> tuple[Array, Array]:
    """Equally likely nodes (2, size), for an f of two draws that jumps.

    A sum across a jump is wrong by a few nodes' weights. One node of `lattice` can weigh hundreds
    of times as much as one of these, which in return do not reach far into the tails.
    """
    t, F, _ = running_totals(law)
    w = np.interp((np.arange(size) + 0.4) / size, F, t)
    return np.array([w, w[partners(size)]]), np.full(size, 1 / size)


@cache
def running_totals(law: str) -> tuple[Array, Array, Array]:
    """Values of t, with P(w ≤ t) and E[w; w ≤ t] at each."""
    w, weights = even_grid(law, FINE)
    return w, np.cumsum(weights) - weights / 2, np.cumsum(w * weights) - w * weights / 2
