"""Training a network to tell rich ground from poor."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import Table, flatten
from sgdviz.engine.report import Report, Verdict, number
from sgdviz.engine.study import Study, study
from sgdviz.maths.cost_slices import barrier_height
from sgdviz.maths.scores import stuck
from sgdviz.problems.compiled import LOADING
from sgdviz.problems.training import LARGEST
from sgdviz.topics.minerals import exports, report
from sgdviz.topics.minerals.cost_surface import SettingsLog, Surface, cost_surface
from sgdviz.topics.minerals.explanations import explain
from sgdviz.topics.minerals.fields import BUILT_IN
from sgdviz.topics.minerals.full_gradient import Descent, best_descent
from sgdviz.topics.minerals.ground import TEST, TRAIN, VALIDATION
from sgdviz.topics.minerals.picture import Picture, best_sites, paint, vote
from sgdviz.topics.minerals.scoring import Score, scores, wrong_label_pull
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.training import Training


def _usual_steps(s: MineralsSettings) -> int:
    if s.optimizer == "lm":
        return 100
    return 4000 if s.data in BUILT_IN and s.data not in ("veins", "spiral") else 10_000


class Minerals(Experiment[MineralsSettings, Picture]):
    def __init__(self, settings: MineralsSettings) -> None:
        super().__init__(settings)
        self._end = settings.planned_steps or _usual_steps(settings)
        self.training = Training(settings, self._end)
        self._log: SettingsLog = ((0, settings.without_display()),)
        self._scored: tuple[int, MineralsSettings, tuple[Score, Score]] | None = None

    @property
    def _run(self) -> int:
        return self.settings.selected - 1

    def _scores(self) -> tuple[Score, Score]:
        """The picture and the report of one frame share them."""
        if not (self._scored and self._scored[0] == self.step and self._scored[1] is self.settings):
            self._scored = self.step, self.settings, scores(self.training, self._run)
        return self._scored[2]

    def apply(self, settings: MineralsSettings) -> None:
        if (settings.optimizer == "lm") != (self.settings.optimizer == "lm"):
            self._end = self.step + _usual_steps(settings)
        self.training.apply(settings)
        self._log = (*self._log, (self.step, settings.without_display()))
        self.settings = settings

    def advance(self, steps: int) -> None:
        tame = self.training.advance(steps)
        self.step = self.training.step
        if not tame:
            s = self.settings
            raise Diverged(
                f"A weight would pass {number(LARGEST, 1)} at the next step. At η = "
                f"{s.step_size:g} each step overshoots by more than the last."
                + (
                    " The L2 penalty alone does that once η × L2 passes 2."
                    if s.step_size * s.l2 > 2 and s.optimizer in ("sgd", "gd")
                    else ""
                )
            )

    def end(self) -> int:
        last = self.last()
        return self._end if last is None else min(self._end, last)

    def pace(self) -> float:
        return 3 if self.settings.optimizer == "lm" else 300

    def last(self) -> int | None:
        return self.training.last()

    def _engine_studies(self) -> list[Study[Any]]:
        return [] if self.settings.optimizer == "lm" else self.training.trainer.studies()

    def _surface_study(self) -> Study[Surface] | None:
        s = self.settings
        if s.chart != "surface":
            return None
        last_change = self._log[-1][0]
        end = self._end if last_change < self._end else last_change + self._end // 2
        if s.stop_step:
            end = min(end, max(s.stop_step, last_change))
        return study(cost_surface, self._log, s.compared_restarts(), end)

    def _descent_study(self) -> Study[Descent] | None:
        if not (self.settings.show_descent and self.training.points):
            return None
        budget = self._end * self.training.price()
        while budget < self.training.evaluations:
            budget *= 2
        first_edits = {"weight_edits": self._log[0][1].weight_edits, "step_size": 1.0}
        settings = self._log[-1][1].model_copy(update=first_edits)
        return study(best_descent, settings, self.settings.restarts()[self._run], budget)

    def _surface(self) -> Surface | None:
        found = self._surface_study()
        return (found.latest or Surface(0.0)) if found else None

    def _descent(self) -> Descent | None:
        found = self._descent_study()
        return found.latest if found else None

    def studies(self) -> Sequence[Study[Any]]:
        charts: list[Study[Any] | None] = [self._surface_study(), self._descent_study()]
        return [*self._engine_studies(), *filter(None, charts)]

    def ready(self) -> bool:
        return all(each.done for each in self._engine_studies())

    def snapshot(self, span: int) -> Picture:
        picture = paint(self.training, self.settings, *self._scores())
        return replace(picture, surface=self._surface(), descent=self._descent())

    def _verdict(self) -> Verdict:
        if not self.ready():
            return LOADING
        return report.verdict(self.training, self._run, *self._scores(), self._end)

    def report(self) -> Report:
        s = self.settings
        first = report.chart_readouts(self.training, s, self._surface(), self._descent())
        *scored, size = report.readouts(self.training, *self._scores(), self._run)
        if first:
            scored = scored[: min(4 - len(first), 2)]
        return Report(report.equation(s), (*first, *scored, size), self._verdict())

    def explanations(self) -> dict[str, Explanation]:
        return explain(self.training, self._run, *self._scores(), self._verdict())

    def _chart_results(self) -> dict[str, Any]:
        """None for whatever the charts now chosen do not work out."""
        results = dict.fromkeys(
            ("barrier_peak", "barrier_height", "descent_cost", "descent_steps", "descent_step_size")
        )
        surface = self._surface()
        if surface and surface.shares is not None and surface.line_costs is not None:
            results["barrier_peak"] = surface.line_costs.max()
            results["barrier_height"] = barrier_height(surface.shares, surface.line_costs)
        if descent := self._descent():
            row = descent.row_at(self.training.evaluations)
            results["descent_cost"] = descent.costs[row]
            results["descent_steps"] = descent.steps[row]
            results["descent_step_size"] = descent.step_size
        return results

    def summary(self) -> dict[str, Any]:
        training = self.training
        run = self._run
        samples = training.samples
        network = training.one(run)
        train, test = scores(training, run, whole=True)
        costs = training.cost(TRAIN)
        meter = training.meter
        _, a = network.forward(training.watched[TRAIN].x)
        idle = {"dead_units": 0, "saturated_units": 0}
        for l, kind in enumerate(self.settings.activations(), start=2):
            idle["dead_units" if kind == "relu" else "saturated_units"] += stuck(
                kind, a[l][0]
            ).sum()
        sites = best_sites(training, network).T.tolist() or [None, None]
        share = vote(training)[1] if len(costs) > 1 else np.zeros(1)
        imported = training.ground.survey.summary() if training.ground.survey else {}
        return {
            "points": len(samples.rich),
            "rich_points": samples.rich.sum(),
            "skipped_rows": 0,
            **{name: value for name, value in imported.items() if "points" not in name},
            "parameters": network.architecture.parameters,
            "train_accuracy": train.confusion.accuracy,
            "test_accuracy": test.confusion.accuracy,
            "test_balanced_accuracy": test.confusion.balanced_accuracy,
            "baseline_accuracy": test.confusion.always(samples.mostly_rich),
            "train_cost": costs[run],
            "validation_cost": training.cost(VALIDATION)[run],
            "test_cost": training.cost(TEST)[run],
            "train_rmse": train.rmse,
            "test_rmse": test.rmse,
            "baseline_rmse": test.baseline_rmse,
            "confusion": dict(vars(test.confusion)),
            "gradient_evaluations": training.evaluations,
            "stopped": training.stopped(run),
            **idle,
            "zero_weights": training.zero_weights(run),
            "wrong_label_pull": wrong_label_pull(training, run),
            "best_cost": costs.min(),
            "median_cost": np.median(costs),
            "worst_cost": costs.max(),
            "restarts_near_best": report.near_best(costs),
            "rich_share": exports.grid(training, run)["rich"].mean(),
            "disputed_share": ((share > 0) & (share < 1)).mean(),
            "floor_measured": meter and meter.measured and meter.measured.mean,
            "floor_stderr": meter and meter.measured and meter.measured.stderr,
            "floor_earlier": meter and meter.earlier and meter.earlier.mean,
            "floor_theory": meter and meter.theory,
            **self._chart_results(),
            "promising_site": sites[0],
            "uncertain_site": sites[1],
            "contour": exports.contour(training, run),
        }

    def tables(self) -> dict[str, Table]:
        training = self.training
        run = self._run
        samples = self.training.samples
        history = training.table()
        lines = exports.contour(training, run)
        x, y = np.concatenate([np.empty((0, 2)), *lines]).T
        z = training.coding.read(training.one(run), samples.places)
        tables = {
            "history": {name: c if c.ndim == 1 else c[:, run] for name, c in history.items()},
            "contour": {
                "line": np.repeat(np.arange(len(lines)) + 1, [len(line) for line in lines]),
                "x": x,
                "y": y,
            },
            "points": {
                "x": samples.places[0],
                "y": samples.places[1],
                "grade": samples.grades,
                "rich": samples.rich.astype(int),
                "validation": (samples.part == VALIDATION).astype(int),
                "held_out": (samples.part == TEST).astype(int),
                "prediction": training.coding.prediction(z)[0],
                "added": (np.arange(len(samples.rich)) < samples.drawn).astype(int),
            },
            "weights": {"rho": training.network.rho[run].copy()},
            "restarts": {
                "restart": np.array(self.settings.restarts()),
                "train_cost": history["train_cost"][-1],
                "test_cost": history["test_cost"][-1],
            },
        }
        if self.settings.runs > 1:
            tables["restart_history"] = flatten({n: history[n] for n in ("step", "train_cost")})
        if training.meter:
            tables["floor"] = training.meter.table()
        if surface := self._surface():
            tables |= surface.tables()
        if descent := self._descent():
            tables["descent"] = {
                "step": descent.steps,
                "gradient_evaluations": descent.gradients,
                "train_cost": descent.costs,
            }
        return tables

    def files(self) -> dict[str, Callable[[], str]]:
        writers = {
            "prediction_grid.csv": exports.grid_csv,
            "contour.geojson": exports.contour_geojson,
            "weights.json": exports.weights_json,
        }
        return {name: partial(write, self.training, self._run) for name, write in writers.items()}
