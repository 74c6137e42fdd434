"""The scoreboard: each rule's step size, measured floor and time."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout

from sgdviz.engine.report import NOTHING, number, plus_minus
from sgdviz.topics.race.picture import Lane
from sgdviz.topics.race.settings import MOST_RULES
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import SERIES, Theme
from sgdviz.ui.widgets import describe, label

SYMBOLS, MARKS = ("o", "s", "t1", "d"), "●■▲◆"
FULL = 2  # the most detail that a line can have

_HEADS = {
    "rule": "Every rule sees the same samples.",
    "step size η": "Exact: from the exact floor. Simulated: an approximate η, corrected by "
    "a separate simulation. Formula: uncorrected.",
    "floor": "The mean excess since the rule's transient died, ± its standard error.",
    "finish step": "When the mean excess first reached twice the target, ± its standard error.",
}
_SOURCES = {"exact": "exact", "formula": "formula", "simulation": "simulated", "none": "formula"}


class Scoreboard(Panel):
    def __init__(self, theme: Theme) -> None:
        card = QFrame()
        card.setObjectName("card")
        super().__init__(theme, "Scoreboard", card)
        self.is_wide = True
        grid = QGridLayout(card)
        grid.setContentsMargins(theme.px(0.6), theme.px(0.25), theme.px(0.6), theme.px(0.25))
        grid.setVerticalSpacing(0)
        grid.setHorizontalSpacing(theme.px(0.5))
        heads = [label(theme, text, "muted", 0.9) for text in _HEADS]
        for head in heads:
            describe(head, head.text(), _HEADS[head.text()])
        self.rows = [
            [
                label(theme, role=role, bold=True),
                label(theme),
                label(theme),
                label(theme, bold=True),
            ]
            for role in SERIES[:MOST_RULES]
        ]
        for row, cells in enumerate([heads, *self.rows]):
            for column, cell in enumerate(cells):
                grid.addWidget(cell, row, column)
            cells[-1].setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for column, share in enumerate((7, 9, 10, 7)):
            grid.setColumnStretch(column, share)
        self._table = [heads, *self.rows]
        self._lanes: tuple[Sequence[Lane], bool] = ((), False)
        self.concealed = False  # a solved η is a prediction, and waits for a lesson's reveal
        self._teaching = False

    def set_manner(self, teaching: bool, clean: bool) -> None:
        super().set_manner(teaching, clean)
        self._teaching = teaching
        self.draw(*self._lanes)

    def draw(self, lanes: Sequence[Lane], solving: bool) -> None:
        """With as much detail as fits."""
        self._lanes = lanes, solving
        for detail in range(FULL, -1, -1):
            lines = [self._line(index, lane, solving, detail) for index, lane in enumerate(lanes)]
            if self._width([tuple(_HEADS), *lines]) <= self.width():
                break
        for index, cells in enumerate(self.rows):
            texts = lines[index] if index < len(lines) else ("",) * len(cells)
            for cell, text in zip(cells, texts, strict=True):
                cell.setText(text)
                cell.setVisible(bool(text))
        # On a low screen the plots give way, since a squeezed line loses the tails of its letters.
        title = self.header.height() + self.theme.px(0.15)
        self.setMinimumHeight(title + self.body.minimumSizeHint().height())

    def _line(self, index: int, lane: Lane, solving: bool, detail: int) -> tuple[str, ...]:
        """Less detail drops the source of η, and then the floor's standard error."""
        pending = solving and lane.solved_by == "formula"
        source = "solving…" if pending else _SOURCES.get(lane.solved_by, "")
        if detail < FULL or (self._teaching and not pending):
            source = ""
        step_size = f"{number(lane.step_size)} {source}".strip()
        error = "" if lane.steps_stderr is None else f" ± {lane.steps_stderr:,.0f}"
        return (
            f"{MARKS[index]} {lane.label}",
            "?" if self.concealed and lane.solved_by != "given" else step_size,
            plus_minus(lane.floor) if detail else number(lane.floor.mean if lane.floor else None),
            NOTHING if lane.steps is None else f"{lane.steps:,}{error}",
        )

    def _width(self, lines: Sequence[Sequence[str]]) -> int:
        widths = [
            [
                cell.fontMetrics().horizontalAdvance(text)
                for cell, text in zip(cells, texts, strict=True)
            ]
            for cells, texts in zip(self._table, lines, strict=False)
        ]
        return sum(map(max, zip(*widths, strict=True))) + self.theme.px(5)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.draw(*self._lanes)
