"""Networks of several depths, trained side by side from many random starts."""

import statistics
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import History, Table
from sgdviz.engine.report import Report
from sgdviz.engine.study import Study, study
from sgdviz.maths.arrays import Array
from sgdviz.maths.depth import collapse
from sgdviz.problems import compiled
from sgdviz.problems.training import Trainer
from sgdviz.topics.depth.comparison import compare
from sgdviz.topics.depth.picture import DrawnNetwork, Entrant, LayerWeights, Standings, median_run
from sgdviz.topics.depth.report.contest import ContestState, report, verdict
from sgdviz.topics.depth.report.explanations import explain_contest
from sgdviz.topics.depth.settings import DepthSettings
from sgdviz.topics.depth.theory import exact_parameters
from sgdviz.topics.depth.training import STEP_SIZES, TrainingPlan, Trial, trial

RECORDS = 25  # points on a learning curve within the contest: each costs a pass over the test set
SPEED = 1000  # steps a second, so that the default contest takes two seconds


@dataclass(frozen=True)
class HeldOutResults:
    """Every network on the test points, at one step."""

    fits: Array  # (depths, runs, points)
    errors: dict[int, Array]
    medians: dict[int, float]


class Latest(dict[int, HeldOutResults]):
    """The results at the newest step asked about. A checkpoint can do without them."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "Latest":
        return Latest()


class Contest(Experiment[DepthSettings, Standings]):
    pauses_at_end = True

    def __init__(self, settings: DepthSettings) -> None:
        super().__init__(settings)
        s = settings
        self.course = TrainingPlan(s.function, s.seed, s.training_steps, s.batch_size, s.compute)
        self.steps_without_lock = s.compute == "compiled" and compiled.installed()
        self.task = self.course.task
        self.trainers: dict[int, Trainer] = {}
        self.trials: dict[int, Study[Trial]] = {}
        for depth, architecture in s.architectures().items():
            self.trainers[depth] = self.course.enrol(architecture, tuple(range(s.runs)))
            if s.tune:
                self.trials[depth] = study(trial, self.course, architecture)
        first, *others = self.trainers.values()
        for trainer in others:  # every depth sees the same batches, so they are drawn only once
            trainer.picks = first.picks
        self.exact = exact_parameters(self.task.x, self.task.y) if s.activation == "relu" else None
        self.latest = Latest()
        self.interval = s.training_steps // RECORDS
        self.history = History(64)  # counted in intervals
        self.history.record(0, self._row())

    def _loading(self) -> list[Study[Any]]:
        return next(iter(self.trainers.values())).studies()

    def studies(self) -> list[Study[Any]]:
        return [*self._loading(), *self.trials.values()]

    def ready(self) -> bool:
        return all(work.done for work in self.studies())

    def _trial(self, depth: int) -> Trial:
        return (self.trials[depth].latest if self.trials else None) or Trial(0.0)

    def _step_size(self, depth: int) -> float | None:
        return self._trial(depth).best if self.trials else self.settings.step_size

    def advance(self, steps: int) -> None:
        for work in self.studies():
            work.finish()
        goal = self.step + steps
        while self.step < goal:
            due = self.interval * self.history.next_due(self.step // self.interval)
            self._train(min(goal, due) - self.step)
            if self.step == due:
                self.history.record(due // self.interval, self._row())

    def _train(self, steps: int) -> None:
        before = [(each, each.network.rho.copy(), each.memory) for each in self.trainers.values()]
        for depth, trainer in self.trainers.items():
            eta = np.full(self.settings.runs, self._step_size(depth))
            taken = self.course.train(trainer, eta, self.step, steps)
            if taken < steps:
                for each, rho, memory in before:
                    each.network.rho[...] = rho
                    each.memory = memory
                self._train(taken)
                raise Diverged(f"A weight at depth {depth} grew without bound.")
        self.step += steps

    def end(self) -> int:
        return self.course.steps

    def pace(self) -> float:
        steps = self.course.steps
        if steps <= 500:
            return 100
        return SPEED if steps <= 5000 else float("inf")

    def _held_out(self) -> HeldOutResults:
        if self.step not in self.latest:
            fits = np.array([self.task.fits(each.network) for each in self.trainers.values()])
            errors = dict(zip(self.trainers, self.task.errors(fits), strict=True))
            medians = {depth: statistics.median(each.tolist()) for depth, each in errors.items()}
            self.latest = Latest({self.step: HeldOutResults(fits, errors, medians)})
        return self.latest[self.step]

    def _row(self) -> dict[str, Array]:
        return {"median": np.array([*self._held_out().medians.values()])}

    def _curves(self) -> tuple[Array, Array]:
        record = self.history.table()
        steps = record["step"] * self.interval
        past = steps < self.step
        medians = np.vstack([record["median"][past], self._row()["median"]])
        return np.append(steps[past], self.step), medians

    def snapshot(self, span: int) -> Standings:
        task = self.task
        results = self._held_out()
        steps, medians = self._curves()
        entrants = tuple(
            Entrant(
                depth,
                trainer.network.architecture.sizes[1:-1],
                trainer.network.architecture.parameters,
                self._step_size(depth),
                self._trial(depth).errors,
                results.fits[i].copy(),
                results.errors[depth].copy(),
                medians[:, i],
                self._median_weights(depth),
            )
            for i, (depth, trainer) in enumerate(self.trainers.items())
        )
        line = task.line if self.settings.activation == "linear" else None
        drawn = tuple(map(self._drawn, self._drawn_depths()))
        return Standings(
            entrants, steps, task.x, task.outline, line, task.line_error, task.variance, drawn
        )

    def _drawn_depths(self) -> list[int]:
        s = self.settings
        if not s.show_network:
            return []
        shallowest = min(s.depths)
        chosen = s.drawn_depth in s.depths and s.drawn_depth != shallowest
        return sorted({shallowest, s.drawn_depth if chosen else max(s.depths)})

    def _drawn(self, depth: int) -> DrawnNetwork:
        W, b = self._median_weights(depth)
        return DrawnNetwork.of(W, b, self.settings.activation, self.task.fine)

    def _median_weights(self, depth: int) -> LayerWeights:
        """The median run's weights, for the target's own x and y."""
        network = self.trainers[depth].network
        run = median_run(self._held_out().errors[depth])
        W = [weights[run].copy() for weights in network.W.values()]
        b = [biases[run, :, 0].copy() for biases in network.b.values()]
        b[0] -= W[0][:, 0]  # the network itself sees 2x − 1
        W[0] *= 2
        b[-1] = self.task.mean + self.task.sd * b[-1]
        W[-1] *= self.task.sd
        return W, b

    def _bend(self) -> float | None:
        """How far any linear stack's output is from the one layer that its weights multiply to."""
        if self.settings.activation != "linear":
            return None
        task = self.task
        layers = [collapse(each.network) for each in self.trainers.values()]
        lines = np.array([(W @ (2 * task.x[None] - 1) + b)[:, 0] for W, b in layers])
        gap = np.abs(self._held_out().fits - task.mean - task.sd * lines).max()
        return float(gap / max(np.abs(self._held_out().fits).max(), task.sd))

    def _state(self) -> ContestState:
        results = self._held_out()
        tuning = None
        if self.trials and not self.ready():
            tuning = statistics.mean(self._trial(depth).progress for depth in self.trials)
        return ContestState(
            settings=self.settings,
            step=self.step,
            loading=not all(work.done for work in self._loading()),
            tuning=tuning,
            medians=results.medians,
            parameters={
                d: each.network.architecture.parameters for d, each in self.trainers.items()
            },
            comparison=compare(results.errors, self.task.variance),
            bend=self._bend(),
            line_error=self.task.line_error,
            exact_parameters=self.exact,
            variance=self.task.variance,
        )

    def report(self) -> Report:
        return report(self._state())

    def explanations(self) -> dict[str, Explanation]:
        return explain_contest(self._state())

    def summary(self) -> dict[str, Any]:
        state = self._state()
        pair = state.comparison
        return {
            "networks": [
                {
                    "depth": entrant.depth,
                    "widths": entrant.widths,
                    "parameters": entrant.parameters,
                    "step_size": entrant.step_size,
                    "mse_median": np.median(entrant.errors),
                    "mse_best": entrant.errors.min(),
                    "mse_worst": entrant.errors.max(),
                }
                for entrant in self.snapshot(self.step).entrants
            ],
            "winner": pair.winner if pair and state.judged else None,
            "best_shallow": pair.shallow if pair else None,
            "best_deep": pair.deep if pair else None,
            "ratio": pair.ratio if pair else None,
            "p_value": pair.p if pair else None,
            "target_variance": self.task.variance,
            "line_mse": self.task.line_error,
            "largest_bend": state.bend,
            "exact_parameters": self.exact,
            "verdict": verdict(state).text,
        }

    def tables(self) -> dict[str, Table]:
        now = self.snapshot(self.step)
        task = self.task
        entrants = now.entrants
        runs = self.settings.runs
        fits = {
            f"depth_{e.depth}_seed_{k}": fit for e in entrants for k, fit in enumerate(e.fits, 1)
        }
        tables = {
            "history": {"step": now.steps} | {f"mse_median_{e.depth}": e.curve for e in entrants},
            "errors": {
                "depth": np.repeat([e.depth for e in entrants], runs),
                "seed": np.tile(np.arange(1, runs + 1), len(entrants)),
                "parameters": np.repeat([e.parameters for e in entrants], runs),
                "mse": np.concatenate([e.errors for e in entrants]),
            },
            "fits": {"x": task.x.copy(), "target": task.y.copy(), "line": task.line.copy()} | fits,
        }
        if tried := {f"mse_{e.depth}": e.trial.copy() for e in entrants if e.trial is not None}:
            tables["tuning"] = {"step_size": np.array(STEP_SIZES)} | tried
        return tables
