"""The used columns of a table, and the compact block of text that carries them in a scene."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from sgdviz.data.cells import DATE, fold, is_gap, number
from sgdviz.data.columns import BOUNDS, HUGE, read_column
from sgdviz.data.names import KINDS, coordinate, find_column, is_counter, is_value, listed
from sgdviz.data.sources import MOST_ROWS
from sgdviz.data.table import Table
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

SURVEY = {"x": "place", "y": "place", "value": "grade"}  # each setting, and how it is read
SERIES = {"x": "place", "y": "measure"}
FEWEST = 2

Roles = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Points:
    names: dict[str, str]  # the column behind each setting
    values: Array  # (columns, points)
    bounds: Array  # (points,): −1 where the last column is below a limit, and 1 where above
    skipped: dict[str, int] = field(default_factory=dict)  # rows, by reason
    notes: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # that 0 and 1 stand for in the last column
    degrees: bool = False  # whether x and y are longitude and latitude

    def block(self) -> str:
        facts = [
            *self.names.items(),
            *[("coordinates", "degrees")] * self.degrees,
            *zip(("poor", "rich"), self.words, strict=False),
            *(("skipped", f"{count} {reason}") for reason, count in self.skipped.items()),
            *(("note", note) for note in self.notes),
        ]
        columns = [[repr(v).removesuffix(".0") for v in values] for values in self.values.tolist()]
        marks = {bound: mark for mark, bound in BOUNDS.items()}
        columns[-1] = [marks[b] + v for b, v in zip(self.bounds.tolist(), columns[-1], strict=True)]
        rows = map(" ".join, zip(*columns, strict=True))
        return "\n".join([*(f"{key}: {fact}" for key, fact in facts), *rows, ""])


def read_block(block: str, roles: Roles) -> Points:
    """The points that `Points.block` wrote, or that a person typed in the same way."""
    facts: dict[str, list[str]] = {}
    rows, bounds = [], []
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
    return f"{total:,} row{'s' * (total > 1)} skipped: {'; '.join(reasons)}."


def usable_columns(table: Table, role: str) -> list[int]:
    """The columns of numbers, and for a grade also those of two words."""

    def two_words(index: int) -> bool:
        return len({fold(cell) for cell in table.sample(index) if not is_gap(cell)}) == 2

    if role != "grade":
        return list(table.numeric)
    units = table.numeric
    return [
        at
        for at in range(len(table.names))
        if (units[at] != DATE if at in units else two_words(at))
    ]


def propose(
    table: Table, roles: Roles, given: Mapping[str, str]
) -> tuple[dict[str, int], list[str]]:
    """A column for every role, and the roles for which that is only a guess."""
    chosen = {
        role: find_column(table.names, given[role], role) for role in roles if given.get(role)
    }
    kinds = {at: coordinate(table.names[at]) for at in table.numeric}
    letters = {fold(table.names[at]): at for at in table.numeric}
    pairs = [
        {
            axis: [
                at
                for at, found in kinds.items()
                if found and found[0] == axis and found[1] in allowed
            ]
            for axis in "xy"
        }
        for allowed in (*zip(KINDS), KINDS)  # two of one kind, if there are such
    ]
    pairs += [{"x": [letters["e"]], "y": [letters["n"]]}] if {"e", "n"} <= set(letters) else []
    for named in pairs:
        if all(named.values()) and all(chosen.get(a, named[a][0]) in named[a] for a in named):
            for axis, columns in named.items():
                if columns[0] not in chosen.values():
                    chosen.setdefault(axis, columns[0])
            break
    guessed = []
    for role in (role for role in roles if role not in chosen):
        wanted = len(roles) - len(chosen)
        free = [at for at in usable_columns(table, roles[role]) if at not in chosen.values()]
        if not free and roles[role] == "grade":  # so that its reading can say what is wrong
            free = [at for at in range(len(table.names)) if at not in chosen.values()][-1:]
        if not free:
            raise InputError(
                f"{table.sheet.source} has no column of numbers left for {role}. "
                f"Its columns are {listed(table.names)}.",
                role,
            )
        spare = (
            len({*usable_columns(table, list(roles.values())[-1])} - {*chosen.values()}) - wanted
        )
        counters = [at for at in free if _counts_rows(table, at)][: max(spare, 0)]
        free = [at for at in free if at not in counters] or free
        named_so = [at for at in free if is_value(table.names[at])] if wanted == 1 else []
        chosen[role] = (named_so or [at for at in free if wanted > 1 or not kinds.get(at)] or free)[
            0
        ]
        numbered = roles[role] == "grade" and is_counter(table.names[chosen[role]])
        if len(named_so) != 1 and (spare > len(counters) or numbered):
            guessed.append(role)
    return {role: chosen[role] for role in roles}, guessed


def _counts_rows(table: Table, index: int) -> bool:
    if is_counter(table.names[index]):
        return True
    found = [number(row.cells[index]) for row in table.rows[:50]]
    values = [n.point if n else None for n in found]
    counting = values in (list(range(len(values))), list(range(1, len(values) + 1)))
    return counting and table.names[index].startswith("column ")


def extract(
    table: Table,
    roles: Roles,
    chosen: Mapping[str, int],
    missing: str = "",
    decimal: str = "auto",
    rich: str = "",
) -> Points:
    """The rows that have a number in each chosen column."""
    for role, index in chosen.items():
        first = next(other for other in chosen if chosen[other] == index)
        if first != role:
            raise InputError(f"{first} and {role} are both column '{table.names[index]}'.", role)
    columns = [read_column(table, chosen[r], roles[r], missing, decimal, rich) for r in roles]
    kept, skipped = np.ones(len(table.rows), bool), dict(table.skipped)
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
    if "value" in roles and (repeats := kept.sum() - len(np.unique(values[0] + 1j * values[1]))):
        notes.append(f"Samples at the same place as another, all kept: {repeats:,}.")
    names = {role: column.name for role, column in zip(roles, columns, strict=True)}
    last = columns[-1]
    points = Points(names, values, last.bounds[kept], skipped, tuple(notes), last.words, degrees)
    _check(points, roles)
    return points


def _check(points: Points, roles: Roles) -> None:
    count = points.values.shape[1]
    if count < FEWEST:
        raise InputError(
            f"At least {FEWEST} usable rows are needed, and there {('are none', 'is 1')[count]}. "
            + skipped_text(points.skipped) * bool(points.skipped)
        )
    for (role, name), values in zip(points.names.items(), points.values, strict=True):
        bounded = roles[role] == "grade" and np.ptp(points.bounds) > 0
        if roles[role] != "measure" and np.ptp(values) == 0 and not bounded:
            value = (
                "<" * bool(roles[role] == "grade" and points.bounds[0] < 0) + f"{values[0]:.10g}"
            )
            effect = "there is one class only" if roles[role] == "grade" else f"it cannot be {role}"
            raise InputError(f"Column '{name}' is constant, at {value}, so {effect}.", role)
