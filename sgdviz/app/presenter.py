"""Presenter mode: the window on the projector, and the console on the other screen."""

from contextlib import suppress
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QDialog, QWidget

from sgdviz.app.console import Console
from sgdviz.app.teacher import Teacher
from sgdviz.app.window import Window
from sgdviz.data.files import write_text
from sgdviz.errors import InputError
from sgdviz.ui.theme import Theme

_SETTLE = 500  # ms that a window manager may take to move a window between screens
_FULL = Qt.WindowState.WindowFullScreen


def _put_on(widget: QWidget, screen: QScreen, place: QRect, state: Qt.WindowState) -> None:
    """A window manager does not move a window that fills a screen, so it is first made normal."""
    if widget.screen() is not screen or not widget.isVisible():
        widget.setWindowState(Qt.WindowState.WindowNoState)
        widget.setScreen(screen)
        widget.setGeometry(place)
    widget.setWindowState(state)


def _move_dialogs(old_parent: QWidget, new_parent: QWidget) -> None:
    """A dialog would go with its console, along with what was typed or was being exported."""
    for dialog in old_parent.findChildren(QDialog):
        if dialog.parent() is old_parent and not dialog.isHidden():
            dialog.setParent(new_parent, dialog.windowFlags())
            dialog.show()


class Presenter(QObject):
    """The lesson lives in the window, so a screen that comes or goes only moves it."""

    def __init__(self, window: Window, teacher: Teacher, folder: Path) -> None:
        super().__init__(window)
        self._window = window
        self._teacher = teacher
        self._choice_file = folder / "projector.txt"
        self._choice = ""  # the name of the screen that was last made the projector
        with suppress(OSError, ValueError), self._choice_file.open(encoding="utf-8") as file:
            self._choice = file.read(200)
        self.console: Console | None = None
        self._began = 0.0
        self._before = (window.geometry(), Qt.WindowState.WindowNoState)
        self._rearrange = QTimer(self, singleShot=True, interval=0)
        self._rearrange.timeout.connect(self._arrange)
        self._look_again = QTimer(self, singleShot=True, interval=_SETTLE)
        self._look_again.timeout.connect(self._follow_the_system)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._screens_changed)
        application.screenRemoved.connect(self._screens_changed)
        window.installEventFilter(self)
        window.closing.connect(self._close)
        window.rebuilt.connect(self._follow_theme)
        window.offer("View", "Swap the projector and the console", self.swap, "S")

    def set_presenting(self, presenting: bool) -> None:
        window = self._window
        if presenting == window.presenting:
            return
        window.presenting = presenting
        if presenting:
            self._began = monotonic()
            self._before = (window.geometry(), window.windowState() & ~_FULL)
            self._arrange()
        else:
            self._drop_console()
            place, state = self._before
            home = QGuiApplication.screenAt(place.center()) or window.screen()
            _put_on(window, home, place, state)
        window.restyle_soon()

    def swap(self) -> None:
        screens = QGuiApplication.screens()
        if len(screens) < 2:
            raise InputError("There is only one screen. Have the system extend it, not mirror it.")
        following = (screens.index(self._projector()) + 1) % len(screens)
        self._choice = screens[following].name()
        with suppress(OSError, InputError):  # the choice still holds for this window
            self._choice_file.parent.mkdir(parents=True, exist_ok=True)
            write_text(self._choice_file, self._choice)
        if self._window.presenting:
            self._rearrange.start()
        else:
            self._window.page.banner.say("note", f"Present will now use {self._choice}.")

    def _projector(self) -> QScreen:
        """The screen last chosen, or else the first that is not the primary one."""
        screens = QGuiApplication.screens()
        chosen = [screen for screen in screens if screen.name() == self._choice]
        others = [screen for screen in screens if screen is not QGuiApplication.primaryScreen()]
        return (chosen or others or screens)[0]

    def _screens_changed(self) -> None:
        self._rearrange.start()

    def _arrange(self) -> None:
        window = self._window
        if not (window.presenting and QGuiApplication.screens()):
            return
        self._look_again.stop()
        self._drop_console()
        projector = self._projector()
        _put_on(window, projector, projector.geometry(), _FULL)
        others = [screen for screen in QGuiApplication.screens() if screen is not projector]
        if not others:
            window.activateWindow()
            return
        room = others[0].availableGeometry()
        theme = Theme.fitting(room.width(), room.height(), window.dark, presenting=False)
        self.console = Console(window, self._teacher, theme, self._began)
        window.setProperty("console", self.console)  # for `dialog_parent`
        self.console.swap_wanted.connect(self.swap)
        self.console.closed.connect(lambda: self.set_presenting(False))
        _put_on(self.console, others[0], room, Qt.WindowState.WindowMaximized)
        self.console.show()
        self.console.activateWindow()
        self.console.setFocus()
        _move_dialogs(window, self.console)

    def _drop_console(self) -> None:
        if self.console:
            self._began = self.console.began
            _move_dialogs(self.console, self._window)
            self.console.discard()
        self.console = None
        self._window.setProperty("console", None)

    def _follow_theme(self) -> None:
        if self.console and self.console.theme.dark != self._window.dark:
            self._rearrange.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange and self._window.presenting:
            self._look_again.start()
        return False

    def _follow_the_system(self) -> None:
        if not self._window.windowState() & _FULL:
            self.set_presenting(False)

    def _close(self) -> None:
        self._drop_console()
        self._rearrange.stop()
        self._look_again.stop()
        self._window.presenting = False
