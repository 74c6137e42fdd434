"""The base of the plots that have an error curve for each depth."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.topics.depth.picture import ROLES, Standings, role
from sgdviz.topics.depth.view.shared import DEPTHS, error_range
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Curve
from sgdviz.ui.theme import Theme


class ByDepth(Plot):
    """An error curve for each depth. Those that borrow another's colour are dotted."""

    def __init__(
        self, theme: Theme, title: str, x_label: str, y_label: str, log_x: bool = False
    ) -> None:
        super().__init__(theme, title, x_label, y_label, log_x=log_x, log_y=True)
        self.curves: dict[int, Curve] = {
            d: self.curve(role(d), str(d), "medium", "dot" if d > len(ROLES) else "solid")
            for d in DEPTHS
        }

    def show_curves(self, standings: Standings, x: Array, curves: dict[int, Array]) -> None:
        low, high = error_range(standings)
        overshoot = max([high, *(errors.max() for errors in curves.values())]) / high
        self.frame(y=(low, high * 10 ** min(np.ceil(np.log10(overshoot)), 4)))
        for depth, curve in self.curves.items():
            if depth in curves:
                curve.set(x, curves[depth])
            else:
                curve.clear()
