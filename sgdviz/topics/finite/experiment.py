"""Three ways to minimise the same cost, from the same start, in many runs at once."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.history import History, Table, flatten
from sgdviz.engine.report import Report, Verdict
from sgdviz.engine.streams import Stream
from sgdviz.engine.study import Study, study
from sgdviz.maths.arrays import Array
from sgdviz.maths.finite import batch_constant, hovering, lms_step, stream_square
from sgdviz.maths.linear import small_step_floor
from sgdviz.maths.rules import LMS
from sgdviz.maths.statistics import Estimate
from sgdviz.problems.linear import FAR, Samples, blown_up
from sgdviz.topics.finite import sweep
from sgdviz.topics.finite.outlook import NAMES, Outlook
from sgdviz.topics.finite.readouts import JUDGED, equation, readouts
from sgdviz.topics.finite.sets import TrainingSets, draw_sets
from sgdviz.topics.finite.settings import FiniteSettings

METHODS = DESCENT, RECYCLED, STREAM = range(3)
LONGEST_END, MOST_DOTS = 40_000, 500
SMALL_STEP = 1.25  # small-step ellipses are drawn while the exact floor is within this factor


@dataclass(frozen=True)
class Picture:
    """Points and matrices are in the user's coordinates, and of the first two weights only."""

    history: Table
    minimiser: Array  # θ̂ of the first run's training set
    curvature: Array  # R
    sample_curvature: Array  # R̂ of that set
    clouds: Array  # (methods, weights, runs)
    hovering: dict[str, Array]  # small-step covariances: `recycled` about θ̂, `stream` about θ*
    scatter: Array | None  # the covariance of θ̂ over training sets
    reach: float  # how far SGD strays from where it hovers
    floor: float | None  # of reused SGD, as measured at this n
    sweeps: dict[str, Table]
    sweep_note: str


