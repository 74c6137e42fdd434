"""The points as they are now: the survey, less those erased, with those drawn."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sgdviz.engine.shared import Shared
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.features import Logarithm, Scaling
from sgdviz.maths.objective import Objective
from sgdviz.maths.scores import class_weights
from sgdviz.maths.validation import neighbour_scores
from sgdviz.problems.training import Examples
from sgdviz.topics.minerals.coding import Coding
from sgdviz.topics.minerals.ground import PARTS, TEST, TRAIN, Ground
from sgdviz.topics.minerals.predictor_field import PredictorField
from sgdviz.topics.minerals.settings import MineralsSettings

MOST_WATCHED = 2000  # points of each part behind the cost curves and the live scores
MOST_DOTS = 2000
_MOST_NEIGHBOURS = 10_000
FAR = 0.12  # of the map's side


@dataclass(frozen=True)
class Dots:
    places: Array
    rich: Array
    held: Array  # kept from training, for validation or for the score
    wrong: Array
    drawn: int  # so many at the head were drawn by hand
    total: int
    which: Array | None = None  # their places among all the samples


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
        self.predictors = ground.predictors[:, kept]  # there are none if any point is drawn
        self.order = ground.order[kept]  # of the surveyed points: their places in the survey
        self._neighbour_scores: Array | None = None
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
                self.places[:, shown],
                rich,
                held,
                wrong,
                self.drawn,
                len(shown),
                np.flatnonzero(shown),
            )
        return self._dots[held_out]

    def fit_coding(self, s: MineralsSettings) -> Coding:
        train = self.members[TRAIN]
        # A map that starts blank is already on [−1, 1], and its first point has no spread.
        scaling = "none" if s.data == "blank" else s.scaling
        field = None
        if s.predictors:
            logarithm = s.transform == "log"
            field = PredictorField(self.ground, self.predictors[:, train], logarithm, scaling)
        grades = self.grades[None, train]
        grade_logarithm = None
        if s.task == "grade" and s.transform == "log":
            grade_logarithm = Logarithm.fit(grades)
            if not grade_logarithm.taken[0]:
                name = self.ground.names[2]
                raise InputError(f"The logarithm needs positive values of {name}.", "transform")
            grades = grade_logarithm.apply(grades)
        return Coding(
            s.predictor_names() or s.inputs,
            Scaling.fit(self.places[:, train], scaling),
            Scaling.fit(grades, "standard"),
            "grade" if s.task == "grade" else s.output,
            self.ground.threshold,
            field,
            grade_logarithm,
        )

    def inputs(self, coding: Coding, which: Array) -> Array:
        """The network's inputs at these samples, from their own predictors if they have any."""
        if coding.field:
            return coding.field.inputs(self.predictors[:, which])
        return coding.inputs(self.places[:, which])

    def neighbour_scores(self, coding: Coding) -> Array:
        """A baseline for the watched held-out points, from the network's own inputs."""
        if self._neighbour_scores is None:
            train = self.members[TRAIN][:_MOST_NEIGHBOURS]
            self._neighbour_scores = neighbour_scores(
                self.inputs(coding, train),
                self.rich[train],
                self.inputs(coding, self.watched[TEST]),
            )
        return self._neighbour_scores

    def examples(self, coding: Coding, which: Array, balanced: bool) -> Examples:
        return Examples(
            self.inputs(coding, which),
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
    def _tree_and_far(self) -> tuple[Any, float]:
        from scipy.spatial import KDTree

        x, y = self.ground.on_paper(self.places)
        distinct = np.unique(x + 1j * y)
        tree = KDTree(np.column_stack([distinct.real, distinct.imag]), balanced_tree=False)
        gaps = tree.query(tree.data[:: tree.n // 500 + 1], 2)[0][:, 1]
        gap = float(np.median(gaps)) if tree.n > 1 else 0.0
        return tree, max(FAR, 1.5 * gap)

    def remoteness_at(self, places: Array) -> Array:
        """The distance to the nearest sample, where over 1 counts as unsampled.

        1 is 12 % of the map's side, or 1.5 times the usual gap between samples if that is more.
        """
        if not len(self.grades):
            return np.zeros(places.shape[1])
        tree, far = self._tree_and_far
        return tree.query(self.ground.on_paper(places).T)[0] / far

    @cached_property
    def remoteness(self) -> Array:
        """At each node of the map's grid."""
        side = self.ground.SIDE
        return self.remoteness_at(self.ground.grid(side)).reshape(side, side)


def objective(examples: Examples, settings: MineralsSettings) -> Objective:
    s = settings
    return Objective(examples.x, examples.y, s.loss, examples.emphasis, s.l1, s.l2)
