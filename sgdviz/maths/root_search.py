"""Finding θ*, J and S numerically, for an H that may jump, and timing the way to θ*."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from numpy.linalg import norm

from sgdviz.maths import tails
from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import COARSE, FINE
from sgdviz.maths.other_roots import roots_in_the_plane, roots_on_the_line
from sgdviz.maths.root_problems import Custom
from sgdviz.maths.roots import Root, batch_covariance, deviations
from sgdviz.maths.variance_scatter import excess_kurtosis

Field = Callable[[Array], Array]

NO_ROOT = "G = E[H] has no root that could be found from this start."
NO_SLOPE = "G is flat or jumps at its root, so J has no inverse and neither law applies."
NO_VARIANCE = "H has no finite variance S under this law of x, so neither law applies."
TOO_HEAVY = "S may be finite, but it comes from values of x so rare that it cannot be computed."
OUT_OF_RANGE = (
    "The spread of H must lie between 10⁻¹⁰⁰ and 10¹⁰⁰, and that of θ between 10⁻⁴⁰ and 10⁴⁰. "
    "Rescale the formula."
)
_MOST_OTHER_ROOTS = 8


def _units(sizes: Array) -> Array:
    """The nearest powers of 1,024. In these units no component is too small to count in a norm."""
    usable = np.where((sizes > 0) & (sizes < np.inf), sizes, 1.0)
    return 1024.0 ** np.round(np.log2(usable) / 10)


def flow(field: Field, theta: Array, most: int = 300) -> Iterator[tuple[float, Array]]:
    """Times τ and points along dθ/dτ = field(θ). With the field QG, a solver is there at τ = εt."""
    time = 0.0
    velocity = field(theta)
    yield time, theta
    dt = 0.05 / max(float(norm(velocity)), 1e-100)
    for _ in range(most):
        ahead = field(theta + dt * velocity)
        if not norm(ahead - velocity) <= 0.25 * norm(velocity):
            dt /= 2
            continue
        time += dt
        theta = theta + dt * (velocity + ahead) / 2
        velocity = field(theta)
        dt *= 1.2
        yield time, theta


def approach(G: Field, Q: Array, root: Root, start: Array) -> tuple[float, float] | None:
    """When the flow of QG comes to where G is nearly linear, and how far from θ* that is."""
    sd = np.sqrt(np.diag(root.S))
    units = _units(np.where(sd > 0, sd, norm(root.J, axis=1)))
    noise = 0.01 * norm(sd / units)
    for time, theta in flow(lambda theta: Q @ G(theta), start):
        linear = root.J @ (theta - root.theta)
        if root.linear or norm((G(theta) - linear) / units) <= 0.1 * norm(linear / units) + noise:
            return time, float(norm(theta - root.theta))
    return None


def derivative(G: Field, theta: Array, direction: Array) -> Array:
    """Central differences over ever shorter distances, extrapolated to 0.

    If H jumps, G on a grid is a fine staircase, and too short a distance sees only one stair. So
    this stops as soon as shortening makes the answer worse.
    """
    slopes: list[Array] = []
    estimates: list[Array] = []
    best = np.full(len(theta), np.nan)
    least = np.inf  # the doubt in `best`
    for h in 0.5 ** np.arange(64):
        if h * norm(direction) < 1e-9 * norm(theta * (direction != 0)):
            break  # any shorter distance would be lost in the rounding of θ
        slopes.append((G(theta + h * direction) - G(theta - h * direction)) / (2 * h))
        if len(slopes) >= 2:
            estimates.append((4 * slopes[-1] - slopes[-2]) / 3)
        if len(estimates) >= 2 and norm(estimates[-1]) > 0:
            doubt = float(norm(estimates[-1] - estimates[-2]) / norm(estimates[-1]))
            if doubt < least:
                best = estimates[-1]
                least = doubt
            elif least < 0.02:
                break
            if least < 1e-9:
                break
    return best / norm(direction)


def jacobian(G: Field, theta: Array, scale: Array | float) -> Array:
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
        path = list(islice(flow(lambda theta: Q @ problem.G(theta), start), 80))
        _, end = path[-1]
        if norm(problem.G(end)) < 0.1 * norm(problem.G(start)):
            yield end
    yield start
    yield from _places_near_the_data(problem)
    if len(start) == 1:
        yield from roots_on_the_line(problem, float(start[0]), problem.sd)


def _places_near_the_data(problem: Custom) -> list[Array]:
    unknowns = len(problem.components)
    return [np.full(unknowns, problem.mean + k * problem.sd) for k in (0.1, 1, -1, 4, -4)]


def _typical_sizes(problem: Custom, start: Array) -> Array:
    """The least E|H| of each component at a few places, leaving out any where it vanishes."""
    x, weights = problem.grid(COARSE)
    places = [start, *_places_near_the_data(problem)]
    sizes = np.array([np.abs(problem.H(x, theta[:, None])) @ weights for theta in places])
    return np.where(sizes > 0, sizes, np.inf).min(axis=0)


def _reach(problem: Custom, theta: Array) -> Array:
    """For each unknown, a distance over which G changes by far more than its own rounding."""
    x, weights = problem.grid(COARSE)
    size = np.abs(problem.H(x, theta[:, None])) @ weights
    reach = np.full(len(theta), problem.sd)
    for index, axis in enumerate(np.eye(len(theta))):
        for distance in problem.sd * 1024.0 ** np.arange(14):
            change = problem.G(theta + distance * axis) - problem.G(theta - distance * axis)
            if (np.abs(change) > 1e-6 * size).any():
                reach[index] = distance
                break
    return reach


def search(problem: Custom, start: Array, Q: Array | None) -> Iterator[Root | str | None]:
    """Yields None between pieces of work, and last the root, or the reason for having none.

    Every test is relative, so multiplying H by any number changes nothing.
    """
    units = _units(_typical_sizes(problem, start))

    def G(theta: Array, size: int = COARSE) -> Array:
        return problem.G(theta, size) / units

    fine_G = partial(G, size=FINE)
    for theta in _guesses(problem, start, Q):
        reach = _reach(problem, theta)
        for field, rounds in ((G, 30), (fine_G, 5)):
            for _ in range(rounds):
                yield None
                better = newton_step(field, theta, jacobian(G, theta, reach))
                if better is None:
                    break
                theta = better
        cancels, vanishes = _kinds_of_zero(problem, theta, units)
        if not (cancels | vanishes).all():
            continue
        yield None
        J = jacobian(fine_G, theta, reach)
        if not cancels.all() and not _is_at_rest(fine_G(theta) * ~cancels, J, theta, problem.sd):
            continue  # G only fades away, as exp(−θ) does
        found = _describe(problem, theta, units[:, None] * J, ~cancels)
        if isinstance(found, Root) and not found.linear:
            yield None
            found = replace(found, others=tuple(_other_roots(problem, found, units)))
        yield found
        return
    yield NO_ROOT


def _kinds_of_zero(problem: Custom, theta: Array, units: Array) -> tuple[Array, Array]:
    """The components of H whose positive and negative values cancel, and those that vanish."""
    x, weights = problem.grid(FINE)
    H = problem.H(x, theta[:, None])
    size = np.abs(H) @ weights
    return np.abs(H @ weights) < 5e-3 * size, size <= 1e-12 * units


def _is_at_rest(G: Array, J: Array, theta: Array, scale: float) -> bool:
    """Whether Newton's method would hardly move from θ."""
    if not np.isfinite(J).all():
        return not G.any()
    return bool(norm(np.linalg.lstsq(J, G)[0]) <= 1e-4 * (norm(theta) + scale))


