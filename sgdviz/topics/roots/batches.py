"""Every run's own batch of samples. Arrays are (components, runs, samples)."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from sgdviz.engine.streams import generator
from sgdviz.engine.study import Study
from sgdviz.maths.arrays import Array
from sgdviz.maths.root_problems import Mean, Problem, Spiral

FOLLOWED = 8  # the runs that are drawn one by one
PIECE = 60_000  # values of H to work on at once


def _draw(problem: Problem, runs: int, samples: int, seed: int, first_run: int) -> Array:
    x = problem.draw(generator(seed, "batches", first_run), (runs, samples))
    # Where H is linear in x, a batch's mean gives the same Ĝ as all its samples.
    return x.mean(axis=-1, keepdims=True) if isinstance(problem, Mean | Spiral) else x


@lru_cache(maxsize=4)
def followed_batches(problem: Problem, samples: int, seed: int) -> Array:
    """The first runs' batches, which are the same however many runs there are."""
    return _draw(problem, FOLLOWED, samples, seed, 0)


def _draw_all(problem: Problem, runs: int, samples: int, seed: int) -> Iterator[Array | None]:
    followed = followed_batches(problem, samples, seed)
    at_once = max(2 * PIECE // samples, 1)
    x = np.empty((len(followed), runs, followed.shape[2]))
    x[:, :FOLLOWED] = followed[:, :runs]
    for first in range(FOLLOWED, runs, at_once):
        count = min(at_once, runs - first)
        x[:, first : first + count] = _draw(problem, count, samples, seed, first)
        yield None
    yield x


@lru_cache(maxsize=2)  # they can be large, so fewer are kept than of other studies
def all_batches(problem: Problem, runs: int, samples: int, seed: int) -> Study[Array]:
    return Study(lambda: _draw_all(problem, runs, samples, seed))


def sample_G(problem: Problem, x: Array, runs: Array, theta: Array) -> Array:
    """Ĝ of the listed runs, each at its own θ, in pieces that fit the processor's cache."""
    size = max(PIECE // x.shape[2], 1)
    pieces = [slice(first, first + size) for first in range(0, len(runs), size)]
    return np.hstack([problem.sample_G(x.take(runs[at], axis=1), theta[:, at]) for at in pieces])
