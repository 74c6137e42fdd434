"""The keys that a clicker sends, and the mouse that brings a stage's controls back."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QCursor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from sgdviz.app.teacher import Teacher
from sgdviz.app.window import Window

_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)
_POLL = 80  # ms between looks at the mouse
_STILL = 40  # looks at a still mouse before the controls go again


class Clicker(QObject):
    """While a lesson is presented, the arrows turn its stages whatever has the focus."""

    def __init__(self, window: Window, teacher: Teacher, blank: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._teacher = teacher
        self._blank = blank
        self._mouse = QPoint()
        self._still = _STILL
        window.offer("Lesson", "Next stage or page", lambda: self.click(1), "PgDown")
        window.offer("Lesson", "Previous stage or page", lambda: self.click(-1), "PgUp")
        window.offer("Run", "Step forward", lambda: self._arrow(1), "Right")
        window.offer("Run", "Step back", lambda: self._arrow(-1), "Left")
        self.up_and_down = [self._only_when_presenting("Up", -1)]
        self.up_and_down.append(self._only_when_presenting("Down", 1))
        self._timer = QTimer(self, interval=_POLL)
        self._timer.timeout.connect(self._look_at_mouse)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._focus_changed)
        teacher.moved.connect(self._update)
        window.rebuilt.connect(self._update)
        window.closing.connect(self._timer.stop)

    @property
    def _turns_stages(self) -> bool:
        return self._window.presenting and self._teacher.lesson is not None

    def click(self, direction: int) -> None:
        if self._blank.isVisible():
            self._blank.hide()
        elif direction > 0:
            self._teacher.forward()
        else:
            self._teacher.back()

    def _arrow(self, direction: int) -> None:
        window = self._window
        starts_the_talk = window.presenting and direction > 0 and not window.player.used
        if self._turns_stages or starts_the_talk or self._blank.isVisible():
            self.click(direction)
        else:
            window.player.step(direction)

    def _only_when_presenting(self, key: str, direction: int) -> QAction:
        action = QAction(self)
        action.setShortcut(QKeySequence(key))
        action.setEnabled(False)
        action.triggered.connect(lambda: self._window.attempt(lambda: self.click(direction)))
        self._window.addAction(action)
        return action

    def _focus_changed(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None:
            old.removeEventFilter(self)
        # Only the window and the console have these actions: dialogs and menus keep their keys.
        if new is not None and self.up_and_down[0] in new.window().actions():
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keeps the control that has the focus from claiming an arrow key."""
        if event.type() != QEvent.Type.ShortcutOverride or not self._turns_stages:
            return False
        assert isinstance(event, QKeyEvent)
        typing = isinstance(watched, QLineEdit) and watched.isModified()
        if event.key() not in _ARROWS or typing:
            return False
        event.ignore()
        return True

    def _update(self) -> None:
        for action in self.up_and_down:
            action.setEnabled(self._window.presenting)
        if self._teacher.screen is None or not self._window.presenting:
            self._timer.stop()
            self._window.unsetCursor()
        elif not self._timer.isActive():
            self._mouse = QCursor.pos()
            self._still = _STILL
            self._timer.start()

    def _look_at_mouse(self) -> None:
        """Polling costs less than a filter on every event of every widget."""
        screen, window = self._teacher.screen, self._window
        mouse = QCursor.pos()
        in_use = mouse != self._mouse and window.geometry().contains(mouse)
        focus = window.focusWidget()
        typing = isinstance(focus, QLineEdit) and focus.isModified()
        self._mouse = mouse
        popup = QApplication.activePopupWidget()
        if in_use or typing or (popup and popup.screen() is window.screen()):
            self._still = 0
        else:
            self._still += 1
        clean = self._still >= _STILL
        if screen and screen.clean != clean:
            screen.set_clean(clean)
        if clean != window.testAttribute(Qt.WidgetAttribute.WA_SetCursor):
            if clean:
                window.setCursor(Qt.CursorShape.BlankCursor)
            else:
                window.unsetCursor()
