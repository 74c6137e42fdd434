"""A lesson and its TOML file."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from sgdviz import catalog
from sgdviz.data.files import write_text
from sgdviz.engine.scene import FORMAT, Scene, lower_keys, read_document, scene_lines, toml_lines
from sgdviz.errors import InputError
from sgdviz.lessons.claims import Claim, claim_lines, read_claims
from sgdviz.lessons.entries import read_list, read_switch, read_text
from sgdviz.lessons.exercises import (
    Exercise,
    Work,
    exercise_lines,
    read_exercise,
    read_work,
    work_lines,
)
from sgdviz.lessons.plans import StagePlan, next_plan, opening_plan, plan_stages
from sgdviz.lessons.stages import MOST_STAGES, Stage, read_stage, stage_lines

MOST_PAGES = 200


@dataclass(frozen=True)
class Page:
    """Text is plain, with mathematics in LaTeX between dollar signs.

    A page has stages, or an exercise, or else just its own text, question and answer.
    """

    scene: Scene
    title: str
    text: str = ""
    question: str = ""
    answer: str = ""
    controls: tuple[str, ...] | None = None  # the settings to show; None shows them all
    locked: tuple[str, ...] = ()
    speed: float | None = None
    claims: tuple[Claim, ...] = ()
    notes: str = ""  # for the speaker
    optional: bool = False  # the clicker skips it
    stages: tuple[Stage, ...] = ()
    exercise: Exercise | None = None
    work: Work | None = None

    def plans(self) -> list[StagePlan]:
        return plan_stages(self.scene, self.stages)


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[Page, ...]


def _stages(tables: list[Any], scene: Scene, folder: Path) -> tuple[Stage, ...]:
    stages, plan = [], opening_plan(scene)
    for number, table in enumerate(tables, start=1):
        try:
            stage = read_stage(table, scene, folder)
            plan = next_plan(plan, stage)
            claims = read_claims(lower_keys(table), "claims", plan.rest)
        except InputError as error:
            raise InputError(f"Stage {number}: {error}") from None
        stages.append(replace(stage, claims=claims))
    return tuple(stages)


def _page(table: Any, folder: Path) -> Page:
    table = lower_keys(table, [f.name for f in fields(Page)], "A page")
    scene = catalog.read_scene(table.get("scene", {}), folder)
    speed = table.get("speed")
    if speed is not None and not (type(speed) in (int, float) and speed >= 1):
        raise InputError("speed must be at least 1 step a second, or inf.")
    known_name = scene.settings.known_name
    controls = tuple(map(known_name, read_list(table, "controls")))
    exercise = read_exercise(table["exercise"], scene) if "exercise" in table else None
    page = Page(
        scene=scene,
        title=read_text(table, "title"),
        text=read_text(table, "text"),
        question=read_text(table, "question"),
        answer=read_text(table, "answer"),
        controls=controls if "controls" in table else None,
        locked=tuple(map(known_name, read_list(table, "locked"))),
        speed=speed,
        claims=read_claims(table, "claims", scene),
        notes=read_text(table, "notes"),
        optional=bool(read_switch(table, "optional")),
        stages=_stages(read_list(table, "stages", MOST_STAGES), scene, folder),
        exercise=exercise,
        work=read_work(table["work"], exercise, scene.topic, folder) if "work" in table else None,
    )
    if page.stages and page.exercise:
        raise InputError("A page has stages or an exercise, not both.")
    if page.stages and (page.text or page.question or page.answer):
        raise InputError(
            "A page with stages shows no text, question or answer of its own. "
            "Move those words into its stages, as say, ask and then."
        )
    if page.exercise and (page.question or page.answer):
        raise InputError("An exercise has its own task and answer, so its page takes neither.")
    return page


def read_file(path: Path) -> Scene | Lesson:
    document = read_document(path)
    return _lesson(document, path) if "page" in document else catalog.scene_in(document, path)


def read_lesson(path: Path) -> Lesson:
    return _lesson(read_document(path), path)


def _lesson(document: dict[str, Any], path: Path) -> Lesson:
    if not isinstance(document.get("page"), list) or not 1 <= len(document["page"]) <= MOST_PAGES:
        raise InputError(
            f"{path.name} is not a lesson: it needs 1 to {MOST_PAGES} [[page]] tables."
        )
    pages = []
    place = path.name
    try:
        title = read_text(lower_keys(document, ("title", "page")), "title", path.stem)
        for number, table in enumerate(document["page"], start=1):
            place = f"{path.name}, page {number}"
            pages.append(_page(table, path.parent))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return Lesson(title, tuple(pages))


def _page_lines(page: Page) -> list[str]:
    own: dict[str, Any] = {"title": page.title}
    for name in ("text", "question", "answer", "notes", "optional", "locked", "speed"):
        own[name] = getattr(page, name) or None
    lines = ["", "[[page]]", *toml_lines({**own, "controls": page.controls})]
    for claim in page.claims:
        lines += claim_lines(claim, "[[page.claims]]")
    lines += ["", "[page.scene]", *scene_lines(page.scene, "page.scene.")]
    for stage in page.stages:
        lines += stage_lines(stage)
    if page.exercise:
        lines += exercise_lines(page.exercise)
    if page.work:
        lines += work_lines(page.work)
    return lines


def save_lesson(lesson: Lesson, path: Path) -> None:
    lines = toml_lines({"format": FORMAT, "title": lesson.title})
    for page in lesson.pages:
        lines += _page_lines(page)
    write_text(path, "\n".join([*lines, ""]))
