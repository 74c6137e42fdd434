"""Finding θ*, J and S numerically, for an H that may jump, and timing the way to θ*."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np
from numpy.linalg import norm

from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import FINE, SUPPORT, lattice
from sgdviz.maths.root_problems import Custom
from sgdviz.maths.roots import Root

Field = Callable[[Array], Array]

NO_ROOT = "G = E[H] has no root that could be found from this start."
NO_SLOPE = "G is flat or jumps at its root, so J has no inverse and neither law applies."
NO_VARIANCE = "H has no finite variance S under this law of x, so neither law applies."


def flow(field: Field, theta: Array, most: int = 300) -> Iterator[tuple[float, Array]]:
    """Times τ and points along dθ/dτ = field(θ). With the field QG, a solver is there at τ = εt."""
    time, velocity = 0.0, field(theta)
    yield time, theta
    dt = 0.05 / max(float(norm(velocity)), 1e-100)
    for _ in range(most):
        ahead = field(theta + dt * velocity)
        if not norm(ahead - velocity) <= 0.25 * norm(velocity):
            dt /= 2
            continue
        time, theta = time + dt, theta + dt * (velocity + ahead) / 2
        velocity, dt = field(theta), dt * 1.2
        yield time, theta


def approach(G: Field, Q: Array, root: Root, start: Array) -> tuple[float, float] | None:
    """When the flow of QG comes to where G is nearly linear, and how far from θ* that is."""
    noise = 0.01 * np.sqrt(np.trace(root.S))
    for time, theta in flow(lambda theta: Q @ G(theta), start):
        linear = root.J @ (theta - root.theta)
        if root.linear or norm(G(theta) - linear) <= 0.1 * norm(linear) + noise:
            return time, float(norm(theta - root.theta))
    return None


def derivative(G: Field, theta: Array, direction: Array) -> Array:
    """Central differences over ever shorter distances, extrapolated to 0.

    If H jumps, G on a grid is a fine staircase, and too short a distance sees only one stair. So
    this stops as soon as shortening makes the answer worse.
    """
    slopes, estimates = [], []
    best, least = np.full(len(theta), np.nan), np.inf
    for h in 0.5 ** np.arange(26):
        slopes.append((G(theta + h * direction) - G(theta - h * direction)) / (2 * h))
        if len(slopes) >= 2:
            estimates.append((4 * slopes[-1] - slopes[-2]) / 3)
        if len(estimates) >= 2 and norm(estimates[-1]) > 0:
            doubt = float(norm(estimates[-1] - estimates[-2]) / norm(estimates[-1]))
            if doubt < least:
                best, least = estimates[-1], doubt
            elif least < 0.02:
                break
            if least < 1e-9:
                break
    return best / norm(direction)


def jacobian(G: Field, theta: Array, scale: float) -> Array:
    reach = np.diag(np.maximum(scale, 0.1 * np.abs(theta)))
    return np.column_stack([derivative(G, theta, direction) for direction in reach])


def newton_step(G: Field, theta: Array, J: Array) -> Array | None:
    """A point along Newton's direction where G is smaller, if there is one."""
    value = G(theta)
    if not (np.isfinite(J).all() and np.isfinite(value).all()):
        return None
    move = -np.linalg.lstsq(J, value)[0]
    tries = (theta + 0.5**k * move for k in range(8))
    return next((point for point in tries if norm(G(point)) < 0.99 * norm(value)), None)


def _guesses(problem: Custom, start: Array, Q: Array | None) -> Iterator[Array]:
    """First where the solvers themselves are heading, since there may be several roots."""
    if Q is not None:
        *_, (_, end) = islice(flow(lambda theta: Q @ problem.G(theta), start), 80)
        if norm(problem.G(end)) < 0.1 * norm(problem.G(start)):
            yield end
    yield start
    for distance in (0.1, 1, -1, 4, -4):
        yield np.full(len(start), problem.mean + distance * problem.sd)


def search(problem: Custom, start: Array, Q: Array | None) -> Iterator[Root | str | None]:
    """Yields None between pieces of work, and last the root, or the reason for having none."""
    fine, (x, weights) = partial(problem.G, size=FINE), problem.grid(FINE)
    for theta in _guesses(problem, start, Q):
        for G, rounds in ((problem.G, 30), (fine, 5)):
            for _ in range(rounds):
                yield None
                J = jacobian(problem.G, theta, problem.sd)
                if (better := newton_step(G, theta, J)) is None:
                    break
                theta = better
        H = problem.H(x, theta[:, None])
        # A root is where the positive and negative values of H cancel.
        if (np.abs(H @ weights) <= 5e-3 * (np.abs(H) @ weights) + 1e-13).all():
            yield None
            yield _describe(problem, theta, jacobian(fine, theta, problem.sd))
            return
    yield NO_ROOT


def _describe(problem: Custom, theta: Array, J: Array) -> Root | str:
    x, weights = problem.grid(FINE)
    H = problem.H(x, theta[:, None])
    S = (H * weights) @ H.T
    if not (np.isfinite(S).all() and _has_variance(problem, theta)):
        return NO_VARIANCE
    if not np.isfinite(J).all() or np.linalg.cond(J) > 1e9:
        return NO_SLOPE
    # J must describe G over a distance that is small beside the error of any modest batch.
    for change in np.diag(0.02 * np.sqrt(np.diag(S)) + 1e-9):
        move = np.linalg.solve(J, change)
        found = (problem.G(theta + move, FINE) - problem.G(theta - move, FINE)) / 2
        if not norm(found - change) <= 0.5 * norm(change):
            return NO_SLOPE
    moves = np.array([[0.37, -1.9, 23.0], [-0.61, -2.3, 17.0]])[: len(theta)] * problem.sd
    linear = all(
        np.allclose(problem.H(x, (theta + move)[:, None]) - H, (J @ move)[:, None], 1e-6, 1e-9)
        for move in moves.T
    )
    return Root(theta, J, S, linear)


def _has_variance(problem: Custom, theta: Array) -> bool:
    """A sum that leans on one node, or on the far end of a tail, stands for an infinite one."""
    w, weights = lattice(problem.law, FINE, problem.draws)
    terms = problem.H(problem.mean + problem.sd * w, theta[:, None]) ** 2 * weights
    far = (np.abs(w) > max(0.8 * SUPPORT[problem.law][1], 2)).any(axis=0)
    suspect = np.maximum(terms[:, far].sum(axis=1), terms.max(axis=1) / 3)
    return bool((suspect <= 0.01 * terms.sum(axis=1)).all())
