"""Many runs of the batch and the online method on one equation, beside their two laws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.history import History, Table, flatten
from sgdviz.engine.report import Limit, Report, number
from sgdviz.engine.study import Study, study
from sgdviz.maths.arrays import Array
from sgdviz.maths.root_problems import Custom
from sgdviz.maths.roots import Root
from sgdviz.problems.linear import blown_up
from sgdviz.problems.typed import require_finite
from sgdviz.topics.roots.batches import FOLLOWED, followed_batches
from sgdviz.topics.roots.cloud import Cloud
from sgdviz.topics.roots.equation_grid import EquationGrid, evaluate_on_grid
from sgdviz.topics.roots.report.readouts import equation, readouts, working
from sgdviz.topics.roots.report.verdict import verdict, why_diverged
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.solvers import Batch, Online
from sgdviz.topics.roots.theory import SEARCHING, Theory, find_root

SHORTEST_END, LONGEST_END = 1000, 100_000


@dataclass(frozen=True)
class Picture:
    root: Root | None
    searching: bool
    gain: Array | None
    centre: Array  # of the region worth showing
    radius: float
    scenery: EquationGrid | None
    batch: Cloud
    online: Cloud
    heights: Array  # Ĝ where the followed batch runs are now
    paths: Table  # `batch` and `online` are (steps, unknowns, followed runs)
    losses: Table
    has_cost: bool
    working: str  # the first runs' latest step, in numbers


class Roots(Experiment[RootsSettings, Picture]):
    def __init__(self, settings: RootsSettings) -> None:
        super().__init__(settings)
        self.problem = settings.equation()
        self.search: Study[Root | str] | None = None
        if isinstance(self.problem, Custom):
            require_finite(self.problem, settings.start, "H", "formula")
            self.search = study(find_root, self.problem, settings.start, settings.gain)
        self._set_up(self.problem.root() or SEARCHING)

    def _set_up(self, found: Root | str) -> None:
        s = self.settings
        self.outlook = outlook = Theory(self.problem, found, s.gain, len(s.start))
        self.batch, self.online = Batch(s, outlook), Online(s, outlook)
        self.centre = outlook.root.theta if outlook.root else np.array(s.start)
        sd = 1.0 if outlook.sigma is None else np.sqrt(np.diag(outlook.sigma).max() / s.samples)
        reach = max(1.1 * np.abs(s.start - self.centre).max(), 3.5 * sd, 1e-3)
        reach *= 5 if outlook.root and not outlook.limit else 1  # room to watch the runs leave
        self.radius = float(2 ** (np.ceil(8 * np.log2(reach)) / 8))
        self.paths, self.losses = History(512), History(64)
        self._record()

    def _searched(self) -> bool:
        """Whether the search for θ* is over. Its result is taken up here, before the first step."""
        if self.search and self.search.done:
            found, self.search = self.search.finish(), None
            self._set_up(found)
        return self.search is None

    def ready(self) -> bool:
        return self._searched() and self.batch.batches.done

    def _wait_for_root(self) -> None:
        if self.search:
            self.search.finish()
            self._searched()

    def _scenery(self) -> Study[EquationGrid]:
        s, centre = self.settings, tuple(self.centre.tolist())
        batches = min(s.runs, FOLLOWED)
        return study(
            evaluate_on_grid, self.problem, centre, self.radius, batches, s.samples, s.seed
        )

    def studies(self) -> Sequence[Study[Any]]:
        self._searched()
        return (self.search or self._scenery(), self.batch.batches)

    def apply(self, settings: RootsSettings) -> None:
        self._wait_for_root()
        self.settings = settings
        self.online.retune(settings.step_size, self.step)

    def advance(self, steps: int) -> None:
        self._wait_for_root()
        if (Q := self.outlook.Q) is None:
            return
        online, centre, scale = self.online, self.centre[:, None], max(self.radius, 1) ** 2
        for t in range(self.step, self.step + steps):
            theta = online.proposal(t, Q)
            distance = ((theta - centre) ** 2).sum(axis=0)
            if blown_up(distance, scale):
                undefined = online.theta[:, np.isnan(distance)]
                where = undefined[:, 0] if undefined.size else None
                raise Diverged(why_diverged(self.outlook, online.epsilon, where))
            online.accept(t, theta)
            self.batch.advance(t, Q)
            self.step = t + 1
            self._record()

    def last(self) -> int | None:
        """Newton's gain cannot take a step without J."""
        return 0 if self._searched() and self.outlook.Q is None else None

    def step_size_matters(self) -> bool:
        return not self.outlook.root or bool(self.outlook.limit)

    def end(self) -> int:
        self._searched()
        since, settled = self.online.since, self.online.settled
        wait = max(2 * (settled - since) if settled else 0, self.batch.deadline - since)
        return since + min(max(wait, SHORTEST_END), LONGEST_END)

    def _record(self) -> None:
        if self.paths.due(self.step):
            self.paths.record(self.step, self._path_row())
        if self.losses.due(self.step):
            self.losses.record(self.step, self._loss_row())

    def _path_row(self) -> dict[str, Any]:
        batch, online = self.batch.theta[:, :FOLLOWED], self.online.theta[:, :FOLLOWED]
        return {"batch": batch, "online": online, **self.online.sds}

    def _loss_row(self) -> dict[str, Any]:
        return {
            "batch": self.batch.loss().mean(),
            "online": self.outlook.loss(self.online.theta).mean(),
            "batch_theory": self.batch.floor,
            **self.online.floors,
        }

    def _clouds(self, against: str) -> tuple[Cloud, Cloud]:
        s, outlook = self.settings, self.outlook
        law = outlook.online(s.step_size, against)
        return (
            Cloud.of(self.batch, outlook.sigma, 1 / s.samples, outlook.batch_kind == "exact"),
            Cloud.of(self.online, law, s.step_size, outlook.online_kind(against) == "exact"),
        )

    def snapshot(self, span: int) -> Picture:
        scenery = self._scenery().latest if self._searched() else None
        s, theta = self.settings, self.batch.theta[:, :FOLLOWED]
        x = followed_batches(self.problem, s.samples, s.seed)[:, : s.runs]
        batch, online = self._clouds(s.judge)
        if s.batch_step >= self.outlook.limit:
            # Σ describes the batches' roots, which an unstable iteration never finds.
            batch = replace(batch, law=None, coverage=None, floor=None)
        return Picture(
            self.outlook.root,
            self.search is not None,
            self.outlook.Q,
            self.centre,
            self.radius,
            scenery,
            batch,
            online,
            self.problem.sample_G(x, theta),
            self.paths.table(self.step, self._path_row()),
            self.losses.table(self.step, self._loss_row()),
            self.outlook.has_cost,
            working(self.step, self.batch, self.online),
        )

    def report(self) -> Report:
        self._searched()
        s, limit = self.settings, self.outlook.limit
        mark = Limit(limit, f"stability limit {number(limit)}")
        return Report(
            equation(s),
            readouts(s, self.batch, self.online),
            verdict(s, self.step, self.batch, self.online),
            {"step_size": mark, "batch_step": mark} if limit else {},
        )

    def summary(self) -> dict[str, Any]:
        self._searched()
        s, outlook, root = self.settings, self.outlook, self.outlook.root
        summary: dict[str, Any] = {
            "root": root and root.theta,
            "jacobian": root and root.J,
            "noise_cov": root and root.S,
            "gain_matrix": outlook.Q,
            "step_limit": outlook.limit if root else None,
            "batch_cov_theory": outlook.sigma,
            "online_cov_theory": outlook.C,
            "online_cov_exact": outlook.exact(s.step_size),
        }
        methods: dict[str, Batch | Online] = {"batch": self.batch, "online": self.online}
        for (name, method), cloud in zip(methods.items(), self._clouds("best"), strict=True):
            spread, excess = method.spread(), method.excess() if outlook.has_cost else None
            summary |= {
                f"{name}_cov_measured": spread and spread.covariance(),
                f"{name}_trace_stderr": spread and spread.total().stderr,
                f"{name}_bias": spread and spread.bias * np.sqrt(cloud.scale),
                f"{name}_coverage": cloud.coverage,
                f"{name}_excess_theory": cloud.floor if outlook.has_cost else None,
                f"{name}_excess_measured": excess and excess.mean,
                f"{name}_excess_stderr": excess and excess.stderr,
            }
        return summary | {
            "batch_solved": self.batch.solved.mean(),
            "averaging_from": self.online.settled,
            "verdict": verdict(s, self.step, self.batch, self.online).text,
        }

    def tables(self) -> dict[str, Table]:
        scenery = self._scenery().latest if self._searched() else None
        paths = self.paths.table(self.step, self._path_row())
        for name in ("batch", "online"):
            runs = np.moveaxis(paths.pop(name), -1, 0)
            paths |= {f"{name}_run{k}_theta": run for k, run in enumerate(runs, start=1)}
        cloud = {"batch_theta": self.batch.theta.T, "online_theta": self.online.theta.T}
        return {
            "history": flatten(paths),
            "cost": self.losses.table(self.step, self._loss_row()),
            "cloud": flatten({name: theta.copy() for name, theta in cloud.items()}),
        } | ({"equation": flatten(scenery.table())} if scenery else {})
