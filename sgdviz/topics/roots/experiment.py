"""Many runs of the batch and the online method on one equation, beside their two laws."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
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
from sgdviz.topics.roots.report.explanations import explanations
from sgdviz.topics.roots.report.readouts import equation, readouts, working
from sgdviz.topics.roots.report.verdict import verdict, why_diverged
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.topics.roots.solvers import Batch, Online
from sgdviz.topics.roots.theory import SEARCHING, Theory, find_root

SHORTEST_END, LONGEST_END = 1000, 100_000
_ROOM_FOR_A_ROOT = 1.4  # times its distance from θ*, so that the runs round it show too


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
    # The other roots of G, (unknowns, roots): those that draw runs to them, and those that do not.
    stable_roots: Array = field(default_factory=lambda: np.empty((2, 0)))
    unstable_roots: Array = field(default_factory=lambda: np.empty((2, 0)))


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
        self.outlook = Theory(self.problem, found, s.gain, len(s.start))
        self.batch = Batch(s, self.outlook)
        self.online = Online(s, self.outlook)
        self.centre = self.outlook.root.theta if self.outlook.root else np.array(s.start)
        self.radius = self._first_radius()
        self._ordinary_distance = max(self.radius, 1)  # far beyond it, the runs have blown up
        if self.outlook.root is None and self.outlook.Q is not None:
            pull = np.abs(self.outlook.Q @ self.problem.G(self.centre)).max()
            self._ordinary_distance = max(self._ordinary_distance, pull)
        self._batch_cloud: Cloud | None = None  # kept once the batch runs have stopped
        self.paths = History(512)
        self.losses = History(64)
        self._record()

    def _first_radius(self) -> float:
        """Room for the start, the batches' roots, and the two nearest other roots if close by."""
        s = self.settings
        theory = self.outlook
        sd = 1.0 if theory.sigma is None else np.sqrt(np.diag(theory.sigma).max() / s.samples)
        reach = max(1.1 * np.abs(s.start - self.centre).max(), 3.5 * sd) or 1e-3
        if theory.root and not theory.limit:
            reach *= 5  # to watch the runs leave
        to_others = _ROOM_FOR_A_ROOT * np.abs(theory.other_roots[:2] - self.centre).max(axis=1)
        return _rounded_up(to_others[to_others < 8 * reach].max(initial=reach))

    def _radius_now(self) -> float:
        """The first radius, widened to any further root that runs have gone to."""
        theory = self.outlook
        rows = self.online.visited
        if self.batch.finished:
            rows = np.append(rows, theory.nearest_stable_root(self.batch.theta))
        furthest = np.abs(theory.other_roots[rows[rows >= 0]] - self.centre).max(initial=0)
        return max(self.radius, _rounded_up(_ROOM_FOR_A_ROOT * furthest) if furthest else 0)

    def _searched(self) -> bool:
        """Whether the search for θ* is over. Its result is taken up here, before the first step."""
        if self.search and self.search.done:
            found = self.search.finish()
            self.search = None
            self._set_up(found)
        return self.search is None

    def ready(self) -> bool:
        return self._searched() and self.batch.batches.done

    def _wait_for_root(self) -> None:
        if self.search:
            self.search.finish()
            self._searched()

    def _grid(self) -> Study[EquationGrid]:
        s = self.settings
        centre = tuple(self.centre.tolist())
        batches = min(s.runs, FOLLOWED)
        radius = self._radius_now()
        return study(evaluate_on_grid, self.problem, centre, radius, batches, s.samples, s.seed)

    def studies(self) -> Sequence[Study[Any]]:
        self._searched()
        return (self.search or self._grid(), self.batch.batches)

    def apply(self, settings: RootsSettings) -> None:
        self._wait_for_root()
        self.settings = settings
        self.online.retune(settings.step_size, self.step)

    def advance(self, steps: int) -> None:
        self._wait_for_root()
        Q = self.outlook.Q
        if Q is None:
            return
        online = self.online
        centre = self.centre[:, None]
        for t in range(self.step, self.step + steps):
            theta = online.proposal(t, Q)
            distance = ((theta - centre) ** 2).sum(axis=0)
            if blown_up(distance, self._ordinary_distance**2):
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
        since = self.online.since
        settled = self.online.settled
        wait = max(2 * (settled - since) if settled else 0, self.batch.deadline - since)
        return since + min(max(wait, SHORTEST_END), LONGEST_END)

    def _record(self) -> None:
        if self.paths.due(self.step):
            self.paths.record(self.step, self._path_row())
        if self.losses.due(self.step):
            self.losses.record(self.step, self._loss_row())

    def _path_row(self) -> dict[str, Any]:
        batch = self.batch.theta[:, :FOLLOWED]
        online = self.online.theta[:, :FOLLOWED]
        return {"batch": batch, "online": online, **self.online.sds}

    def _loss_row(self) -> dict[str, Any]:
        return {
            "batch": self.batch.loss().mean(),
            "online": self.outlook.loss(self.online.theta).mean(),
            "batch_theory": self.batch.floor,
            **self.online.floors,
        }

    def _clouds(self, against: str) -> tuple[Cloud, Cloud]:
        s = self.settings
        theory = self.outlook
        law = theory.online(s.step_size, against)
        online = Cloud.of(self.online, law, s.step_size, theory.online_kind(against) == "exact")
        if self._batch_cloud is None or not self._batch_cloud.at_rest:
            is_exact = theory.batch_kind == "exact"
            self._batch_cloud = Cloud.of(self.batch, theory.sigma, 1 / s.samples, is_exact)
        return self._batch_cloud, online

    def snapshot(self, span: int) -> Picture:
        grid = self._grid().latest if self._searched() else None
        s = self.settings
        x = followed_batches(self.problem, s.samples, s.seed)[:, : s.runs]
        batch, online = self._clouds(s.judge)
        if s.batch_step >= self.outlook.limit:
            # Σ describes the batches' roots, which an unstable iteration never finds.
            batch = replace(batch, law=None, coverage=None, floor=None)
        return Picture(
            root=self.outlook.root,
            searching=self.search is not None,
            gain=self.outlook.Q,
            centre=self.centre,
            radius=self._radius_now(),
            scenery=grid,
            batch=batch,
            online=online,
            heights=self.problem.sample_G(x, self.batch.theta[:, :FOLLOWED]),
            paths=self.paths.table(self.step, self._path_row()),
            losses=self.losses.table(self.step, self._loss_row()),
            has_cost=self.outlook.has_cost,
            working=working(self.step, self.batch, self.online),
            stable_roots=self.outlook.other_roots[self.outlook.attracts].T,
            unstable_roots=self.outlook.other_roots[~self.outlook.attracts].T,
        )

    def report(self) -> Report:
        self._searched()
        s = self.settings
        limit = self.outlook.limit
        mark = Limit(limit, f"stability limit {number(limit)}")
        return Report(
            equation(s),
            readouts(s, self.batch, self.online),
            verdict(s, self.step, self.batch, self.online),
            {"step_size": mark, "batch_step": mark} if limit else {},
        )

    def explanations(self) -> dict[str, Explanation]:
        self._searched()
        return explanations(self.settings, self.step, self.batch, self.online)

    def summary(self) -> dict[str, Any]:
        self._searched()
        s = self.settings
        theory = self.outlook
        root = theory.root
        batch, online = self._clouds("best")
        return {
            "root": root.theta if root else None,
            "jacobian": root.J if root else None,
            "noise_cov": root.S if root else None,
            "gain_matrix": theory.Q,
            "step_limit": theory.limit if root else None,
            "batch_cov_theory": theory.sigma,
            "online_cov_theory": theory.C,
            "online_cov_exact": theory.exact(s.step_size),
            **_results("batch", self.batch, batch),
            **_results("online", self.online, online),
            "batch_solved": self.batch.solved.mean(),
            "averaging_from": self.online.settled,
            "other_roots": theory.other_roots,
            "verdict": verdict(s, self.step, self.batch, self.online).text,
        }

    def tables(self) -> dict[str, Table]:
        grid = self._grid().latest if self._searched() else None
        paths = self.paths.table(self.step, self._path_row())
        for name in ("batch", "online"):
            runs = np.moveaxis(paths.pop(name), -1, 0)
            paths |= {f"{name}_run{k}_theta": run for k, run in enumerate(runs, start=1)}
        cloud = {
            "batch_theta": self.batch.theta.T.copy(),
            "online_theta": self.online.theta.T.copy(),
        }
        tables = {
            "history": flatten(paths),
            "cost": self.losses.table(self.step, self._loss_row()),
            "cloud": flatten(cloud),
        }
        if grid:
            tables["equation"] = flatten(grid.table())
        return tables


def _rounded_up(radius: float) -> float:
    """To one of eight sizes in each doubling, so that the axes seldom move."""
    return float(2 ** (np.ceil(8 * np.log2(radius)) / 8))


def _results(name: str, method: Batch | Online, cloud: Cloud) -> dict[str, Any]:
    """One method's part of the summary."""
    has_cost = method.outlook.has_cost
    spread = method.spread()
    excess = method.excess() if has_cost else None
    return {
        f"{name}_cov_measured": spread.covariance() if spread else None,
        f"{name}_trace_stderr": spread.total().stderr if spread else None,
        f"{name}_bias": spread.bias * np.sqrt(cloud.scale) if spread else None,
        f"{name}_coverage": cloud.coverage,
        f"{name}_excess_theory": cloud.floor if has_cost else None,
        f"{name}_excess_measured": excess.mean if excess else None,
        f"{name}_excess_stderr": excess.stderr if excess else None,
        f"{name}_sd": method.deviation(),
        f"{name}_distance": cloud.distance(),
        f"{name}_skewness": cloud.skewness(),
        f"{name}_at_other_roots": cloud.elsewhere,
    }
