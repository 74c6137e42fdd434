"""What theory expects from the last change onwards, and how far it can be trusted."""

import numpy as np

from sgdviz.engine.report import Limit, Verdict, judge, number
from sgdviz.engine.shared import Shared
from sgdviz.maths import stability
from sgdviz.maths.arrays import Array
from sgdviz.maths.forecast import Moments, forecast
from sgdviz.maths.linear import floor, small_step_floor
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.lms.settings import LmsSettings

SHORTEST_AVERAGE = 50


class Outlook(Shared):
    def __init__(self, settings: LmsSettings, since: int, start: Moments, exact_past: bool) -> None:
        model, rule, eta = settings.model(), settings.update_rule(), settings.step_size
        self.settings, self.since = settings, since
        self.forecast = forecast(model, rule, eta, start)
        self.floor = floor(model, rule, eta)
        self.small_step = small_step_floor(model, rule, eta)
        self.is_lms = settings.rule == "lms"
        self.exact_curve = self.is_lms and exact_past
        self.limit = stability.mean_square_limit(*self._shape()) if self.is_lms else None
        settling = self.forecast.settling_time() if self.forecast and self.floor.value else None
        self.settled = None if settling is None else since + settling

    def _shape(self) -> tuple[tuple[float, ...], int]:
        return self.settings.eigenvalues, self.settings.batch_size

    def moments(self, steps: Array | int) -> Moments:
        assert self.forecast is not None
        return self.forecast.after(steps - self.since)

    def limits(self) -> dict[str, Limit]:
        if self.limit is None:
            return {}
        return {"step_size": Limit(self.limit, f"mean-square limit {number(self.limit)}")}

    def verdict(self, step: int, measured: Estimate | None, against: str) -> Verdict:
        eta = self.settings.step_size
        if self.limit is not None and eta >= self.limit:
            return self._unstable(self.limit)
        if self.floor.value is None:
            return Verdict("caution", "No floor is predicted", self.floor.reason)
        if self.floor.value == 0:
            return Verdict(
                "caution", "No noise, so no floor", "The excess keeps falling towards 0."
            )
        if self.is_lms and eta >= (fourth := stability.fourth_moment_limit(*self._shape())):
            return Verdict(
                "caution",
                "No verdict: error bars fail",
                f"Above η = {number(fourth)} rare bursts make the fourth moment infinite, so the "
                "standard error cannot be trusted.",
            )
        if self.settled is None:
            return Verdict("caution", "Too slow to settle", "The transient outlasts 10⁹ steps.")
        if measured is None or step < self.settled + SHORTEST_AVERAGE:
            text = "Press play" if step == 0 else "Settling"
            detail = f"Averaging begins at step {self.settled:,}, once the transient has died."
            return Verdict("waiting", text, detail)
        if against == "small_step":
            if self.small_step.value is None:
                return Verdict(
                    "caution", "The small-step law does not apply", self.small_step.reason
                )
            return judge(measured, self.small_step.value, "small-step")
        # Enough runs could detect even the last trace of the transient, so it is allowed for.
        window = np.linspace(self.settled + 1, step, 200).round()
        expected = (self.moments(window).square @ self.settings.model().lam).mean()
        return judge(measured, float(expected), self.floor.kind or "")

    def _unstable(self, limit: float) -> Verdict:
        typical = stability.typical_limit(*self._shape())
        if self.settings.step_size >= typical:
            detail = f"Above η ≈ {number(typical, 2)} even a typical run grows without bound."
            return Verdict("caution", "Unstable: runs blow up", detail)
        return Verdict(
            "caution",
            "No verdict: the true mean is infinite",
            f"Above η = {number(limit)} runs look tame but have rare huge bursts, so any average "
            "of them is too low.",
        )

    def why_diverged(self) -> str:
        eta = number(self.settings.step_size)
        if self.limit is None or self.settings.step_size < self.limit:
            return f"The runs blew up at η = {eta}."
        typical = stability.typical_limit(*self._shape())
        mean = stability.mean_limit(self.settings.eigenvalues)
        crossed = [f"the mean-square limit ({number(self.limit)})"]
        if self.settings.step_size >= typical:
            crossed.append(f"the limit for typical runs (about {number(typical, 2)})")
        if self.settings.step_size >= mean:
            crossed.append(f"the limit for the mean ({number(mean)})")
        listed = " and ".join(filter(None, [", ".join(crossed[:-1]), crossed[-1]]))
        return f"The runs blew up: η = {eta} is past {listed}."
