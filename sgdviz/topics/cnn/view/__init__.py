"""The convolution tab's pictures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sgdviz.data.images import DIGITS_CREDIT, MNIST_CREDIT, PHOTO_CREDIT
from sgdviz.engine.run import Frame
from sgdviz.topics.cnn.images import HELD_OUT
from sgdviz.topics.cnn.settings import SHOWS, CnnSettings, inspecting, training
from sgdviz.topics.cnn.view.accuracy import Accuracy, TrainingFrame
from sgdviz.topics.cnn.view.arithmetic import Sums
from sgdviz.topics.cnn.view.close_up import CloseUp
from sgdviz.topics.cnn.view.kernels import Kernels
from sgdviz.topics.cnn.view.making import MapMaking
from sgdviz.topics.cnn.view.mistakes import Gallery
from sgdviz.topics.cnn.view.network import Flow
from sgdviz.topics.cnn.view.pad import Pad
from sgdviz.topics.cnn.view.painting import SIGNS, Painting, Swatch, ramp, signed
from sgdviz.topics.cnn.view.pipeline import TONES, InspectionFrame, Pipeline
from sgdviz.ui.colour_bar import ColourBar
from sgdviz.ui.dialogs import ask_path
from sgdviz.ui.panel import Key, Panel
from sgdviz.ui.strips import Switch, footer, remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import PICTURES, Action, View, is_picture

_CREDITS = {"digits": DIGITS_CREDIT, "mnist": MNIST_CREDIT, "shapes": ""}


class _NamedPanel(Panel):
    """The view's plain attributes hold the paintings, so their panels are given names."""

    name: str


