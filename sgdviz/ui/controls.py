"""One control for each kind of setting."""

from math import log
from pathlib import PurePath
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QVBoxLayout, QWidget

from sgdviz.engine.report import Limit
from sgdviz.engine.settings import Settings
from sgdviz.errors import InputError
from sgdviz.ui.accessible_slider import Quantity, expose
from sgdviz.ui.slider import Slider
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Check, Combo, column, describe, label, row


def typed(value: Any, outermost: bool = True) -> str:
    """A value as a person would type it."""
    if isinstance(value, tuple):
        inside = ", ".join(typed(item, False) for item in value)
        is_nested = any(isinstance(item, tuple) for item in value)
        return inside if outermost and not is_nested else f"[{inside}]"
    if value is None:
        return ""
    return f"{value:.6g}" if isinstance(value, float) else str(value)


class Control(QWidget):
    edited = Signal(object)

    def __init__(self, theme: Theme, model: type[Settings], name: str) -> None:
        super().__init__()
        self.theme = theme
        self.model = model
        self.name = name
        self.spec = model.specs()[name]
        self.caption = label(theme, self.spec.label)
        self.message = label(theme, role="no", size=0.88)
        self.message.setWordWrap(True)
        self.message.hide()
        self.stack: QVBoxLayout = column(gap=theme.px(0.15))
        self.field = self.build()
        self.stack.addWidget(self.message)
        self.setLayout(self.stack)
        for widget in (self, self.field):
            describe(widget, self.spec.label, self.spec.help)
        self.refused = False

    def build(self) -> QWidget:
        """Fill `stack`, and return the widget that takes the input."""
        raise NotImplementedError

    def display(self, value: Any) -> None:
        raise NotImplementedError

    def mark(self, limit: Limit | None) -> None:
        """Show a limit, if this kind of control can."""

    def refuse(self, message: str | None) -> None:
        """Say why the last value was not taken, or stop saying so."""
        if message is None and not self.refused:
            return
        self.refused = message is not None
        self.message.setText(message or "")
        self.message.setVisible(self.refused)
        self.field.setProperty("refused", self.refused)
        self.field.style().polish(self.field)

    def _line(self, box: QLineEdit) -> QLineEdit:
        def commit() -> None:
            if not box.isModified():
                return
            box.setModified(False)
            if not box.text().strip() and self.model.model_fields[self.name].default is None:
                self.edited.emit(None)
                return
            try:
                value = self.model.read_typed(self.name, box.text())
            except InputError as error:
                self.refuse(str(error))
            else:
                self.edited.emit(value)

        box.editingFinished.connect(commit)
        box.returnPressed.connect(self.setFocus)  # so that Space plays again
        return box

    def _write(self, box: QLineEdit, value: Any) -> None:
        """Leave alone what the user is typing, or typed and must mend."""
        if not (box.isModified() or self.refused) and box.text() != typed(value):
            box.setText(typed(value))
            box.setCursorPosition(0)


class NumberControl(Control):
    def build(self) -> QWidget:
        spec = self.spec
        theme = self.theme
        self.low, self.high = spec.slider or (spec.low or 0, spec.high or 1)
        self.whole = self.model.model_fields[self.name].annotation is int
        self.value = self.low
        self.box = self._line(QLineEdit())
        self.box.setFixedWidth(theme.px(5.8))
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.slider = Slider(theme)
        limits = (spec.low or 0, self.high if spec.high is None else spec.high)
        expose(self.slider, Quantity(lambda: self.value, lambda: limits, self._choose_rounded))
        describe(self.slider, f"{spec.label} slider", spec.help)
        self.slider.moved.connect(lambda position: self._choose(self._at(position)))
        self.slider.nudged.connect(self._nudge)
        self.limit = label(theme, role="theory", size=0.88)
        self.limit.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.limit.hide()
        self.caption.setWordWrap(True)
        self.stack.addLayout(row(self.caption, self.box))
        self.stack.addWidget(self.slider)
        self.stack.addWidget(self.limit)
        return self.box

    def position(self, value: float) -> float:
        if self.spec.log:
            return log(max(value, self.low) / self.low) / log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def _at(self, position: float) -> float:
        if not self.spec.log:
            value = self.low + position * (self.high - self.low)
            value = round(value, 2 - round(log(self.high - self.low, 10)))
        elif position <= 0 and self.spec.low == 0:
            value = 0
        else:
            value = float(f"{self.low * (self.high / self.low) ** position:.2g}")
        if value != 0 or self.spec.low != 0:
            value = min(max(value, self.low), self.high)
        return round(value) if self.whole else value

    def _nudge(self, direction: int) -> None:
        """Move a hundredth of the way at a time, until the rounded value changes."""
        start = self.position(self.value)
        for hundredths in range(1, 101):
            position = start + direction * hundredths / 100
            value = self._at(min(max(position, 0), 1))
            if (value - self.value) * direction > 0:
                self._choose(value)
                return

    def _choose_rounded(self, value: float) -> None:
        self._choose(round(value) if self.whole else value)

    def _choose(self, value: float) -> None:
        if value != self.value:
            self.refuse(None)
            self.display(value)
            self.edited.emit(value)

    def display(self, value: Any) -> None:
        self.value = value
        self._write(self.box, value)
        self.slider.place(self.position(value))

    def mark(self, limit: Limit | None) -> None:
        self.slider.decorate(self.position(limit.value) if limit else None)
        self.limit.setText(limit.label if limit else "")
        self.limit.setVisible(limit is not None)


