"""What the app remembers between launches: each tab's scene, the theme and the recent files."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sgdviz import catalog
from sgdviz.app.log import state_folder
from sgdviz.app.stored_scenes import read_stored, remove_unused_texts, stored_text
from sgdviz.data.files import read_bytes, write_bytes, write_text
from sgdviz.engine.scene import MOST_MEGABYTES, Scene
from sgdviz.errors import InputError

MOST_RECENT = 8
MOST_REPLACED = 10  # for each tab: so many scenes with the user's own data, and so many without

_REPLACED_NAME = re.compile(r"(\w+)-(data|settings)-[0-9a-f]+\.toml")


def made_by_hand(scene: Scene) -> dict[str, Any]:
    """What was drawn, dragged or imported at any step, and so cannot be typed in again."""
    model = type(scene.settings)
    made = {}
    for values in (scene.settings.values(), *scene.changes.values()):
        for name, value in values.items():
            spec = model.specs()[name]
            by_gesture = spec.control == "none" and isinstance(value, tuple)
            if (spec.bulk or by_gesture) and value != model.model_fields[name].default:
                made[name] = value
    return made


def is_preset(scene: Scene) -> bool:
    entry = catalog.ENTRIES[scene.topic]
    return any(entry.scenes[index].changes == scene.changes for index in entry.presets_like(scene))


@dataclass(frozen=True)
class ReplacedScene:
    path: Path
    topic: str
    when: datetime
    has_data: bool


class Memory:
    """A full or read-only disk must not stop a lecture, so a failure only sets `problem`."""

    def __init__(self) -> None:
        self.folder = state_folder()
        self.dark = False
        self.recent: list[Path] = []
        self.problem: str | None = None
        self._unreadable: set[str] = set()
        self._seen: dict[str, bytes] = {}  # each tab's file, as this window last read or wrote it
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            saved = json.loads(read_bytes(self.folder / "window.json", 1))
            self.dark = saved["dark"] is True
            self.recent = [Path(name) for name in saved["recent"][:MOST_RECENT]]

    def _path(self, topic: str) -> Path:
        return self.folder / f"{topic}.toml"

    def _stored(self, topic: str) -> bytes | None:
        path = self._path(topic)
        return read_bytes(path, MOST_MEGABYTES) if os.path.lexists(path) else None

    def read(self, path: Path) -> Scene:
        """A scene in the state folder."""
        return read_stored(path, self.folder)

    def recall(self, topic: str) -> Scene | None:
        """The tab's last scene. A file that cannot be read is reported, and never overwritten."""
        path = self._path(topic)
        try:
            content = self._stored(topic)
            if content is None:
                return None
            scene = self.read(path)
        except InputError as error:
            self._unreadable.add(topic)
            advice = f"To have this tab remembered again, move or delete {path}."
            raise InputError(f"This tab's last state was not restored. {error} {advice}") from None
        if scene.topic != topic:
            return None
        self._seen[topic] = content
        return scene

    def peek(self, topic: str) -> Scene | None:
        """The tab's last scene, if it can be read, for a window that is not going to show it."""
        try:
            scene = self.read(self._path(topic))
        except InputError:
            return None
        return scene if scene.topic == topic else None

    def keep(self, scene: Scene, edited: bool = True) -> None:
        """Remember a tab's scene.

        A stored scene that this window has not shown, such as another window's, gives way only
        to one that the user has `edited`, and is then set aside.
        """
        topic = scene.topic
        if topic in self._unreadable:
            return
        with self._writing():
            stored = self._stored(topic)
            if stored is not None and stored != self._seen.get(topic):
                if not edited:
                    return
                other = self.read(self._path(topic))
                self._set_aside(other)
            self.folder.mkdir(parents=True, exist_ok=True)
            content = stored_text(scene, self.folder).encode(errors="replace")
            write_bytes(self._path(topic), content)
            self._seen[topic] = content

    def set_aside(self, scene: Scene) -> None:
        """Keep a scene that is being replaced, unless it is only a preset."""
        with self._writing():
            self._set_aside(scene)

    def _set_aside(self, scene: Scene) -> None:
        if is_preset(scene) and not scene.pins:
            return
        has_data = bool(made_by_hand(scene))
        # The name leaves out the step, so that one piece of work takes one place in the list.
        work = repr((scene.settings, scene.changes, scene.pins)).encode(errors="replace")
        digest = hashlib.sha256(work).hexdigest()[:12]
        folder = self.folder / "replaced"
        folder.mkdir(parents=True, exist_ok=True)
        kind = "data" if has_data else "settings"
        write_text(folder / f"{scene.topic}-{kind}-{digest}.toml", stored_text(scene, self.folder))
        alike = [s for s in self.replaced() if s.topic == scene.topic and s.has_data == has_data]
        for old in alike[MOST_REPLACED:]:
            old.path.unlink(missing_ok=True)
        remove_unused_texts(self.folder)

    def replaced(self) -> list[ReplacedScene]:
        """The scenes that were set aside, the newest first."""
        found = []
        with suppress(OSError):
            for path in (self.folder / "replaced").iterdir():
                name = _REPLACED_NAME.fullmatch(path.name)
                if name and name[1] in catalog.ENTRIES:
                    when = datetime.fromtimestamp(path.stat().st_mtime)
                    found.append(ReplacedScene(path, name[1], when, name[2] == "data"))
        return sorted(found, key=lambda scene: scene.when, reverse=True)

    def note(self, path: Path) -> None:
        path = path.resolve()
        self.recent = [path, *(other for other in self.recent if other != path)][:MOST_RECENT]
        self.keep_preferences()

    def keep_preferences(self) -> None:
        with self._writing():
            saved = {"dark": self.dark, "recent": list(map(str, self.recent))}
            self.folder.mkdir(parents=True, exist_ok=True)
            write_text(self.folder / "window.json", json.dumps(saved, indent=1))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.problem = f"Cannot write to {self.folder}: {error.strerror}."
        except InputError as error:
            self.problem = str(error)
