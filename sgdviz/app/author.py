"""Making lesson pages from the scene on screen, and editing them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from sgdviz.app.teacher import Teacher
from sgdviz.app.window import Window
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import LONGEST_TEXT, MOST_PAGES, Lesson, Page, read_lesson, save_lesson
from sgdviz.ui.dialogs import ask_path
from sgdviz.ui.widgets import Button, Check, column, describe, label, row

LESSONS = "Lessons (*.toml)"


class PageEditor(QDialog):
    """Stays open, with all that was typed, until `keep` has succeeded."""

    def __init__(
        self, window: Window, page: Page, keep: Callable[["PageEditor"], None], new: bool
    ) -> None:
        super().__init__(window)
        theme, self.original, self.scene = window.theme, page, window.player.scene
        self.setWindowTitle("Add a lesson page" if new else "Edit the page")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.title = QLineEdit(page.title)
        describe(self.title, "Title")
        words = QFormLayout()
        words.addRow("Title", self.title)
        self.texts = {
            name: QPlainTextEdit(getattr(page, name)) for name in ("text", "question", "answer")
        }
        for name, box in self.texts.items():
            describe(box, name.title(), r"Put mathematics between dollar signs: $\eta \sigma^2$")
            box.setTabChangesFocus(True)
            words.addRow(name.title(), box)
        self.shown: dict[str, Check] = {}
        self.locked: dict[str, Check] = {}
        controls, grid = QWidget(), QGridLayout()
        controls.setObjectName("inside")
        specs = {n: s for n, s in page.scene.settings.specs().items() if s.control != "none"}
        for i, (name, spec) in enumerate(specs.items()):
            self.shown[name], self.locked[name] = Check(theme, spec.label), Check(theme, "locked")
            self.shown[name].setChecked(page.controls is None or name in page.controls)
            self.locked[name].setChecked(name in page.locked)
            describe(self.shown[name], f"Show {spec.label}")
            describe(self.locked[name], f"Lock {spec.label}")
            grid.addWidget(self.shown[name], i, 0)
            grid.addWidget(self.locked[name], i, 1)
        controls.setLayout(grid)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(controls)
        self.retake = Check(theme, "Use the scene now on screen")
        self.retake.setChecked(new)
        self.message = label(theme, role="no")
        self.message.setWordWrap(True)
        self.save = Button("Save", lambda: keep(self))
        sides = row(gap=theme.px(1))
        sides.addLayout(words, 3)
        sides.addLayout(column(label(theme, "Controls to show", bold=True), scroller), 2)
        whole = column(
            sides, self.message, row(self.retake, None, Button("Cancel", self.reject), self.save)
        )
        whole.setContentsMargins(*[theme.px(1)] * 4)
        self.setLayout(whole)
        self.retake.setVisible(not new and self.scene.topic == page.scene.topic)
        self.resize(theme.px(58), theme.px(30))

    def page(self) -> Page:
        texts = {name: box.toPlainText().strip() for name, box in self.texts.items()}
        if max(map(len, [self.title.text(), *texts.values()])) > LONGEST_TEXT:
            raise InputError(f"Each text can have at most {LONGEST_TEXT:,} characters.")
        shown = tuple(name for name, check in self.shown.items() if check.isChecked())
        by_gesture = tuple(name for name in self.original.locked if name not in self.locked)
        return replace(
            self.original,
            scene=self.scene if self.retake.isChecked() else self.original.scene,
            title=self.title.text().strip(),
            text=texts["text"],
            question=texts["question"],
            answer=texts["answer"],
            controls=None if len(shown) == len(self.shown) else shown,
            locked=by_gesture
            + tuple(name for name, check in self.locked.items() if check.isChecked()),
        )


class Author:
    def __init__(self, window: Window, teacher: Teacher) -> None:
        self.window, self.teacher = window, teacher

    def add_page(self) -> None:
        """After the page shown if a lesson file is open; otherwise at a chosen file's end."""
        player, teacher = self.window.player, self.teacher
        main = tuple(
            name
            for name, spec in player.scene.settings.specs().items()
            if spec.group is None and spec.control != "none"
        )

        def added(page: Page, path: Path) -> tuple[Lesson, int]:
            lesson = read_lesson(path) if path.exists() else Lesson(path.stem, ())
            if len(lesson.pages) >= MOST_PAGES:
                raise InputError(f"A lesson can have at most {MOST_PAGES} pages.")
            at = min(teacher.index + 1 if teacher.path else MOST_PAGES, len(lesson.pages))
            return replace(lesson, pages=(*lesson.pages[:at], page, *lesson.pages[at:])), at

        self._edit(Page(player.scene, "", controls=main, speed=player.speed), added, new=True)

    def edit_page(self) -> None:
        """A built-in lesson is saved as a copy."""
        lesson, at = self.teacher.lesson, self.teacher.index
        if lesson is None:
            raise InputError("Open a lesson first, or add this scene as a page.")

        def edited(page: Page, path: Path) -> tuple[Lesson, int]:
            return replace(lesson, pages=(*lesson.pages[:at], page, *lesson.pages[at + 1 :])), at

        self._edit(lesson.pages[at], edited, new=False)

    def _edit(
        self, page: Page, place: Callable[[Page, Path], tuple[Lesson, int]], new: bool
    ) -> None:
        def write(editor: PageEditor, path: Path) -> None:
            try:
                lesson, index = place(editor.page(), path)
                save_lesson(lesson, path)
            except InputError as error:
                editor.message.setText(str(error))
                return
            editor.accept()
            self.teacher.open(lesson, path, index)

        def keep(editor: PageEditor) -> None:
            if self.teacher.path:
                write(editor, self.teacher.path)
                return
            title = "Add to a lesson, old or new" if new else "Save a copy of the lesson"
            ask_path(
                editor, title, LESSONS, lambda path: write(editor, path), "lesson.toml", not new
            )

        PageEditor(self.window, page, keep, new).open()
