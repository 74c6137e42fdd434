"""Dialogs that never block the event loop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QWidget

from sgdviz.ui.widgets import Button, column, row


def ask_path(
    parent: QWidget,
    title: str,
    kinds: str,
    then: Callable[[Path], None],
    save_as: str | None = None,
    confirm: bool = True,
) -> None:
    """Ask for a file to open or, given a name to propose, for one to write."""
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not confirm)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def notice(parent: QWidget, title: str, content: QLayout, margin: int) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    whole = column(gap=margin)
    whole.addLayout(content)
    whole.addLayout(row(None, Button("Close", dialog.accept)))
    whole.setContentsMargins(*[margin] * 4)
    dialog.setLayout(whole)
    dialog.open()
