"""Where to put the knots.

The searches are generators. They yield often, so that the work can be spread out: None, or knots
that are the best so far. The last knots yielded are the answer.
"""

from collections.abc import Generator, Iterator

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.fitting import best_line, pieces, roughness
from sgdviz.maths.targets import Curve, Points, Target

Search = Iterator[Array | None]

NARROWEST = 1e-6  # of the domain: the least width of a ReLU network's piece


def _knots(edges: Array, activation: str) -> Array:
    return edges[:-1] if activation == "relu" else edges[1:-1]


def even_knots(target: Target, activation: str, units: int) -> Array:
    return _knots(np.linspace(target.low, target.high, pieces(activation, units) + 1), activation)


def crowded_knots(target: Target, activation: str, units: int, even_share: float = 0.01) -> Array:
    """What is best for many units: knots with a density ∝ (f w′²)^⅓, or (f w″²)^⅕ for ReLUs."""
    if not isinstance(target, Curve):
        return even_knots(target, activation, units)
    order = 2 if activation == "relu" else 1
    density = roughness(target, order, 4096) ** (1 / (2 * order + 1))
    share = np.append(0, np.cumsum(density + (even_share * density.mean() or 1)))
    wanted = np.linspace(0, share[-1], pieces(activation, units) + 1)
    places = np.linspace(target.low, target.high, len(share))
    return _knots(np.interp(wanted, share, places), activation)


def optimal_knots(target: Target, activation: str, units: int) -> Search:
    return (_relu_knots if activation == "relu" else _step_knots)(target, units)


# Steps: dynamic programming.


def _costs(target: Target, left: Array, right: Array) -> Array:
    """The cost of one level from each place in `left` to each in `right` (their last axes).

    It is ∫ w² f − (∫ w f)² / ∫ f over the cell. The first term has the same sum for all knots, so
    it is left out. A whisper of width² settles ties in favour of even knots.
    """
    mass, moment = target.totals(right)[..., None, :] - target.totals(left)[..., :, None]
    width = (right[..., None, :] - left[..., :, None]) / target.width
    gain = moment**2 / np.maximum(mass, 1e-13) / (target.variance + target.negligible + 1e-300)
    return np.where(width > 0, 1e-11 * width**2 - gain, np.inf)


def _cheapest(
    target: Target, candidates: Array, links: list[Array] | Array
) -> Generator[None, None, Array]:
    """One knot from each row of candidates. `links[i]` has the costs from row i to row i + 1."""
    cost = _costs(target, np.array([target.low]), candidates[0])[0]
    came_from = []
    work = 0
    for link in links:
        ways = link.T + cost
        came_from.append(ways.argmin(axis=1))
        cost = ways[np.arange(len(ways)), came_from[-1]]
        work += link.size
        if work > 10**6:
            work = 0
            yield None
    chosen = [(cost + _costs(target, candidates[-1], np.array([target.high]))[:, 0]).argmin()]
    for before in reversed(came_from):
        chosen.append(before[chosen[-1]])
    return candidates[np.arange(len(candidates)), chosen[::-1]]


def _step_knots(target: Target, units: int) -> Search:
    """The best of all choices from a fine grid, and then from ever finer grids round those."""
    count = max(400, 5 * units)
    if isinstance(target, Points):
        every = len(target.gaps) <= 1000
        grid = target.gaps[np.linspace(0, len(target.gaps) - 1, 1000).astype(int)]
        spare = even_knots(target, "step", units) if len(target.gaps) < units else grid[:0]
        grid = np.union1d(target.gaps if every else grid, spare)
    else:
        every = False
        grid = np.union1d(crowded_knots(target, "step", count, 0.2), target.features.jumps)
    link = np.empty((len(grid), len(grid)), order="F")
    for start in range(0, len(grid), 200):
        link[:, start : start + 200] = _costs(target, grid, grid[start : start + 200])
        yield None
    d = yield from _cheapest(target, np.tile(grid, (units, 1)), [link] * (units - 1))
    yield d
    if every:
        return

    reach = 2 * np.interp(d, grid, np.gradient(grid))
    offsets = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5]) / 5
    for _ in range(40):
        near = np.clip(d[:, None] + reach[:, None] * offsets, target.low, target.high)
        moved = yield from _cheapest(target, near, _costs(target, near[:-1], near[1:]))
        if (np.abs(moved - d) <= 0.9 * reach).all():  # no knot ran to the end of its grid
            reach = reach / 4
        d = moved
        yield None
        if reach.max() < 1e-7 * target.width:
            break
    if isinstance(target, Points):
        tidy = target.gaps[np.clip(np.searchsorted(target.places, d) - 1, 0, len(target.gaps) - 1)]
    else:
        tidy = _snapped(d, target.features.jumps, 1e-6 * target.width)
    if (np.diff(tidy) > 0).all():
        d = tidy
    yield d
    if isinstance(target, Points):
        yield from _one_at_a_time(target, d)


