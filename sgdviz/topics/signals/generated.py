"""The endless input and noise of many runs, for identifying an unknown filter."""

from copy import copy
from typing import Any

import numpy as np

from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.signals import autoregression, covariance
from sgdviz.problems.filters import Samples
from sgdviz.topics.signals.settings import SignalsSettings


class Generated:
    """Made in blocks of a fixed length, in order. A delay line starts already full of signal."""

    def __init__(self, s: SignalsSettings) -> None:
        width = s.runs * s.taps if s.independent else s.runs
        self.length = int(np.clip(2**15 // width, 128, 2**14))
        self._number = 0
        rng = generator(s.seed, "past")
        first = rng.standard_normal(s.runs)
        self._past = autoregression(s.correlation, first, rng.standard_normal((s.runs, s.taps)))
        self._next_past = self._past
        self._block: tuple[object, Samples] | None = None
        self.noise = np.empty(0)  # that in the block last asked for, as (steps, runs)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Generated":
        """A checkpoint leaves out the block, which can be made again."""
        other = copy(self)
        other._past = self._past.copy()
        other._block = None
        other.noise = np.empty(0)
        memo[id(self._past)] = other._past
        return other

    def block(self, s: SignalsSettings, step: int) -> tuple[int, Samples]:
        """The block that holds this step, and the step's place in it."""
        number, offset = divmod(step, self.length)
        while self._number < number:
            self._samples(s)
            self._number += 1
            self._past = self._next_past
        return offset, self._samples(s)

    def _samples(self, s: SignalsSettings) -> Samples:
        key = (self._number, s.target, s.noise_std)
        if self._block is None or self._block[0] != key:
            self._block = (key, self._make(s))
        return self._block[1]

    def _make(self, s: SignalsSettings) -> Samples:
        rng = generator(s.seed, "signals", self._number)
        shape = (s.runs, self.length)
        self.noise = s.noise_std * rng.standard_normal((self.length, s.runs))
        noise = self.noise.T
        target = s.unknown_filter()
        if s.independent:
            root = np.linalg.cholesky(covariance(s.correlation, s.taps))
            z = rng.standard_normal((s.runs * self.length, s.taps)) @ root.T
            return Samples(z.reshape(s.runs, -1), 0, s.taps, (z @ target).reshape(shape) + noise)
        new = autoregression(s.correlation, self._past[:, -1], rng.standard_normal(shape))
        x = np.hstack([self._past, new])
        self._next_past = x[:, -s.taps :].copy()
        return Samples(x[:, ::-1].copy(), self.length - 1, -1, _output(x, target) + noise)


def _output(x: Array, target: Array) -> Array:
    """θ*ᵀz for each row, whose first L samples lie before the block."""
    joined = np.convolve(x.ravel(), target)[: x.size]
    return joined.reshape(x.shape)[:, len(target) :]
