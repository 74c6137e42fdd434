"""Three ways to minimise the same cost, from the same start, in many runs at once."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from sgdviz.engine.averaging import SteadyAverage
from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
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
from sgdviz.topics.finite.report import JUDGED, equation, readouts, work_readouts
from sgdviz.topics.finite.report.explanations import explanations
from sgdviz.topics.finite.report.verdict import give_verdict
from sgdviz.topics.finite.sets import TrainingSets, draw_sets
from sgdviz.topics.finite.settings import FiniteSettings
from sgdviz.topics.finite.theory import NAMES, Theory

METHODS = DESCENT, RECYCLED, STREAM = range(3)
LONGEST_END, MOST_DOTS = 40_000, 500
SMALL_STEP = 1.25  # small-step ellipses are drawn while the exact floor is within this factor


@dataclass(frozen=True)
class Fits:
    """The training set on show, and the best fits of many. All the weights are here."""

    z: Array  # (n, weights)
    y: Array
    best: Array  # (weights, sets): θ̂ of the set on show, and then of others
    lowest_cost: float  # ĝ(θ̂) of the set on show
    deviation: Array | None  # the predicted standard deviation of each weight of θ̂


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
    fits: Fits | None = None
    work: dict[str, int | None] = field(default_factory=dict)  # gradients taken to reach the goal


class Finite(Experiment[FiniteSettings, Picture]):
    def __init__(self, settings: FiniteSettings) -> None:
        super().__init__(settings)
        s = settings
        model = s.model()
        error = s.start_error()
        self.axes = s.axes()
        self.lam = model.lam
        self.drawing: Study[TrainingSets] = Study(
            partial(draw_sets, model, s.samples, s.runs, error, s.seed, s.draw)
        )
        for _ in range(5):  # enough to finish sets of an everyday size
            self.drawing.advance()
        self.fresh = Samples(model, s.runs, s.seed)
        self.picks: Stream | None = None
        self._best_fits: Estimate | None = None  # their excess, which no step changes
        self.u = np.tile(error[:, None], (len(METHODS), 1, s.runs))  # θ − θ*, along R's axes
        self.square = error**2  # E[u²] on the fresh stream, exactly
        self.scale = max(1.0, float(self.lam @ error**2), s.noise_std**2)
        self._descent_went_its_own_way = False
        self.apply(settings)
        self.history = History(512)
        self.history.record(0, self._row())

    def apply(self, settings: FiniteSettings) -> None:
        if self.step and self.settings.descent_step:
            self._descent_went_its_own_way = True
        self.settings = settings
        if not self.square.max() < 1e100:  # an overflowed forecast starts again from the runs
            self.square = (self.u[STREAM] ** 2).mean(axis=1)
        # Descent is the mean path of reused SGD, for as long as the two have had the same step.
        mean_path = self.u[RECYCLED if self._descent_went_its_own_way else DESCENT]
        self.theory = Theory(settings, self.drawing, self.step, mean_path, self.square)
        self._recycled_average = SteadyAverage(None, settings.runs)
        self._stream_average = SteadyAverage(self.theory.stream_settled, settings.runs)

    @property
    def outlook(self) -> Theory:
        """Another name for `theory`."""
        return self.theory

    @property
    def totals(self) -> Array:
        """Each method's excess in each run, summed since it settled. Descent's is not summed."""
        nothing = np.zeros(self.settings.runs)
        return np.array([nothing, self._recycled_average.totals, self._stream_average.totals])

    def ready(self) -> bool:
        return self.drawing.done

    def advance(self, steps: int) -> None:
        s = self.settings
        sets = self.drawing.finish()
        self.picks = self.picks or sets.picks(s.seed)
        self._recycled_average.settled = self.theory.settled  # known once the sets are drawn
        for t in range(self.step, self.step + steps):
            eta = self.theory.step_size(t)
            descent, recycled, stream = self.u
            u = np.empty_like(self.u)
            u[DESCENT] = descent - (s.descent_step or eta) * sets.costs.gradient(descent)
            u[RECYCLED] = lms_step(recycled, *sets.take(self.picks.at(t)), eta)
            u[STREAM] = lms_step(stream, self.fresh.inputs.at(t)[0], self.fresh.noise.at(t)[0], eta)
            excess = self.lam @ (u * u)
            if not excess.max() < FAR * self.scale:
                for name, values in zip(NAMES, excess, strict=True):
                    if blown_up(values, self.scale):
                        raise Diverged(self.theory.why_diverged(name))
            self.u = u
            self.step = t + 1
            self.square = stream_square(self.square, self.lam, s.noise_std, eta)
            self._recycled_average.add(t, excess[RECYCLED])
            self._stream_average.add(t, excess[STREAM])
            if self.history.due(self.step):
                self.history.record(self.step, self._row())

    def step_size_matters(self) -> bool:
        return self.settings.descent_step < self.theory.descent_limit()

    def end(self) -> int:
        theory = self.theory
        wait = theory.stream_wait or 0
        if theory.settled is not None and theory.settled - theory.since < LONGEST_END:
            wait = theory.settled - theory.since
        least = 4000 if self.settings.decay else 1200
        return theory.since + min(max(least, wait * 3 // 2), LONGEST_END * 3 // 2)

    def _sweeps(self) -> dict[str, Study[sweep.Points]]:
        s = self.settings
        model = s.model()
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
        if self.theory.bursty():
            return "η is too large\nto measure SGD"
        return "" if sweep.affordable(s.model(), s.step_size) else "SGD is too\nslow to sweep"

    def studies(self) -> Sequence[Study[Any]]:
        return self.drawing, *self._sweeps().values()

    def _sweep_tables(self) -> dict[str, Table]:
        s = self.settings
        eta = None if s.decay else s.step_size
        tables = {"laws": sweep.laws(s.model(), eta, max(sweep.LARGEST, s.samples))}
        sweeps = self._sweeps()
        for name in ("batch", "recycled"):
            points = sweeps[name].latest if name in sweeps else None
            tables[f"{name}_sweep"] = sweep.as_table(points)
        return tables

    def _predicted(self) -> dict[str, float | None]:
        """A decaying step has no floor, so its prediction is for the present step."""
        batch = self.theory.batch.value
        stream = float(self.lam @ self.square) if self.settings.decay else self.theory.step_floor
        both = None if batch is None or stream is None else batch + stream
        return {"batch": batch, "recycled": both, "stream": stream}

    def _now(self, method: int) -> Estimate:
        return Estimate.of(self.lam @ self.u[method] ** 2)

    def _mean_now(self, method: int) -> float:
        return float((self.lam @ self.u[method] ** 2).mean())

    def _measured(self) -> dict[str, Estimate | None]:
        if self._best_fits is None and self.ready():
            self._best_fits = Estimate.of(self.lam @ self.drawing.finish().costs.minimiser ** 2)
        batch = self._best_fits
        if self.settings.decay:
            return {"batch": batch, "recycled": self._now(RECYCLED), "stream": self._now(STREAM)}
        recycled = self._recycled_average.estimate()
        return {"batch": batch, "recycled": recycled, "stream": self._stream_average.estimate()}

    def _work(self) -> dict[str, int | None]:
        """The gradients that each method took to bring the mean excess to the goal, if any."""
        s = self.settings
        if not s.goal:
            return {}
        history = self.history.table(self.step, self._row())
        work: dict[str, int | None] = {}
        for method, gradients_a_step in (("descent", s.samples), ("recycled", 1)):
            steps = history["step"][history[f"{method}_excess"] <= s.goal]
            work[method] = int(steps[0]) * gradients_a_step if len(steps) else None
        return work

    def _weights(self, u: Array) -> Array:
        return np.array(self.settings.target)[:, None] + self.axes @ u

    def _row(self) -> dict[str, Any]:
        excess = (self.lam @ self.u**2).mean(axis=1)
        first_run = self._weights(self.u[..., :1])[..., 0]
        return {
            "step_size": self.theory.step_size(self.step),
            "descent_evaluations": self.step * self.settings.samples,
            **{f"{name}_excess": value for name, value in zip(NAMES, excess, strict=True)},
            **{f"{name}_theory": value or np.nan for name, value in self._predicted().items()},
            **{f"{name}_theta": theta for name, theta in zip(NAMES, first_run, strict=True)},
        }

    def _in_plane(self, matrix: Array) -> Array:
        return self.axes[:2] @ matrix @ self.axes[:2].T

    def _hovering(self, sets: TrainingSets) -> dict[str, Array]:
        s = self.settings
        floor = self.theory.step_floor
        eta = self.theory.step_size(self.step)
        if s.decay:  # the runs may lag far behind a shrinking step
            floor = float(self.lam @ self.square)
        if not floor or floor > SMALL_STEP * eta * s.noise_std**2 * self.lam.sum():
            return {}
        return {
            "recycled": eta * self._in_plane(hovering(sets.z, sets.w, sets.costs)),
            "stream": eta * self._in_plane(s.noise_std**2 * np.eye(len(self.lam))),
        }

    def _sets_so_far(self) -> TrainingSets:
        assert self.drawing.latest is not None
        return self.drawing.latest

    def _training_set(self) -> tuple[Array, Array]:
        """z and y of the first run."""
        sets = self._sets_so_far()
        z = sets.z[0] @ self.axes.T
        return z, z @ np.array(self.settings.target) + sets.w[0]

    def _fit_variances(self) -> Array | None:
        """Of θ̂ over training sets, along R's axes. Each adds the same to the data floor."""
        batch = self.theory.batch.value
        return batch / len(self.lam) / self.lam if batch else None

    def _fits(self) -> Fits:
        z, y = self._training_set()
        best = self._weights(self._sets_so_far().costs.minimiser[:, :MOST_DOTS])
        lowest_cost = float(((y - z @ best[:, 0]) ** 2).mean())
        variances = self._fit_variances()
        deviation = None if variances is None else np.sqrt(self.axes**2 @ variances)
        return Fits(z, y, best, lowest_cost, deviation)

    def snapshot(self, span: int) -> Picture:
        s = self.settings
        sets = self._sets_so_far()
        floors = self._recycled_average.means()
        has_floor = self.theory.batch.value and not s.decay
        variances = self._fit_variances()
        eta = self.theory.step_size(self.theory.since + span // 4)
        return Picture(
            history=self.history.table(self.step, self._row()),
            minimiser=self._weights(sets.costs.minimiser[:, :1])[:2, 0],
            curvature=self._in_plane(np.diag(self.lam)),
            sample_curvature=self._in_plane(sets.costs.curvature[..., 0]),
            clouds=self._weights(self.u[..., :MOST_DOTS])[:, :2],
            hovering=self._hovering(sets),
            scatter=None if variances is None else self._in_plane(np.diag(variances)),
            reach=3.2 * s.noise_std * np.sqrt(min(eta, 1 / self.lam.sum())),
            floor=float(floors.mean()) if floors is not None and has_floor else None,
            sweeps=self._sweep_tables() if s.sweep else {},
            sweep_note=self._sweep_note(),
            fits=self._fits() if s.main_plot != "runs" or len(self.lam) == 1 else None,
            work=self._work(),
        )

    def _verdict(self, measured: dict[str, Estimate | None]) -> Verdict:
        subject = self.settings.judge
        method, law, _ = JUDGED[subject]
        predicted = self._predicted()[law]
        return give_verdict(self.theory, subject, self.step, measured[method], predicted)

    def report(self) -> Report:
        s = self.settings
        measured = self._measured()
        verdict = self._verdict(measured)
        for name, method in (("recycled", RECYCLED), ("stream", STREAM)):
            if measured[name] is None or not self.step:  # no floor yet, so no error bar
                measured[name] = Estimate(self._mean_now(method), None, s.runs)
        measured["descent"] = Estimate(self._mean_now(DESCENT), None, s.runs)
        shown = readouts(s, self.theory, self.step, measured, self._predicted())
        if s.goal:
            shown = (*shown[:2], *work_readouts(self._work()))
        return Report(equation(s), shown, verdict, self.theory.limits())

    def explanations(self) -> dict[str, Explanation]:
        measured = self._measured()
        predicted, verdict = self._predicted(), self._verdict(measured)
        return explanations(self.theory, self.step, measured, predicted, verdict, self.square)

    def summary(self) -> dict[str, Any]:
        s = self.settings
        predicted = self._predicted()
        values: dict[str, Any] = {}
        for name, found in self._measured().items():
            values[f"{name}_excess_theory"] = predicted[name]
            values[f"{name}_excess_measured"] = found and found.mean
            values[f"{name}_excess_stderr"] = found and found.stderr
        batch = predicted["batch"]
        eta = self.theory.step_size(self.step)
        small = small_step_floor(s.model(), LMS, eta).value or 0.0
        work = self._work()
        return values | {
            "batch_excess_c_over_n": batch_constant(s.model()) / s.samples,
            "recycled_excess_small_step": None if batch is None else batch + small,
            **{f"{name}_excess_now": self._mean_now(i) for i, name in enumerate(NAMES)},
            "descent_evaluations": self.step * s.samples,
            "step_size_now": eta,
            "step_limit": self.theory.limit,
            "averaging_from": self.theory.settled,
            "verdict": self._verdict(self._measured()).text,
            "best_fit": self._fits().best[:, 0],
            "descent_theta": self._row()["descent_theta"],
            "descent_work": work.get("descent"),
            "recycled_work": work.get("recycled"),
        }

    def tables(self) -> dict[str, Table]:
        z, y = self._training_set()
        clouds = zip(NAMES, self._weights(self.u), strict=True)
        return {
            "history": flatten(self.history.table(self.step, self._row())),
            "cloud": flatten({f"{name}_theta": cloud.T for name, cloud in clouds}),
            "training_set": flatten({"z": z, "y": y}),
            **deepcopy(self._sweep_tables()),
        }
