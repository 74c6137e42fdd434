"""The running means A and B, against the expectations that they track."""

from sgdviz.engine.report import percent
from sgdviz.topics.composite.experiment import HELD
from sgdviz.topics.composite.view.styles import CompositeFrame
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme


class Trackers(Plot):
    """A and B over all the runs: right on average, and the noisier the larger γ is."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Running means", "step")
        roles = {"A": "measured", "B": "second"}
        self.bands = [self.band(role, opacity=0.2) for role in roles.values()]
        self.bands[0].label = f"{percent(HELD, 0)} of runs"
        self.trackers = [self.curve(role, name) for name, role in roles.items()]
        self.means = [self.curve("truth", "true E h", "medium", "dot") for _ in roles]
        self.heads = [self.points("measured", size=0.7), self.points("second", "", "d", 0.8)]
        self.means[1].label = ""  # one name serves both
        for i, tracker in enumerate(self.trackers):
            self.heads[i].follows = self.means[i].follows = tracker
        self.bands[1].follows = self.trackers[1]

    def draw(self, frame: CompositeFrame) -> None:
        history = frame.picture.history
        steps = history["step"]
        low, high = history["tracker_low"], history["tracker_high"]
        self.means[0].label = "true mean" if self.canvas.teaching else "true E h"
        self.time_axis(frame)
        self.frame(y=padded(0, low.min(), high.max(), 1.7 * frame.picture.landmarks, share=0.02))
        for i in range(len(self.trackers)):
            if i == low.shape[1]:  # this cost has no h₂
                for series in (self.bands[i], self.trackers[i], self.means[i], self.heads[i]):
                    series.clear()
                continue
            if frame.settings.runs > 1:
                self.bands[i].set(steps, low[:, i], high[:, i])
            else:
                self.bands[i].clear()
            self.trackers[i].set(steps, history["tracker_mean"][:, i])
            self.means[i].set(steps, history["expected_mean"][:, i])
            self.heads[i].set(steps[-1], history["tracker_mean"][-1, i])
