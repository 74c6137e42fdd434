"""A word on screen while a run waits for the compiler, even on a stage that shows no verdict."""

from PySide6.QtCore import QObject, QTimer

from sgdviz.app.shell import Shell
from sgdviz.problems.compiled import LOADING

MESSAGE = (
    "Getting the fast engine ready. The first time on a computer, it is compiled, which can take "
    "half a minute. It then goes on by itself."
)
_LOOK = 500  # ms between looks


class CompilerNotice(QObject):
    """It speaks at the second look, so that a quick load from the cache passes without a word."""

    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self._window = window
        self._looks = 0
        timer = QTimer(self, interval=_LOOK)
        timer.timeout.connect(self._look)
        timer.start()
        window.closing.connect(timer.stop)

    def _look(self) -> None:
        player, banner = self._window.player, self._window.page.banner.outlet
        asked = player.playing or player.travelling or not self._window.teacher.at_rest
        if asked and player.frame and player.frame.report.verdict == LOADING:
            self._looks += 1
            if self._looks >= 2 and not banner.kind:
                banner.say("note", MESSAGE)
        else:
            self._looks = 0
            if banner.message.text() == MESSAGE:
                banner.withdraw("note")
