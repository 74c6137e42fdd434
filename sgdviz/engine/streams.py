"""Random draws that depend on the seed, their purpose and the step, and on nothing else."""

from collections.abc import Callable
from math import prod
from typing import Any
from zlib import crc32

import numpy as np
from numpy.random import Generator

from sgdviz.maths.arrays import Array

Draw = Callable[[Generator, tuple[int, ...]], Array]


def generator(seed: int, purpose: str, *keys: int) -> Generator:
    """An independent generator for each seed, purpose and list of keys, such as a run's number."""
    sequence = np.random.SeedSequence(seed, spawn_key=(crc32(purpose.encode()), *keys))
    return Generator(np.random.SFC64(sequence))


def normal(rng: Generator, shape: tuple[int, ...]) -> Array:
    return rng.standard_normal(shape)


class Stream:
    """One array of `shape` for every step, drawn in blocks of a fixed size.

    Any step can be asked for in any order, so a stream has no state worth a checkpoint.
    """

    def __init__(
        self, seed: int, purpose: str, shape: tuple[int, ...], draw: Draw = normal
    ) -> None:
        self.seed, self.purpose, self.shape, self.draw = seed, purpose, shape, draw
        self.length = min(max(2**16 // max(prod(shape), 1), 1), 1024)
        self._index, self._block = -1, np.empty(0)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Stream":
        return Stream(self.seed, self.purpose, self.shape, self.draw)

    def at(self, step: int) -> Array:
        """The draws of that step. Do not change them in place."""
        index, offset = divmod(step, self.length)
        if index != self._index:
            rng = generator(self.seed, self.purpose, index)
            self._index, self._block = index, self.draw(rng, (self.length, *self.shape))
        return self._block[offset]