def _describe(problem: Custom, theta: Array, J: Array, is_noiseless: Array) -> Root | str:
    noise = _noise(problem, theta, is_noiseless)
    if isinstance(noise, str):
        return noise
    S, kurtosis = noise
    if not _has_inverse(J):
        return NO_SLOPE
    error = np.sqrt(np.abs(np.diag(batch_covariance(J, S))))
    if S.any() and not 1e-40 < error.max() < 1e40:
        return OUT_OF_RANGE
    # J must describe G over a distance that is small beside the error of any modest batch,
    # but is not lost in rounding.
    least = np.abs(J) @ (1e-9 * np.abs(theta) + 1e-3 * problem.sd * is_noiseless.any())
    changes = np.maximum(0.02 * np.sqrt(np.diag(S)), least)
    for change in np.diag(changes):
        move = np.linalg.solve(J, change)
        found = (problem.G(theta + move, FINE) - problem.G(theta - move, FINE)) / 2
        if not norm((found - change) / changes) <= 0.5:
            return NO_SLOPE
    linear = _is_linear(problem, theta, J, problem.sd) and _is_linear(problem, theta, J, error)
    return Root(theta, J, S, linear, kurtosis)


def _has_inverse(J: Array) -> bool:
    """Whether the determinant survives rounding, whatever the units of its rows and columns."""
    if not np.isfinite(J).all() or not J.any(axis=1).all():
        return False
    if len(J) == 1:
        return True
    (a, b), (c, d) = J / np.abs(J).max(axis=1, keepdims=True)
    return bool(abs(a * d - b * c) > 1e-9 * (abs(a * d) + abs(b * c)))


