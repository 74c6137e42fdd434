"""Measuring a steady state: wait for the transient to die, average each run, and then judge."""

import numpy as np

from sgdviz.engine.report import Verdict
from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import Estimate


class SteadyAverage:
    """Each run's own average of a quantity, over the steps since the transient died.

    Steps of one run are correlated, but runs are independent. So the standard error comes from
    the spread of the runs' averages. The runs lie along the last axis of `shape`.
    """

    def __init__(self, settled: int | None, shape: int | tuple[int, ...]) -> None:
        """`settled` is the step at which the transient has died, or None if it never does."""
        self.settled = settled
        self.totals = np.zeros(shape)
        self.count = 0

    def wants(self, t: int) -> bool:
        """Whether the step from t to t + 1 counts. Ask first if the values are dear to compute."""
        return self.settled is not None and t >= self.settled

    def add(self, t: int, values: Array) -> None:
        """Take the values that the step from t to t + 1 gave, if that step counts."""
        if self.wants(t):
            self.totals += values
            self.count += 1

    def means(self) -> Array | None:
        """Each run's average, once there is one."""
        return self.totals / self.count if self.count else None

    def estimate(self, weights: Array | None = None) -> Estimate | None:
        """The mean over runs. `weights` adds up several quantities of each run into one."""
        if not self.count:
            return None
        totals = self.totals if weights is None else weights @ self.totals
        return Estimate.of(totals / self.count)


def wait_for_average(step: int, settled: int | None, shortest: int) -> Verdict | None:
    """Why there is no verdict yet, or None once `shortest` steps have been averaged."""
    if settled is None:
        return Verdict("caution", "Too slow to settle", "The transient outlasts 10⁹ steps.")
    if step >= settled + shortest:
        return None
    detail = f"Averaging begins at step {settled:,}, once the transient has died."
    if step >= settled and step > 0:
        detail = f"Averaging began at step {settled:,}, and a verdict needs {shortest:,} steps."
    return Verdict("waiting", "Settling" if step else "Press Play", detail)
