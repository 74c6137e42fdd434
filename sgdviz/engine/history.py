"""A bounded record of a run, thinned by step number alone."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sgdviz.maths.arrays import Array

Row = Mapping[str, Any]
Table = dict[str, Array]


class History:
    """Keeps between `rows`/2 and `rows` evenly spaced steps.

    It also keeps 32 steps from each doubling of time, so that the start of a long run stays sharp.
    A row maps names to numbers or arrays, whose shapes must not change.
    """

    def __init__(self, rows: int = 1024) -> None:
        self._rows, self._stride, self._size = rows, 1, 0
        self._columns: Table = {}

    def _spacing(self, step: int) -> int:
        return min(self._stride, 1 << max(step.bit_length() - 6, 0))

    def due(self, step: int) -> bool:
        return step % self._spacing(step) == 0

    def next_due(self, step: int) -> int:
        """The first step after this one that is to be recorded."""
        spacing = self._spacing(step)
        return (step // spacing + 1) * spacing

    def record(self, step: int, row: Row) -> None:
        """Call this at every step that is `due`, starting with step 0."""
        for name, value in {"step": step, **row}.items():
            column = self._columns.get(name)
            if column is None:
                column = np.zeros((32, *np.shape(value)), int if name == "step" else float)
            elif self._size == len(column):
                column = np.concatenate([column, np.zeros_like(column[: self._size // 4])])
            column[self._size] = value
            self._columns[name] = column
        self._size += 1
        if step >= self._rows * self._stride:
            self._stride *= 2
            keep = [i for i in range(self._size) if self.due(int(self._columns["step"][i]))]
            for column in self._columns.values():
                column[: len(keep)] = column[keep]
            self._size = len(keep)

    def table(self, step: int | None = None, row: Row | None = None) -> Table:
        """A copy of the record, with a `step` column, ending in `row` if one is given."""
        if step is None or row is None:
            return {name: column[: self._size].copy() for name, column in self._columns.items()}
        size = self._size - (self._columns["step"][self._size - 1] == step)
        last = {"step": step, **row}
        return {
            name: np.concatenate([column[:size], [last[name]]])
            for name, column in self._columns.items()
        }


def flatten(table: Table) -> Table:
    """Split each two-dimensional column `name` into `name_1`, `name_2`, …"""
    flat = {}
    for name, column in table.items():
        if column.ndim == 1:
            flat[name] = column
        else:
            flat |= {f"{name}_{i}": part for i, part in enumerate(column.T, start=1)}
    return flat