def _is_linear(problem: Custom, theta: Array, J: Array, distance: Array | float) -> bool:
    """Whether, for every x, moving θ by about that distance changes H as J says."""
    x, _ = problem.grid(FINE)
    H = problem.H(x, theta[:, None])
    for direction in np.array([[0.37, -0.61], [-1.9, -2.3], [23.0, 17.0]]):
        move = distance * direction[: len(theta)]
        miss = problem.H(x, (theta + move)[:, None]) - H - (J @ move)[:, None]
        allowed = np.abs(J) @ (1e-6 * np.abs(move) + 1e-14 * np.abs(theta))
        if not (np.abs(miss) <= allowed[:, None] + 1e-14 * np.abs(H)).all():
            return False
    return True


def _noise(problem: Custom, theta: Array, is_noiseless: Array) -> tuple[Array, Array | float] | str:
    """S and the kurtosis of H at θ, or the reason that there is no S."""

    def H(w: Array) -> Array:
        values = problem.H(problem.mean + problem.sd * w, theta[:, None])
        return np.where(is_noiseless[:, None], 0, values)

    def component(index: int, w: Array) -> Array:
        return np.asarray(H(w)[index])

    law, draws = problem.law, problem.draws
    noisy = [partial(component, int(index)) for index in np.flatnonzero(~is_noiseless)]
    second = {tails.finiteness(f, law, draws, 2) for f in noisy}
    if "infinite" in second:
        return NO_VARIANCE
    if "out of reach" in second or not all(_fits_the_grid(f, law, draws) for f in noisy):
        return TOO_HEAVY
    w, log_weights = tails.nodes_with_tails(law, draws)
    values = np.nan_to_num(H(w), posinf=0, neginf=0)
    weighted = values * np.exp(log_weights / 2)
    size = np.hypot.reduce(weighted[~is_noiseless], axis=1)
    if not ((size > 1e-100) & (size < 1e100)).all():
        return OUT_OF_RANGE
    x, weights = problem.grid(FINE)  # it places a jump better than the nodes with tails do
    near = problem.H(x, theta[:, None]) * ~is_noiseless[:, None]
    S = (near * weights) @ near.T + weighted[:, FINE:] @ weighted[:, FINE:].T
    fourth = {tails.finiteness(f, law, draws, 4) for f in noisy}
    if "infinite" in fourth:
        return S, np.inf
    if "out of reach" in fourth:
        return S, np.nan
    sd = deviations(S)
    Z = values * np.exp(log_weights / 4) / sd[:, None]
    squares = (Z[:, None] * Z).reshape(S.size, -1)
    return S, excess_kurtosis(squares @ squares.T, S / np.outer(sd, sd))


def _fits_the_grid(f: tails.Function, law: str, draws: int) -> bool:
    """Whether the grid holds E|f|, which places the root, and no one node carries E[f²]."""
    first = tails.log_terms(f, law, draws, 1)
    beyond = np.logaddexp.reduce(first[FINE:]) - np.logaddexp.reduce(first)
    second = tails.log_terms(f, law, draws, 2)
    largest = second[:FINE].max() - np.logaddexp.reduce(second)
    return bool(np.exp(beyond) < 1e-3 and np.exp(largest) < 0.03)


def _other_roots(problem: Custom, root: Root, units: Array) -> list[Root]:
    """The nearest further roots of G, each with its J and S."""
    error = np.sqrt(np.abs(np.diag(batch_covariance(root.J, root.S))))
    scale = np.where(error > 0, error, problem.sd)
    if len(scale) == 1:
        candidates = roots_on_the_line(problem, float(root.theta[0]), float(scale[0]))
    else:
        candidates = roots_in_the_plane(problem, root.theta, np.maximum(scale, problem.sd))
    x, weights = problem.grid(COARSE)
    known = [root]
    for theta in candidates:
        if any(norm((theta - other.theta) / scale) < 0.02 for other in known):
            continue
        H = problem.H(x, theta[:, None])
        size = np.abs(H) @ weights
        # At a pole G changes sign without being small, and far out it may be rounding alone.
        is_zero = np.abs(problem.G(theta, FINE)) <= 0.01 * size + 1e-6 * units
        J = jacobian(problem.G, theta, problem.sd)
        if is_zero.all() and _has_inverse(J) and norm(J) > 1e-6 * norm(root.J):
            theta = np.where(np.abs(theta) < 1e-6 * scale, 0.0, theta)  # rounding, not a place
            known.append(Root(theta, J, (H * weights) @ H.T))
        if len(known) > _MOST_OTHER_ROOTS:
            break
    return known[1:]
