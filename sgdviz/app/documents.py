"""Opening and saving scenes, lessons and data."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from sgdviz import catalog
from sgdviz.app.memory import Memory
from sgdviz.app.teacher import Teacher
from sgdviz.app.window import Window
from sgdviz.data.files import check_destination
from sgdviz.engine.scene import Scene, save_scene
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import Lesson, read_file
from sgdviz.ui.dialogs import ask_choice, ask_path

SCENES = "Scenes and lessons (*.toml);;All files (*)"


class Documents:
    """Files are read and written on the worker."""

    def __init__(self, window: Window, teacher: Teacher, memory: Memory) -> None:
        self.window = window
        self.teacher = teacher
        self.memory = memory
        window.offer("File", "Open a scene or lesson…", self.ask_open, "Ctrl+O")
        window.offer("File", "Open your own data…", lambda: self.open_data(None), "Ctrl+I")
        window.offer("File", "Paste data", self.paste, "Ctrl+V")
        window.offer("File", "Save the scene…", self.ask_save, "Ctrl+S")
        self._announced: dict[str, object] = {}  # each tab's imported points, as last described
        window.switched.connect(self._watch_tab)
        self._watch_tab()

    def _watch_tab(self) -> None:
        topic = self.window.current
        if topic not in self._announced:
            self._announced[topic] = None
            self.window.player.framed.connect(partial(self._describe_data, topic))

    def _describe_data(self, topic: str) -> None:
        """Say which columns are in use, however the file came to be opened."""
        settings = self.window.players[topic].scene.settings
        if "imported" not in settings.specs():
            return
        from sgdviz.problems.imported import ImportSettings  # the reader would slow every launch

        if not isinstance(settings, ImportSettings) or settings.imported == self._announced[topic]:
            return
        self._announced[topic] = settings.imported
        points = settings.imported_points() if settings.imported else None
        page = self.window.pages.get(topic)
        if points and page and self.teacher.lesson is None and not page.banner.isVisible():
            sentences = [points.columns_text(), points.account(), *points.notes]
            page.banner.say("note", " ".join(sentences))

    def ask_open(self) -> None:
        ask_path(self.window, "Open", SCENES, self.open)

    def open(self, path: Path) -> None:
        def opened(content: Scene | Lesson | Exception) -> None:
            if isinstance(content, Exception):
                self.window.complain(content)
                return
            self.memory.note(path)
            if isinstance(content, Lesson):
                self.teacher.open(content, path)
            else:
                self.teacher.close()
                self.window.open_scene(content)

        self.window.worker.submit(partial(read_file, path), opened)

    def recover(self, path: Path) -> None:
        """Open a scene that was set aside. The one that it replaces is set aside in turn."""
        scene = self.memory.read(path)
        self.teacher.close()
        self.window.open_scene(scene)

    def ask_save(self) -> None:
        scene = self.window.page.scene()
        ask_path(
            self.window, "Save the scene", SCENES, partial(self._save, scene), f"{scene.topic}.toml"
        )

    def _save(self, scene: Scene, path: Path) -> None:
        def saved(problem: Exception | None) -> None:
            if problem:
                self.window.complain(problem)
            else:
                self.memory.note(path)
                self.window.page.banner.say("note", f"Saved {path}")

        def save() -> None:
            check_destination(path, scene.settings.values().values())
            save_scene(scene, path)

        self.window.worker.submit(save, saved)

    def open_data(self, source: Path | str | None) -> None:
        """In this tab if it takes data of that kind. Otherwise ask, if several tabs do."""
        if catalog.ENTRIES[self.window.current].view.takes(source):
            self._open_in(self.window.current, source)
            return
        takers = [entry for entry in catalog.ENTRIES.values() if entry.view.takes(source)]
        if len(takers) == 1:
            self._open_in(takers[0].name, source)
        elif takers:
            choices = {
                entry.title: (entry.about, partial(self._open_in, entry.name, source))
                for entry in takers
            }
            ask_choice(self.window, self.window.theme, "Which tab is this data for?", choices)
        else:
            raise InputError("No tab can open that kind of file.")

    def _open_in(self, topic: str, source: Path | str | None) -> None:
        if topic != self.window.current:
            self.teacher.close()
            self.window.select(topic)
        self.window.page.view.open_data(source)

    def paste(self) -> None:
        self.receive(QGuiApplication.clipboard().mimeData())

    def receive(self, content: QMimeData | None) -> None:
        """Take what was dropped or pasted: a file, or a spreadsheet's cells."""
        files = (
            [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
            if content
            else []
        )
        if len(files) > 1:
            raise InputError("Open one file at a time.")
        if files and files[0].suffix.lower() == ".toml":
            self.open(files[0])
        elif files:
            self.open_data(files[0])
        elif content and content.text().strip():
            self.open_data(content.text())
        else:
            raise InputError("There is nothing to paste. Copy a table's cells first.")
