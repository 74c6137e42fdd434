"""The state of the runs at one step, as the report and the view need it."""

from dataclasses import dataclass

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.topics.landscape.runs import Step
from sgdviz.topics.landscape.terrain import Terrain
from sgdviz.topics.landscape.theory import Scatter


@dataclass(frozen=True)
class Basin:
    """The runs from which descent would reach one minimum."""

    share: float  # of all runs, with those that have left
    share_theory: float | None
    points: Array  # (weights, runs): their θ, or their averages
    scatter: Scatter
    has_settled: bool
    cloud: Array | None  # the predicted covariance of θ itself, even if `scatter` is of averages

    def covariance(self) -> Array | None:
        return np.atleast_2d(np.cov(self.points)) if self.points.shape[1] > 1 else None


@dataclass(frozen=True)
class Density:
    theta: Array
    masses: Array
    is_exact: bool
    is_resolved: bool


@dataclass(frozen=True)
class Moment:
    step: int
    terrain: Terrain
    is_random: bool  # if not, one run stands for all
    theta: Array  # (weights, runs)
    inside: Array
    basins: tuple[Basin, ...]
    density: Density | None
    mean_cost: float

    def deepest(self) -> int:
        """Of minima that are equally deep, the first."""
        costs = np.array([minimum.cost for minimum in self.terrain.minima])
        return int(np.argmax(costs <= costs.min() + 1e-12 * (1 + abs(costs.min()))))

    def fullest(self) -> int:
        return int(np.argmax([basin.share for basin in self.basins]))


@dataclass(frozen=True)
class Picture:
    now: Moment
    history: Table
    averages: Array | None
    hops: Array  # (weights, steps): the first run's latest places, which the history may skip
    last_step: Step | None
    batch_excess: float | None  # the batch law is this over t, where it is worth comparing with
