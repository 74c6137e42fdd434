"""The readouts and the verdict, and the banner for whatever needs attention."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QWidget

from sgdviz.engine.explanation import VERDICT
from sgdviz.engine.report import NOTHING, Readout, Report, Verdict
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, GlyphButton, column, describe, label, restyle, row

MOST_READOUTS = 5
_SIGNS = {"yes": "✓  ", "no": "✗  ", "caution": "!  ", "waiting": ""}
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


class _Pill(QLabel):
    clicked = Signal()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()


def _mark_clickable(widget: QWidget, clickable: bool) -> None:
    if clickable:
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    else:
        widget.unsetCursor()


def _earlier_values(readout: Readout, pinned: Sequence[Report]) -> str:
    """Such as "was 0.018, 0.036", with the oldest pin first. Nothing if every pin agrees."""
    key = readout.name or readout.label
    texts = []
    for report in pinned:
        same = [old.text for old in report.readouts if (old.name or old.label) == key]
        texts.append(same[0] if same else NOTHING)
    if set(texts) <= {readout.text, NOTHING}:
        return ""
    if len(texts) > 1:
        texts = [text.partition(" ± ")[0] for text in texts]
    return "was " + ", ".join(texts)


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
        self.verdict = _Pill()
        self.verdict.setTextFormat(Qt.TextFormat.PlainText)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verdict.setWordWrap(True)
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
                predicted = readout.role == "theory"
                if self.concealed and (readout.secret or predicted):
                    cell.display(readout, "?")
                else:
                    was = _earlier_values(readout, pinned)
                    cell.display(readout, readout.text, was, predicted and not self._printing)
                room -= cell.needed + theme.px(1.5)
            cell.setVisible(index < len(report.readouts) and room >= -theme.px(1.5))
        verdict = Verdict("waiting", "What do you predict?") if self.concealed else report.verdict
        pill = f"background: {theme.tint(verdict.mood)}; border-radius: 6px; padding: 0 4px;"
        restyle(self.verdict, theme, verdict.mood, 1, True, pill)
        self.verdict.setText(_SIGNS[verdict.mood] + verdict.text)
        self.verdict.setAccessibleName(f"Verdict: {verdict.text}")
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


class Banner(QFrame):
    """A message that does not stop the class, with at most one remedy."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.kind = ""
        self.setObjectName("banner")
        self.message = label(theme)
        self.message.setWordWrap(True)
        self.message.setAccessibleName("Message")
        self._action: Callable[[], object] | None = None
        self.remedy = Button("", lambda: self._action and self._action())
        self.dismiss = GlyphButton(theme, "cross", "Dismiss")
        self.dismiss.clicked.connect(self.hide)
        bar = row(self.message, self.remedy, self.dismiss, gap=theme.px(0.6))
        bar.setStretch(0, 1)
        bar.setContentsMargins(theme.px(1), theme.px(0.3), theme.px(0.8), theme.px(0.3))
        self.setLayout(bar)
        self.hide()

    def say(
        self, kind: str, message: str, remedy: str = "", action: Callable[[], object] | None = None
    ) -> None:
        """`kind` is `note` for good news; anything else is trouble."""
        if (kind, message) == (self.kind, self.message.text()) and kind == "diverged":
            return
        self.kind = kind
        self._action = action
        tint = self.theme.tint("yes" if kind == "note" else "no")
        self.setStyleSheet(f"#banner {{ background: {tint}; }}")
        self.message.setText(message[:600])
        self.message.setAccessibleName(f"Message: {message[:600]}")
        self.remedy.setText(remedy)
        describe(self.remedy, remedy or "Remedy")
        self.remedy.setVisible(bool(remedy))
        self.show()

    def for_print(self) -> None:
        for button in (self.remedy, self.dismiss):
            button.setFixedSize(0, 0)

    def withdraw(self, *kinds: str) -> None:
        if self.kind in kinds:
            self.kind = ""
            self.hide()
