"""One run's weights against time, in the bands that theory predicts."""

import numpy as np

from sgdviz.engine.report import subscript
from sgdviz.maths.statistics import BAND
from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.scenery import SceneryPlot, extent
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import SERIES, Theme


class Weights(SceneryPlot):
    SHOWN = 2

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Weights in their predicted bands", "step")
        self.bands = [self.band("theory", "95 % band") for _ in range(self.SHOWN)]
        self.targets = [self.curve("truth", "θ*", "thin", "dot") for _ in range(self.SHOWN)]
        self.traces = [
            self.curve(SERIES[i], f"θ{subscript(i + 1)}", "medium") for i in range(self.SHOWN)
        ]

    def draw_scenery(self, frame: LmsFrame) -> None:
        predicted = frame.picture.predicted
        steps, targets, sd = predicted.step, predicted.target, predicted.sd_theory
        self.time_axis(frame)
        self.frame(y=padded(extent(frame), share=0.03))
        banded = np.isfinite(sd).any()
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

    def draw_runs(self, frame: LmsFrame) -> None:
        recorded = frame.picture.recorded
        if frame.picture.floor is None:  # nothing bounds the bursts, and they are the point
            self.frame(y=padded(extent(frame), recorded.theta[:, : self.SHOWN], share=0.03))
        for trace, weight in zip(self.traces, recorded.theta.T, strict=False):
            trace.set(recorded.step, weight)
