"""A signal that grows as a run goes on, and that is cheap to copy for a checkpoint."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.maths.arrays import Array

_BLOCK = 4096


@dataclass(frozen=True)
class Trace:
    """Samples `start` to `stop` of a signal, in pieces that never change."""

    start: int
    pieces: tuple[Array, ...]

    @property
    def stop(self) -> int:
        return self.start + sum(map(len, self.pieces))

    def between(self, start: int, stop: int, every: int = 1) -> Array:
        """Those of the samples that it has, and whose numbers are multiples of `every`."""
        parts = []
        at = self.start
        for piece in self.pieces:
            if at < stop and at + len(piece) > start:
                first = max(start, at)
                parts.append(piece[first + -first % every - at : stop - at : every])
            at += len(piece)
        if len(parts) == 1:  # a whole recording is too long to copy for each frame
            return parts[0]
        return np.concatenate([np.empty(0), *parts])


class Tape:
    """Adding makes a new last piece and changes no old one, so copies can share them all."""

    def __init__(self, keeps: int | None = None) -> None:
        """`keeps` is how many of the newest samples must be kept. None is all."""
        self._keeps = keeps
        self.trace = Trace(0, (np.empty(0),))

    def __deepcopy__(self, memo: dict[int, Any]) -> "Tape":
        return copy(self)

    def add(self, samples: Array) -> None:
        *pieces, last = self.trace.pieces
        last = np.concatenate([last, samples])
        while len(last) >= _BLOCK:
            pieces.append(last[:_BLOCK])
            last = last[_BLOCK:]
        dropped = 0 if self._keeps is None else max(len(pieces) - self._keeps // _BLOCK, 0)
        self.trace = Trace(self.trace.start + dropped * _BLOCK, (*pieces[dropped:], last))
