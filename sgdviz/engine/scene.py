"""A scene: all that is needed to replay a run, and its TOML file."""

import codecs
import io
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomli_w

from sgdviz.data.files import BACKSLASHES, read_bytes, write_text
from sgdviz.data.toml_text import check_value, read_toml
from sgdviz.engine.arrangement import Arrangement, PlotOptions
from sgdviz.engine.settings import Settings
from sgdviz.errors import InputError, unknown

FORMAT = 2  # format 2 only adds entries, so a file of format 1 is read as it is
MOST_PINS = 4
MOST_STEPS = 10**9
MOST_MEGABYTES = 100

_BAD_ESCAPES = ("Invalid hex value", "Unescaped '\\'", "Escaped character")  # tomllib's words
_PAGES = re.compile(rb"""(?im)^[ \t]*+(\[\[[ \t]*+["']?page\b|page[ \t]*+=)""")

Log = Mapping[int, Mapping[str, Any]]


@dataclass(frozen=True)
class Scene:
    topic: str
    settings: Settings  # the initial values
    changes: Log  # live changes by step, in order. Each takes effect once its step is reached.
    step: int | None = None  # None is the topic's natural end
    arrangement: Arrangement = field(default_factory=Arrangement)
    pins: tuple["Scene", ...] = ()  # earlier runs of this topic, drawn in grey; the oldest first

    def with_settings(self, values: Mapping[str, Any]) -> "Scene":
        """Replace initial values and keep the log."""
        if not values:
            return self
        settings = self.settings.changed(values)
        return replace(self, settings=settings, changes=read_log(settings, self.entries()))

    def entries(self) -> list[dict[str, Any]]:
        return [{"step": step, **values} for step, values in self.changes.items()]


def read_step(value: Any, what: str = "step") -> int:
    check_value(value)
    whole = hasattr(value, "__index__") or (isinstance(value, float) and value.is_integer())
    if not whole or isinstance(value, bool) or not 0 <= value <= MOST_STEPS:
        raise InputError(
            f"{what} must be a whole number from 0 to {MOST_STEPS:,}, not {value!r:.40}."
        )
    return int(value)


def read_log(settings: Settings, entries: Any) -> Log:
    """Check a list of changes, each a mapping with its `step`, against the settings before it."""
    if not isinstance(entries, Sequence) or not all(isinstance(e, Mapping) for e in entries):
        raise InputError("changes must be a list of tables, each with a step and its new values.")
    merged: dict[int, dict[str, Any]] = {}
    for entry in entries:
        values = {str(name).lower(): value for name, value in entry.items()}
        if "step" not in values:
            raise InputError("Every change needs the step at which it happens.")
        merged.setdefault(read_step(values.pop("step"), "A change's step"), {}).update(values)
    log = {}
    for step in sorted(merged):
        after = settings.changed(merged[step])
        names = [*map(settings.known_name, merged[step]), *after.differences(settings)]
        for name in names:
            if settings.specs()[name].effect != "live":
                live = [key for key, spec in settings.specs().items() if spec.effect == "live"]
                raise InputError(
                    f"{name} cannot change mid-run. These can: {', '.join(live) or 'none'}.", name
                )
        log[step] = {name: getattr(after, name) for name in names}
        settings = after
    return log


def read_document(path: Path) -> dict[str, Any]:
    """A scene or lesson file's contents, once its format is known to be readable."""
    content = read_bytes(path, MOST_MEGABYTES)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
        document = lower_keys(read_toml(text))
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text, as a scene or lesson must be.") from None
    except ValueError as error:
        cause = str(error).removesuffix(".")
        if cause.startswith(_BAD_ESCAPES):
            cause += f". {BACKSLASHES}"
        raise InputError(
            f"{path.name} is not a scene or lesson that can be read: {cause:.300}."
        ) from None
    version = document.pop("format", FORMAT)
    if type(version) is not int or version < 1:
        raise InputError(f"{path.name}: format must be a whole number such as {FORMAT}.")
    if version > FORMAT:
        raise InputError(
            f"{path.name} has format {version}, from a newer sgdviz. This one reads up to {FORMAT}."
        )
    return document


def lower_keys(table: Any, known: Sequence[str] = (), what: str = "A table") -> dict[str, Any]:
    """A table with its keys in lower case, refusing any that is not `known`."""
    if not isinstance(table, dict):
        raise InputError(f"{what} must be a table of names and values.")
    lowered = {key.lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise InputError(f"{what} gives one name twice, in different letter cases.")
    for key in lowered:
        if known and key not in known:
            raise unknown("entry", key, known)
    return lowered


def toml_lines(values: Mapping[str, Any]) -> list[str]:
    """`name = value` lines, with each list on one line."""
    return [
        f"{name} = {json.dumps(value, ensure_ascii=False)}"
        if isinstance(value, tuple | list)
        else tomli_w.dumps({name: value}, multiline_strings=True).rstrip("\n")
        for name, value in values.items()
        if value is not None
    ]


def plot_lines(plots: Mapping[str, PlotOptions]) -> list[str]:
    """Dotted keys, such as `plots.excess.x = [0, 400]`."""
    lines = []
    for plot, options in plots.items():
        chosen = {name: value for name, value in vars(options).items() if value != ()}
        if options.only == ():
            chosen["only"] = ()
        key = tomli_w.dumps({plot: 0}).removesuffix(" = 0\n")  # quoted where TOML needs that
        lines += [f"plots.{key}.{line}" for line in toml_lines(chosen)]
    return lines


def scene_lines(scene: Scene, prefix: str = "") -> list[str]:
    """A scene as TOML. `prefix` nests it in another table."""
    specs = scene.settings.specs()
    values = scene.settings.values()
    bulk = {name: values.pop(name) for name, spec in specs.items() if spec.bulk}
    lines = toml_lines({"topic": scene.topic, "step": scene.step})
    lines += toml_lines({"panels": scene.arrangement.panels or None})
    lines += plot_lines(scene.arrangement.plots)
    lines += ["", f"[{prefix}settings]", *toml_lines(values)]
    for entry in scene.entries():
        lines += ["", f"[[{prefix}changes]]", *toml_lines(entry)]
    if any(bulk.values()):
        lines += ["", f"[{prefix}points]", *toml_lines(bulk)]
    for pin in scene.pins:
        lines += ["", f"[[{prefix}pins]]", *scene_lines(pin, f"{prefix}pins.")]
    return lines


def scene_text(scene: Scene) -> str:
    return "\n".join([f"format = {FORMAT}", *scene_lines(scene), ""])


def check_not_a_lesson(path: Path) -> None:
    """Lessons end in .toml as scenes do. One with a slip in it counts too, so this parses none."""
    try:
        content = read_bytes(path, MOST_MEGABYTES)
    except InputError:
        return
    if _PAGES.search(content.removeprefix(codecs.BOM_UTF8)):
        raise InputError(f"{path.name} is a lesson, so it is not replaced by a scene.")


def save_scene(scene: Scene, path: Path) -> None:
    check_not_a_lesson(path)
    text = scene_text(scene)
    if len(text) > 0.98 * MOST_MEGABYTES * 10**6:  # line ends may take two bytes
        raise InputError(
            f"This scene would be too large to open again: the limit is {MOST_MEGABYTES} MB. "
            "Each pin holds its own copy of imported data, so remove some pins."
        )
    write_text(path, text)
