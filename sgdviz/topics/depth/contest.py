"""Networks of several depths, trained side by side from many random starts."""

import statistics
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.history import History, Table
from sgdviz.engine.report import NOTHING, Readout, Report, Verdict, number, percent
from sgdviz.engine.study import Study, study
from sgdviz.maths.arrays import Array
from sgdviz.maths.depth import collapse, sawtooth
from sgdviz.problems.compiled import LOADING
from sgdviz.topics.depth.course import STEP_SIZES, Course, Trial, trial
from sgdviz.topics.depth.ruling import FEWEST_SEEDS, Ruling, rule
from sgdviz.topics.depth.settings import MOST_LAYERS, DepthSettings

RECORDS = 25  # points on a learning curve within the course: each costs a pass over the test set
SPEED = 500  # steps a second, so that the tuning and the default course fit in ten seconds
STRAIGHT = 1e-9  # as a share of the size of the outputs
ROLES = ("measured", "fifth", "second", "fourth", "sixth", "third")  # the colours of the depths

LAYER = r"a^{(l)} = \sigma(W^{(l)} a^{(l-1)} + b^{(l)})"
LINEAR = "W_2(W_1 x + b_1) + b_2\n= (W_2 W_1)\\,x + (W_2 b_1 + b_2)"


@dataclass(frozen=True)
class Entrant:
    depth: int
    widths: tuple[int, ...]
    parameters: int
    step_size: float | None  # None until its trial is over
    trial: Array | None  # the typical error at each of the step sizes tried
    fits: Array  # (runs, points)
    errors: Array  # (runs,)
    curve: Array  # the median error at each recorded step


@dataclass(frozen=True)
class Standings:
    entrants: tuple[Entrant, ...]
    steps: Array
    x: Array
    target: tuple[Array, Array]
    line: Array | None  # the best that linear layers can do, where they are in use
    line_error: float
    variance: float


@dataclass(frozen=True)
class Marks:
    """Every network on the test points, at one step."""

    fits: Array  # (depths, runs, points)
    errors: dict[int, Array]
    medians: dict[int, float]


