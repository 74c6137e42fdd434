"""A page's pinned runs: their scenes, and their frames once the worker has made them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from sgdviz.app.worker import Worker
from sgdviz.engine.run import Frame
from sgdviz.engine.scene import MOST_PINS, Scene
from sgdviz.errors import InputError
from sgdviz.lessons.plans import run_alone
from sgdviz.lessons.replay import frame_of

MaybeFrame = Frame[Any, Any] | None


class PinnedRuns(QObject):
    changed = Signal()
    failed = Signal(object)  # the exception; that pin is dropped

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.scenes: tuple[Scene, ...] = ()
        self.frames: list[MaybeFrame] = []
        self._worker = worker
        self._request = 0  # a replay for any earlier request is given up

    @property
    def ready(self) -> bool:
        return all(frame is not None for frame in self.frames)

    def set(self, scenes: Sequence[Scene], frames: Sequence[MaybeFrame] | None = None) -> None:
        if len(scenes) > MOST_PINS:
            raise InputError(f"At most {MOST_PINS} runs can be pinned, not {len(scenes)}.")
        bare = tuple(map(run_alone, scenes))
        given = [*(frames or ()), *[None] * len(bare)][: len(bare)]
        for index, scene in enumerate(bare):
            if given[index] is None and scene in self.scenes:
                given[index] = self.frames[self.scenes.index(scene)]
        if bare == self.scenes and list(map(id, given)) == list(map(id, self.frames)):
            return
        self.scenes = bare
        self.frames = given
        self._request += 1
        self.changed.emit()
        self._replay_next()

    def stop(self) -> None:
        """Whatever the worker still sends is ignored."""
        self._request += 1

    def _replay_next(self) -> None:
        if self.ready:
            return
        index = [frame is None for frame in self.frames].index(True)
        request = self._request
        self._worker.submit_in_slices(
            frame_of(self.scenes[index], to_the_end=True),
            partial(self._receive, index),
            lambda: request == self._request,
        )

    def _receive(self, index: int, result: Frame[Any, Any] | Exception) -> None:
        if isinstance(result, Exception):
            self.scenes = self.scenes[:index] + self.scenes[index + 1 :]
            del self.frames[index]
            self.failed.emit(result)
        else:
            self.frames[index] = result
        self.changed.emit()
        self._replay_next()
