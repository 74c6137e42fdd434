"""The icon, the About box and the list of shortcuts."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QGridLayout

from sgdviz.app.log import log_path
from sgdviz.app.window import Window
from sgdviz.ui.dialogs import dialog_parent, notice
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, column, label, row
from sgdviz.version import __version__


def icon(size: int = 256) -> QPixmap:
    """A cloud of runs inside its predicted ellipse."""
    theme = Theme()
    picture = QPixmap(size, size)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(size / 100, size / 100)
        painter.setPen(QPen(theme.colour("guide"), 1.5))
        painter.setBrush(theme.colour("paper"))
        painter.drawRoundedRect(3, 3, 94, 94, 20, 20)
        painter.translate(50, 50)
        painter.rotate(-32)
        outline = QPen(theme.colour("theory"), 5.5, c=Qt.PenCapStyle.FlatCap)
        outline.setDashPattern([2.5, 1.2])
        painter.setPen(outline)
        painter.drawEllipse(QPointF(), 39, 28)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("measured"))
        for k in range(17):
            radius = (k / 16) ** 0.62
            angle = 2.4 * k
            painter.drawEllipse(
                QPointF(29 * radius * np.cos(angle), 19 * radius * np.sin(angle)), 3.6, 3.6
            )
    return picture


def _theme_for_reading(window: Window) -> Theme:
    """A notice is for the speaker, and a stage's type would not fit the console's screen."""
    over = dialog_parent(window)
    return Theme.fitting(over.width(), over.height(), window.dark, presenting=False)


def show_about(window: Window) -> None:
    from sgdviz.data import images, recordings, series

    theme = _theme_for_reading(window)
    mark = label(theme)
    mark.setPixmap(icon(theme.px(5)))
    paragraphs = [
        "Stochastic gradient methods and neural networks, with the theory drawn over live runs. "
        "Free software under the MIT licence, built on NumPy, SciPy, pyqtgraph and Qt for Python.",
        images.CREDITS,
        series.CREDITS,
        recordings.CREDITS,
        "The ten-point map is the example of Higham and Higham (SIAM Review, 2019).",
    ]
    text = column(label(theme, f"sgdviz {__version__}", size=1.4, bold=True), gap=theme.px(0.6))
    for paragraph in paragraphs:
        line = label(theme, paragraph)
        line.setWordWrap(True)
        line.setFixedWidth(theme.px(36))
        text.addWidget(line)
    if log_path().is_file():
        address = QUrl.fromLocalFile(log_path())
        about_log = f"The errors met with no console to show them: {log_path()}"
        button = Button("Open the log", lambda: QDesktopServices.openUrl(address), about_log)
        text.addLayout(row(button, None))
    notice(window, "About sgdviz", row(column(mark, None), text, gap=theme.px(1.2)), theme.px(1.2))


def show_shortcuts(window: Window, actions: Sequence[QAction]) -> None:
    theme = _theme_for_reading(window)
    grid = QGridLayout()
    grid.setHorizontalSpacing(theme.px(1.2))
    grid.setVerticalSpacing(theme.px(0.35))
    native = QKeySequence.SequenceFormat.NativeText
    entries = [
        (a.shortcut().toString(native), a.text().rstrip("…")) for a in actions if a.shortcuts()
    ]
    entries += [("Tab", "Move between the controls"), ("Enter", "Press a button, or open a menu")]
    rows = (len(entries) + 1) // 2
    for i, (keys, meaning) in enumerate(entries):
        grid.addWidget(label(theme, keys, "measured", bold=True), i % rows, i // rows * 2)
        grid.addWidget(label(theme, meaning), i % rows, i // rows * 2 + 1)
    notice(window, "Shortcuts", grid, theme.px(1.2))
