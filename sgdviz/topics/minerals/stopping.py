"""When each run stops. A run's fate depends on that run alone."""

import numpy as np

from sgdviz.maths.arrays import Array

REASONS = {
    "cost": "the training cost reached its goal",
    "validation": "validation stopped improving, so the best weights are back",
    "gradient": "the gradient vanished",
    "damping": "no step lowers the cost",
    "steps": "that was the last step allowed",
}


class Stopping:
    def __init__(self, rho: Array, validation: Array) -> None:
        self.reasons = np.full(len(rho), "", dtype="U10")
        self._best_rho = rho.copy()
        self._best = validation
        self._failures = np.zeros(len(rho), int)

    @property
    def active(self) -> Array:
        return self.reasons == ""

    @property
    def none_stopped(self) -> bool:
        return bool(self.active.all())

    def stop(self, which: Array, reason: str) -> None:
        self.reasons[which & self.active] = reason

    def validate(self, rho: Array, cost: Array, patience: int) -> None:
        """Stop the runs that have failed to beat their best so often, and put that best back."""
        better = self.active & (cost < self._best)
        self._best_rho[better] = rho[better]
        self._best = np.where(better, cost, self._best)
        self._failures = np.where(better, 0, self._failures + 1)
        spent = self.active & (self._failures >= patience)
        rho[spent] = self._best_rho[spent]
        self.stop(spent, "validation")
