"""Where each edge's number goes, so that it is clear which edge it belongs to.

An edge is x₁, y₁, x₂, y₂, and a point is x, y.
"""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from sgdviz.maths.arrays import Array

Edges = tuple[tuple[float, float, float, float], ...]

# The places to try, the best first.
_ALONG = np.array([0.5, 0.3, 0.7, 0.34, 0.66, 0.38, 0.62, 0.2, 0.8, 0.12, 0.88])


def distances_to_edges(points: Array, edges: Array) -> Array:
    """(points, edges)"""
    along = edges[:, 2:] - edges[:, :2]
    from_start = points[:, None] - edges[:, :2]
    share = (from_start * along).sum(axis=2) / np.maximum((along**2).sum(axis=1), 1)
    return np.linalg.norm(from_start - share.clip(0, 1)[..., None] * along, axis=2)


def _on_other_edges(centres: Array, size: Array, others: Array) -> Array:
    """For a box at each centre: how far, in its heights, another edge comes too close."""
    along = np.abs(others[:, 2:] - others[:, :2])
    reach = along @ size[::-1] / (2 * np.maximum(np.linalg.norm(along, axis=1), 1))
    clearance = (distances_to_edges(centres, others) - reach).min(axis=1, initial=np.inf)
    return np.maximum(0.3 - clearance / size[1], 0)


def _on_numbers(centres: Array, size: Array, taken: Array) -> Array:
    """The area that it shares with the boxes already placed."""
    overlap = np.clip(size + 2 - np.abs(centres[:, None] - taken), 0, size)
    return overlap.prod(axis=2).sum(axis=1) / size[1] ** 2


def _on_units(centres: Array, size: Array, ends: Array, radius: float) -> Array:
    """How far it reaches into the units at its edge's ends."""
    outside = np.maximum(np.abs(centres[:, None] - ends) - size / 2, 0)
    return np.maximum(radius + 2 - np.linalg.norm(outside, axis=2), 0).sum(axis=1) / size[1]


@lru_cache(maxsize=64)
def label_boxes(edges: Edges, width: float, height: float, radius: float) -> list[QRectF]:
    """Each edge in turn takes its least crowded place.

    Covering a number or a unit counts ten times as much as lying on another edge.
    """
    size = np.array([width, height])
    every = np.array(edges)
    taken = np.empty((0, 2))
    for index, ends in enumerate(every.reshape(-1, 2, 2)):
        centres = ends[0] + _ALONG[:, None] * (ends[1] - ends[0])
        covering = _on_numbers(centres, size, taken) + _on_units(centres, size, ends, radius)
        crowding = 10 * covering + _on_other_edges(centres, size, np.delete(every, index, axis=0))
        taken = np.vstack([taken, centres[crowding.argmin()]])
    return [QRectF(x, y, width, height) for x, y in (taken - size / 2).tolist()]
