"""What each stage of a page shows, worked out from the file alone.

The window, the slides and `sgdviz check` all start from these plans. That is why going back, or
jumping to a stage, gives the picture that going forward gave.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sgdviz.engine.arrangement import Arrangement
from sgdviz.engine.scene import MOST_PINS, Scene
from sgdviz.engine.settings import Settings
from sgdviz.errors import InputError
from sgdviz.lessons.stages import Stage

_MOST_CONTROLS = 2  # of those that a stage shows because it moves them


@dataclass(frozen=True)
class StagePlan:
    """A scene with no step is at the step where its tab opens."""

    stage: Stage
    before: Scene  # just before the stage's settings change
    start: Scene  # just after, where play begins
    rest: Scene
    arrangement: Arrangement
    pins: tuple[Scene, ...]
    question: str  # this stage's, or the one that it answers
    readouts: tuple[str, ...]
    controls: tuple[str, ...]
    theory: bool
    verdict: bool
    stepping: bool  # whether the last step is shown in numbers
    span: int | None  # the length of the time axis

    def in_words(self) -> str:
        """What the stage does and says, for the speaker."""
        stage, settings = self.stage, in_force(self.start)
        sentences = []
        if stage.pin:
            sentences.append("Pin this run.")
        if stage.restart:
            sentences.append("Start again.")
        for name in stage.set:
            spec, value = settings.specs()[name], getattr(settings, name)
            if spec.effect != "display" and not isinstance(value, tuple) and not spec.bulk:
                sentences.append(f"{spec.label} goes to {value!s:.30}.")
        if stage.play is not None:
            sentences.append(f"Play to step {stage.play:,}.")
        sentences += [words for words in (stage.say, stage.ask, stage.then) if words]
        return " ".join(sentences) or "Change the picture."


def run_alone(scene: Scene) -> Scene:
    """Without its pins and its arrangement."""
    return Scene(scene.topic, scene.settings, scene.changes, scene.step)


def in_force(scene: Scene) -> Settings:
    """The settings at the scene's step."""
    settings = scene.settings
    for step, change in scene.changes.items():
        if step <= (scene.step or 0):
            settings = settings.model_copy(update=dict(change))
    return settings


def edited(scene: Scene, values: Mapping[str, Any]) -> Scene:
    """The scene that moving those controls gives, by the rules of `Run.edit`."""
    before = in_force(scene)
    after = before.changed(values)
    changes: dict[str, dict[str, Any]] = {"restart": {}, "live": {}, "display": {}}
    for name, value in after.differences(before).items():
        changes[after.specs()[name].effect][name] = value
    if changes["restart"]:
        return Scene(scene.topic, after, {})
    if changes["live"] and not scene.step:
        return Scene(scene.topic, after, {}, scene.step)
    log = scene.changes
    if changes["live"] and scene.step:
        log = {step: change for step, change in log.items() if step < scene.step}
        log[scene.step] = {**scene.changes.get(scene.step, {}), **changes["live"]}
    initial = scene.settings.model_copy(update=changes["display"])
    return Scene(scene.topic, initial, log, scene.step)


def opening_plan(scene: Scene) -> StagePlan:
    """What a page's first stage starts from."""
    run = run_alone(scene)
    return StagePlan(
        stage=Stage(),
        before=run,
        start=run,
        rest=run,
        arrangement=scene.arrangement,
        pins=scene.pins,
        question="",
        readouts=(),
        controls=(),
        theory=True,
        verdict=False,
        stepping=False,
        span=None,
    )


def _pins(last: StagePlan, stage: Stage) -> tuple[Scene, ...]:
    pins = () if stage.unpin else last.pins
    if stage.pin:
        pins += (last.rest,)
    if stage.scene:
        pins += stage.scene.pins
    if len(pins) > MOST_PINS:
        raise InputError(f"That makes more than {MOST_PINS} pins. Add unpin = true.")
    return pins


def _controls(last: StagePlan, stage: Stage) -> tuple[str, ...]:
    if stage.controls is not None:
        return stage.controls
    specs = last.rest.settings.specs()
    moved = [
        name
        for name in stage.set
        if specs[name].control != "none" and specs[name].effect != "display"
    ]
    return tuple(moved[:_MOST_CONTROLS]) or last.controls


def _question(last: StagePlan, stage: Stage) -> str:
    if stage.ask is not None:
        return stage.ask
    answered = last.stage.then and not last.stage.ask
    return "" if answered else last.question


def next_plan(last: StagePlan, stage: Stage) -> StagePlan:
    before = run_alone(stage.scene or last.rest)
    if stage.restart:
        before = Scene(before.topic, in_force(before), {}, 0)
    start = edited(before, stage.set)
    if stage.restart:
        start = replace(start, step=0)
    rest = start
    if stage.play is not None:
        if stage.play < (start.step or 0):
            raise InputError(
                f"play is the step to stop at, and the run is at step {start.step:,} already. "
                "Give a later step, or add restart = true."
            )
        rest = replace(start, step=stage.play)
    stays_at_its_step = stage.play is None and rest.step == last.rest.step
    panels = last.arrangement.panels if stage.panels is None else stage.panels
    return StagePlan(
        stage=stage,
        before=before,
        start=start,
        rest=rest,
        arrangement=Arrangement(panels, {**last.arrangement.plots, **stage.plots}),
        pins=_pins(last, stage),
        question=_question(last, stage),
        readouts=last.readouts if stage.readouts is None else stage.readouts,
        controls=_controls(last, stage),
        theory=last.theory if stage.theory is None else stage.theory,
        verdict=last.verdict if stage.verdict is None else stage.verdict,
        stepping=stage.single_steps or (last.stepping and stays_at_its_step),
        span=last.span if stage.span is None else stage.span,
    )


def plan_stages(scene: Scene, stages: Sequence[Stage]) -> list[StagePlan]:
    """Unless a stage says otherwise, the time axis holds the page's longest run throughout."""
    plans, last = [], opening_plan(scene)
    for number, stage in enumerate(stages, start=1):
        try:
            last = next_plan(last, stage)
        except InputError as error:
            raise InputError(f"Stage {number}: {error}") from None
        plans.append(last)
    longest = max((plan.rest.step or 0 for plan in plans), default=0)
    return [replace(plan, span=plan.span or longest or None) for plan in plans]
