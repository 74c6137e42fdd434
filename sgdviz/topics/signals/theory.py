"""The independence theory, and the measurements that stand in for theory on a recording."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil, log

import numpy as np

from sgdviz.engine.shared import Shared
from sgdviz.maths import stability
from sgdviz.maths.adaptive import rls_excess
from sgdviz.maths.arrays import Array
from sgdviz.maths.forecast import SETTLED, Forecast, Moments, forecast
from sgdviz.maths.linear import Model, floor
from sgdviz.maths.rules import named_rule
from sgdviz.maths.signals import covariance, decibels, filtered, least_squares
from sgdviz.topics.signals.recordings import Recording
from sgdviz.topics.signals.settings import SignalsSettings

RLS_SAMPLES_A_TAP = 30  # before σ²L/n is judged: the next term is L/n of it
_FAINTEST_NOISE = 1e-10
_SHORTEST_MEMORY = 10  # samples a tap, for the floor of RLS


@lru_cache(maxsize=16)
def eigen(correlation: float, taps: int) -> tuple[Array, Array]:
    """The eigenvalues of the delay line's covariance, smallest first, and its eigenvectors."""
    values, vectors = np.linalg.eigh(covariance(correlation, taps))
    return values, vectors


class Theory(Shared):
    """What runs on independent vectors would do, from the last change onwards.

    `floor` is None where nothing levels off, and then `reason` says why.
    """

    def __init__(self, s: SignalsSettings, since: int, theta: Array) -> None:
        """`theta` is where the runs stand at step `since`."""
        lam, axes = eigen(s.correlation, s.taps)
        self.settings = s
        self.since = since
        self.model = Model(tuple(lam.tolist()), noise_std=s.noise_std)
        self.spread = float(lam[-1] / lam[0])
        u = (theta - s.unknown_filter()) @ axes
        self._start = Moments(u.mean(axis=0), (u * u).mean(axis=0), np.zeros(1))
        self.start_excess = float(self._start.square @ lam)
        self.rule = None if s.rule == "rls" else named_rule(s.rule, s.noise_std)
        self.limit = stability.step_limit(self.model, self.rule) if self.rule else None
        self.falls_for_ever = False  # as σ²L/n
        self.floor: float | None = None
        self.settled: int | None = None
        self.reason = ""
        self._forecast: Forecast | None = None
        if s.leakage:
            self.reason = "Leakage pulls the weights towards 0, which this theory leaves out."
        elif self.rule:
            self._predict_gradient_rule()
        else:
            self._predict_rls()
        if s.noise_std < _FAINTEST_NOISE and not self.reason:
            self.floor = self.settled = None
            self.falls_for_ever = False
            self.reason = "With no noise, the excess falls until only rounding is left."

    def _predict_gradient_rule(self) -> None:
        assert self.rule is not None
        eta = self.settings.step_size
        predicted = floor(self.model, self.rule, eta)
        self.floor = predicted.value
        self.reason = predicted.reason
        self._forecast = forecast(self.model, self.rule, eta, self._start)
        settling = self._forecast.settling_time() if self._forecast and self.floor else None
        self.settled = None if settling is None else self.since + settling

    def _predict_rls(self) -> None:
        s = self.settings
        if s.forgetting == 1 and self.since:
            self.reason = "RLS that forgets nothing still fits the samples from before the change."
        elif s.forgetting == 1:
            self.falls_for_ever = True
            self.settled = RLS_SAMPLES_A_TAP * s.taps
        elif (1 + s.forgetting) / (1 - s.forgetting) < _SHORTEST_MEMORY * s.taps:
            self.reason = f"The formula needs a memory of {_SHORTEST_MEMORY} samples for each tap."
        else:
            self.floor = float(rls_excess(s.noise_std, s.taps, s.forgetting, np.inf))
            # The past's share fades as λⁿ. It may begin far larger than that of the new samples.
            past = 1 + self.since * (1 - s.forgetting)
            fall = np.sqrt(max(self.start_excess / (self.floor or 1), 1) / SETTLED) * past
            self.settled = self.since + ceil(log(fall) / -log(s.forgetting))

    def excess(self, steps: Array) -> Array:
        """The predicted learning curve, or NaN where there is none."""
        s = self.settings
        if self._forecast:
            return self._forecast.excess(steps - self.since)
        if self.since == 0 and (self.floor or self.falls_for_ever):
            law = rls_excess(s.noise_std, s.taps, s.forgetting, np.maximum(steps, 1))
            return np.where(steps >= 2 * s.taps, law, np.nan)
        return np.full(len(steps), self.floor or np.nan)

    def level(self, step: int) -> float | None:
        """What the measurement is compared with at this step."""
        s = self.settings
        if self.falls_for_ever and step:
            return float(rls_excess(s.noise_std, s.taps, 1, step))
        return self.floor

    @cached_property
    def slowest(self) -> float | None:
        """The steps in which the slowest direction's mean error falls by a factor of e."""
        if not (self.rule and self.rule.linear) or self.settings.leakage:
            return None
        return 1 / (self.settings.step_size * float(self.model.response(self.rule).pull.min()))

    @cached_property
    def error_bars_hold(self) -> bool:
        eta = self.settings.step_size
        return self.rule is None or stability.error_bars_hold(self.model, self.rule, eta)


@dataclass(frozen=True)
class Reduction:
    """Mean powers over a stretch of steps: before the filter, and after it."""

    start: int
    stop: int
    before: float
    after: float

    @property
    def db(self) -> float | None:
        if not (self.before > 0 and self.after > 0):
            return None
        return float(decibels(self.before) - decibels(self.after))


def last_quarter(step: int) -> int:
    """The step at which the last quarter of a run begins."""
    return 3 * step // 4


def reduction(start: int, before: Array, after: Array) -> Reduction:
    count = max(len(before), 1)
    powers = (float(np.sum(signal**2)) / count for signal in (before, after))
    return Reduction(start, start + len(before), *powers)


@lru_cache(maxsize=8)
def best_fixed_filter(recording: Recording, taps: int, start: int, stop: int) -> Array:
    """The least-squares weights for a stretch, found with hindsight."""
    unwanted = recording.unwanted(recording.desired[start:stop], start)
    return least_squares(recording.delay_line(start, stop, taps), unwanted)


@lru_cache(maxsize=8)
def best_fixed_reduction(
    recording: Recording, taps: int, start: int, stop: int
) -> Reduction | None:
    """None for a stretch so short that a fixed filter could fit it whatever it held."""
    if stop - start < 2 * taps:
        return None
    unwanted = recording.unwanted(recording.desired[start:stop], start)
    theta = best_fixed_filter(recording, taps, start, stop)
    output = filtered(recording.delay_line(start, stop, taps), theta)
    return reduction(start, unwanted, unwanted - output)
