"""The inspected restart's named results and tables, for scripts."""

from typing import Any

import numpy as np

from sgdviz.engine.history import Table, flatten
from sgdviz.maths.scores import stuck
from sgdviz.topics.minerals import exports, report
from sgdviz.topics.minerals.ground import TEST, TRAIN, VALIDATION
from sgdviz.topics.minerals.picture import best_sites, vote
from sgdviz.topics.minerals.ranking import (
    held_out_ranking,
    importance,
    neighbour_ranking,
    ranking_table,
)
from sgdviz.topics.minerals.scoring import scores, wrong_label_pull
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.survey_fields import has_survey
from sgdviz.topics.minerals.training import Training


def _new_site_counts(training: Training, s: MineralsSettings) -> dict[str, Any]:
    sites = s.sites_to_score()
    if sites is None:
        return {}
    called_rich = exports.new_sites(training, s.selected - 1, sites)["called_rich"]
    return {
        "new_sites_scored": np.isfinite(called_rich).sum(),
        "new_sites_unscored": np.isnan(called_rich).sum(),
        "new_sites_rich": (called_rich == 1).sum(),
        "new_site_notes": list(sites.notes),
    }


def summary(training: Training, s: MineralsSettings) -> dict[str, Any]:
    run = s.selected - 1
    samples = training.samples
    network = training.one(run)
    train, test = scores(training, run, whole=True)
    costs = training.cost(TRAIN)
    meter = training.meter
    _, a = network.forward(training.watched[TRAIN].x)
    idle = {"dead_units": 0, "saturated_units": 0}
    for l, kind in enumerate(s.activations(), start=2):
        idle["dead_units" if kind == "relu" else "saturated_units"] += stuck(kind, a[l][0]).sum()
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
        "test_auc": held_out_ranking(training, run, whole=True).area,
        "baseline_auc": neighbour_ranking(training).area,
        "importance": importance(training, run),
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
        **_new_site_counts(training, s),
        "promising_site": sites[0],
        "uncertain_site": sites[1],
        "contour": exports.contour(training, run),
    }


def tables(training: Training, s: MineralsSettings) -> dict[str, Table]:
    run = s.selected - 1
    samples = training.samples
    everyone = np.arange(len(samples.rich))
    history = training.table()
    lines = exports.contour(training, run)
    x, y = np.concatenate([np.empty((0, 2)), *lines]).T
    z = training.coding.read_inputs(training.one(run), samples.inputs(training.coding, everyone))
    tables = {
        "history": {name: c if c.ndim == 1 else c[:, run] for name, c in history.items()},
        "contour": {
            "line": np.repeat(np.arange(len(lines)) + 1, [len(line) for line in lines]),
            "x": x,
            "y": y,
            "unsampled": exports.unsampled(training, np.array([x, y])),
        },
        "points": {
            "x": samples.places[0],
            "y": samples.places[1],
            "grade": samples.grades,
            "rich": samples.rich.astype(int),
            "validation": (samples.part == VALIDATION).astype(int),
            "held_out": (samples.part == TEST).astype(int),
            "prediction": training.coding.prediction(z)[0],
            "added": (everyone < samples.drawn).astype(int),
        },
        "weights": {"rho": training.network.rho[run].copy()},
        "restarts": {
            "restart": np.array(s.restarts()),
            "train_cost": history["train_cost"][-1],
            "test_cost": history["test_cost"][-1],
        },
    }
    if s.runs > 1:
        tables["restart_history"] = flatten({n: history[n] for n in ("step", "train_cost")})
    if training.meter:
        tables["floor"] = training.meter.table()
    if has_survey(s):
        tables["roc"] = ranking_table(held_out_ranking(training, run, whole=True))
    if sites := s.sites_to_score():
        tables["new_sites"] = exports.new_sites(training, run, sites)
    return tables
