"""Contours of a bowl for whatever part of the plane is on screen."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.ui.canvas import Range
from sgdviz.ui.geometry import joined

_MOST_RINGS, _POINTS = 40, 97


def contours_in_view(
    centre: Array, curvature: Array, spacing: float, view: tuple[Range, Range]
) -> tuple[Array, Array]:
    """Where (θ − centre)ᵀ curvature (θ − centre) is spacing², (2 · spacing)², and so on.

    Only the arcs that may cross the view are made, so they stay smooth at any zoom.
    """
    values, vectors = np.linalg.eigh(curvature)
    to_circles = np.sqrt(values)[:, None] * vectors.T  # there, every contour is a circle
    x, y = np.meshgrid(np.linspace(*view[0], 9), np.linspace(*view[1], 9))
    grid = to_circles @ (np.array([x.ravel(), y.ravel()]) - centre[:, None])
    places = grid[0] + 1j * grid[1]
    (left, right), (bottom, top) = view
    if left <= centre[0] <= right and bottom <= centre[1] <= top:
        nearest, angles = 0.0, np.linspace(0, 2 * np.pi, _POINTS)
    else:
        turns = np.angle(places / places.mean())
        nearest = np.abs(places).min()
        angles = np.angle(places.mean()) + np.linspace(turns.min(), turns.max(), _POINTS)
    first = max(np.floor(nearest / spacing), 1)
    count = np.clip(np.ceil(np.abs(places).max() / spacing) - first + 1, 1, _MOST_RINGS)
    arc = np.linalg.solve(to_circles, np.array([np.cos(angles), np.sin(angles)])).T
    return joined([centre + (first + k) * spacing * arc for k in range(int(count))])
