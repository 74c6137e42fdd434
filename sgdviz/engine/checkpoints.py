"""Copies of an experiment along its run, bounded in number and in bytes."""

from copy import deepcopy
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Experiment

MOST, MOST_BYTES = 96, 8 * 2**20

Saved = Experiment[Any, Any]


class Checkpoints:
    """Each holds the state on reaching its step, before any live change at that step."""

    def __init__(self, first: Saved, spacing: int) -> None:
        self._saved = {0: deepcopy(first)}
        self._bookmark: Saved | None = None
        self.spacing = spacing

    def offer(self, experiment: Saved) -> None:
        """Keep a copy if it is far enough past the newest one."""
        if experiment.step < max(self._saved) + self.spacing:
            return
        copies: dict[int, Any] = {}
        self._saved[experiment.step] = deepcopy(experiment, copies)
        size = sum(copy.nbytes for copy in copies.values() if isinstance(copy, np.ndarray))
        if len(self._saved) > np.clip(MOST_BYTES // max(size, 1), 4, MOST):
            self._saved = dict(list(self._saved.items())[::2])
            self.spacing *= 2

    def bookmark(self, experiment: Saved) -> None:
        """Keep one extra copy, so that stepping back again and again stays quick."""
        self._bookmark = deepcopy(experiment)

    def before(self, step: int) -> Saved:
        """The latest checkpoint at or before that step. Copy it before use."""
        candidates = [*self._saved.values(), *([self._bookmark] if self._bookmark else [])]
        return max((saved for saved in candidates if saved.step <= step), key=lambda s: s.step)

    def drop_after(self, step: int) -> None:
        self._saved = {at: saved for at, saved in self._saved.items() if at <= step}
        self.spacing = min(self.spacing, max(32, step // len(self._saved)))
        if self._bookmark and self._bookmark.step > step:
            self._bookmark = None
