"""The dialog in which a survey's predictors are ticked."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from sgdviz.topics.minerals.assays import MOST_PREDICTORS
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, column, describe, label, row


class PredictorDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        columns: Sequence[str],
        chosen: Sequence[str],
        deliver: Callable[[tuple[str, ...]], None],
    ) -> None:
        super().__init__(parent)
        self._deliver = deliver
        self.setWindowTitle("Choose predictors")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.columns = QListWidget()
        self.columns.setWrapping(True)
        self.columns.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.columns.setSpacing(theme.px(0.15))
        describe(self.columns, "Columns", "Tick the columns that the network is to learn from.")
        for name in columns:
            item = QListWidgetItem(name, self.columns)
            item.setCheckState(Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked)
        self.count = label(theme, role="muted")
        self.confirm = Button("Train on these", self.accept, "Starts the run again.")
        self.confirm.setDefault(True)
        cancel = Button("Cancel", self.reject, "Leave the tab as it is.")
        cancel.setAutoDefault(False)
        whole = column(self.columns, row(self.count, None, cancel, self.confirm), gap=theme.px(0.8))
        whole.setContentsMargins(*[theme.px(1)] * 4)
        self.setLayout(whole)
        self.resize(theme.px(46), theme.px(28))
        self.columns.itemChanged.connect(self._count)
        self._count()

    def _ticked(self) -> tuple[str, ...]:
        items = (self.columns.item(index) for index in range(self.columns.count()))
        return tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)

    def _count(self) -> None:
        count = len(self._ticked())
        if not self.columns.count():
            self.count.setText("No other column is known. Open the file again.")
        elif count:
            self.count.setText(f"{count} chosen, of at most {MOST_PREDICTORS}.")
        else:
            self.count.setText("With none, it learns from the coordinates.")
        self.confirm.setEnabled(count <= MOST_PREDICTORS)

    def accept(self) -> None:
        self._deliver(self._ticked())
        super().accept()
