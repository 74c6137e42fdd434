"""Adaptive filters that learn side by side, on NumPy or in the compiled kernel."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sgdviz.engine.study import Study
from sgdviz.maths.adaptive import RLS_DELTA, RULES, Update, adapt_one, step_many
from sgdviz.maths.arrays import Array
from sgdviz.maths.signals import covariance
from sgdviz.problems import compiled

LOADER = compiled.Loader("filter_kernel", "adapt")


@dataclass(frozen=True)
class Samples:
    """For each run, the z of step t is the L values that start at `first + t * stride`.

    A delay line is a signal stored backwards, with a stride of −1. Vectors that share nothing
    lie end to end, with a stride of L.
    """

    values: Array  # (runs, any length)
    first: int
    stride: int
    desired: Array  # (runs, steps)

    def between(self, start: int, stop: int) -> "Samples":
        desired = self.desired[:, start:stop].copy()
        return replace(self, first=self.first + start * self.stride, desired=desired)

    def newest(self) -> Array:
        """The first entry of each z, in the first run."""
        return self.values[0, self.first :: self.stride][: self.desired.shape[1]].copy()

    def vectors(self, taps: int) -> Array:
        """Every z, as (runs, steps, taps), without copying."""
        windows = sliding_window_view(self.values, taps, axis=1)
        return windows[:, self.first :: self.stride][:, : self.desired.shape[1]]


@dataclass(frozen=True)
class Truth:
    """What the excess cost uᵀRu is measured against, and after which of the samples."""

    target: Array
    correlation: float
    first: int = 0
    every: int = 1

    def excess(self, theta: Array) -> Array:
        u = theta - self.target
        return np.einsum("rl,rl->r", u @ covariance(self.correlation, len(self.target)), u)


class Filters:
    def __init__(self, rule: str, runs: int, taps: int, compute: str) -> None:
        self.theta = np.zeros((runs, taps))
        size = taps if rule == "rls" else 0
        self.p = np.tile(np.eye(size) / RLS_DELTA, (runs, 1, 1))
        self._wants_kernel = compute == "compiled" and compiled.installed()

    def studies(self) -> list[Study[Any]]:
        """The loading of the kernel, which has to finish before the first step."""
        return [LOADER.study] if self._wants_kernel else []

    def adapt(
        self, update: Update, samples: Samples, truth: Truth | None = None
    ) -> tuple[Array, Array]:
        """The errors and, given the truth, the excess after each step that it names.

        Both are (steps, runs). They are shorter than the samples if the next step would blow up.
        """
        runs, steps = samples.desired.shape
        errors = np.empty((steps, runs))
        excess = np.empty((steps if truth else 0, runs))
        if any(study.finish() for study in self.studies()):
            taken = self._in_kernel(update, samples, truth, errors, excess)
        else:
            taken = self._in_numpy(update, samples, truth, errors, excess)
        return errors[:taken], excess[:taken]

    def _in_numpy(
        self, update: Update, samples: Samples, truth: Truth | None, errors: Array, excess: Array
    ) -> int:
        z = samples.vectors(self.theta.shape[1])
        if truth is None:
            y = samples.desired[0]
            return adapt_one(update, self.theta[0], self.p[0], z[0], y, errors[:, 0])
        for t in range(len(errors)):
            e = step_many(update, self.theta, self.p, z[:, t], samples.desired[:, t])
            if e is None:
                return t
            errors[t] = e
            if t >= truth.first and (t - truth.first) % truth.every == 0:
                excess[t] = truth.excess(self.theta)
        return len(errors)

    def _in_kernel(
        self, update: Update, samples: Samples, truth: Truth | None, errors: Array, excess: Array
    ) -> int:
        assert LOADER.kernel is not None
        theta = self.theta.copy()
        p = self.p.copy()
        taken = LOADER.kernel.adapt(
            RULES.index(update.rule),
            update.eta,
            update.forgetting,
            update.leakage,
            update.largest_error,
            theta,
            p,
            samples.values,
            samples.first,
            samples.stride,
            samples.desired,
            truth.target if truth else np.empty(0),
            truth.correlation if truth else 0.0,
            truth.first if truth else -1,
            truth.every if truth else 1,
            errors,
            excess,
        )
        if taken < samples.desired.shape[1]:  # again, so that all runs stop at the same step
            return self._in_kernel(update, samples.between(0, taken), truth, errors, excess)
        self.theta = theta
        self.p = p
        return taken
