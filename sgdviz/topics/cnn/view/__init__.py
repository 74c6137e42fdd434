"""The convolution tab's pictures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sgdviz.data.images import DIGITS_CREDIT
from sgdviz.engine.run import Frame
from sgdviz.topics.cnn.images import HELD_OUT
from sgdviz.topics.cnn.settings import SHOWS, inspecting, training
from sgdviz.topics.cnn.view.accuracy import Accuracy, TrainingFrame
from sgdviz.topics.cnn.view.arithmetic import Sums
from sgdviz.topics.cnn.view.kernels import Kernels
from sgdviz.topics.cnn.view.mistakes import Gallery
from sgdviz.topics.cnn.view.network import Flow
from sgdviz.topics.cnn.view.pad import Pad
from sgdviz.topics.cnn.view.painting import SIGNS, Painting, Swatch
from sgdviz.topics.cnn.view.pipeline import TONES, InspectionFrame, Pipeline
from sgdviz.ui.dialogs import ask_path
from sgdviz.ui.panel import Panel
from sgdviz.ui.strips import Switch, footer, remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import PICTURES, Action, View, is_picture


class CnnView(View):
    opens_data = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.flow, self.kernels = Flow(theme), Kernels(theme)
        self.pad, self.gallery = Pad(theme, self.edit), Gallery(theme)
        self.accuracy = Accuracy(theme)
        self.pipeline, self.sums = Pipeline(theme, self.edit), Sums(theme)
        signs = [Swatch("negative", theme, SIGNS[0]), Swatch("positive", theme, SIGNS[-1])]
        tones = [
            Swatch(text, Theme(dark=True), role)
            for text, role in zip(("negative", "zero", "positive"), TONES, strict=True)
        ]
        self.flow_panel = self._panel("One image through the network", self.flow, signs)
        self.kernels_panel = self._panel("The kernels as they learn", self.kernels, signs)
        self.pad_panel = self._panel("Your digit", self.pad)
        self.gallery_panel = self._panel("Mistakes", self.gallery)
        self.pipeline_panel = self._panel(
            "One stage: point at a pixel, or click a weight", self.pipeline, tones
        )
        self.sums_panel = self._panel("Arithmetic", self.sums)
        self.credit = remark(theme, DIGITS_CREDIT)
        self.switch = Switch(
            theme, SHOWS, "What the top picture shows.", lambda show: self.edit(show=show)
        )
        self.stack.addLayout(footer(self.credit, self.switch))
        for panel in (self.flow_panel, self.pipeline_panel):  # their captions reach the bottom
            panel.setContentsMargins(0, 0, 0, theme.px(0.3))
        self.flow.next_image.connect(self._next_image)
        self.gallery.chosen.connect(lambda number: self.edit(example=number, show="maps"))
        self.pipeline.pointed.connect(self._explain)

    def _panel(self, title: str, body: Painting, keys: Sequence[Swatch] = ()) -> Panel:
        panel = Panel(self.theme, title, body)
        panel.header.set(title, keys)
        return panel

    def buttons(self) -> Sequence[Action]:
        return (
            Action(
                "Next image",
                self._next_image,
                "Follow the next held-out image through the network",
                when=training,
            ),
            Action(
                "Open a photograph…",
                lambda: self.open_data(None),
                "Or drop a picture on the window. Its central square is used.",
                when=inspecting,
            ),
            Action(
                "Back to the cat",
                lambda: self.edit(photo=""),
                "Use the bundled photograph again",
                when=lambda s: inspecting(s) and bool(s.photo),
            ),
        )

    @classmethod
    def takes(cls, source: Path | str | None) -> bool:
        return source is None or is_picture(source)

    def open_data(self, source: Path | str | None) -> None:
        if source is None:
            kinds = f"Pictures ({' '.join(f'*{suffix}' for suffix in PICTURES)});;All files (*)"
            ask_path(self, "Open a photograph", kinds, self.open_data)
        else:
            self.edit(photo=str(source))

    def _next_image(self) -> None:
        self.edit(example=lambda s: s.example % HELD_OUT + 1, show="maps")

    def draw(self, frame: Frame[Any, Any]) -> None:
        self.credit.setVisible(training(frame.settings) and frame.settings.data == "digits")
        self.switch.setVisible(training(frame.settings))
        if training(frame.settings):
            self._draw_training(frame)
        else:
            self._draw_inspection(frame)

    def _draw_training(self, frame: TrainingFrame) -> None:
        settings, count = frame.settings, frame.picture.mistakes.count
        main = self.flow_panel if settings.show == "maps" else self.kernels_panel
        trials = (self.pad_panel,) * (settings.data == "digits")
        self.arrange(
            main,
            (*trials, self.accuracy, self.gallery_panel),
            widths=(3, 2),
            heights={self.pad_panel: 9, self.accuracy: 26, self.gallery_panel: 17},
            rows=True,
        )
        self.flow.display(frame.picture)
        self.kernels.display(frame.picture)
        self.switch.display(settings.show)
        self.pad.display(settings.drawing)
        answer = frame.picture.journey.answer
        self.pad_panel.set_title(f"Read as {answer}" if settings.drawing else "Your digit")
        self.accuracy.draw(frame)
        self.gallery.display(frame)
        self.gallery_panel.set_title(f"{count} mistake{'s' * (count != 1)}: true → said")

    def _draw_inspection(self, frame: InspectionFrame) -> None:
        self.arrange(self.pipeline_panel, self.sums_panel, widths=(2, 1), rows=True)
        self.pipeline.display(frame)
        self._explain()

    def _explain(self) -> None:
        frame, pixel = self.pipeline.frame, self.pipeline.pixel()
        if frame and pixel:
            self.sums.display(frame.picture.stage.arithmetic(pixel), frame.settings)
            self.sums_panel.set_title(
                f"Row {pixel[0] + 1}, column {pixel[1] + 1}: "
                "each window × its kernel, turned half a turn"
            )


VIEW = CnnView
