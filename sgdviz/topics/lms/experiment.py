"""Many runs of one rule on the linear model, beside what theory expects of them."""

from copy import deepcopy
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from sgdviz.engine.averaging import SteadyAverage
from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import History, Table, flatten
from sgdviz.engine.report import Report
from sgdviz.engine.study import Study, study
from sgdviz.maths.arrays import Array, distinct
from sgdviz.maths.forecast import Moments, after_outlier
from sgdviz.maths.linear import floor
from sgdviz.maths.stability import limit_for_the_mean
from sgdviz.maths.statistics import Estimate, coverage
from sgdviz.maths.tuning import best_step
from sgdviz.problems.linear import FAR, EveryWeight, Samples, blown_up, outlier_due
from sgdviz.problems.samples import SampleLog
from sgdviz.topics.lms.explanations import explanations
from sgdviz.topics.lms.picture import Picture
from sgdviz.topics.lms.report import Measurements, TheoryReport, equation
from sgdviz.topics.lms.settings import LmsSettings
from sgdviz.topics.lms.single_step import WorkedStep, update_of, work_out
from sgdviz.topics.lms.sweep import Sweep, sweep

LONGEST_END = 100_000
_RUNS_IN_EVERY_WEIGHT = 60


class Lms(Experiment[LmsSettings, Picture]):
    def __init__(self, settings: LmsSettings) -> None:
        super().__init__(settings)
        self.axes = settings.axes()
        self.lam = settings.model().lam
        error = settings.start_error()
        self.u = np.repeat(error[:, None], settings.runs, axis=1)  # θ − θ*, along the eigenvectors
        self.v = np.zeros_like(self.u)
        self.wander = np.zeros_like(error)  # how far the first run's θ* has drifted
        self.scale = max(1.0, float(self.lam @ error**2))
        # Before the latest step: the settings, the samples, u, v and the drift.
        self.previous: tuple[LmsSettings, Samples, Array, Array, Array] | None = None
        self._outlier_due = outlier_due(settings.outlier_step, 0)
        self._latest_outlier = 0.0  # what was added to y in the latest step
        self._log = SampleLog(self.axes)
        self._begin(Moments.at_point(error), exact_past=True)
        self.history = History()
        self.history.record(0, self._row())
        self.foretold = self.outlook.table(np.zeros(1, int))  # the theory up to the last change

    def _begin(self, moments: Moments, exact_past: bool) -> None:
        s = self.settings
        self.samples = Samples(s.model(), s.runs, s.seed)
        self.outlook = TheoryReport(s, self.step, moments, exact_past)
        # A high floor is no blow-up.
        self.scale = max(self.scale, self.outlook.floor.value or 0.0)
        self._charted: Table = {}
        self._average = SteadyAverage(self.outlook.settled, self.u.shape)

    @property
    def totals(self) -> Array:
        """Each run's u², summed since the transient died."""
        return self._average.totals

    def apply(self, settings: LmsSettings) -> None:
        old = self.outlook
        self.foretold = self._theory(self.history.table()["step"])
        moved = self.axes.T @ np.subtract(self.settings.target, settings.target)
        self.u = self.u + moved[:, None]
        self.scale = max(self.scale, float(self.lam @ moved**2))
        moments = old.moments(self.step).shifted(moved)
        # Bursts that no run has had, or an approximation's errors, must not linger in an exact
        # forecast. Starting again from the runs themselves is exact, given where they now are.
        tainted = old.unstable or (settings.update_rule().linear and not old.rule.linear)
        if tainted or not moments.square.max() < 1e100:
            moments = Moments.of_runs(self.u, self.v)
        if not (old.rule.momentum and settings.rule == "momentum"):
            moments = replace(moments, motion=None)
            self.v = np.zeros_like(self.v)
        if settings.outlier_step != self.settings.outlier_step:
            self._outlier_due = outlier_due(settings.outlier_step, self.step)
        self.settings = settings
        self._begin(moments, old.exact_curve)

    def advance(self, steps: int) -> None:
        last = self.step + steps
        if self._outlier_due is not None and self._outlier_due <= last:
            self._take_steps(self._outlier_due - 1)
            self._take_outlier()
        self._take_steps(last)

    def _take_steps(self, last: int, outlier: float = 0.0) -> None:
        s = self.settings
        samples = self.samples
        rule = self.outlook.rule
        lam = self.lam
        placed = self.axes.T @ s.target
        due = self.history.next_due(self.step)
        safe = FAR * self.scale / lam.max()  # a quick test that no run at all has left
        for t in range(self.step, last):
            u, v = samples.step(t, rule, s.step_size, self.u, self.v, outlier)
            if not np.vdot(u, u) < safe and blown_up(lam @ (u * u), self.scale):
                self._log.forget_latest()
                raise Diverged(self.outlook.why_diverged())
            if t + 1 == due or t + 1 == last:
                samples.log(self._log, t, placed + self.wander, self.u, outlier)
            self.previous = (s, samples, self.u, self.v, self.wander)
            self._latest_outlier = outlier
            self.u, self.v = u, v
            self.step = t + 1
            if samples.drift:
                self.wander = self.wander + samples.drift.at(t)[:, 0]
            if self._average.wants(t):
                self._average.add(t, u * u)
            if self.step == due:
                self.history.record(due, self._row())
                due = self.history.next_due(due)

    def _take_outlier(self) -> None:
        """The theory takes the same step, and begins again from there, as averaging does."""
        s, old = self.settings, self.outlook
        foretold = self._theory(self.history.table()["step"])
        moments = old.moments(self.step)
        self.scale = max(self.scale, s.outlier_size**2)  # a rule can recover from that jump
        self._take_steps(self.step + 1, s.outlier_size)
        if moments.square.max() < 1e100:
            moments = after_outlier(old.model, old.rule, s.step_size, moments, s.outlier_size)
        if not moments.square.max() < 1e100:  # the old forecast had given out
            moments = Moments.of_runs(self.u, self.v)
        self.foretold = foretold
        self._outlier_due = None
        self._begin(moments, old.exact_curve)

    def end(self) -> int:
        settled, since = self.outlook.settled, self.outlook.since
        if self.outlook.explodes():
            return since + 100
        wait = 0 if settled is None else min(settled - since, LONGEST_END // 2)
        return (self._outlier_due or since) + max(1200, 2 * wait)

    def studies(self) -> list[Study[Sweep]]:
        s, theory = self.settings, self.outlook
        return [study(sweep, theory.model, theory.rule, s.seed)] if s.sweep else []

    def _sweep(self) -> Sweep | None:
        return next((work.latest for work in self.studies()), None)

    def _target(self) -> Array:
        return self.settings.target + self.axes @ self.wander

    def _row(self) -> dict[str, Any]:
        lam, u = self.lam, self.u
        return {
            "excess_one_run": lam.dot(u[:, 0] ** 2),
            "excess_mean": lam.dot(np.vecdot(u, u)) / u.shape[1],
            "error": u[:, 0],
            "placed": self.settings.target,
            "wander": self.wander,
        }

    def _theory(self, steps: Array) -> Table:
        """The theory at recorded or later steps. Finding it for all at once keeps steps cheap."""
        past = steps <= self.foretold["step"][-1]
        rows = np.searchsorted(self.foretold["step"], steps[past])
        later = self.outlook.table(steps[~past])
        return {name: np.concatenate([self.foretold[name][rows], later[name]]) for name in later}

    def _history(self) -> Table:
        record = self.history.table(self.step, self._row())
        record["wander"] = record["wander"] @ self.axes.T
        record["target"] = record.pop("placed") + record["wander"]
        record["theta"] = record["target"] + record.pop("error") @ self.axes.T
        return record

    def _prediction(self, span: int, history: Table) -> Table:
        """The `target` column follows θ* as far as it has drifted, and `placed` leaves that out."""
        since, drifted = self.outlook.since, bool(history["wander"].any())
        if self._charted and self._charted["step"][-1] == span and not drifted:
            return self._charted
        length = max(span - since, 1)
        ahead = np.append(np.geomspace(1, length, 160), np.linspace(0, length, 100)).round()
        steps = distinct(self.foretold["step"], since + ahead)
        prediction = self._theory(np.union1d(steps, history["step"]) if drifted else steps)
        rows = np.searchsorted(history["step"], prediction["step"], "right") - 1
        prediction["target"] = prediction["placed"] + history["wander"][rows]
        self._charted = prediction
        return prediction

    def _compared(self) -> Table:
        """The history, beside the theory at each of its steps."""
        record = self._history()
        past, now = self._theory(record["step"][:-1]), self.outlook.table(record["step"][-1:])
        theory = {name: np.concatenate([past[name], now[name]]) for name in now}
        return {
            **{name: record[name] for name in ("step", "excess_one_run", "excess_mean")},
            "excess_theory": theory["excess_theory"],
            "excess_small_step": theory["excess_small_step"],
            "theta": record["theta"],
            "target": record["target"],
            "theta_theory": record["target"] + theory["error_theory"],
            "theta_theory_still": theory["placed"] + theory["error_theory"],
            "sd_theory": theory["sd_theory"],
        }

    def _plane(self) -> tuple[Array, Array, Array]:
        """The first two weights' errors, with their predicted mean and covariance."""
        moments, turn = self.outlook.moments(self.step), self.axes[:2, :2]
        covariance = np.diag(moments.variance()[:2])
        covariance[~np.eye(len(turn), dtype=bool)] = moments.covariance()
        if self.outlook.unstable:
            covariance[:] = np.nan
        return turn @ self.u[:2], turn @ moments.mean[:2], turn @ covariance @ turn.T

    def _coverage(self) -> float | None:
        return coverage(*self._plane()) if self.step else None

    def _measured(self) -> Estimate | None:
        return self._average.estimate(self.lam)

    def _working(self) -> WorkedStep | None:
        if self.previous is None:
            return None
        settings, samples, u, v, wander = self.previous
        target = settings.target + self.axes @ wander
        theta = target + self.axes @ u[:, 0]
        draw_inputs = samples.inputs_of_outlier if self._latest_outlier else samples.inputs.at
        z = draw_inputs(self.step - 1)[..., 0] @ self.axes.T
        w = samples.noise.at(self.step - 1)[:, 0].copy()
        w[0] += self._latest_outlier
        update = update_of(settings, theta, self.axes @ v[:, 0], z, z @ target + w)
        return work_out(settings, theta, target, z, w, update)

    def snapshot(self, span: int) -> Picture:
        errors, mean, covariance = self._plane()
        target, theory, measured = self._target(), self.outlook, self._measured()
        history = self._history()
        return Picture(
            history,
            self._prediction(span, history),
            target,
            target[:2, None] + errors,
            target[:2] + mean,
            covariance,
            theory.floor.value,
            theory.small_step.value,
            theory.exact_curve,
            theory.settled,
            self._working(),
            measured.mean if measured else None,
            self._sweep(),
            self._log.seen() if self.settings.plot == "samples" else None,
            self._every_weight() if self.settings.plot == "weights" else None,
        )

    def _every_weight(self) -> EveryWeight:
        target = self._target()
        now = self.outlook.table(np.array([self.step]))
        runs = target[:, None] + self.axes @ self.u[:, :_RUNS_IN_EVERY_WEIGHT]
        return EveryWeight(runs, target + now["error_theory"][0], now["sd_theory"][0])

    def _measurements(self) -> Measurements:
        squares = self.u**2
        excess = float((self.lam @ squares).mean())
        rank = ceil(0.95 * self.settings.runs) - 1
        radius = float(np.partition(squares.sum(axis=0), rank)[rank] ** 0.5)
        return Measurements(self._measured(), self._coverage(), excess, radius)

    def explanations(self) -> dict[str, Explanation]:
        return explanations(self.outlook, self.step, self._measured(), self.settings.judge)

    def report(self) -> Report:
        theory = self.outlook
        found = self._measurements()
        readouts = theory.readouts(self.settings, found)
        verdict = theory.verdict(self.step, found.floor, self.settings.judge)
        return Report(equation(self.settings), readouts, verdict, theory.limits())

    def summary(self) -> dict[str, Any]:
        measured, theory = self._measured(), self.outlook
        best = best_step(theory.model, theory.rule)
        return {
            "excess_measured": measured and measured.mean,
            "excess_stderr": measured and measured.stderr,
            "excess_theory": theory.floor.value,
            "theory_kind": theory.floor.kind,
            "excess_small_step": theory.small_step.value,
            "excess_now": self._row()["excess_mean"],
            "excess_now_theory": theory.moments(self.step).square @ self.lam,
            "step_limit": theory.limit,
            "typical_limit": theory.typical_limit() if theory.unstable else None,
            "mean_limit": theory.limit and limit_for_the_mean(theory.model, theory.rule),
            "coverage": self._coverage(),
            "averaging_from": theory.settled,
            "theta": self._target() + self.axes @ self.u[:, 0],
            "best_step": best,
            "best_excess": best and floor(theory.model, theory.rule, best).value,
            "verdict": theory.verdict(self.step, measured, self.settings.judge).text,
            "cost_now": self.settings.noise_std**2 + self._row()["excess_mean"],
            "cloud_radius": self._measurements().radius,
        }

    def tables(self) -> dict[str, Table]:
        cloud = self._target() + (self.axes @ self.u).T
        tables = {"history": flatten(self._compared()), "cloud": flatten({"theta": cloud})}
        if swept := self._sweep():
            tables |= deepcopy({"sweep": swept.points, "sweep_theory": swept.curve})
        if self.settings.plot == "samples":
            tables["samples"] = self._log.seen().table()
        return tables
