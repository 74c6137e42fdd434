"""The 0.5 contour, finer than the grid that finds it."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Network
from sgdviz.topics.minerals.coding import Coding
from sgdviz.topics.minerals.ground import Ground, trace_zero


def boundary(
    ground: Ground,
    coding: Coding,
    network: Network,
    margin: Array,
    halvings: int,
    box: Array | None = None,
) -> list[Array]:
    """One network's decision boundary, given its margin on a grid over the map, or over `box`.

    Each vertex lies on an edge of the grid, and is moved along it to the true crossing.
    Interpolation alone would leave a staircase wherever the network is sharp.
    """
    box = ground.box if box is None else box
    lines = trace_zero(margin, box)
    side = round(len(margin) ** 0.5)
    if not lines:
        return lines
    cell = np.diff(box) / (side - 1)
    at = (np.concatenate(lines).T - box[:, :1]) / cell
    along = np.arange(2)[:, None] == np.abs(at - at.round()).argmax(axis=0)
    low = np.where(along, np.clip(np.floor(at), 0, side - 2), at.round())
    high = low + along
    grid = margin.reshape(side, side)
    below, above = (grid[tuple(end[::-1].astype(int))] for end in (low, high))
    crosses = (below > 0) != (above > 0)
    for _ in range(halvings):
        middle = (low + high) / 2
        value = coding.margin(coding.read(network, box[:, :1] + cell * middle))[0]
        past = (value > 0) != (below > 0)
        low = np.where(past, low, middle)
        below = np.where(past, below, value)
        high = np.where(past, middle, high)
        above = np.where(past, value, above)
    share = below / np.where(crosses, below - above, 1)
    places = box[:, :1] + cell * np.where(crosses, low + share * (high - low), at)
    return np.split(places.T, np.cumsum([len(line) for line in lines[:-1]], dtype=int))
