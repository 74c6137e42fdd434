"""The depth tab's pictures."""

from typing import Any

from sgdviz.engine.run import Frame
from sgdviz.topics.depth.built import Gap, Growth, Parabola, Rival, Teeth
from sgdviz.topics.depth.fits import Fits
from sgdviz.topics.depth.settings import TARGETS, sawtooth_formula
from sgdviz.topics.depth.standings import Learning, Spread, Tuning
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View


class DepthView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.fits, self.spread = Fits(theme), Spread(theme)
        self.learning, self.tuning = Learning(theme), Tuning(theme)
        self.teeth, self.rival = Teeth(theme), Rival(theme)
        self.parabola, self.gap = Parabola(theme), Gap(theme)
        self.pieces = Growth(theme, "Pieces for the parameters spent", "pieces", "2ᵏ")
        self.accuracy = Growth(
            theme, "Error for the parameters spent", "largest error", "exact law"
        )

    def buttons(self) -> list[Action]:
        def train() -> None:
            self.edit(
                mode="train",
                activation="relu",
                function=lambda s: (
                    sawtooth_formula(s.layers) if s.mode == "fold" else TARGETS["Parabola"]
                ),
            )

        about = "Train networks from random starts on this construction's target."
        return [Action("Will training find it?", train, about, when=lambda s: s.mode != "train")]

    def draw(self, frame: Frame[Any, Any]) -> None:
        s = frame.settings
        predicting = self.tuning.canvas.concealed  # the trials would give the winner away
        tuning = s.tune and (s.show_tuning or (frame.step == 0 and not predicting))
        layouts: dict[str, tuple[Any, ...]] = {
            "train": (self.fits, self.spread, self.tuning if tuning else self.learning),
            "fold": (self.teeth, self.pieces, self.rival),
            "square": (self.parabola, self.accuracy, self.gap),
        }
        main, *others = layouts[s.mode]
        self.arrange(main, others)
        for plot in (main, *others):
            plot.draw(frame)


VIEW = DepthView
