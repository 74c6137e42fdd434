"""A survey's predictors and identifiers, and the text that carries them in a scene."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from sgdviz.data.cells import text
from sgdviz.data.columns import HUGE, read_column
from sgdviz.data.names import find_column, is_counter
from sgdviz.data.roles import usable_columns
from sgdviz.data.table import Table
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

MOST_PREDICTORS = 32
MOST_CELLS = 1_000_000  # predictors times samples


@dataclass(frozen=True, eq=False)
class Assays:
    """Some columns of some rows of a table."""

    columns: tuple[str, ...]  # the names of all the table's columns
    usable: tuple[str, ...]  # those that could be predictors
    values: dict[str, Array]  # of those that were read, with NaN for a gap
    identifier: str = ""  # the column that names the samples, if there is one
    identifiers: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def resolve(self, wanted: Sequence[str], setting: str = "predictors") -> tuple[str, ...]:
        """The columns that the user means, by their names in the file."""
        return tuple(self.columns[find_column(self.columns, name, setting)] for name in wanted)

    def first(self, rows: int) -> "Assays":
        values = {name: column[:rows] for name, column in self.values.items()}
        return replace(self, values=values, identifiers=self.identifiers[:rows])

    def block(self) -> str:
        values = {
            name: [None if np.isnan(value) else value for value in column.tolist()]
            for name, column in self.values.items()
        }
        return json.dumps(vars(self) | {"values": values}, separators=(",", ":"))


def _texts(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise TypeError
    return tuple(value)


@lru_cache(maxsize=4)
def read_assays(block: str) -> Assays:
    """What `Assays.block` wrote."""
    try:
        saved = json.loads(block)
        values = {name: np.array(column, float) for name, column in saved["values"].items()}
        if any(column.ndim != 1 or (np.abs(column) >= HUGE).any() for column in values.values()):
            raise ValueError
        return Assays(
            _texts(saved["columns"]),
            _texts(saved["usable"]),
            values,
            str(saved["identifier"]),
            _texts(saved["identifiers"]),
            _texts(saved["notes"]),
        )
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise InputError("The survey's saved columns are damaged. Open its file again.") from None


def _propose_identifier(table: Table, taken: Sequence[str]) -> str:
    """A column whose name says so, or else the first column of words that are all different."""
    free = [at for at, name in enumerate(table.names) if name not in taken]
    for at in free:
        if is_counter(table.names[at]):
            return table.names[at]
    for at in free:
        if at not in table.numeric and len(set(table.sample(at))) == len(table.sample(at)):
            return table.names[at]
    return ""


def assays_in(
    table: Table, rows: Array, taken: Sequence[str], options: Mapping[str, Any]
) -> Assays:
    """Reads the `predictors` and the `identifier` that the options name, at those rows.

    A value below a detection limit counts as half of the limit, and one above a limit as the limit.
    """
    wanted = options.get("predictors", ())
    if len(wanted) * len(rows) > MOST_CELLS:
        raise InputError(
            f"{len(wanted)} predictors at {len(rows):,} samples pass the limit of "
            f"{MOST_CELLS:,} values.",
            "predictors",
        )
    values = {}
    notes = []
    for name in wanted:
        at = find_column(table.names, name, "predictors")
        role = "place" if table.names[at] in taken[:2] else "grade"
        column = read_column(table, at, role, options["missing"], options["decimal"])
        below = (column.bounds < 0) & (column.values > 0)
        values[column.name] = np.where(below, column.values / 2, column.values)[rows]
        if below[rows].any():
            count = below[rows].sum()
            notes.append(f"{column.name} is below a limit in {count:,} rows, and taken as half.")
        if column.words:
            notes.append(
                f"In {column.name}, '{column.words[0]}' is 0 and '{column.words[1]}' is 1."
            )
        for reason, faulty in column.faults.items():
            if faulty[rows].any() and not reason.endswith("is missing"):
                notes.append(f"{reason}.")
    identifier = options.get("identifier") or _propose_identifier(table, taken)
    identifiers: tuple[str, ...] = ()
    if identifier:
        at = find_column(table.names, identifier, "identifier")
        identifier = table.names[at]
        identifiers = tuple(text(table.rows[row].cells[at]) for row in rows.tolist())
    usable = tuple(table.names[at] for at in usable_columns(table, "grade"))
    return Assays(table.names, usable, values, identifier, identifiers, tuple(notes))
