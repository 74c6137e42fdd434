"""Telling a heavy tail from an infinite moment, for a function f of draws w from a noise law.

A sum over a grid is always finite, so it cannot say whether E|f|ᵏ is. That depends on how fast f
grows far out in the law's tails, and beside any pole.
"""

from collections.abc import Callable
from functools import cache
from itertools import product
from math import log
from typing import Literal

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.law_grids import FINE, SUPPORT, lattice, partners
from sgdviz.maths.noise import LAWS

Function = Callable[[Array], Array]  # from draws (draws, nodes) to values (nodes,)
Finiteness = Literal["finite", "infinite", "out of reach"]

# How far each law can be followed before its density is too small for a float.
_REACH = SUPPORT | {
    "gaussian": (-37.0, 37.0),
    "laplace": (-480.0, 480.0),
    "student": (-1e40, 1e40),
    "outliers": (-150.0, 150.0),
    "skewed": (-1.0, 700.0),
}
_STRETCHES, _POINTS_IN_A_STRETCH = 64, 16
_TYPICAL_DRAW = 0.7


@cache
def nodes_with_tails(law: str, draws: int) -> tuple[Array, Array]:
    """The fine lattice and then nodes beyond its ends, with the logarithms of their weights."""
    near, near_weights = lattice(law, FINE, draws)
    low, high = np.arcsinh(_REACH[law])
    v = low + (high - low) * (np.arange(FINE) + 0.5) / FINE
    far = np.sinh(np.array([v, v[partners(FINE)]])[:draws])
    beyond = ((far < SUPPORT[law][0]) | (far > SUPPORT[law][1])).any(axis=0)
    far = far[:, beyond]
    with np.errstate(divide="ignore"):
        for_each_draw = np.log(LAWS[law].density(far) * np.hypot(1, far) * (high - low))
        log_weights = np.append(np.log(near_weights), for_each_draw.sum(axis=0) - log(FINE))
    return np.hstack([near, far]), log_weights


def log_terms(f: Function, law: str, draws: int, power: int) -> Array:
    """The logarithms of the terms whose sum is E|f|^power. Where f overflows there is no term."""
    w, log_weights = nodes_with_tails(law, draws)
    values = f(w)
    with np.errstate(all="ignore"):
        return np.where(np.isfinite(values), power * np.log(np.abs(values)) + log_weights, -np.inf)


def finiteness(f: Function, law: str, draws: int, power: int) -> Finiteness:
    """Whether E|f|^power is finite, and if so whether `nodes_with_tails` reach all of it."""
    terms = log_terms(f, law, draws, power)
    largest_at = nodes_with_tails(law, draws)[0][:, terms.argmax()]
    # Beside a pole, |f| grows as distance^(−a), and its power has an integral only if power·a < 1.
    for draw in range(draws):
        if power * _pole_order(f, law, largest_at, draw) > 0.99:
            return "infinite"
    answer: Finiteness = "finite"
    for direction in product((-1, 0, 1), repeat=draws):
        profile = _tail_profile(f, law, direction, power)
        if len(profile) < 4:
            continue
        negligible = max(terms[:FINE].max() + log(0.01), profile.max() + log(1e-6))
        if profile[-1] <= negligible:
            continue
        quarter = len(profile) // 4
        last_rise = profile[-1] - profile[-1 - quarter]
        rise_before = profile[-1 - quarter] - profile[-1 - 2 * quarter]
        # Terms that neither fall nor bend downwards have no finite sum.
        if last_rise > -0.1 and last_rise > rise_before - 1:
            return "infinite"
        answer = "out of reach"
    return answer


def _tail_profile(f: Function, law: str, direction: tuple[int, ...], power: int) -> Array:
    """The logarithm of what each stretch of a ray adds to the moment, until f overflows.

    Each draw goes to −∞, stays at a typical value, or goes to +∞, as `direction` says.
    """
    ends = [sign > 0 for sign in direction if sign]
    if not ends or any(_REACH[law][upper] == SUPPORT[law][upper] for upper in ends):
        return np.empty(0)  # the law stops on that side
    share = np.linspace(0, 1, _STRETCHES * _POINTS_IN_A_STRETCH + 1)[1:]
    reach = _REACH[law][1]
    distance = reach**share if law == "student" else reach * share
    signs = np.array(direction)[:, None]
    w = np.where(signs == 0, _TYPICAL_DRAW, signs * distance)
    with np.errstate(all="ignore"):
        log_mass = np.log(LAWS[law].density(w) * np.abs(w)).sum(axis=0)
        terms = power * np.log(np.abs(f(w))) + log_mass
    profile = terms.reshape(_STRETCHES, -1).max(axis=1)
    overflowed = np.flatnonzero(~(profile < np.inf))
    return profile[: overflowed[0]] if len(overflowed) else profile


def _pole_order(f: Function, law: str, near: Array, draw: int) -> float:
    """Close in on the peak of |f| by moving one draw, and give the a of |f| ∝ distance^(−a)."""

    def size_at(places: Array) -> Array:
        w = np.repeat(near[:, None], len(places), axis=1)
        w[draw] = np.clip(places, *SUPPORT[law])
        return np.nan_to_num(np.abs(f(w)), posinf=np.inf)

    peak = float(near[draw])
    unit = float(np.hypot(1, peak))
    for width in 0.01 * unit / 32.0 ** np.arange(7):
        places = np.clip(peak + width * np.linspace(-1, 1, 65), *SUPPORT[law])
        peak = float(places[size_at(places).argmax()])
    sides = np.array([-unit, unit])
    sides = sides[(SUPPORT[law][0] < peak + 1e-6 * sides) & (peak + 1e-6 * sides < SUPPORT[law][1])]
    close = size_at(peak + 1e-9 * sides).max(initial=0)
    further = size_at(peak + 1e-6 * sides).max(initial=0)
    return log(close / further) / log(1e3) if close > further > 0 else 0.0
