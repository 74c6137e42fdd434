"""The tracked method and the naive plug-in, in many runs, on the same samples."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sgdviz.engine.averaging import SteadyAverage
from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import History, Table, flatten
from sgdviz.engine.report import Report, Verdict
from sgdviz.engine.study import Study, study
from sgdviz.maths.arrays import Array
from sgdviz.maths.composite import PROBLEMS, Portfolio, ScalarProblem
from sgdviz.maths.composite_bias import relative
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.composite import sweep
from sgdviz.topics.composite.ensemble import Ensemble
from sgdviz.topics.composite.report import equation, readouts
from sgdviz.topics.composite.report.explanations import explanations
from sgdviz.topics.composite.report.verdict import give_verdict
from sgdviz.topics.composite.settings import CompositeSettings
from sgdviz.topics.composite.theory import NAIVE, TRACKED, Theory

METHODS = ("tracked", "naive")
LONGEST_WAIT, BLOWN_UP = 100_000, 1e9
HELD = 0.9  # the share of the runs whose A and B lie between `tracker_low` and `tracker_high`


@dataclass(frozen=True)
class Picture:
    history: Table
    optimum: Array
    clouds: Array  # (weights, methods, runs)
    rests: tuple[Array | None, ...]  # the predicted resting point of each method
    landscape: Table  # with one weight: the true and the naive cost along θ
    curvature: Array | None  # with two: the true cost is a bowl
    landmarks: Array  # E h at the start, at θ* and where the runs are heading
    bias: float | None  # as measured, once settled
    predicted: Table  # the bias against γ
    swept: Table


@cache
def _landscape(name: str) -> Table:
    problem = PROBLEMS[name]
    if not isinstance(problem, ScalarProblem):
        return {}
    far = np.geomspace(3.1, 130, 40)
    theta = np.concatenate([-far[::-1], np.linspace(-3, 3, 301), far])
    theta = theta[theta > problem.least + 0.01][None]
    return {"theta": theta[0], "cost": problem.cost(theta), "naive_cost": problem.naive_cost(theta)}


class Composite(Experiment[CompositeSettings, Picture]):
    def __init__(self, settings: CompositeSettings) -> None:
        super().__init__(settings)
        s = settings
        self.runs = Ensemble(s.problem, s.start, len(METHODS), s.runs, s.seed, "samples")
        self.apply(settings)
        self.history = History(512)
        self.history.record(0, self._row())

    def apply(self, settings: CompositeSettings) -> None:
        self.settings = settings
        self.theory = Theory(settings, self.step, self.runs.theta)
        shape = (len(settings.start), settings.runs)
        self._averages = [SteadyAverage(settled, shape) for settled in self.theory.settled]

    @property
    def outlook(self) -> Theory:
        """Another name for `theory`."""
        return self.theory

    @property
    def totals(self) -> Array:
        """θ (weights, methods, runs), summed since the transient died."""
        return np.stack([average.totals for average in self._averages], axis=1)

    def advance(self, steps: int) -> None:
        s = self.settings
        runs = self.runs
        least = max(s.model().least, -BLOWN_UP)
        gamma = np.array([[s.averaging], [1.0]])  # a row for each method
        lagged = np.array([[s.lagged], [False]])
        for t in range(self.step, self.step + steps):
            theta, tracked = runs.next(t, s.step_size, gamma, lagged)
            if not least < theta.min() <= theta.max() < BLOWN_UP:
                is_sound = (theta > least) & (theta < BLOWN_UP)
                method = NAIVE if is_sound[:, TRACKED].all() else TRACKED
                raise Diverged(self.theory.why_diverged(method, theta[:, method]))
            runs.theta = theta
            runs.tracked = tracked
            self.step = t + 1
            for method, average in enumerate(self._averages):
                average.add(t, theta[:, method])
            if self.history.due(self.step):
                self.history.record(self.step, self._row())

    def end(self) -> int:
        since = self.theory.since
        wait = max(settled or since for settled in self.theory.settled) - since
        return since + max(2000, min(wait, LONGEST_WAIT) * 3 // 2)

    def _sweeps(self) -> tuple[Study[Table], ...]:
        s = self.settings
        if not s.sweep:
            return ()
        return study(sweep.predict, s.problem), study(sweep.measure, s.problem, s.seed)

    def studies(self) -> Sequence[Study[Any]]:
        return self._sweeps()

    def _sweep_tables(self) -> tuple[Table, Table]:
        predicted = swept = None
        if self.settings.sweep:
            predicting, measuring = self._sweeps()
            predicted, swept = predicting.latest, measuring.latest
        nothing = {name: np.empty(0) for name in ("averaging", *sweep.ORDERS)}
        return predicted or nothing, swept or sweep.blank(self.settings.problem)

    def _excess(self, theta: Array) -> Array:
        problem = self.settings.model()
        return problem.cost(theta) - problem.lowest_cost

    def _row(self) -> dict[str, Any]:
        theta = self.runs.theta
        rest = self.theory.rests[TRACKED].theta
        means = theta.mean(axis=2)
        trackers = self.runs.tracked[:, TRACKED]
        expected = self.settings.model().expected(theta[:, TRACKED])
        ranked = np.sort(trackers)
        outside = int(self.settings.runs * (1 - HELD) / 2 + 1e-9)  # runs on each side of the band
        return {
            **{f"{name}_theta": mean for name, mean in zip(METHODS, means.T, strict=True)},
            **{f"{name}_excess": e for name, e in zip(METHODS, self._excess(means), strict=True)},
            "tracked_excess_per_run": self._excess(theta[:, TRACKED]).mean(),
            "excess_theory": np.nan if rest is None else self._excess(rest),
            "tracker": trackers[:, 0],
            "expected": expected[:, 0],
            "tracker_mean": trackers.mean(axis=1),
            "tracker_low": ranked[:, outside],
            "tracker_high": ranked[:, -1 - outside],
            "expected_mean": expected.mean(axis=1),
        }

    def _theta(self, method: int) -> Array:
        """Each run's average since it settled, or until then its present value."""
        averages = self._averages[method].means()
        return self.runs.theta[:, method] if averages is None else averages

    def _bias(self) -> Estimate:
        return Estimate.of(relative(self.settings.model(), self._theta(TRACKED)))

    def _settled_bias(self) -> float | None:
        return self._bias().mean if self._averages[TRACKED].count else None

    def _tracking_error(self) -> float:
        """The root mean square, over the runs, of A − E h₁."""
        expected = self.settings.model().expected(self.runs.theta[:, TRACKED])
        return float(np.sqrt(((self.runs.tracked[0, TRACKED] - expected[0]) ** 2).mean()))

    def _verdict(self) -> Verdict:
        return give_verdict(self.theory, self.step, self._theta(TRACKED))

    def snapshot(self, span: int) -> Picture:
        s = self.settings
        problem = s.model()
        rest = self.theory.rests[TRACKED].theta
        heading = problem.optimum * (1 + s.step_size * span / 2) if rest is None else rest
        return Picture(
            self.history.table(self.step, self._row()),
            problem.optimum,
            self.runs.theta.copy(),
            tuple(rest.theta for rest in self.theory.rests),
            _landscape(s.problem),
            np.diag(problem.VARIANCE) if isinstance(problem, Portfolio) else None,
            problem.expected(np.column_stack([s.start, problem.optimum, heading])),
            self._settled_bias(),
            *self._sweep_tables(),
        )

    def report(self) -> Report:
        means = [self._theta(method).mean(axis=1) for method in (TRACKED, NAIVE)]
        shown = readouts(self.theory, means[TRACKED], means[NAIVE], self._settled_bias())
        return Report(equation(self.settings), shown, self._verdict())

    def explanations(self) -> dict[str, Explanation]:
        return explanations(self.theory, self.step, self._theta(TRACKED), self._verdict())

    def summary(self) -> dict[str, Any]:
        theta = self._theta(TRACKED)
        bias = self._bias()
        rests = self.theory.rests
        settled = self._averages[TRACKED].count > 0
        now = self.runs.theta
        return {
            "theta_mean": theta.mean(axis=1),
            "theta_stderr": [Estimate.of(weight).stderr for weight in theta],
            "theta_optimal": self.settings.model().optimum,
            "theta_theory": rests[TRACKED].theta,
            "naive_theta_mean": self._theta(NAIVE).mean(axis=1),
            "naive_theta_theory": rests[NAIVE].theta,
            "bias_measured": bias.mean if settled else None,
            "bias_stderr": bias.stderr if settled else None,
            "bias_theory": self.theory.bias,
            "excess_now": self._excess(now[:, TRACKED]).mean(),
            "naive_excess_now": self._excess(now[:, NAIVE]).mean(),
            "averaging_from": self.theory.settled[TRACKED],
            "verdict": self._verdict().text,
            "scatter_now": np.sqrt(now[:, TRACKED].var(axis=1).sum()),
            "tracking_error": self._tracking_error(),
        }

    def tables(self) -> dict[str, Table]:
        clouds = {f"{name}_theta": self.runs.theta[:, i].T.copy() for i, name in enumerate(METHODS)}
        predicted, swept = self._sweep_tables()
        tables = {
            "history": flatten(self.history.table(self.step, self._row())),
            "cloud": flatten(clouds),
            "bias_theory": predicted,
            "bias_sweep": swept,
            "cost": _landscape(self.settings.problem),
        }
        return deepcopy({name: table for name, table in tables.items() if table})
