"""The survey as it came, split into its parts, and the frame of its map."""

from functools import cached_property
from typing import Any

import numpy as np
from contourpy import contour_generator

from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.maps import HIGHAM_GRADES, HIGHAM_PLACES, MAPS, RICH_ABOVE
from sgdviz.maths.validation import choose_blocks
from sgdviz.problems.imported import Survey
from sgdviz.topics.minerals.settings import MineralsSettings

TRAIN, VALIDATION, TEST = range(3)
PARTS = {TRAIN: "train", VALIDATION: "validation", TEST: "test"}
_THINNEST = 8  # a map longer than this many times its width is drawn square


def grid_over(box: Array, side: int) -> Array:
    """The nodes (2, side²) of a grid over a box, row by row from the bottom."""
    return np.reshape(np.meshgrid(*np.linspace(box[:, 0], box[:, 1], side).T), (2, -1))


def trace_zero(margins: Array, box: Array) -> list[Array]:
    """The polylines, each (points, 2), on which values at a grid's nodes cross zero.

    Several grids, one in each row of `margins`, are traced as one, with a gap between them.
    """
    side = round(margins.shape[-1] ** 0.5)
    stacked = np.full((margins.size // side**2, side + 1, side), np.nan)
    stacked[:, :side] = margins.reshape(-1, side, side)
    lines: Any = contour_generator(z=stacked.reshape(-1, side), corner_mask=False).lines(0.0)
    corner = box[:, 0]
    cell = np.diff(box)[:, 0] / (side - 1)
    return [corner + cell * ((line + 0.5) % (side + 1) - 0.5) for line in lines]


class Ground(Shared):
    SIDE = 81  # nodes along each side of the map's grid

    def __init__(self, s: MineralsSettings) -> None:
        self._grids: dict[int, Array] = {}
        self.truth = MAPS.get(s.data)
        self.survey = s.survey()
        self.names = ("x₁", "x₂", "grade")
        self.threshold = RICH_ABOVE
        self.box = np.array([[-1.0, 1.0], [-1.0, 1.0]])
        self.ratio = 1.0
        if self.truth:
            places, grades = self.truth.survey(generator(s.seed, "survey"), s.samples, s.noise)
        elif s.data == "higham":
            places = HIGHAM_PLACES
            grades = HIGHAM_GRADES
            self.box = (self.box + 1) / 2
        elif self.survey:
            places, grades = self._import(self.survey)
        else:
            places = np.empty((2, 0))
            grades = np.empty(0)
        order = generator(s.seed, "split").permutation(len(grades))
        self.places = places[:, order]
        self.grades = grades[order]
        self.order = order  # each sample's place in the survey as it came
        self.predictors = np.empty((0, len(order)))
        prospect = s.prospect()
        if prospect and prospect.predictor_names:
            self.predictors = prospect.predictors[:, order]
        x, y = self.places
        _, firsts, self.site = np.unique(x + 1j * y, return_index=True, return_inverse=True)
        self.first_at_site = np.zeros(len(grades), bool)  # these stand for their sites in a verdict
        self.first_at_site[firsts] = True
        validation = s.validation_fraction if s.patience else 0
        self.block_size = 0.0
        self.held_blocks = np.empty((2, 0))  # the lower left corners of the held-out blocks
        if s.split == "blocks" and len(grades):
            self.part = self._split_blocks(s, validation)
        else:
            self.part = self._split(s.test_fraction, validation)
        self.wrong = np.zeros(len(grades), bool)
        if self.truth and s.wrong_labels:
            self._mislabel(s.wrong_labels)

    def _import(self, survey: Survey) -> tuple[Array, Array]:
        places = np.array([survey.x, survey.y])
        self.threshold = survey.threshold
        self.names = (survey.names["x"], survey.names["y"], survey.names["value"])
        self._frame(places, survey.aspect)
        # A value given only as "more than the threshold" must count as above it.
        least = np.where(survey.rich, np.nextafter(self.threshold, np.inf), -np.inf)
        return places, np.maximum(survey.grade, least)

    def _frame(self, places: Array, ratio: float) -> None:
        low, high = places.min(axis=1), places.max(axis=1)
        widths = high - low
        widths = np.where(widths > 0, widths, widths.max() or 1.0)
        widths = np.maximum(widths, 1e-7 * np.abs(places).max(axis=1))
        self.box = ((low + high) / 2)[:, None] + widths[:, None] * [-0.52, 0.52]
        shape = ratio * widths[0] / widths[1]
        self.ratio = ratio if 1 / _THINNEST <= shape <= _THINNEST else float(widths[1] / widths[0])

    def _split(self, test: float, validation: float) -> Array:
        """Whole sites are dealt out, since a repeat of a training sample would test nothing.

        Rich, poor and mixed sites are split in the same shares, and each kind keeps at least one
        site to train on.
        """
        rich_share = np.bincount(self.site, self.grades > self.threshold) / np.bincount(self.site)
        mixed = (rich_share > 0) & (rich_share < 1)
        sites = self.site[self.first_at_site]  # in random order
        part = np.full(len(sites), TRAIN)
        for kind in (rich_share == 1, rich_share == 0, mixed):
            members = sites[kind[sites]]
            spare = max(len(members) - 1, 0)
            tested = min(round(test * len(members)), spare)
            aside = min(tested + round(validation * len(members)), spare)
            part[members[:tested]] = TEST
            part[members[tested:aside]] = VALIDATION
        return part[self.site]

    def _split_blocks(self, s: MineralsSettings, validation: float) -> Array:
        """Squares of ground are dealt out. Their edges lie at whole multiples of their size."""
        extent = float(np.ptp(self.places, axis=1).max())
        self.block_size = s.block_size or extent / 6
        if self.block_size < 1e-9 * extent:
            raise InputError("block_size is too small for this survey.", "block_size")
        column, row = np.floor(self.places / self.block_size)
        cells, block = np.unique(column + 1j * row, return_inverse=True)
        if len(cells) < 4:
            raise InputError(
                f"Blocks of {self.block_size:g} cut this survey into {len(cells)}, and at least 4 "
                f"are needed. It is {extent:g} across.",
                "block_size",
            )
        rich = self.grades > self.threshold
        counts = np.column_stack([np.bincount(block, rich), np.bincount(block, ~rich)])
        rng = generator(s.seed, "blocks")
        part = np.full(len(cells), TRAIN)
        if s.test_fraction:
            part[choose_blocks(counts, s.test_fraction, rng)] = TEST
        rest = np.flatnonzero(part == TRAIN)
        if validation and len(rest) > 1:
            share = validation / (1 - s.test_fraction)
            part[rest[choose_blocks(counts[rest], share, rng)]] = VALIDATION
        held = cells[part == TEST]
        self.held_blocks = self.block_size * np.array([held.real, held.imag])
        return part[block]

    def _mislabel(self, count: int) -> None:
        poor = np.flatnonzero((self.part == TRAIN) & (self.grades <= self.threshold))
        if count > len(poor):
            raise InputError(
                f"wrong_labels is {count}, but only {len(poor)} training points are poor.",
                "wrong_labels",
            )
        deepest = poor[np.argsort(self.grades[poor], kind="stable")[:count]]
        self.grades[deepest] = 1 - self.grades[deepest]
        self.wrong[deepest] = True

    def on_paper(self, places: Array) -> Array:
        """Places as they are drawn, in units of the map's longer side."""
        stretch = np.array([[self.ratio], [1.0]])
        return (places - self.box[:, :1]) * stretch / (np.diff(self.box) * stretch).max()

    def grid(self, side: int) -> Array:
        """The nodes (2, side²) of a grid over the map, row by row from the bottom."""
        if side not in self._grids:
            self._grids[side] = grid_over(self.box, side)
        return self._grids[side]

    def contour(self, margins: Array) -> list[Array]:
        """`trace_zero` over the whole map."""
        return trace_zero(margins, self.box)

    @cached_property
    def true_boundary(self) -> list[Array]:
        return self.contour(self.truth.margin(*self.grid(200))) if self.truth else []

    @cached_property
    def tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.on_paper(self.places).T, balanced_tree=False)

    @cached_property
    def reach(self) -> float:
        """The distance from the threshold at which a grade gets the full colour."""
        gaps = np.abs(self.grades - self.threshold)
        return (float(np.quantile(gaps, 0.75)) if len(gaps) else 0.0) or 0.5

    @cached_property
    def typical(self) -> tuple[float, float]:
        """The grades that a drawn point gets: poor, and rich."""
        rich = self.grades > self.threshold
        poor_grade, rich_grade = (
            float(np.median(self.grades[which])) if which.any() else self.threshold + gap
            for which, gap in ((~rich, -self.reach), (rich, self.reach))
        )
        return poor_grade, rich_grade
