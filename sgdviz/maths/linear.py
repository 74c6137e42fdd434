"""The linear model y = θ*ᵀz + w, z ~ N(0, R), and the floors that theory predicts on it.

Everything is written along R's eigenvectors, where R = diag(λ). With u = θ − θ*, the excess cost
is g(θ) − g(θ*) = Σ λᵢuᵢ², and ζ is its mean over runs.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.bisection import bisect
from sgdviz.maths.gains import gains, gains_near, has_finite_power
from sgdviz.maths.response import Response, response
from sgdviz.maths.rules import Rule

Kind = Literal["exact", "approximate", "small-step"]


@dataclass(frozen=True)
class Model:
    eigenvalues: tuple[float, ...]
    noise: str = "gaussian"
    noise_std: float = 0.5
    batch: int = 1
    drift: float = 0.0  # q: the variance that each weight of θ* gains in a step
    intercept: bool = False  # whether the last input is the constant 1, with eigenvalue 1

    @property
    def lam(self) -> Array:
        return np.array(self.eigenvalues)

    def response(self, rule: Rule) -> Response:
        return response(rule, self.eigenvalues, self.intercept)


@dataclass(frozen=True)
class Prediction:
    """A value with its kind, or the reason why none applies."""

    value: float | None
    kind: Kind | None = None
    reason: str = ""


def eigenvectors(weights: int, degrees: float) -> Array:
    """R's eigenvectors as columns: the axes, with the first two turned anticlockwise."""
    axes = np.eye(weights)
    if weights > 1:
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        axes[:2, :2] = [[cos, -sin], [sin, cos]]
    return axes


def lms_floor(model: Model, eta: float) -> float:
    """ζ∞ for LMS, exactly, under any noise law. Infinite past the mean-square limit."""
    feedback, lag = feedback_and_lag(model, eta)
    return (model.noise_std**2 * feedback + lag) / (1 - feedback) if feedback < 1 else np.inf


def feedback_and_lag(model: Model, eta: float, beta: float = 0.0) -> tuple[float, float]:
    """The S and D of ζ∞ = S(σ² + ζ∞) + D, for LMS with a heavy ball of β.

    A share S of the error's variance σ² + ζ comes back as excess. D is the lag behind θ*'s drift.
    """
    g = 2 * eta * model.lam
    room = model.batch * (1 - beta) * (2 - g / (1 + beta)) - g
    if (room <= 0).any():
        return np.inf, np.inf
    drift = model.drift * ((1 - beta) ** 2 + 2 * beta * g / (1 + beta))
    return float((g / room).sum()), float((model.batch * drift / (2 * eta * room)).sum())


def exact_floor(model: Model, rule: Rule, eta: float) -> float:
    """ζ∞ for any rule that is linear in e. For plain LMS this is `lms_floor`."""
    square = exact_squares(model, rule, eta)
    return np.inf if square is None else float(model.lam @ square)


def exact_squares(model: Model, rule: Rule, eta: float) -> Array | None:
    """Each E[uᵢ²] at the floor, or None past the mean-square limit.

    Each weight is a damped oscillator, u′ = (1 + β − g)u − βu_before + gradient noise. Its noise
    gain is the variance of u that noise of variance 1 would give. The gradient noise in turn grows
    with the variances of all the weights, so they are solved for together.
    """
    known = model.response(rule)
    beta = rule.momentum
    g = eta * known.pull
    if (g >= 2 * (1 + beta)).any():
        return None
    noise_gain = (1 + beta) / ((1 - beta) * g * (2 * (1 + beta) - g))
    feedback = noise_gain[:, None] * eta**2 * known.scatter / model.batch
    gradient_noise = eta**2 * model.noise_std**2 * known.kick / model.batch
    lag = model.drift * ((1 - beta) ** 2 + 2 * beta * g / (1 + beta))
    sources = np.column_stack([noise_gain * (gradient_noise + lag), np.ones(len(g))])
    try:
        square, for_unit_source = np.linalg.solve(np.eye(len(g)) - feedback, sources).T
    except np.linalg.LinAlgError:  # exactly at the limit
        return None
    # The feedback dies out just when a positive source gives a positive solution.
    return square if (for_unit_source > 0).all() else None


