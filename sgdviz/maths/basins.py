"""Where steepest descent leads from each node of a grid of costs, in one or two weights."""

from itertools import product

import numpy as np

from sgdviz.maths.arrays import Array

_MOVES = 20  # of half a cell each


def drains(g: Array, cell: Array) -> Array:
    """For each node, the flat index of the node where descent ends. `cell` is the grid's spacing.

    Each node points to a lower one, and the pointers are followed to their ends.
    """
    height = np.where(np.isfinite(g), g, np.inf)
    flat = height.ravel()
    pointer = _lowest_neighbours(height)
    if g.ndim > 1:  # eight neighbours alone would bend every path towards the grid's own lines
        ahead = _along_the_gradient(g, cell)
        pointer = np.where(flat[ahead] < flat, ahead, pointer)
    pointer = np.where(np.isfinite(flat), pointer, np.arange(g.size))
    for _ in range(g.size.bit_length()):
        pointer = pointer[pointer]
    return pointer.reshape(g.shape)


def _lowest_neighbours(height: Array) -> Array:
    index = np.arange(height.size).reshape(height.shape)
    padded_height, padded_index = np.pad(height, 1, mode="edge"), np.pad(index, 1, mode="edge")
    lowest, pointer = height, index
    for shifts in product(range(3), repeat=height.ndim):
        part = tuple(slice(k, k + size) for k, size in zip(shifts, height.shape, strict=True))
        pointer = np.where(padded_height[part] < lowest, padded_index[part], pointer)
        lowest = np.minimum(lowest, padded_height[part])
    return pointer.ravel()


def _along_the_gradient(g: Array, cell: Array) -> Array:
    downhill = -np.reshape(np.gradient(g), (2, -1)) / cell[:, None] ** 2  # in cells
    move = np.nan_to_num(downhill / np.hypot(*downhill), posinf=0, neginf=0) / 2
    place = np.indices(g.shape).reshape(2, -1).astype(float)
    node = np.arange(g.size)
    for _ in range(_MOVES):
        place = np.clip(place + move.take(node, axis=1), 0, np.array(g.shape)[:, None] - 1)
        row, column = (place + 0.5).astype(int)
        node = row * g.shape[1] + column
    return node
