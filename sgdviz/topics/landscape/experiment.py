"""Many runs of a method on a typed cost, beside gradient descent and the predicted density."""

from collections import deque
from math import ceil
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import History, Table, flatten
from sgdviz.engine.report import Report
from sgdviz.maths.arrays import Array
from sgdviz.maths.minima import compass
from sgdviz.topics.landscape import theory
from sgdviz.topics.landscape.chain import Chain
from sgdviz.topics.landscape.picture import Basin, Density, Moment, Picture
from sgdviz.topics.landscape.report import equation, limits, readouts
from sgdviz.topics.landscape.report.explanations import explanations
from sgdviz.topics.landscape.report.verdict import give_verdict, why_all_left
from sgdviz.topics.landscape.runs import Runs
from sgdviz.topics.landscape.settings import LandscapeSettings
from sgdviz.topics.landscape.terrain import NO_BASIN, terrain_of

_VALUES_FOR_A_MEAN = 100_000  # of h; a dear cost is averaged over the first runs only
_HOPS = 12  # the first run's latest places that are kept for drawing


class Landscape(Experiment[LandscapeSettings, Picture]):
    def __init__(self, settings: LandscapeSettings) -> None:
        super().__init__(settings)
        self.terrain = terrain_of(settings)
        self.runs = Runs(settings, self.terrain.cost, settings.optimizer)
        self.descent = Runs(settings, self.terrain.cost, "gd")
        has_chain = theory.predicts_density(settings, self.runs.is_random)
        self.chain = Chain(settings, self.terrain) if has_chain else None
        self.apply(settings)
        self._hops = deque([self.runs.theta[:, 0].copy()], _HOPS)
        self.history = History(512)
        self.history.record(0, self._row())

    def apply(self, settings: LandscapeSettings) -> None:
        self.settings = settings
        self._since = self.step  # the last sudden change of the step size
        self._travelled = 0.0
        self._moment: Moment | None = None  # kept, since the picture and the report both need it

    def advance(self, steps: int) -> None:
        s = self.settings
        self._moment = None
        for t in range(self.step, self.step + steps):
            if not self.runs.inside.any():
                raise Diverged(why_all_left(s, self.terrain))
            self.runs.step(t, s)
            self.descent.step(t, s)
            if self.chain:
                self.chain.step(t, s.step_at(t))
            self.step = t + 1
            self._hops.append(self.runs.theta[:, 0].copy())
            self._travelled += s.step_at(t)
            if s.schedule == "steps" and s.step_at(t + 1) != s.step_at(t):
                self.apply(s)
            if self.history.due(self.step):
                self.history.record(self.step, self._row())

    def end(self) -> int:
        return self.settings.duration

    def pace(self) -> float:
        return ceil(self.settings.duration / 10)

    def step_size_matters(self) -> bool:
        return bool(self.terrain.minima or self.terrain.valley.size)

    def _mean_cost(self, theta: Array) -> float:
        """Over the runs that are still inside."""
        cost = self.terrain.cost
        inside = theta.compress(self.runs.inside, axis=1)
        counted = inside[:, : cost.points_within(_VALUES_FOR_A_MEAN)]
        return float(cost.g(counted).mean()) if counted.size else np.nan

    def _basins(self) -> Array:
        terrain, theta = self.terrain, self.runs.theta
        basins = np.where(self.runs.inside, terrain.basin_of(theta), NO_BASIN)
        if self.step == 0 or not self.runs.is_random:  # the runs are alike, and may be on a ridge
            around = terrain.basin_of(theta[:, :1] + terrain.cell[:, None] * compass(len(theta)))
            if len(set(around.tolist()) - {NO_BASIN}) > 1:
                basins[:] = NO_BASIN
        return basins

    def _shares(self, basins: Array) -> Array:
        counts = np.bincount(basins - NO_BASIN, minlength=len(self.terrain.minima) + 1)
        return counts[1:] / len(basins)

    def _cost_theory(self) -> float:
        """From the density, or else the floor round the only minimum."""
        if self.chain:
            return self.chain.mean_cost() if self.chain.is_resolved() else np.nan
        if len(self.terrain.minima) != 1:
            return np.nan
        minimum = self.terrain.minima[0]
        C = theory.scatter(self.settings, minimum, self.step, averaged=False).covariance
        return np.nan if C is None else minimum.cost + float((minimum.hessian * C).sum()) / 2

    def _row(self) -> dict[str, Any]:
        runs, descent = self.runs, self.descent
        row = {
            "cost": self._moment.mean_cost if self._moment else self._mean_cost(runs.theta),
            "cost_theory": self._cost_theory(),
            "descent_cost": runs.cost.g(descent.theta)[0] if descent.inside[0] else np.nan,
            "step_size": self.settings.step_at(self.step),
            "share": self._shares(self._basins()),
            "share_left": 1 - runs.inside.mean(),
            "theta": runs.theta[:, 0],
            "descent_theta": descent.theta[:, 0],
        }
        if self.chain:
            row["share_theory"] = self.chain.shares()
        if self.settings.average:
            row["average_cost"] = self._mean_cost(runs.average)
        return row

    def moment(self) -> Moment:
        self._moment = self._moment or self._measure_moment()
        return self._moment

    def _measure_moment(self) -> Moment:
        s, runs, chain = self.settings, self.runs, self.chain
        which = self._basins()
        shares = self._shares(which)
        predicted = chain.shares().tolist() if chain else [None] * len(shares)
        points = runs.average if s.average else runs.theta
        basins = []
        for index, minimum in enumerate(self.terrain.minima):
            scatter = theory.scatter(s, minimum, self.step, s.average)
            settled = scatter.covariance is not None and theory.has_settled(
                s, minimum, self.step, self._since, self._travelled
            )
            own = points.compress(which == index, axis=1)
            cloud = theory.scatter(s, minimum, self.step, averaged=False) if s.average else scatter
            share = float(shares[index])
            basins.append(Basin(share, predicted[index], own, scatter, settled, cloud.covariance))
        density = None
        if chain:
            density = Density(chain.theta, chain.masses.copy(), chain.is_exact, chain.is_resolved())
        return Moment(
            self.step,
            self.terrain,
            runs.is_random,
            runs.theta.copy(),
            runs.inside.copy(),
            tuple(basins),
            density,
            self._mean_cost(runs.theta),
        )

    def _batch_excess(self) -> float | None:
        s, minima = self.settings, self.terrain.minima
        aims_at_it = (s.average or s.schedule == "inverse") and self.runs.is_random
        if aims_at_it and len(minima) == 1 and minima[0].kind == "smooth":
            return theory.batch_excess(s, minima[0])
        return None

    def snapshot(self, span: int) -> Picture:
        return Picture(
            self.moment(),
            self.history.table(self.step, self._row()),
            self.runs.average.copy() if self.settings.average else None,
            np.transpose(self._hops),
            self.runs.last_step,
            self._batch_excess(),
        )

    def report(self) -> Report:
        s, now = self.settings, self.moment()
        return Report(equation(s), readouts(s, now), give_verdict(s, now), limits(s, now))

    def explanations(self) -> dict[str, Explanation]:
        return explanations(self.settings, self.moment())

    def summary(self) -> dict[str, Any]:
        s, now, row = self.settings, self.moment(), self._row()
        lowest = np.nan if self.terrain.lowest is None else self.terrain.lowest
        batch = self._batch_excess()
        minima = [
            {
                "theta": minimum.theta,
                "cost": minimum.cost,
                "share_measured": basin.share,
                "share_theory": basin.share_theory,
                "cov_measured": basin.covariance(),
                "cov_theory": basin.scatter.covariance,
                "kind": minimum.kind,
            }
            for minimum, basin in zip(self.terrain.minima, now.basins, strict=True)
        ]
        return {
            "minima": minima,
            "runs_left": round(row["share_left"] * s.runs),
            "share_left": row["share_left"],
            "share_left_theory": self.chain.share_left() if self.chain else None,
            "theta": row["theta"],
            "descent_theta": row["descent_theta"],
            "cost_now": row["cost"],
            "excess_now": row["cost"] - lowest,
            "descent_excess": row["descent_cost"] - lowest,
            "average_excess": row.get("average_cost", np.nan) - lowest,
            "batch_excess": batch / self.step if batch and self.step else None,
            "step_size_now": row["step_size"],
            "warnings": [each.in_words() for each in self.terrain.oddities],
            "verdict": give_verdict(s, now).text,
        }

    def tables(self) -> dict[str, Table]:
        runs = self.runs
        cloud = {
            "theta": runs.theta.T.copy(),
            "inside": runs.inside * 1,
            "basin": self._basins() + 1,
        }
        if self.settings.average:
            cloud["average"] = runs.average.T.copy()
        tables = {
            "history": flatten(self.history.table(self.step, self._row())),
            "cloud": flatten(cloud),
        }
        if len(runs.theta) == 1:
            terrain = self.terrain
            tables["cost"] = {"theta": terrain.axes[0].copy(), "cost": terrain.heights.copy()}
        if self.chain:
            theta = self.chain.theta.copy()
            predicted = self.chain.masses.clip(0) / (theta[1] - theta[0])
            tables["density"] = {"theta": theta, "density_theory": predicted}
        return tables
