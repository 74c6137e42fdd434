"""The learning curve: the excess cost against time."""

import numpy as np

from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.scenery import SceneryPlot, theory_name
from sgdviz.ui.plot import decades
from sgdviz.ui.theme import Theme


class Excess(SceneryPlot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Excess cost g(θ) − g(θ*)", "step", log_y=True)
        self._faint = 0.5 if theme.dark else 0.35
        self.one = self.curve("measured", "one run", "thin", opacity=self._faint)
        self.mean = self.curve("measured", "mean")
        self.small = self.curve("theory", "small-step theory", "medium", "dot")
        self.small.explanation = "small_step"
        self.theory = self.curve("theory", theory_name(True))

    def draw_scenery(self, frame: LmsFrame) -> None:
        picture, predicted = frame.picture, frame.picture.predicted
        steps, theory, small = predicted.step, predicted.excess_theory, predicted.excess_small_step
        lowest = np.nanmin([*small[small > 0], *theory[theory > 0], np.inf])
        lowest = lowest if lowest < np.inf else 1e-3
        first = max(picture.recorded.excess_mean[0], lowest)
        if picture.floor is None:
            highest = first * (1e6 if frame.span > 100 else 1e12)
        else:  # a spell past the limit must not push the floor off the bottom
            highest = min(np.nanmax([*theory, first]), 1e4 * max(first, picture.floor))
        # A far lower floor is shown if the runs are to reach it.
        most = 14 if picture.averaging_from is None else 300
        low, high = decades(lowest / 3, min(highest, first * 1e12), most)
        self.time_axis(frame)
        self.frame(y=(low, min(high, 1.5 * 2 ** np.ceil(np.log2(max(highest, 10 * low))))))
        self.small.set(steps, small)
        # In large type the whole names would take the legend on to a second line.
        is_short = self.theme.presenting and not self.canvas.teaching
        suffix = " theory" if is_short else ""
        self.small.label = "small-step theory".removesuffix(suffix)
        self.theory.label = theory_name(picture.exact).removesuffix(suffix)
        self.mean.label = (
            f"mean of {frame.settings.runs:,} runs" if self.canvas.teaching else "mean"
        )
        self.theory.set(steps, theory)

    def draw_runs(self, frame: LmsFrame) -> None:
        recorded = frame.picture.recorded
        only = self.canvas.options.only
        is_alone = only is not None and "mean" not in only
        self.one.pen.setColor(self.theme.colour("measured", 1.0 if is_alone else self._faint))
        self.one.set(recorded.step, recorded.excess_one_run)
        self.mean.set(recorded.step, recorded.excess_mean)
