"""A seeded monkey at the real window: `python -m tests.monkey ACTIONS [SEED]`."""

import contextlib
import logging
import os
import random
import sys
import tempfile
import threading
import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, qInstallMessageHandler
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QSlider,
    QWidget,
)

from sgdviz import catalog
from sgdviz.app.launch import Housekeeper
from sgdviz.app.shell import Shell
from sgdviz.ui.panel import Header
from tests.app.two_screens import two_screen_application

Key, Mod, Button = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton
NAMES = """Space Space Space Space Right Left Up Down Tab Return Delete R N P E B L Plus Plus Minus
Escape Escape PageDown PageDown PageUp F5 Question P Z Z X Y 0 T S W"""
KEYS = [(getattr(Key, f"Key_{name}"), Mod.NoModifier) for name in NAMES.split()]
KEYS += [(key, Mod.ControlModifier) for key in (Key.Key_Z, Key.Key_Z, Key.Key_Y, Key.Key_D)]
KEYS += [(key, Mod.ShiftModifier) for key in (Key.Key_Z, Key.Key_P, Key.Key_Left, Key.Key_Up)]
NUMBERS = "0 1 2 3 7 -1 0.5 32 200 10000 1e-9 1e9 1e308 nan"
LISTS = "1, 2; 2, 1; 0, 0; 2, 3, 1; [[1, 0], [0, -1]]; 32, 32, 32, 32, 32, 32; -1e6, 1e6"
FORMULAS = "x; 1/x; sin(50x); exp(x^9); sign(e); e^3; -e; x - theta; 9^9^9^9; <b>; (("
TEXTS = ["", *NUMBERS.split(), *LISTS.split("; "), *FORMULAS.split("; ")]


