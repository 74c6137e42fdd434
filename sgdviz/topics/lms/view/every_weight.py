"""All the weights side by side at the present step, each with its predicted range."""

from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.scenery import spread
from sgdviz.ui.every_weight import EveryWeightPlot
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import Theme


class AllWeights(EveryWeightPlot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.runs = self.points("measured", "some runs", size=0.3, opacity=0.5)

    def draw(self, frame: LmsFrame) -> None:
        weights, target = frame.picture.weights, frame.picture.target
        if weights is None:
            return
        reach = spread(frame)
        self.frame(y=padded(frame.settings.start, target - reach, target + reach))
        self.show_weights(target, [(self.runs, weights)])
