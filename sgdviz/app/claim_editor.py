"""A stage's claims in its editor: each new one is a readout and a range."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sgdviz.engine.report import Readout
from sgdviz.errors import InputError
from sgdviz.lessons.claims import Claim
from sgdviz.lessons.measuring import number_shown
from sgdviz.ui.theme import Theme
from sgdviz.ui.value_box import read_number
from sgdviz.ui.widgets import Button, Combo, GlyphButton, column, describe, label, row


class ClaimEditor(QWidget):
    changed = Signal()

    def __init__(self, theme: Theme, readouts: Sequence[Readout], claims: Sequence[Claim]) -> None:
        super().__init__()
        self.theme = theme
        self._readouts = [one for one in readouts if number_shown(one.text) is not None]
        self._claims: dict[QWidget, Claim] = {}
        self.readout = Combo(theme)
        self.readout.addItems([f"{one.label} (now {one.text})" for one in self._readouts])
        describe(self.readout, "Readout")
        self.low = QLineEdit(placeholderText="at least")
        self.high = QLineEdit(placeholderText="at most")
        for box in (self.low, self.high):
            describe(box, box.placeholderText())
            box.setFixedWidth(theme.px(5.5))
        self.add = Button("Add", self._add_typed)
        self.add.setAutoDefault(False)
        self.add.setEnabled(bool(self._readouts))
        self.problem = label(theme, role="no")
        self._list = column(gap=0)
        new = row(self.readout, self.low, self.high, self.add)
        new.setStretch(0, 1)
        heading = label(theme, "Claims, which sgdviz check measures where it rests", bold=True)
        self.setLayout(column(heading, self._list, new, self.problem))
        for claim in claims:
            self._show(claim)

    def _show(self, claim: Claim) -> None:
        line = QWidget()
        remove = GlyphButton(self.theme, "cross", "Remove this claim")
        remove.clicked.connect(partial(self._remove, line))
        line.setLayout(row(label(self.theme, claim.says[:70]), None, remove))
        self._claims[line] = claim
        self._list.addWidget(line)

    def _remove(self, line: QWidget) -> None:
        del self._claims[line]
        line.hide()
        self.changed.emit()

    def _typed(self) -> Claim | None:
        low, high = (
            read_number(box.text()) if box.text().strip() else None for box in (self.low, self.high)
        )
        if (low is None and high is None) or not self._readouts:
            return None
        if low is not None and high is not None and low > high:
            raise InputError("A claim's lower end is above its upper end.")
        readout = self._readouts[self.readout.currentIndex()]
        if low is None:
            extent = f"at most {high:g}"
        elif high is None:
            extent = f"at least {low:g}"
        else:
            extent = f"between {low:g} and {high:g}"
        return Claim(f"{readout.label} is {extent}.", f"shown_{readout.name}", low, high)

    def _add_typed(self) -> None:
        try:
            claim = self._typed()
        except InputError as error:
            self.problem.setText(str(error))
            return
        self.problem.setText("" if claim else "Type one end of the range, or both.")
        if claim:
            self._show(claim)
            self.low.clear()
            self.high.clear()

    def claims(self) -> tuple[Claim, ...]:
        """A range that was typed counts, though Add was not pressed."""
        pending = self._typed()
        return (*self._claims.values(), pending) if pending else tuple(self._claims.values())
