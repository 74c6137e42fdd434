"""The landscape tab's pictures."""

import numpy as np

from sgdviz.topics.landscape.settings import LandscapeSettings
from sgdviz.topics.landscape.theory import WITH_VELOCITY
from sgdviz.topics.landscape.view.arrows import in_numbers
from sgdviz.topics.landscape.view.cost_curve import CostCurve
from sgdviz.topics.landscape.view.histogram import Histogram
from sgdviz.topics.landscape.view.plane import WeightPlane
from sgdviz.topics.landscape.view.profile import Profile
from sgdviz.topics.landscape.view.shared import LandscapeFrame
from sgdviz.topics.landscape.view.shares import Shares
from sgdviz.ui.strips import StepInNumbers
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View


class LandscapeView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.profile = Profile(theme, self._move)
        self.plane = WeightPlane(theme, self._move)
        self.histogram = Histogram(theme)
        self.shares = Shares(theme)
        self.cost = CostCurve(theme)
        self._numbers = StepInNumbers(theme)
        self.stack.addWidget(self._numbers)

    def _move(self, point: tuple[float, ...]) -> None:
        """The handle stops at the edge of the domain."""

        def start(s: LandscapeSettings) -> list[float]:
            low, high = s.box().T
            decimals = 3 - int(np.floor(np.log10((high - low).min())))
            return np.clip(np.round(point, decimals), low, high).tolist()

        self.edit(start=start)

    def draw(self, frame: LandscapeFrame) -> None:
        s, now = frame.settings, frame.picture.now
        has_shares = now.is_random and len(now.basins) != 1
        over_time = (self.shares, self.cost) if has_shares else (self.cost,)
        if len(s.start) == 2:
            self.arrange(self.plane, over_time, widths=(7, 5))
        elif now.is_random:
            over_theta = (self.profile, self.histogram)
            self.arrange(over_theta, over_time, widths=(7, 5), heights={self.profile: 14})
        else:
            self.arrange(self.profile, over_time, widths=(7, 5))
        with np.errstate(all="ignore"):
            for plot in (self.profile, self.plane, self.histogram, self.shares, self.cost):
                if plot in self.panels:
                    plot.draw(frame)
        step = frame.picture.last_step if frame.stepping and not self.teaching else None
        self._numbers.display(in_numbers(step, s.optimizer in WITH_VELOCITY) if step else "")


VIEW = LandscapeView
