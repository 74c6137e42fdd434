"""The Lesson menu's commands that write a lesson file."""

from collections.abc import Callable
from pathlib import Path

from sgdviz.app.page_editor import PageEditor
from sgdviz.app.teacher import Teacher
from sgdviz.app.window import Window
from sgdviz.errors import InputError
from sgdviz.lessons import editing
from sgdviz.lessons.editing import Edited
from sgdviz.lessons.lesson import MOST_PAGES, Lesson, Page, read_lesson, save_lesson
from sgdviz.ui.dialogs import ask_path

LESSONS = "Lessons (*.toml)"


class Author:
    def __init__(self, window: Window, teacher: Teacher) -> None:
        self.window, self.teacher = window, teacher
        window.offer("Author", "Add this scene as a page…", self.add_page)
        window.offer("Author", "Edit this page…", self.edit_page)
        window.offer("Author", "Move this page earlier", lambda: self.move_page(-1))
        window.offer("Author", "Move this page later", lambda: self.move_page(1))
        window.offer("Author", "Remove this page", self.remove_page)

    def add_page(self) -> None:
        """After the page shown if a lesson file is open; otherwise at a chosen file's end."""
        player, teacher = self.window.player, self.teacher
        main = tuple(
            name
            for name, spec in player.scene.settings.specs().items()
            if spec.group is None and spec.control != "none"
        )

        def added(page: Page, path: Path) -> Edited:
            if teacher.path:
                return editing.inserted(self._on_disk(), teacher.index + 1, page)
            lesson = read_lesson(path) if path.exists() else Lesson(path.stem, ())
            return editing.inserted(lesson, MOST_PAGES, page)

        self._edit(Page(player.scene, "", controls=main, speed=player.speed), added, new=True)

    def edit_page(self) -> None:
        """A built-in lesson is saved as a copy."""
        before = self._page()
        self._edit(before, lambda after, _: editing.revised(*self._found(), before, after), False)

    def move_page(self, by: int) -> None:
        self._write(self._own_path(), editing.moved(*self._found(), by))

    def remove_page(self) -> None:
        path, (lesson, at) = self._own_path(), self._found()
        page = lesson.pages[at]
        self._write(path, editing.removed(lesson, at))

        def put_back() -> None:
            try:
                self._write(path, editing.inserted(read_lesson(path), at, page))
            except InputError as error:
                self.window.complain(error)

        message = f"Removed '{page.title:.60}' from {path.name}."
        self.window.page.banner.say("note", message, "Put it back", put_back)

    def _page(self) -> Page:
        if self.teacher.page is None:
            raise InputError("Open a lesson first, or add this scene as a page.")
        return self.teacher.page

    def _own_path(self) -> Path:
        self._page()
        if self.teacher.path is None:
            raise InputError("This lesson is built in. Edit this page saves a copy to change.")
        return self.teacher.path

    def _on_disk(self) -> Lesson:
        path, lesson = self.teacher.path, self.teacher.lesson
        assert lesson is not None
        return read_lesson(path) if path and path.exists() else lesson

    def _found(self) -> tuple[Lesson, int]:
        lesson = self._on_disk()
        return lesson, editing.find(lesson, self._page(), self.teacher.index)

    def _write(self, path: Path, edited: Edited) -> None:
        lesson, index = edited
        save_lesson(lesson, path)
        self.teacher.open(lesson, path, index)

    def _edit(self, page: Page, place: Callable[[Page, Path], Edited], new: bool) -> None:
        def write(editor: PageEditor, path: Path) -> None:
            try:
                self._write(path, place(editor.page(), path))
            except InputError as error:
                editor.message.setText(str(error))
            else:
                editor.accept()

        def keep(editor: PageEditor) -> None:
            if self.teacher.path:
                write(editor, self.teacher.path)
                return
            title = "Add to a lesson, old or new" if new else "Save a copy of the lesson"
            ask_path(
                editor, title, LESSONS, lambda path: write(editor, path), "lesson.toml", not new
            )

        PageEditor(self.window, page, keep, new).open()
