"""The scoreboard: each rule's step size, measured floor and time."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from sgdviz.engine.report import NOTHING, number, plus_minus
from sgdviz.topics.race.experiment import Lane
from sgdviz.topics.race.settings import MOST_RULES
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import SERIES, Theme
from sgdviz.ui.widgets import describe, label

SYMBOLS, MARKS = ("o", "s", "t1", "d"), "●■▲◆"

_HEADS = {
    "rule": "Every rule sees the same samples.",
    "step size η": "Exact: from the exact floor. Simulated: an approximate η, corrected by "
    "a separate simulation. Formula: uncorrected.",
    "measured floor": "The mean excess since the rule's transient died, ± its standard error.",
    "steps to finish": "When the mean excess first reached twice the target, ± its standard error.",
}
_SOURCES = {"exact": "exact", "formula": "formula", "simulation": "simulated", "none": "biased"}


class Board(Panel):
    def __init__(self, theme: Theme) -> None:
        card = QFrame()
        card.setObjectName("card")
        super().__init__(theme, "Scoreboard", card)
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
        for column, share in enumerate((6, 9, 9, 6)):
            grid.setColumnStretch(column, share)

    def draw(self, lanes: Sequence[Lane], solving: bool) -> None:
        for index, cells in enumerate(self.rows):
            texts = _line(index, lanes[index], solving) if index < len(lanes) else ("",) * 4
            for cell, text in zip(cells, texts, strict=True):
                cell.setText(text)
                cell.setVisible(bool(text))


def _line(index: int, lane: Lane, solving: bool) -> tuple[str, ...]:
    pending = solving and lane.solved_by == "formula"
    source = "solving…" if pending else _SOURCES.get(lane.solved_by, "")
    error = "" if lane.steps_stderr is None else f" ± {lane.steps_stderr:,.0f}"
    return (
        f"{MARKS[index]} {lane.label}",
        f"{number(lane.step_size)} {source}".strip(),
        plus_minus(lane.floor),
        NOTHING if lane.steps is None else f"{lane.steps:,}{error}",
    )
