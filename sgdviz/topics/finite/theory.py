"""What theory expects of the three methods from the last change on, and how far to trust it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from sgdviz.engine.report import Limit, Verdict, number
from sgdviz.engine.shared import Shared
from sgdviz.engine.study import Study
from sgdviz.maths import stability
from sgdviz.maths.arrays import Array
from sgdviz.maths.finite import batch_floor, batch_spread, decayed, decayed_time, stream_spread
from sgdviz.maths.forecast import ExactForecast, Moments
from sgdviz.maths.linear import lms_floor
from sgdviz.maths.rules import LMS
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.finite.sets import TrainingSets
from sgdviz.topics.finite.settings import FiniteSettings

SHORTEST_AVERAGE = 50
SPARE_SAMPLES = 8  # with fewer beyond L, the excess of θ̂ has no fourth moment
NAMES = {"descent": "Descent", "recycled": "Reused SGD", "stream": "Fresh SGD"}


class Theory(Shared):
    def __init__(
        self,
        settings: FiniteSettings,
        sets: Study[TrainingSets],
        since: int,
        descent: Array,
        square: Array,
    ) -> None:
        """On average, reused SGD moves as gradient descent with the same step does. `descent` is
        where that descent now is, and `square` is E[u²] on the fresh stream.
        """
        model = settings.model()
        eta = settings.step_size
        self.settings = settings
        self.since = since
        self._sets = sets
        self._descent = descent
        self.batch = batch_floor(model, settings.samples)
        self.limit = stability.mean_square_limit(settings.eigenvalues, 1)
        self.step_floor = lms_floor(model, eta) if eta < self.limit else None
        forecast = ExactForecast(model, eta, Moments(np.zeros_like(square), square, np.zeros(1)))
        self.stream_wait = forecast.settling_time() if self.step_floor else None
        self.stream_settled = None if self.stream_wait is None else since + self.stream_wait

    def step_size(self, step: int) -> float:
        return decayed(self.settings.step_size, self.settings.decay, step - self.since)

    @property
    def sets_are_drawn(self) -> bool:
        return self._sets.done

    @property
    def settled(self) -> int | None:
        """The step by which reused SGD has forgotten its start, once the sets are drawn."""
        return self._settled if self.sets_are_drawn else None

    @cached_property
    def _settled(self) -> int | None:
        s = self.settings
        if self.batch.value is None:
            return self.stream_settled  # there is no floor to wait for
        costs = self._sets.finish().costs
        descent_wait = costs.settling_time(self._descent, s.step_size, s.model().lam)
        if self.stream_wait is None or descent_wait is None:
            return None
        if not s.decay:
            return self.since + max(descent_wait, self.stream_wait)
        # A decaying step's prediction follows the stream's own transient, so need not outwait it.
        steps = decayed_time(descent_wait, s.decay)
        return None if steps is None else self.since + steps

    def descent_limit(self) -> float:
        """Gradient descent converges on every training set while its step is below this."""
        return self._sets.finish().costs.step_limit() if self.sets_are_drawn else np.inf

    def limits(self) -> dict[str, Limit]:
        descent = Limit(self.descent_limit(), f"descent's limit {number(self.descent_limit())}")
        sgd = Limit(self.limit, f"mean-square limit {number(self.limit)}")
        limits = {"step_size": descent if descent.value <= sgd.value else sgd}
        if self.sets_are_drawn:
            limits["descent_step"] = descent
        return limits

    def bursty(self) -> bool:
        """Whether rare bursts of SGD make its error bars worthless."""
        s = self.settings
        return not stability.error_bars_hold(s.model(), LMS, s.step_size)

    def error_bar(
        self, method: str, measured: Estimate, predicted: float | None, step: int | None = None
    ) -> Estimate:
        """The measurement with the error that it is judged by, or none where it would mislead.

        `method` is `batch`, `recycled` or `stream`. The first two vary from set to set as θ̂ does.
        The spread of the last depends on how long it has been averaged by this `step`.
        """
        s = self.settings
        if method != "batch" and self.bursty():
            return replace(measured, stderr=None)
        if method == "stream":
            spread = 0.0 if step is None else self._stream_spread(step, predicted or 0.0)
        else:
            spread = batch_spread(s.model(), s.samples)
        if spread == np.inf:
            return replace(measured, stderr=None)
        return measured.supposing(predicted or 0.0, spread)

    def _stream_spread(self, step: int, predicted: float) -> float:
        model = self.settings.model()
        eta = self.step_size(step)
        if self.settings.decay:  # only the jitter varies between runs, and not the lag behind θ*
            return stream_spread(model, eta, 1) * min(predicted, 2 * lms_floor(model, eta))
        averaged = 1 if self.stream_settled is None else max(step - self.stream_settled, 1)
        return stream_spread(model, eta, averaged) * predicted

    def verdict(
        self, subject: str, step: int, measured: Estimate | None, predicted: float | None
    ) -> Verdict:
        """`subject` is a value of the `judge` setting."""
        from sgdviz.topics.finite.report.verdict import give_verdict  # which builds on this module

        return give_verdict(self, subject, step, measured, predicted)

    def why_diverged(self, method: str) -> str:
        s = self.settings
        symbol, eta = "η", s.step_size
        if method == "descent" and s.descent_step:
            symbol, eta = "μ", s.descent_step
        blew = f"{NAMES[method]} blew up at {symbol} = {number(eta)}"
        if method != "stream" and eta >= self.descent_limit():
            limit = number(self.descent_limit())
            return f"{blew}: the steepest training set allows descent only {symbol} < {limit}."
        if eta >= self.limit:
            return f"{blew}, past the mean-square limit ({number(self.limit)})."
        return f"{blew}: some training set holds inputs too large for this step."