class CnnView(View):
    opens_data = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.flow = Flow(theme)
        self.kernels = Kernels(theme)
        self.making = MapMaking(theme)
        self.evidence = CloseUp(theme, "Which pixels drove the answer")
        self.close_up = CloseUp(theme, "Enlarged pictures")
        self.pad = Pad(theme, self.edit)
        self.gallery = Gallery(theme)
        self.accuracy = Accuracy(theme)
        self.pipeline = Pipeline(theme, self.edit)
        self.sums = Sums(theme)
        self._make_panels()
        self.credit = remark(theme)
        self.switch = Switch(
            theme, SHOWS, "What the pictures show.", lambda show: self.edit(show=show, pictures=())
        )
        self.stack.addLayout(footer(self.credit, self.switch))
        self._frame: TrainingFrame | None = None
        self._image_before: dict[str, Any] = {}  # the settings that a click on the input replaced
        self.flow.next_image.connect(self._next_image)
        self.flow.map_clicked.connect(self._show_making)
        self.flow.picture_chosen.connect(self._enlarge_from_network)
        self.making.map_clicked.connect(self._show_making)
        self.making.pointed.connect(self._draw_network)
        for body in (self.kernels, self.making, self.evidence, self.close_up, self.gallery):
            body.picture_chosen.connect(self._enlarge_picture)
        self.gallery.chosen.connect(lambda number: self.edit(example=number, show="maps"))
        self.pipeline.pointed.connect(self._explain)

    def _make_panels(self) -> None:
        theme = self.theme
        signs = self._signs = ColourBar(theme, signed(theme))
        tones = ColourBar(theme, ramp(True, *TONES))
        for bar in (signs, tones):
            bar.show("negative", "positive")
        sides = [Swatch("against", theme, SIGNS[0]), Swatch("for", theme, SIGNS[-1])]
        self.flow_panel = self._panel(
            "network", "One image through the network", self.flow, [signs]
        )
        self.kernels_panel = self._panel(
            "kernels", "The kernels as they learn", self.kernels, [signs]
        )
        self.making_panel = self._panel("making", "How one map is made", self.making)
        self.evidence_panel = self._panel(
            "evidence", "Which pixels drove the answer", self.evidence, sides
        )
        self.close_up_panel = self._panel("pictures", "A closer look", self.close_up, [signs])
        self.pad_panel = self._panel("pad", "Your digit", self.pad)
        self.gallery_panel = self._panel("mistakes", "Mistakes", self.gallery)
        self.pipeline_panel = self._panel("pipeline", "One stage", self.pipeline, [tones])
        self.sums_panel = self._panel("arithmetic", "Arithmetic", self.sums)
        for panel in (self.flow_panel, self.pipeline_panel):  # their captions reach the bottom
            panel.setContentsMargins(0, 0, 0, theme.px(0.3))
            panel.is_wide = True
        self.pad_panel.takes_right_button = True
        self.flow_panel.gesture_hint = "Click a map to see how it was made, or double-click it."
        self.pipeline_panel.gesture_hint = (
            "Point at a pixel for its sums. Click a weight to change it. Double-click to enlarge."
        )
        self.making_panel.gesture_hint = "Click a map of the stage before to go back to it."
        self.close_up_panel.gesture_hint = "Double-click to go back."
        self.pad_panel.gesture_hint = "Drag to draw a digit. A right click clears it."
        self.gallery_panel.gesture_hint = "Click a mistake to follow it through the network."

    def _panel(
        self, name: str, title: str, body: Painting, keys: Sequence[Key] = ()
    ) -> _NamedPanel:
        panel = _NamedPanel(self.theme, title, body)
        panel.name = name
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
        if self._frame is None:
            return
        settings = self._frame.settings
        self._image_before = {"example": settings.example, "drawing": settings.drawing}
        show = "maps" if settings.show == "kernels" else settings.show
        self.edit(example=lambda s: s.example % HELD_OUT + 1, show=show)

    def _show_making(self, chosen: tuple[int, int], pixel: tuple[int, ...]) -> None:
        self.edit(show="map", chosen_map=chosen, pixel=pixel)
        if self.enlarged is self.flow_panel:
            self.set_arrangement(replace(self.arrangement, panels=("network", "making")))

    def _enlarge_picture(self, name: str) -> None:
        """No name, or that of the picture that is enlarged already, goes back."""
        enlarged = self._frame.settings.pictures if self._frame else ()
        self.edit(pictures=(name,) if name and (name,) != enlarged else ())

    def _enlarge_from_network(self, name: str) -> None:
        """The first half of a double click on the input has moved on to the next image."""
        before = self._image_before if name == "input" else {}
        self.edit(pictures=(name,), **before)

    def draw(self, frame: Frame[CnnSettings, Any]) -> None:
        settings = frame.settings
        credit = _CREDITS[settings.data]
        if inspecting(settings):
            credit = "" if settings.photo else PHOTO_CREDIT
        self.credit.setText(credit)
        self.credit.setVisible(bool(credit))
        self.switch.setVisible(training(settings) and not self.teaching)
        if training(settings):
            self._draw_training(frame)
        else:
            self._draw_inspection(frame)

    def _arrange_training(self, settings: CnnSettings) -> None:
        if settings.pictures:
            self.arrange(self.close_up_panel)
            return
        below: list[Panel] = [self.accuracy, self.gallery_panel]
        if settings.show == "map":
            below = [self.making_panel]
        elif settings.show == "evidence":
            below = [self.evidence_panel]
        if settings.data != "shapes" and settings.show != "map":
            below.insert(0, self.pad_panel)
        main = self.kernels_panel if settings.show == "kernels" else self.flow_panel
        shares = {
            self.pad_panel: 9,
            self.accuracy: 26,
            self.gallery_panel: 17,
            self.evidence_panel: 43,
        }
        self.arrange(main, below, widths=(3, 2), heights=shares, rows=True)

    def _draw_training(self, frame: TrainingFrame) -> None:
        self._frame = frame
        settings = frame.settings
        self._arrange_training(settings)
        self.switch.display(settings.show)
        self.kernels.display(frame.picture)
        self.making.display(frame)
        self.making_panel.set_title("How map {1} of stage {0} is made".format(*settings.chosen_map))
        self._draw_network()
        if settings.pictures:
            self.close_up.display(frame, settings.pictures)
            keys = [] if settings.pictures == ("input",) else [self._signs]
            self.close_up_panel.header.set(self.close_up_panel.title, keys)
        elif settings.show == "evidence":
            self.evidence.display(frame, ("input", "evidence", "erased"))
        self.pad.display(settings.drawing)
        answer = frame.picture.journey.answer
        self.pad_panel.set_title(f"Read as {answer}" if settings.drawing else "Your digit")
        self.accuracy.draw(frame)
        self.gallery.display(frame)
        count = frame.picture.mistakes.count
        mistakes = "1 mistake" if count == 1 else f"{count} mistakes"
        self.gallery_panel.set_title(f"{mistakes}: true → said")

    def _draw_network(self) -> None:
        if self._frame is None:
            return
        settings = self._frame.settings
        if settings.show != "map":
            self.flow.display(self._frame.picture, brief=self.teaching)
            return
        pixel = tuple(index + 1 for index in self.making.pixel() or ())
        self.flow.display(self._frame.picture, settings.chosen_map, pixel, self.teaching)

    def _draw_inspection(self, frame: InspectionFrame) -> None:
        wide_kernels = frame.picture.stage.kernels.shape[-1] > 3
        widths = (3, 2) if wide_kernels else (2, 1)
        self.arrange(self.pipeline_panel, self.sums_panel, widths=widths, rows=True)
        self.pipeline.marks_pixel = self.sums_panel in self.shown_panels
        self.pipeline.display(frame)
        self._explain()

    def _explain(self) -> None:
        frame = self.pipeline.frame
        pixel = self.pipeline.pixel()
        if frame is None or pixel is None:
            return
        self.sums.display(frame.picture.stage.arithmetic(pixel), frame.settings)
        title = f"Row {pixel[0] + 1}, column {pixel[1] + 1}"
        if self.sums.part() != "pooling":
            title += ": the window × its kernel"
            if frame.settings.half_turn:
                title += ", turned half a turn"
        self.sums_panel.set_title(title)


VIEW = CnnView