def _one_at_a_time(target: Points, d: Array) -> Search:
    """Noise makes the cost jagged, so each knot also tries every gap between its neighbours."""
    edges = np.concatenate([[target.low], d, [target.high]])
    for i in [*range(1, len(d) + 1)] * 2:
        left, right = edges[i - 1 : i], edges[i + 1 : i + 2]
        first, last = np.searchsorted(target.gaps, [left[0], right[0]])
        places = np.append(edges[i], target.gaps[first:last])
        cost = _costs(target, left, places)[0] + _costs(target, places, right)[:, 0]
        edges[i] = places[cost.argmin()]
        yield None
    yield edges[1:-1]


def _snapped(d: Array, places: Array, reach: float) -> Array:
    """The knot nearest to each place moves onto it, if it is within reach."""
    d = d.copy()
    for place in places:
        nearest = np.abs(d - place).argmin()
        if abs(d[nearest] - place) <= reach:
            d[nearest] = place
    return d


# ReLUs: descent from several starts, so the result is a local optimum.


def _relu_knots(target: Target, units: int) -> Search:
    starts = [crowded_knots(target, "relu", units)]
    yield starts[0]
    if units == 1:
        return
    starts.append((yield from _pruned(target, units)))
    if isinstance(target, Curve):
        starts.append(even_knots(target, "relu", units))
    least = np.inf
    for start in starts:
        d, cost = yield from _descend(target, start)
        if cost < least * (1 - 1e-9):
            least = cost
            yield d
        if least <= target.negligible:
            return


def _pruned(target: Target, units: int) -> Generator[None, None, Array]:
    """Begin with too many knots, one on every corner, and drop those that are missed least."""
    found = target.features
    apart = 4 * NARROWEST * target.width
    if isinstance(target, Points) and len(target.places) <= 400:
        wanted = np.union1d(target.places, even_knots(target, "relu", units))
    else:
        many = crowded_knots(target, "relu", min(40 + 4 * units, 400), 0.5)
        sides = [np.setdiff1d(found.corners, found.jumps), found.jumps - apart, found.jumps + apart]
        wanted = np.unique(np.concatenate([many, *sides]))
    d = wanted[(np.diff(wanted, prepend=-np.inf) > apart) & (wanted < target.high - apart)]
    if len(d) < units:
        return even_knots(target, "relu", units)
    while len(d) > units:
        x, b = np.append(d, target.high), best_line(target, d).levels
        below = target.totals(x)[0] + target.floor * (x - target.low) / target.width
        for _ in range((len(d) - units) // 5 + 1):
            along = (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
            off_chord = b[1:-1] - (1 - along) * b[:-2] - along * b[2:]
            keep = np.arange(len(x)) != 1 + (off_chord**2 * (below[2:] - below[:-2])).argmin()
            x, b, below = x[keep], b[keep], below[keep]
        d = x[:-1]
        yield None
    return d


def _descend(target: Target, d: Array) -> Generator[None, None, tuple[Array, float]]:
    """BFGS on ln MSE. The variables u are the pieces' log widths, so knots can never cross.

    SciPy's BFGS cannot be paused, and a search must let the window draw between evaluations.
    """
    L = len(d)
    free = target.width * (1 - L * NARROWEST)

    def evaluate(u: Array) -> tuple[Array, float, Array]:
        shares = np.exp(u - u.max()) / np.exp(u - u.max()).sum()
        knots = target.low + np.append(0, np.cumsum(free * shares + NARROWEST * target.width)[:-1])
        line = best_line(target, knots)
        by_width = np.append(np.cumsum(line.gradient[::-1])[::-1], 0)
        by_u = free * shares * (by_width - shares @ by_width)
        return knots, line.cost, by_u / (line.cost + target.negligible + 1e-300)

    u = np.log(np.maximum(np.diff(d, append=target.high) / target.width - NARROWEST, 1e-12))
    d, cost, slope = evaluate(u)
    inverse = np.eye(L) * L / 20  # near the optimum the curvature is about 20 / L
    stalled = 0
    for _ in range(120):
        if cost <= target.negligible or stalled == 3:
            break
        move = -inverse @ slope
        move /= max(1, 2 * np.abs(move).max())
        for _ in range(10):
            new_d, new_cost, new_slope = evaluate(u + move)
            yield None
            if new_cost < cost:
                break
            move /= 4
        else:
            break
        change = new_slope - slope
        if (curvature := move @ change) > 1e-14:
            bent = inverse @ change
            both = np.outer(move, move * (1 + change @ bent / curvature) / 2 - bent) / curvature
            inverse += both + both.T
        stalled = stalled + 1 if new_cost > cost * (1 - 1e-6 * L) else 0
        u, d, cost, slope = u + move, new_d, new_cost, new_slope
    return d, cost
