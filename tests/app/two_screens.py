"""A talk on two screens of different scale. It needs a platform of its own, and so a process."""

import json
import sys
from contextlib import chdir
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from sgdviz.app import performer
from sgdviz.app.shell import Shell
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import read_lesson
from tests.walk import wait_until

LESSON = Path(__file__).parents[1] / "fixtures" / "format2" / "lesson.toml"
LAPTOP = {"name": "laptop", "x": 0, "y": 0, "width": 1440, "height": 900, "dpr": 2}
PROJECTOR = {"name": "projector", "x": 1440, "y": 0, "width": 1024, "height": 768, "dpr": 1}


def two_screen_application(folder, screens=(LAPTOP, PROJECTOR)):
    Path(folder, "screens.json").write_text(json.dumps({"screens": screens}))
    with chdir(folder):  # Qt would split a Windows path at its colon
        return QApplication(["sgdviz", "-platform", "offscreen:configfile=screens.json"])


def press(key):
    wait_until(QApplication.activeWindow, 10)
    QTest.keyClick(QApplication.focusWidget() or QApplication.activeWindow(), key)


def on_screens(window):
    console = window.presenter.console
    return window.screen().name(), console and console.screen().name()


def talk():
    performer.PLAY = performer.GLIDE = 0.05
    window = Shell()
    window.show()
    teacher, presenter = window.teacher, window.presenter
    teacher.open(read_lesson(LESSON))
    press(Qt.Key.Key_F5)
    wait_until(lambda: window.theme.presenting and teacher.performer.at_rest, 30)
    assert on_screens(window) == ("projector", "laptop")
    assert window.isFullScreen()
    console = presenter.console
    assert console.notes.text == "Ask for a guess."
    assert "Play to step 300" in console.next_click.text
    assert console.pages.count() == 3

    press(Qt.Key.Key_Right)
    wait_until(lambda: teacher.stage == 1 and teacher.performer.at_rest, 30)
    assert console.notes.text.endswith("Point at the grey curve.")
    console.mirror.take_picture()
    area = console.mirror.area()
    assert abs(console.mirror.picture.width() - area.width() * console.devicePixelRatioF()) <= 1

    at = area.topLeft() + QPointF(0.75 * area.width(), 0.5 * area.height())
    none = Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, at, at, none, none, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(console.mirror, move)
    middle = console.pointer.geometry().center()
    assert console.pointer.isVisible()
    assert abs(middle.x() - 768) + abs(middle.y() - 384) <= 4

    box = console.controls.form.controls["noise_std"].box
    box.selectAll()
    QTest.keyClicks(box, "0.7")
    QTest.keyClick(box, Qt.Key.Key_Return)
    wait_until(lambda: window.player.frame.settings.noise_std == 0.7, 30)

    window.complain(InputError("For the speaker."))
    assert console.banner.isVisible()
    assert console.banner.message.text() == "For the speaker."
    assert not window.page.banner.isVisible()

    press(Qt.Key.Key_S)
    wait_until(lambda: on_screens(window) == ("laptop", "projector"), 10)
    QTest.qWait(700)
    remembered = (window.memory.folder / "projector.txt").read_bytes()
    assert remembered == (LESSON.parent / "state" / "projector.txt").read_bytes()
    assert window.presenting
    assert (teacher.index, teacher.stage) == (0, 1)

    window.author.edit_stage()
    (editor,) = presenter.console.findChildren(QDialog)
    assert editor.screen() is presenter.console.screen()
    window.complain(InputError("Still for the speaker."))

    # The offscreen platform cannot unplug a screen, so only Qt's report of it is staged.
    laptop, projector = QApplication.screens()
    with mock.patch.object(QGuiApplication, "screens", lambda: [laptop]):
        QApplication.instance().screenRemoved.emit(projector)
        wait_until(lambda: presenter.console is None, 10)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert editor.isVisible()
    assert window.page.banner.isVisible()
    assert window.page.banner.message.text() == "Still for the speaker."
    editor.reject()
    QApplication.instance().screenAdded.emit(projector)
    wait_until(lambda: presenter.console, 10)
    assert (window.presenting, teacher.index, teacher.stage) == (True, 0, 1)

    window.showNormal()  # as the system's own control does
    wait_until(lambda: not window.presenting and presenter.console is None, 10)
    window.close()

    window = Shell()
    window.show()
    window.set_presenting(True)
    assert on_screens(window) == ("laptop", "projector")
    window.close()
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


if __name__ == "__main__":
    application = two_screen_application(sys.argv[1])
    talk()
    print("The talk went well.")
