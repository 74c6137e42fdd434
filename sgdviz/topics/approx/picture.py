"""The arrays that the view draws."""

from dataclasses import dataclass

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.fitting import errors, outline
from sgdviz.maths.shallow import Sawtooth, Shallow, folded, to_levels
from sgdviz.maths.targets import Curve, Points
from sgdviz.topics.approx.pupils import Pupils
from sgdviz.topics.approx.state import State

POINTS, MOST_DOTS = 600, 2000

Line = tuple[Array, Array]


@dataclass(frozen=True)
class Picture:
    """A line is its x and y. Whatever does not apply is None."""

    domain: tuple[float, float]
    window: tuple[float, float]  # the range of x that is shown
    heights: Array  # values that the y axis must hold
    target: Line
    dots: bool  # whether the target is a table of points
    density: Line | None  # scaled to a peak of 1
    network: Line
    residual: Line
    staircase: Line | None
    sawtooth: Line | None
    optimum: Line | None
    others: Line | None  # the other trained runs, one in each row of y
    units: Line  # one unit of the whole network in each row of x and y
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


def _worst_on_the_way(state: State, x: Array, w: Array) -> float:
    whole, some = state.whole, slice(None, None, len(x) // 200 + 1)
    if state.network is whole:
        return 0.0
    left = w[some] - whole.C0
    partial = np.abs(left - whole.contributions(x[some]).cumsum(axis=0))
    return float(max(np.abs(left).max(), partial.max(), state.errors.worst))


def picture(state: State, pupils: Pupils | None) -> Picture:
    t, whole, settings = state.target, state.whole, state.settings
    margin = t.width * settings.zoom_out
    left, right = t.low - margin, t.high + margin
    even = np.linspace(left, right, POINTS + 1)

    def trace(y: Shallow | Sawtooth) -> Line:
        curved = isinstance(y, Shallow) and y.activation == "sigmoid"
        x = outline(y, left, right, t.hair, POINTS + 1 if curved else 2)
        return x, y(x)

    density = None
    if isinstance(t, Points):
        shown = np.linspace(0, len(t.x) - 1, min(len(t.x), MOST_DOTS)).astype(int)
        target = t.x[shown], t.y[shown]
        residual = target[0], target[1] - state.network(target[0])
        on_the_way = _worst_on_the_way(state, *target)
    else:
        assert isinstance(t, Curve)
        sharp = np.concatenate([t.edges, t.features.jumps - t.hair, t.features.jumps + t.hair])
        places = np.union1d(even, sharp)
        target = places, np.where(np.isfinite(w := t.w(places)), w, np.nan)
        places = np.union1d(outline(state.network, t.low, t.high, t.hair, POINTS + 1), sharp)
        places = places[~np.isin(places, np.append(whole.knots, t.features.jumps))]
        residual = places, t(places) - state.network(places)
        on_the_way = _worst_on_the_way(state, t.edges, t(t.edges))
        f = t.density(t.edges)
        density = (t.edges.copy(), f / f.max()) if np.ptp(f) > 1e-9 * f.max() else None

    around = whole.knots[:, None] + [-t.hair, t.hair]
    ends = np.tile([left, right], (len(whole.A), 1))
    unit_x = np.sort(np.clip(np.hstack([ends, around, whole.bends(detail=4)]), left, right))
    heights = [0.0, *(1.5 * h for h in t.range)] if state.sawtooth else list(t.range)
    if settings.data == "drawn":
        heights = [min(*heights, -1), max(*heights, 1)]
    if settings.zoom_out:
        heights = [min(heights) - np.ptp(heights) / 2, max(heights) + np.ptp(heights) / 2]
    hat = whole if whole.activation == "relu" else folded(whole)
    return Picture(
        (t.low, t.high),
        (left, right),
        np.array(heights),
        target,
        isinstance(t, Points),
        density,
        trace(state.network),
        residual,
        trace(state.staircase) if state.staircase else None,
        trace(state.sawtooth) if state.sawtooth else None,
        trace(state.optimum) if state.optimum and pupils else None,
        (even[::4], pupils.outputs(even[::4])[1:]) if pupils else None,
        (unit_x, whole.contributions(unit_x)),
        len(state.network.A),
        whole,
        *to_levels(whole, t.high),
        np.append(hat.C0, hat.C),
        state.errors.mse,
        errors(t, whole).worst,
        state.progress.rival_mse if state.progress else None,
        t.negligible,
        state.need.units if state.need else None,
        state.sweep,
        state.progress.history if state.progress else None,
        on_the_way,
    )
