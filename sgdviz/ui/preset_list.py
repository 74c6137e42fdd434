"""The list of a tab's presets, in their groups and with their captions."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from sgdviz.engine.experiment import Preset
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Combo, describe

_Index = QModelIndex | QPersistentModelIndex
_HEADING, _NAME, _CAPTION, _MARGIN, _WIDEST = 1.9, 1.35, 1.2, 0.6, 52  # in ems


class _Rows(QStyledItemDelegate):
    """A group's heading is part of its first row, so that rows and presets keep one numbering."""

    def __init__(self, theme: Theme, presets: Sequence[Preset], parent: Combo) -> None:
        super().__init__(parent)
        self.theme, self.presets = theme, presets

    def _heading(self, row: int) -> str:
        group = self.presets[row].group
        return group if row == 0 or group != self.presets[row - 1].group else ""

    def width(self) -> int:
        names, captions = QFontMetrics(self.theme.font()), QFontMetrics(self.theme.font(0.88))
        widest = max(
            max(names.horizontalAdvance(preset.name), captions.horizontalAdvance(preset.caption))
            for preset in self.presets
        )
        return min(widest + self.theme.px(2 * _MARGIN + 1.5), self.theme.px(_WIDEST))

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        height = _NAME + 0.3
        if self._heading(index.row()):
            height += _HEADING
        if self.presets[index.row()].caption:
            height += _CAPTION
        return QSize(self.theme.px(10), self.theme.px(height))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        theme, preset = self.theme, self.presets[index.row()]
        rest = QRect(option.rect)

        def write(text: str, height: float, font: QFont, role: str) -> None:
            margin = theme.px(_MARGIN)
            line = QRect(rest.left() + margin, rest.top(), rest.width() - margin, theme.px(height))
            fitted = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.setFont(font)
            painter.setPen(theme.colour(role))
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, fitted)
            rest.setTop(line.bottom() + 1)

        painter.save()
        painter.fillRect(rest, theme.colour("paper"))
        if heading := self._heading(index.row()):
            band = QRect(rest.left(), rest.top(), rest.width(), theme.px(_HEADING))
            painter.fillRect(band, theme.colour("panel"))
            write(heading, _HEADING, theme.font(0.9, bold=True), "muted")
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rest, theme.colour("measured", 0.14))
        rest.setTop(rest.top() + theme.px(0.15))
        write(preset.name, _NAME, theme.font(), "ink")
        write(preset.caption, _CAPTION, theme.font(0.88), "muted")
        painter.restore()


class PresetList(Combo):
    def __init__(self, theme: Theme, presets: Sequence[Preset]) -> None:
        super().__init__(theme)
        self._rows = _Rows(theme, presets, self)
        self.setItemDelegate(self._rows)
        self.setStyleSheet("QComboBox { combobox-popup: 0; }")  # drops down, with a scroll bar
        self.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setPlaceholderText("Your own settings")
        self.addItems([preset.name for preset in presets])
        for index, preset in enumerate(presets):
            self.setItemData(index, preset.caption, Qt.ItemDataRole.AccessibleDescriptionRole)
        self.currentIndexChanged.connect(self._describe)
        self.setCurrentIndex(0)

    def _describe(self, index: int) -> None:
        caption = self._rows.presets[index].caption if index >= 0 else ""
        advice = "Choose a preset again to restore it."
        describe(self, "Preset", f"{caption or 'Ready-made scenes.'} {advice}")

    def widest(self) -> int:
        return self._rows.width()
