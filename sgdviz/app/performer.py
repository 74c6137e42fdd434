"""Making a stage happen: pin, glide, play, and come to rest."""

from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from math import inf
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from sgdviz.app.glide import gliding, part_way
from sgdviz.app.stage_screen import StageScreen
from sgdviz.engine.run import Frame
from sgdviz.errors import InputError
from sgdviz.lessons.plans import StagePlan, edited, in_force
from sgdviz.lessons.replay import StageFrames

GLIDE = 1.2  # seconds
PLAY, SINGLE_STEP = 4.0, 1.2  # seconds, unless the stage says otherwise


class _Phase(Enum):
    GLIDING = auto()
    PLAYING = auto()
    COMPUTING = auto()  # waiting for the run, its studies or its pins
    HURRIED = auto()  # the same after a click, so the next click moves on
    AT_REST = auto()


class Performer(QObject):
    """Performs the stages of one page on one screen."""

    rested = Signal()

    def __init__(self, screen: StageScreen, plans: list[StagePlan], speed: float) -> None:
        """`speed` is what Play has between stages."""
        super().__init__(screen)
        self.screen = screen
        self.player = screen.page.player
        self._plans = plans
        self._plan = plans[0]
        self._speed = speed
        self._phase = _Phase.AT_REST
        self._frames = StageFrames()
        self._pins_wanted = 0  # counts requests, so that a late frame for an old one is dropped
        self._pins_ready = True
        self._glide_names: list[str] = []
        self._glide_began = 0.0
        self._glide_timer = QTimer(self, interval=16)
        self._glide_timer.timeout.connect(self._glide)
        self.player.changed.connect(self._watch)

    @property
    def busy(self) -> bool:
        """Whether a click should finish this stage, and not begin the next."""
        return self._phase not in (_Phase.HURRIED, _Phase.AT_REST)

    @property
    def at_rest(self) -> bool:
        return self._phase is _Phase.AT_REST

    def stop(self) -> None:
        self._glide_timer.stop()
        self._pins_wanted += 1
        self.player.changed.disconnect(self._watch)
        if not self.at_rest:
            self.player.set_speed(self._speed)

    def perform(self, index: int) -> None:
        self._remember_frame()
        self._begin(index)
        plan = self._plan
        self._glide_names = gliding(in_force(plan.before), in_force(plan.start), plan.stage.set)
        if self._glide_names and plan.stage.seconds != 0:
            self._phase = _Phase.GLIDING
            self._glide_began = perf_counter()
            self._glide_timer.start()
            self.player.show_stage(plan.before, plan.span, plan.stepping)
            self._glide()
        else:
            self._play()

    def jump_to(self, index: int) -> None:
        """Straight to where the stage rests."""
        self._begin(index)
        self.hurry()

    def hurry(self) -> None:
        self._end_glide()
        self._phase = _Phase.HURRIED
        self.player.show_stage(self._plan.rest, self._plan.span, self._plan.stepping)
        self.screen.come_to_rest()

    def _begin(self, index: int) -> None:
        self._glide_timer.stop()
        self._plan = self._plans[index]
        with self.screen.page.view.drawing_once():
            self.screen.show(self._plan, index)
            self._show_pins()

    def _glide(self) -> None:
        plan = self._plan
        seconds = GLIDE
        if plan.stage.play is None and plan.stage.seconds:
            seconds = plan.stage.seconds
        time = (perf_counter() - self._glide_began) / seconds
        if time >= 1:
            self._play()
            return
        values = part_way(in_force(plan.before), in_force(plan.start), self._glide_names, time)
        with suppress(InputError):  # some values on the way may not suit the other settings
            passing = edited(plan.before, {**plan.stage.set, **values})
            if passing.changes == plan.start.changes:  # a live change is logged once, at the end
                passing = replace(passing, step=plan.start.step)
                self.player.show_stage(passing, plan.span, plan.stepping, tentative=True)
        self.screen.glide(values)

    def _end_glide(self) -> None:
        self._glide_timer.stop()
        self.screen.glide({})

    def _play(self) -> None:
        plan, stage = self._plan, self._plan.stage
        steps = (plan.rest.step or 0) - (plan.start.step or 0)
        self._phase = _Phase.PLAYING if steps else _Phase.COMPUTING
        if steps:
            start = replace(plan.start, step=plan.start.step or 0)
            self.player.show_stage(start, plan.span, plan.stepping)
            seconds = stage.seconds
            if seconds is None:
                seconds = SINGLE_STEP * steps if stage.single_steps else PLAY
            # The first step is taken at once.
            speed = max(steps - 1, 1) / seconds if seconds else inf
            self.player.play_to(plan.rest.step or 0, float(f"{speed:.2g}"))
        else:
            self.player.show_stage(plan.rest, plan.span, plan.stepping)
        self._end_glide()

    def _watch(self) -> None:
        """A stage that the lecturer pauses stays unfinished, until Play or a click."""
        player, frame = self.player, self.player.frame
        if self._phase in (_Phase.GLIDING, _Phase.AT_REST) or frame is None:
            return
        if self._phase is _Phase.PLAYING and player.up_to_date and player.answered:
            arrived = frame.step >= (self._plan.rest.step or 0)
            if arrived or player.finished:
                self._phase = _Phase.COMPUTING
        if self._phase is not _Phase.PLAYING and self._pins_ready and player.settled:
            self._phase = _Phase.AT_REST
            player.set_speed(self._speed)
            self.screen.finish_arranging()
            self.screen.refresh()
            self.screen.come_to_rest()
            self.rested.emit()

    def _remember_frame(self) -> None:
        """The run on screen is often the one that the next stage pins."""
        plan, player = self._plan, self.player
        if self.at_rest and player.idle and player.frame and player.scene == plan.rest:
            self._frames.keep(plan.rest, plan.span, replace(player.frame, stepping=False))

    def _show_pins(self) -> None:
        pins, span = self._plan.pins, self._plan.span
        self._pins_wanted += 1
        request = self._pins_wanted
        frames = self._frames.ready(pins, span)
        self._pins_ready = len(frames) == len(pins)
        if self._pins_ready:
            self.screen.set_pins(pins, frames)
            return
        self.screen.set_pins((), [])
        self.player.worker.submit_in_slices(
            self._frames.make(pins, span), self._pins_made, lambda: request == self._pins_wanted
        )

    def _pins_made(self, frames: list[Frame[Any, Any]] | Exception) -> None:
        self._pins_ready = True
        if isinstance(frames, Exception):
            self.screen.page.banner.say("refused", f"A pinned run cannot be shown. {frames}")
        else:
            self.screen.set_pins(self._plan.pins, frames)
        self._watch()
