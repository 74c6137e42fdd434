"""The linear model y = θ*ᵀz + w, z ~ N(0, R), and the floors that theory predicts on it.

Everything is written along R's eigenvectors, where R = diag(λ). With u = θ − θ*, the excess cost
is g(θ) − g(θ*) = Σ λᵢuᵢ², and ζ is its mean over runs.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.gains import gains, gains_near
from sgdviz.maths.rules import LMS, Rule

Kind = Literal["exact", "approximate", "small-step"]


@dataclass(frozen=True)
class Model:
    eigenvalues: tuple[float, ...]
    noise: str = "gaussian"
    noise_std: float = 0.5
    batch: int = 1
    drift: float = 0.0  # q: the variance that each weight of θ* gains in a step

    @property
    def lam(self) -> Array:
        return np.array(self.eigenvalues)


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
    mu, lam, b = 2 * eta, model.lam, model.batch
    d = 2 - mu * lam * (1 + 1 / b)
    if (d <= 0).any():
        return np.inf
    feedback = float((mu * lam / (b * d)).sum())
    lag = float((model.drift / (mu * d)).sum())
    return (model.noise_std**2 * feedback + lag) / (1 - feedback) if feedback < 1 else np.inf


def _floor_given(model: Model, eta: float, a: float, c: float) -> float:
    """The fixed point of K ← K − ηa(RK + KR) + η²(cR + (b − 1)a²RKR)/b + qI, for fixed a and c."""
    lam, b = model.lam, model.batch
    d = 2 - eta * a * lam * (1 - 1 / b)
    if not a > 0 or (d <= 0).any():
        return np.inf
    return float(((eta**2 * c * lam / b + model.drift) / (eta * a * d)).sum())


def approximate_floor(model: Model, rule: Rule, eta: float) -> float:
    """The smallest ζ that reproduces itself when the error is taken as w + N(0, ζ)."""

    def too_low(excess: float) -> bool:
        a, c = gains_near(rule.psi, model.noise, model.noise_std, excess)
        return not _floor_given(model, eta, a, c) <= excess

    high = 2.0**-60
    if not too_low(high):
        return 0.0
    while too_low(high):
        high *= 4
        if high > 1e12:
            return np.inf
    low = high / 4
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if too_low(middle) else (low, middle)
    return high


def small_step_floor(model: Model, rule: Rule, eta: float) -> Prediction:
    """The lecture's law, ζ ≈ η E[ψ²] tr R / (2b E[ψ′]), plus the lag behind a drifting θ*."""
    if rule.normalised or rule.momentum:
        return Prediction(None, reason="This rule is not of the form θ ← θ + ηψ(e)z.")
    variance = model.noise_std**2
    a, c = (2.0, 4 * variance) if rule == LMS else gains(rule.psi, model.noise, model.noise_std)
    if not (a > 0 and np.isfinite(c)):
        return Prediction(None, reason="The law needs E[ψ′(w)] > 0 and a finite E[ψ(w)²].")
    noise = eta * c * model.lam.sum() / (2 * a * model.batch)
    lag = model.drift * len(model.eigenvalues) / (2 * eta * a)
    return Prediction(float(noise + lag), "small-step")


def floor(model: Model, rule: Rule, eta: float) -> Prediction:
    """The best prediction of ζ∞ for this rule."""
    if rule.normalised or rule.momentum:
        return Prediction(None, reason="This rule is not of the form θ ← θ + ηψ(e)z.")
    exact = rule == LMS
    value = lms_floor(model, eta) if exact else approximate_floor(model, rule, eta)
    if not np.isfinite(value):
        return Prediction(None, reason="At this step size the mean square grows without bound.")
    return Prediction(value, "exact" if exact else "approximate")
