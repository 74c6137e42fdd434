"""What theory expects from the last change onwards, and how far it can be trusted."""

import numpy as np

from sgdviz.engine.history import Table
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
        self.settings, self.since, self.model, self.rule = settings, since, model, rule
        self.forecast = forecast(model, rule, eta, start)
        self.floor = floor(model, rule, eta)
        self.small_step = small_step_floor(model, rule, eta)
        self.exact_curve = rule.linear and exact_past
        self.limit = stability.step_limit(model, rule)
        self.unstable = rule.linear and self.floor.value is None
        settling = self.forecast.settling_time() if self.forecast and self.floor.value else None
        self.settled = None if settling is None else since + settling

    def moments(self, steps: Array | int) -> Moments:
        """NaN where there is no forecast."""
        if self.forecast is None:
            return Moments.at_point(np.full((*np.shape(steps), len(self.model.lam)), np.nan))
        return self.forecast.after(steps - self.since)

    def table(self, steps: Array) -> Table:
        """What is expected at those steps, in the user's coordinates. Past the limit, no band."""
        moments, axes = self.moments(steps), self.settings.axes()
        variance = moments.variance() @ (axes**2).T
        if len(axes) > 1:
            variance = variance + 2 * moments.covariance()[..., None] * axes[:, 0] * axes[:, 1]
        return {
            "step": steps,
            "excess_theory": moments.square @ self.model.lam,
            "excess_small_step": np.full(len(steps), self.small_step.value or np.nan),
            "placed": np.tile(self.settings.target, (len(steps), 1)),
            "error_theory": moments.mean @ axes.T,
            "sd_theory": np.sqrt(np.maximum(variance, 0)) * (np.nan if self.unstable else 1),
        }

    def limits(self) -> dict[str, Limit]:
        if self.limit is None:
            return {}
        return {"step_size": Limit(self.limit, f"mean-square limit {number(self.limit)}")}

    def typical_limit(self) -> float | None:
        """Known for plain LMS only."""
        if self.settings.rule != "lms":
            return None
        return stability.typical_limit(self.model.eigenvalues, self.model.batch)

    def explodes(self) -> bool:
        """Whether the runs are sure to blow up within moments."""
        typical = self.typical_limit() if self.unstable else None
        return typical is not None and self.settings.step_size > 1.4 * typical

    def verdict(self, step: int, measured: Estimate | None, against: str) -> Verdict:
        if self.unstable:
            return self._unstable()
        if self.floor.value is None:
            return Verdict("caution", "No floor is predicted", self.floor.reason)
        if self.floor.value == 0:
            return Verdict(
                "caution", "No noise, so no floor", "The excess keeps falling towards 0."
            )
        if self.settings.step_size >= (trusted := stability.error_bar_limit(self.model, self.rule)):
            effect = "make" if self.settings.rule == "lms" else "may make"
            return Verdict(
                "caution",
                "No verdict: error bars fail",
                f"Above η = {number(trusted)} rare bursts {effect} the fourth moment infinite, so "
                "the standard error cannot be trusted.",
            )
        if self.settled is None:
            return Verdict("caution", "Too slow to settle", "The transient outlasts 10⁹ steps.")
        if measured is None or step < self.settled + SHORTEST_AVERAGE:
            text = "Press Play" if step == 0 else "Settling"
            detail = f"Averaging begins at step {self.settled:,}, once the transient has died."
            return Verdict("waiting", text, detail)
        if against == "small_step":
            if self.small_step.value is None:
                return Verdict(
                    "caution", "The small-step law does not apply", self.small_step.reason
                )
            expected, kind = self.small_step.value, "small-step"
        elif not self.rule.linear:
            expected, kind = self.floor.value, "approximate"
        else:
            # Enough runs could detect even the last trace of the transient, so it is allowed for.
            window = np.linspace(self.settled + 1, step, 200).round()
            expected, kind = float((self.moments(window).square @ self.model.lam).mean()), "exact"
        return judge(measured.supposing(expected), expected, kind)

    def _unstable(self) -> Verdict:
        typical = self.typical_limit()
        if typical is not None and self.settings.step_size >= typical:
            detail = f"Above η ≈ {number(typical, 2)} even a typical run grows without bound."
            return Verdict("caution", "Unstable: runs blow up", detail)
        return Verdict(
            "caution",
            "No verdict: infinite mean cost",
            f"Above η = {number(self.limit)} runs {'' if typical else 'may '}look tame but have "
            "rare huge bursts, so any average of them is too low.",
        )

    def why_diverged(self) -> str:
        eta = self.settings.step_size
        if self.limit is None:
            return (
                f"The runs blew up at η = {number(eta)}. No limit is known for this rule. A ψ that "
                "falls, or grows faster than e does, can fail at any step size."
            )
        if not self.unstable:
            return f"The runs had already blown up when η was set to {number(eta)}."
        crossed = [f"the mean-square limit ({number(self.limit)})"]
        if (typical := self.typical_limit()) and eta >= typical:
            crossed.append(f"the limit for typical runs (about {number(typical, 2)})")
        if eta >= (mean := stability.limit_for_the_mean(self.model, self.rule)):
            crossed.append(f"the limit for the mean ({number(mean)})")
        listed = " and ".join(filter(None, [", ".join(crossed[:-1]), crossed[-1]]))
        return f"The runs blew up: η = {number(eta)} is past {listed}."
