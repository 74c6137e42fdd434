"""The base of the plots of a construction's output, which light the unit behind a corner."""

from PySide6.QtCore import Signal

from sgdviz.topics.depth.picture import DrawnNetwork
from sgdviz.topics.depth.view.lit_unit import LitUnit
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class Output(Plot):
    pointed = Signal(int)  # the unit whose knot is under the pointer, or 0

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Output", "x", "y")
        self.lit = LitUnit(self)
        self._network: DrawnNetwork | None = None
        self.hovered.connect(self._on_hover)

    def light(self, network: DrawnNetwork | None, unit: int) -> None:
        self._network = network
        self.lit.show(network.unit(unit) if network else None)
        self.gesture_hint = "Point at a corner to light the unit that makes it." if network else ""

    def _on_hover(self, at: tuple[float, float] | None) -> None:
        unit = 0
        if at and self._network:
            (left, right), _ = self.visible_range()
            reach = self.theme.px(0.6) * (right - left) / self.canvas.pixels()[0, 0]
            unit = self._network.unit_with_knot_near(at[0], reach)
        self.pointed.emit(unit)
