"""The cost g itself against time: the noise's variance, with the excess on top of it."""

from typing import Any

from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme


class CostPlot(Plot):
    """The axes and the least cost. A tab adds its own curves."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Cost g(θ)", "step")
        self.least = self.curve("truth", "g(θ*) = σ²", "medium", "dot")

    def show_least(
        self, frame: Frame[Any, Any], steps: Array, variance: Array | float, excess: float
    ) -> None:
        """The axis starts at 0, and leaves room for this much excess above the variance."""
        self.time_axis(frame)
        self.frame(y=(0, padded(0, variance + excess, share=0.03)[1]))
        self.least.set(steps, variance)
