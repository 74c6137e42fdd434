"""The few numbers, and the verdict, that a stage shows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from sgdviz.engine.explanation import VERDICT
from sgdviz.engine.report import NOTHING, Readout
from sgdviz.engine.run import Frame
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column, label, restyle, row

STEP = "step"  # the name of a readout that every tab has
_LARGEST, _SMALLEST = 1.7, 1.0  # a value's size, in ems
_SIGNS = {"yes": "✓ ", "no": "✗ ", "caution": "! ", "waiting": ""}


def find_readout(frame: Frame[Any, Any], name: str) -> Readout | None:
    for readout in frame.report.readouts:
        if readout.name == name:
            return readout
    return Readout("Step", f"{frame.step:,}", "ink", name=STEP) if name == STEP else None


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
        self._size = _LARGEST
        self.name = _steady(label(theme, role="muted", size=0.95), theme.px(1.25))
        self.value = _steady(label(theme), theme.px(2.05))
        self.earlier = label(theme, role="muted")
        values = row(self.value, self.earlier)
        values.setStretchFactor(self.value, 1)
        self.setLayout(column(self.name, values, gap=0))

    def display(self, readout: Readout, earlier: Readout | None) -> None:
        was = ""
        if earlier and earlier.text not in (NOTHING, readout.text):
            was = f"was {earlier.text.partition(' ± ')[0]}"
            readout = replace(readout, text=readout.text.partition(" ± ")[0])  # to leave it room
        self.name.setText(readout.label)
        self.earlier.setText(was)
        self.value.setText(readout.text)
        self.value.setAccessibleName(f"{readout.label}: {readout.text}")
        room = self._width - QFontMetrics(self.theme.font()).horizontalAdvance(f"{was}  ")
        largest = QFontMetrics(self.theme.font(_LARGEST, bold=True))
        fitting = _LARGEST * room / max(largest.horizontalAdvance(readout.text), 1)
        self._size = min(max(int(fitting * 10) / 10, _SMALLEST), _LARGEST)
        restyle(self.value, self.theme, readout.role, self._size, True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class _VerdictLabel(QLabel):
    clicked = Signal()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class StageReadouts(QWidget):
    asked_why = Signal(str)

    def __init__(self, theme: Theme, names: Sequence[str], verdict: bool, width: int) -> None:
        super().__init__()
        self.theme = theme
        self.numbers = {name: _BigNumber(theme, width) for name in names}
        self.verdict = _VerdictLabel()
        self.verdict.setTextFormat(Qt.TextFormat.PlainText)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verdict.setWordWrap(True)
        _steady(self.verdict, theme.px(2.8))
        self.setLayout(column(*self.numbers.values(), self.verdict, gap=theme.px(0.35)))
        self._with_verdict = verdict
        self.verdict.setVisible(verdict)
        self.verdict.clicked.connect(lambda: self.asked_why.emit(VERDICT))
        for name, number in self.numbers.items():
            number.clicked.connect(lambda name=name: self.asked_why.emit(name))

    def display(self, frame: Frame[Any, Any], pinned: Frame[Any, Any] | None, theory: bool) -> None:
        for name, number in self.numbers.items():
            readout = find_readout(frame, name)
            number.setVisible(readout is not None)
            if readout and not theory and (readout.secret or readout.role == "theory"):
                number.display(replace(readout, text="?"), None)
            elif readout:
                number.display(readout, find_readout(pinned, name) if pinned else None)
        if self._with_verdict:
            verdict = frame.report.verdict
            pill = f"background: {self.theme.tint(verdict.mood)}; border-radius: 6px;"
            restyle(self.verdict, self.theme, verdict.mood, 1, True, pill)
            self.verdict.setText(_SIGNS[verdict.mood] + verdict.text)
