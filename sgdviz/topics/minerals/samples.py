"""The points as they are now: the survey, less those erased, with those drawn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sgdviz.engine.shared import Shared
from sgdviz.maths.arrays import Array
from sgdviz.maths.features import Scaling
from sgdviz.maths.objective import Objective
from sgdviz.maths.scores import class_weights
from sgdviz.problems.training import Examples
from sgdviz.topics.minerals.coding import Coding
from sgdviz.topics.minerals.ground import PARTS, TRAIN, Ground
from sgdviz.topics.minerals.settings import MineralsSettings

MOST_WATCHED = 2000  # points of each part behind the cost curves and the live scores
MOST_DOTS = 2000
FAR = 0.12  # of the map's side


@dataclass(frozen=True)
class Dots:
    places: Array
    rich: Array
    held: Array  # kept from training, for validation or for the score
    wrong: Array
    drawn: int  # so many at the head were drawn by hand
    total: int


class Samples(Shared):
    """Drawn points come first, and the rest are in random order."""

    def __init__(self, ground: Ground, settings: MineralsSettings) -> None:
        self.ground = ground
        self._dots: dict[bool, Dots] = {}
        kept = np.ones(len(ground.grades), bool)
        if settings.erased and len(kept):
            circles = np.array(settings.erased).T
            inside = ground.tree.query_ball_point(ground.on_paper(circles[:2]).T, circles[2])
            kept[[index for indices in inside for index in indices]] = False
        drawn = np.array(settings.drawn, float).reshape(-1, 3).T
        self.drawn = drawn.shape[1]
        self.places = np.concatenate([drawn[:2], ground.places[:, kept]], axis=1)
        self.grades = np.concatenate([drawn[2], ground.grades[kept]])
        self.part = np.concatenate([np.full(self.drawn, TRAIN), ground.part[kept]])
        self.wrong = np.concatenate([np.zeros(self.drawn, bool), ground.wrong[kept]])
        self.first_at_site = np.concatenate([np.ones(self.drawn, bool), ground.first_at_site[kept]])
        self.rich = self.grades > ground.threshold
        self.members = {part: np.flatnonzero(self.part == part) for part in PARTS}
        self.watched = {part: members[:MOST_WATCHED] for part, members in self.members.items()}
        self.watched[TRAIN] = self.members[TRAIN][: MOST_WATCHED + self.drawn]

    def dots(self, held_out: bool) -> Dots:
        """The points to draw. Of a large survey, each part gives its share."""
        if held_out not in self._dots:
            shown = np.arange(len(self.rich)) < self.drawn
            surveyed = len(self.rich) - self.drawn
            by_part = self.drawn + np.argsort(self.part[self.drawn :], kind="stable")
            picks = np.linspace(0, surveyed - 1, min(surveyed, MOST_DOTS)).round().astype(int)
            shown[by_part[picks]] = True
            shown = (shown | self.wrong) & (held_out | (self.part == TRAIN))
            rich, held, wrong = np.array([self.rich, self.part != TRAIN, self.wrong])[:, shown]
            self._dots[held_out] = Dots(
                self.places[:, shown], rich, held, wrong, self.drawn, len(shown)
            )
        return self._dots[held_out]

    def fit_coding(self, s: MineralsSettings) -> Coding:
        train = self.members[TRAIN]
        # A map that starts blank is already on [−1, 1], and its first point has no spread.
        scaling = "none" if s.data == "blank" else s.scaling
        return Coding(
            s.inputs,
            Scaling.fit(self.places[:, train], scaling),
            Scaling.fit(self.grades[None, train], "standard"),
            "grade" if s.task == "grade" else s.output,
            self.ground.threshold,
        )

    def examples(self, coding: Coding, which: Array, balanced: bool) -> Examples:
        return Examples(
            coding.inputs(self.places[:, which]),
            coding.targets(self.grades[which]),
            class_weights(self.rich[which])[None] if balanced else None,
        )

    @cached_property
    def mostly_rich(self) -> bool:
        """The baseline's one answer, which it too must learn from the training points."""
        rich = self.rich[self.members[TRAIN]]
        return bool(2 * rich.sum() > len(rich))

    @cached_property
    def mean_grade(self) -> float:
        grades = self.grades[self.members[TRAIN]]
        return float(grades.mean()) if len(grades) else np.nan

    @cached_property
    def remoteness(self) -> Array:
        """Each grid node's distance to the nearest sample, where 1 counts as far.

        Far is 12 % of the map's side, or 1.5 times the usual gap between samples if that is more.
        """
        from scipy.spatial import KDTree

        ground = self.ground
        if not len(self.grades):
            return np.zeros((ground.SIDE, ground.SIDE))
        x, y = ground.on_paper(self.places)
        distinct = np.unique(x + 1j * y)
        tree = KDTree(np.column_stack([distinct.real, distinct.imag]), balanced_tree=False)
        gaps = tree.query(tree.data[:: tree.n // 500 + 1], 2)[0][:, 1]
        gap = float(np.median(gaps)) if tree.n > 1 else 0.0
        distance = tree.query(ground.on_paper(ground.grid(ground.SIDE)).T)[0]
        return distance.reshape(ground.SIDE, ground.SIDE) / max(FAR, 1.5 * gap)


def objective(examples: Examples, settings: MineralsSettings) -> Objective:
    s = settings
    return Objective(examples.x, examples.y, s.loss, examples.emphasis, s.l1, s.l2)
