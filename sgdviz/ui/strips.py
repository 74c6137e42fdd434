"""What a view may put below its plots."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QWidget

from sgdviz.ui.hints import without_hints
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, restyle, row


class Switch(QWidget):
    """A row of buttons, one for each choice of a setting."""

    def __init__(
        self, theme: Theme, choices: Mapping[str, str], help: str, choose: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._choose, self._chosen = choose, ""
        self.buttons = {
            value: Button(text, partial(self._clicked, value), help)
            for text, value in choices.items()
        }
        for button in self.buttons.values():
            button.setCheckable(True)
            button.setObjectName("choice")
        self._holder = QWidget()
        self._holder.setLayout(row(*self.buttons.values(), gap=theme.px(0.2)))
        policy = self._holder.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._holder.setSizePolicy(policy)
        self.setLayout(row(self._holder))

    def set_clean(self, clean: bool) -> None:
        """Hide the buttons but keep their room, so that no plot moves."""
        self._holder.setVisible(not clean)

    def _clicked(self, value: str) -> None:
        self._mark()  # the next frame decides, since a lesson may have locked the setting
        self._choose(value)

    def _mark(self) -> None:
        for value, button in self.buttons.items():
            button.setChecked(value == self._chosen)

    def display(self, chosen: str, absent: Collection[str] = ()) -> None:
        self._chosen = chosen
        self._mark()
        for value, button in self.buttons.items():
            button.setVisible(value not in absent)


class Remark(QLabel):
    """Quiet words under the plots. A clean view leaves out what they say about the mouse."""

    def __init__(self, theme: Theme, text: str, about_gestures: bool) -> None:
        super().__init__(text)
        self._words, self._about_gestures = text, about_gestures
        self._clean = False
        self.setTextFormat(Qt.TextFormat.PlainText)
        restyle(self, theme, "muted", 0.9, False)

    def setText(self, text: str) -> None:
        self._words = text
        if self._clean:
            text = "" if self._about_gestures else without_hints(text)
        super().setText(text)

    def set_clean(self, clean: bool) -> None:
        self._clean = clean
        self.setText(self._words)


def remark(theme: Theme, text: str = "") -> QLabel:
    """Quiet words under the plots. They wrap, rather than widen the view."""
    return _wrapping(Remark(theme, text, about_gestures=False))


def gesture_remark(theme: Theme, text: str = "", wraps: bool = True) -> QLabel:
    """A remark that a clean view leaves out altogether."""
    made = Remark(theme, text, about_gestures=True)
    return _wrapping(made) if wraps else made


def _wrapping(words: QLabel) -> QLabel:
    words.setWordWrap(True)
    words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return words


def footer(words: QLabel, switch: Switch) -> QHBoxLayout:
    """A `remark` on the left, which may be hidden, and a switch on the right."""
    both = row(words, None, switch, gap=0)
    both.setStretch(0, 1000)
    return both


class StepInNumbers(QLabel):
    """One step in numbers. It takes no room while it has nothing to say."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        card = f"background: {theme.hex('panel')}; border-radius: 6px; padding: {theme.px(0.4)}px;"
        restyle(self, theme, "ink", 1, False, card)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAccessibleName("This step in numbers")

    def display(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))
