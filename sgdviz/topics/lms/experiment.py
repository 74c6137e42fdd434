"""Many runs of one rule on the linear model, beside what theory expects of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.history import History, Table, flatten
from sgdviz.engine.report import Readout, Report, number, percent, plus_minus
from sgdviz.maths.arrays import Array
from sgdviz.maths.forecast import Moments
from sgdviz.maths.statistics import Estimate, coverage
from sgdviz.problems.linear import Samples, blown_up
from sgdviz.topics.lms.outlook import Outlook
from sgdviz.topics.lms.settings import LmsSettings
from sgdviz.topics.lms.working import Working, equation, work_out

LONGEST_END = 100_000


@dataclass(frozen=True)
class Picture:
    """Weights are in the user's coordinates. With drift, θ* is the first run's."""

    history: Table
    ahead: Table  # the prediction from now to the end of the time axis
    target: Array
    cloud: Array  # (1 or 2, runs): each run's error, placed about θ*
    centre: Array  # of the predicted ellipse
    covariance: Array
    floor: float | None
    small_step: float | None
    exact: bool
    averaging_from: int | None
    working: Working | None


class Lms(Experiment[LmsSettings, Picture]):
    def __init__(self, settings: LmsSettings) -> None:
        super().__init__(settings)
        self.axes, self.lam = settings.axes(), settings.model().lam
        error = settings.start_error()
        self.u = np.repeat(error[:, None], settings.runs, axis=1)  # θ − θ*, along the eigenvectors
        self.v = np.zeros_like(self.u)
        self.wander = np.zeros_like(error)  # how far the first run's θ* has drifted
        self.scale = max(1.0, float(self.lam @ error**2))
        self.previous: tuple[LmsSettings, Samples, Array, Array] | None = None
        self._begin(Moments.at_point(error), exact_past=True)
        self.history = History()
        self.history.record(0, self._row())

    def _begin(self, moments: Moments, exact_past: bool) -> None:
        s = self.settings
        self.samples = Samples(s.model(), s.runs, s.seed)
        self.outlook = Outlook(s, self.step, moments, exact_past)
        self.totals = np.zeros(s.runs)  # each run's excess, summed since the transient died

    def apply(self, settings: LmsSettings) -> None:
        moved = self.axes.T @ np.subtract(self.settings.target, settings.target)
        moments, exact_past = self.outlook.moments(self.step), self.outlook.exact_curve
        self.u = self.u + moved[:, None]
        self.scale = max(self.scale, float(self.lam @ moved**2))
        if not moments.square.max() < 1e100:
            # An overflowed forecast says nothing more, so it starts again from the runs.
            square, cross = (self.u**2).mean(axis=1), (self.u[:1] * self.u[1:2]).sum(axis=0)
            moments = Moments(self.u.mean(axis=1), square, cross.mean(keepdims=True))
            exact_past = False
        else:
            moments = moments.shifted(moved)
        self.settings = settings
        self._begin(moments, exact_past)

    def advance(self, steps: int) -> None:
        s, samples, settled = self.settings, self.samples, self.outlook.settled
        rule = s.update_rule()
        for t in range(self.step, self.step + steps):
            u, v = samples.step(t, rule, s.step_size, self.u, self.v)
            excess = self.lam @ (u * u)
            if blown_up(excess, self.scale):
                raise Diverged(self.outlook.why_diverged())
            self.previous = (s, samples, self.u[:, 0].copy(), self.wander)
            self.u, self.v, self.step = u, v, t + 1
            if samples.drift:
                self.wander = self.wander + samples.drift.at(t)[:, 0]
            if settled is not None and t >= settled:
                self.totals += excess
            if self.history.due(self.step):
                self.history.record(self.step, self._row())

    def end(self) -> int:
        settled, since = self.outlook.settled, self.outlook.since
        wait = 0 if settled is None else min(settled - since, LONGEST_END // 2)
        return since + max(1200, 2 * wait)

    def _target(self) -> Array:
        return self.settings.target + self.axes @ self.wander

    def _theory(self, steps: Array | int) -> dict[str, Array]:
        moments, axes = self.outlook.moments(steps), self.axes
        variance = moments.variance() @ (axes**2).T
        if len(axes) > 1:
            variance = variance + 2 * moments.covariance()[..., None] * axes[:, 0] * axes[:, 1]
        return {
            "excess_theory": moments.square @ self.lam,
            "theta_theory": self._target() + moments.mean @ axes.T,
            "sd_theory": np.sqrt(np.maximum(variance, 0)),
        }

    def _row(self) -> dict[str, Any]:
        excess, target = self.lam @ self.u**2, self._target()
        return {
            "excess_one_run": excess[0],
            "excess_mean": excess.mean(),
            "excess_small_step": self.outlook.small_step.value or np.nan,
            "theta": target + self.axes @ self.u[:, 0],
            "target": target,
            **self._theory(self.step),
        }

    def _plane(self) -> tuple[Array, Array, Array]:
        """The first two weights' errors, with their predicted mean and covariance."""
        moments, turn = self.outlook.moments(self.step), self.axes[:2, :2]
        covariance = np.diag(moments.variance()[:2])
        covariance[~np.eye(len(turn), dtype=bool)] = moments.covariance()
        return turn @ self.u[:2], turn @ moments.mean[:2], turn @ covariance @ turn.T

    def _coverage(self) -> float | None:
        return coverage(*self._plane()) if self.step else None

    def _measured(self) -> Estimate | None:
        settled = self.outlook.settled
        if settled is None or self.step <= settled:
            return None
        return Estimate.of(self.totals / (self.step - settled))

    def _working(self) -> Working | None:
        if self.previous is None:
            return None
        settings, samples, u, wander = self.previous
        target = settings.target + self.axes @ wander
        z, w = samples.inputs.at(self.step - 1)[..., 0], samples.noise.at(self.step - 1)[:, 0]
        update = settings.step_size * self.axes @ self.v[:, 0]
        return work_out(settings, target + self.axes @ u, target, z @ self.axes.T, w, update)

    def snapshot(self, span: int) -> Picture:
        later = np.unique(
            (self.step + max(span - self.step, 0) * np.linspace(0, 1, 160) ** 2).round()
        )
        errors, mean, covariance = self._plane()
        target, outlook = self._target(), self.outlook
        return Picture(
            self.history.table(self.step, self._row()),
            {"step": later, **self._theory(later)},
            target,
            target[:2, None] + errors,
            target[:2] + mean,
            covariance,
            outlook.floor.value,
            outlook.small_step.value,
            outlook.exact_curve,
            outlook.settled,
            self._working(),
        )

    def report(self) -> Report:
        outlook, measured = self.outlook, self._measured()
        best = "Exact theory" if outlook.is_lms else "Approx. theory"
        infinite = outlook.is_lms and outlook.floor.value is None
        shape = "ellipse" if len(self.lam) > 1 else "band"
        readouts = (
            Readout(
                "Measured excess",
                plus_minus(measured),
                help="The mean over runs and over the steps since the transient died, ± its "
                "standard error, which comes from the spread of the runs' own averages.",
            ),
            Readout(
                best,
                "∞" if infinite else number(outlook.floor.value),
                "theory",
                outlook.floor.reason or "The predicted floor of the excess cost.",
            ),
            Readout(
                "Small-step law",
                number(outlook.small_step.value),
                "theory",
                outlook.small_step.reason or "The lecture's floor, in proportion to η.",
            ),
            Readout(
                f"In 95 % {shape}",
                percent(self._coverage()),
                help=f"The share of runs now inside. The {shape} assumes a Gaussian cloud.",
            ),
        )
        verdict = outlook.verdict(self.step, measured, self.settings.judge)
        return Report(equation(self.settings), readouts, verdict, outlook.limits())

    def summary(self) -> dict[str, Any]:
        measured, now, outlook = self._measured(), self._row(), self.outlook
        return {
            "excess_measured": measured and measured.mean,
            "excess_stderr": measured and measured.stderr,
            "excess_theory": outlook.floor.value,
            "theory_kind": outlook.floor.kind,
            "excess_small_step": outlook.small_step.value,
            "excess_now": now["excess_mean"],
            "excess_now_theory": now["excess_theory"],
            "step_limit": outlook.limit,
            "coverage": self._coverage(),
            "averaging_from": outlook.settled,
            "theta": now["theta"],
            "verdict": outlook.verdict(self.step, measured, self.settings.judge).text,
        }

    def tables(self) -> dict[str, Table]:
        cloud = self._target() + (self.axes @ self.u).T
        return {
            "history": flatten(self.history.table(self.step, self._row())),
            "cloud": flatten({"theta": cloud}),
        }
