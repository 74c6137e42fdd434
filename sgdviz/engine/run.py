"""A run: the step count, the log of live changes, and replay. It knows no topic."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np

from sgdviz.engine.checkpoints import Checkpoints
from sgdviz.engine.experiment import Diverged, Experiment, P, S, Topic
from sgdviz.engine.report import Report, Verdict
from sgdviz.engine.scene import MOST_STEPS, Log, Scene
from sgdviz.engine.settings import Effect, Settings
from sgdviz.errors import InputError

BOOKMARK_GAP = 24


@dataclass(frozen=True)
class Frame(Generic[S, P]):
    """One moment of a run, safe to hand to another thread."""

    settings: S
    picture: P
    report: Report
    step: int
    span: int  # the length of the time axis
    reached: int  # the furthest step of this run so far
    marks: tuple[int, ...]  # the steps of the live changes
    diverged: str | None
    stepping: bool = False  # whether the user is following single steps
    curable: bool = True  # whether a smaller step could mend a divergence


def _only(effect: Effect, settings: Settings, values: Mapping[str, Any]) -> dict[str, Any]:
    specs = settings.specs()
    return {name: value for name, value in values.items() if specs[name].effect == effect}


def _round_up(steps: int) -> int:
    scale = 10 ** max(len(str(steps)) - 2, 0)
    round_numbers = [n * scale for n in (10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100)]
    return min(number for number in round_numbers if number >= steps)


class Run:
    """Heads for `goal` in pieces of work as small as its driver likes."""

    def __init__(self, topic: Topic, scene: Scene, checkpoints: bool = True) -> None:
        self.topic, self._spacing = topic, 32 if checkpoints else MOST_STEPS
        self._begin(scene)

    def _begin(self, scene: Scene) -> None:
        with np.errstate(all="ignore"):
            experiment = self.topic.experiment(scene.settings)
        self.experiment: Experiment[Any, Any] = experiment
        self._arrived = experiment  # at a step with a change: the state before that change
        self._name, self._initial = scene.topic, scene.settings
        self._set_log(scene.changes)
        self._checkpoints = Checkpoints(experiment, self._spacing)
        self._first_end = max([experiment.end(), *(at * 3 // 2 for at in self._marks[-1:])])
        self.diverged: str | None = None
        self.reached = 0
        self.goal = experiment.opening() if scene.step is None else scene.step
        self._arrive()

    @property
    def step(self) -> int:
        return self.experiment.step

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    def scene(self) -> Scene:
        """A diverged run's scene aims one step further, so that opening it diverges again."""
        return Scene(self._name, self._initial, self._log, self.step + bool(self.diverged))

    def end(self) -> int:
        return max([self.experiment.end(), *self._marks[-1:]])

    def finished(self) -> bool:
        """Whether no further step can be taken."""
        last = self.experiment.last()
        return self.diverged is not None or self.step >= (MOST_STEPS if last is None else last)

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Change settings, each with its own effect. Bad values leave the run as it was."""
        settings = self.settings.changed(changes)
        changed = settings.differences(self.settings)
        live = _only("live", settings, changed)
        if _only("restart", settings, changed) or (live and self.step == 0):
            self._begin(Scene(self._name, settings, {}))
            return
        if live:
            self._change_now(settings)
        self._initial = self._initial.model_copy(update=_only("display", settings, changed))
        self.experiment.settings = settings

    def _change_now(self, settings: Settings) -> None:
        # Edits at one step merge into one change, made to the state as it arrived at the step.
        step = self.step
        arrived = self._arrived if step in self._log else self.experiment
        values = _only("live", settings, settings.differences(arrived.settings))
        # A setting that did not follow the others is logged too, or reading the log would move it.
        followed = arrived.settings.changed(values)
        values |= _only("live", settings, settings.differences(followed))
        experiment = deepcopy(arrived)
        if values:
            with np.errstate(all="ignore"):
                experiment.apply(settings)
        self.experiment, self._arrived, self.diverged = experiment, arrived, None
        earlier = {at: change for at, change in self._log.items() if at < step}
        self._set_log(earlier | {step: values} if values else earlier)
        self._checkpoints.drop_after(step)
        self.reached = step

    def reset(self) -> None:
        self._begin(Scene(self._name, self.settings, {}, 0))

    def load(self, scene: Scene, afresh: bool = False) -> None:
        """Become that scene, keeping whatever of the past the two have in common.

        `afresh` forgets what was reached beyond the scene's step, and so the longer time axis.
        """
        changed = scene.settings.differences(self._initial)
        if len(_only("display", scene.settings, changed)) < len(changed) or scene.step is None:
            self._begin(scene)
            return
        steps = {*self._log, *scene.changes}
        differing = [at for at in steps if self._log.get(at) != scene.changes.get(at)]
        common = min([*differing, self.reached, scene.step if afresh else MOST_STEPS])
        arrived = self._arrived if self.step in self._log else self.experiment
        on_the_way = self.step <= min(common, scene.step) and not self.diverged
        self._initial = scene.settings
        self._set_log(scene.changes)
        self._checkpoints.drop_after(common)
        self.reached = common
        self.goal = scene.step
        if on_the_way:
            self._resume_from(arrived)
            self.aim(scene.step)
        else:
            self._restore(scene.step)

    def rewind_with_half_step(self) -> None:
        """Go back to where the step size was last no more than half of this one, and use half."""
        name = self.settings.step_size_name()
        if name is None:
            raise InputError("This run has no step size to halve.")
        half = getattr(self.settings, name) / 2
        settings = self.settings.changed({name: half})
        before, back_to = self._initial, 0
        in_force = self._initial
        for at, change in self._log.items():
            if at <= self.step and getattr(in_force, name) <= half:
                before, back_to = in_force, at
            in_force = in_force.model_copy(update=dict(change))
        if back_to == 0:
            self._begin(Scene(self._name, settings, {}, 0))
            return
        log = {at: change for at, change in self._log.items() if at < back_to}
        if values := _only("live", settings, settings.differences(before)):
            log[back_to] = values
        self.load(replace(self.scene(), changes=log, step=back_to))

    def aim(self, step: int) -> None:
        """Set the goal, and jump to the checkpoint nearest before it."""
        self.goal = min(max(step, 0), MOST_STEPS)
        if self.goal < self.step or self._checkpoints.before(self.goal).step > self.step:
            self._restore(self.goal)

    def travelling(self) -> bool:
        return self.step < self.goal and not self.finished()

    def pursue(self, most: int) -> None:
        """Take up to `most` steps towards the goal, or do some of the work that comes first."""
        if not self.experiment.ready():
            self.study()
            return
        stop = min(self.goal, self.step + min(most, self._checkpoints.spacing))
        following = bisect_right(self._marks, self.step)
        if following < len(self._marks):
            stop = min(stop, self._marks[following])
        bookmark = self.goal - BOOKMARK_GAP if self.goal <= self.reached else -1
        if bookmark > self.step:
            stop = min(stop, bookmark)
        last, start = self.experiment.last(), self.step
        try:
            with np.errstate(all="ignore"):
                self.experiment.advance((stop if last is None else min(stop, last)) - start)
        except Diverged as reason:
            self.diverged = str(reason)
        else:
            self._checkpoints.offer(self.experiment)
            if self.step == bookmark:
                self._checkpoints.bookmark(self.experiment)
        self.reached = max(self.reached, self.step)
        if self.step > start:
            self._arrive()

    def studying(self) -> bool:
        return any(not study.done for study in self.experiment.studies())

    def study(self) -> None:
        """Do one piece of side work."""
        with np.errstate(all="ignore"):
            for study in self.experiment.studies():
                if not study.done:
                    study.advance()
                    return

    def run_to(self, step: int | None, progress: Callable[[int, int], None] | None = None) -> None:
        """Go all the way to that step, or to the natural end, and finish all side work."""
        while not self.experiment.ready():
            self.study()
        self.aim(self.end() if step is None else step)
        while self.travelling():
            self.pursue(MOST_STEPS if progress is None else max(self.goal // 200, 1))
            self.goal = self.end() if step is None else step
            if progress:
                progress(self.step, self.goal)
        while self.studying():
            self.study()

    def frame(self, span: int | None = None) -> Frame[Any, Any]:
        span = span or self.time_span()
        with np.errstate(all="ignore"):
            picture, report = self.experiment.snapshot(span), self.experiment.report()
        if self.diverged:
            detail = f"The picture is step {self.step:,}, where the run was stopped."
            report = replace(report, verdict=Verdict("no", "Diverged", detail))
        return Frame(
            self.settings,
            picture,
            report,
            self.step,
            span,
            self.reached,
            self._marks,
            self.diverged,
            curable=not self.diverged or self.experiment.step_size_matters(),
        )

    def time_span(self, wanted: int | None = None) -> int:
        """The time axis stays still until the run outgrows it, and then doubles."""
        last = self.experiment.last()
        if last == self._first_end:
            return max(last, 1)
        span = wanted or _round_up(self._first_end)
        while span < self.reached:
            span *= 2
        return span

    def _set_log(self, log: Log) -> None:
        self._log, self._marks = log, tuple(log)

    def _restore(self, step: int) -> None:
        self._resume_from(self._checkpoints.before(step))

    def _resume_from(self, arrived: Experiment[Any, Any]) -> None:
        """From a state as it arrived at its step, before any change there."""
        self.experiment = deepcopy(arrived)
        shown = _only("display", self._initial, self._initial.values())
        self.experiment.settings = self.settings.model_copy(update=shown)
        self.diverged = None
        self._arrive()

    def _arrive(self) -> None:
        """Make the logged change at this step, if there is one."""
        if self.step not in self._log:
            return
        self._arrived = deepcopy(self.experiment)
        self.diverged = None
        try:
            with np.errstate(all="ignore"):
                self.experiment.apply(self.settings.model_copy(update=dict(self._log[self.step])))
        except InputError as error:
            self.experiment, self.goal = self._arrived, self.step
            self._set_log({at: change for at, change in self._log.items() if at < self.step})
            raise InputError(f"The change at step {self.step:,} cannot be made: {error}") from None
