"""Training sets, one for each run, drawn a few at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import Stream, generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.finite import SampleCosts
from sgdviz.maths.linear import Model
from sgdviz.maths.noise import LAWS, gaussian

PIECE = 150_000  # numbers drawn, or as much other work, between two yields
CANDIDATES = 11


@dataclass(frozen=True)
class TrainingSets(Shared):
    z: Array  # (sets, n, weights)
    w: Array  # (sets, n)
    costs: SampleCosts

    def picks(self, seed: int) -> Stream:
        """For every step, one sample of each set, with replacement."""
        sets, n = self.w.shape
        first = n * np.arange(sets)
        return Stream(seed, "picks", (sets,), lambda rng, shape: first + rng.integers(0, n, shape))

    def take(self, picked: Array) -> tuple[Array, Array]:
        """z (weights, sets) and w (sets) of the picked samples."""
        z = self.z.reshape(self.w.size, -1).take(picked, axis=0)
        return np.ascontiguousarray(z.T), self.w.take(picked)


def _put_a_typical_set_first(z: Array, w: Array, lam: Array, start: Array) -> None:
    """The first set is the one on show, and a freak would mislead. No mean is changed."""
    costs = SampleCosts.of(z, w, start)
    # The law of the excess is skewed, so its mean lies two thirds of the way up the ranks.
    first = len(w) * 6 // 10
    near_the_mean = np.argsort(lam @ costs.minimiser**2)[first : first + 3]
    flattest = costs.eigenvalues[0, near_the_mean]
    typical = near_the_mean[np.abs(flattest - lam.min()).argmin()]
    for part in (z, w):
        part[[0, typical]] = part[[typical, 0]]


def draw_sets(
    model: Model, n: int, sets: int, start: Array, seed: int, *keys: int
) -> Iterator[TrainingSets | None]:
    """Yields the first few sets at once, so that there is a picture, and at last all of them."""
    weights = len(model.eigenvalues)
    z, w = np.empty((sets, n, weights)), np.empty((sets, n))
    inputs = generator(seed, "training inputs", *keys)
    noise = generator(seed, "training noise", *keys)
    each = max(PIECE // (n * (weights + 1) + 10 * weights**2), 1)
    pieces = []
    for first in range(0, sets, each):
        part = slice(first, first + each)
        z[part] = np.sqrt(model.lam) * gaussian(inputs, z[part].shape)
        w[part] = model.noise_std * LAWS[model.noise].draw(noise, w[part].shape)
        if not first:
            _put_a_typical_set_first(z[part][:CANDIDATES], w[part][:CANDIDATES], model.lam, start)
        pieces.append(SampleCosts.of(z[part], w[part], start))
        yield None if first else TrainingSets(z[part], w[part], pieces[0])
    yield TrainingSets(z, w, SampleCosts.joined(pieces))