def floor_given(model: Model, eta: float, a: float, c: float) -> float:
    """The fixed point of K ← K − ηa(RK + KR) + η²(cR + (b − 1)a²RKR)/b + qI, for fixed a and c."""
    lam, b = model.lam, model.batch
    d = 2 - eta * a * lam * (1 - 1 / b)
    if not a > 0 or (d <= 0).any():
        return np.inf
    return float(((eta**2 * c * lam / b + model.drift) / (eta * a * d)).sum())


@lru_cache(maxsize=64)
def approximate_floor(model: Model, rule: Rule, eta: float) -> float:
    """The smallest ζ that reproduces itself when the error is taken as w + N(0, ζ)."""

    def shortfall(excess: float) -> float:
        """Between −1 and 1, and positive while the floor that this ζ leads to is above it."""
        a, c = gains_near(rule.psi, model.noise, model.noise_std, excess)
        implied = floor_given(model, eta, a, c)
        return (implied - excess) / (implied + excess) if np.isfinite(implied) else 1.0

    small = small_step_floor(model, rule, eta).value or 0.0
    high = small / 16
    if not (high and shortfall(high) > 0):
        high = 2.0**-60 * (min(high, 1.0) or 1.0)  # far below any floor that the noise could make
    if not high > 0 or shortfall(high) <= 0:
        return 0.0
    while shortfall(high) > 0:
        high *= 2
        if high > 1e12 * max(small, 1.0):
            return np.inf
    return bisect(shortfall, high / 2, high, 1e-12 * high)


@lru_cache(maxsize=64)
def _has_finite_power(model: Model, rule: Rule) -> bool:
    """Whether E[ψ(w)²] < ∞, which every prediction assumes."""
    return rule.linear or has_finite_power(rule.psi, model.noise, model.noise_std)


def small_step_floor(model: Model, rule: Rule, eta: float) -> Prediction:
    """The lecture's law, ζ ≈ η E[ψ²] tr R / (2b E[ψ′]), plus the lag behind a drifting θ*.

    A heavy ball acts like a step of η/(1 − β).
    """
    pull, kick = pull_and_kick(model, rule)
    if not ((pull > 0).all() and np.isfinite(kick).all() and _has_finite_power(model, rule)):
        return Prediction(None, reason="The law needs E[ψ′(w)] > 0 and a finite E[ψ(w)²].")
    step = eta / (1 - rule.momentum)
    square = (step * kick / model.batch + model.drift / step) / (2 * pull)
    return Prediction(float(model.lam @ square), "small-step")


def pull_and_kick(model: Model, rule: Rule) -> tuple[Array, Array]:
    """At θ*, for each weight: the slope of a sample's mean term, and that term's variance."""
    if rule.linear:
        known = model.response(rule)
        return known.pull, model.noise_std**2 * known.kick
    a, c = gains(rule.psi, model.noise, model.noise_std)
    return a * model.lam, c * model.lam


def floor(model: Model, rule: Rule, eta: float) -> Prediction:
    """The best prediction of ζ∞ for this rule."""
    if not _has_finite_power(model, rule):
        return Prediction(None, reason="The theory needs a finite E[ψ(w)²], and here it is not.")
    if rule.linear:
        value = exact_floor(model, rule, eta)
        reason = "At this step size the mean square grows without bound."
    else:
        value = approximate_floor(model, rule, eta)
        reason = "The approximate formula finds no level at which this ψ's pull balances its noise."
    if not np.isfinite(value):
        return Prediction(None, reason=reason)
    return Prediction(value, "exact" if rule.linear else "approximate")
