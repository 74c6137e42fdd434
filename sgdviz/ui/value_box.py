"""Typing over a number that a view has painted."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from sgdviz.data.formula import parse
from sgdviz.data.typed import one_number
from sgdviz.errors import InputError
from sgdviz.ui.widgets import describe


def read_number(text: str) -> float:
    plain = one_number(text)
    try:
        return float(parse(plain, ())())
    except InputError:
        raise InputError(f"Type a number such as -0.5 or 1/3, not '{text:.30}'.") from None


class ValueBox(QLineEdit):
    """Enter, or leaving the box, hands in what was typed. Esc drops it."""

    typed = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._owner = parent
        self.hide()
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.editingFinished.connect(self.finish)
        describe(self, "New value", "Enter takes it, and Esc leaves it as it was.")

    def open(self, place: QRectF, value: float) -> None:
        self.setGeometry(place.toRect())
        self.setText(f"{value:.4g}")
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self) -> None:
        """An untouched text is not handed in, since it is the value rounded."""
        modified = self.isModified()
        self.cancel()
        if modified:
            self.typed.emit(self.text())

    def cancel(self) -> None:
        self.setModified(False)
        if self.hasFocus():
            self._owner.setFocus()  # so that Space and the arrow keys drive the run again
        self.hide()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # or else it is the window's shortcut
            if event.type() == QEvent.Type.KeyPress:
                self.cancel()
            return True
        return super().event(event)
