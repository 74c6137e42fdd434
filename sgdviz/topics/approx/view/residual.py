"""The target less the network."""

from sgdviz.topics.approx.view.shared import ApproxFrame, across, put, traced_for
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

_MOST_SHADED = 40  # with more units the shading is only a blur


class Residual(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "What is left: w − y", "x")
        self.tube = self.band("second", "± ε", 0.2)
        self.area = self.band("measured", opacity=0.15)
        self.zero = self.curve("guide", weight="thin")
        self.line = self.curve("measured", "residual", "medium")
        self.dots = self.points("measured", "residual", size=0.36, opacity=0.75)

    def draw(self, frame: ApproxFrame) -> None:
        p = frame.picture
        tolerance = frame.settings.tolerance
        worst = max(p.worst, p.worst_on_the_way)
        reach = max(worst, min(tolerance, 100 * worst), 1e3 * p.negligible**0.5, 1e-60)
        across(self, frame, p.domain)
        self.frame(y=padded(-reach, reach))
        if tolerance:
            self.tube.set(p.domain, -tolerance, tolerance)
        else:
            self.tube.clear()
        self.zero.set(p.window, 0)
        x, residual = traced_for(self, frame).residual
        if p.dots or frame.settings.units > _MOST_SHADED:
            self.area.clear()
        else:
            self.area.set(x, 0, residual)
        put(self.line, None if p.dots else (x, residual))
        put(self.dots, (x, residual) if p.dots else None)
