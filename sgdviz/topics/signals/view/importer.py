"""The dialog that asks which of a file's signals is the input, and which is desired."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from sgdviz.data.channels import read_channels
from sgdviz.data.signal_file import SignalFile
from sgdviz.data.sound import SOUNDS, is_sound
from sgdviz.data.sources import PASTED
from sgdviz.errors import InputError
from sgdviz.problems.imported import read_lines
from sgdviz.problems.preview import WORKBOOKS
from sgdviz.ui.importer import TABLES
from sgdviz.ui.reading_dialog import Deliver, ReadingDialog, open_import
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View
from sgdviz.ui.widgets import Button, Combo, column, describe, label, restyle, row

_KINDS = f"Sound and tables ({' '.join('*' + end for end in SOUNDS + TABLES)});;All files (*)"
_BOXES = {
    "sheet": ("Sheet", "the first with a table"),
    "lines": ("Lines", "all, or first and last, as in 5, 110"),
    "missing": ("Missing code", "such as -999, or none"),
    "decimal": ("Decimal mark", "point or comma, if the file does not tell"),
}

Open = Callable[[str, tuple[int, ...]], SignalFile]


def import_signals(view: View, source: Path | str | None) -> None:
    open_import(view, source, "Open your own signals", _KINDS, SignalsDialog)


@dataclass
class _Reading:
    message: str = ""
    choices: dict[str, str] = field(default_factory=dict)  # each name, and its title
    chosen: tuple[str, str] = ("", "")
    changes: dict[str, Any] = field(default_factory=dict)  # empty if this cannot be imported


def _read(open_file: Open, typed: dict[str, str], chosen: tuple[str, str]) -> _Reading:
    reading = _Reading()
    try:
        lines = read_lines(typed["lines"]) if typed["lines"] else ()
        decimal = typed["decimal"].lower() or "auto"
        if decimal not in ("auto", "point", "comma"):
            raise InputError("The decimal mark must be point or comma.")
        file = open_file(typed["sheet"], lines)
        reading.choices = {name: file.title(name) for name in file.names}
        if not set(chosen) <= {"", *file.names} or not chosen[1]:
            chosen = file.propose()
        input, desired = reading.chosen = file.choose(*chosen)
        channels = file.channels(input, desired, typed["missing"], decimal)
        imported = channels.text()
        read_channels(imported)  # so that the worker finds it ready
    except InputError as error:
        reading.message = str(error)
        return reading
    length = channels.values.shape[1]
    reading.message = f"{length:,} samples"
    if channels.rate:
        reading.message += f", {length / channels.rate:.1f} seconds at {channels.rate:,} Hz"
    if input:
        reading.message += ". The filter will learn to turn the input into the desired signal."
    else:
        reading.message += ". The filter will predict each value from those before it."
    names = {"input": input, "desired": desired, "lines": lines, "decimal": decimal}
    reading.changes = typed | names | {"task": "own", "imported": imported}
    return reading


def _boxes_for(source: Path | str) -> list[str]:
    if is_sound(source):
        return []
    is_workbook = isinstance(source, Path) and source.suffix.lower() in WORKBOOKS
    return [name for name in _BOXES if name != "sheet" or is_workbook]


class SignalsDialog(ReadingDialog):
    def __init__(self, parent: QWidget, theme: Theme, source: Path | str, deliver: Deliver) -> None:
        super().__init__(parent, theme, source, deliver)
        self._data = str(source.absolute()) if isinstance(source, Path) else PASTED
        self._open: Open = lru_cache(maxsize=1)(partial(SignalFile, source))
        self._reading = _Reading()
        self.input = Combo(theme)
        self.desired = Combo(theme)
        self.boxes = {name: QLineEdit() for name in _BOXES}
        self.message = label(theme)
        self.button = Button("Import", self.accept)
        self._lay_out(_boxes_for(source))
        self._try()

    def _lay_out(self, boxes: list[str]) -> None:
        theme = self.theme
        form = QFormLayout()
        form.setSpacing(theme.px(0.5))
        for menu, name in ((self.input, "Input x"), (self.desired, "Desired y")):
            describe(menu, name)
            menu.activated.connect(self._try)
            form.addRow(label(theme, name), menu)
        for name in boxes:
            title, hint = _BOXES[name]
            describe(self.boxes[name], title, hint)
            self.boxes[name].setPlaceholderText(hint)
            self.boxes[name].textEdited.connect(self._try_after_typing)
            form.addRow(label(theme, title), self.boxes[name])
        self.message.setWordWrap(True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.message.setMinimumSize(theme.px(30), theme.px(7))
        self.button.setDefault(True)
        buttons = row(None, Button("Cancel", self.reject), self.button)
        whole = column(self.message, buttons, gap=theme.px(0.8))
        whole.insertLayout(0, form)
        whole.setContentsMargins(*[theme.px(1.2)] * 4)
        self.setLayout(whole)

    def _make_job(self) -> Callable[[], _Reading]:
        typed = {name: box.text().strip() for name, box in self.boxes.items()}
        chosen = (self.input.currentData() or "", self.desired.currentData() or "")
        self._say("Reading…", "muted")
        return partial(_read, self._open, typed, chosen)

    def _say(self, message: str, role: str) -> None:
        self.message.setText(message)
        restyle(self.message, self.theme, role, 1.0, False)

    def _show_failure(self, error: InputError) -> None:
        self._show(_Reading(str(error)))

    def _show(self, reading: _Reading) -> None:
        self._reading = reading
        offered = ({"": "None: predict the desired signal"} | reading.choices, reading.choices)
        for menu, choices, chosen in zip(
            (self.input, self.desired), offered, reading.chosen, strict=True
        ):
            menu.clear()
            for name, title in choices.items():
                menu.addItem(title, name)
            menu.setCurrentIndex(menu.findData(chosen))
        self.button.setEnabled(bool(reading.changes))
        self._say(reading.message, "muted" if reading.changes else "no")

    def _changes(self) -> dict[str, Any]:
        if not self._reading.changes:
            return {}
        return self._reading.changes | {"data": self._data}
