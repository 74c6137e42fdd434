"""A lesson and its TOML file."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from sgdviz import catalog
from sgdviz.data.files import write_text
from sgdviz.engine.scene import (
    FORMAT,
    Scene,
    lower_keys,
    read_document,
    read_step,
    scene_lines,
    toml_lines,
)
from sgdviz.errors import InputError

MOST_PAGES, LONGEST_TEXT = 200, 2000


@dataclass(frozen=True)
class Claim:
    """`value` is a formula in the summary's names, and must meet every bound that is given."""

    says: str
    value: str
    low: str | float | None = None
    high: str | float | None = None
    equals: str | None = None  # for a result in words
    steps: int | None = None  # where to measure; by default the topic's natural end
    set: dict[str, Any] = field(default_factory=dict)  # initial values to replace first


@dataclass(frozen=True)
class Page:
    """Text is plain, with mathematics in LaTeX between dollar signs."""

    scene: Scene
    title: str
    text: str = ""
    question: str = ""
    answer: str = ""
    controls: tuple[str, ...] | None = None  # the settings to show; None shows them all
    locked: tuple[str, ...] = ()
    speed: float | None = None
    claims: tuple[Claim, ...] = ()


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[Page, ...]


def _text(table: dict[str, Any], name: str, default: str = "") -> str:
    value = table.get(name, default)
    if not isinstance(value, str) or len(value) > LONGEST_TEXT:
        raise InputError(f"{name} must be text in quotes, of at most {LONGEST_TEXT:,} characters.")
    return value.strip()


def _list(table: dict[str, Any], name: str) -> list[Any]:
    value = table.get(name, [])
    if not isinstance(value, list):
        raise InputError(f"{name} must be a list.")
    return value


def _claim(table: Any, scene: Scene) -> Claim:
    table = lower_keys(table, [f.name for f in fields(Claim)], "A claim")
    bounds = [table.get(name) for name in ("low", "high")]
    if "value" not in table or (bounds == [None, None] and "equals" not in table):
        raise InputError("A claim needs a value, and one of low, high or equals.")
    if not all(bound is None or type(bound) in (str, int, float) for bound in bounds):
        raise InputError("A claim's low and high must be numbers, or formulas in quotes.")
    replaced = lower_keys(table.get("set", {}), what="set")
    scene.with_settings(replaced)
    return Claim(
        _text(table, "says", _text(table, "value")),
        _text(table, "value"),
        bounds[0],
        bounds[1],
        _text(table, "equals") if "equals" in table else None,
        read_step(table["steps"], "steps") if "steps" in table else None,
        replaced,
    )


def _page(table: Any, folder: Path) -> Page:
    table = lower_keys(table, [f.name for f in fields(Page)], "A page")
    scene = catalog.read_scene(table.get("scene", {}), folder)
    speed = table.get("speed")
    if speed is not None and not (type(speed) in (int, float) and speed >= 1):
        raise InputError("speed must be at least 1 step a second, or inf.")
    controls, locked = (
        tuple(map(scene.settings.known_name, _list(table, name))) for name in ("controls", "locked")
    )
    return Page(
        scene,
        _text(table, "title"),
        _text(table, "text"),
        _text(table, "question"),
        _text(table, "answer"),
        controls if "controls" in table else None,
        locked,
        speed,
        tuple(_claim(claim, scene) for claim in _list(table, "claims")),
    )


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
    pages, place = [], path.name
    try:
        title = _text(lower_keys(document, ("title", "page")), "title", path.stem)
        for number, table in enumerate(document["page"], start=1):
            place = f"{path.name}, page {number}"
            pages.append(_page(table, path.parent))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return Lesson(title, tuple(pages))


def save_lesson(lesson: Lesson, path: Path) -> None:
    lines = toml_lines({"format": FORMAT, "title": lesson.title})
    for page in lesson.pages:
        words = {
            name: value for name, value in vars(page).items() if name not in ("scene", "claims")
        }
        lines += ["", "[[page]]", *toml_lines(words)]
        for claim in page.claims:
            lines += ["", "[[page.claims]]", *toml_lines({**vars(claim), "set": None})]
            lines += [f"set.{line}" for line in toml_lines(claim.set)]
        lines += ["", "[page.scene]", *scene_lines(page.scene, "page.scene.")]
    write_text(path, "\n".join([*lines, ""]))
