"""Loading the other tabs' code while nothing is happening, so that they open sooner."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication

from sgdviz import catalog

_PAUSE = 300  # ms between parts


def _parts() -> Iterator[object]:
    for entry in reversed(catalog.ENTRIES.values()):  # the last is the slowest to load
        yield entry.topic
        yield entry.scenes
        yield entry.view


class Preloader(QObject):
    """A part can take several frames, so it loads one only when the window has been still."""

    def __init__(self, window: QObject, is_still: Callable[[], bool]) -> None:
        super().__init__(window)
        self._is_still = is_still
        self._was_still = False
        self._parts = _parts()
        self.timer = QTimer(self, interval=_PAUSE)
        self.timer.timeout.connect(self._load_a_part)
        self.timer.start()

    def _load_a_part(self) -> None:
        still = self._is_still() and not QGuiApplication.mouseButtons()
        if still and self._was_still and next(self._parts, None) is None:
            self.timer.stop()
        self._was_still = still
