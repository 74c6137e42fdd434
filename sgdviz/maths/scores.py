"""How well a network does, and which of its units have stopped learning."""

from dataclasses import dataclass
from math import nan, sqrt

import numpy as np

from sgdviz.maths.activations import ACTIVATIONS, STEEPEST
from sgdviz.maths.arrays import Array

FLAT = 0.05
NEARLY_ALL = 0.95


def _share(part: float, whole: float) -> float:
    return part / whole if whole else nan


@dataclass(frozen=True)
class Confusion:
    """Points counted by what they are and what they are called. A score of no points is NaN."""

    found: int  # rich, and called rich
    missed: int  # rich, but called poor
    false_alarms: int  # poor, but called rich
    cleared: int  # poor, and called poor

    @staticmethod
    def of(rich: Array, called_rich: Array) -> "Confusion":
        return Confusion(*np.bincount(2 * ~rich + ~called_rich, minlength=4).tolist())

    @property
    def rich(self) -> int:
        return self.found + self.missed

    @property
    def poor(self) -> int:
        return self.cleared + self.false_alarms

    @property
    def points(self) -> int:
        return self.rich + self.poor

    @property
    def right(self) -> int:
        return self.found + self.cleared

    @property
    def accuracy(self) -> float:
        return _share(self.right, self.points)

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the two classes' accuracies. Any guess that ignores the place scores ½."""
        return (_share(self.found, self.rich) + _share(self.cleared, self.poor)) / 2

    @property
    def luck(self) -> float:
        """The largest standard deviation of the balanced accuracy of such a guess."""
        return sqrt(_share(1, self.rich) + _share(1, self.poor)) / 4

    def always(self, rich: bool) -> float:
        """The accuracy of always giving that answer."""
        return _share(self.rich if rich else self.poor, self.points)


def root_mean_square(errors: Array) -> float:
    return sqrt(_share(float(errors @ errors), len(errors)))


def class_weights(rich: Array) -> Array:
    """A weight for each point, with mean 1, that gives each class half of the total."""
    share = rich.mean() if len(rich) else 0
    return np.where(rich, 0.5 / share, 0.5 / (1 - share)) if 0 < share < 1 else np.ones(len(rich))


def stuck(activation: str, a: Array) -> Array:
    """Which units pass next to no gradient, given their outputs a (units, points).

    A ReLU is dead if it is off at every point. A sigmoid or tanh is saturated if its slope is
    below 5 % of its steepest at 95 % of the points.
    """
    if activation == "linear" or not a.shape[1]:
        return np.zeros(len(a), bool)
    slope = ACTIVATIONS[activation].slope(a)
    if activation == "relu":
        return slope.max(axis=1) == 0
    return (slope < FLAT * STEEPEST[activation]).mean(axis=1) >= NEARLY_ALL
