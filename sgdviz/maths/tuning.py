"""Choosing the step size: the one with the lowest floor, and the one with a given floor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import exp, inf, log, sqrt

from sgdviz.maths.bisection import bisect
from sgdviz.maths.gains import gains
from sgdviz.maths.linear import (
    Model,
    exact_floor,
    floor,
    floor_given,
    pull_and_kick,
    small_step_floor,
)
from sgdviz.maths.rules import LMS, Rule
from sgdviz.maths.stability import step_limit

SMALLEST = 1e-12  # as a share of the largest step


def lowest(floor_at: Callable[[float], float], low: float, high: float) -> float:
    """The bottom of a U-shaped floor, by golden-section search in log η."""
    golden = (sqrt(5) - 1) / 2
    while high > 1.0005 * low:
        left, right = high * (low / high) ** golden, low * (high / low) ** golden
        low, high = (low, right) if floor_at(left) <= floor_at(right) else (left, high)
    return sqrt(low * high)


def largest_step(model: Model, rule: Rule) -> float:
    """The mean-square limit, or for another ψ the step that pulls as hard as LMS at its limit."""
    if limit := step_limit(model, rule):
        return limit
    ratio = float(pull_and_kick(model, rule)[0][0] / (2 * model.lam[0]))
    return largest_step(model, LMS) / (ratio if 1e-100 < ratio < 1e100 else 1.0)


def best_step(model: Model, rule: Rule) -> float | None:
    """The η that best trades noise against lag. Without drift, smaller is always better."""
    if not model.drift:
        return None
    top = largest_step(model, rule)
    best = lowest(lambda eta: floor(model, rule, eta).value or inf, 1e-6 * top, top)
    return best if floor(model, rule, best).value else None


def step_for_floor(model: Model, rule: Rule, target: float) -> float | None:
    """The η whose predicted floor is the target, or None. Drift allows two: this is the faster."""
    floor_at: Callable[[float], float]
    high = step_limit(model, rule)
    if high is not None:
        floor_at = partial(exact_floor, model, rule)
    else:
        # At the wanted floor the error is w + N(0, target), which fixes a and c.
        a, c = gains(rule.psi, model.noise, model.noise_std, target)
        if not (0 < a < inf and 0 < c < inf):
            return None
        floor_at = partial(floor_given, model, a=a, c=c)
        high = 4 * a * model.batch * target / (c * float(model.lam.sum()))  # twice the small-step η

    def overshoot(log_eta: float) -> float:
        return floor_at(exp(log_eta)) - target

    low = lowest(floor_at, SMALLEST * high, high) if model.drift else SMALLEST * high
    if not floor_at(low) <= target:
        return None
    return exp(bisect(overshoot, log(low), log(1.001 * high), 1e-13))


def local_speed(model: Model, rule: Rule) -> float | None:
    """How fast the slowest weight closes in on θ*, against LMS, when their small floors are equal.

    For a plain ψ rule this is σ² E[ψ′(w)]² / E[ψ(w)²].
    """
    own, reference = rate_for_floor(model, rule), rate_for_floor(model, LMS)
    return own / reference if own and reference else None


def rate_for_floor(model: Model, rule: Rule) -> float | None:
    """The share of its error that the slowest weight loses in a step, for each unit of floor."""
    still = replace(model, drift=0.0)
    cost = small_step_floor(still, rule, 1 - rule.momentum).value
    return float(pull_and_kick(still, rule)[0].min()) / cost if cost else None
