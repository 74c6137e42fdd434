"""How well scores rank rich sites above poor ones, and how to hold out ground to test that."""

from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.random import Generator

from sgdviz.maths.arrays import Array

NEIGHBOURS = 15
_DEALS = 50


@dataclass(frozen=True)
class Ranking:
    """The sites that are drilled as the cutoff falls past each distinct score, from none to all."""

    cutoffs: Array  # a site is drilled if its score is at least this
    rich: Array  # how many of those drilled are rich
    poor: Array

    @staticmethod
    def of(rich: Array, scores: Array) -> "Ranking":
        distinct, rank = np.unique(-scores, return_inverse=True)
        rich_at = np.bincount(rank[rich], minlength=len(distinct))
        poor_at = np.bincount(rank[~rich], minlength=len(distinct))
        return Ranking(
            np.append(np.inf, -distinct),
            np.append(0, rich_at.cumsum()),
            np.append(0, poor_at.cumsum()),
        )

    @property
    def has_both_classes(self) -> bool:
        return bool(self.rich[-1] and self.poor[-1])

    def roc(self) -> tuple[Array, Array]:
        """The share of the poor sites that are drilled, and the share of the rich ones."""
        return self.poor / max(self.poor[-1], 1), self.rich / max(self.rich[-1], 1)

    def success_rate(self) -> tuple[Array, Array]:
        """The share of all sites that are drilled, and the share of the rich ones."""
        drilled = self.rich + self.poor
        return drilled / max(drilled[-1], 1), self.rich / max(self.rich[-1], 1)

    @property
    def area(self) -> float:
        """Under the ROC curve: the chance that a rich site outscores a poor one. A tie is half."""
        if not self.has_both_classes:
            return nan
        false_alarms, found = self.roc()
        return float(np.trapezoid(found, false_alarms))


def neighbour_scores(x: Array, rich: Array, queries: Array) -> Array:
    """For each column of `queries`, the share that is rich among the nearest columns of x."""
    from scipy.spatial import KDTree

    if not len(rich):
        return np.zeros(queries.shape[1])
    ranks = range(1, min(NEIGHBOURS, len(rich)) + 1)
    _, nearest = KDTree(x.T, balanced_tree=False).query(queries.T, ranks)
    return rich[nearest].mean(axis=1)


def choose_blocks(counts: Array, share: float, rng: Generator) -> Array:
    """Which blocks to hold out, given each one's rich and poor samples: (blocks, 2).

    Of several random choices, it keeps the one that comes nearest to `share` of each class. At
    least one block is held out, and at least one is not.
    """
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    least_miss = np.inf
    chosen = np.zeros(0, int)
    for _ in range(_DEALS):
        order = rng.permutation(len(counts))[:-1]
        misses = np.abs(shares[order].cumsum(axis=0) - share).max(axis=1)
        if misses.min() < least_miss:
            least_miss = misses.min()
            chosen = order[: misses.argmin() + 1]
    return chosen
