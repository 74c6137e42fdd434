"""A user's points as a topic takes them: a series, or a survey split into rich and poor."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.data.points import Points, skipped_text
from sgdviz.engine.shared import Shared
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array


@dataclass(frozen=True, eq=False)
class Series(Shared):
    """Points in the file's order and units. The arrays are shared, and cannot be written to."""

    x: Array
    y: Array
    names: dict[str, str]  # the column behind "x", "y" and a survey's "value", for labels
    skipped: dict[str, int]  # rows left out, by reason
    notes: tuple[str, ...]  # what else the reader decided, in sentences

    @staticmethod
    def of(points: Points) -> "Series":
        x, y = points.values[:2]
        return Series(x, y, points.names, points.skipped, points.notes)

    @property
    def skipped_rows(self) -> int:
        return sum(self.skipped.values())

    def account(self) -> str:
        """How many rows were skipped and why, in a sentence."""
        return skipped_text(self.skipped)

    def columns(self) -> dict[str, dict[str, Any]]:
        """The name and the range of the column behind each setting."""
        return {
            role: {"name": self.names[role], "low": float(used.min()), "high": float(used.max())}
            for role, used in self._used_columns().items()
        }

    def _used_columns(self) -> dict[str, Array]:
        return {"x": self.x, "y": self.y}

    def columns_text(self) -> str:
        """The same, in a sentence."""
        parts = [
            f"{role} is '{column['name']:.40}', from {column['low']:.7g} to {column['high']:.7g}"
            for role, column in self.columns().items()
        ]
        return "; ".join(parts) + "."

    def summary(self) -> dict[str, Any]:
        """To merge into the topic's summary, so that a run with no window reports the same."""
        return {
            "points": len(self.x),
            "skipped_rows": self.skipped_rows,
            "skipped_because": self.skipped,
            "data_notes": list(self.notes),
            "columns": self.columns(),
        }


@dataclass(frozen=True, eq=False)
class Survey(Series):
    """Samples on a map. Both classes are present, and neither coordinate is constant."""

    grade: Array  # for regression: half the limit where a value is below one
    rich: Array  # of bool: whether the value is above the threshold
    threshold: float
    graded: bool  # False if the value is only a label: two numbers, or two words as 0 and 1
    degrees: bool  # whether x and y are longitude and latitude
    used: Array | None = None  # of bool: which of the points that were read are here

    @property
    def aspect(self) -> float:
        """The length on the ground of one unit of x, in units of y."""
        middle = (self.y.min() + self.y.max()) / 2
        return float(np.cos(np.radians(middle))) if self.degrees else 1.0

    def _used_columns(self) -> dict[str, Array]:
        return super()._used_columns() | {"value": self.grade}

    def summary(self) -> dict[str, Any]:
        return {"points": len(self.x), "rich_points": int(self.rich.sum())} | super().summary()


def proposed_threshold(points: Points) -> float:
    """Midway between two labels, or else a round number near the median that splits the grades."""
    values = points.values[-1]
    distinct = np.unique(values)
    floor = values[points.bounds < 0].max(initial=-np.inf)
    if len(distinct) == 2 and not points.bounds.any():
        return float(distinct.mean())
    middle = max(float(np.median(values)), floor)
    if middle >= distinct[-1] and len(distinct) > 1:
        middle = float(distinct[-2])
    rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 17))
    near = np.ptp(np.quantile(values, [0.45, 0.55]))
    splitting = (r for r in rounded if max(floor, distinct[0]) <= r < distinct[-1])
    return next((r for r in splitting if abs(r - middle) <= near), middle)


def classify(points: Points, threshold: float | None) -> Survey:
    """Label the points. One whose limit leaves its class open is skipped."""
    threshold = proposed_threshold(points) if threshold is None else threshold
    values = points.values[-1]
    below = points.bounds < 0
    above = points.bounds > 0
    name = points.names["value"]
    skipped = dict(points.skipped)
    undecided = (below & (values > threshold)) | (above & (values < threshold))
    if undecided.any():
        reason = f"{name} is only a limit, and may be on either side of the threshold"
        skipped[reason] = int(undecided.sum())
    rich = (above | (values > threshold))[~undecided]
    if rich.all() or not rich.any():
        raise InputError(
            f"A threshold of {threshold:g} leaves one class only: no sample is "
            f"{'poor' if rich.any() else 'rich'}. {name} runs from {values.min():g} to "
            f"{values.max():g}, and rich is above the threshold.",
            "threshold",
        )
    x, y = points.values[:2, ~undecided]
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        raise InputError(f"A threshold of {threshold:g} leaves too few samples.", "threshold")
    grade = np.where(below & (values > 0), values / 2, values)[~undecided]
    for array in (x, y, grade, rich):
        array.flags.writeable = False
    graded = bool(points.bounds.any()) or len(np.unique(values)) > 2
    facts = (points.names, skipped, points.notes)
    return Survey(x, y, *facts, grade, rich, threshold, graded, points.degrees, ~undecided)
