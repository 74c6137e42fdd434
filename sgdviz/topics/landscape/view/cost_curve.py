"""The cost over time: above the deepest minimum if there is one, and otherwise as it is."""

import numpy as np

from sgdviz.topics.landscape.view.shared import DESCENT, LandscapeFrame, draws_descent, method_name
from sgdviz.ui.plot import Plot, decades, padded
from sgdviz.ui.theme import Theme


class CostCurve(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Excess cost", "step", log_y=True)
        self.descent = self.curve("second", DESCENT)
        self.mean = self.curve("measured", "SGD")
        self.averages = self.curve("third", "averages")
        self.theory = self.curve("theory", "exact theory", "medium")
        self.batch_law = self.curve("theory", "batch law", "bold", "dot")
        self.batch_law.stays_in_legend = True

    def draw(self, frame: LandscapeFrame) -> None:
        s, picture = frame.settings, frame.picture
        history, now = picture.history, picture.now
        steps, lowest = history["step"], now.terrain.lowest
        which = "the deepest minimum" if len(now.basins) > 1 else "the minimum"
        self.set_title("Cost g" if lowest is None else f"Excess cost over {which}")
        # With several minima the question is which one, and a run at the deepest must show at 0.
        is_log = lowest is not None and len(now.basins) <= 1
        self.set_log(False, is_log)
        self.time_axis(frame)
        self.mean.label = method_name(s)
        self.theory.label = "small-step theory"
        if now.density:
            self.theory.label = "exact theory" if now.density.is_exact else "approximate theory"
        columns = {
            self.mean: history["cost"] if s.optimizer != "gd" else None,
            self.descent: history["descent_cost"] if draws_descent(s) else None,
            self.averages: history.get("average_cost"),
            self.theory: history["cost_theory"],
        }
        for curve, column in columns.items():
            if column is None:
                curve.clear()
            else:
                curve.set(steps, column - (lowest or 0))
        ends = [
            history["cost"],
            history.get("average_cost", np.empty(0)),
            history["cost_theory"][-1:],
        ]
        values = np.concatenate(ends) - (lowest or 0)
        if picture.batch_excess:
            t = np.geomspace(1, max(frame.span, 2), 120)
            self.batch_law.set(t, picture.batch_excess / t)
            values = np.append(values, picture.batch_excess / t[-1])
        else:
            self.batch_law.clear()
        if not is_log:
            self.frame(y=padded(values) if lowest is None else padded(0, values, share=0.04))
            return
        # Runs that start at the minimum have no excess yet, which would stretch the axis.
        positive = values[values > 0]
        high = positive.max() if positive.size else 1.0
        later = values[1:][values[1:] > 0]
        self.frame(y=decades(min(later.min(initial=high), high / 5), 1.05 * high, most=7))
