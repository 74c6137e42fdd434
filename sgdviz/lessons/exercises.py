"""An exercise, and a student's work on it, as they stand in a lesson file."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from sgdviz import catalog
from sgdviz.engine.scene import Scene, lower_keys, scene_lines, toml_lines
from sgdviz.errors import InputError
from sgdviz.lessons.claims import Claim, claim_lines, dotted_lines, read_claim, read_claims
from sgdviz.lessons.entries import read_number, read_switch, read_text

MOST_CHOICES = 6


@dataclass(frozen=True)
class Exercise:
    """It asks for one of three things: a `number`, one of its `choices`, or a run with `goals`."""

    task: str
    hint: str = ""
    answer: str = ""
    theory: bool = False  # whether predictions are shown before it is solved
    number: Claim | None = None  # what to measure; it has no bounds
    tolerance: float = 0.05  # as a share of the measured number
    choices: tuple[Claim, ...] = ()  # the right one is the one that holds
    goals: tuple[Claim, ...] = ()  # all must hold on the student's own run
    solution: dict[str, Any] = field(default_factory=dict)  # settings that meet the goals


@dataclass(frozen=True)
class Work:
    scene: Scene  # as the student left it
    number: float | None = None
    choice: int | None = None  # counted from 1
    checks: int = 0  # how often the student has had it checked
    hint_seen: bool = False
    answer_seen: bool = False


def read_exercise(table: Any, scene: Scene) -> Exercise:
    table = lower_keys(table, [f.name for f in fields(Exercise)], "An exercise")
    kinds = [name for name in ("number", "choices", "goals") if table.get(name)]
    if len(kinds) != 1 or not table.get("task"):
        raise InputError("An exercise needs a task, and just one of number, choices and goals.")
    choices = read_claims(table, "choices", scene)
    if choices and not 2 <= len(choices) <= MOST_CHOICES:
        raise InputError(f"An exercise has 2 to {MOST_CHOICES} choices, not {len(choices)}.")
    solution = lower_keys(table.get("solution", {}), what="solution")
    scene.with_settings(solution)
    tolerance = read_number(table, "tolerance", 0, 10)
    return Exercise(
        task=read_text(table, "task"),
        hint=read_text(table, "hint"),
        answer=read_text(table, "answer"),
        theory=bool(read_switch(table, "theory")),
        number=read_claim(table["number"], scene, bounded=False) if "number" in kinds else None,
        tolerance=Exercise.tolerance if tolerance is None else tolerance,
        choices=choices,
        goals=read_claims(table, "goals", scene),
        solution=solution,
    )


def read_work(table: Any, exercise: Exercise | None, topic: str, folder: Path) -> Work:
    table = lower_keys(table, [f.name for f in fields(Work)], "work")
    scene = catalog.read_scene(table.get("scene", {}), folder)
    if exercise is None or scene.topic != topic:
        raise InputError("work needs an exercise on its page, and a scene of the same topic.")
    choice = read_number(table, "choice", 1, len(exercise.choices))
    return Work(
        scene=scene,
        number=read_number(table, "number", -1e300, 1e300),
        choice=None if choice is None else int(choice),
        checks=int(read_number(table, "checks", 0, 1e9) or 0),
        hint_seen=bool(read_switch(table, "hint_seen")),
        answer_seen=bool(read_switch(table, "answer_seen")),
    )


def exercise_lines(exercise: Exercise) -> list[str]:
    own = {name: getattr(exercise, name) for name in ("task", "hint", "answer", "theory")}
    lines = ["", "[page.exercise]", *toml_lines({**own, "tolerance": exercise.tolerance})]
    lines += dotted_lines("solution", exercise.solution)
    if exercise.number:
        lines += claim_lines(exercise.number, "[page.exercise.number]")
    for choice in exercise.choices:
        lines += claim_lines(choice, "[[page.exercise.choices]]")
    for goal in exercise.goals:
        lines += claim_lines(goal, "[[page.exercise.goals]]")
    return lines


def work_lines(work: Work) -> list[str]:
    lines = ["", "[page.work]", *toml_lines({**vars(work), "scene": None})]
    return [*lines, "", "[page.work.scene]", *scene_lines(work.scene, "page.work.scene.")]
