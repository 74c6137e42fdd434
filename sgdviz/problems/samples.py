"""A record of the samples that the first run has learnt from, so that a tab can draw them."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.history import History, Table
from sgdviz.maths.arrays import Array

_MOST_THROWN = 100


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
    """Thinned like any history, but it keeps the latest sample and the outliers thrown in."""

    def __init__(self, axes: Array) -> None:
        """`axes` turns vectors along the inputs' eigenvectors into the user's coordinates."""
        self._axes = axes
        self._history = History()
        self._history.record(0, {"sample": np.zeros(len(axes) + 3)})  # no sample, and never shown
        self._thrown: deque[tuple[int, Array]] = deque(maxlen=_MOST_THROWN)
        self._latest: list[tuple[int, Array]] = []

    def add(
        self, step: int, z: Array, y: float, e: float, is_outlier: bool, is_thrown: bool
    ) -> None:
        """Call this at every step that a history records, at each outlier, and at the latest."""
        row = np.concatenate((z, (y, e, is_outlier or is_thrown)))
        self._latest = [(step, row)]
        if self._history.due(step):
            self._history.record(step, {"sample": row})
        if is_thrown:
            self._thrown.append((step, row))

    def forget_latest(self) -> None:
        """For a run that stops short, so that its record does not depend on how it was played."""
        self._latest = []

    def seen(self) -> SeenSamples:
        record = self._history.table()
        others = [*self._thrown, *self._latest]
        steps = np.append(record["step"], [step for step, _ in others]).astype(int)
        rows = np.vstack([record["sample"], *(row for _, row in others)])
        steps, first = np.unique(steps, return_index=True)
        rows = rows[first[1:]]
        z = rows[:, :-3] @ self._axes.T
        return SeenSamples(steps[1:], z, rows[:, -3], rows[:, -2], rows[:, -1] > 0)
