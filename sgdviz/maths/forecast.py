"""How the cloud of runs moves: its mean and second moments, any number of steps ahead.

With u = θ − θ* along R's eigenvectors, m = E[u] and K = E[uuᵀ]. For LMS, with μ = 2η, exactly

    m ← (I − μR)m
    K ← K − μ(RK + KR) + μ²[(1 + 1/b)RKR + (tr RK + σ²)R/b] + qI

and for another ψ, approximately, with a = E[ψ′(e)] and c = E[ψ(e)²],

    m ← (I − ηaR)m
    K ← K − ηa(RK + KR) + η²[(1 − 1/b)a²RKR + cR/b] + qI

Both are linear while a and c stay fixed, so many steps can be taken at once.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.gains import gains_near
from sgdviz.maths.linear import Model
from sgdviz.maths.rules import LMS, Rule

SETTLED = 1e-3  # the share of the floor that may be left of the transient
HORIZON = 10**9


@dataclass(frozen=True)
class Moments:
    """The last axis is the weights; any before it is time."""

    mean: Array  # m
    square: Array  # the diagonal of K
    cross: Array  # K₁₂, the one other entry that a picture of the plane needs; last axis 1

    @staticmethod
    def at_point(u: Array) -> "Moments":
        return Moments(u, u * u, _pair(u))

    def shifted(self, by: Array) -> "Moments":
        """The same cloud, moved."""
        m = self.mean + by
        return Moments(
            m, self.square - self.mean**2 + m**2, self.cross - _pair(self.mean) + _pair(m)
        )

    def variance(self) -> Array:
        return np.maximum(self.square - self.mean**2, 0)

    def covariance(self) -> Array:
        """Between the first two weights."""
        return (self.cross - _pair(self.mean))[..., 0]


def _pair(x: Array) -> Array:
    return x[..., :1] * x[..., 1:2] if x.shape[-1] > 1 else 0 * x


def _repeat(x: Array, factor: Array, source: Array, n: Array) -> Array:
    """x ← factor · x + source, n times."""
    power = factor**n
    total = np.where(factor == 1, n, (1 - power) / np.where(factor == 1, 1, 1 - factor))
    return power * x + total * source


def _shrink(g: Array, spread: float) -> tuple[Array, Array]:
    """The factors on Kᵢᵢ and K₁₂ in K − (GK + KG) + spread · GKG, for G = diag(g)."""
    return 1 - 2 * g + spread * g * g, 1 - g[..., :2].sum(-1, keepdims=True) + spread * _pair(g)


class Forecast(ABC):
    lam: Array

    @abstractmethod
    def after(self, steps: Array | int) -> Moments: ...

    def excess(self, steps: Array | int) -> Array:
        """ζ = tr RK."""
        return self.after(steps).square @ self.lam

    def settling_time(self) -> int | None:
        """The steps until what is left of the transient, in every direction, is negligible."""
        steps = np.unique(np.geomspace(1, HORIZON, 700).astype(int)) - 1
        with np.errstate(all="ignore"):
            square = self.after(steps).square
            settled = np.abs(square - square[-1]) @ self.lam <= SETTLED * (square[-1] @ self.lam)
        if not (settled[-30:].all() and square[-1] @ self.lam > 0):
            return None
        return int(steps[np.flatnonzero(~settled).max(initial=-1) + 1])


class ExactForecast(Forecast):
    def __init__(self, model: Model, eta: float, start: Moments) -> None:
        self.lam, self.start = model.lam, start
        self.g = 2 * eta * self.lam
        own, self.cross_factor = _shrink(self.g, 1 + 1 / model.batch)
        # The diagonal of K obeys k ← Fk + source, and F is symmetric.
        coupling = np.outer(self.g, self.g) / model.batch
        self.factors, self.modes = np.linalg.eigh(np.diag(own) + coupling)
        self.source = 2 * eta * self.g * model.noise_std**2 / model.batch + model.drift

    def after(self, steps: Array | int) -> Moments:
        n, start, modes = np.asarray(steps, float)[..., None], self.start, self.modes
        with np.errstate(over="ignore", invalid="ignore"):
            square = _repeat(start.square @ modes, self.factors, self.source @ modes, n) @ modes.T
            mean = start.mean * (1 - self.g) ** n
            return Moments(
                mean, np.where(n == 0, start.square, square), start.cross * self.cross_factor**n
            )


class ApproximateForecast(Forecast):
    """Holds a and c fixed over stretches in which ζ moves by a few percent at most."""

    def __init__(self, model: Model, rule: Rule, eta: float, start: Moments) -> None:
        self.lam, self.model, self.eta = model.lam, model, eta
        stretches = []
        step, length, now = 0, 1, start
        with np.errstate(all="ignore"):
            while step < HORIZON and len(stretches) < 3000:
                excess = float(now.square @ self.lam)
                if not 0 <= excess < 1e100:
                    break
                a, c = gains_near(rule.psi, model.noise, model.noise_std, excess)
                while True:
                    then = self._leap(now, np.array([a]), np.array([c]), np.array([length]))
                    change = np.abs(then.square - now.square) @ self.lam
                    if length == 1 or change <= 0.04 * excess:
                        break
                    length //= 2
                stretches.append((step, now.mean, now.square, now.cross, [a], [c]))
                step, now = step + length, then
                length *= 2 if change <= 0.02 * excess else 1
        stretches.append((step, now.mean, now.square, now.cross, [np.nan], [np.nan]))
        self.stretches = [np.array(column) for column in zip(*stretches, strict=True)]

    def _leap(self, now: Moments, a: Array, c: Array, n: Array) -> Moments:
        g = self.eta * a * self.lam
        own, cross = _shrink(g, 1 - 1 / self.model.batch)
        source = self.eta**2 * c * self.lam / self.model.batch + self.model.drift
        return Moments(
            now.mean * (1 - g) ** n, _repeat(now.square, own, source, n), now.cross * cross**n
        )

    def after(self, steps: Array | int) -> Moments:
        which = np.searchsorted(self.stretches[0], steps, side="right") - 1
        first, mean, square, cross, a, c = (column[which] for column in self.stretches)
        with np.errstate(all="ignore"):
            return self._leap(Moments(mean, square, cross), a, c, (steps - first)[..., None])


def forecast(model: Model, rule: Rule, eta: float, start: Moments) -> Forecast | None:
    """The best forecast for this rule, or None where there is none."""
    if rule.normalised or rule.momentum:
        return None
    if rule == LMS:
        return ExactForecast(model, eta, start)
    return ApproximateForecast(model, rule, eta, start)
