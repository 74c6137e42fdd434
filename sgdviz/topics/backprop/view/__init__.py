"""The backprop tab's pictures: the algorithm, the network and a plot, over the working."""

from collections.abc import Sequence
from typing import Any

from sgdviz.engine.run import Frame
from sgdviz.topics.backprop.experiment import Picture
from sgdviz.topics.backprop.line_in_numbers import Term
from sgdviz.topics.backprop.settings import FIRST, TYPED, BackpropSettings, Parameter
from sgdviz.topics.backprop.view.diagram import Diagram, legend
from sgdviz.topics.backprop.view.listing import PHASES, ROWS, Listing
from sgdviz.topics.backprop.view.matrices import Matrices
from sgdviz.topics.backprop.view.plots import CheckPlot, CostPlot, DataPlot, DeltaPlot, SlopePlot
from sgdviz.ui.panel import Panel
from sgdviz.ui.strips import Switch, footer, remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.value_box import read_number
from sgdviz.ui.view import Action, View

TYPEABLE = ("input", "label", "weights", "biases")
_PARTNERS = {"input": "label", "label": "input", "weights": "biases", "biases": "weights"}


class BackpropView(View):
    formulas = tuple(latex for _, _, latex in ROWS)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.listing = Listing(theme)
        self.diagram = Diagram(theme)
        self.matrices = Matrices(theme)
        self.algorithm = Panel(theme, "The algorithm", self.listing)
        self.network = Panel(theme, "The network", self.diagram)
        self.network.gesture_hint = "Click an edge or a unit to check its slope."
        self.working = Panel(theme, "The working", self.matrices)
        self.working.is_wide = True
        self.data = DataPlot(theme)
        self.check = CheckPlot(theme)
        self.deltas = DeltaPlot(theme)
        self.slopes = SlopePlot(theme)
        self.cost = CostPlot(theme)
        self._keys = legend(theme)
        spec = BackpropSettings.specs()["plot"]
        self.switch = Switch(theme, spec.choices, spec.help, lambda plot: self.edit(plot=plot))
        self.hint = remark(theme)
        self.stack.addLayout(footer(self.hint, self.switch))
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
        settings = frame.settings
        picture = self._picture = frame.picture
        line = picture.lines[picture.at]
        plot = getattr(self, settings.plot)
        shares = {self.algorithm: 18, self.network: 31, plot: 19}
        tall = max(settings.layers) > 3
        widths = (12, 8 if tall else 6)
        self.arrange(tuple(shares), self.working, widths=widths, heights=shares, rows=True)
        self.algorithm.set_title(f"SGD, iteration {picture.sample + 1:,}")
        self.listing.display(line)
        self._draw_network(picture, settings, counted=not plot.canvas.concealed)
        self.working.set_title(picture.working.title)
        self.matrices.decimals = 3 if self.teaching else 4
        self.matrices.underlines = not self.clean
        self.matrices.display(picture.working, PHASES[line.kind])
        if self.needs_drawing(plot):
            plot.draw(picture, settings)
        self.switch.display(settings.plot)
        typeable = any(isinstance(part, Term) and part.setting for part in picture.working.parts)
        typeable = typeable and self.working in self.shown_panels
        self.hint.setText("Click an underlined number to change it" if typeable else "")

    def _draw_network(self, picture: Picture, settings: BackpropSettings, counted: bool) -> None:
        """A lesson marks a parameter only if one has been chosen, or is being checked."""
        architecture = settings.architecture
        count = f"{architecture.weights} + {architecture.biases} = {architecture.parameters}"
        chosen = settings.parameter != FIRST or settings.plot == "check"
        self.diagram.marks_parameter = chosen or not self.teaching
        self.diagram.looks_ahead = self.teaching and bool(settings.weights)
        keys = self._keys[:2] if self.teaching else self._keys[1:]
        self.network.header.set(self.network.title, keys)
        self.network.set_title(f"{count} parameters" if counted else "The network")
        self.diagram.display(picture, settings.layers, Parameter.named(settings.parameter), counted)

    def _type(self, term: Term, row: int, column: int, text: str) -> None:
        """Keep every number as it is shown, but for one."""
        assert self._picture is not None
        traced = self._picture.trace
        layers = sorted(traced.W)
        shown: dict[str, Any] = {
            "input": traced.a[1][:, 0].tolist(),
            "label": traced.y[:, 0].tolist(),
            "weights": [traced.W[l].tolist() for l in layers],
            "biases": [traced.b[l][:, 0].tolist() for l in layers],
        }

        def typed_over(settings: BackpropSettings) -> Any:
            values = shown[term.setting]
            typed = read_number(text)
            if term.setting == "weights":
                values[term.l - 2][row][column] = typed
            elif term.setting == "biases":
                values[term.l - 2][row] = typed
            else:
                values[row] = typed
            return values

        partner = _PARTNERS[term.setting]
        self.edit(**{term.setting: typed_over, partner: shown[partner]})


VIEW = BackpropView
