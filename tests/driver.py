"""Drives the real window with clicks and keys."""

import time
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QLineEdit

from sgdviz import api
from sgdviz.app.shell import Shell

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 60_000


class Driver:
    def __init__(
        self, qtbot, what, size=(1280, 720), steps=None, changes=None, dark=False, **settings
    ):
        self.qtbot = qtbot
        scene = api.compose(what, settings, changes)
        self.window = Shell(scene if steps is None else replace(scene, step=steps), size, dark=dark)
        self.window.show()
        self.window.activateWindow()
        self.wait()

    page = property(lambda self: self.window.page)
    player = property(lambda self: self.window.player)
    view = property(lambda self: self.page.view)
    frame = property(lambda self: self.player.frame)
    settings = property(lambda self: self.frame.settings)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait(self):
        """Until the worker has done all that was asked."""
        self.until(lambda: self.player.idle and self.page.pins_ready)
        typeset = []
        self.window.worker.submit(bool, typeset.append)
        self.until(lambda: typeset)
        QApplication.processEvents()

    def _settle(self):
        if not self.player.playing:
            self.wait()

    def _reactivate(self, window):
        """Off screen there is no window manager to do this when a pop-up closes."""
        window.activateWindow()
        self.until(lambda: QApplication.activeWindow() is not None)
        QApplication.processEvents()

    def click(self, widget, pos=None):
        assert widget.isVisible()
        middle = (
            QPoint(8, widget.height() // 2)
            if isinstance(widget, QCheckBox)
            else widget.rect().center()
        )
        self.qtbot.mouseClick(widget, LEFT, pos=pos or middle)
        self._settle()

    def key(self, key, modifier=NO_KEYS):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        self._settle()

    def control(self, name):
        """That setting's control, with its section unfolded."""
        control = self.page.form.controls[name]
        if not control.isVisible():
            self.click(self.page.form.folds[control.spec.group].header)
        return control

    def type_into(self, box, text):
        box.setFocus()
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)
        self._settle()

    def type(self, name, text):
        self.type_into(self.control(name).box, text)

    def pick(self, combo, text):
        combo.showPopup()
        view = combo.view()
        view.setCurrentIndex(view.model().index(combo.findText(text), 0))
        assert view.currentIndex().isValid()
        self.qtbot.keyClick(view, Qt.Key.Key_Return)
        self._reactivate(combo.window())
        self._settle()

    def choose(self, name, text):
        self.pick(self.control(name).field, text)

    def preset(self, name):
        self.pick(self.page.presets, name)

    def answer_file_dialog(self, path):
        (dialog,) = (d for d in self.window.findChildren(QFileDialog) if d.isVisible())
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self._reactivate(self.window)
        self._settle()

    def run_to(self, step):
        self.type_into(self.page.transport.step, str(step))
        self.wait()

    def _mouse(self, widget, kind, pos, button, held, modifier=NO_KEYS):
        where = QPointF(pos)
        QApplication.sendEvent(
            widget, QMouseEvent(kind, where, widget.mapToGlobal(where), button, held, modifier)
        )

    def hover(self, widget, pos, held=Qt.MouseButton.NoButton):
        time.sleep(0.012)  # pyqtgraph ignores moves that come faster than 100 a second
        self._mouse(widget, QEvent.Type.MouseMove, pos, Qt.MouseButton.NoButton, held)
        QApplication.processEvents()

    def drag(self, widget, *points, button=LEFT, modifier=NO_KEYS):
        """Press at the first point, move through the rest, and release. One point is a click."""
        self.hover(widget, points[0])
        self._mouse(widget, QEvent.Type.MouseButtonPress, points[0], button, button, modifier)
        for point in points[1:]:
            self.hover(widget, point, button)
        released = Qt.MouseButton.NoButton
        self._mouse(widget, QEvent.Type.MouseButtonRelease, points[-1], button, released, modifier)
        self._settle()

    def drag_plot(self, plot, *points, **options):
        """Like `drag`, through points (x, y) in the plot's own units."""
        self.drag(plot.canvas.viewport(), *(plot.canvas.pixel_of(*p) for p in points), **options)

    def hover_plot(self, plot, x, y):
        self.hover(plot.canvas.viewport(), plot.canvas.pixel_of(x, y))

    def wheel_event(self, widget, pos, notches=1):
        """Positive notches turn the wheel away from the user."""
        where, turn = QPointF(pos), QPoint(0, 120 * notches)
        keys = (Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
        return QWheelEvent(where, widget.mapToGlobal(where), QPoint(), turn, *keys)

    def wheel(self, widget, pos, notches=1):
        QApplication.sendEvent(widget, self.wheel_event(widget, pos, notches))
        self._settle()

    def right_click(self, widget, pos=None):
        """The menu that opens, if one does."""
        pos = pos or widget.rect().center()
        self.drag(widget, pos, button=Qt.MouseButton.RightButton)
        reason = QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(widget, QContextMenuEvent(reason, pos, widget.mapToGlobal(pos)))
        return QApplication.activePopupWidget()

    def choose_from(self, menu, text):
        """Click the entry that starts with this text."""
        action = next(action for action in menu.actions() if action.text().startswith(text))
        self.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self._reactivate(self.window)
        self._settle()

    def click_legend(self, panel, label):
        key = next(key for key, text in panel.header.keys if text == label)
        self.click(panel.header, panel.header.key_box(key).center())

    def slide(self, slider, *positions):
        self.drag(slider, *(slider.point(position) for position in positions))
