"""Dialogs that never block the event loop."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QGridLayout, QLayout, QWidget

from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, column, label, row


def dialog_parent(widget: QWidget) -> QWidget:
    """The speaker's console if the widget's window has one, so that the class sees no dialog."""
    return widget.window().property("console") or widget


def ask_path(
    parent: QWidget,
    title: str,
    kinds: str,
    then: Callable[[Path], None],
    save_as: str | None = None,
    confirm: bool = True,
) -> None:
    """Ask for a file to open or, given a name to propose, for one to write."""
    dialog = QFileDialog(dialog_parent(parent), title, filter=kinds)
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


def ask_choice(
    parent: QWidget,
    theme: Theme,
    question: str,
    choices: Mapping[str, tuple[str, Callable[[], object]]],
) -> None:
    """A button for each choice, with a line about it and its action."""
    dialog = QDialog(dialog_parent(parent))
    dialog.setWindowTitle(question)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def choose(action: Callable[[], object]) -> None:
        dialog.accept()
        action()

    grid = QGridLayout()
    grid.setSpacing(theme.px(0.7))
    for line, (text, (about, action)) in enumerate(choices.items()):
        grid.addWidget(Button(text, partial(choose, action), about), line, 0)
        grid.addWidget(label(theme, about, "muted"), line, 1)
    whole = column(label(theme, question, size=1.15, bold=True), gap=theme.px(1))
    whole.addLayout(grid)
    whole.addLayout(row(None, Button("Cancel", dialog.reject)))
    margin = theme.px(1.2)
    whole.setContentsMargins(margin, margin, margin, margin)
    dialog.setLayout(whole)
    dialog.open()


def notice(parent: QWidget, title: str, content: QLayout, margin: int) -> None:
    dialog = QDialog(dialog_parent(parent))
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    whole = column(gap=margin)
    whole.addLayout(content)
    whole.addLayout(row(None, Button("Close", dialog.accept)))
    whole.setContentsMargins(*[margin] * 4)
    dialog.setLayout(whole)
    dialog.open()