class Finite(Experiment[FiniteSettings, Picture]):
    def __init__(self, settings: FiniteSettings) -> None:
        super().__init__(settings)
        s, model, error = settings, settings.model(), settings.start_error()
        self.axes, self.lam = s.axes(), model.lam
        self.drawing: Study[TrainingSets] = Study(
            partial(draw_sets, model, s.samples, s.runs, error, s.seed, s.draw)
        )
        for _ in range(5):  # enough to finish sets of an everyday size
            self.drawing.advance()
        self.fresh = Samples(model, s.runs, s.seed)
        self.picks: Stream | None = None
        self.u = np.tile(error[:, None], (len(METHODS), 1, s.runs))  # θ − θ*, along R's axes
        self.square = error**2  # E[u²] on the fresh stream, exactly
        self.scale = max(1.0, float(self.lam @ error**2), s.noise_std**2)
        self.apply(settings)
        self.history = History(512)
        self.history.record(0, self._row())

    def apply(self, settings: FiniteSettings) -> None:
        self.settings = settings
        if not self.square.max() < 1e100:  # an overflowed forecast starts again from the runs
            self.square = (self.u[STREAM] ** 2).mean(axis=1)
        self.outlook = Outlook(settings, self.drawing, self.step, self.u[DESCENT], self.square)
        self.totals = np.zeros((len(METHODS), settings.runs))  # excess, summed once settled

    def ready(self) -> bool:
        return self.drawing.done

    def advance(self, steps: int) -> None:
        s, outlook, sets = self.settings, self.outlook, self.drawing.finish()
        self.picks = self.picks or sets.picks(s.seed)
        counted = {RECYCLED: outlook.settled, STREAM: outlook.stream_settled}
        for t in range(self.step, self.step + steps):
            eta, (descent, recycled, stream) = outlook.step_size(t), self.u
            u = np.empty_like(self.u)
            u[DESCENT] = descent - eta * sets.costs.gradient(descent)
            u[RECYCLED] = lms_step(recycled, *sets.take(self.picks.at(t)), eta)
            u[STREAM] = lms_step(stream, self.fresh.inputs.at(t)[0], self.fresh.noise.at(t)[0], eta)
            excess = self.lam @ (u * u)
            if not excess.max() < FAR * self.scale:
                for name, values in zip(NAMES, excess, strict=True):
                    if blown_up(values, self.scale):
                        raise Diverged(outlook.why_diverged(name))
            self.u, self.step = u, t + 1
            self.square = stream_square(self.square, self.lam, s.noise_std, eta)
            for method, settled in counted.items():
                if settled is not None and t >= settled:
                    self.totals[method] += excess[method]
            if self.history.due(self.step):
                self.history.record(self.step, self._row())

    def end(self) -> int:
        outlook = self.outlook
        wait = outlook.stream_wait or 0
        if outlook.settled is not None and outlook.settled - outlook.since < LONGEST_END:
            wait = outlook.settled - outlook.since
        least = 4000 if self.settings.decay else 1200
        return outlook.since + min(max(least, wait * 3 // 2), LONGEST_END * 3 // 2)

    def _sweeps(self) -> dict[str, Study[sweep.Points]]:
        s, model = self.settings, self.settings.model()
        if not (s.sweep and s.noise_std):
            return {}
        wanted = {"batch": study(sweep.batch_sweep, model, s.seed, s.draw)}
        if not self._sweep_note():
            wanted["recycled"] = study(sweep.recycled_sweep, model, s.step_size, s.seed, s.draw)
        return wanted

    def _sweep_note(self) -> str:
        """Why reused SGD is left out of the sweep, if it is."""
        s = self.settings
        if not s.noise_std:
            return "no noise, so no floor"
        if s.decay:
            return "with decay, reuse\nends at the best fit"
        if self.outlook.bursty():
            return "η is too large\nto measure SGD"
        return "" if sweep.affordable(s.model(), s.step_size) else "SGD is too\nslow to sweep"

    def studies(self) -> Sequence[Study[Any]]:
        return self.drawing, *self._sweeps().values()

    def _sweep_tables(self) -> dict[str, Table]:
        s, sweeps = self.settings, self._sweeps()
        eta = None if s.decay else s.step_size
        return {
            "laws": sweep.laws(s.model(), eta, max(sweep.LARGEST, s.samples)),
            **{
                f"{name}_sweep": sweep.as_table(sweeps[name].latest if name in sweeps else None)
                for name in ("batch", "recycled")
            },
        }

    def _theory(self) -> dict[str, float | None]:
        """A decaying step has no floor, so its prediction is for the present step."""
        batch, stream = self.outlook.batch.value, self.outlook.step_floor
        if self.settings.decay:
            stream = float(self.lam @ self.square)
        both = None if batch is None or stream is None else batch + stream
        return {"batch": batch, "recycled": both, "stream": stream}

    def _now(self, method: int) -> Estimate:
        return Estimate.of(self.lam @ self.u[method] ** 2)

    def _measured(self) -> dict[str, Estimate | None]:
        def average(method: int, settled: int | None) -> Estimate | None:
            if self.settings.decay:
                return self._now(method)
            if settled is None or self.step <= settled:
                return None
            return Estimate.of(self.totals[method] / (self.step - settled))

        fits = self.drawing.finish().costs.minimiser if self.ready() else None
        return {
            "batch": None if fits is None else Estimate.of(self.lam @ fits**2),
            "recycled": average(RECYCLED, self.outlook.settled),
            "stream": average(STREAM, self.outlook.stream_settled),
        }

    def _weights(self, u: Array) -> Array:
        return np.array(self.settings.target)[:, None] + self.axes @ u

    def _row(self) -> dict[str, Any]:
        excess, first = (self.lam @ self.u**2).mean(axis=1), self._weights(self.u[..., :1])[..., 0]
        return {
            "step_size": self.outlook.step_size(self.step),
            "descent_evaluations": self.step * self.settings.samples,
            **{f"{name}_excess": value for name, value in zip(NAMES, excess, strict=True)},
            **{f"{name}_theory": value or np.nan for name, value in self._theory().items()},
            **{f"{name}_theta": theta for name, theta in zip(NAMES, first, strict=True)},
        }

    def _in_plane(self, matrix: Array) -> Array:
        return self.axes[:2] @ matrix @ self.axes[:2].T

    def _hovering(self, sets: TrainingSets) -> dict[str, Array]:
        s, floor = self.settings, self.outlook.step_floor
        eta = self.outlook.step_size(self.step)
        if s.decay:  # the runs may lag far behind a shrinking step
            floor = float(self.lam @ self.square)
        if not floor or floor > SMALL_STEP * eta * s.noise_std**2 * self.lam.sum():
            return {}
        return {
            "recycled": eta * self._in_plane(hovering(sets.z, sets.w, sets.costs)),
            "stream": eta * self._in_plane(s.noise_std**2 * np.eye(len(self.lam))),
        }

    def snapshot(self, span: int) -> Picture:
        s, sets, batch = self.settings, self.drawing.latest, self.outlook.batch.value
        floor = self._measured()["recycled"]
        eta = self.outlook.step_size(self.outlook.since + span // 4)
        assert sets is not None
        return Picture(
            self.history.table(self.step, self._row()),
            self._weights(sets.costs.minimiser[:, :1])[:2, 0],
            self._in_plane(np.diag(self.lam)),
            self._in_plane(sets.costs.curvature[..., 0]),
            self._weights(self.u[..., :MOST_DOTS])[:, :2],
            self._hovering(sets),
            self._in_plane(np.diag(batch / len(self.lam) / self.lam)) if batch else None,
            3.2 * s.noise_std * np.sqrt(min(eta, 1 / self.lam.sum())),
            floor.mean if floor and batch and not s.decay else None,
            self._sweep_tables() if s.sweep else {},
            self._sweep_note(),
        )

    def _verdict(self) -> Verdict:
        subject = self.settings.judge
        measure, law, _ = JUDGED[subject]
        measured, predicted = self._measured()[measure], self._theory()[law]
        return self.outlook.verdict(subject, self.step, measured, predicted)

    def report(self) -> Report:
        s, measured = self.settings, self._measured()
        for name, method in (("recycled", RECYCLED), ("stream", STREAM)):
            if measured[name] is None or not self.step:  # no floor yet, so no error bar
                measured[name] = replace(self._now(method), stderr=None)
        measured["descent"] = self._now(DESCENT)
        shown = readouts(s, self.outlook, self.step, measured, self._theory())
        return Report(equation(s), shown, self._verdict(), self.outlook.limits())

    def summary(self) -> dict[str, Any]:
        s, theory, values = self.settings, self._theory(), dict[str, Any]()
        for name, found in self._measured().items():
            values[f"{name}_excess_theory"] = theory[name]
            values[f"{name}_excess_measured"] = found and found.mean
            values[f"{name}_excess_stderr"] = found and found.stderr
        batch, eta = theory["batch"], self.outlook.step_size(self.step)
        small = small_step_floor(s.model(), LMS, eta).value or 0.0
        return values | {
            "batch_excess_c_over_n": batch_constant(s.model()) / s.samples,
            "recycled_excess_small_step": None if batch is None else batch + small,
            **{f"{name}_excess_now": self._now(i).mean for i, name in enumerate(NAMES)},
            "descent_evaluations": self.step * s.samples,
            "step_size_now": eta,
            "step_limit": self.outlook.limit,
            "averaging_from": self.outlook.settled,
            "verdict": self._verdict().text,
        }

    def tables(self) -> dict[str, Table]:
        sets, target = self.drawing.latest, np.array(self.settings.target)
        assert sets is not None
        z = sets.z[0] @ self.axes.T
        clouds = zip(NAMES, self._weights(self.u), strict=True)
        return {
            "history": flatten(self.history.table(self.step, self._row())),
            "cloud": flatten({f"{name}_theta": cloud.T for name, cloud in clouds}),
            "training_set": flatten({"z": z, "y": z @ target + sets.w[0]}),
            **deepcopy(self._sweep_tables()),
        }
