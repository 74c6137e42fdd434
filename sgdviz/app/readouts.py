"""What the strip and a stage's card share: the verdict's pill, and the rules for a readout."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel

from sgdviz.engine.report import NOTHING, Readout, Verdict
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import restyle

_SIGNS = {"yes": "✓  ", "no": "✗  ", "caution": "!  ", "waiting": ""}


def gives_the_answer_away(readout: Readout) -> bool:
    return readout.secret or readout.role == "theory"


def without_error_bar(text: str) -> str:
    return text.partition(" ± ")[0]


def earlier_values(readout: Readout, pinned: Sequence[Sequence[Readout]]) -> str:
    """Such as "was 0.018, 0.036", with the oldest pin first. Nothing if every pin agrees."""
    key = readout.name or readout.label
    texts = []
    for readouts in pinned:
        same = [old.text for old in readouts if (old.name or old.label) == key]
        texts.append(same[0] if same else NOTHING)
    if set(texts) <= {readout.text, NOTHING}:
        return ""
    if len(texts) > 1:
        texts = [without_error_bar(text) for text in texts]
    return "was " + ", ".join(texts)


class VerdictPill(QLabel):
    clicked = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setWordWrap(True)

    def display(self, verdict: Verdict) -> None:
        pill = f"background: {self._theme.tint(verdict.mood)}; border-radius: 6px; padding: 0 4px;"
        restyle(self, self._theme, verdict.mood, 1, True, pill)
        self.setText(_SIGNS[verdict.mood] + verdict.text)
        self.setAccessibleName(f"Verdict: {verdict.text}")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()
