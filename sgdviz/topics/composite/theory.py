"""Where theory expects the runs to rest after the last change."""

import numpy as np

from sgdviz.engine.report import Verdict, number, percent
from sgdviz.engine.shared import Shared
from sgdviz.maths.arrays import Array
from sgdviz.maths.composite_bias import Rest, relative, resting_point, settling_time
from sgdviz.topics.composite.settings import CompositeSettings

TRACKED, NAIVE = range(2)
SHORTEST_AVERAGE = 200
CLOSE = 0.02  # of the predicted θ. The usual 10 % would be as large as the bias under test.
UNBIASED = 1e-3


def signed(share: float | None) -> str:
    """A percentage with its sign, unless it rounds to zero."""
    if share is None:
        return percent(None)
    rounded = round(share, 3)
    if rounded == 0:
        return percent(0)
    return f"{'+' if rounded > 0 else '−'}{percent(abs(rounded))}"


class Theory(Shared):
    def __init__(self, settings: CompositeSettings, since: int, theta: Array) -> None:
        """θ is (weights, methods, runs), as it was at the change."""
        s = settings
        problem = s.model()
        self.settings = s
        self.since = since
        self.origin = theta[:, TRACKED].copy()
        self.rests: list[Rest] = []
        self.settled: list[int | None] = []
        for method, gamma, lagged in ((TRACKED, s.averaging, s.lagged), (NAIVE, 1.0, False)):
            start = theta[:, method].mean(axis=1)
            wait = settling_time(problem, start, s.step_size, gamma, lagged)
            self.rests.append(resting_point(problem, gamma, lagged))
            self.settled.append(None if wait is None else since + wait)
        rest = self.rests[TRACKED].theta
        self.bias = None if rest is None else float(relative(problem, rest))

    def runs_away(self) -> bool:
        return self.rests[TRACKED].theta is None and not self.settings.lagged

    def runaway_velocity(self) -> Array:
        """The plug-in's direction does not depend on θ, so its mean step is known exactly."""
        s = self.settings
        return -s.step_size * s.model().mean_direction(s.model().optimum, 1.0, False)

    def verdict(self, step: int, theta: Array) -> Verdict:
        """θ (weights, runs) is each run's average since it settled, or else its present value."""
        from sgdviz.topics.composite.report.verdict import give_verdict  # which builds on this one

        return give_verdict(self, step, theta)

    def why_diverged(self, method: int, theta: Array) -> str:
        s = self.settings
        name = "the naive plug-in" if method == NAIVE else "the tracked method"
        what = "blew up"
        if np.isfinite(theta).all() and theta.min() <= s.model().least:
            what = "stepped to θ ≤ 0, where the cost has no meaning"
        return f"A run of {name} {what}: η = {number(s.step_size)} is too large."
