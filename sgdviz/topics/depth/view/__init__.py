"""The depth tab's pictures."""

from typing import Any

from sgdviz.engine.run import Frame
from sgdviz.topics.depth.settings import TARGETS, sawtooth_formula
from sgdviz.topics.depth.view.fits import Fits
from sgdviz.topics.depth.view.gap import Gap
from sgdviz.topics.depth.view.growth import Growth
from sgdviz.topics.depth.view.layers import Layers
from sgdviz.topics.depth.view.learning import Learning
from sgdviz.topics.depth.view.parabola import Parabola
from sgdviz.topics.depth.view.rival import Rival
from sgdviz.topics.depth.view.spread import Spread
from sgdviz.topics.depth.view.teeth import Teeth
from sgdviz.topics.depth.view.tuning import Tuning
from sgdviz.ui.strips import Switch
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View
from sgdviz.ui.widgets import row

SHOWS = {"Networks": "layers", "Learning": "learning", "Tuning": "tuning"}


class DepthView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.fits = Fits(theme)
        self.spread = Spread(theme)
        self.layers = Layers(theme)
        self.learning = Learning(theme)
        self.tuning = Tuning(theme)
        self.teeth = Teeth(theme)
        self.rival = Rival(theme)
        self.parabola = Parabola(theme)
        self.gap = Gap(theme)
        self.pieces = Growth(theme, "Pieces for the parameters spent", "pieces", "exact theory")
        self.accuracy = Growth(
            theme, "Error for the parameters spent", "largest error", "exact theory"
        )
        self.switch = Switch(
            theme,
            SHOWS,
            "What the lower plot shows.",
            lambda show: self.edit(show_tuning=show == "tuning"),
        )
        self.stack.addLayout(row(None, self.switch, gap=0))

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
        usual, absent = ("learning", "layers") if frame.step else ("layers", "learning")
        show = "tuning" if s.tune and s.show_tuning else usual
        lower = {"layers": self.layers, "learning": self.learning, "tuning": self.tuning}[show]
        layouts: dict[str, tuple[Any, ...]] = {
            "train": (self.fits, self.spread, lower),
            "fold": (self.teeth, self.pieces, self.rival),
            "square": (self.parabola, self.accuracy, self.gap),
        }
        main, *others = layouts[s.mode]
        self.arrange(main, others, widths=(7, 5) if s.mode == "train" else (6, 5))
        self.switch.setVisible(s.mode == "train" and s.tune)
        self.switch.display(show, [absent])
        for plot in (main, *others):
            plot.draw(frame)


VIEW = DepthView
