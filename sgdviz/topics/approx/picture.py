"""The arrays that the view draws."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.fitting import errors, outline
from sgdviz.maths.shallow import Sawtooth, Shallow, folded, to_levels
from sgdviz.maths.singularities import sign_changes
from sgdviz.maths.targets import Curve, Points, Target
from sgdviz.topics.approx.state import Progress, State
from sgdviz.topics.approx.trained_networks import TrainedNetworks

POINTS, MOST_DOTS = 600, 2000

Polyline = tuple[Array, Array]


@dataclass(frozen=True)
class Picture:
    """A polyline is its x and y. Whatever does not apply is None."""

    domain: tuple[float, float]
    window: tuple[float, float]  # the range of x that is shown
    heights: Array  # values that the y axis must hold
    target: Polyline
    dots: bool  # whether the target is a table of points
    density: Polyline | None  # scaled to a peak of 1
    network: Polyline
    residual: Polyline
    staircase: Polyline | None
    sawtooth: Polyline | None
    optimum: Polyline | None
    others: Polyline | None  # the other trained runs, one in each row of y
    units: Polyline  # one unit of the whole network in each row of x and y
    added: int  # how many of them are in the network so far
    whole: Shallow
    knots: Array
    levels: Array
    folded_C: Array  # Ĉ₀ to Ĉ_L, in the order of the knots
    mse: float
    worst: float  # of the whole network
    optimum_mse: float | None  # in training, measured as the history is
    negligible: float
    needed: int | None
    sweep: Table | None
    history: Table | None
    worst_on_the_way: float = 0.0  # while units are being added: with any number of them
    outside_tube: Polyline | None = None  # the parts of the network that miss w by more than ε
    # Gives the same picture for another range of x, with its curves traced afresh.
    retrace: Callable[[float, float], "Picture"] | None = None


def _worst_on_the_way(state: State) -> float:
    """The largest residual with any number of the units, while they are being added."""
    whole = state.whole
    if state.network is whole:
        return 0.0
    t = state.target
    x, w = _some_points(t, t.low, t.high) if isinstance(t, Points) else (_edges(t), t(_edges(t)))
    some = slice(None, None, len(x) // 200 + 1)
    left = w[some] - whole.C0
    partial = np.abs(left - whole.contributions(x[some]).cumsum(axis=0))
    return float(max(np.abs(left).max(), partial.max(), state.errors.worst))


def _edges(target: Target) -> Array:
    assert isinstance(target, Curve)
    return target.edges


def _some_points(points: Points, left: float, right: float) -> Polyline:
    """Those in the range and one more on each side, thinned if they are too many to draw."""
    first = max(int(np.searchsorted(points.x, left)) - 1, 0)
    last = min(int(np.searchsorted(points.x, right, side="right")), len(points.x) - 1)
    shown = np.linspace(first, last, min(last - first + 1, MOST_DOTS)).astype(int)
    return points.x[shown], points.y[shown]


def _sharp_places(target: Target) -> Array:
    """Where an even grid would cut a corner of the target."""
    jumps = target.features.jumps
    return np.concatenate([_edges(target), jumps - target.hair, jumps + target.hair])


def _trace_target(target: Target, left: float, right: float) -> Polyline:
    """A formula goes on beyond the domain, with gaps where it is not finite."""
    if isinstance(target, Points):
        return _some_points(target, left, right)
    assert isinstance(target, Curve)
    x = np.union1d(np.linspace(left, right, POINTS + 1), _sharp_places(target))
    w = target.w(x)
    return x, np.where(np.isfinite(w), w, np.nan)


def _trace_network(y: Shallow | Sawtooth, target: Target, left: float, right: float) -> Polyline:
    curved = isinstance(y, Shallow) and y.activation == "sigmoid"
    x = outline(y, left, right, target.hair, POINTS + 1 if curved else 2)
    return x, y(x)


def _trace_residual(state: State, left: float, right: float) -> Polyline:
    t = state.target
    if isinstance(t, Points):
        x, y = _some_points(t, left, right)
        return x, y - state.network(x)
    x = np.union1d(outline(state.network, left, right, t.hair, POINTS + 1), _sharp_places(t))
    x = x[~np.isin(x, np.append(state.whole.knots, t.features.jumps))]
    return x, t(x) - state.network(x)


def _trace_misses(state: State, left: float, right: float) -> Polyline | None:
    tolerance = state.settings.tolerance
    if not tolerance or isinstance(state.target, Points):
        return None
    x, residual = _trace_residual(state, left, right)
    excess = np.abs(residual) - tolerance
    edge = sign_changes(x, excess)  # where the network crosses the tube's edge
    outside = np.append(excess > 0, np.ones(len(edge), bool))
    x = np.append(x, edge)
    order = np.argsort(x, kind="stable")
    return x[order], np.where(outside, state.network(x), np.nan)[order]


def _trace_units(network: Shallow, target: Target, left: float, right: float) -> Polyline:
    """Each unit's own curve, one in each row of x and y."""
    ends = np.tile([left, right], (len(network.A), 1))
    around = network.knots[:, None] + [-target.hair, target.hair]
    x = np.sort(np.clip(np.hstack([ends, around, network.bends(detail=4)]), left, right))
    return x, network.contributions(x)


