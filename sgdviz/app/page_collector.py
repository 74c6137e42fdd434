"""The dialog that chooses pages from the built-in lessons."""

from collections.abc import Callable
from dataclasses import replace

from sgdviz import catalog
from sgdviz.app.editor_dialog import EditorDialog
from sgdviz.app.window import Window
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import Page, read_lesson
from sgdviz.ui.widgets import Check, column, label


class PageCollector(EditorDialog):
    def __init__(self, window: Window, keep: Callable[["PageCollector"], None]) -> None:
        super().__init__(window, "Collect built-in pages", lambda: keep(self))
        self.choices: list[tuple[Check, Page]] = []
        stack = column(gap=self.theme.px(0.25))
        for entry in catalog.ENTRIES.values():
            stack.addWidget(label(self.theme, entry.title, bold=True))
            for page in (*read_lesson(entry.lesson).pages, *read_lesson(entry.exercises).pages):
                kind = "  (optional)" if page.optional else ""
                check = Check(self.theme, page.title + ("  (exercise)" if page.exercise else kind))
                stack.addWidget(check)
                self.choices.append((check, page))
        self.lay_out(column(self.scrolling(stack)), 36, 36)

    def pages(self) -> list[Page]:
        """A page that was chosen is no longer optional."""
        pages = [replace(page, optional=False) for check, page in self.choices if check.isChecked()]
        if not pages:
            raise InputError("Tick at least one page.")
        return pages
