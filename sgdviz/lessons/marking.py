"""Marking an exercise by measurement. No answer is stored: the run decides."""

from dataclasses import replace
from math import isfinite

from sgdviz.engine.jobs import Job
from sgdviz.engine.report import number
from sgdviz.engine.scene import Scene
from sgdviz.errors import InputError
from sgdviz.lessons.claims import Claim
from sgdviz.lessons.exercises import Exercise
from sgdviz.lessons.lesson import Page
from sgdviz.lessons.measuring import Measurer, Outcome, evaluate

_UNANSWERED: Outcome = (False, None, "There is no answer yet.")


def _measure_number(asked: Claim, scene: Scene, measurer: Measurer) -> Job[float]:
    names = yield from measurer.names(measurer.scene_for(asked, replace(scene, step=None)), True)
    value = evaluate(asked.value, names)
    if not isfinite(value):
        raise InputError(f"{asked.value} is not a finite number.")
    return value


def _meets_goals(exercise: Exercise, scene: Scene, measurer: Measurer) -> Job[Outcome]:
    reports = []
    value = None
    for goal in exercise.goals:
        holds, value, detail = yield from measurer.on_page(goal, scene)
        found = number(value) if isinstance(value, float) else value
        if holds:
            reports.append(f"{goal.says} Measured: {found}.")
            continue
        detail = detail if value is None else f"Measured: {found}."
        if goal.steps is not None and any(step >= goal.steps for step in scene.changes):
            detail += f" A change after step {goal.steps:,} comes too late: press Reset first."
        return False, value, f"This goal is not met: {goal.says} {detail}"
    return True, value, " ".join(reports)


def _forbidden_changes(page: Page, scene: Scene) -> list[str]:
    """The labels of the settings that the student changed, and that the page does not offer."""
    specs = scene.settings.specs()
    offered = {"seed", *(specs if page.controls is None else page.controls)} - set(page.locked)
    own = {name: getattr(scene.settings, name) for name in offered if name in specs}
    changed = set(scene.settings.differences(page.scene.settings))
    try:  # a setting may have followed one that is offered
        changed &= set(scene.settings.differences(page.scene.settings.changed(own)))
    except InputError:
        changed -= offered
    for step, change in scene.changes.items():
        if change != page.scene.changes.get(step):
            changed |= set(change) - offered
    return [specs[name].label for name in sorted(changed) if specs[name].effect != "display"]


def mark(page: Page, measurer: Measurer) -> Job[Outcome]:
    """Whether the page's work is right. The words do not give a wrong answer's correction."""
    exercise, work = page.exercise, page.work
    if exercise is None or work is None:
        return _UNANSWERED
    if exercise.goals:
        if forbidden := _forbidden_changes(page, work.scene):
            return False, None, f"This exercise does not let you change {', '.join(forbidden)}."
        return (yield from _meets_goals(exercise, work.scene, measurer))
    if exercise.choices and work.choice is not None:
        choice = exercise.choices[work.choice - 1]
        holds, value, _ = yield from measurer.on_page(choice, page.scene)
        return holds, value, f"The run {'bears out' if holds else 'does not bear out'} that choice."
    if exercise.number is None or work.number is None:
        return _UNANSWERED
    try:
        measured = yield from _measure_number(exercise.number, page.scene, measurer)
    except InputError as error:
        return False, None, str(error)
    if abs(work.number - measured) <= (exercise.tolerance + 1e-9) * abs(measured):
        return True, measured, f"The run gives {number(measured)}."
    side = "high" if work.number > measured else "low"
    return False, measured, f"{work.number:g} is too {side}."


def try_exercise(page: Page, measurer: Measurer) -> Job[Outcome]:
    """Whether the exercise is sound: it has an answer, and does not open solved."""
    exercise = page.exercise
    assert exercise is not None
    if exercise.number:
        try:
            value = yield from _measure_number(exercise.number, page.scene, measurer)
        except InputError as error:
            return False, None, str(error)
        return True, value, f"{exercise.number.value} = {number(value, 4)}"
    if exercise.choices:
        right = []
        for choice in exercise.choices:
            holds, found, detail = yield from measurer.on_page(choice, page.scene)
            if found is None:
                return False, None, detail
            if holds:
                right.append(choice.says)
        return len(right) == 1, len(right), f"The choices that hold: {'; '.join(right) or 'none'}"
    solved_already, found, _ = yield from _meets_goals(exercise, page.scene, measurer)
    if solved_already:
        return False, found, "The page meets its goals as it opens."
    solved = page.scene.with_settings(exercise.solution)
    if forbidden := _forbidden_changes(page, solved):
        return False, None, f"The solution changes {', '.join(forbidden)}, which is not offered."
    return (yield from _meets_goals(exercise, solved, measurer))
