"""What g looks like in the domain: its minima, their basins, and anything that needs a warning."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from sgdviz.engine.shared import Shared
from sgdviz.maths.arrays import Array
from sgdviz.maths.basins import drains
from sgdviz.maths.minima import Kind, descend, hessians, is_pole, kind_of
from sgdviz.problems.typed import vector
from sgdviz.topics.landscape.cost import Cost, cost_of
from sgdviz.topics.landscape.settings import LandscapeSettings

MOST_MINIMA = 26  # one for each letter
NO_BASIN = -1
_SAME = 2e-3  # places closer than this share of the domain are one


@dataclass(frozen=True)
class Minimum:
    theta: Array
    cost: float
    kind: Kind
    hessian: Array
    noise: Array  # S, for one sample


@dataclass(frozen=True)
class Oddity:
    title: str
    words: str

    def in_words(self) -> str:
        return f"{self.title}. {self.words}"


def letter(index: int) -> str:
    return chr(ord("A") + index)


class Terrain(Shared):
    """It is searched on a grid, so a well narrower than a cell can be missed."""

    def __init__(self, cost: Cost) -> None:
        self.cost, self.box = cost, cost.box
        self.width = self.box[:, 1] - self.box[:, 0]
        side = 4001 if len(self.box) == 1 else 201
        side = min(side, int(cost.points_within(3_000_000) ** (1 / len(self.box))) | 1)
        self.axes = [np.linspace(low, high, side) for low, high in self.box]
        self.cell = self.width / (side - 1)
        nodes = np.array(np.meshgrid(*self.axes, indexing="ij"))
        self._nodes = nodes.reshape(len(self.box), -1)
        self.heights = cost.g(nodes)
        self.oddities: list[Oddity] = []
        self.minima: list[Minimum] = []
        self.valley = np.empty((len(self.box), 0))  # points of a flat floor
        self.lowest: float | None = None  # the least g at any minimum, if nowhere is lower
        self.basins = np.full(self.heights.shape, NO_BASIN)
        self._look_for_holes()
        if np.isfinite(self.heights).any():
            self._look_for_jumps()
            self._look_for_minima()

    def basin_of(self, theta: Array) -> Array:
        """The index of the minimum that descent reaches from each θ, or NO_BASIN."""
        node = ((theta - self.box[:, :1]) / self.cell[:, None] + 0.5).astype(int)
        return self.basins[tuple(node.clip(0, len(self.basins) - 1))]

    def _warn(self, title: str, words: str) -> None:
        if all(oddity.title != title for oddity in self.oddities):
            self.oddities.append(Oddity(title, words))

    def _at(self, theta: Array) -> str:
        return f"θ = {vector(np.round(theta / self.width, 6) * self.width + 0.0)}"

    def _look_for_holes(self) -> None:
        heights = self.heights.ravel()
        undefined = np.flatnonzero(np.isnan(heights))
        if len(undefined):
            self._warn(
                "The cost is undefined in places",
                f"g is undefined at {self._at(self._nodes[:, undefined[len(undefined) // 2]])}, as "
                "the logarithm or root of a negative number is. A run that lands there is stopped.",
            )
        if not np.isfinite(heights).any():
            return

        def upside_down(theta: Array) -> Array:
            return -self.cost.g(theta)

        highest = self._nodes[:, [np.nanargmax(heights)]]
        peak = descend(upside_down, np.zeros_like, highest, self.box, 25)[:, 0]
        if is_pole(upside_down, peak, self.box):
            words = "Its gradient is huge there, and can throw a run out of the domain."
            self._warn("The cost has a pole", f"g rises without limit at {self._at(peak)}. {words}")

    def _look_for_minima(self) -> None:
        cost, heights = self.cost, self.heights.ravel()
        ends = drains(self.heights, self.cell)
        sinks = np.unique(ends)
        sinks = sinks[np.isfinite(heights[sinks])]
        # The deepest come first. Equal ones are shuffled, so as to be drawn from all over a floor.
        sinks = sinks[np.lexsort((sinks * 0.618034 % 1, heights[sinks]))]
        most = min(max(cost.points_within(4000), 4), 150)
        tried = sinks[:most]
        rounds = 12 if cost.is_rough else 80
        bottoms = descend(cost.g, cost.gradient, self._nodes[:, tried], self.box, rounds)
        places: list[Minimum] = []
        place_of = np.full(heights.size, NO_BASIN)
        for k in np.argsort(cost.g(bottoms), kind="stable"):
            known = np.reshape([place.theta for place in places], (-1, len(self.box)))
            same = np.flatnonzero((np.abs(known - bottoms[:, k]) < _SAME * self.width).all(axis=1))
            place_of[tried[k]] = same[0] if len(same) else len(places)
            if not len(same):
                places.append(self._examine(bottoms[:, k]))
        kept = self._choose(places, is_cut_short=len(sinks) > most)
        kept.sort(key=lambda k: tuple(np.round(places[k].theta / self.width, 6)))
        for index, k in enumerate(kept):
            place = places[k]
            noise = cost.noise(place.theta)
            self.minima.append(Minimum(place.theta, place.cost, place.kind, place.hessian, noise))
            self.basins[place_of[ends] == k] = index

    def _examine(self, theta: Array) -> Minimum:
        """A rough cost needs the finest sum over x, and differences wide enough to smooth it."""
        cost = self.cost
        rule = cost.fine_rule if cost.is_rough else cost.rule
        gradient = partial(cost.gradient, rule=rule)
        delta = self.width * (1e-2 if cost.is_rough else 2e-5)
        hessian, wider = (hessians(gradient, theta[:, None], k * delta)[0] for k in (1, 4))
        kind = kind_of(cost.g, theta, self.box, hessian, wider)
        if kind == "smooth":
            last_step = np.linalg.solve(hessian, gradient(theta[:, None])[:, 0])
            if (np.abs(last_step) < delta).all():
                theta = theta - last_step
        theta = np.where(np.abs(theta) < 1e-13 * self.width, 0.0, theta)
        height = float(cost.g(theta[:, None])[0])
        return Minimum(theta, height, kind, hessian, np.zeros_like(hessian))

    def _choose(self, places: list[Minimum], is_cut_short: bool) -> list[int]:
        """Which of the places, given deepest first, are isolated minima. The rest are explained."""
        finite = self.heights[np.isfinite(self.heights)]
        level = 1e-9 * float(np.median(finite) - finite.min())
        flats = [place for place in places if place.kind == "flat"]
        kept = []
        for k, place in enumerate(places):
            at = self._at(place.theta)
            floor = [flat.theta for flat in flats if abs(flat.cost - place.cost) <= level]
            if place.kind == "pole":
                words = f"g falls without limit at {at}, so it has no least value."
                self._warn("The cost has a pole", words)
            elif len(floor) > 1 and place.kind != "smooth":
                if place.cost <= places[0].cost + level:
                    self.valley = np.transpose(floor)
            elif place.kind == "edge" or place.kind == "saddle":
                continue
            else:
                kept.append(k)
                if place.kind == "kink":
                    words = "The slope jumps there, so a constant step hops across it for ever."
                    self._warn("A minimum is a kink", f"g has no curvature at {at}. {words}")
                elif place.kind == "flat":
                    words = f"g has zero curvature at {at}, so descent slows to a crawl there."
                    self._warn("A minimum is flat", words)
        deepest = places[0]
        if self.valley.size:
            self._warn(
                "A flat valley of minima",
                f"g is equally low at {self._at(self.valley[:, 0])} and all along a floor. Nothing "
                "pulls a run along that floor, so no one point is the minimum.",
            )
        if self.valley.size or (kept and places[kept[0]].cost <= deepest.cost + level):
            self.lowest = deepest.cost
        elif deepest.kind != "pole":
            self._warn(
                "The cost is lowest at an edge" if kept else "No minimum in the domain",
                f"g is still falling at the edge, at {self._at(deepest.theta)}. Runs that head "
                "there will leave. If a minimum lies beyond, widen the domain.",
            )
        if len(kept) > MOST_MINIMA or (is_cut_short and len(kept) == len(places)):
            words = f"Only the deepest {min(len(kept), MOST_MINIMA)} are listed. Narrow the domain."
            self._warn("Too many minima", words)
        return kept[:MOST_MINIMA]

    def _look_for_jumps(self) -> None:
        """Along a line across the domain, the gradient must add up to the change in g."""
        if self.oddities:
            return
        along = np.linspace(0, 1, min(self.cost.points_within(300_000), 2001))
        line = self.box[:, :1] + self.width[:, None] * along
        changes = np.diff(self.cost.g(line))
        slopes = self.width @ self.cost.gradient(line) * along[1]
        unexplained = np.abs(changes - (slopes[1:] + slopes[:-1]) / 2)
        if np.nansum(unexplained) > 0.05 * np.abs(changes).sum():
            words = "A gradient cannot see a jump, so the runs need not go downhill on g."
            self._warn("The cost jumps", f"h jumps, or turns too fast for the grid. {words}")


@lru_cache(maxsize=8)
def _terrain(cost: Cost) -> Terrain:
    return Terrain(cost)


def terrain_of(s: LandscapeSettings) -> Terrain:
    with np.errstate(all="ignore"):
        cost = cost_of(s.cost, s.law, tuple(s.box().ravel().tolist()))
        cost.check_start(s.start)
        return _terrain(cost)
