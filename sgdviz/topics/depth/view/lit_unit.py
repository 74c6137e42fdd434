"""One unit's knots and its own curve, over a plot of the network's output."""

import numpy as np

from sgdviz.topics.depth.picture import Unit
from sgdviz.ui.network_diagram.painter import LIT
from sgdviz.ui.plot import Plot


class LitUnit:
    """It stays out of the legend, whose growing would move the plot under the pointer."""

    def __init__(self, plot: Plot) -> None:
        self.lit_veil = plot.band("paper", opacity=0.55)
        self.lit_guides = plot.spans(LIT, weight="thin", dash="dot")
        self.lit_curve = plot.curve(LIT, weight="bold")
        self.lit_knots = plot.points(LIT, symbol="t1", size=0.95)
        self.lit_name = plot.text(LIT, (0, 0), boxed=True)
        self._all = self.lit_veil, self.lit_guides, self.lit_curve, self.lit_knots, self.lit_name
        self.lit_guides.follows = self.lit_knots.follows = self.lit_curve
        for series in self._all:
            series.pinnable = False
            series.depth += 100  # above whatever the plot adds later

    def show(
        self, unit: Unit | None, left: float = 0, bottom: float = 0, scaled: bool = False
    ) -> None:
        """In a square of side 1 with that corner. `scaled` fits the unit's curve to its height."""
        if unit is None:
            for series in self._all:
                series.clear()
            return
        y = unit.output
        name = f"a unit of layer {unit.layer}"
        if scaled:
            y = 0.08 + 0.7 * (y - y.min()) / (np.ptp(y) or 1)
            name += ", scaled"
        self.lit_veil.set([left, left + 1], bottom - 0.02, bottom + 1.02)
        self.lit_curve.set(left + unit.x, bottom + y)
        self.lit_guides.set(left + unit.knots, bottom, bottom + 1)
        self.lit_knots.set(left + unit.knots, bottom + (0.04 if scaled else 0))
        if self.lit_curve.canvas.teaching:  # there a label is written beside its curve
            self.lit_curve.label = name
            self.lit_name.clear()
        else:
            self.lit_curve.label = ""
            self.lit_name.show(left, bottom + 1, name)
