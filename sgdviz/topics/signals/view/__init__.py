"""The Signals tab's pictures, and its sound."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt

from sgdviz.keys import key_name
from sgdviz.topics.signals.settings import SignalsSettings
from sgdviz.topics.signals.view.diagram import Diagram
from sgdviz.topics.signals.view.frequencies import Response, Spectra
from sgdviz.topics.signals.view.importer import import_signals
from sgdviz.topics.signals.view.learning import Learning
from sgdviz.topics.signals.view.listening import Listening
from sgdviz.topics.signals.view.shared import SignalsFrame
from sgdviz.topics.signals.view.signals import Signals
from sgdviz.topics.signals.view.taps import Taps
from sgdviz.ui.panel import Panel
from sgdviz.ui.strips import Switch, remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View, is_picture
from sgdviz.ui.widgets import row

_FILTER_PLOTS = {"Taps": "taps", "Response": "response", "Spectra": "spectra"}


class SignalsView(View):
    opens_data = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.signals = Signals(theme)
        self.learning = Learning(theme)
        self.taps = Taps(theme, self._move_tap)
        self.response = Response(theme)
        self.spectra = Spectra(theme)
        self.diagram = Diagram(theme)
        self.listening = Listening(theme)
        self.credit = remark(theme)
        help = SignalsSettings.specs()["filter_plot"].help
        self.switch = Switch(theme, _FILTER_PLOTS, help, lambda v: self.edit(filter_plot=v))
        footer = row(self.listening, self.credit, self.switch, gap=theme.px(0.8))
        footer.setStretch(1, 1)
        self.stack.addLayout(footer)
        self.listening.said.connect(self._show_remark)
        self._credit = ""

    @classmethod
    def takes(cls, source: Path | str | None) -> bool:
        return not is_picture(source)

    def open_data(self, source: Path | str | None) -> None:
        import_signals(self, source)

    def buttons(self) -> Sequence[Action]:
        key = key_name("Ctrl+I")
        help = f"Two columns of a table or channels of a sound file, or one to predict ({key})"
        return (
            Action(
                "Open your own signals…",
                lambda: self.open_data(None),
                help,
                when=lambda s: s.task != "identify",
            ),
        )

    def _move_tap(self, index: int, value: float) -> None:
        def moved(s: SignalsSettings) -> list[float]:
            target = s.unknown_filter().tolist()
            target[index : index + 1] = [value]
            return target

        self.edit(target=moved)

    def _show_remark(self) -> None:
        notice = "No sound device. " if self.listening.lacks_device else ""
        self.credit.setText(self.listening.remark or notice + self._credit)

    def draw(self, frame: SignalsFrame) -> None:
        s = frame.settings
        filter_plot: Taps | Response | Spectra = getattr(self, s.filter_plot)
        heights: dict[Panel, int] = {self.diagram: 4}
        if s.task == "identify":
            self.arrange(
                (self.learning, self.diagram), (filter_plot, self.signals), heights=heights
            )
        else:
            self.arrange(
                (self.signals, self.diagram), (self.learning, filter_plot), heights=heights
            )
        self.switch.display(s.filter_plot)
        for panel in (self.signals, self.learning, filter_plot, self.diagram):
            if self.needs_drawing(panel):
                panel.draw(frame)
        if not self._is_drawing_pin:
            self._credit = frame.picture.credit
            # A lesson on screen keeps the buttons that let the class hear a recording.
            is_slide = self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            is_lesson = self.teaching and s.task != "identify" and not is_slide
            self.listening.follow(frame, is_wanted=is_lesson or not self.clean)
            self.switch.setHidden(self.clean)
            self._show_remark()


VIEW = SignalsView
