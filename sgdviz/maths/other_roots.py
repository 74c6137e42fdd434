"""Looking for the roots of G, or of a batch's Ĝ, from many places at once."""

from collections.abc import Callable, Iterator

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import FINE
from sgdviz.maths.root_problems import Custom

_NEWTON_STEPS = 30
_LONGEST_MOVE = 50  # in units of the scale
_MOST_CROSSINGS = 8


def newton_from_each(
    G: Callable[[Array], Array], starts: Array, scale: Array
) -> tuple[Array, Array]:
    """Damped Newton steps from each column of `starts`: where they end, and which are roots.

    `scale` is a distance in each unknown over which G is nearly linear.
    """
    theta = starts.copy()
    length = np.full(starts.shape[1], np.inf)
    for _ in range(_NEWTON_STEPS):
        slopes = [(G(theta + h[:, None]) - G(theta - h[:, None])) / 2 for h in np.diag(scale)]
        J = np.transpose(slopes, (2, 1, 0))  # (starts, components, unknowns), in units of `scale`
        solvable = np.abs(np.linalg.det(J)) > 0
        J[~solvable] = np.eye(len(scale))
        move = -np.linalg.solve(J, G(theta).T[..., None])[..., 0].T
        length = np.where(solvable, np.linalg.norm(move, axis=0), np.inf)
        going = np.isfinite(length)
        damping = _LONGEST_MOVE / np.maximum(length[going], _LONGEST_MOVE)
        theta[:, going] += scale[:, None] * move[:, going] * damping
        if not (length[going] > 0.01).any():
            break
    return theta, length < 0.2


def roots_on_the_line(problem: Custom, centre: float, scale: float) -> Iterator[Array]:
    """Where a G of one unknown changes sign, nearest to `centre` first. One may be a pole."""
    theta = centre + scale * np.sinh(np.linspace(-12, 12, 600))
    G = problem.G(theta[None])[0]
    crossings = np.flatnonzero(np.sign(G[:-1]) * np.sign(G[1:]) < 0)
    crossings = crossings[np.argsort(np.abs(theta[crossings] - centre))]

    def fine_G(at: float) -> float:
        return float(problem.G(np.array([at]), FINE)[0])

    for k in crossings[: _MOST_CROSSINGS + 1]:
        low, high = theta[k], theta[k + 1]
        if low < centre < high:
            yield np.array([centre])
        elif np.sign(fine_G(low)) * np.sign(fine_G(high)) < 0:
            from scipy.optimize import brentq  # slow to import, and seldom needed

            yield np.array([brentq(fine_G, low, high, xtol=1e-12 * (high - low), disp=False)])


def roots_in_the_plane(problem: Custom, centre: Array, scale: Array) -> Iterator[Array]:
    """The roots that Newton's method finds from three rings round `centre`, nearest first."""
    angles = np.arange(8) * np.pi / 4 + 0.2
    ring = scale[:, None] * np.array([np.cos(angles), np.sin(angles)])
    starts = centre[:, None] + np.hstack([ring, 3 * ring, 8 * ring])
    ends, is_root = newton_from_each(problem.G, starts, scale / 50)
    found = ends[:, is_root].T
    yield from found[np.argsort(np.linalg.norm((found - centre) / scale, axis=1))]