class Monkey:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.window = Shell()
        Housekeeper(self.window)
        self.window.show()
        self.moves = [self.key] * 6 + [self.type] * 4 + [self.gesture] * 5 + [self.button] * 3
        self.moves += [self.slide] * 4 + [self.choose] * 4 + [self.linger] * 2
        self.moves += [self.wheel] * 3 + [self.legend, self.plot_menu, self.lesson, self.console]

    def some(self, kind, within=None):
        widgets = (within or self.window).findChildren(kind)
        usable = [
            w for w in widgets if w.isVisible() and w.isEnabled() and w.window() is self.window
        ]
        return self.random.choice(usable) if usable else None

    def key(self):
        QTest.keyClick(QApplication.focusWidget() or self.window, *self.random.choice(KEYS))

    def button(self):
        if button := self.some(QAbstractButton, self.window.page):
            QTest.mouseClick(button, Button.LeftButton, pos=QPoint(8, button.height() // 2))

    def type(self):
        if box := self.some(QLineEdit):
            box.setFocus()
            box.selectAll()
            QTest.keyClick(box, Key.Key_Delete)
            QTest.keyClicks(box, self.random.choice(TEXTS))
            QTest.keyClick(box, Key.Key_Return)

    def choose(self):
        if combo := self.some(QComboBox):
            combo.showPopup()
            view = combo.view()
            view.setCurrentIndex(
                view.model().index(self.random.randrange(max(combo.count(), 1)), 0)
            )
            QTest.keyClick(view, Key.Key_Return)

    def slide(self):
        if slider := self.some(QSlider):
            self.drag(slider, Button.LeftButton)

    def gesture(self):
        view = self.window.page.view
        target = view.childAt(self.point(view))
        if target and not isinstance(target.parent(), QAbstractItemView):
            self.drag(
                target,
                self.random.choice(
                    [Button.LeftButton] * 4 + [Button.RightButton, Button.MiddleButton]
                ),
            )
        elif target:
            QTest.mouseDClick(target, Button.LeftButton, pos=self.point(target))

    def wheel(self):
        if target := self.window.childAt(self.point(self.window)):
            where, notches = QPointF(self.point(target)), self.random.choice([-30, -2, 1, 3, 30])
            turn = self.random.choice([QPoint(0, 120), QPoint(0, 120), QPoint(120, 0)]) * notches
            rest = (Button.NoButton, Mod.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
            event = QWheelEvent(where, target.mapToGlobal(where), QPoint(), turn, *rest)
            QApplication.sendEvent(target, event)

    def legend(self):
        header = self.some(Header)
        if header and header.keys:
            key, _ = self.random.choice(header.keys)
            QTest.mouseClick(header, Button.LeftButton, pos=header.key_box(key).center())

    def plot_menu(self):
        if not (header := self.some(Header)):
            return
        reason, point = QContextMenuEvent.Reason.Mouse, QPoint(2, 2)
        QApplication.sendEvent(header, QContextMenuEvent(reason, point, header.mapToGlobal(point)))
        if menu := QApplication.activePopupWidget():
            action = self.random.choice(menu.actions())
            QTest.mouseClick(menu, Button.LeftButton, pos=menu.actionGeometry(action).center())

    def lesson(self):
        """Jump to a stage, or use one of the commands for lessons and exercises."""
        teacher = self.window.teacher
        if teacher.lesson and self.random.random() < 0.6:
            index = self.random.randrange(len(teacher.lesson.pages))
            teacher.turn_to(index, self.random.choice([None, -1, self.random.randrange(9)]))
            return
        commands = [one for one in self.window.commands if one.section in ("Lesson", "Author")]
        self.window.menus.actions[self.random.choice(commands).text].trigger()

    def console(self):
        if console := self.window.presenter.console:
            sliders = [one for one in console.findChildren(QSlider) if one.isVisible()]
            widget = self.random.choice([console.mirror, console.pages.viewport(), *sliders[:2]])
            self.drag(widget, Button.LeftButton)

    def linger(self):
        QTest.qWait(60)

    def point(self, widget: QWidget):
        return QPoint(
            *(self.random.randint(-5, side + 5) for side in (widget.width(), widget.height()))
        )

    def drag(self, widget, button):
        def send(kind, point, changed, held):
            where = QPointF(point)
            event = QMouseEvent(
                kind, where, widget.mapToGlobal(where), changed, held, Mod.NoModifier
            )
            QApplication.sendEvent(widget, event)

        point, theme = self.point(widget), self.window.theme
        send(QEvent.Type.MouseMove, point, Button.NoButton, Button.NoButton)
        send(QEvent.Type.MouseButtonPress, point, button, button)
        for _ in range(self.random.choice([0, 0, 2, 4])):
            point = self.point(widget)
            send(QEvent.Type.MouseMove, point, Button.NoButton, button)
            QTest.qWait(11)
            with contextlib.suppress(RuntimeError):
                if self.window.theme is theme and widget.isVisible():
                    continue
            return
        send(QEvent.Type.MouseButtonRelease, point, button, Button.NoButton)

    def act(self, count):
        """Tabs take turns, so that even a short run visits them all."""
        names = list(catalog.ENTRIES)
        stay = max(min(count // len(names), 60), 1)
        for index in range(count):
            if index % stay == 0:
                tab = self.window.bar.tabs[names[index // stay % len(names)]]
                QTest.mouseClick(tab, Button.LeftButton)
            if self.random.random() < 0.004:
                self.window.resize(self.random.randint(960, 1920), self.random.randint(600, 1080))
            self.random.choice(self.moves)()
            QTest.qWait(1)
            for dialog in self.window.findChildren(QDialog):
                dialog.reject()
            while popup := QApplication.activePopupWidget():
                popup.close()
            self.window.activateWindow()
            yield index

    def leave(self):
        self.window.close()
        self.window.deleteLater()
        return [
            t.name
            for t in threading.enumerate()
            if t.name.startswith(("sgdviz-worker", "sgdviz-reader"))
        ]


def main(count, seed=0):
    faults = []

    class Faults(logging.StreamHandler):
        def emit(self, record):
            faults.append(record)
            print(
                f"in {monkey.window.current}: {monkey.window.player.scene!r:.1500}", file=sys.stderr
            )
            super().emit(record)

    def warned(kind, context, message):
        # The offscreen platform lacks some features, and Wine runs short of precise timers.
        if "does not support" not in message and "a precise timer" not in message:
            logging.error("Qt: %s", message)

    os.environ["SGDVIZ_HOME"] = tempfile.mkdtemp()
    app = two_screen_application(os.environ["SGDVIZ_HOME"])
    app.setStyle("Fusion")
    logging.basicConfig(handlers=[Faults()])
    logging.captureWarnings(True)
    sys.excepthook = lambda *problem: logging.error("Uncaught", exc_info=problem)
    qInstallMessageHandler(warned)
    monkey, last = Monkey(seed), time.perf_counter()
    for index in monkey.act(count):
        if (now := time.perf_counter()) - last > 2:
            print(f"action {index} in {monkey.window.current} took {now - last:.1f} s", flush=True)
        last = now
    leaked = monkey.leave()
    print(f"{count} actions, {len(faults)} faults, threads left: {leaked}")
    return bool(faults or leaked)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
