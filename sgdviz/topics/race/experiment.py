"""Two to four rules on the same samples, timed to the same finish line."""

from copy import deepcopy
from typing import Any

import numpy as np

from sgdviz.engine.averaging import SteadyAverage
from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import History, Table
from sgdviz.engine.report import Report, Verdict
from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.engine.study import Study
from sgdviz.maths.arrays import Array
from sgdviz.maths.linear import eigenvectors
from sgdviz.maths.statistics import FEWEST_RUNS
from sgdviz.problems.linear import EveryWeight, Samples, blown_up, outlier_due
from sgdviz.problems.samples import SampleLog
from sgdviz.topics.race.explanations import explanations
from sgdviz.topics.race.picture import Lane, Picture
from sgdviz.topics.race.psi_curves import shapes
from sgdviz.topics.race.report import (
    Standing,
    decide,
    equation,
    mismatch,
    readouts,
    stderr,
    why_diverged,
)
from sgdviz.topics.race.settings import RaceSettings
from sgdviz.topics.race.theory import (
    Entrant,
    by_formula,
    hit_by_outlier,
    predicted_error,
    refined,
    refinement,
)

HALVES = 48  # random halves of the runs, timed to give the standard error of a finish
LONGEST_END = 100_000  # steps
_RUNS_IN_EVERY_WEIGHT = 20


