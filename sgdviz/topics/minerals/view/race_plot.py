"""The run beside the full gradient, for the same number of gradients of single points."""

import numpy as np

from sgdviz.topics.minerals.report import optimiser_name
from sgdviz.topics.minerals.view.cost_plot import half_decades
from sgdviz.topics.minerals.view.map_plot import MineralsFrame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme

_MOST_MARKED = 30  # steps of the full gradient


class RacePlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Mean training cost", "gradients of single points", log_y=True)
        self.run = self.curve("measured", "SGD")
        self.descent = self.curve("second", "full gradient")
        self.descent_steps = self.points("second", symbol="s", size=0.7)
        self.descent_steps.follows = self.descent
        self.now = self.points("measured", size=0.8)
        self.now.follows = self.run
        self.now.pinnable = False
        self.note = self.text(anchor=(0.5, 0.5))

    def draw(self, frame: MineralsFrame) -> None:
        picture = frame.picture
        spent = picture.history["gradient_evaluations"]
        costs = picture.history["train_cost"][:, frame.settings.selected - 1]
        end = max(spent[-1] + (frame.span - frame.step) * picture.per_step, 1)
        self.ticks(0, None, whole=True)
        self.run.label = optimiser_name(frame.settings)
        self.run.set(spent, costs)
        self.now.set(spent[-1], costs[-1])
        descent = picture.descent
        if descent is None:
            low, high = half_decades(costs)
            self.frame((0, 1.02 * end), (low, high))
            self.descent.clear()
            self.descent_steps.clear()
            if np.isfinite(costs[-1]):
                self.note.show(end / 2, (low * high) ** 0.5, "Trying the full gradient's steps…")
            else:
                self.note.clear()
            return
        self.note.clear()
        rows = descent.row_at(spent[-1]) + 1
        paid = descent.gradients[:rows]
        reached = descent.costs[:rows]
        self.frame((0, 1.02 * end), half_decades(costs, 1.1 * reached))
        self.descent.label = f"full gradient, η = {descent.step_size:g}"
        # The cost stays level until the next step has been paid for.
        self.descent.set(np.append(paid, spent[-1]).repeat(2)[1:-1], reached.repeat(2))
        if descent.row_at(end) <= _MOST_MARKED:
            self.descent_steps.set(paid[1:], reached[1:])
        else:
            self.descent_steps.clear()
