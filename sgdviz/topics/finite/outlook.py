"""What theory expects of the three methods from the last change on, and how far to trust it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from sgdviz.engine.report import Limit, Verdict, judge, number
from sgdviz.engine.shared import Shared
from sgdviz.engine.study import Study
from sgdviz.maths import stability
from sgdviz.maths.arrays import Array
from sgdviz.maths.finite import batch_floor, batch_spread, decayed, decayed_time
from sgdviz.maths.forecast import ExactForecast, Moments
from sgdviz.maths.linear import lms_floor
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.finite.sets import TrainingSets
from sgdviz.topics.finite.settings import FiniteSettings

SHORTEST_AVERAGE = 50
SPARE_SAMPLES = 8  # with fewer beyond L, the excess of θ̂ has no fourth moment
NAMES = {"descent": "Descent", "recycled": "Reused SGD", "stream": "Fresh SGD"}


class Outlook(Shared):
    def __init__(
        self,
        settings: FiniteSettings,
        sets: Study[TrainingSets],
        since: int,
        descent: Array,
        square: Array,
    ) -> None:
        """`descent` is where gradient descent is, and `square` is E[u²] on the fresh stream."""
        model, eta = settings.model(), settings.step_size
        self.settings, self.since, self._sets, self._descent = settings, since, sets, descent
        self.batch = batch_floor(model, settings.samples)
        self.limit = stability.mean_square_limit(settings.eigenvalues, 1)
        self.step_floor = lms_floor(model, eta) if eta < self.limit else None
        forecast = ExactForecast(model, eta, Moments(0 * square, square, np.zeros(1)))
        self.stream_wait = forecast.settling_time() if self.step_floor else None
        self.stream_settled = None if self.stream_wait is None else since + self.stream_wait

    def step_size(self, step: int) -> float:
        return decayed(self.settings.step_size, self.settings.decay, step - self.since)

    @property
    def settled(self) -> int | None:
        """The step by which reused SGD has forgotten its start, once the sets are drawn."""
        return self._settled if self._sets.done else None

    @cached_property
    def _settled(self) -> int | None:
        s, wait = self.settings, self.stream_wait
        if self.batch.value is None:
            return self.stream_settled  # there is no floor to wait for
        descent = self._sets.finish().costs.settling_time(self._descent, s.step_size, s.model().lam)
        if wait is None or descent is None:
            return None
        # A decaying step's prediction follows the stream's own transient, so need not outwait it.
        steps = decayed_time(descent, s.decay) if s.decay else max(descent, wait)
        return None if steps is None else self.since + steps

    def descent_limit(self) -> float:
        return self._sets.finish().costs.step_limit() if self._sets.done else np.inf

    def limits(self) -> dict[str, Limit]:
        named = (self.limit, "mean-square limit"), (self.descent_limit(), "descent's limit")
        value, name = min(named)
        return {"step_size": Limit(value, f"{name} {number(value)}")}

    def bursty(self) -> bool:
        """Whether rare bursts of SGD make its error bars worthless."""
        s = self.settings
        return s.step_size >= stability.fourth_moment_limit(s.eigenvalues, 1)

    def error_bar(self, method: str, measured: Estimate, predicted: float | None) -> Estimate:
        """The measurement with the error that it is judged by, or none where it would mislead.

        `method` is `batch`, `recycled` or `stream`. The first two vary from set to set as θ̂ does.
        """
        s = self.settings
        spread = 0.0 if method == "stream" else batch_spread(s.model(), s.samples)
        if spread == np.inf or (method != "batch" and self.bursty()):
            return replace(measured, stderr=None)
        return measured.supposing(predicted or 0.0, spread)

    def verdict(
        self, subject: str, step: int, measured: Estimate | None, predicted: float | None
    ) -> Verdict:
        """`subject` is a value of the `judge` setting."""
        if self.settings.noise_std == 0:
            detail = (
                "Without noise θ* fits every sample, so reusing L or more of them costs nothing."
            )
            return Verdict("caution", "No noise, so no floor", detail)
        objection = self._about_the_data() if subject != "stream" else None
        if subject != "batch":
            objection = objection or self._about_the_step() or self._about_the_time(subject, step)
        if objection:
            return objection
        if measured is None or predicted is None:
            return Verdict("waiting", "Drawing the training sets")
        method = "recycled" if subject == "stream_law" else subject
        measured = self.error_bar(method, measured, predicted)
        if subject in ("batch", "stream"):
            return judge(measured, predicted, "exact")
        verdict, n = judge(measured, predicted, "approximate"), self.settings.samples
        if verdict.mood in ("caution", "waiting"):
            return verdict
        if subject == "stream_law":
            law = "fresh SGD's excess" if self.settings.decay else "the step floor"
            return _against_the_stream(
                verdict, f"{number(measured.mean / predicted, 2)} times {law}", n
            )
        if verdict.mood == "no":
            return verdict
        detail = f"Reused SGD is {verdict.text}: the data floor of {n:,} samples plus"
        if self.settings.decay:
            return Verdict("yes", "Reuse sinks to the data floor", f"{detail} a part that decays.")
        return Verdict("yes", "Reuse pays both floors", f"{detail} the step floor.")

    def _about_the_data(self) -> Verdict | None:
        n, weights = self.settings.samples, len(self.settings.eigenvalues)
        if self.batch.value is None:
            detail = f"L = {weights} is the number of weights. {self.batch.reason}"
            return Verdict("caution", "No prediction for n ≤ L + 1", detail)
        if n < weights + SPARE_SAMPLES:
            return Verdict(
                "caution",
                "No verdict: error bars fail",
                f"Below n = {weights + SPARE_SAMPLES} a few freak training sets carry the mean, so "
                "the standard error cannot be trusted.",
            )
        return None

    def _about_the_step(self) -> Verdict | None:
        if self.step_floor is None:
            detail = f"Above η = {number(self.limit)} the mean square of SGD grows without bound."
            return Verdict("caution", "No verdict: the step is too large", detail)
        if self.bursty():
            detail = (
                "At this step size rare bursts carry the mean, and its error cannot be trusted."
            )
            return Verdict("caution", "No verdict: error bars fail", detail)
        return None

    def _about_the_time(self, subject: str, step: int) -> Verdict | None:
        s, fresh = self.settings, subject == "stream"
        if not self._sets.done:
            return Verdict("waiting", "Drawing the training sets")
        if not fresh and s.step_size >= (limit := self.descent_limit()):
            detail = (
                f"Above η = {number(limit)} even gradient descent diverges on the steepest one."
            )
            return Verdict("caution", "Unstable on some training sets", detail)
        settled = (self.since if s.decay else self.stream_settled) if fresh else self.settled
        if s.decay and (settled is None or settled - self.since > 1000 * s.decay):
            detail = "The steps shrink long before the runs arrive, so they stall. Raise τ or η."
            return Verdict("caution", "The step decays too fast", detail)
        if settled is None:
            return Verdict("caution", "Too slow to settle", "The transient outlasts 10⁹ steps.")
        if step < settled + SHORTEST_AVERAGE:
            detail = f"Measuring begins at step {settled:,}, once the transient has died."
            return Verdict("waiting", "Settling" if step else "Press Play", detail)
        return None

    def why_diverged(self, method: str) -> str:
        eta = self.settings.step_size
        blew = f"{NAMES[method]} blew up at η = {number(eta)}"
        if method != "stream" and eta >= (limit := self.descent_limit()):
            return f"{blew}: the steepest training set allows descent only η < {number(limit)}."
        if eta >= self.limit:
            return f"{blew}, past the mean-square limit ({number(self.limit)})."
        return f"{blew}: some training set holds inputs too large for this step."


def _against_the_stream(verdict: Verdict, how_far: str, n: int) -> Verdict:
    """The lecture's question: does the law of the fresh stream hold on a finite set?"""
    if verdict.mood == "yes":
        return replace(verdict, detail=f"With {n:,} samples the data floor is too low to matter.")
    detail = f"The law of the fresh stream does not hold when {n:,} samples are reused."
    return Verdict("no", how_far, detail)
