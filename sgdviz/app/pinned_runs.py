"""A page's pinned runs: their scenes, and their frames once the worker has made them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from sgdviz import catalog
from sgdviz.app.worker import Worker
from sgdviz.engine.arrangement import Arrangement
from sgdviz.engine.run import Frame, Run
from sgdviz.engine.scene import MOST_PINS, Scene
from sgdviz.errors import InputError

_SLICE = 0.03  # seconds of work, after which the live run has its turn

MaybeFrame = Frame[Any, Any] | None


class _Replay:
    """Takes a scene to its step, a slice at a time. Only the worker touches it."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._run: Run | None = None
        self._chunk = 1

    def advance(self) -> MaybeFrame:
        deadline = perf_counter() + _SLICE
        run = self._run = self._run or catalog.start(self.scene, checkpoints=False)
        while (began := perf_counter()) < deadline:
            run.goal = run.end() if self.scene.step is None else self.scene.step
            if run.travelling():
                before = run.step
                run.pursue(self._chunk)
                if perf_counter() - began > _SLICE / 2:
                    self._chunk = max(self._chunk // 2, 1)
                elif run.step - before == self._chunk:
                    self._chunk *= 2
            elif run.studying():
                run.study()
            else:
                return run.frame()
        return None


class PinnedRuns(QObject):
    changed = Signal()
    failed = Signal(object)  # the exception; that pin is dropped

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.scenes: tuple[Scene, ...] = ()
        self.frames: list[MaybeFrame] = []
        self._worker = worker
        self._replay: _Replay | None = None
        self._in_flight = self._submitting = self._stopped = False
        self._timer = QTimer(self, singleShot=True, interval=2)
        self._timer.timeout.connect(self._ask)

    @property
    def ready(self) -> bool:
        return all(frame is not None for frame in self.frames)

    def set(self, scenes: Sequence[Scene], frames: Sequence[MaybeFrame] | None = None) -> None:
        if len(scenes) > MOST_PINS:
            raise InputError(f"At most {MOST_PINS} runs can be pinned, not {len(scenes)}.")
        bare = tuple(replace(scene, arrangement=Arrangement(), pins=()) for scene in scenes)
        given = [*(frames or ()), *[None] * len(bare)][: len(bare)]
        for index, scene in enumerate(bare):
            if given[index] is None and scene in self.scenes:
                given[index] = self.frames[self.scenes.index(scene)]
        self.scenes, self.frames = bare, given
        self._replay = None
        self.changed.emit()
        self._ask()

    def stop(self) -> None:
        """Whatever the worker still sends is ignored."""
        self._stopped = True
        self._timer.stop()

    def _ask(self) -> None:
        """A worker with no thread answers at once, and then this loop does all the work."""
        while not (self.ready or self._in_flight):
            self._replay = self._replay or _Replay(self.scenes[self._first_missing()])
            self._in_flight = self._submitting = True
            self._worker.submit(self._replay.advance, partial(self._receive, self._replay))
            self._submitting = False

    def _first_missing(self) -> int:
        return [frame is None for frame in self.frames].index(True)

    def _receive(self, replay: _Replay, result: MaybeFrame | Exception) -> None:
        self._in_flight = False
        if self._stopped:
            return
        if replay is self._replay and result is not None:
            index, self._replay = self._first_missing(), None
            if isinstance(result, Exception):
                self.scenes = self.scenes[:index] + self.scenes[index + 1 :]
                del self.frames[index]
                self.failed.emit(result)
            else:
                self.frames[index] = result
            self.changed.emit()
        if not self._submitting:
            self._timer.start()
