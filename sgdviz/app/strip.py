"""The readouts and the verdict, and the banner for whatever needs attention."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from sgdviz.engine.report import Readout, Report, Verdict
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, GlyphButton, column, describe, label, restyle, row

MOST_READOUTS = 5
_SIGNS = {"yes": "✓  ", "no": "✗  ", "caution": "!  ", "waiting": ""}
_VALUE, _NAME = 1.42, 0.92
_PILL = 19  # ems


class _Cell(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.needed = theme, 0
        self.name, self.value = label(theme, role="muted", size=_NAME), label(theme)
        self.setLayout(column(self.name, self.value, gap=0))
        self._metrics = QFontMetrics(theme.font(_NAME)), QFontMetrics(theme.font(_VALUE, True))

    def display(self, readout: Readout, text: str) -> None:
        if readout.label != self.name.text():
            self.name.setText(readout.label)
            self.needed = self._metrics[0].horizontalAdvance(readout.label) + 2
        if readout.help != self.accessibleDescription() or readout.label != self.accessibleName():
            describe(self, readout.label, readout.help)
            self.setAccessibleDescription(readout.help)
        restyle(self.value, self.theme, readout.role, _VALUE, True)
        self.value.setText(text)
        # A cell grows but seldom shrinks, so that its neighbours do not jitter.
        wanted = (
            max(
                self._metrics[0].horizontalAdvance(readout.label),
                self._metrics[1].horizontalAdvance(text),
            )
            + 2
        )
        self.needed = (
            wanted if wanted < self.needed - self.theme.px(4) else max(self.needed, wanted)
        )
        # With fixed sizes, new text does not lay the whole page out again.
        for part, metrics in zip((self.name, self.value), self._metrics, strict=True):
            part.setFixedSize(self.needed, metrics.height() + 1)
        self.setFixedWidth(self.needed)


class Strip(QFrame):
    """The verdict sits beside the readouts where there is room, and below them where not."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.concealed = theme, False
        self.setObjectName("strip")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.cells = [_Cell(theme) for _ in range(MOST_READOUTS)]
        self.verdict, self.detail = label(theme), label(theme, role="muted", size=_NAME)
        self.verdict.setAccessibleName("Verdict")
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verdict.setWordWrap(True)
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
        self._wide: bool | None = None
        self._arrange()

    def _arrange(self) -> None:
        wide, px, grid = self.width() >= self.theme.px(68), self.theme.px, self._grid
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
            self.display(self._report)

    def display(self, report: Report) -> None:
        self._report, theme = report, self.theme
        room = self.width() - theme.px(1.8 + (_PILL + 0.8 if self._wide else 0))
        for index, cell in enumerate(self.cells):
            if index < len(report.readouts):
                readout = report.readouts[index]
                hidden = self.concealed and (readout.secret or readout.role == "theory")
                cell.display(readout, "?" if hidden else readout.text)
                room -= cell.needed + theme.px(1.5)
            cell.setVisible(index < len(report.readouts) and room >= -theme.px(1.5))
        verdict = Verdict("waiting", "What do you predict?") if self.concealed else report.verdict
        pill = f"background: {theme.tint(verdict.mood)}; border-radius: 6px; padding: 0 4px;"
        restyle(self.verdict, theme, verdict.mood, 1, True, pill)
        self.verdict.setText(_SIGNS[verdict.mood] + verdict.text)
        # A long verdict takes what room the readouts leave, and wraps only if that is too little.
        wanted = self._bold.horizontalAdvance(self.verdict.text()) + theme.px(1.6)
        fits = wanted <= (theme.px(_PILL + 1.5) + room if self._wide else theme.px(_PILL + 3))
        self.verdict.setFixedWidth(max(theme.px(_PILL), wanted if fits else 0))
        detail = verdict.detail.replace(" %", "\N{NO-BREAK SPACE}%")
        if detail != self.detail.text():
            self.detail.setText(detail)
            describe(self.detail, "Why", verdict.detail)


class Banner(QFrame):
    """A message that does not stop the class, with at most one remedy."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.kind = theme, ""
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
        self.kind, self._action = kind, action
        tint = self.theme.tint("yes" if kind == "note" else "no")
        self.setStyleSheet(f"#banner {{ background: {tint}; }}")
        self.message.setText(message[:600])
        self.remedy.setText(remedy)
        describe(self.remedy, remedy or "Remedy")
        self.remedy.setVisible(bool(remedy))
        self.show()

    def withdraw(self, *kinds: str) -> None:
        if self.kind in kinds:
            self.kind = ""
            self.hide()
