"""The dialog for a lesson page's words and controls."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit

from sgdviz.app.editor_dialog import EditorDialog, ticked, typed_text
from sgdviz.app.window import Window
from sgdviz.lessons.lesson import Page
from sgdviz.ui.widgets import Check, column, describe, label, row


class PageEditor(EditorDialog):
    """A page with stages or an exercise has its words and controls there, and not here."""

    def __init__(
        self, window: Window, page: Page, keep: Callable[["PageEditor"], None], new: bool
    ) -> None:
        step = window.player.shown_frame().step
        super().__init__(
            window, "Add a lesson page" if new else "Edit the page", lambda: keep(self)
        )
        theme = self.theme
        self.original = page
        self.scene = window.page.scene()
        plain = not (page.stages or page.exercise)
        self.title = QLineEdit(page.title)
        describe(self.title, "Title")
        words = QFormLayout()
        words.addRow("Title", self.title)
        names = ("text", "question", "answer", "notes") if plain else ("notes",)
        self.texts = {name: self.paragraph(name.title(), getattr(page, name)) for name in names}
        for name, box in self.texts.items():
            words.addRow(name.title(), box)
        self.optional = Check(theme, "Optional: the clicker skips this page")
        self.optional.setChecked(page.optional)
        self.retake = Check(theme, "Use the scene now on screen")
        self.retake.setChecked(new)
        self.rewind = Check(theme, f"Open at the start of the run, not at step {step:,}")
        self.rewind.setChecked(True)
        for check in (self.optional, self.retake, self.rewind):
            words.addRow("", check)
        sides = row(gap=theme.px(1))
        sides.addLayout(words, 3)
        heading = label(theme, "Controls", bold=True)
        sides.addLayout(column(heading, self.scrolling(self._controls(page))), 2)
        self.lay_out(sides, 58, 32)
        can_retake = plain and self.scene.topic == page.scene.topic
        self.retake.setVisible(can_retake and not new)
        self.rewind.setVisible(can_retake and bool(self.scene.step))
        self.rewind.setEnabled(new)
        self.retake.toggled.connect(self.rewind.setEnabled)

    def _controls(self, page: Page) -> QGridLayout:
        specs = page.scene.settings.specs()
        labels = {name: spec.label for name, spec in specs.items() if spec.control != "none"}
        self.shown = self.checks(labels, labels if page.controls is None else page.controls)
        self.locked = self.checks(dict.fromkeys(labels, "locked"), page.locked)
        grid = QGridLayout()
        for line, (name, text) in enumerate(labels.items()):
            describe(self.shown[name], f"Show {text}")
            describe(self.locked[name], f"Lock {text}")
            self.shown[name].setEnabled(not page.stages)
            grid.addWidget(self.shown[name], line, 0)
            grid.addWidget(self.locked[name], line, 1)
        grid.setRowStretch(len(labels), 1)
        return grid

    def page(self) -> Page:
        scene = self.original.scene
        if self.retake.isChecked():
            scene = replace(self.scene, step=None) if self.rewind.isChecked() else self.scene
        shown = ticked(self.shown)
        by_gesture = tuple(name for name in self.original.locked if name not in self.locked)
        texts = {name: typed_text(box) for name, box in self.texts.items()}
        return replace(
            self.original,
            scene=scene,
            title=typed_text(self.title),
            text=texts.get("text", self.original.text),
            question=texts.get("question", ""),
            answer=texts.get("answer", ""),
            notes=texts["notes"],
            optional=self.optional.isChecked(),
            controls=None if len(shown) == len(self.shown) else shown,
            locked=by_gesture + ticked(self.locked),
        )
