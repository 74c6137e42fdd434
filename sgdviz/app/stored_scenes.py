"""Scenes in the state folder, where a very long text, such as a recording, is written only once."""

import hashlib
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from time import time
from typing import Any

from sgdviz import catalog
from sgdviz.data.files import read_bytes, write_text
from sgdviz.engine.scene import MOST_MEGABYTES, Scene, read_document, scene_text

LONGEST_INLINE = 500_000  # characters

_REFERENCE = re.compile(r"stored-[0-9a-f]{32}\.txt")


@lru_cache(maxsize=5)
def _file_name(text: str) -> str:
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    return f"stored-{digest[:32]}.txt"


def stored_text(scene: Scene, state: Path) -> str:
    """The scene's TOML, with the name of a file in place of each long text."""
    return scene_text(_with_references(scene, state))


def _with_references(scene: Scene, state: Path) -> Scene:
    references = {}
    for name, value in scene.settings:
        if isinstance(value, str) and len(value) > LONGEST_INLINE:
            references[name] = _file_name(value)
            path = state / references[name]
            if not path.exists():
                write_text(path, value)
    pins = tuple(_with_references(pin, state) for pin in scene.pins)
    return replace(scene, settings=scene.settings.model_copy(update=references), pins=pins)


def read_stored(path: Path, state: Path) -> Scene:
    return catalog.scene_in(_with_texts(read_document(path), state), path)


def _with_texts(table: dict[str, Any], state: Path) -> dict[str, Any]:
    for part in ("settings", "points"):
        values = table.get(part)
        for name, value in values.items() if isinstance(values, dict) else ():
            if isinstance(value, str) and _REFERENCE.fullmatch(value):
                text = read_bytes(state / value, MOST_MEGABYTES).decode(errors="replace")
                table[part][name] = text
    pins = table.get("pins")
    for pin in pins if isinstance(pins, list) else ():
        if isinstance(pin, dict):
            _with_texts(pin, state)
    return table


def remove_unused_texts(state: Path) -> None:
    with suppress(OSError):
        unused = set(state.glob("stored-*.txt"))
        for path in state.rglob("*.toml") if unused else ():
            names = _REFERENCE.findall(path.read_text("utf-8", "replace"))
            unused -= {state / name for name in names}
        for path in unused:
            if time() - path.stat().st_mtime > 60:  # another window may be about to name it
                path.unlink()
