"""SGD in one weight is a Markov chain, so its density can be pushed forward one step at a time.

The density is a mass at each node of an even grid. In a step, the mass at θ is shared out among
the places θ − ηh′(x, θ), by the probability of each x. Mass that leaves the grid is lost.
"""

from typing import Any

import numpy as np

from sgdviz.maths.arrays import Array


def push(grid: Array, places: Array, masses: Array) -> Array:
    """The mass at each node, once these masses have moved to these places."""
    nodes, shares = _spread(grid, places.ravel())
    return np.bincount(nodes.ravel(), (shares * masses.ravel()).ravel(), len(grid))


def transition_matrix(grid: Array, places: Array, chances: Array) -> Any:
    """`push` as a sparse matrix, for a step that repeats. `places` is (nodes, values of x)."""
    from scipy.sparse import csr_array  # slow to import, and not needed for a first frame

    nodes, shares = _spread(grid, places)
    sources = np.broadcast_to(np.arange(len(grid))[:, None], nodes.shape)
    entries = ((shares * chances).ravel(), (nodes.ravel(), sources.ravel()))
    return csr_array(entries, shape=(len(grid), len(grid)))


def _spread(grid: Array, places: Array) -> tuple[Array, Array]:
    """The five nodes round each place, and Lagrange's weights for them.

    These keep the first four moments. Sharing between two nodes would add variance at every step.
    """
    is_inside = (places >= grid[0]) & (places <= grid[-1])
    cells = np.where(is_inside, places - grid[0], 0) / (grid[1] - grid[0])
    nearest = np.rint(cells)
    u = cells - nearest
    outer = is_inside * u * (u * u - 1) / 24
    inner = is_inside * u * (4 - u * u) / 6
    middle = is_inside * (u * u - 1) * (u * u - 4) / 4
    shares = np.array([outer * (u - 2), inner * (u - 1), middle, inner * (u + 1), outer * (u + 2)])
    nodes = np.add.outer(np.arange(-2, 3), nearest.astype(int))
    return nodes.clip(0, len(grid) - 1), shares


def refined(masses: Array) -> Array:
    """The same density on a grid with half the spacing, by cubic interpolation."""
    finer = np.zeros(2 * len(masses) - 1)
    finer[::2] = masses
    finer = np.convolve(finer, np.array([-1, 0, 9, 16, 9, 0, -1]) / 32, "same")
    return finer * (masses.sum() / finer.sum()) if finer.sum() > 0 else finer


def mass_below(grid: Array, masses: Array, cuts: Array) -> Array:
    """The mass on the left of each cut. A node's mass covers the cell round it."""
    half = (grid[1] - grid[0]) / 2
    edges = np.concatenate([grid[:1], grid[:-1] + half, grid[-1:]])
    return np.interp(cuts, edges, np.append(0, masses.cumsum()))
