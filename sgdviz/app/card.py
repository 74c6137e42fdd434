"""A lesson's page, as it stands in the side panel."""

from PySide6.QtWidgets import QFrame, QWidget

from sgdviz.catalog import ENTRIES
from sgdviz.lessons.lesson import Lesson
from sgdviz.ui.prose import Prose
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, Combo, GlyphButton, column, describe, row


class Card(QWidget):
    def __init__(self, theme: Theme, lesson: Lesson, index: int) -> None:
        super().__init__()
        page = lesson.pages[index]
        self.previous = GlyphButton(theme, "back", "Previous page", "Previous page (PageUp)")
        self.next = GlyphButton(theme, "forward", "Next", "Reveal, or next page (PageDown)")
        self.restore = GlyphButton(theme, "reset", "Restore page", "Put this page back as it began")
        self.everything = GlyphButton(
            theme, "menu", "All controls", "Show or hide the other controls"
        )
        self.everything.setCheckable(True)
        self.leave = GlyphButton(theme, "cross", "Leave the lesson", "Leave the lesson (L)")
        self.contents = Combo(theme)
        self.contents.addItems([f"{n}. {p.title}" for n, p in enumerate(lesson.pages, start=1)])
        tab = ENTRIES[page.scene.topic].title  # presenter mode hides the tabs
        self.contents.setPlaceholderText(f"{tab}  {index + 1}/{len(lesson.pages)}")
        self.contents.setCurrentIndex(-1)
        describe(self.contents, "Pages", f"{lesson.title}: jump to any page")
        bar = row(
            self.previous,
            self.contents,
            self.next,
            self.restore,
            self.everything,
            self.leave,
            gap=2,
        )
        bar.setStretchFactor(self.contents, 1)
        self.reveal = Button("Reveal", help="Show the theory and the answer (PageDown)")
        self.answer = QFrame()
        self.answer.setObjectName("answer")
        self.answer.setStyleSheet(
            f"#answer {{ background: {theme.tint('yes')}; border-radius: 6px; }}"
        )
        inside = column(Prose(theme, page.answer))
        inside.setContentsMargins(theme.px(0.5), theme.px(0.35), theme.px(0.5), theme.px(0.35))
        self.answer.setLayout(inside)
        stack = column(bar, gap=theme.px(0.45))
        for text, role, size, bold in (
            (page.title, "ink", 1.12, True),
            (page.text, "ink", 1, False),
            (page.question, "measured", 1, False),
        ):
            if text:
                stack.addWidget(Prose(theme, text, role, size, bold))
        stack.addWidget(self.reveal)
        stack.addWidget(self.answer)
        self.setLayout(stack)
        self._has_answer = bool(page.answer)

    def for_print(self) -> None:
        for button in (self.previous, self.next, self.restore, self.everything, self.leave):
            button.hide()
        self.reveal.setFixedHeight(0)

    def set_revealed(self, revealed: bool) -> None:
        self.reveal.setVisible(not revealed)
        self.answer.setVisible(revealed and self._has_answer)
