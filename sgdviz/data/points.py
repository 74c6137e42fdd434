"""The used columns of a table, and the compact block of text that carries them in a scene."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from sgdviz.data.columns import BOUNDS, HUGE, read_column
from sgdviz.data.names import coordinate
from sgdviz.data.roles import SERIES, SURVEY, Roles, propose, usable_columns
from sgdviz.data.sources import MOST_ROWS
from sgdviz.data.table import Table
from sgdviz.data.wording import counted
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

__all__ = [
    "SERIES",
    "SURVEY",
    "Points",
    "Roles",
    "extract",
    "propose",
    "read_block",
    "skipped_text",
    "usable_columns",
]

FEWEST = 2


@dataclass(frozen=True, eq=False)
class Points:
    names: dict[str, str]  # the column behind each setting
    values: Array  # (columns, points)
    bounds: Array  # (points,): −1 where the last column is below a limit, and 1 where above
    skipped: dict[str, int] = field(default_factory=dict)  # rows, by reason
    notes: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # that 0 and 1 stand for in the last column
    degrees: bool = False  # whether x and y are longitude and latitude
    rows: Array | None = None  # each point's index in the table that it was taken from

    def block(self) -> str:
        facts = list(self.names.items())
        if self.degrees:
            facts.append(("coordinates", "degrees"))
        facts += zip(("poor", "rich"), self.words, strict=False)
        facts += [("skipped", f"{count} {reason}") for reason, count in self.skipped.items()]
        facts += [("note", note) for note in self.notes]
        columns = [[repr(v).removesuffix(".0") for v in values] for values in self.values.tolist()]
        marks = {bound: mark for mark, bound in BOUNDS.items()}
        columns[-1] = [marks[b] + v for b, v in zip(self.bounds.tolist(), columns[-1], strict=True)]
        rows = map(" ".join, zip(*columns, strict=True))
        return "\n".join([*(f"{key}: {fact}" for key, fact in facts), *rows, ""])


def read_block(block: str, roles: Roles) -> Points:
    """The points that `Points.block` wrote, or that a person typed in the same way."""
    facts: dict[str, list[str]] = {}
    rows = []
    bounds = []
    if block.count("\n") > 2 * MOST_ROWS:
        raise InputError(f"There are more imported points than the limit of {MOST_ROWS:,}.")
    for line in filter(str.strip, block.split("\n")):
        key, colon, fact = line.partition(":")
        if colon:
            facts.setdefault(key.strip().lower(), []).append(fact.strip())
            continue
        *place, last = line.split()
        bounds.append(BOUNDS.get(last[0], 0))
        try:
            row = [*map(float, place), float(last.lstrip("<>"))]
        except ValueError:
            row = []
        if len(row) != len(roles) or not sum(map(abs, row)) < len(row) * HUGE:
            raise InputError(
                f"Each imported point needs {len(roles)} numbers, not '{line.strip():.60}'."
            )
        rows.append(row)
    counts = [re.fullmatch(r"(\d{1,9}) +(.*)", fact) for fact in facts.get("skipped", [])]
    points = Points(
        {role: facts.get(role, [role])[0] for role in roles},
        np.array(rows).reshape(-1, len(roles)).T.copy(),
        np.array(bounds, int),
        {count[2]: int(count[1]) for count in counts if count},
        tuple(facts.get("note", ())),
        (facts["poor"][0], facts["rich"][0]) if {"poor", "rich"} <= set(facts) else (),
        facts.get("coordinates") == ["degrees"],
    )
    _check(points, roles)
    return points


def skipped_text(skipped: Mapping[str, int]) -> str:
    total = sum(skipped.values())
    if not total:
        return "No rows skipped."
    reasons = [f"{n:,} where {why}" if len(skipped) > 1 else why for why, n in skipped.items()]
    return f"{counted(total, 'row')} skipped: {'; '.join(reasons)}."


def extract(
    table: Table,
    roles: Roles,
    chosen: Mapping[str, int],
    missing: str = "",
    decimal: str = "auto",
    rich: str = "",
    dates: str = "auto",
) -> Points:
    """The rows that have a number in each chosen column."""
    for role, index in chosen.items():
        first = next(other for other in chosen if chosen[other] == index)
        if first != role:
            raise InputError(f"{first} and {role} are both column '{table.names[index]}'.", role)
    columns = [
        read_column(table, chosen[r], roles[r], missing, decimal, rich, dates) for r in roles
    ]
    kept = np.ones(len(table.rows), bool)
    skipped = dict(table.skipped)
    for column in columns:
        for reason, rows in column.faults.items():
            if (rows & kept).any():
                skipped[reason] = int((rows & kept).sum())
            kept &= ~rows
    values = np.array([column.values[kept] for column in columns])
    notes = [*table.notes, *(note for column in columns for note in column.notes)]
    axes = [coordinate(column.name) for column in columns[:2]]
    degrees = "value" in roles and axes == [("x", "degrees"), ("y", "degrees")]
    if degrees and (np.abs(values[:2]).T > (360, 90)).any():
        degrees = False
        notes.append("The coordinates are too large for degrees, so they are drawn as they are.")
    if "value" in roles:
        places = np.unique(values[0] + 1j * values[1])  # as complex numbers, which sort quickly
        if repeats := kept.sum() - len(places):
            notes.append(f"Samples at the same place as another, all kept: {repeats:,}.")
    names = {role: column.name for role, column in zip(roles, columns, strict=True)}
    last = columns[-1]
    used = np.flatnonzero(kept)
    points = Points(
        names, values, last.bounds[kept], skipped, tuple(notes), last.words, degrees, used
    )
    _check(points, roles)
    return points


def _check(points: Points, roles: Roles) -> None:
    count = points.values.shape[1]
    if count < FEWEST:
        found = "is 1" if count == 1 else "are none"
        why = skipped_text(points.skipped) if points.skipped else ""
        raise InputError(f"At least {FEWEST} usable rows are needed, and there {found}. {why}")
    for (role, name), values in zip(points.names.items(), points.values, strict=True):
        bounded = roles[role] == "grade" and np.ptp(points.bounds) > 0
        if roles[role] != "measure" and np.ptp(values) == 0 and not bounded:
            value = f"{values[0]:.10g}"
            if roles[role] == "grade" and points.bounds[0] < 0:
                value = f"<{value}"
            effect = "there is one class only" if roles[role] == "grade" else f"it cannot be {role}"
            raise InputError(f"Column '{name}' is constant, at {value}, so {effect}.", role)