class Groups(Shared):
    """Weights (runs, groups) that average over all the runs, and then over each random half."""

    def __init__(self, runs: int, seed: int) -> None:
        count = HALVES if runs >= FEWEST_RUNS else 0
        half = np.tile((np.arange(runs) < runs // 2)[:, None], count)
        members = np.column_stack([np.ones(runs), generator(seed, "halves").permuted(half, axis=0)])
        self.weights = members / members.sum(axis=0)


class Race(Experiment[RaceSettings, Picture]):
    pauses_at_end = True

    def __init__(self, settings: RaceSettings) -> None:
        super().__init__(settings)
        model, count = settings.model(), len(settings.rules)
        self.drafts = [by_formula(settings, name) for name in settings.rules]
        self.work = [work for draft in self.drafts if (work := refinement(settings, draft))]
        self._final: list[Entrant] | None = None
        self.lam = model.lam
        self.samples = Samples(model, settings.runs, settings.seed)
        self.groups = Groups(settings.runs, settings.seed)
        self.u = [np.repeat(settings.first_error()[:, None], settings.runs, axis=1)] * count
        self.v = [np.zeros_like(self.u[0])] * count
        excess = [self.lam @ u**2 for u in self.u]
        floors = [draft.floor or 0.0 for draft in self.drafts]  # a high floor is no blow-up
        self.scale = max(1.0, float(excess[0][0]), settings.target_excess, *floors)
        self._averages = [SteadyAverage(None, settings.runs) for _ in settings.rules]
        self._outlier_due = outlier_due(settings.outlier_step, 0)
        self._axes = eigenvectors(
            len(self.lam), settings.rotation if len(settings.start) > 1 else 0
        )
        intercept = [0.0] if settings.intercept else []
        self._target = self._axes.T @ [*settings.target, *intercept]  # the first run's θ*
        self._thrown: list[int] = []  # the steps that outliers have led to
        self._log = SampleLog(self._axes)
        self.times = np.full((count, self.groups.weights.shape[1]), np.nan)
        self.racing = list(range(count))  # the rules with a group that has yet to finish
        self._time(excess)
        self.history = History()
        self.history.record(0, self._row())

    @property
    def totals(self) -> Array:
        """Each rule's excess in each run, summed since the rule settled."""
        return np.array([average.totals for average in self._averages])

    def apply(self, settings: RaceSettings) -> None:
        if settings.outlier_step != self.settings.outlier_step:
            self._outlier_due = outlier_due(settings.outlier_step, self.step)
        self.settings = settings

    def studies(self) -> list[Study[float]]:
        return self.work

    def ready(self) -> bool:
        return all(work.done for work in self.work)

    def entrants(self) -> list[Entrant]:
        """With the formulas' step sizes until the simulations have refined them all."""
        if self._final is None and self.ready():
            self._final = [refined(self.settings, draft) for draft in self.drafts]
        return self._final or self.drafts

    def advance(self, steps: int) -> None:
        if self.step == 0:
            self._begin_averaging()
        last = self.step + steps
        for t in range(self.step, last):
            outlier = self.settings.outlier_size if t + 1 == self._outlier_due else 0.0
            before, target = self.u[0], self._target
            excess = self._take_step(t, outlier)
            if outlier:
                self._thrown.append(t + 1)
                self._final = [hit_by_outlier(self.settings, one, t + 1) for one in self.entrants()]
                self._begin_averaging()
            for average, costs in zip(self._averages, excess, strict=True):
                average.add(t, costs)
            self._time(excess)
            is_due = self.history.due(self.step)
            if is_due or outlier or self.step == last:
                self.samples.log(self._log, t, target, before, outlier)
            if is_due:
                self.history.record(self.step, self._row())

    def _begin_averaging(self) -> None:
        self._averages = [SteadyAverage(one.settled, self.settings.runs) for one in self.entrants()]

    def _take_step(self, t: int, outlier: float) -> list[Array]:
        """Move every rule on, and give its runs' excess costs."""
        entrants = self.entrants()
        if outlier:
            self.scale = max(self.scale, outlier**2)  # a rule can recover from that jump
        moved = [
            self.samples.step(t, entrant.rule, entrant.step_size, u, v, outlier)
            for entrant, u, v in zip(entrants, self.u, self.v, strict=True)
        ]
        excess = [self.lam.dot(u * u) for u, _ in moved]
        for entrant, costs in zip(entrants, excess, strict=True):
            if blown_up(costs, self.scale):
                self._log.forget_latest()
                raise Diverged(why_diverged(entrant))
        self.u = [u for u, _ in moved]
        self.v = [v for _, v in moved]
        self.step = t + 1
        if self.samples.drift:
            self._target = self._target + self.samples.drift.at(t)[:, 0]
        return excess

    def _time(self, excess: list[Array]) -> None:
        line, runs = 2 * self.settings.target_excess, self.settings.runs
        for index in tuple(self.racing):
            # The halves are worth averaging only once the whole is near the line.
            if excess[index].sum() < 8 * line * runs:
                times = self.times[index]
                times[np.isnan(times) & (excess[index] @ self.groups.weights <= line)] = self.step
                if not np.isnan(times).any():
                    self.racing.remove(index)

    def end(self) -> int:
        """Long enough to measure each floor to about 2 %.

        The time axis is fixed before the steps are refined, so the drafts leave some slack.
        """
        patience = 7000 / max(self.settings.runs, 100)

        def needed(entrants: list[Entrant]) -> float:
            return max(
                (one.settled or 0) + max(patience * one.memory if one.settled else 0, 400)
                for one in entrants
            )

        end = max(1.05 * needed(self.drafts), needed(self.entrants()))
        if self._outlier_due is not None and self._outlier_due > self.step:
            end += self._outlier_due  # the floors are measured again after it
        return min(round(end), LONGEST_END)

    def _row(self) -> dict[str, Any]:
        row = {"excess": [self.lam.dot(np.vecdot(u, u)) / u.shape[1] for u in self.u]}
        if self.settings.intercept:
            row["intercept"] = [u[-1].mean() for u in self.u]
        return row

    def _standings(self) -> list[Standing]:
        parts = zip(self.entrants(), self._averages, self.times, strict=True)
        return [
            Standing(entrant, average.estimate(), times, average.means())
            for entrant, average, times in parts
        ]

    def _theory(self, steps: Array) -> Array:
        """(steps, rules), with NaN for a rule that has no predicted curve."""
        blank = np.full(len(steps), np.nan)
        return np.column_stack(
            [one.forecast.excess(steps) if one.forecast else blank for one in self.entrants()]
        )

    def _shapes(self) -> Table:
        rules = tuple((draft.name, draft.rule) for draft in self.drafts)
        return deepcopy(shapes(rules, self.settings.noise, self.settings.noise_std))

    def snapshot(self, span: int) -> Picture:
        lanes = tuple(
            Lane(
                one.entrant.name,
                one.entrant.label,
                one.entrant.rule.linear,
                one.entrant.step_size,
                one.entrant.solved_by,
                one.entrant.bias,
                one.entrant.floor,
                one.floor,
                one.steps,
                stderr(one.times),
            )
            for one in self._standings()
        )
        steps = np.unique((span * np.linspace(0, 1, 200) ** 1.5).round())
        for thrown in self._thrown:  # the predicted jump is drawn upright
            steps = np.union1d(steps, [thrown - 1, thrown])
        theory = {"step": steps, "excess": self._theory(steps)}
        history = self.history.table(self.step, self._row())
        return Picture(
            lanes,
            history,
            theory,
            self._shapes(),
            not self.ready(),
            self._log.seen() if self.settings.plot == "samples" else None,
            self._axes @ self._target,
            tuple(self._axes @ (self._target + u[:, 0]) for u in self.u),
            self._every_weight() if self.settings.plot == "weights" else (),
        )

    def _every_weight(self) -> tuple[EveryWeight, ...]:
        target = self._axes @ self._target
        rules = []
        for entrant, u in zip(self.entrants(), self.u, strict=True):
            runs = target[:, None] + self._axes @ u[:, :_RUNS_IN_EVERY_WEIGHT]
            mean, sd = predicted_error(entrant, self._axes, self.step)
            rules.append(EveryWeight(runs, target + mean, sd))
        return tuple(rules)

    def explanations(self) -> dict[str, Explanation]:
        return explanations(self.settings, self._standings(), self.step)

    def report(self) -> Report:
        s, standings = self.settings, self._standings()
        verdict = decide(s, standings, self.step)[1]
        if not self.ready():
            detail = "The formula for some of these rules is not exact, so simulation corrects it."
            verdict = Verdict("waiting", "Solving for the step sizes…", detail)
        return Report(equation(s), readouts(standings), verdict)

    def summary(self) -> dict[str, Any]:
        standings = self._standings()
        now = self._row()
        intercepts = now.get("intercept")
        winner, verdict = decide(self.settings, standings, self.step)
        rules = {
            one.entrant.name: {
                "step_size": one.entrant.step_size,
                "solved_by": one.entrant.solved_by,
                "excess_measured": one.floor and one.floor.mean,
                "excess_stderr": one.floor and one.floor.stderr,
                "excess_theory": one.entrant.floor,
                "steps_to_target": one.steps,
                "steps_stderr": stderr(one.times),
                "local_speed": one.entrant.speed,
                "bias_theory": one.entrant.bias if intercepts else None,
                "bias_measured": intercepts[index] if intercepts else None,
                "excess_now": now["excess"][index],
            }
            for index, one in enumerate(standings)
        }
        return {
            "winner": winner,
            "rules": rules,
            "floor_mismatch": mismatch(standings),
            "verdict": verdict.text,
        }

    def tables(self) -> dict[str, Table]:
        record = self.history.table(self.step, self._row())
        history = {"step": record.pop("step")}
        record["excess_theory"] = self._theory(history["step"])
        for column, values in record.items():
            names = (f"{column}_{name}" for name in self.settings.rules)
            history |= dict(zip(names, values.T, strict=True))
        tables = {"history": history, "psi": self._shapes()}
        if self.settings.plot == "samples":
            tables["samples"] = self._log.seen().table()
        return tables
