"""One run's weights against time, in the bands that theory predicts."""

import numpy as np

from sgdviz.engine.report import subscript
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import BAND
from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.scenery import SceneryPlot, extent, spread
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import SERIES, Theme

_MOST_POINTS = 2000


class Weights(SceneryPlot):
    SHOWN = 2

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Weights in their predicted bands", "step")
        self.bands = [self.band("theory", "95 % band") for _ in range(self.SHOWN)]
        self.targets = [self.curve("truth", "θ*", "thin", "dot") for _ in range(self.SHOWN)]
        self.traces = [
            self.curve(SERIES[i], f"θ{subscript(i + 1)}", "medium") for i in range(self.SHOWN)
        ]
        self.others = self.curve("third", "the others", "thin", opacity=0.7)
        self.other_targets = self.curve("truth", weight="thin", dash="dot")
        self.other_targets.follows = self.others
        self.others.depth = self.other_targets.depth = -1

    def draw_scenery(self, frame: LmsFrame) -> None:
        predicted = frame.picture.predicted
        steps, targets, sd = predicted.step, predicted.target, predicted.sd_theory
        self.time_axis(frame)
        self.frame(y=self._heights(frame))
        if targets.shape[1] > self.SHOWN:
            # Weights often share one true value, which needs only one line.
            self.other_targets.set(*fan(steps, np.unique(targets[:, self.SHOWN :].T, axis=0)))
        else:
            self.other_targets.clear()
        banded = np.isfinite(sd).any() and not self.canvas.teaching  # a stage may hide the bands
        self.set_title("Weights in their predicted bands" if banded else "The weights of one run")
        centres = np.clip(targets + predicted.error_theory, -1e100, 1e100)
        halves = np.nan_to_num(BAND * np.minimum(sd, 1e100))  # pinched shut where there is no band
        for i, (band, target) in enumerate(zip(self.bands, self.targets, strict=True)):
            if i < targets.shape[1]:
                centre, half = centres[:, i], halves[:, i]
                band.set(*((steps, centre - half, centre + half) if half.any() else ()))
                target.set(steps, targets[:, i])
            else:
                for part in (band, target, self.traces[i]):
                    part.clear()

    def _heights(self, frame: LmsFrame, *more: Array) -> tuple[float, float]:
        targets, reach = frame.picture.predicted.target, spread(frame)
        ends = (frame.settings.start, targets - reach, targets + reach)
        return padded(extent(frame), *ends, *more, share=0.03)

    def draw_runs(self, frame: LmsFrame) -> None:
        recorded = frame.picture.recorded
        if frame.picture.floor is None:  # nothing bounds the bursts, and they are the point
            self.frame(y=self._heights(frame, recorded.theta))
        for trace, weight in zip(self.traces, recorded.theta.T, strict=False):
            trace.set(recorded.step, weight)
        others = recorded.theta[:, self.SHOWN :].T
        # So many long, noisy lines would slow the window, so they are drawn from fewer steps.
        stride = max(others.size // _MOST_POINTS, 1)
        self.others.set(*fan(recorded.step[::stride], others[:, ::stride]))
