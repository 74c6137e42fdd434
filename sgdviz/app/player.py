"""Paces one tab's run: what to ask of the worker, and when."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from sgdviz.app.worker import Command, Reply, Session, Worker
from sgdviz.engine.run import Frame, Run
from sgdviz.engine.scene import MOST_STEPS, Scene
from sgdviz.errors import InputError
from sgdviz.lessons.plans import run_alone

FRAME = 0.016
# Seconds of work in one request. Painting waits for the interpreter while the worker has it.
PACED, TRAVELLING = 0.012, 0.06
ONE_GESTURE = 0.6  # edits of the same settings this close together are undone together
SLOW = 3  # at this many steps a second or fewer, the user is following single steps


class _State(Enum):
    PAUSED = auto()
    PLAYING = auto()
    REVEALING = auto()  # playing to the end of a page that has no stages
    REVEALED = auto()  # at that end; an edit or a reset plays to the new one
    PERFORMING = auto()  # playing to the step where a stage rests


_MOVING = (_State.PLAYING, _State.REVEALING, _State.PERFORMING)


class Player(QObject):
    """At most one request is in flight. Commands given meanwhile wait, and go in the next."""

    framed = Signal()
    changed = Signal()  # playing, travelling or the speed
    refused = Signal(object, object)  # an InputError, and the names of the settings edited
    failed = Signal(str)
    commanded = Signal()

    def __init__(self, worker: Worker, scene: Scene, speed: float) -> None:
        super().__init__()
        self.frame: Frame[Any, Any] | None = None
        self.scene, self.speed = scene, speed
        self.files: tuple[str, ...] = ()
        self._state = _State.PAUSED
        self._target = 0  # the step at which REVEALING or PERFORMING ends
        self.travelling = False  # on the way to a step, as fast as it can be computed
        self.active = False  # whether the tab is in view
        self.used = False  # whether any command has been given
        self.worker, self.session = worker, Session()  # the session is the worker's alone
        self._first_load = Command(lambda session: session.load(scene))
        self._commands = [self._first_load]
        self.opening = 0  # the step that the tab shows after a restart
        self.finished = False  # whether no further step can be taken
        self._in_flight = self._commands_in_flight = False
        self._studying = False
        self._held_up = False  # whether a study must finish before the next step
        self._stepping = False  # whether the user is following single steps
        self._in_stage = False  # a stage says itself whether single steps are followed
        self._continued = False  # whether the last edit went on with a drag
        self._credit = 0.0  # the part of a step that was earned by the time `_paid`
        self._paid = self._asked = self._received = 0.0
        self._gesture: tuple[tuple[str, ...], float] = ((), 0.0)
        self._replaceable: Command | None = None
        self._loading: Command | None = None
        self._pace: float | None = None
        self._speed_is_newest = False  # chosen since the last edit, so a new pace yields to it
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._ask)

    @property
    def playing(self) -> bool:
        return self._state in _MOVING

    @property
    def up_to_date(self) -> bool:
        """Whether the frame shown reflects every command given."""
        return not self._commands

    @property
    def answered(self) -> bool:
        """Whether the worker has replied to every command given."""
        return not (self._commands or self._commands_in_flight)

    @property
    def settled(self) -> bool:
        """Whether the frame shown is all that was asked for, though the run may be playing on."""
        return self.answered and not (self.travelling or self._studying)

    @property
    def idle(self) -> bool:
        return not (self._in_flight or self._wants_work())

    def shown_frame(self) -> Frame[Any, Any]:
        """For a command that works from what is on screen."""
        if self.frame is None or self.scene.step is None:
            raise InputError("This tab has no picture yet. Try again in a moment.")
        return self.frame

    def set_active(self, active: bool) -> None:
        """A hidden tab computes nothing."""
        self.active, self._paid = active, perf_counter()
        self._schedule()

    def set_speed(self, speed: float) -> None:
        self.speed, self._credit, self._paid = speed, 0.0, perf_counter()
        self._speed_is_newest = True
        self.changed.emit()
        self._schedule()

    def play(self) -> None:
        def begin_again_if_finished(run: Run) -> None:
            if run.finished() and not run.diverged:
                run.aim(0)

        self._on_run(begin_again_if_finished)
        self._stepping = False
        self._go(_State.PLAYING)

    def _go(self, state: _State) -> None:
        self._state = state
        self._credit = 1.0
        self._paid = perf_counter()
        self.changed.emit()

    def show_stage(
        self, scene: Scene, span: int | None, stepping: bool, tentative: bool = False
    ) -> None:
        """Go to a scene of a lesson's stage. A `tentative` one may be refused without a word."""

        def show(session: Session) -> None:
            try:
                session.show_stage(scene, span)
            except InputError:
                if not tentative:
                    raise

        self._in_stage = True
        self._stepping = stepping
        self._send(Command(show, ("stage",)), replaceable=True)
        self._halt()

    def play_to(self, step: int, speed: float) -> None:
        self._target = step
        self.set_speed(speed)
        self._go(_State.PERFORMING)
        self._schedule()

    def play_from_start(self, until: int | None = None) -> None:
        """Play, if the run is at step 0 and on its way nowhere else.

        With `until`, rest there or at the natural end, so that the time axis does not go on
        shrinking while the lecturer talks. An edit or a reset then plays to the new end.
        """

        def decide(fresh: object) -> None:
            if fresh is True and self.up_to_date:
                self.play()
                if until is not None:
                    self._state = _State.REVEALING
                    self._target = until

        if self._commands and self.active and not self._in_flight:
            self._ask()
        self.ask(lambda run: run.step == run.goal == 0, decide)

    def pause(self) -> None:
        if self.travelling:
            self._on_run(lambda run: run.aim(run.step))
        self._halt()

    def toggle(self) -> None:
        if self.playing or self.travelling:
            self.pause()
        else:
            self.play()

    def step(self, by: int) -> None:
        self.pause()
        self._stepping = True
        self._on_run(lambda run: run.aim((run.goal if run.travelling() else run.step) + by))

    def go_to(self, step: int) -> None:
        self._halt()
        self._send(Command(lambda session: session.run.aim(step), ("step",)), replaceable=True)

    def reset(self) -> None:
        self._send(Command(lambda session: session.undoably(Run.reset)))
        self._resume()

    def new_seed(self) -> None:
        self.edit({"seed": secrets.randbelow(10**6)})

    def rewind_with_half_step(self) -> None:
        self._send(Command(lambda session: session.undoably(Run.rewind_with_half_step)))
        self.play()

    def load(self, scene: Scene) -> None:
        self._halt()
        self._stepping = self._in_stage = self._speed_is_newest = False
        if self._commands == [self._first_load]:  # no one has seen that run, so it is not made
            self._commands = []
        self._loading = Command(lambda session: session.load(scene))
        self.scene = run_alone(scene)  # at once, since a hidden tab does not ask the worker
        self._send(self._loading)

    def undo(self) -> None:
        self._send(Command(Session.undo))

    def redo(self) -> None:
        self._send(Command(Session.redo))

    def edit(self, changes: Mapping[str, Any]) -> None:
        """A value may be a function of the settings, which is called on their newest state."""
        names, now = tuple(changes), perf_counter()
        continues = self._gesture[0] == names and now - self._gesture[1] < ONE_GESTURE
        plain = not any(map(callable, changes.values()))
        if plain and self._replaces(names):
            continues = self._continued

        def change(run: Run) -> None:
            run.edit({name: v(run.settings) if callable(v) else v for name, v in changes.items()})

        self._send(Command(lambda session: session.undoably(change, continues), names), plain)
        self._gesture = (names, now)
        self._continued = continues
        self._speed_is_newest = False
        self._resume()

    def ask(self, question: Callable[[Run], Any], then: Callable[[Any], None]) -> None:
        """Have the worker read something from the run. `then` gets it, or the exception."""
        self.worker.submit(lambda: question(self.session.run), then)

    def hold(self, frame: Frame[Any, Any]) -> None:
        """For a player that never runs, as in an export: take a frame that was made elsewhere."""
        self.frame, self._commands = frame, []

    def settle(self) -> None:
        """With a worker that has no thread: do all outstanding work now."""
        while not self.playing and self._wants_work():
            self._ask()

    def _resume(self) -> None:
        if self._state is _State.REVEALED:
            self._stepping = False
            self._go(_State.REVEALING)

    def _halt(self) -> None:
        self._state = _State.PAUSED
        self.changed.emit()

    def _on_run(self, do: Callable[[Run], None]) -> None:
        self._send(Command(lambda session: do(session.run)))

    def _replaces(self, names: tuple[str, ...]) -> bool:
        waiting = self._commands[-1] if self._commands else None
        return waiting is not None and waiting is self._replaceable and waiting.names == names

    def _send(self, command: Command, replaceable: bool = False) -> None:
        if replaceable and self._replaces(command.names):
            self._commands.pop()
        self._commands.append(command)
        self._replaceable = command if replaceable else None
        self._gesture = ((), 0.0)
        self.used = True
        self.commanded.emit()
        self._schedule()

    def _wants_work(self) -> bool:
        return bool(self._commands) or self.playing or self.travelling or self._studying

    def _schedule(self) -> None:
        if self._in_flight or not (self.active and self._wants_work()):
            self._timer.stop()
            return
        due = self._asked + FRAME
        if not (self._commands or self.travelling or self._studying):
            due = max(due, self._paid + (1 - self._credit) / self.speed)
        # Never at once: the frame just drawn gets painted first.
        self._timer.start(max(round(1000 * (due - perf_counter())), 1))

    def _ask(self) -> None:
        now, steps = perf_counter(), 0
        if self.playing:
            owed = self._credit + (now - self._paid + 1e-9) * self.speed
            steps = int(min(owed, MOST_STEPS, 1 + self.speed / 4))
            self._credit, self._paid = min(owed - steps, 1.0), now
        # Where drawing is slow, the work may take as long, so that the run still gets somewhere.
        seconds = min(max(now - self._received, PACED), TRAVELLING) if steps > 1 else PACED
        waiting = self.travelling or (self._studying and (self._held_up or not self.playing))
        seconds = TRAVELLING if waiting and not self._commands else seconds
        commands = self._commands
        self._commands = []
        self._in_flight = True
        self._commands_in_flight = bool(commands)
        self._asked = now
        until = self._target if self._state is _State.REVEALING else None
        stop = self._target if self._state is _State.PERFORMING else None
        serve = partial(self.session.serve, commands, steps, seconds, until, stop)
        self.worker.submit(serve, self._receive)

    def _receive(self, reply: Reply) -> None:
        self._in_flight = self._commands_in_flight = False
        self._received = perf_counter()
        self.finished = reply.finished
        self.opening = reply.opening
        self._held_up = reply.held_up
        self.travelling, self._studying = reply.travelling, reply.studying
        if self.playing and (reply.frame is None or (reply.stopped and self.up_to_date)):
            self._state = _State.REVEALED if self._state is _State.REVEALING else _State.PAUSED
        for refusal in reply.refusals:
            self.refused.emit(*refusal)
        if reply.error:
            self.travelling = self._studying = False
            self.failed.emit(reply.error)
        elif reply.frame and reply.scene:
            if reply.pace and reply.pace != self._pace and not self._speed_is_newest:
                self.speed = reply.pace
            self._pace = reply.pace
            stepping = self._stepping or (self.speed <= SLOW and not self._in_stage)
            self.frame = replace(reply.frame, stepping=stepping)
            self.files = reply.files
            if self._loading not in self._commands:
                self.scene = reply.scene
            self.framed.emit()
        self.changed.emit()
        self._schedule()
        if reply.steps_without_lock and self._is_behind():
            self._timer.stop()
            self._ask()  # these steps can be taken while the frame is painted

    def _is_behind(self) -> bool:
        """Whether play's next request is due already."""
        is_due = self._timer.isActive() and self._timer.interval() <= 1
        return is_due and self.playing and not self._studying and self.worker.threaded
