"""The two pictures of an import: the table as it was understood, and its points."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from sgdviz.data.cells import text
from sgdviz.data.table import Table
from sgdviz.problems.survey import Series, Survey
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import describe

ROWS, OTHER_COLUMNS, DOTS = 100, 12, 3000


def _cut(name: str) -> str:
    return name if len(name) <= 15 else name[:14] + "…"


class TablePreview(QTableWidget):
    """The first rows, by their line in the file, with the used columns first and tinted."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self._shown: tuple[Table | None, Mapping[str, int]] = (None, {})
        describe(self, "The first rows", "The first rows, numbered by their line in the file.")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(theme.px(1.6))
        self.horizontalHeader().setMaximumSectionSize(theme.px(10))
        self.horizontalHeader().setResizeContentsPrecision(20)

    def display(self, table: Table | None, chosen: Mapping[str, int]) -> None:
        if (table, chosen) == self._shown:
            return
        self._shown = (table, chosen)
        names, rows = (table.names, table.rows[:ROWS]) if table else ((), [])
        roles = {index: role for role, index in chosen.items()}
        order = [*roles, *[at for at in range(len(names)) if at not in roles][:OTHER_COLUMNS]]
        self.setRowCount(len(rows))
        self.setColumnCount(len(order))
        self.setHorizontalHeaderLabels([f"{roles.get(at, '')}\n{_cut(names[at])}" for at in order])
        self.setVerticalHeaderLabels([str(row.line) for row in rows])
        tint = self.theme.colour("measured", 0.1)
        muted = self.theme.colour("muted")
        for i, row in enumerate(rows):
            for j, at in enumerate(order):
                cell = row.cells[at]
                item = QTableWidgetItem(f"{cell:.10g}" if type(cell) is float else text(cell)[:60])
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                if at in roles:
                    item.setBackground(tint)
                else:
                    item.setForeground(muted)
                self.setItem(i, j, item)
        self.resizeColumnsToContents()


class PointsPreview(Plot):
    def __init__(self, theme: Theme, survey: bool) -> None:
        super().__init__(theme, "The points", aspect="expand" if survey else "free")
        self.poor = self.points("poor", "poor" if survey else "", size=0.45, opacity=0.8)
        self.rich = self.points("rich", "rich", "t1", size=0.55, opacity=0.9)

    def display(self, found: Series | None) -> None:
        if found is None:
            self.poor.clear()
            self.rich.clear()
            self.set_title("The points")
            self.set_labels("", "")
            return
        count = len(found.x)
        some = np.sort(np.random.default_rng(0).permutation(count)[:DOTS])
        rich = found.rich[some] if isinstance(found, Survey) else np.zeros(len(some), bool)
        self.poor.set(found.x[some][~rich], found.y[some][~rich])
        self.rich.set(found.x[some][rich], found.y[some][rich])
        self.set_title("The points" if count <= DOTS else f"{DOTS:,} of the points")
        self.set_labels(found.names["x"][:40], found.names["y"][:40])
        ratio = found.aspect if isinstance(found, Survey) else 1.0
        self.frame(padded(found.x, share=0.02), padded(found.y, share=0.02), ratio)
