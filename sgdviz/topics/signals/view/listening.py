"""The buttons that play the signal before and after the filter."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from sgdviz.errors import InputError
from sgdviz.topics.signals.playback import Loudspeaker, clip_to_hear, look_for_device
from sgdviz.topics.signals.view.shared import SignalsFrame
from sgdviz.ui.theme import Theme
from sgdviz.ui.widgets import Button, row

_LINGER = 500  # milliseconds that the device needs to empty its buffer
_REMARK_TIME = 8000
_STOP = "Stop"


class Listening(QWidget):
    said = Signal()  # `remark` or `lacks_device` has changed

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.remark = ""
        self.lacks_device = False
        self.loudspeaker = Loudspeaker()
        stretch = "up to ten seconds that end at this step."
        self.before = Button("Hear before", help=f"Plays the desired signal, for {stretch}")
        self.after = Button("Hear after", help=f"Plays the error, for {stretch}")
        for button in (self.before, self.after):
            button.setFixedWidth(theme.px(8.2))
            button.clicked.connect(partial(self._clicked, button))
        self.setLayout(row(self.before, self.after, gap=theme.px(0.3)))
        self._frame: SignalsFrame | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._stop)
        self._poll = QTimer(self, singleShot=True, interval=50)
        self._poll.timeout.connect(self._check_device)

    def follow(self, frame: SignalsFrame, is_wanted: bool) -> None:
        before = self._frame
        self._frame = frame
        if before and before.picture.credit != frame.picture.credit:
            self._stop()
        self.setHidden(not (is_wanted and frame.picture.clock.heard_at))

    def _clicked(self, button: Button, checked: bool = False) -> None:
        is_wanted = button.text() != _STOP
        self._stop()
        if not is_wanted or self._frame is None:
            return
        picture = self._frame.picture
        try:
            samples, rate = clip_to_hear(picture, self._frame.step, button is self.after)
            self.loudspeaker.play(samples, rate)
        except InputError as error:
            self._say(str(error))
            self._timer.start(_REMARK_TIME)
            return
        if self.lacks_device:  # one has been plugged in since
            look_for_device.cache_clear()
            self.lacks_device = False
            self.said.emit()
        button.setText(_STOP)
        self._timer.start(1000 * len(samples) // rate + _LINGER)
        speed = picture.clock.heard_at / picture.clock.rate
        if picture.length and speed != 1:
            self._say(f"It plays {speed:g} times too fast, or it would be too low to hear.")

    def _say(self, remark: str) -> None:
        self.remark = remark
        self.said.emit()

    def _stop(self) -> None:
        self._timer.stop()
        self.loudspeaker.stop()
        for button in (self.before, self.after):
            button.setText(button.accessibleName())
        self._say("")

    def _check_device(self) -> None:
        found = look_for_device()
        if found.done():
            self.lacks_device = not found.result()
            self.said.emit()
        else:
            self._poll.start()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen):
            self._check_device()

    def hideEvent(self, event: QHideEvent) -> None:
        self._poll.stop()
        self.lacks_device = False
        self._stop()
