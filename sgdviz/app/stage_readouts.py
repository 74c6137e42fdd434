"""The few numbers, and the verdict, that a stage shows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from sgdviz.app.readouts import (
    VerdictPill,
    earlier_values,
    gives_the_answer_away,
    without_error_bar,
)
from sgdviz.engine.explanation import VERDICT
from sgdviz.engine.report import Readout
from sgdviz.engine.run import Frame
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column, label, restyle, row

STEP = "step"  # the name of a readout that every tab has
_LARGEST, _SMALLEST = 1.7, 1.0  # a value's size, in ems


def _readouts(frame: Frame[Any, Any]) -> list[Readout]:
    return [*frame.report.readouts, Readout("Step", f"{frame.step:,}", "ink", name=STEP)]


def find_readout(frame: Frame[Any, Any], name: str) -> Readout | None:
    return next((readout for readout in _readouts(frame) if readout.name == name), None)


def _steady(made: QLabel, height: int) -> QLabel:
    """So that new text does not lay the page out again."""
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    made.setFixedHeight(height)
    return made


class _BigNumber(QWidget):
    clicked = Signal()

    def __init__(self, theme: Theme, width: int) -> None:
        super().__init__()
        self.theme = theme
        self._width = width
        self.name = _steady(label(theme, role="muted", size=0.95), theme.px(1.25))
        self.value = _steady(label(theme), theme.px(2.05))
        self.earlier = label(theme, role="muted")
        values = row(self.value, self.earlier)
        values.setStretchFactor(self.value, 1)
        self.setLayout(column(self.name, values, gap=0))

    def display(self, readout: Readout, was: str = "") -> None:
        if was:  # which needs the room
            was = without_error_bar(was)
            readout = replace(readout, text=without_error_bar(readout.text))
        self.name.setText(readout.label)
        self.earlier.setText(was)
        self.value.setText(readout.text)
        self.value.setAccessibleName(f"{readout.label}: {readout.text}")
        room = self._width - QFontMetrics(self.theme.font()).horizontalAdvance(f"{was}  ")
        largest = QFontMetrics(self.theme.font(_LARGEST, bold=True))
        fitting = _LARGEST * room / max(largest.horizontalAdvance(readout.text), 1)
        size = min(max(int(fitting * 10) / 10, _SMALLEST), _LARGEST)
        restyle(self.value, self.theme, readout.role, size, True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()


class StageReadouts(QWidget):
    asked_why = Signal(str)

    def __init__(self, theme: Theme, names: Sequence[str], verdict: bool, width: int) -> None:
        super().__init__()
        self.numbers = {name: _BigNumber(theme, width) for name in names}
        self.verdict = VerdictPill(theme)
        _steady(self.verdict, theme.px(2.8))
        self.setLayout(column(*self.numbers.values(), self.verdict, gap=theme.px(0.35)))
        self._with_verdict = verdict
        self.verdict.setVisible(verdict)
        self.verdict.clicked.connect(partial(self.asked_why.emit, VERDICT))
        for name, number in self.numbers.items():
            number.clicked.connect(partial(self.asked_why.emit, name))

    def display(self, frame: Frame[Any, Any], pinned: Frame[Any, Any] | None, theory: bool) -> None:
        earlier = [_readouts(pinned)] if pinned else []
        for name, number in self.numbers.items():
            readout = find_readout(frame, name)
            number.setVisible(readout is not None)
            if readout and not theory and gives_the_answer_away(readout):
                number.display(replace(readout, text="?"))
            elif readout:
                number.display(readout, earlier_values(readout, earlier))
        if self._with_verdict:
            self.verdict.display(frame.report.verdict)
