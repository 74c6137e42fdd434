"""Training a network to tell rich ground from poor."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.history import Table, flatten
from sgdviz.engine.report import Report, number
from sgdviz.engine.study import Study
from sgdviz.maths.losses import LOSSES
from sgdviz.maths.scores import stuck
from sgdviz.problems.compiled import LOADING
from sgdviz.problems.training import LARGEST
from sgdviz.topics.minerals import exports, report
from sgdviz.topics.minerals.fields import BUILT_IN
from sgdviz.topics.minerals.ground import TEST, TRAIN, VALIDATION
from sgdviz.topics.minerals.picture import Picture, best_sites, paint, vote
from sgdviz.topics.minerals.scoring import Score, scores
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

    def studies(self) -> Sequence[Study[Any]]:
        return () if self.settings.optimizer == "lm" else self.training.trainer.studies()

    def ready(self) -> bool:
        return all(study.done for study in self.studies())

    def snapshot(self, span: int) -> Picture:
        return paint(self.training, self.settings, *self._scores())

    def report(self) -> Report:
        training = self.training
        s = self.settings
        train, test = self._scores()
        readouts = report.readouts(training, train, test)
        if training.meter:
            readouts = (*report.floor_readouts(training.meter), *readouts[:2], readouts[-1])
        verdict = report.verdict(training, self._run, train, test, self._end)
        if not self.ready():
            verdict = LOADING
        return Report(report.equation(s), readouts, verdict)

    def summary(self) -> dict[str, Any]:
        training = self.training
        run = self._run
        samples = training.samples
        coding = training.coding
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
        wrong = samples.examples(coding, samples.wrong, balanced=False)
        pull = LOSSES[self.settings.loss].delta(
            network.output(wrong.x), wrong.y, network.sigma[network.L]
        )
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
            "wrong_label_pull": np.abs(pull).mean() if pull.size else None,
            "best_cost": costs.min(),
            "median_cost": np.median(costs),
            "worst_cost": costs.max(),
            "restarts_near_best": report.near_best(costs),
            "disputed_share": ((share > 0) & (share < 1)).mean(),
            "floor_measured": meter and meter.measured and meter.measured.mean,
            "floor_stderr": meter and meter.measured and meter.measured.stderr,
            "floor_earlier": meter and meter.earlier and meter.earlier.mean,
            "floor_theory": meter and meter.theory,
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
        return tables

    def files(self) -> dict[str, Callable[[], str]]:
        writers = {
            "prediction_grid.csv": exports.grid_csv,
            "contour.geojson": exports.contour_geojson,
            "weights.json": exports.weights_json,
        }
        return {name: partial(write, self.training, self._run) for name, write in writers.items()}
