"""Deciding a contest from its errors alone."""

import statistics
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.report import Verdict, number, percent
from sgdviz.maths.arrays import Array
from sgdviz.maths.comparison import rank_test

SHALLOW = 2  # the lecture's shallow networks have one or two hidden layers
FEWEST_SEEDS = 10
LEVEL = 0.05
LEAST_RATIO = 1.25  # a smaller gap between medians is not worth a claim, however certain
UNLEARNT = 0.5  # the share of the target's variance above which an error counts as a failure
ROUNDING = 1e-20  # the share below which all errors count as equal


def clear(ratio: float, p: float) -> bool:
    return p < LEVEL and max(ratio, 1 / ratio) >= LEAST_RATIO


@dataclass(frozen=True)
class Comparison:
    shallow: int  # the depth with the least median error on each side
    deep: int
    ratio: float  # shallow's median error over deep's
    p: float  # multiplied by the number of pairs that could have been picked
    left: float  # the share of the target's variance that the better one leaves
    laggard: tuple[int, float] | None  # a shallower depth that `deep` clearly beats, and the ratio

    @property
    def winner(self) -> str:
        if self.left > UNLEARNT or not clear(self.ratio, self.p):
            return "none"
        return "deep" if self.ratio > 1 else "shallow"

    def verdict(self) -> Verdict:
        if self.left > UNLEARNT:
            detail = (
                f"At every depth, the median run leaves {percent(self.left, 0)} or more of the "
                "target's variance unexplained."
            )
            if self.left > 1:
                detail = "At every depth, the median run does worse than a flat line."
            return Verdict(
                "no",
                "No depth learns this target",
                detail,
            )
        better, worse = (self.deep, self.shallow) if self.ratio > 1 else (self.shallow, self.deep)
        times = number(max(self.ratio, 1 / self.ratio), 2)
        gap = f"Depth {worse}'s median error is {times} times depth {better}'s"
        p = "p < 0.001" if self.p < 0.001 else f"p = {number(self.p, 2)}"
        p = p.replace(" ", "\N{NO-BREAK SPACE}")
        if self.winner == "none" and self.laggard:
            depth, ratio = self.laggard
            return Verdict(
                "caution",
                f"No clear gain beyond depth {self.shallow}",
                f"Depth {depth} clearly loses, with {number(ratio, 2)} times depth {self.deep}'s "
                f"error. Depths {self.shallow} and {self.deep} are too close to call.",
            )
        if self.winner == "none":
            why = f"but the runs overlap ({p})" if self.p >= LEVEL else "too close to matter"
            return Verdict("caution", "No clear difference", f"{gap}, {why}.")
        side = "Deeper" if self.winner == "deep" else "Shallower"
        return Verdict("yes", f"{side} wins on this target", f"{gap}. Rank test of the runs: {p}.")


def compare(errors: dict[int, Array], variance: float) -> Comparison | None:
    """The best shallow depth against the best deep one. There must be two depths to compare.

    If all are shallow, or all deep, the shallowest meets the best of the rest.
    """
    if len(errors) < 2:
        return None
    errors = {depth: np.maximum(each, ROUNDING * variance) for depth, each in errors.items()}
    median = {depth: statistics.median(each.tolist()) for depth, each in errors.items()}
    border = SHALLOW if min(errors) <= SHALLOW < max(errors) else min(errors)
    shallower = [depth for depth in errors if depth <= border]
    deeper = [depth for depth in errors if depth > border]
    shallow = min(shallower, key=lambda depth: median[depth])
    deep = min(deeper, key=lambda depth: median[depth])
    pairs = len(shallower) * len(deeper)

    def against_deep(depth: int) -> tuple[float, float]:
        return median[depth] / median[deep], min(pairs * rank_test(errors[depth], errors[deep]), 1)

    first = min(errors)
    ratio, p = against_deep(first)
    laggard = (first, ratio) if first < shallow and ratio > 1 and clear(ratio, p) else None
    return Comparison(
        shallow, deep, *against_deep(shallow), min(median.values()) / variance, laggard
    )
