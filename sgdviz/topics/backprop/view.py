"""The backprop tab's pictures: the algorithm, the network and a plot, over the working."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from sgdviz.data.formula import parse
from sgdviz.engine.run import Frame
from sgdviz.errors import InputError
from sgdviz.topics.backprop.diagram import Diagram, legend
from sgdviz.topics.backprop.experiment import Picture
from sgdviz.topics.backprop.listing import PHASES, Listing
from sgdviz.topics.backprop.matrices import Matrices
from sgdviz.topics.backprop.plots import CheckPlot, CostPlot, DataPlot, DeltaPlot, SlopePlot
from sgdviz.topics.backprop.settings import TYPED, BackpropSettings, Parameter
from sgdviz.topics.backprop.working import Term
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View

TYPEABLE = ("input", "label", "weights", "biases")


def _refuse(text: str, settings: BackpropSettings) -> None:
    raise InputError(f"Type a number such as -0.5 or 1/3, not '{text:.30}'.")


class BackpropView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.listing, self.diagram, self.matrices = Listing(theme), Diagram(theme), Matrices(theme)
        self.algorithm = Panel(theme, "The algorithm", self.listing)
        self.network = Panel(theme, "The network", self.diagram)
        self.network.header.set(self.network.title, legend(theme))
        self.working = Panel(theme, "The working", self.matrices)
        self.data, self.check, self.deltas = DataPlot(theme), CheckPlot(theme), DeltaPlot(theme)
        self.slopes, self.cost = SlopePlot(theme), CostPlot(theme)
        self.diagram.picked.connect(lambda name: self.edit(parameter=name))
        self.matrices.typed.connect(self._type)
        self._picture: Picture | None = None

    def buttons(self) -> Sequence[Action]:
        return (
            Action(
                "Clear them",
                lambda: self.edit(**dict.fromkeys(TYPEABLE, ())),
                "Go back to the ten points, and to the starting parameters.",
                TYPED,
                lambda settings: any(getattr(settings, name) for name in TYPEABLE),
            ),
        )

    def draw(self, frame: Frame[BackpropSettings, Picture]) -> None:
        settings, picture = frame.settings, frame.picture
        self._picture, line, plot = picture, picture.lines[picture.at], getattr(self, settings.plot)
        top = (self.algorithm, self.network, plot)
        shares = dict(zip(top, (19, 25, 22), strict=True))
        tall = max(settings.layers) > 3
        self.arrange(top, self.working, widths=(12, 8 if tall else 6), heights=shares, rows=True)
        counted, architecture = not plot.canvas.concealed, settings.architecture
        count = f"{architecture.weights} + {architecture.biases} = {architecture.parameters}"
        self.algorithm.set_title(f"SGD, iteration {picture.sample + 1:,}")
        self.network.set_title(f"{count} parameters" if counted else "The network")
        self.working.set_title(picture.working.title)
        self.listing.display(line)
        self.diagram.display(picture, settings.layers, Parameter.named(settings.parameter), counted)
        self.matrices.display(picture.working, PHASES[line.kind])
        plot.draw(picture, settings)

    def _type(self, term: Term, row: int, column: int, text: str) -> None:
        """Keep every number as it is shown, but for one."""
        assert self._picture is not None
        try:
            typed = float(parse(text, ())())
        except InputError:
            self.edit(**{term.setting: partial(_refuse, text)})
            return
        traced = self._picture.trace
        layers = sorted(traced.W)
        shown: dict[str, Any] = {
            "input": traced.a[1][:, 0].tolist(),
            "label": traced.y[:, 0].tolist(),
            "weights": [traced.W[l].tolist() for l in layers],
            "biases": [traced.b[l][:, 0].tolist() for l in layers],
        }
        if term.setting == "weights":
            shown["weights"][term.l - 2][row][column] = typed
        elif term.setting == "biases":
            shown["biases"][term.l - 2][row] = typed
        else:
            shown[term.setting][row] = typed
        pair = TYPEABLE[:2] if term.setting in TYPEABLE[:2] else TYPEABLE[2:]
        self.edit(**{name: shown[name] for name in pair})


VIEW = BackpropView
