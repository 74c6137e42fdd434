"""One method's measured errors, set against its law."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from sgdviz.engine.report import Mood, errors_in_words, gap_in_words, judge
from sgdviz.maths.arrays import Array
from sgdviz.maths.roots import deviations, has_width
from sgdviz.maths.statistics import Estimate
from sgdviz.maths.variance_scatter import Scatter, batch_scatter, online_scatter
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.solvers import COST_EVERY, Batch, Online, Spread

# Four directions give chance four more tries, so their error bars are widened by this much.
_FOR_FOUR_TRIES = 1.2
# So does an average that is judged afresh at every step while it grows.
_FOR_REPEATED_LOOKS = 1.1


@dataclass(frozen=True)
class Comparison:
    """Runs that happen to lack the rare large errors have a small variance and a small error bar
    together. So the error bar is at least what theory says that one run's measurement scatters
    by. Without a `scatter`, that is a Gaussian's if each run is measured only `once`.
    """

    spread: Spread
    law: Array
    kind: str
    once: bool
    scatter: Scatter | None = None
    excess: Estimate | None = None  # given if the cost is judged, in place of the covariance
    cost_weights: Array | None = None  # W, for which the predicted cost is tr(W · law)

    def _weights(self) -> Array:
        return np.eye(len(self.law)) if self.cost_weights is None else self.cost_weights

    def _relative_scatter(self, W: Array) -> float:
        if self.scatter:
            return self.scatter.relative(W) * (1.0 if self.once else _FOR_REPEATED_LOOKS)
        weighted = W @ self.law
        return sqrt(2 * np.trace(weighted @ weighted)) / np.trace(weighted) if self.once else 0.0

    def predicted(self) -> float:
        """The total variance, or the excess cost."""
        return float(np.trace(self._weights() @ self.law))

    def measured(self) -> Estimate:
        """The same, with the runs' own error bar."""
        return self.excess or self.spread.total()

    def tested(self) -> Estimate:
        """The same, with the error bar by which it is judged."""
        predicted = self.predicted()
        return self.measured().supposing(predicted, predicted * self.relative_scatter())

    def relative_scatter(self) -> float:
        """The standard deviation of one run's measurement by theory, as a share of its mean."""
        return self._relative_scatter(self._weights())

    def is_measurable(self) -> bool:
        """False if the error bar is wider than the prediction itself, and so means nothing."""
        return self.relative_scatter() <= sqrt(self.measured().runs)

    def outcome(self) -> tuple[Mood, str]:
        if not self.is_measurable():
            return "caution", "too few runs to tell"
        if self.excess:
            return self.of_size(self.excess, self.predicted())
        return self.of_covariance()

    def _judge(self, measured: Estimate, predicted: float, scatter: float) -> tuple[Mood, str]:
        tested = measured.supposing(predicted, predicted * scatter)
        mood = judge(tested, predicted, self.kind).mood
        if self.kind == "exact":
            return mood, f"{errors_in_words(tested, predicted)} exact theory"
        return mood, f"{gap_in_words(measured.mean, predicted)} {self.kind} theory"

    def of_size(self, measured: Estimate, predicted: float) -> tuple[Mood, str]:
        if self.spread.bias @ self.spread.bias > np.trace(self.law) * (1 + 12 / measured.runs):
            return "no", "the runs are not centred on θ*"
        return self._judge(measured, predicted, self.relative_scatter())

    def of_covariance(self) -> tuple[Mood, str]:
        """The total variance, and if that agrees, the variance in four directions."""
        mood, phrase = self.of_size(self.spread.total(), float(np.trace(self.law)))
        if mood != "yes" or len(self.law) == 1 or not has_width(self.law):
            return mood, phrase
        for direction in _directions_of_unit_variance(self.law):
            scatter = _FOR_FOUR_TRIES * self._relative_scatter(np.outer(direction, direction))
            one_mood, one_phrase = self._judge(self.spread.along(direction), 1.0, scatter)
            if one_mood == "no":
                return "no", f"in one direction, {one_phrase}"
        return mood, phrase


def _directions_of_unit_variance(law: Array) -> Array:
    """Four of them, an eighth of a turn apart once the law's ellipse is made a circle."""
    sd = deviations(law)
    variances, axes = np.linalg.eigh(law / np.outer(sd, sd))
    angles = np.arange(4) * np.pi / 4
    on_the_circle = np.array([np.cos(angles), np.sin(angles)])
    return np.asarray(((axes / np.sqrt(variances)) @ on_the_circle).T / sd)


def compare(s: RootsSettings, batch: Batch, online: Online) -> tuple[Comparison, Comparison]:
    """Both methods, once each has a law and a measurement."""
    theory = online.outlook
    batch_spread = batch.spread()
    online_spread = online.spread()
    online_law = theory.online(s.step_size, s.judge)
    assert theory.root and theory.Q is not None and theory.sigma is not None
    assert batch_spread and online_spread and online_law is not None
    by_cost = s.plots == "cost"
    if by_cost:
        scatter = online_scatter(theory.root, theory.Q, s.step_size, online.costs_taken, COST_EVERY)
    else:
        scatter = online_scatter(theory.root, theory.Q, s.step_size, online.count)
    of_batch = Comparison(
        batch_spread,
        theory.sigma,
        theory.batch_kind,
        once=True,
        scatter=batch_scatter(theory.root, s.samples),
        excess=batch.excess() if by_cost else None,
        cost_weights=theory.hessian() / (2 * s.samples) if by_cost else None,
    )
    of_online = Comparison(
        online_spread,
        online_law,
        theory.online_kind(s.judge),
        once=False,
        scatter=scatter,
        excess=online.excess() if by_cost else None,
        cost_weights=theory.hessian() * s.step_size / 2 if by_cost else None,
    )
    return of_batch, of_online
