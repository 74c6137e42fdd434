"""Many filters, each learning the same unknown one from an input of its own."""

from dataclasses import replace
from typing import Any

import numpy as np

from sgdviz.engine.averaging import SteadyAverage
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import History, Table
from sgdviz.engine.report import Report, number
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import Estimate
from sgdviz.problems.filters import Truth
from sgdviz.topics.signals.experiment.filtering import Filtering
from sgdviz.topics.signals.generated import Generated
from sgdviz.topics.signals.picture import Line, Picture
from sgdviz.topics.signals.recordings import Clock
from sgdviz.topics.signals.report import identifying
from sgdviz.topics.signals.settings import SignalsSettings
from sgdviz.topics.signals.tape import Tape, Trace
from sgdviz.topics.signals.theory import Reduction, Theory, last_quarter, reduction

_KEPT = 2**15  # samples of the first run's signals
_LARGEST_ERROR = 1e100  # high, since a burst may pass 10²⁰ and still die away
_LONGEST = 100_000  # steps to the natural end
_CURVE_POINTS = 400
_RUNS_DRAWN = 8


def _row(excess: Array) -> dict[str, Any]:
    return {"excess": float(excess.sum()) / len(excess), "runs": excess[:_RUNS_DRAWN]}


class Identifying(Filtering):
    clock = Clock(heard_at=2000)

    def __init__(self, settings: SignalsSettings) -> None:
        super().__init__(settings, settings.runs, _KEPT)
        self.source = Generated(settings)
        self.inputs = Tape(_KEPT)
        self.desired = Tape(_KEPT)
        self._predicted_past = Line(np.empty(0), np.empty(0))
        self.history = History(512)
        self._predict()
        self.history.record(0, _row(self.excess))
        self._pace = float(f"{self.end() / 8:.0e}")

    @property
    def excess(self) -> Array:
        """Each run's, now."""
        return self.truth.excess(self.filters.theta)

    def _predict(self) -> None:
        s = self.settings
        self.truth = Truth(s.unknown_filter(), s.correlation)
        self.theory = Theory(s, self.step, self.filters.theta)
        self.average = SteadyAverage(self.theory.settled, s.runs)
        self.peak = float(self.excess.mean())  # of the learning curve, since the last change

    def apply(self, settings: SignalsSettings) -> None:
        self._keep_predicted_past()
        super().apply(settings)
        self._predict()

    def _keep_predicted_past(self) -> None:
        """A drag makes hundreds of changes, so each old theory leaves only a few points."""
        count = int(np.clip((self.step - self.theory.since) // 8, 2, _CURVE_POINTS))
        past = self._predicted(self.step, count)
        self._predicted_past = Line(
            np.append(past.steps, self.step), np.append(past.values, np.nan)
        )

    def advance(self, steps: int) -> None:
        stop = self.step + steps
        while self.step < stop:
            offset, block = self.source.block(self.settings, self.step)
            wanted = min(stop - self.step, self.source.length - offset)
            samples = block.between(offset, offset + wanted)
            due = self.history.next_due(self.step)
            every = self.history.next_due(due) - due  # later gaps are multiples of this
            truth = replace(self.truth, first=due - self.step - 1, every=every)
            errors, excess = self.filters.adapt(self.update(_LARGEST_ERROR), samples, truth)
            taken = len(errors)
            if taken:
                self.inputs.add(samples.newest()[:taken])
                self.desired.add(samples.desired[0, :taken])
                self.errors.add(errors[:, 0])
                self._record(excess)
                self._average((errors - self.source.noise[offset : offset + taken]) ** 2)
                self.step += taken
            if taken < wanted:
                raise self.diverged(self._cause())

    def _record(self, excess: Array) -> None:
        """Row k of `excess` belongs to the step k + 1 after the present one."""
        due = self.history.next_due(self.step)
        while due <= self.step + len(excess):
            row = _row(excess[due - self.step - 1])
            self.history.record(due, row)
            self.peak = max(self.peak, row["excess"])
            due = self.history.next_due(due)

    def _average(self, squares: Array) -> None:
        """The floor is measured on the errors themselves, less their noise: (zᵀu)² at each step.

        That has the mean uᵀΣu only if z is independent of u, which is just what is in question.
        """
        if self.average.settled is not None:
            counted = squares[max(self.average.settled - self.step, 0) :]
            # Added in order, so that the total does not depend on how the steps were grouped.
            self.average.totals = (
                np.vstack([self.average.totals, counted]).cumsum(axis=0)[-1].copy()
            )
            self.average.count += len(counted)

    def _cause(self) -> str:
        limit = self.theory.limit
        if limit is None:
            return "The step size is too large."
        if self.settings.step_size < limit and not self.settings.independent:
            return (
                f"Independent vectors would be stable up to η = {number(limit)}, but the vectors "
                "of a delay line are not independent."
            )
        return f"Even independent vectors would be stable only up to η = {number(limit)}."

    def end(self) -> int:
        theory = self.theory
        if theory.settled is None:
            return theory.since + 2000
        settling = theory.settled - theory.since
        return theory.since + int(np.clip(settling + np.clip(settling, 500, 2000), 1000, _LONGEST))

    def pace(self) -> float:
        return self._pace

    def traces(self) -> tuple[Trace, Trace]:
        return self.inputs.trace, self.desired.trace

    def measurement(self) -> identifying.Measurement:
        theory = self.theory
        now = Estimate.of(self.excess)
        steady = now if theory.falls_for_ever and self.step else self.average.estimate()
        return identifying.Measurement(self.step, now, steady, self.peak, self._reduction())

    def _reduction(self) -> Reduction:
        start = max(last_quarter(self.step), self.step - _KEPT)
        before = self.desired.trace.between(start, self.step)
        return reduction(start, before, self.errors.trace.between(start, self.step))

    def _predicted(self, until: int, count: int) -> Line:
        """The theory's curve from step 0, with more points where it falls fast."""
        theory = self.theory
        ages = (until - theory.since) * np.linspace(0, 1, count) ** 2
        steps = theory.since + np.unique(ages.round())
        past = self._predicted_past
        return Line(np.append(past.steps, steps), np.append(past.values, theory.excess(steps)))

    def snapshot(self, span: int) -> Picture:
        s = self.settings
        history = self.history.table(self.step, _row(self.excess))
        input, desired = self.traces()
        if self.step < self.clock.window:
            offset, block = self.source.block(s, self.step)
            ahead = block.between(offset, self.clock.window)
            input = Trace(0, (*input.pieces, ahead.newest()))
            desired = Trace(0, (*desired.pieces, ahead.desired[0]))
        power = float(self.truth.excess(np.zeros((1, s.taps)))[0]) + s.noise_std**2
        return Picture(
            self.clock,
            None,
            "",
            ("input", "unknown filter"),
            False,
            input,
            desired,
            self.errors.trace,
            2.5,
            3.5 * float(np.sqrt(power)) or 1.0,
            self.filters.theta[0].copy(),
            self.truth.target.copy(),
            "unknown filter θ*",
            Line(history["step"], history["excess"]),
            theory=self._predicted(max(span, self.step), _CURVE_POINTS),
            floor=self.theory.floor,
            single_runs=history["runs"],
        )

    def report(self) -> Report:
        return identifying.report(self.theory, self.measurement(), self.ready())

    def explanations(self) -> dict[str, Explanation]:
        return identifying.explanations(self.theory, self.measurement())

    def summary(self) -> dict[str, Any]:
        measured = self.measurement()
        steady = measured.steady
        return {
            "weights": self.filters.theta[0].copy(),
            "wiener": self.truth.target.copy(),
            "excess_measured": steady.mean if steady else None,
            "excess_stderr": steady.stderr if steady else None,
            "excess_theory": self.theory.level(self.step),
            "eigenvalue_spread": self.theory.spread,
            "reduction_db": measured.reduction.db,
            "excess_now": measured.now.mean,
            "weight_error": np.linalg.norm(self.filters.theta[0] - self.truth.target),
            "excess_peak": self.peak,
            "settled_at": self.theory.settled,
            "slowest_steps": self.theory.slowest,
            "step_limit": self.theory.limit,
        }

    def tables(self) -> dict[str, Table]:
        history = self.history.table(self.step, _row(self.excess))
        steps = history["step"]
        past = self._predicted_past
        predicted = self.theory.excess(np.maximum(steps, self.theory.since))
        if len(past.steps):
            earlier = np.exp(np.interp(steps, past.steps, np.log(past.values)))
            predicted = np.where(steps < self.theory.since, earlier, predicted)
        return {
            "learning": {"step": steps, "excess": history["excess"], "excess_theory": predicted},
            "weights": self.weights_table(self.truth.target.copy()),
            "signals": self.signals_table(),
        }
