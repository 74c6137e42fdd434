"""The scatter that is predicted round each minimum, or the reason why none is."""

from dataclasses import dataclass
from math import log

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.near_minimum import batch_law, small_step, with_momentum
from sgdviz.topics.landscape.settings import LandscapeSettings
from sgdviz.topics.landscape.terrain import Minimum

WITH_VELOCITY = ("momentum", "nesterov")
ADAPTIVE = {"rmsprop": "RMSprop", "adam": "Adam"}


@dataclass(frozen=True)
class Scatter:
    covariance: Array | None = None
    reason: str = ""  # why there is none


def predicts_density(s: LandscapeSettings, is_random: bool) -> bool:
    return len(s.start) == 1 and s.optimizer == "sgd" and is_random


def speed_up(s: LandscapeSettings) -> float:
    """A steady gradient builds a velocity this many times as large."""
    return 1 / (1 - s.beta) if s.optimizer in WITH_VELOCITY else 1.0


def cooling(s: LandscapeSettings, t: int) -> float:
    """The share by which the step size is falling at each step."""
    if s.schedule == "inverse":
        return 1 / (t + s.decay)
    return 1 - s.step_at(t + 1) / s.step_at(t) if s.schedule == "cosine" else 0.0


def scatter(s: LandscapeSettings, minimum: Minimum, t: int, averaged: bool) -> Scatter:
    """Of θ at step t, or of its average up to then, among runs that stay near this minimum."""
    if s.optimizer in ADAPTIVE:
        name = ADAPTIVE[s.optimizer]
        return Scatter(reason=f"{name} scales each step by past gradients, so it is not linear.")
    if s.optimizer == "gd" or not minimum.noise.any():
        return Scatter(reason="The gradient has no noise at the minimum, so nothing scatters.")
    if minimum.kind != "smooth":
        return Scatter(reason="The formula needs a positive, finite curvature at the minimum.")
    if not np.isfinite(minimum.noise).all():
        return Scatter(reason="The gradient has no finite variance at the minimum.")
    if s.step_at(t) < 1e-100:
        return Scatter(reason="The step size has reached 0, so the runs are frozen where they are.")
    of_iterates = _of_iterates(s, minimum, t)
    if not averaged or of_iterates.covariance is None:
        return of_iterates
    if s.schedule != "constant":
        return Scatter(reason="The batch law for the average is derived for a constant step.")
    if t == 0:
        return Scatter(reason="There is nothing to average yet.")
    return Scatter(batch_law(minimum.hessian, minimum.noise) / (s.batch_size * t))


def _of_iterates(s: LandscapeSettings, minimum: Minimum, t: int) -> Scatter:
    hessian, S, eta = minimum.hessian, minimum.noise / s.batch_size, s.step_at(t)
    lam = np.linalg.eigvalsh(hessian)
    unstable = Scatter(reason="The step is too large for this minimum, which throws runs out.")
    if s.optimizer in WITH_VELOCITY:
        steady = with_momentum(hessian, S, eta, s.beta, s.optimizer == "nesterov")
        if steady is None:
            return unstable
        if s.schedule in ("constant", "steps"):
            return Scatter(steady)
    elif eta * lam[-1] >= 2:
        return unstable
    eta *= speed_up(s)
    if s.schedule == "cosine" and cooling(s, t) > 0.4 * eta * lam[0]:
        return Scatter(reason="The step size now falls faster than the cloud can follow.")
    covariance = small_step(hessian, S, eta, cooling(s, t))
    if covariance is None:
        return Scatter(reason="Steps c/t need 2c × curvature > 1, and here c = ητ is too small.")
    return Scatter(covariance)


def has_settled(
    s: LandscapeSettings, minimum: Minimum, t: int, since: int, travelled: float
) -> bool:
    """Whether the scatter has forgotten step `since`. `travelled` sums the steps' η from there."""
    forgotten = 2 * np.linalg.eigvalsh(minimum.hessian)[0] * travelled * speed_up(s)
    if s.optimizer in WITH_VELOCITY:
        forgotten = min(forgotten, (1 - s.beta) * (t - since))
    if s.average:
        return bool(forgotten >= 60)  # the average forgets only as 1/t
    return bool(forgotten >= 4 + log(s.step_at(since) / s.step_at(t)))


def batch_excess(s: LandscapeSettings, minimum: Minimum) -> float:
    """t times the excess cost of the best fit to all the samples of t steps."""
    law = batch_law(minimum.hessian, minimum.noise)
    return float(np.trace(minimum.hessian @ law)) / (2 * s.batch_size)
