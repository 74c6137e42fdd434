"""Where the tracked method of `composite` comes to rest, and how long it takes.

When η is small beside γ, θ hardly moves while A and B settle. It then follows the mean direction,
and rests where that is zero. This is not θ*, for two reasons:

- Once updated, A and B hold a share γ of the very sample that ∇h is taken at, so the two factors
  are correlated. Using A and B from before their update removes this.
- A and B are noisy, and E ∂R(A, B) is not ∂R(E A, E B) unless ∂R is linear. With a single h this
  only rescales the step, but with two it shifts the balance between them.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.composite import Problem, Rms

SETTLED = 2e-3  # the share of ‖θ*‖ that may be left of the transient
NUDGE = 0.03  # for slopes by differences; wide enough to span the quadrature's nodes


@dataclass(frozen=True)
class Rest:
    """A resting point, or the reason why there is none."""

    theta: Array | None
    rate: float = 0.0  # in the slowest direction, the distance to it shrinks by η × rate a step
    reason: str = ""


def _slopes(problem: Problem, theta: Array, gamma: float, lagged: bool) -> tuple[Array, Array]:
    """The mean direction and its Jacobian."""
    here = problem.mean_direction(theta, gamma, lagged)
    nudged = [
        problem.mean_direction(at, gamma, lagged) for at in theta + NUDGE * np.eye(len(theta))
    ]
    return here, (np.array(nudged) - here).T / NUDGE


@lru_cache(maxsize=512)
def resting_point(problem: Problem, gamma: float, lagged: bool) -> Rest:
    """The root of the mean direction, by Newton's method."""
    theta = problem.optimum
    naive = gamma == 1 and not lagged
    if gamma == 1 and lagged and isinstance(problem, Rms):
        return Rest(None, reason="The step divides by one past |θ − x|, and so has no mean.")
    if naive:
        if problem.naive_limit is None:
            return Rest(None, reason="One sample has no variance, so the plug-in sees no risk.")
        theta = problem.naive_limit
    for _ in range(8):
        direction, jacobian = _slopes(problem, theta, gamma, lagged)
        move = np.linalg.lstsq(jacobian, direction)[0]
        if naive or np.abs(move).max() < 2e-5:
            break
        theta = theta - move
    return Rest(theta, float(np.linalg.eigvals(jacobian).real.min()))


def settling_time(
    problem: Problem, start: Array, eta: float, gamma: float, lagged: bool
) -> int | None:
    """About how many steps the mean needs, from `start`, to come to rest."""
    rest = resting_point(problem, gamma, lagged)
    if rest.theta is None or not rest.rate > 0:
        return None
    gap = start - rest.theta
    near = SETTLED * np.linalg.norm(problem.optimum)
    time = np.log(max(np.linalg.norm(gap) / near, 20)) / rest.rate
    if np.linalg.norm(gap) > 100 * near:  # far away, the pull may be weaker than in proportion
        rate_there = problem.mean_direction(start, gamma, lagged) @ gap / (gap @ gap)
        time += 1.5 * max(1 / rate_there - 1 / rest.rate, 0)
    steps = time / eta + 20 / gamma  # A and B must catch up too, while θ leads them on
    return round(steps) if steps < 1e9 else None


def relative(problem: Problem, theta: Array) -> Array:
    """The part of θ − θ* that lies along θ*, as a share of θ*."""
    return problem.optimum @ theta / (problem.optimum @ problem.optimum) - 1