class Latest(dict[int, Marks]):
    """The marks at the newest step asked about. A checkpoint can do without them."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "Latest":
        return Latest()


class Contest(Experiment[DepthSettings, Standings]):
    pauses_at_end = True

    def __init__(self, settings: DepthSettings) -> None:
        super().__init__(settings)
        s, architectures = settings, settings.architectures()
        self.course = Course(s.function, s.seed, s.training_steps, s.batch_size, s.compute)
        self.task = self.course.task
        seeds = tuple(range(s.runs))
        self.trainers = {d: self.course.enrol(a, seeds) for d, a in architectures.items()}
        self.trials = {d: study(trial, self.course, a) for d, a in architectures.items() if s.tune}
        self.exact = self._exact_parameters()
        self.latest, self.interval = Latest(), s.training_steps // RECORDS
        self.history = History(64)  # counted in intervals
        self.history.record(0, self._row())

    def _exact_parameters(self) -> int | None:
        """The size of the folding network, if the target is its sawtooth and ReLUs are in use."""
        x, y = self.task.x, self.task.y
        for folds in range(1, MOST_LAYERS + 1) if self.settings.activation == "relu" else ():
            if np.abs(1 - np.abs(2**folds * x % 2 - 1) - y).max() <= 1e-9:
                return sawtooth(folds).architecture.parameters
        return None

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
                    each.network.rho[...], each.memory = rho, memory
                self._train(taken)
                raise Diverged(f"A weight at depth {depth} grew without bound.")
        self.step += steps

    def end(self) -> int:
        return self.course.steps

    def pace(self) -> float:
        steps = self.course.steps
        return 100 if steps <= 500 else SPEED if steps <= 5000 else float("inf")

    def _marks(self) -> Marks:
        if self.step not in self.latest:
            fits = np.array([self.task.fits(each.network) for each in self.trainers.values()])
            errors = dict(zip(self.trainers, self.task.errors(fits), strict=True))
            medians = {depth: statistics.median(each.tolist()) for depth, each in errors.items()}
            self.latest = Latest({self.step: Marks(fits, errors, medians)})
        return self.latest[self.step]

    def _row(self) -> dict[str, Array]:
        return {"median": np.array([*self._marks().medians.values()])}

    def _curves(self) -> tuple[Array, Array]:
        record = self.history.table()
        steps = record["step"] * self.interval
        past = steps < self.step
        medians = np.vstack([record["median"][past], self._row()["median"]])
        return np.append(steps[past], self.step), medians

    def snapshot(self, span: int) -> Standings:
        task, marks = self.task, self._marks()
        steps, medians = self._curves()
        entrants = tuple(
            Entrant(
                depth,
                trainer.network.architecture.sizes[1:-1],
                trainer.network.architecture.parameters,
                self._step_size(depth),
                self._trial(depth).errors,
                marks.fits[i].copy(),
                marks.errors[depth].copy(),
                medians[:, i],
            )
            for i, (depth, trainer) in enumerate(self.trainers.items())
        )
        line = task.line if self.settings.activation == "linear" else None
        return Standings(
            entrants, steps, task.x, task.outline, line, task.line_error, task.variance
        )

    def _ruling(self) -> Ruling | None:
        return rule(self._marks().errors, self.task.variance)

    def _judged(self) -> bool:
        return self.step >= self.course.steps and self.settings.runs >= FEWEST_SEEDS

    def _bend(self) -> float | None:
        """How far any linear stack's output is from the one layer that its weights multiply to."""
        if self.settings.activation != "linear":
            return None
        task, layers = self.task, [collapse(each.network) for each in self.trainers.values()]
        lines = np.array([(W @ (2 * task.x[None] - 1) + b)[:, 0] for W, b in layers])
        gap = np.abs(self._marks().fits - task.mean - task.sd * lines).max()
        return float(gap / max(np.abs(self._marks().fits).max(), task.sd))

    def _verdict(self, ruling: Ruling | None) -> Verdict:
        s = self.settings
        if not all(work.done for work in self._loading()):
            return LOADING
        if not self.ready():
            done = percent(float(np.mean([self._trial(d).progress for d in self.trials])), 0)
            detail = "Each depth tries six values on three runs that the contest does not use."
            return Verdict("waiting", f"Tuning step sizes… {done}", detail)
        if (bend := self._bend()) is not None:
            if bend > STRAIGHT:
                return Verdict("no", "A fit is not a straight line", "Rounding errors have grown.")
            detail = "Each network equals the one layer that its weights multiply out to."
            return Verdict("yes", "Every fit is a straight line", detail)
        if ruling is None:
            return Verdict("caution", "Nothing to compare", "Choose two or more depths.")
        if self.step < self.course.steps:
            text = "Training…" if self.step else "Press Play to train"
            detail = f"Same samples, same steps. The verdict comes at step {self.course.steps:,}."
            return Verdict("waiting", text, detail)
        if not self._judged():
            detail = f"One run can be lucky. A verdict needs {FEWEST_SEEDS} or more at each depth."
            return Verdict("caution", "Too few runs to judge", detail)
        if s.tune and s.equal == "parameters":
            return ruling.verdict()
        shallow, deep = (
            self.trainers[d].network.architecture.parameters for d in (ruling.shallow, ruling.deep)
        )
        flaw = (
            f"Depth {ruling.deep} has {deep:,} parameters, depth {ruling.shallow} only {shallow:,}."
            if s.equal == "width"
            else "One step size for all may suit one depth and ruin another."
        )
        outcome = {"deep": "deep wins", "shallow": "shallow wins", "none": "no winner"}
        return Verdict("caution", f"Unfair contest: {outcome[ruling.winner]}", flaw)

    def report(self) -> Report:
        ruling, medians = self._ruling(), self._marks().medians
        about = "The median over the runs of the mean squared error on held-out points."
        shown = [ruling.shallow, ruling.deep] if ruling else list(medians)
        readouts = [Readout(f"MSE, depth {d}", number(medians[d]), role(d), about) for d in shown]
        linear = self.settings.activation == "linear"
        if linear:
            about = "The least error of any straight line, and so of any stack of linear layers."
            floor = number(self.task.line_error)
            readouts.append(Readout("Least possible MSE", floor, "theory", about))
        elif self.exact:
            about = "A ReLU network this small has no error at all. See “Fold the tent”."
            readouts.append(
                Readout("Exact fit exists", f"{self.exact} parameters", "theory", about)
            )
        elif ruling:
            about = "The best shallow depth's median error over the best deep one's."
            ratio = f"{number(ruling.ratio, 2)}×" if self.step else NOTHING
            readouts.append(
                Readout(f"Depth {ruling.shallow} ÷ depth {ruling.deep}", ratio, "ink", about)
            )
        equation = LINEAR if linear and self.step else LAYER  # at step 0 it would tell too soon
        return Report(equation, tuple(readouts), self._verdict(ruling))

    def summary(self) -> dict[str, Any]:
        ruling = self._ruling()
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
            "winner": ruling.winner if ruling and self._judged() else None,
            "best_shallow": ruling and ruling.shallow,
            "best_deep": ruling and ruling.deep,
            "ratio": ruling and ruling.ratio,
            "p_value": ruling and ruling.p,
            "target_variance": self.task.variance,
            "line_mse": self.task.line_error,
            "largest_bend": self._bend(),
            "exact_parameters": self.exact,
            "verdict": self._verdict(ruling).text,
        }

    def tables(self) -> dict[str, Table]:
        now, task = self.snapshot(self.step), self.task
        entrants, runs = now.entrants, self.settings.runs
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


def role(depth: int) -> str:
    """Depths 7 and 8 take the colours of 3 and 5."""
    return ROLES[depth - 1] if depth <= len(ROLES) else ROLES[2 * depth - 12]
