"""The strip under a tab's plots: the readouts and the verdict."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from sgdviz.app.readouts import VerdictPill, earlier_values, gives_the_answer_away
from sgdviz.engine.explanation import VERDICT
from sgdviz.engine.report import Readout, Report, Verdict
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import column, describe, label, restyle, row

MOST_READOUTS = 5
_VALUE, _NAME = 1.42, 0.92
_PILL = 19  # ems
_HINT = "Click to see why (W)."


class _Cell(QWidget):
    """One readout, with what it was in the pinned runs. A prediction can be clicked."""

    clicked = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.needed = 0  # pixels of width
        self.readout: Readout | None = None
        self.clickable = False
        self.name = label(theme, role="muted", size=_NAME)
        self.value = label(theme)
        self.was = label(theme, role="muted", size=_NAME)
        self.was.hide()
        self.setLayout(column(self.name, self.value, self.was, None, gap=0))
        self._small = QFontMetrics(theme.font(_NAME))
        self._large = QFontMetrics(theme.font(_VALUE, True))

    def display(self, readout: Readout, text: str, was: str = "", clickable: bool = False) -> None:
        if readout.label != self.name.text():
            self.name.setText(readout.label)
            self.needed = 0
        if readout.help != self.accessibleDescription() or clickable != self.clickable:
            self.setAccessibleDescription(readout.help)
            describe(self, readout.label, f"{readout.help} {_HINT}" if clickable else readout.help)
            _mark_clickable(self, clickable)
            self.update()
        self.readout = readout
        self.clickable = clickable
        self.setAccessibleName(f"{readout.label}: {text} {was}".strip())
        restyle(self.value, self.theme, readout.role, _VALUE, True)
        self.value.setText(text)
        self.was.setText(was)
        parts = ((self.name, self._small), (self.value, self._large), (self.was, self._small))
        wanted = max(metrics.horizontalAdvance(part.text()) for part, metrics in parts) + 2
        # A cell grows but seldom shrinks, so that its neighbours do not jitter.
        if wanted > self.needed or wanted < self.needed - self.theme.px(4):
            self.needed = wanted
        # With fixed sizes, new text does not lay the whole page out again.
        for part, metrics in parts:
            part.setFixedSize(self.needed, metrics.height() + 1)
        self.setFixedWidth(self.needed)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.clickable:
            with QPainter(self) as painter:
                painter.setPen(QPen(self.theme.colour("muted"), 1, Qt.PenStyle.DotLine))
                below = self.name.geometry().bottom()
                painter.drawLine(0, below, self._small.horizontalAdvance(self.name.text()), below)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.clickable and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()


def _mark_clickable(widget: QWidget, clickable: bool) -> None:
    if clickable:
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    else:
        widget.unsetCursor()


class Strip(QFrame):
    """The verdict sits beside the readouts where there is room, and below them where not."""

    asked = Signal(str)  # why: the name of an explanation, or nothing for the first
    displayed = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.concealed = False
        self.setObjectName("strip")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.cells = [_Cell(theme) for _ in range(MOST_READOUTS)]
        for cell in self.cells:
            cell.clicked.connect(partial(self._cell_clicked, cell))
        self.verdict = VerdictPill(theme)
        self.verdict.clicked.connect(partial(self.ask_why, VERDICT))
        describe(self.verdict, "Verdict", _HINT)
        self.detail = label(theme, role="muted", size=_NAME)
        self.detail.setWordWrap(True)
        self._numbers = QWidget()
        self._numbers.setLayout(row(*self.cells, None, gap=theme.px(1.5)))
        self._numbers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(theme.px(1), theme.px(0.45), theme.px(0.8), theme.px(0.4))
        self._grid.setHorizontalSpacing(theme.px(0.8))
        self._grid.setVerticalSpacing(theme.px(0.15))
        self._bold = QFontMetrics(theme.font(1, True))
        self._report: Report | None = None
        self._pinned: Sequence[Report] = ()
        self._wide: bool | None = None
        self._printing = False
        self._arrange()

    def ask_why(self, name: str = "") -> None:
        self.asked.emit(name)

    def questions(self) -> dict[str, str]:
        """What can be asked about now: each explanation's name, with a label for a menu."""
        if self.concealed or self._report is None:
            return {}
        predicted = [readout for readout in self._report.readouts if readout.role == "theory"]
        return {readout.name: readout.label for readout in predicted} | {VERDICT: "Verdict"}

    def for_print(self) -> None:
        self._printing = True

    def _cell_clicked(self, cell: _Cell) -> None:
        if cell.readout:
            self.ask_why(cell.readout.name)

    def _arrange(self) -> None:
        wide = self.width() >= self.theme.px(68)
        px = self.theme.px
        grid = self._grid
        if wide == self._wide:
            return
        self._wide = wide
        grid.addWidget(self._numbers, 0, 0, 1, 1 if wide else 2)
        grid.addWidget(self.verdict, 0 if wide else 1, 1)
        grid.addWidget(self.detail, 1, 0, 1, 2 if wide else 1)
        grid.setColumnStretch(0, 1)
        self.verdict.setFixedSize(px(_PILL), px(2.7))
        self.detail.setFixedHeight(px(1.25 if wide else 3.4))
        side = Qt.AlignmentFlag.AlignRight if wide else Qt.AlignmentFlag.AlignLeft
        self.detail.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        if self._report:
            self.display(self._report, self._pinned)

    def display(self, report: Report, pinned: Sequence[Report] = ()) -> None:
        """`pinned` holds the reports of the pinned runs, the oldest first."""
        self._report = report
        self._pinned = pinned
        theme = self.theme
        room = self.width() - theme.px(1.8 + (_PILL + 0.8 if self._wide else 0))
        for index, cell in enumerate(self.cells):
            if index < len(report.readouts):
                readout = report.readouts[index]
                cell.was.setVisible(bool(pinned))  # even if empty, or the plots would jump
                if self.concealed and gives_the_answer_away(readout):
                    cell.display(readout, "?")
                else:
                    was = earlier_values(readout, [pin.readouts for pin in pinned])
                    predicted = readout.role == "theory"
                    cell.display(readout, readout.text, was, predicted and not self._printing)
                room -= cell.needed + theme.px(1.5)
            cell.setVisible(index < len(report.readouts) and room >= -theme.px(1.5))
        verdict = Verdict("waiting", "What do you predict?") if self.concealed else report.verdict
        self.verdict.display(verdict)
        _mark_clickable(self.verdict, not self.concealed)
        # A long verdict takes what room the readouts leave, and wraps only if that is too little.
        wanted = self._bold.horizontalAdvance(self.verdict.text()) + theme.px(1.6)
        fits = wanted <= (theme.px(_PILL + 1.5) + room if self._wide else theme.px(_PILL + 3))
        self.verdict.setFixedWidth(max(theme.px(_PILL), wanted if fits else 0))
        detail = verdict.detail.replace(" %", "\N{NO-BREAK SPACE}%")
        if detail != self.detail.text():
            self.detail.setText(detail)
            describe(self.detail, verdict.detail)
        self.displayed.emit()
