"""The ordered list of topics. Nothing of a topic is imported until it is asked for."""

import os
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from sgdviz.engine.arrangement import read_arrangement
from sgdviz.engine.experiment import Preset, Topic
from sgdviz.engine.run import Run
from sgdviz.engine.scene import MOST_PINS, Scene, lower_keys, read_document, read_log, read_step
from sgdviz.errors import InputError, unknown


@dataclass(frozen=True)
class Entry:
    """`topics/<name>/` holds `topic.TOPIC`, `view.VIEW` and `lesson.toml`."""

    name: str
    title: str
    part: str
    about: str

    @property
    def topic(self) -> Topic:
        return import_module(f"sgdviz.topics.{self.name}.topic").TOPIC

    @property
    def view(self) -> Any:
        return import_module(f"sgdviz.topics.{self.name}.view").VIEW

    @property
    def lesson(self) -> Path:
        return Path(import_module(f"sgdviz.topics.{self.name}").__path__[0], "lesson.toml")

    @property
    def exercises(self) -> Path:
        return self.lesson.with_name("exercises.toml")

    def scene(self, preset: Preset | None = None) -> Scene:
        preset = preset or self.topic.presets[0]
        settings = self.topic.settings().changed(preset.settings)
        return Scene(self.name, settings, read_log(settings, preset.changes))

    @cached_property
    def scenes(self) -> list[Scene]:
        """One for each preset."""
        return [self.scene(preset) for preset in self.topic.presets]

    def presets_like(self, scene: Scene) -> list[int]:
        """Those with the scene's settings, seed apart, and with its live changes if any has."""
        alike = [
            index
            for index, own in enumerate(self.scenes)
            if set(own.settings.differences(scene.settings)) <= {"seed"}
        ]
        return [index for index in alike if self.scenes[index].changes == scene.changes] or alike


ENTRIES = {
    entry.name: entry
    for entry in (
        Entry("roots", "Roots", "learning", "Solve E[H(x, θ)] = 0 from a batch, and online"),
        Entry("landscape", "Landscape", "learning", "Minimise any cost, with several minima"),
        Entry("lms", "LMS / SGD", "learning", "The noise floor of a constant step"),
        Entry("finite", "Finite data", "learning", "SGD on a training set that is reused"),
        Entry("race", "Fair race", "learning", "Equal floors first, then the faster rule wins"),
        Entry("signals", "Signals", "learning", "Adaptive filters on sound and recordings"),
        Entry("composite", "Composite", "learning", "Minimise a function of two expectations"),
        Entry("approx", "Approximation", "representing", "What one hidden layer can represent"),
        Entry("depth", "Depth", "representing", "Deep against shallow, on an equal budget"),
        Entry("cnn", "Convolution", "representing", "Filter, sum, activate and pool"),
        Entry("backprop", "Backprop", "training", "Backpropagation, one line at a time"),
        Entry("minerals", "Mineral map", "training", "Train a network to say where to drill"),
    )
}
FIRST = "lms"
LAB = Path(__file__).parent / "lessons" / "lab.toml"


def entry(name: Any) -> Entry:
    key = str(name).strip().lower()
    if key not in ENTRIES:
        raise unknown("topic", name, ENTRIES)
    return ENTRIES[key]


def lessons() -> list[Path]:
    """The built-in lessons in lecture order, and then the lab sheet."""
    return [*(entry.lesson for entry in ENTRIES.values()), LAB]


def exercises() -> list[Path]:
    """Each tab's own exercises, in lecture order."""
    return [entry.exercises for entry in ENTRIES.values()]


def start(scene: Scene, checkpoints: bool = True) -> Run:
    """A run that only goes forward is quicker without checkpoints."""
    return Run(ENTRIES[scene.topic].topic, scene, checkpoints)


def read_scene(table: Any, folder: Path) -> Scene:
    """The scene that a TOML table describes. A data file that it names may lie in `folder`."""
    entries = ("topic", "step", "settings", "changes", "points", "panels", "plots", "pins")
    table = lower_keys(table, entries, "A scene")
    if "topic" not in table:
        raise InputError('A scene must name its topic, as in topic = "lms".')
    found = entry(table["topic"])
    values = lower_keys(table.get("settings", {}), what="settings")
    values |= lower_keys(table.get("points", {}), what="points")
    beside = folder / str(values.get("data", ""))
    if "points" not in table and beside.suffix and os.path.isfile(beside):  # noqa: PTH113
        values["data"] = beside
    settings = found.topic.settings().changed(values)
    step = read_step(table["step"]) if "step" in table else None
    changes = read_log(settings, table.get("changes", []))
    pins = _read_pins(table.get("pins", []), found.name, folder)
    return Scene(found.name, settings, changes, step, read_arrangement(table), pins)


def _read_pins(tables: Any, topic: str, folder: Path) -> tuple[Scene, ...]:
    if not isinstance(tables, list) or len(tables) > MOST_PINS:
        raise InputError(f"pins must be a list of at most {MOST_PINS} scenes.")
    pins = []
    for table in tables:
        table = lower_keys(table, ("topic", "step", "settings", "changes", "points"), "A pin")
        pins.append(read_scene({"topic": topic, **table}, folder))
        if pins[-1].topic != topic:
            raise InputError(f"A pin in {topic} cannot be a run of {pins[-1].topic}.")
    return tuple(pins)


def scene_in(document: dict[str, Any], path: Path) -> Scene:
    if "page" in document:
        raise InputError(f"{path.name} is a lesson, not a scene. Try: sgdviz check {path.name}")
    try:
        return read_scene(document, path.parent)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def file_named(what: str | PathLike[str]) -> Path | None:
    """The file that a command's WHAT names, or None if it is meant as a topic."""
    if what == "lab":
        return LAB
    path = Path(os.path.expanduser(what))  # noqa: PTH111  (Path's own raises on an unknown user)
    named = isinstance(what, str) and what.strip().lower() in ENTRIES
    if named:
        return None
    exists = os.path.isfile(path)  # noqa: PTH113  (Path's own raises on a name that is too long)
    return path if path.suffix or len(path.parts) > 1 or exists else None


def find_scene(what: str | PathLike[str]) -> Scene:
    """A topic's default scene, or the scene in a file."""
    path = file_named(what)
    return scene_in(read_document(path), path) if path else entry(what).scene()
