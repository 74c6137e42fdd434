"""The price of the bias: the excess cost of each method's mean θ."""

import numpy as np

from sgdviz.topics.composite.view.styles import STYLES, CompositeFrame
from sgdviz.ui.levels import held
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class Excess(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Excess cost of the mean θ", "step", log_y=True)
        self.curves = {name: self.curve(role, name) for name, (role, _) in STYLES.items()}
        self.each = self.curve("measured", "per run", "thin")
        self.theory = self.curve("theory", "predicted", "medium")
        self.heads = {
            name: self.points(role, symbol=symbol, size=0.7)
            for name, (role, symbol) in STYLES.items()
        }
        self.gone = self.text("third", (0, -0.7), boxed=True)
        self.gone.depth = np.inf  # over the marks of live changes
        self.gone.follows = self.curves["naive"]
        for name, head in self.heads.items():
            head.follows = self.curves[name]

    def draw(self, frame: CompositeFrame) -> None:
        history = frame.picture.history
        steps = history["step"]
        theory = history["excess_theory"]
        runaway = frame.picture.rests[1] is None
        highest = np.fmax.reduce(
            theory, initial=max(history["tracked_excess"][0], 10 if runaway else 0.1)
        )
        low = 1e-4 if runaway else 1e-5
        high = 2 * highest
        self.time_axis(frame)
        self.frame(y=(low, high))
        for name, curve in self.curves.items():
            excess = history[f"{name}_excess"]
            curve.set(steps, excess)
            self.heads[name].set(steps[-1], excess[-1])
        naive = history["naive_excess"]
        if runaway and naive[-1] > high and (naive <= high).any():
            who = "both run away" if frame.picture.rests[0] is None else "naive runs away"
            self.gone.show(steps[naive <= high][-1], high, f"↑ {who}")
        else:
            self.gone.clear()
        self.each.set(steps, history["tracked_excess_per_run"])
        visible = np.where(theory > low / 10, theory, np.nan)
        self.theory.set(*held(steps, visible, frame.span))
