"""One plot: the measured variance under its prediction."""

from typing import Any

from sgdviz.engine.run import Frame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View


class AverageView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plot = Plot(theme, "The variance of the average", "step", "variance", log_y=True)
        self.measured = self.plot.curve("measured", "measured")
        self.theory = self.plot.curve("theory", "exact theory")
        self.plot.frame(y=(1e-4, 2))
        self.arrange(self.plot)

    def draw(self, frame: Frame[Any, Any]) -> None:
        history = frame.picture.history
        self.plot.time_axis(frame)
        self.measured.set(history["step"], history["measured"])
        self.theory.set(history["step"], history["theory"])


VIEW = AverageView
