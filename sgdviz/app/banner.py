"""The banner above a tab's plots, for whatever needs attention."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, GlyphButton, describe, label, row


class Banner(QFrame):
    """A message that does not stop the class, with at most one remedy.

    With a speaker's console, the class is told only of a divergence, and the rest goes there.
    """

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.kind = ""
        self.setObjectName("banner")
        self.message = label(theme)
        self.message.setWordWrap(True)
        self.message.setAccessibleName("Message")
        self._on_console: Banner | None = None
        self._action: Callable[[], object] | None = None
        self.remedy = Button("", lambda: self._action and self._action())
        self.dismiss = GlyphButton(theme, "cross", "Dismiss")
        self.dismiss.clicked.connect(self.hide)
        bar = row(self.message, self.remedy, self.dismiss, gap=theme.px(0.6))
        bar.setStretch(0, 1)
        bar.setContentsMargins(theme.px(1), theme.px(0.3), theme.px(0.8), theme.px(0.3))
        self.setLayout(bar)
        self.hide()

    @property
    def outlet(self) -> "Banner":
        """The banner that shows the speaker's messages."""
        return self._on_console or self

    def send_to_console(self, banner: "Banner | None") -> None:
        """None brings the messages back. One that is on show moves too."""
        old, kind = self.outlet, self.outlet.kind
        moves = not old.isHidden() and kind != "diverged"
        if moves:
            old.withdraw(kind)
        self._on_console = banner
        if moves:
            self.say(kind, old.message.text(), old.remedy.text(), old._action)

    def say(
        self, kind: str, message: str, remedy: str = "", action: Callable[[], object] | None = None
    ) -> None:
        """`kind` is `note` for good news; anything else is trouble."""
        if self._on_console and kind != "diverged":
            self._on_console.say(kind, message, remedy, action)
            return
        if (kind, message) == (self.kind, self.message.text()) and kind == "diverged":
            return
        self.kind = kind
        self._action = action
        tint = self.theme.tint("yes" if kind == "note" else "no")
        self.setStyleSheet(f"#banner {{ background: {tint}; }}")
        self.message.setText(message[:600])
        self.message.setAccessibleName(f"Message: {message[:600]}")
        self.remedy.setText(remedy)
        describe(self.remedy, remedy or "Remedy")
        self.remedy.setVisible(bool(remedy))
        self.show()

    def for_print(self) -> None:
        for button in (self.remedy, self.dismiss):
            button.setFixedSize(0, 0)

    def withdraw(self, *kinds: str) -> None:
        if self._on_console:
            self._on_console.withdraw(*kinds)
        if self.kind in kinds:
            self.kind = ""
            self.hide()
