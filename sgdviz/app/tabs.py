"""The bar along the top: a tab for each topic, and the window's buttons."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from sgdviz.catalog import ENTRIES
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, FlatButton, GlyphButton, row


class TabBar(QFrame):
    """Where the window is narrow, the buttons give way; the menu has all that they do."""

    chosen = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.setObjectName("bar")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.tabs: dict[str, FlatButton] = {}
        bar, metrics, part = row(gap=0), QFontMetrics(theme.font()), None
        self._needed = theme.px(5)
        for entry in ENTRIES.values():
            if part not in (None, entry.part):
                divider = QFrame()
                divider.setFixedSize(1, theme.px(1.3))
                divider.setStyleSheet(f"background: {theme.hex('guide')};")
                bar.addSpacing(theme.px(0.3))
                bar.addWidget(divider)
                bar.addSpacing(theme.px(0.3))
            part = entry.part
            tab = self.tabs[entry.name] = FlatButton(entry.title, entry.about)
            tab.setObjectName("tab")
            tab.setText(entry.title)
            tab.setCheckable(True)
            tab.setFixedWidth(metrics.horizontalAdvance(entry.title) + theme.px(1.3))
            tab.clicked.connect(partial(self._choose, entry.name))
            bar.addWidget(tab)
            self._needed += tab.width()
        bar.addStretch(1)
        self.lesson = Button("Lesson", help="This tab's guided lesson (L)")
        self.present = Button("Present", help="Full screen, with large type (F5)")
        self.export = Button("Export", help="Pictures, animations, tables and code")
        self.menu = GlyphButton(theme, "menu", "Menu", "Files, themes and help (F10)")
        self._buttons = (self.lesson, self.present, self.export)
        bar.addLayout(row(*self._buttons, self.menu, gap=theme.px(0.35)))
        bar.setContentsMargins(theme.px(0.4), 0, theme.px(0.5), 0)
        self.setLayout(bar)

    def _choose(self, name: str, checked: bool = False) -> None:
        self.chosen.emit(name)

    def mark(self, current: str) -> None:
        for name, tab in self.tabs.items():
            tab.setChecked(name == current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - self._needed
        for button in self._buttons:
            room -= button.sizeHint().width() + self.theme.px(0.35)
            button.setVisible(room >= 0)
