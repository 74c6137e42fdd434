"""From a place in the data's own units to a network's inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array

# Of the scaled coordinates. A sine makes two waves between −1 and 1.
FEATURES: dict[str, Callable[[Array, Array], Array]] = {
    "x1": lambda x1, x2: x1,
    "x2": lambda x1, x2: x2,
    "x1^2": lambda x1, x2: x1 * x1,
    "x2^2": lambda x1, x2: x2 * x2,
    "x1*x2": lambda x1, x2: x1 * x2,
    "sin_x1": lambda x1, x2: np.sin(2 * np.pi * x1),
    "sin_x2": lambda x1, x2: np.sin(2 * np.pi * x2),
}


def features(names: Sequence[str], scaled: Array) -> Array:
    return np.array([FEATURES[name](*scaled) for name in names])


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled = (raw − centre) / unit, for each row of a table (rows, points)."""

    centre: Array
    unit: Array

    @staticmethod
    def fit(raw: Array, kind: str) -> "Scaling":
        """`range` maps the points onto [−1, 1], and `standard` to mean 0 and variance 1."""
        if kind == "none" or not raw.shape[1]:
            return Scaling(np.zeros((len(raw), 1)), np.ones((len(raw), 1)))
        low, high = raw.min(axis=1, keepdims=True), raw.max(axis=1, keepdims=True)
        if kind == "range":
            centre, unit = (low + high) / 2, (high - low) / 2
        else:
            centre, unit = raw.mean(axis=1, keepdims=True), raw.std(axis=1, keepdims=True)
        return Scaling(centre, np.where(high > low, unit, 1.0))

    def apply(self, raw: Array) -> Array:
        return (raw - self.centre) / self.unit

    def undo(self, scaled: Array) -> Array:
        return self.centre + self.unit * scaled


@dataclass(frozen=True, eq=False)
class Logarithm:
    """log₁₀ of the rows of a table (rows, points), with a floor under each so that 0 is allowed."""

    floors: Array  # (rows, 1): NaN for a row that is left as it is

    @staticmethod
    def fit(raw: Array) -> "Logarithm":
        """The floor is half the least positive value. A row with negative values is left alone."""
        least = np.where(raw > 0, raw, np.inf).min(axis=1, keepdims=True, initial=np.inf)
        suits = np.isfinite(least) & (raw >= 0).all(axis=1, keepdims=True)
        return Logarithm(np.where(suits, least / 2, np.nan))

    @property
    def taken(self) -> Array:
        """Whether each row has its logarithm taken."""
        return np.isfinite(self.floors[:, 0])

    def apply(self, raw: Array) -> Array:
        return np.where(self.taken[:, None], np.log10(np.maximum(raw, self.floors)), raw)
