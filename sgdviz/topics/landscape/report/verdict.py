"""Judging the predicted density where there is one, and otherwise the scatter round a minimum."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from sgdviz.engine.report import Verdict, judge, number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.density import mass_below
from sgdviz.maths.statistics import FALSE_ALARMS, FEWEST_RUNS, Estimate
from sgdviz.problems.typed import vector
from sgdviz.topics.landscape.picture import Basin, Density, Moment
from sgdviz.topics.landscape.report import step_limit
from sgdviz.topics.landscape.settings import LandscapeSettings
from sgdviz.topics.landscape.terrain import Terrain, letter
from sgdviz.topics.landscape.theory import ADAPTIVE

_LEVELS = np.array([0.02, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98])
GRID_SLACK, APPROXIMATE_SLACK = 0.002, 0.03  # shares by which the prediction itself may be wrong


@dataclass(frozen=True)
class Comparison:
    """The share of runs below a cut, at the cut where the prediction does worst."""

    cut: float
    measured: float
    predicted: float
    runs: int
    cuts: int
    agrees: bool

    def stderr(self) -> float:
        return sqrt(self.predicted * (1 - self.predicted) / self.runs)


def compare(density: Density, terrain: Terrain, theta: Array, inside: Array) -> Comparison:
    """The count below each cut is binomial. The cuts share one chance of a false alarm."""
    from scipy.special import bdtr, bdtrc  # slow to import, and not needed for a first frame

    grid, masses = density.theta, density.masses
    totals = np.maximum.accumulate(masses.cumsum())
    quantiles = grid[np.searchsorted(totals, _LEVELS * totals[-1])] + (grid[1] - grid[0]) / 2
    barriers = terrain.axes[0][np.flatnonzero(np.diff(terrain.basins))]
    cuts = np.unique(np.concatenate([quantiles, barriers, grid[-1:]]))
    predicted = mass_below(grid, masses, cuts).clip(0, 1)
    counts = np.searchsorted(np.sort(theta[inside]), cuts, side="right")
    runs = len(theta)
    slack = GRID_SLACK if density.is_exact else APPROXIMATE_SLACK
    so_few = bdtr(counts, runs, (predicted - slack).clip(0, 1))
    so_many = bdtrc(counts - 1, runs, (predicted + slack).clip(0, 1))
    chance = np.minimum(so_few, so_many)
    worst = chance.argmin()
    agrees = bool(2 * len(cuts) * chance[worst] >= FALSE_ALARMS)
    share = float(counts[worst] / runs)
    return Comparison(float(cuts[worst]), share, float(predicted[worst]), runs, len(cuts), agrees)


def judge_density(density: Density, terrain: Terrain, theta: Array, inside: Array) -> Verdict:
    if len(theta) < FEWEST_RUNS:
        detail = f"A histogram needs {FEWEST_RUNS} runs or more."
        return Verdict("caution", "Too few runs to judge", detail)
    if not density.is_resolved:
        detail = "The density is too sharp for its grid, until noise has spread the runs out."
        return Verdict("waiting", "Too narrow to judge", detail)
    worst = compare(density, terrain, theta, inside)
    name = "the exact density" if density.is_exact else "the approximate density"
    detail = (
        f"The largest gap: {percent(worst.measured)} of runs are below θ = {number(worst.cut)}, "
        f"against {percent(worst.predicted)} predicted."
    )
    if worst.agrees:
        return Verdict("yes", f"Agrees with {name}", detail)
    return Verdict("no", f"Disagrees with {name}", detail)


def scatter_ratio(basin: Basin) -> Estimate | None:
    """Each run's squared distance from the centre, over the mean that theory gives it."""
    runs = basin.points.shape[1]
    if basin.scatter.covariance is None or runs < 2:
        return None
    shape = basin.scatter.covariance / np.trace(basin.scatter.covariance)
    squares = ((basin.points - basin.points.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)
    ratios = squares / np.trace(basin.scatter.covariance) * runs / (runs - 1)
    return Estimate.of(ratios).supposing(1.0, sqrt(2 * (shape**2).sum()))


def has_gathered(basin: Basin, centre: Array) -> bool:
    """Whether the cloud's centre is closer to the minimum than a typical run should be."""
    if basin.scatter.covariance is None or not basin.points.size:
        return False
    offset = basin.points.mean(axis=1) - centre
    return bool(offset @ offset <= np.trace(basin.scatter.covariance))


def judge_scatter(basin: Basin, centre: Array, name: str, kind: str) -> Verdict:
    if basin.scatter.covariance is None:
        return Verdict("caution", "No prediction here", basin.scatter.reason)
    if not (basin.has_settled and has_gathered(basin, centre)):
        detail = f"The scatter is judged once the runs have gathered round {name} and settled."
        return Verdict("waiting", "Settling", detail)
    verdict = judge(scatter_ratio(basin) or Estimate(1.0, None, 1), 1.0, kind)
    if verdict.mood == "waiting":  # the scatter is of one step, so playing on will not decide it
        return replace(verdict, detail="Chance could explain this gap. More runs would tell.")
    return verdict


def _without_noise(now: Moment) -> Verdict:
    terrain, theta = now.terrain, now.theta[:, 0]
    for index, minimum in enumerate(terrain.minima):
        if (np.abs(theta - minimum.theta) < 1e-3 * terrain.width).all():
            deepest = now.deepest()
            gap = minimum.cost - terrain.minima[deepest].cost
            if gap <= 1e-12 * (1 + abs(minimum.cost)):
                return Verdict("yes", f"At minimum {letter(index)}", "No minimum is deeper.")
            detail = f"{letter(deepest)} is deeper by {number(gap)}, but the way there is uphill."
            return Verdict("caution", f"At local minimum {letter(index)}", detail)
    slope = np.abs(terrain.cost.gradient(now.theta)[:, 0] * terrain.width).max()
    if slope < 1e-5 * (np.nanmedian(terrain.heights) - np.nanmin(terrain.heights)):
        detail = (
            f"The gradient is nearly 0 at θ = {vector(theta.round(4))}: a saddle, top or plateau."
        )
        return Verdict("caution", "Stalled, but not at a minimum", detail)
    return Verdict("waiting", "Not at a minimum yet", "There is no noise, so all runs are alike.")


def judged_by(now: Moment) -> str:
    """What the verdict is about: an `oddity`, the `density`, the `scatter`, or the one `path`."""
    can_judge = now.density and now.density.is_resolved and now.inside.any()
    if now.terrain.oddities and not can_judge:
        return "oddity"
    if now.density:
        return "density"
    return "scatter" if now.is_random and now.basins else "path"


def give_verdict(s: LandscapeSettings, now: Moment) -> Verdict:
    terrain, subject = now.terrain, judged_by(now)
    if subject == "oddity":
        return Verdict("caution", terrain.oddities[0].title, terrain.oddities[0].words)
    if not now.inside.any():
        return Verdict("no", "Every run has left the domain", why_all_left(s, terrain))
    if subject == "scatter" and s.optimizer in ADAPTIVE:
        text = f"No prediction for {ADAPTIVE[s.optimizer]}"
        return Verdict("caution", text, now.basins[0].scatter.reason)
    if now.step == 0:
        return Verdict(
            "waiting", "Press Play", "Every run begins at the start, which you can drag."
        )
    if now.density:
        verdict = judge_density(now.density, terrain, now.theta[0], now.inside)
        if terrain.oddities:
            return replace(verdict, detail=terrain.oddities[0].in_words())
        return verdict
    if subject == "path":
        return _without_noise(now)
    fullest = now.fullest()
    centre = terrain.minima[fullest].theta
    return judge_scatter(now.basins[fullest], centre, letter(fullest), kind_of_theory(s))


def kind_of_theory(s: LandscapeSettings) -> str:
    return "batch" if s.average else "small-step"


def why_all_left(s: LandscapeSettings, terrain: Terrain) -> str:
    left = "Every run has left the domain."
    if terrain.oddities:
        return f"{left} {terrain.oddities[0].in_words()}"
    each = [step_limit(s, minimum.hessian) for minimum in terrain.minima]
    highest = max(filter(None, each), default=np.inf)
    if s.step_size >= highest:
        return f"{left} No minimum can hold a run when η is above {number(highest)}."
    return f"{left} Their steps carried them over its edge: lower η, or widen the domain."
