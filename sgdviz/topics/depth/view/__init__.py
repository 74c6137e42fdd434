"""The depth tab's pictures."""

from typing import Any

from sgdviz.engine.run import Frame
from sgdviz.topics.depth.settings import TARGETS, DepthSettings, sawtooth_formula
from sgdviz.topics.depth.view.fits import Fits
from sgdviz.topics.depth.view.gap import Gap
from sgdviz.topics.depth.view.growth import Growth
from sgdviz.topics.depth.view.layers import Layers
from sgdviz.topics.depth.view.learning import Learning
from sgdviz.topics.depth.view.parabola import Parabola
from sgdviz.topics.depth.view.rival import Rival
from sgdviz.topics.depth.view.shared import BuiltFrame, ContestFrame
from sgdviz.topics.depth.view.spread import Spread
from sgdviz.topics.depth.view.teeth import Teeth
from sgdviz.topics.depth.view.tuning import Tuning
from sgdviz.ui.network_diagram import NetworkDiagram
from sgdviz.ui.network_diagram.lighting import LightingView
from sgdviz.ui.strips import Switch
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action
from sgdviz.ui.widgets import row

SHOWS = {
    "Growth": "growth",
    "Widths": "layers",
    "Learning": "learning",
    "Tuning": "tuning",
    "Network": "network",
}


class DepthView(LightingView):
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
        self.network = NetworkDiagram(theme)
        self.shallow_network = NetworkDiagram(theme, is_compared=True)
        self.switch = Switch(theme, SHOWS, "What stands beside the output.", self._switch_to)
        self.stack.addLayout(row(None, self.switch, gap=0))
        self._shallow_units = 0  # they are counted first, when two networks are drawn
        for plot in (self.fits, self.teeth, self.parabola, self.shallow_network):
            plot.pointed.connect(self._point_at)
        self.shallow_network.chosen.connect(self._keep_lit)
        self.network.pointed.connect(lambda unit: self._point_at(self._counted_on(unit)))
        self.network.chosen.connect(lambda unit: self._keep_lit(self._counted_on(unit)))
        self.fits.depth_chosen.connect(lambda depth: self.edit(drawn_depth=depth))

    def _switch_to(self, show: str) -> None:
        self.edit(show_tuning=show == "tuning", show_network=show == "network")

    def _counted_on(self, unit: int) -> int:
        return self._shallow_units + unit if unit else 0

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

    def draw(self, frame: Frame[DepthSettings, Any]) -> None:
        lit = self._pointed_unit or frame.settings.lit_unit
        self.network.is_wide = frame.settings.mode != "train"
        if frame.settings.mode == "train":
            self._draw_contest(frame, lit)
        else:
            self._draw_construction(frame, lit)

    def _draw_contest(self, frame: ContestFrame, lit: int) -> None:
        s = frame.settings
        drawn = frame.picture.drawn if s.show_network else ()
        absent = ["growth", "layers" if frame.step else "learning"]
        if not s.tune:
            absent.append("tuning")
        if s.show_network:
            self.switch.display("network", absent)
            self._draw_trained_networks(frame, lit)
        else:
            lower: Layers | Learning | Tuning = self.learning if frame.step else self.layers
            show = "learning" if frame.step else "layers"
            if s.tune and s.show_tuning:
                lower = self.tuning
                show = "tuning"
            self.switch.display(show, absent)
            self.arrange(self.fits, (self.spread, lower), widths=(7, 5))
            self.spread.draw(frame)
            lower.draw(frame)
        self.fits.draw(frame)
        self.fits.light(drawn, lit)

    def _draw_trained_networks(self, frame: ContestFrame, lit: int) -> None:
        drawn = frame.picture.drawn
        diagrams = (self.shallow_network, self.network)[-len(frame.settings.depths) :]
        self.arrange(self.fits, diagrams, widths=(6, 5))
        self._shallow_units = sum(len(network.z) for network in drawn[:-1])
        parameters = {entrant.depth: entrant.parameters for entrant in frame.picture.entrants}
        for diagram, network in zip(diagrams, drawn, strict=False):
            diagram.set_title(f"Depth {network.depth}: {parameters[network.depth]:,} parameters")
            diagram.show_network(network.W, network.b, network.activation, max(lit, 0))
            lit -= len(network.z)

    def _draw_construction(self, frame: BuiltFrame, lit: int) -> None:
        folding = frame.settings.mode == "fold"
        output = self.teeth if folding else self.parabola
        drawn = frame.picture.drawn if frame.settings.show_network else None
        self._shallow_units = 0
        self.switch.display("network" if drawn else "growth", ["layers", "learning", "tuning"])
        if drawn:
            self.arrange(output, self.network, rows=True)
            self.network.set_title("The network")
            self.network.show_network(drawn.W, drawn.b, drawn.activation, lit)
        else:
            others = (self.pieces, self.rival) if folding else (self.accuracy, self.gap)
            self.arrange(output, others)
            for plot in others:
                plot.draw(frame)
        output.draw(frame)
        output.light(drawn, lit)


VIEW = DepthView
