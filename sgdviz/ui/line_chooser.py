"""Choosing the first and the last line of a table, by clicking them or by typing their numbers."""

from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sgdviz.errors import InputError
from sgdviz.problems.imported import ImportSettings, read_lines
from sgdviz.problems.preview import Preview
from sgdviz.ui.raw_lines import RawLines
from sgdviz.ui.strips import Switch
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, column, describe, label, row


class LineChooser(QWidget):
    """`box` holds the choice, and is empty while the table is looked for."""

    chosen = Signal()  # by a click; typing is reported by `box`

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._preview = Preview()
        self.raw = RawLines(theme)
        self.raw.line_clicked.connect(self._line_clicked)
        ends = {"first line": "first", "last line": "last"}
        self.ends = Switch(theme, ends, "Which end of the table a click sets.", self._choose_end)
        self._choose_end("first")
        self.box = QLineEdit(maxLength=60)
        self.box.setFixedWidth(theme.px(8))
        describe(self.box, "Lines", ImportSettings.specs()["lines"].help)
        self.automatic = Button("Find", self._find_table, "Look for the table again.")
        for button in (self.automatic, *self.ends.buttons.values()):
            button.setAutoDefault(False)
        words = label(theme, "A click sets the", "muted", 0.92)
        top = row(words, self.ends, None, self.box, self.automatic)
        self.setLayout(column(top, self.raw, gap=theme.px(0.3)))

    def display(self, preview: Preview) -> None:
        self._preview = preview
        self.box.setPlaceholderText("{}–{}".format(*preview.span()))
        self.raw.display(preview)

    def _choose_end(self, end: str) -> None:
        self._clicks_set = end
        self.ends.display(end)

    def _line_clicked(self, line: int) -> None:
        """The first click sets where the table begins, and the next one where it ends."""
        first, last = self._preview.span()
        with suppress(InputError):
            chosen = read_lines(self.box.text())
            first = chosen[0] if chosen else first
            last = chosen[1] if len(chosen) > 1 else last
        if self._clicks_set == "last" and line > first:
            last = line
            self._choose_end("first")
        else:
            first = line
            last = last if last > line else len(self._preview.text)
            self._choose_end("last")
        self.box.setText(f"{first}–{last}")
        self.chosen.emit()

    def _find_table(self) -> None:
        self.box.clear()
        self._choose_end("first")
        self.chosen.emit()
