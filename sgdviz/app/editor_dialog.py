"""What the dialogs that write a lesson have in common."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from sgdviz.app.window import Window
from sgdviz.errors import InputError
from sgdviz.lessons.entries import read_text
from sgdviz.ui.dialogs import dialog_parent
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, Check, column, describe, label, row

_LARGEST_TYPE = 16  # pixels; a presented window's type would not leave room


class EditorDialog(QDialog):
    """Stays open, with all that was typed, until it has been saved or Cancel is pressed."""

    def __init__(self, window: Window, title: str, save: Callable[[], None]) -> None:
        super().__init__(dialog_parent(window))
        self.theme = Theme(window.theme.dark, min(window.theme.em, _LARGEST_TYPE))
        self.setStyleSheet(f"QWidget {{ font-size: {self.theme.em}px; }}")
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.destination = label(self.theme, role="muted")
        self.destination.setWordWrap(True)
        self.message = label(self.theme, role="no")
        self.message.setWordWrap(True)
        self.save = Button("Save", save)
        self.cancel = Button("Cancel", lambda: self.done(QDialog.DialogCode.Rejected))
        self._typed = False

    def lay_out(self, content: QBoxLayout, width: float, height: float) -> None:
        """Call this once the fields have their values. The sizes are in ems."""
        buttons = row(self.destination, self.cancel, self.save)
        buttons.setStretch(0, 1)
        whole = column(content, self.message, buttons)
        whole.setStretch(0, 1)
        whole.setContentsMargins(*[self.theme.px(1)] * 4)
        self.setLayout(whole)
        self.save.setDefault(True)  # or Enter in a box would cancel
        self.resize(self.theme.px(width), self.theme.px(height))
        for box in self.findChildren(QPlainTextEdit):
            box.textChanged.connect(self.note_typing)
        for line in self.findChildren(QLineEdit):
            line.textEdited.connect(self.note_typing)

    def note_typing(self) -> None:
        self._typed = True

    def reject(self) -> None:
        """Esc, and the window's own close button."""
        if self._typed:
            self.message.setText("What you typed is not saved. Press Save, or Cancel to drop it.")
        else:
            super().reject()

    def paragraph(self, name: str, text: str) -> QPlainTextEdit:
        box = QPlainTextEdit(text)
        describe(box, name, r"Put mathematics between dollar signs: $\eta \sigma^2$")
        box.setTabChangesFocus(True)
        box.setMinimumHeight(self.theme.px(2.4))
        return box

    def checks(self, labels: Mapping[str, str], ticked: Collection[str]) -> dict[str, Check]:
        made = {}
        for name, text in labels.items():
            made[name] = Check(self.theme, text.replace("&", "&&"))
            made[name].setChecked(name in ticked)
        return made

    def scrolling(self, content: QLayout) -> QScrollArea:
        inside = QWidget()
        inside.setObjectName("inside")
        inside.setLayout(content)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(inside)
        return scroller

    def attempt(self, write: Callable[[], None]) -> None:
        try:
            write()
        except InputError as error:
            self.message.setText(str(error))
        else:
            self.accept()


def typed_text(box: QPlainTextEdit | QLineEdit) -> str:
    """Held to the limits of a lesson file, so that what is saved can be opened again."""
    text = box.text() if isinstance(box, QLineEdit) else box.toPlainText()
    return read_text({box.accessibleName(): text}, box.accessibleName())


def ticked(checks: Mapping[str, Check]) -> tuple[str, ...]:
    return tuple(name for name, check in checks.items() if check.isChecked())
