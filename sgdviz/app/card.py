"""A lesson's buttons, and a page that has no stages, as they stand in the side panel."""

from PySide6.QtWidgets import QFrame, QWidget

from sgdviz.catalog import ENTRIES
from sgdviz.keys import key_name
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.order import core_pages
from sgdviz.ui.prose import Prose
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, Combo, GlyphButton, column, describe, row


def page_names(lesson: Lesson) -> list[str]:
    names = []
    for number, page in enumerate(lesson.pages, start=1):
        mark = "  (optional)" if page.optional else ""
        names.append(f"{number}. {page.title}{mark}")
    return names


def place_in_lesson(lesson: Lesson, index: int) -> str:
    """Such as "Roots, page 2 of 4". The optional pages, which the clicker skips, do not count."""
    page = lesson.pages[index]
    tab = ENTRIES[page.scene.topic].title  # presenter mode hides the tabs
    if page.optional:
        return f"{tab}, optional"
    core = core_pages(lesson)
    return f"{tab}, page {core.index(index) + 1} of {len(core)}"


def tinted(theme: Theme, content: QWidget, role: str) -> QFrame:
    frame = QFrame()
    frame.setObjectName("answer")
    frame.setStyleSheet(f"#answer {{ background: {theme.tint(role)}; border-radius: 6px; }}")
    inside = column(content)
    inside.setContentsMargins(theme.px(0.5), theme.px(0.35), theme.px(0.5), theme.px(0.35))
    frame.setLayout(inside)
    return frame


class Navigation(QWidget):
    """The row of buttons that every kind of page has."""

    def __init__(self, theme: Theme, lesson: Lesson, index: int) -> None:
        super().__init__()
        self.previous = GlyphButton(theme, "back", "Back", f"One click back ({key_name('PgUp')})")
        self.next = GlyphButton(theme, "forward", "Next", f"One click on ({key_name('PgDown')})")
        self.restore = GlyphButton(theme, "reset", "Restore page", "Put this page back as it began")
        self.everything = GlyphButton(
            theme, "menu", "The whole tab", "Show every plot and control, or return (T)"
        )
        self.everything.setCheckable(True)
        self.leave = GlyphButton(theme, "cross", "Leave the lesson", "Leave the lesson (L)")
        self.contents = Combo(theme)
        self.contents.addItems(page_names(lesson))
        self.contents.setPlaceholderText(f"Page {index + 1}")
        self.contents.setCurrentIndex(-1)
        describe(self.contents, "Pages", f"{lesson.title}: jump to any page")
        bar = row(self.previous, self.contents, self.next, gap=2)
        bar.setStretchFactor(self.contents, 1)
        for button in (self.restore, self.everything, self.leave):
            bar.addWidget(button)
        self.setLayout(bar)


class Card(QWidget):
    def __init__(self, theme: Theme, lesson: Lesson, index: int) -> None:
        super().__init__()
        page = lesson.pages[index]
        self.navigation = Navigation(theme, lesson, index)
        self.previous = self.navigation.previous
        self.next = self.navigation.next
        self.restore = self.navigation.restore
        self.everything = self.navigation.everything
        self.leave = self.navigation.leave
        self.contents = self.navigation.contents
        self.reveal = Button(
            "Reveal", help=f"Show the theory and the answer ({key_name('PgDown')})"
        )
        self.answer = tinted(theme, Prose(theme, page.answer), "yes")
        self.stack = column(self.navigation, gap=theme.px(0.45))
        if page.title:
            self.stack.addWidget(Prose(theme, page.title, size=1.12, bold=True))
        if page.text:
            self.stack.addWidget(Prose(theme, page.text))
        if page.question:
            self.stack.addWidget(Prose(theme, page.question, "measured"))
        self.stack.addWidget(self.reveal)
        self.stack.addWidget(self.answer)
        self.setLayout(self.stack)
        self._has_answer = bool(page.answer)

    def for_print(self) -> None:
        self.navigation.hide()
        self.reveal.setFixedHeight(0)

    def set_revealed(self, revealed: bool) -> None:
        self.reveal.setVisible(not revealed)
        self.answer.setVisible(revealed and self._has_answer)
