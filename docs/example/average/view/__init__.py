"""One plot: the measured variance under its prediction."""

from sgdviz.engine.run import Frame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View

from ..experiment import Picture
from ..settings import AverageSettings


class AverageView(View):
    """Scenes and lessons know the panel and its series by the names of these attributes."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.variance = Plot(theme, "The variance of the average", "step", "variance", log_y=True)
        self.measured = self.variance.curve("measured", "measured")
        self.theory = self.variance.curve("theory", "exact theory")
        self.variance.frame(y=(1e-4, 2))
        self.arrange(self.variance)

    def draw(self, frame: Frame[AverageSettings, Picture]) -> None:
        picture = frame.picture
        self.variance.time_axis(frame)
        self.measured.set(picture.steps, picture.measured)
        self.theory.set(picture.steps, picture.theory)


VIEW = AverageView