class MenuControl(Control):
    def build(self) -> QWidget:
        self.choices = dict(self.spec.choices) or {str(o): o for o in self.model.options(self.name)}
        self.menu = Combo(self.theme)
        self.menu.addItems(list(self.choices))
        self.menu.activated.connect(lambda i: self.edited.emit(list(self.choices.values())[i]))
        self.menu.setFont(self.theme.font())
        caption = self.menu.fontMetrics().horizontalAdvance(self.spec.label)
        self.room = self.theme.px(16.6) - caption
        self.needed = max(self.menu.widest(), min(self.theme.px(9), self.room))
        if self.beside:
            self.widen(self.needed)
            self.stack.addLayout(row(self.caption, self.menu, gap=0))
        else:
            self.stack.addLayout(column(self.caption, self.menu, gap=self.theme.px(0.2)))
        return self.menu

    @property
    def beside(self) -> bool:
        """Whether the menu fits beside its caption, rather than below."""
        return self.needed <= self.room

    def widen(self, width: int) -> None:
        self.menu.setFixedWidth(min(width, self.room))

    def display(self, value: Any) -> None:
        values = list(self.choices.values())
        if value not in values:
            self.menu.setPlaceholderText(PurePath(typed(value)).name)
        self.menu.setCurrentIndex(values.index(value) if value in values else -1)


class TextControl(Control):
    """A box to type in, with a gallery if the setting has choices."""

    def build(self) -> QWidget:
        self.box = self._line(QLineEdit())
        field: QWidget = self.box
        if self.spec.choices:
            field = self.gallery = Combo(self.theme)
            self.gallery.addItems(list(self.spec.choices))
            self.gallery.setLineEdit(self.box)
            self.gallery.setCompleter(None)  # type: ignore[arg-type]
            self.gallery.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            self.gallery.activated.connect(self._pick)
        describe(self.box, self.spec.label, self.spec.help)
        self.stack.addWidget(self.caption)
        self.stack.addWidget(field)
        return field

    def _pick(self, index: int) -> None:
        value = list(self.spec.choices.values())[index]
        self.refuse(None)
        self.box.setModified(False)
        self.display(value)
        self.edited.emit(value)

    def display(self, value: Any) -> None:
        self._write(self.box, value)


class SwitchControl(Control):
    def build(self) -> QWidget:
        self.check = Check(self.theme, self.spec.label)
        self.check.clicked.connect(lambda: self.edited.emit(self.check.isChecked()))
        self.stack.addWidget(self.check)
        return self.check

    def display(self, value: Any) -> None:
        self.check.setChecked(value)


class ChecksControl(Control):
    def build(self) -> QWidget:
        self.checks = {value: Check(self.theme, text) for text, value in self.spec.choices.items()}
        field = QWidget()
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(self.theme.px(0.25))
        for i, check in enumerate(self.checks.values()):
            describe(check, check.text(), self.spec.help)
            check.clicked.connect(self._ticked)
            grid.addWidget(check, i // 2, i % 2)
        field.setLayout(grid)
        self.stack.addWidget(self.caption)
        self.stack.addWidget(field)
        return field

    def _ticked(self) -> None:
        self.edited.emit(tuple(value for value, check in self.checks.items() if check.isChecked()))

    def display(self, value: Any) -> None:
        for choice, check in self.checks.items():
            check.setChecked(choice in value)


def control_for(theme: Theme, model: type[Settings], name: str) -> Control:
    spec = model.specs()[name]
    kind = model.model_fields[name].annotation
    if spec.control == "checks":
        return ChecksControl(theme, model, name)
    if spec.control == "menu" or model.options(name):
        return MenuControl(theme, model, name)
    if kind is bool:
        return SwitchControl(theme, model, name)
    if kind in (int, float) and spec.low is not None:
        return NumberControl(theme, model, name)
    return TextControl(theme, model, name)