def _density(target: Target) -> Polyline | None:
    """Scaled to a peak of 1. A uniform one is not drawn."""
    if not isinstance(target, Curve):
        return None
    f = target.density(target.edges)
    return (target.edges.copy(), f / f.max()) if np.ptp(f) > 1e-9 * f.max() else None


def _heights(state: State) -> Array:
    heights = list(state.target.range)
    if state.sawtooth:  # its teeth start from 0, and rise half as high again as the target
        heights = [0.0, 1.5 * heights[0], 1.5 * heights[1]]
    if state.settings.data == "drawn":
        heights = [min(*heights, -1), max(*heights, 1)]
    if state.settings.zoom_out:
        heights = [min(heights) - np.ptp(heights) / 2, max(heights) + np.ptp(heights) / 2]
    return np.array(heights)


def _trace_other_runs(progress: Progress, left: float, right: float) -> Polyline:
    x = np.linspace(left, right, POINTS // 4 + 1)
    return x, np.array([run(x) for run in progress.other_runs]).reshape(-1, len(x))


def picture(state: State, pupils: TrainedNetworks | None = None) -> Picture:
    """The state holds all that is drawn, so `pupils` need not be given."""
    t = state.target
    margin = t.width if state.settings.zoom_out else 0.0
    return _picture_between(state, t.low - margin, t.high + margin)


def _picture_between(state: State, left: float, right: float) -> Picture:
    t = state.target
    whole = state.whole
    low, high = np.clip([left, right], t.low, t.high)

    def trace(y: Shallow | Sawtooth | None) -> Polyline | None:
        return _trace_network(y, t, left, right) if y else None

    knots, levels = to_levels(whole, t.high)
    hat = whole if whole.activation == "relu" else folded(whole)
    return Picture(
        domain=(t.low, t.high),
        window=(left, right),
        heights=_heights(state),
        target=_trace_target(t, left, right),
        dots=isinstance(t, Points),
        density=_density(t),
        network=_trace_network(state.network, t, left, right),
        residual=_trace_residual(state, low, high),
        staircase=trace(state.staircase),
        sawtooth=trace(state.sawtooth),
        optimum=trace(state.optimum) if state.progress else None,
        others=_trace_other_runs(state.progress, left, right) if state.progress else None,
        units=_trace_units(whole, t, left, right),
        added=len(state.network.A),
        whole=whole,
        knots=knots,
        levels=levels,
        folded_C=np.append(hat.C0, hat.C),
        mse=state.errors.mse,
        worst=errors(t, whole).worst,
        optimum_mse=state.progress.rival_mse if state.progress else None,
        negligible=t.negligible,
        needed=state.need.units if state.need else None,
        sweep=state.sweep,
        history=state.progress.history if state.progress else None,
        worst_on_the_way=_worst_on_the_way(state),
        outside_tube=_trace_misses(state, low, high),
        retrace=lambda left, right: _picture_between(state, left, right),
    )
