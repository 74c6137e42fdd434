"""What the app remembers between launches: each tab's scene, the theme and the recent files."""

import json
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from sgdviz import catalog
from sgdviz.data.files import write_text
from sgdviz.engine.scene import Scene, save_scene
from sgdviz.errors import InputError

MOST_RECENT = 8


class Memory:
    """Writing is best effort: a full or read-only disk must not stop a lecture."""

    def __init__(self) -> None:
        self.folder = Path(
            os.environ.get("SGDVIZ_HOME") or user_state_path("sgdviz", appauthor=False)
        )
        self.dark = False
        self.recent: list[Path] = []
        self._unreadable: set[str] = set()
        with suppress(OSError, ValueError, KeyError, TypeError):
            saved = json.loads((self.folder / "window.json").read_bytes())
            self.dark, self.recent = saved["dark"] is True, [Path(name) for name in saved["recent"]]

    def recall(self, topic: str) -> Scene | None:
        """The tab's last scene. A file that cannot be read is reported, and never overwritten."""
        path = self.folder / f"{topic}.toml"
        if not path.exists():
            return None
        try:
            scene = catalog.find_scene(path)
        except InputError as error:
            self._unreadable.add(topic)
            advice = f"To have this tab remembered again, move or delete {path}."
            raise InputError(f"This tab's last state was not restored. {error} {advice}") from None
        return scene if scene.topic == topic else None

    def keep(self, scene: Scene) -> None:
        with suppress(OSError, InputError):
            if scene.topic not in self._unreadable:
                self.folder.mkdir(parents=True, exist_ok=True)
                save_scene(scene, self.folder / f"{scene.topic}.toml")

    def note(self, path: Path) -> None:
        path = path.resolve()
        self.recent = [path, *(other for other in self.recent if other != path)][:MOST_RECENT]
        self.keep_preferences()

    def keep_preferences(self) -> None:
        with suppress(OSError, InputError):
            self.folder.mkdir(parents=True, exist_ok=True)
            saved = {"dark": self.dark, "recent": list(map(str, self.recent))}
            write_text(self.folder / "window.json", json.dumps(saved, indent=1))
