"""The panel of controls, built from a topic's settings."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from sgdviz.engine.report import Limit
from sgdviz.engine.settings import Settings
from sgdviz.errors import InputError
from sgdviz.ui.controls import Control, MenuControl, control_for
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action
from sgdviz.ui.widgets import Button, FlatButton, column, glyph_icon


def _align(controls: Sequence[Control]) -> None:
    """Give the menus of a section one width, as far as their captions allow."""
    menus = [c for c in controls if isinstance(c, MenuControl) and c.beside]
    for menu in menus:
        menu.widen(max(other.needed for other in menus))


class Fold(QWidget):
    """A titled section that starts closed."""

    def __init__(self, theme: Theme, title: str) -> None:
        super().__init__()
        self.theme = theme
        self.header = FlatButton(title, f"Show or hide: {title}")
        self.header.setObjectName("fold")
        self.header.setText(title)
        self.header.setCheckable(True)
        self.header.setIconSize(QSize(theme.em, theme.em))
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.body, self.stack = QWidget(), column(gap=theme.px(0.55))
        self.stack.setContentsMargins(0, 0, 0, theme.px(0.7))
        self.body.setLayout(self.stack)
        self.setLayout(column(self.header, self.body, gap=0))
        self.header.toggled.connect(self._toggle)
        self._toggle(False)

    def _toggle(self, opened: bool) -> None:
        self.header.setIcon(glyph_icon(self.theme, "open" if opened else "closed"))
        self.body.setVisible(opened)


class Form(QWidget):
    """With `only`, it shows just those settings, unfolded."""

    edited = Signal(str, object)

    def __init__(
        self,
        theme: Theme,
        model: type[Settings],
        actions: Sequence[Action] = (),
        only: Sequence[str] | None = None,
        locked: Collection[str] = (),
    ) -> None:
        super().__init__()
        self.controls: dict[str, Control] = {}
        self.folds: dict[str, Fold] = {}
        self.buttons: dict[Action, Button] = {}
        self._shown: Settings | None = None
        top, folded = column(gap=theme.px(0.55)), column(gap=0)
        self.setLayout(column(top, folded, gap=theme.px(0.8)))

        def add(widget: QWidget, group: str | None) -> None:
            if group is None or only is not None:
                top.addWidget(widget)
                return
            if group not in self.folds:
                self.folds[group] = Fold(theme, group)
                folded.addWidget(self.folds[group])
            self.folds[group].stack.addWidget(widget)

        specs = model.specs()
        for name in specs if only is None else only:
            if specs[name].control != "none":
                control = self.controls[name] = control_for(theme, model, name)
                control.edited.connect(partial(self._edited, name))
                control.setEnabled(name not in locked)
                add(control, specs[name].group)
        for action in actions if only is None else ():
            self.buttons[action] = Button(action.label, action.run, action.help)
            add(self.buttons[action], action.group)
        for stack in (top, *(fold.stack for fold in self.folds.values())):
            _align([c for c in self.controls.values() if stack.indexOf(c) >= 0])

    @property
    def filled(self) -> bool:
        """Whether the controls have been given their values."""
        return self._shown is not None

    def _edited(self, name: str, value: object) -> None:
        self.forgive()
        self.edited.emit(name, value)

    def forgive(self) -> None:
        """Clear every refusal, and let the next `display` put the true values back."""
        self._shown = None
        for control in self.controls.values():
            control.refuse(None)

    def refuse(self, error: InputError, names: Sequence[str]) -> bool:
        """Show the error at the control that was edited. False if there is none."""
        self._shown = None
        for name in (error.setting, *names) if error.setting in names else names:
            if name in self.controls and self.controls[name].isVisibleTo(self):
                self.controls[name].refuse(str(error))
                return True
        return False

    def display(self, settings: Settings) -> None:
        if settings is self._shown:
            return
        self._shown = settings
        for name, control in self.controls.items():
            control.display(getattr(settings, name))
            control.setVisible(control.spec.applies(settings))
        for action, button in self.buttons.items():
            button.setVisible(action.when is None or action.when(settings))
        for fold in self.folds.values():
            fold.setVisible(not fold.stack.isEmpty())

    def mark(self, limits: Mapping[str, Limit]) -> None:
        for name, control in self.controls.items():
            control.mark(limits.get(name))
