"""A record of the samples that the first run has learnt from, so that a tab can draw them."""

from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array

_ROWS, _MOST_THROWN = 1024, 100

_Row = tuple[float, ...]  # step, y, e, whether it is an outlier, and z


@dataclass(frozen=True)
class SeenSamples:
    """Each field has a row for each sample, the oldest first. Of a batch, this is the first."""

    step: Array  # the step that the sample led to
    z: Array
    y: Array
    e: Array
    is_outlier: Array

    def table(self) -> Table:
        inputs = {f"z_{i}": column for i, column in enumerate(self.z.T, start=1)}
        outlier = self.is_outlier.astype(int)
        return {"step": self.step, **inputs, "y": self.y, "e": self.e, "outlier": outlier}


class SampleLog:
    """Keeps up to 1,024 evenly spaced samples, the latest one, and the outliers thrown in."""

    def __init__(self, axes: Array) -> None:
        """`axes` turns vectors along the inputs' eigenvectors into the user's coordinates."""
        self._axes = axes
        self._stride = 1
        self._rows: list[_Row] = []
        self._thrown: tuple[_Row, ...] = ()
        self._latest: tuple[_Row, ...] = ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Rows never change, so checkpoints share them."""
        twin = copy(self)
        twin._rows = self._rows.copy()
        return twin

    def add(
        self, step: int, z: Array, y: float, e: float, is_outlier: bool, is_thrown: bool
    ) -> None:
        """Call this at every step that a `History` records, at each outlier, and at the latest."""
        row = (step, y, e, is_outlier or is_thrown, *z.tolist())
        self._latest = (row,)
        if is_thrown:
            self._thrown = (*self._thrown, row)[-_MOST_THROWN:]
        if step % self._stride == 0:
            self._rows.append(row)
            if len(self._rows) == _ROWS:
                self._stride *= 2
                self._rows = self._rows[1::2]

    def forget_latest(self) -> None:
        """For a run that stops short, so that its record does not depend on how it was played."""
        self._latest = ()

    def seen(self) -> SeenSamples:
        rows = np.array([*self._rows, *self._thrown, *self._latest], float)
        rows = rows.reshape(-1, 4 + len(self._axes))
        steps, first = np.unique(rows[:, 0], return_index=True)
        rows = rows[first]
        z = rows[:, 4:] @ self._axes.T
        return SeenSamples(steps.astype(int), z, rows[:, 1], rows[:, 2], rows[:, 3] > 0)
