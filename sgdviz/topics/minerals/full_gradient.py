"""A study of steepest descent on all the points, from the same start, to set beside SGD."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.topics.minerals.ground import TRAIN
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.training import Training

STEP_SIZES = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0)
_MOST_ROWS = 256


@dataclass(frozen=True)
class Descent:
    """The training cost after some of the steps, and the gradients of single points spent."""

    step_size: float
    steps: Array
    gradients: Array
    costs: Array

    def row_at(self, gradients: float) -> int:
        """The last row that so many gradients can pay for."""
        return int(np.searchsorted(self.gradients, gradients, side="right")) - 1


def best_descent(settings: MineralsSettings, restart: int, budget: int) -> Iterator[Descent | None]:
    """To be fair to descent, it tries each step size and keeps the one that ends lowest."""
    alone = {"runs": 1, "first_restart": restart, "measure_floor": False, "stop_cost": 0.0}
    settings = settings.model_copy(update=alone | {"optimizer": "gd"})
    best = None
    for step_size in STEP_SIZES:
        training = Training(settings.model_copy(update={"step_size": step_size}), budget)
        last = max(budget // max(training.points, 1), 1)
        steps = np.unique(np.linspace(0, last, _MOST_ROWS).round().astype(int))
        costs = []
        for stop in steps.tolist():
            tame = True
            while tame and training.step < stop and training.stopping.none_stopped:
                tame = training.advance(min(stop - training.step, training.steps_in_a_moment()))
                yield None
            costs.append(training.cost(TRAIN)[0])
        if best is None or costs[-1] < best.costs[-1]:
            best = Descent(step_size, steps, steps * training.points, np.array(costs))
    yield best
