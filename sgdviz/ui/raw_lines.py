"""A file's lines as they are written, marked with what an import makes of each."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFontDatabase, QFontMetrics
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from sgdviz.problems.preview import Preview
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import describe

_LONGEST_LINE = 200
_COLOURS = {"header": "second", "used": "measured", "skipped": "caution", "left out": "muted"}

_Index = QModelIndex | QPersistentModelIndex
_NO_PARENT = QModelIndex()


class _Model(QAbstractTableModel):
    """Only the lines in view are asked for, so a long file costs nothing."""

    def __init__(self, theme: Theme, parent: QTableView) -> None:
        super().__init__(parent)
        self.theme = theme
        self.preview = Preview()
        self.font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self.font.setPixelSize(theme.px(0.92))

    def rowCount(self, parent: _Index = _NO_PARENT) -> int:
        return len(self.preview.text)

    def columnCount(self, parent: _Index = _NO_PARENT) -> int:
        return 2

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        mark = self.preview.mark(index.row() + 1)
        is_mark = index.column() == 0
        if role == Qt.ItemDataRole.DisplayRole:
            return mark if is_mark else self.preview.text[index.row()][:_LONGEST_LINE].expandtabs()
        if role == Qt.ItemDataRole.FontRole and not is_mark:
            return self.font
        if role == Qt.ItemDataRole.ForegroundRole and mark and (is_mark or mark == "left out"):
            return self.theme.colour(_COLOURS[mark])
        if role == Qt.ItemDataRole.BackgroundRole and mark not in ("", "left out"):
            return self.theme.colour(_COLOURS[mark], 0.12)
        return None


class RawLines(QTableView):
    line_clicked = Signal(int)  # counted from 1

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._model = _Model(theme, self)
        self.setModel(self._model)
        describe(self, "The lines of the file", "Click where the table begins, and where it ends.")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has the box of lines
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(theme.px(1.45))
        self.clicked.connect(lambda index: self.line_clicked.emit(index.row() + 1))
        self.verticalHeader().sectionClicked.connect(lambda row: self.line_clicked.emit(row + 1))

    def display(self, preview: Preview) -> None:
        """The view stays where it is, unless these are other lines."""
        before = self._model.preview.text
        if len(before) == len(preview.text) and before[:1] == preview.text[:1]:
            self._model.preview = preview
            self.viewport().update()
            return
        self._model.beginResetModel()
        self._model.preview = preview
        self._model.endResetModel()
        self.setColumnWidth(0, self._model.theme.px(5))
        self.setColumnWidth(1, self._widest(preview.text[:1000]))
        if preview.table and (first := preview.span()[0]) > 8:
            self.scrollTo(self._model.index(first - 5, 0), self.ScrollHint.PositionAtTop)

    def _widest(self, lines: Sequence[str]) -> int:
        longest = max((len(line[:_LONGEST_LINE].expandtabs()) for line in lines), default=0)
        return QFontMetrics(self._model.font).horizontalAdvance("0" * (longest + 3))
