"""Where theory expects the runs to rest after the last change, and whether they do."""

import numpy as np

from sgdviz.engine.report import Verdict, judge, number, percent
from sgdviz.engine.shared import Shared
from sgdviz.maths.arrays import Array
from sgdviz.maths.composite_bias import relative, resting_point, settling_time
from sgdviz.maths.statistics import FEWEST_RUNS, Estimate
from sgdviz.topics.composite.settings import CompositeSettings

TRACKED, NAIVE = range(2)
SHORTEST_AVERAGE = 200
CLOSE = 0.02  # of the predicted θ. The usual 10 % would be as large as the bias under test.
UNBIASED = 1e-3


def signed(share: float | None) -> str:
    text = percent(share and round(share, 3) + 0.0).replace("-", "−")
    return f"+{text}" if share and round(share, 3) > 0 else text


class Outlook(Shared):
    def __init__(self, settings: CompositeSettings, since: int, theta: Array) -> None:
        """θ is (weights, methods, runs), as it was at the change."""
        s, problem = settings, settings.model()
        self.settings, self.since, self.origin = s, since, theta[:, TRACKED].copy()
        variants = ((s.averaging, s.lagged), (1.0, False))
        self.rests = [resting_point(problem, *variant) for variant in variants]
        waits = [
            settling_time(problem, theta[:, i].mean(axis=1), s.step_size, *variant)
            for i, variant in enumerate(variants)
        ]
        self.settled = [None if wait is None else since + wait for wait in waits]
        rest = self.rests[TRACKED].theta
        self.bias = None if rest is None else float(relative(problem, rest))

    def verdict(self, step: int, theta: Array) -> Verdict:
        """θ (weights, runs) is each run's average since it settled, or else its present value."""
        rest, settled = self.rests[TRACKED], self.settled[TRACKED]
        if rest.theta is None and self.settings.lagged:
            return Verdict("caution", "No prediction", rest.reason)
        if rest.theta is None:
            return self._runaway(step, theta)
        if settled is None:
            return Verdict("caution", "Too slow to settle", "The transient outlasts 10⁹ steps.")
        if step < settled + SHORTEST_AVERAGE:
            detail = (
                f"Averaging begins at step {settled:,}, once the transient has died, and a "
                f"verdict takes {SHORTEST_AVERAGE} steps more."
            )
            return Verdict("waiting", "Settling" if step else "Press Play", detail)
        return self._resting(theta, rest.theta)

    def _resting(self, theta: Array, predicted: Array) -> Verdict:
        estimates, size = [Estimate.of(weight) for weight in theta], np.linalg.norm(predicted)
        if estimates[0].runs < FEWEST_RUNS:
            return judge(estimates[0], predicted[0], "small-step")
        gap = float(np.linalg.norm(theta.mean(axis=1) - predicted) / size)
        error = np.linalg.norm([estimate.stderr or 0.0 for estimate in estimates]) / size
        apart = f"{percent(gap)} from small-step theory"
        if gap <= CLOSE and error <= CLOSE:
            kind = "Unbiased" if abs(self.bias or 0) < UNBIASED else "Biased"
            detail = f"The runs rest {apart}. Up to {percent(CLOSE, 0)} counts as close."
            if UNBIASED <= abs(self.bias or 0) < CLOSE:
                detail += f" So a bias of {signed(self.bias)} is too small to confirm."
            return Verdict("yes", f"{kind}, as predicted", detail)
        if gap <= max(estimates[0].allowance() * error, CLOSE):
            return Verdict("waiting", apart, "The error bar is still too wide to tell.")
        detail = "The theory needs η to be small, both beside γ and in itself. Here it is not."
        return Verdict("no", apart, detail)

    def _runaway(self, step: int, theta: Array) -> Verdict:
        """The plug-in's direction does not depend on θ, so its mean speed is known exactly."""
        s, steps = self.settings, step - self.since
        if steps < SHORTEST_AVERAGE:
            return Verdict("waiting", "Measuring the drift" if step else "Press Play")
        velocity = -s.step_size * s.model().mean_direction(self.origin[:, 0], 1.0, False)
        speed = float(np.linalg.norm(velocity))
        measured = Estimate.of(velocity @ (theta - self.origin) / (speed * steps))
        verdict = judge(measured, speed, "exact")
        if verdict.mood != "yes":
            return verdict
        detail = f"{self.rests[TRACKED].reason} θ moves on by {number(speed, 2)} at every step."
        return Verdict("yes", "Runs away, as predicted", detail)

    def why_diverged(self, method: int, theta: Array) -> str:
        s, name = self.settings, "the naive plug-in" if method == NAIVE else "the tracked method"
        what = "blew up"
        if np.isfinite(theta).all() and theta.min() <= s.model().least:
            what = "stepped to θ ≤ 0, where the cost has no meaning"
        return f"A run of {name} {what}: η = {number(s.step_size)} is too large."
