"""Studies of the cost itself: on a slice through the weights, and between two restarts.

Each first trains its restarts ahead to the planned end. The picture then stays still while the
run on screen travels across it.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.cost_slices import Slice, line_between
from sgdviz.maths.network import Architecture, Network
from sgdviz.maths.objective import Objective
from sgdviz.topics.minerals.ground import TRAIN, grid_over
from sgdviz.topics.minerals.replay import SettingsLog, replay
from sgdviz.topics.minerals.samples import objective
from sgdviz.topics.minerals.training import Training

_PATH_POINTS = 150
_LINE_POINTS = 101
_SIDES = (13, 57)  # nodes along each side of the slice, in a rough pass and a fine one
_MARGIN = 0.3  # round the path, as a share of its extent
_NUMBERS_AT_ONCE = 60_000  # outputs of units, in one piece of work
_MOST_NUMBERS_FOR_A_VIEW = 3_000_000  # the window waits for these


@dataclass(frozen=True)
class Path:
    """One restart's weights (n, parameters) at some of its steps, the first and last included."""

    restart: int
    steps: Array
    rho: Array


@dataclass(frozen=True)
class Surface:
    """What is known so far. The grid has its rows from the bottom, and nodes on the box's edges."""

    progress: float  # of the training ahead, from 0 to 1
    paths: tuple[Path, ...] = ()  # of the inspected restart, and of the one compared with it
    slice: Slice | None = None
    box: Array | None = None  # (2, 2): the ranges of u and of v
    costs: Array | None = None
    shares: Array | None = None  # of the way from the first path's end to the second's
    line_costs: Array | None = None
    has_points: bool = True
    architecture: Architecture | None = None
    objective: Objective | None = None

    def costs_in(self, view: Array) -> tuple[Array | None, Array | None]:
        """A grid of costs and its box: over the view, if a sharper one is quick to work out."""
        if self.costs is None or self.box is None or np.array_equal(view, self.box):
            return self.costs, self.box
        assert self.slice and self.architecture and self.objective
        nodes = _MOST_NUMBERS_FOR_A_VIEW / _numbers_for_one_cost(self.objective, self.architecture)
        side = min(int(np.sqrt(nodes)), _SIDES[-1])
        side_in_view = len(self.costs) * (np.diff(view) / np.diff(self.box)).max()
        if side < _SIDES[0] or side < min(side_in_view, _SIDES[-1] / 2):
            return self.costs, self.box
        pieces = _costs_in_pieces(
            self.objective, self.architecture, self.slice, grid_over(view, side)
        )
        return np.concatenate(list(pieces)).reshape(side, side), view

    def tables(self) -> dict[str, Table]:
        tables = {}
        if self.box is not None and self.costs is not None:
            u, v = grid_over(self.box, len(self.costs))
            tables["surface"] = {"u": u, "v": v, "train_cost": self.costs.ravel()}
        if self.shares is not None and self.line_costs is not None:
            tables["barrier"] = {"share": self.shares, "train_cost": self.line_costs}
        return tables


def _train_ahead(
    log: SettingsLog, restart: int, end: int, before: float, share: float
) -> Generator[Surface, None, tuple[Path, Training]]:
    """Replays one restart alone, while the progress goes from `before` to `before + share`."""
    stops = (end * np.linspace(0, 1, _PATH_POINTS) ** 2).round().astype(int).tolist()
    steps = []
    rho = []
    for training, at_a_stop in replay(log, restart, stops):
        if at_a_stop:
            steps.append(training.step)
            rho.append(training.network.rho[0].copy())
        yield Surface(before + share * training.step / end)
    return Path(restart, np.array(steps), np.array(rho)), training


def _numbers_for_one_cost(of: Objective, architecture: Architecture) -> int:
    return of.x.shape[1] * sum(architecture.sizes)


def _costs_in_pieces(
    of: Objective, architecture: Architecture, plane: Slice, places: Array
) -> Iterator[Array]:
    at_once = max(_NUMBERS_AT_ONCE // _numbers_for_one_cost(of, architecture), 1)
    for first in range(0, places.shape[1], at_once):
        rho = plane.parameters_at(places[:, first : first + at_once])
        yield of.cost(Network(architecture, rho))


def _costs_at(
    of: Objective, architecture: Architecture, plane: Slice, places: Array
) -> Generator[None, None, Array]:
    costs = []
    for piece in _costs_in_pieces(of, architecture, plane, places):
        costs.append(piece)
        yield None
    return np.concatenate(costs)


def _box_round(places: Array) -> Array:
    """No side is shorter than two thirds of the other."""
    low, high = places.min(axis=1), places.max(axis=1)
    longest = (high - low).max() or 1.0
    widths = np.maximum(high - low, longest * 2 / 3) + 2 * _MARGIN * longest
    return ((low + high) / 2)[:, None] + widths[:, None] * [-0.5, 0.5]


def cost_surface(log: SettingsLog, restarts: tuple[int, ...], end: int) -> Iterator[Surface | None]:
    """For one restart, the slice holds its start and its end, and lies close to its path.

    For two, it holds both ends and the first one's start.
    """
    paths = []
    for index, restart in enumerate(restarts):
        share = 1 / len(restarts)
        path, training = yield from _train_ahead(log, restart, end, index * share, share)
        paths.append(path)
    surface = Surface(1.0, tuple(paths))
    if not training.points:
        yield replace(surface, has_points=False)
        return
    of = objective(training.watched[TRAIN], training.s)
    architecture = training.network.architecture
    first = paths[0].rho
    if len(paths) == 1:
        plane = Slice.through(first[0], first[-1], first)
        marked = first
    else:
        other_end = paths[1].rho[-1]
        plane = Slice.through(first[-1], other_end, first[:1])
        marked = np.vstack([first, other_end])
        shares = np.linspace(0, 1, _LINE_POINTS)
        line = plane.project(line_between(first[-1], other_end, shares))
        line_costs = yield from _costs_at(of, architecture, plane, line)
        surface = replace(surface, shares=shares, line_costs=line_costs)
    box = _box_round(plane.project(marked))
    surface = replace(surface, slice=plane, box=box, architecture=architecture, objective=of)
    yield surface
    for side in _SIDES:
        costs = yield from _costs_at(of, architecture, plane, grid_over(box, side))
        yield replace(surface, costs=costs.reshape(side, side))
