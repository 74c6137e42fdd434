"""The two parametrisations as tables. An entry in either one changes both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from sgdviz.engine.report import number
from sgdviz.topics.approx.view.shared import ApproxFrame
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import describe

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

FLIP = "flip"


@dataclass(frozen=True)
class Cell:
    text: str = ""
    name: str = ""  # what an entry here sets; empty if it cannot be changed
    index: int = 0
    exact: str = ""
    role: str = "ink"


class _Cells(QAbstractTableModel):
    def __init__(self, theme: Theme, entered: Callable[[Cell, str], None]) -> None:
        super().__init__()
        self.theme = theme
        self.entered = entered
        self.heads: Sequence[str] = ()
        self.rows: list[list[Cell]] = []

    def show(self, heads: Sequence[str], rows: list[list[Cell]]) -> None:
        if (heads, len(rows)) != (self.heads, len(self.rows)):
            self.beginResetModel()
            self.heads, self.rows = heads, rows
            self.endResetModel()
        elif rows != self.rows:
            self.rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(heads) - 1))

    def cell(self, index: Index) -> Cell:
        return self.rows[index.row()][index.column()] if index.isValid() else Cell()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.heads)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return self.heads[section] if across and role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        cell = self.cell(index)
        if role == Role.ForegroundRole:
            return self.theme.colour(cell.role)
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        texts: dict[int, str] = {Role.DisplayRole: cell.text, Role.EditRole: cell.exact}
        return texts.get(role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags if self.cell(index).name in ("", FLIP) else flags | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if str(value) != self.cell(index).exact:
            self.entered(self.cell(index), str(value))
        return True


class _Grid(QTableView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter acts as a click."""
        editing = self.state() == QAbstractItemView.State.EditingState
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not editing:
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class NumberTable(Panel):
    def __init__(self, theme: Theme, title: str, entered: Callable[[Cell, str], None]) -> None:
        self.grid = _Grid()
        super().__init__(theme, title, self.grid)
        self.cells = _Cells(theme, entered)
        self.cells.setParent(self)
        self.grid.setModel(self.cells)
        describe(self.grid, title, "Click a number to type another. The other table follows.")
        self.grid.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.grid.setTabKeyNavigation(False)
        self.grid.setShowGrid(False)
        self.grid.setAlternatingRowColors(True)
        self.grid.setWordWrap(False)
        self.grid.verticalHeader().hide()
        self.grid.verticalHeader().setDefaultSectionSize(theme.px(1.9))
        self.grid.horizontalHeader().setMinimumSectionSize(theme.px(1.5))
        self.grid.horizontalHeader().setHighlightSections(False)
        self.grid.clicked.connect(self._clicked)

    def _clicked(self, index: QModelIndex) -> None:
        cell = self.cells.cell(index)
        if cell.name == FLIP:
            self.cells.entered(cell, "")
        elif cell.name:
            self.grid.edit(index)

    def fill(self, heads: Sequence[str], rows: list[list[Cell]]) -> None:
        same_columns = heads == self.cells.heads
        self.cells.show(heads, rows)
        if same_columns:
            return
        header = self.grid.horizontalHeader()
        for at, head in enumerate(heads):
            if head in ("i", ""):
                header.setSectionResizeMode(at, QHeaderView.ResizeMode.Fixed)
                header.resizeSection(at, self.theme.px(2.6))
            else:
                header.setSectionResizeMode(at, QHeaderView.ResizeMode.Stretch)


def _maker(frame: ApproxFrame, size: float) -> Callable[..., Cell]:
    """Makes cells that show rounding error, beside numbers of that size, as 0."""
    fixed = frame.settings.method == "trained"

    def cell(value: float, name: str = "", index: int = 0, digits: int = 3) -> Cell:
        shown = float(value) if abs(value) > 1e-9 * size else 0.0
        text = number(shown, digits) if 1e-3 <= abs(shown) < 1e5 else f"{shown:.2g}"
        text = text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
        role = "ink" if name else "muted"
        return Cell(text.replace("-", "−"), "" if fixed else name, index, f"{shown:.10g}", role)

    return cell


def _number(i: int | str) -> Cell:
    return Cell(str(i), role="muted")


def weight_rows(frame: ApproxFrame) -> tuple[Sequence[str], list[list[Cell]]]:
    network = frame.picture.whole
    plain = _maker(frame, 0)
    height = _maker(frame, abs(network.C).max())
    rows = [[_number(0), Cell(), Cell(), height(network.C0, "C0")]]
    for i, (A, B, C) in enumerate(zip(network.A, network.B, network.C, strict=True)):
        rows.append([_number(i + 1), plain(A, "A", i), plain(B, "B", i), height(C, "C", i)])
    if frame.settings.activation == "relu" or frame.settings.method == "trained":
        return ("i", "A", "B", "C"), rows
    rows[0].append(Cell())
    for i, row in enumerate(rows[1:]):
        row.append(Cell(FLIP, FLIP, i, role="measured"))
    return ("i", "A", "B", "C", ""), rows


def level_rows(frame: ApproxFrame) -> tuple[Sequence[str], list[list[Cell]]]:
    p = frame.picture
    place = _maker(frame, p.domain[1] - p.domain[0])
    height = _maker(frame, abs(p.levels).max())
    knots = [place(d, "d", i) for i, d in enumerate(p.knots)]
    levels = [height(b, "b", i) for i, b in enumerate(p.levels)]
    if frame.settings.activation == "relu":
        rows = [[_number(i + 1), knot, levels[i]] for i, knot in enumerate(knots)]
        rows.append([_number("end"), place(p.domain[1]), levels[-1]])
        return ("i", "d = B/A", "b = y(d)"), rows
    rows = [[_number(0), Cell(), height(p.folded_C[0]), levels[0]]]
    for i, knot in enumerate(knots, start=1):
        rows.append([_number(i), knot, height(p.folded_C[i]), levels[i]])
    return ("i", "d = B/A", "Ĉ", "b = ΣĈ"), rows
