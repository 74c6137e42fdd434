"""Opening the window, and keeping the interpreter safe for it while it is open."""

import gc
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import ClassVar

from PySide6.QtCore import QAbstractEventDispatcher, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from sgdviz import catalog
from sgdviz.app.compiler_notice import CompilerNotice
from sgdviz.app.memory import Memory
from sgdviz.app.preloader import Preloader
from sgdviz.app.quick_start import without_collecting
from sgdviz.app.shell import Shell
from sgdviz.app.system import application, made_here
from sgdviz.app.window import Window
from sgdviz.engine.scene import Scene
from sgdviz.engine.threads import Blas
from sgdviz.lessons.lesson import Lesson
from sgdviz.problems.compiled import LOADER

ROOMY = (1600, 900)
_PATIENCE = 2  # seconds that a notebook's cell waits for the worker

_open: set[Window] = set()  # keeps a window alive after `show` has returned


class Housekeeper(QObject):
    """Collects garbage on the GUI thread alone, since freeing a Qt object on the worker crashes.

    Its timer also gives Python the chance to notice Ctrl-C. The short switch interval keeps a
    paint from waiting 5 ms for the interpreter at every one of its many calls. These settings
    belong to the process, so they are held from the first window's opening to the last one's close.
    In IPython a window stands still while a cell runs, so each cell gets the settings back.
    """

    _at_work: ClassVar[set["Housekeeper"]] = set()
    _held: ClassVar[ExitStack] = ExitStack()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._hold()
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self._collect)
        self._timer.start()
        self._is_lent = False
        ipython = sys.modules.get("IPython")
        self._ipython = ipython.get_ipython() if ipython else None
        if self._ipython:
            self._ipython.events.register("pre_run_cell", self.lend)
            self._ipython.events.register("post_run_cell", self._take_back)
        window.closing.connect(self._close)

    def _hold(self) -> None:
        if not self._at_work:
            if gc.isenabled():
                gc.disable()
                self._held.callback(gc.enable)
            self._held.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(0.0005)
            self._held.enter_context(Blas().one_thread())
        self._at_work.add(self)

    def _release(self) -> None:
        self._at_work.discard(self)
        if not self._at_work:
            self._held.close()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young <= 700:
            return
        # A full collection takes several frames, so it waits for a pause.
        at_rest = self._window.player.idle and not QGuiApplication.mouseButtons()
        if old > 10 and at_rest:
            gc.collect(2)
        elif middle > 10:
            gc.collect(1)
        else:
            gc.collect(0)

    def lend(self, *cell: object) -> None:
        """Give the settings to IPython's cell, until it ends or runs the event loop itself."""
        if self._is_lent or self._ipython is None:
            return
        idle = Event()
        self._window.worker.submit(idle.set, lambda _: None)
        if not idle.wait(_PATIENCE):
            return
        gc.collect()  # so that no Qt object is left for one of the kernel's threads to free
        self._is_lent = True
        self._release()
        QAbstractEventDispatcher.instance().awake.connect(self._take_back)

    def _take_back(self, *outcome: object) -> None:
        if self._is_lent:
            self._is_lent = False
            QAbstractEventDispatcher.instance().awake.disconnect(self._take_back)
            self._hold()

    def _close(self) -> None:
        self._timer.stop()
        self._take_back()
        if self._ipython:
            self._ipython.events.unregister("pre_run_cell", self.lend)
            self._ipython.events.unregister("post_run_cell", self._take_back)
            self._ipython = None
        self._release()


def _under_lesson(lesson: Lesson) -> Scene:
    """The user's own scene in the lesson's first tab, which leaving the lesson brings back."""
    topic = lesson.pages[0].scene.topic
    return Memory().peek(topic) or catalog.ENTRIES[topic].scene()


def _prepare_filters() -> None:
    from sgdviz.problems import filters

    filters.LOADER.prepare()


def launch(opening: Scene | Lesson | None, path: Path | None, play: bool, present: bool) -> Shell:
    app = application()
    screen = app.primaryScreen().availableGeometry()
    roomy = screen.width() > ROOMY[0] + 40 and screen.height() > ROOMY[1] + 60
    size = ROOMY if roomy else (screen.width(), screen.height())
    first = _under_lesson(opening) if isinstance(opening, Lesson) else opening
    with without_collecting():
        window = Shell(first, size)
    housekeeper = Housekeeper(window)
    CompilerNotice(window)
    preloader = Preloader(window, lambda: window.player.idle and window.teacher.at_rest)
    window.closing.connect(preloader.timer.stop)
    _open.add(window)
    window.closing.connect(lambda: _open.discard(window))
    app.aboutToQuit.connect(window.close)
    if isinstance(opening, Lesson):
        window.teacher.open(opening, path)
    if path:
        window.memory.note(path)
    if not roomy:  # the frame and title bar must fit on the screen too
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
    QTimer.singleShot(1000, window, LOADER.prepare)
    QTimer.singleShot(15_000, window, _prepare_filters)  # one compiler at a time
    if present:
        window.set_presenting(True)
    if play:
        window.player.play()
    if made_here(app):
        interrupt = signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, app.quit))
        try:
            app.exec()
        finally:
            signal.signal(signal.SIGINT, interrupt)
    else:
        housekeeper.lend()
    return window
