"""The one thread that owns the runs, and the work that it does for each request."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from sgdviz import catalog
from sgdviz.engine.jobs import Job, do_a_slice, finish
from sgdviz.engine.run import Frame, Run
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError

LOG = logging.getLogger("sgdviz")
UNDO_DEPTH = 100
_PAUSE = 2  # ms between the slices of a long job, in which the window paints


class Worker(QObject):
    """Does jobs in order, and hands each result back on the GUI thread.

    Without a thread, as for exports and tests, it does each job at once.
    """

    _finished = Signal(object, object)

    def __init__(self, threaded: bool = True) -> None:
        super().__init__()
        self._pool = ThreadPoolExecutor(1, "sgdviz-worker") if threaded else None
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def threaded(self) -> bool:
        return self._pool is not None

    def submit(self, job: Callable[[], Any], then: Callable[[Any], None]) -> None:
        """`job` must not touch a widget. `then` gets its result, or the exception it raised."""

        def outcome() -> Any:
            try:
                return job()
            except Exception as error:
                return error

        if self._closed:
            return
        if self._pool is None:
            then(outcome())
        else:
            self._pool.submit(lambda: self._finished.emit(then, outcome()))

    def submit_in_slices(
        self, job: Job[Any], then: Callable[[Any], None], wanted: Callable[[], bool] = lambda: True
    ) -> None:
        """Like `submit`, for a long job. It is dropped once it is no longer `wanted`."""

        def go_on() -> None:
            if wanted():
                self.submit(partial(do_a_slice, job), receive)

        def receive(results: list[Any] | Exception) -> None:
            if not wanted():
                return
            if isinstance(results, Exception):
                then(results)
            elif results:
                then(results[0])
            else:
                QTimer.singleShot(_PAUSE, self, go_on)

        if self._pool is None:
            self.submit(partial(finish, job), then)
        else:
            go_on()

    def _deliver(self, then: Callable[[Any], None], result: Any) -> None:
        if not self._closed:
            then(result)

    def close(self) -> None:
        self._closed = True
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class Command:
    do: Callable[["Session"], None]
    names: tuple[str, ...] = ()  # the settings that it edits


@dataclass
class Reply:
    frame: Frame[Any, Any] | None = None
    scene: Scene | None = None
    refusals: list[tuple[InputError, tuple[str, ...]]] = field(default_factory=list)
    error: str | None = None
    travelling: bool = False  # on the way to a step that was asked for
    studying: bool = False
    stopped: bool = False  # play cannot, or should not, go on
    files: tuple[str, ...] = ()
    pace: float | None = None
    finished: bool = False  # no further step can be taken
    opening: int = 0
    held_up: bool = False  # a study must finish before the next step
    steps_without_lock: bool = False


class Session:
    """One tab's run with its undo history. Only the worker touches it."""

    def __init__(self) -> None:
        self._run: Run | None = None
        self._past: list[Scene] = []
        self._future: list[Scene] = []
        self._chunk = 1
        self.span: int | None = None  # the time axis that a lesson's stage asks for

    @property
    def run(self) -> Run:
        if self._run is None:
            raise InputError("There is no run yet. Choose a preset.")
        return self._run

    def load(self, scene: Scene) -> None:
        self.span = None
        if self._run is None:
            try:
                self._run = catalog.start(scene)
            except InputError:
                self._run = catalog.start(catalog.ENTRIES[scene.topic].scene())
                raise
        else:
            self.undoably(lambda run: run.load(scene, afresh=True))

    def show_stage(self, scene: Scene, span: int | None) -> None:
        """Like `load`, but it leaves nothing to undo."""
        run = self.run
        specs = scene.settings.specs()
        changed = scene.settings.differences(run.scene().settings)
        if scene.step is None and all(specs[name].effect == "display" for name in changed):
            scene = replace(scene, step=run.experiment.opening())  # so it need not begin again
        run.load(scene, afresh=True)
        self.span = span
        self._chunk = 1

    def undoably(self, change: Callable[[Run], None], continues: bool = False) -> None:
        """Make a change. One that `continues` a drag is undone together with the last."""
        before = self.run.scene()
        change(self.run)
        self._chunk = 1
        after = self.run.scene()
        if (before.settings, before.changes) != (after.settings, after.changes):
            self._future.clear()
            if not (continues and self._past):
                self._past = [*self._past[-UNDO_DEPTH:], before]

    def undo(self) -> None:
        self._shift(self._past, self._future)

    def redo(self) -> None:
        self._shift(self._future, self._past)

    def _shift(self, source: list[Scene], sink: list[Scene]) -> None:
        if source:
            sink.append(self.run.scene())
            self.run.load(source.pop())
            self._chunk = 1

    def serve(
        self,
        commands: Sequence[Command],
        steps: int,
        seconds: float,
        until: int | None = None,
        stop: int | None = None,
    ) -> Reply:
        """Obey the commands, then play up to `steps`, working for about `seconds` at most.

        With `until`, play stops at that step or at the natural end, whichever is later.
        With `stop`, it stops at just that step.
        """
        reply = Reply()
        try:
            for command in commands:
                try:
                    command.do(self)
                except InputError as refusal:
                    reply.refusals.append((refusal, command.names))
            if self._run is None:
                return reply
            try:
                reply.stopped = self._work(self._run, steps, seconds, until, stop)
            except InputError as refusal:
                reply.refusals.append((refusal, ()))
                reply.stopped = True
            else:
                reply.travelling, reply.studying = self.run.travelling(), self.run.studying()
            reply.frame = self.run.frame(self.run.time_span(self.span))
            reply.scene = self.run.scene()
            reply.finished = self.run.finished()
            reply.steps_without_lock = self.run.experiment.steps_without_lock
            reply.held_up = not self.run.experiment.ready()
            reply.opening = self.run.experiment.opening()
            reply.files = tuple(self.run.experiment.files())
            reply.pace = self.run.experiment.pace()
        except Exception as error:
            LOG.exception("The engine failed")
            reply.error = f"{type(error).__name__}: {error}"
        return reply

    def _work(
        self, run: Run, steps: int, seconds: float, until: int | None, stop: int | None
    ) -> bool:
        """Returns whether play has come to its end."""
        playing = steps > 0 and not run.travelling()
        end = run.end() if run.experiment.pauses_at_end and run.step < run.end() else None
        if until is not None:
            end = max(run.end(), until, run.step)
        if stop is not None:
            end = max(stop, run.step)
        if playing:
            run.goal = run.step + steps if end is None else min(run.step + steps, end)
        if run.travelling() and run.studying():
            seconds /= 2
        deadline = perf_counter() + seconds
        while run.travelling() and (began := perf_counter()) < deadline:
            before = run.step
            run.pursue(self._chunk)
            taken, spent = run.step - before, perf_counter() - began
            if spent > seconds / 3:
                self._chunk = max(int(taken * seconds / 3 / spent), 1)
            elif taken == self._chunk:
                self._chunk *= 2
        if playing:
            run.goal = run.step  # a slow machine plays slower; it builds up no debt
        deadline = perf_counter() + seconds
        while run.studying() and perf_counter() < deadline:
            run.study()
        # A live change on the way may have moved the end further off.
        at_end = playing and run.step == end and (stop is not None or run.step >= run.end())
        return run.finished() or at_end
