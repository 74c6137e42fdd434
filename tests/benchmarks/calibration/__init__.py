"""How far the verdicts can be trusted. Each tab that judges a law has a file here.

A tab's file gives `trials(rng)`, which draws one valid setting far from the presets, simulates it
once, and yields a `Trial` for each verdict that this gives. Runs are independent, so one simulation
of many runs can be dealt into many trials of few, with `deal`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.report import Verdict


@dataclass(frozen=True)
class Trial:
    """One verdict. It is used before the next is asked for, so it may close over a loop's names."""

    law: str  # the row of the table
    exact: bool  # rejecting an approximate law may be right, so that is counted apart
    settings: dict  # printed if an exact law is rejected
    runs: int
    error: float | None  # the runs' own standard error, as a share of the prediction
    verdict: Callable[[float], Verdict]  # the tab's own, with the prediction times this factor


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def deal(rng, total, fewest=20):
    """Slices that share out `total` runs, in sizes spread evenly in the logarithm."""
    first = 0
    while total - first >= fewest:
        size = min(round(log_uniform(rng, fewest, max(total / 2, fewest))), total - first)
        yield slice(first, first + size)
        first += size
