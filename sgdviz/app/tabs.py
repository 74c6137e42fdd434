"""The bar along the top: a tab for each topic, and the window's buttons."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from sgdviz.catalog import ENTRIES
from sgdviz.keys import key_name
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, FlatButton, GlyphButton, row

_ROOMY, _CLOSE = 1.3, 0.8  # ems between two tabs' titles
_SMALLEST_TYPE = 10  # pixels


class TabBar(QFrame):
    """In a narrow window the tabs close up, then the buttons give way, and last the type shrinks.

    The menu has all that the buttons do.
    """

    chosen = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.setObjectName("bar")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.tabs: dict[str, FlatButton] = {}
        bar = row(gap=0)
        part = None
        self._fixed = theme.px(3.5)  # the margins and the menu button, and then the dividers
        for entry in ENTRIES.values():
            if part not in (None, entry.part):
                divider = QFrame()
                divider.setFixedSize(1, theme.px(1.3))
                divider.setStyleSheet(f"background: {theme.hex('ghost')};")
                bar.addSpacing(theme.px(0.3))
                bar.addWidget(divider)
                bar.addSpacing(theme.px(0.3))
                self._fixed += 2 * theme.px(0.3) + 1
            part = entry.part
            tab = self.tabs[entry.name] = FlatButton(entry.title, entry.about)
            tab.setObjectName("tab")
            tab.setText(entry.title)
            tab.setCheckable(True)
            tab.clicked.connect(partial(self._choose, entry.name))
            bar.addWidget(tab)
        bar.addStretch(1)
        self.lesson = Button("Lesson", help="This tab's guided lesson (L)")
        self.present = Button("Present", help=f"Full screen, with large type ({key_name('F5')})")
        self.export = Button("Export", help="Pictures, animations, tables and code")
        self.menu = GlyphButton(
            theme, "menu", "Menu", f"Files, themes and help ({key_name('F10')})"
        )
        self._buttons = (self.lesson, self.present, self.export)
        bar.addLayout(row(*self._buttons, self.menu, gap=theme.px(0.35)))
        bar.setContentsMargins(theme.px(0.4), 0, theme.px(0.5), 0)
        self.setLayout(bar)

    def _choose(self, name: str, checked: bool = False) -> None:
        self.chosen.emit(name)

    def mark(self, current: str) -> None:
        for name, tab in self.tabs.items():
            tab.setChecked(name == current)

    def _title_widths(self, size: int) -> list[int]:
        metrics = QFontMetrics(self.theme.font(size / self.theme.em))
        return [metrics.horizontalAdvance(tab.text()) for tab in self.tabs.values()]

    def resizeEvent(self, event: QResizeEvent) -> None:
        theme, count = self.theme, len(self.tabs)
        for size in range(theme.em, _SMALLEST_TYPE - 1, -1):
            widths = self._title_widths(size)
            room = self.width() - self._fixed - sum(widths) - count * int(_CLOSE * size)
            if room >= 0:
                break
        for button in self._buttons:
            needed = button.sizeHint().width() + theme.px(0.35)
            button.setVisible(needed <= room)
            if needed <= room:
                room -= needed
        gap = min(int(_CLOSE * size) + room // count, theme.px(_ROOMY))
        sheet = "" if size == theme.em else f"font-size: {size}px;"
        for tab, width in zip(self.tabs.values(), widths, strict=True):
            tab.setFixedWidth(width + gap)
            if sheet != tab.styleSheet():
                tab.setStyleSheet(sheet)
