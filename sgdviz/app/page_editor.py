"""The dialog for a lesson page's words and controls."""

from collections.abc import Callable
from dataclasses import replace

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

from sgdviz.app.window import Window
from sgdviz.errors import InputError
from sgdviz.lessons.entries import LONGEST_TEXT
from sgdviz.lessons.lesson import Page
from sgdviz.ui.widgets import Button, Check, column, describe, label, row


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
        self.save.setDefault(True)  # or Enter in the title would cancel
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
