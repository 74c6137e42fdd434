"""The words that say what the thing under the pointer can do."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import restyle


class HintLine(QLabel):
    """It floats over the foot of the side panel, so it takes no room and covers no plot.

    An audience has no use for it, so presenter mode leaves it out.
    """

    def __init__(self, theme: Theme, over: QWidget) -> None:
        super().__init__(over)
        self._theme, self._over = theme, over
        card = (
            f"background: {theme.hex('panel')}; border-top: 1px solid {theme.hex('line')}; "
            f"padding: {theme.px(0.4)}px {theme.px(0.6)}px;"
        )
        restyle(self, theme, "muted", 0.88, False, card)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName("What the mouse can do here")
        self.hide()

    def say(self, hint: str) -> None:
        if hint == self.text() or self._theme.presenting:
            return
        self.setText(hint)
        width = self._over.width() - 1
        height = self.heightForWidth(width)
        self.setGeometry(0, self._over.height() - height, width, height)
        self.setVisible(bool(hint))
        self.raise_()
