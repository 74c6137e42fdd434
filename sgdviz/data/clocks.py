"""Columns that count time or rows, and what they say of the order and spacing of the samples."""

import numpy as np

from sgdviz.data.cells import DATE, number
from sgdviz.data.columns import NO_CODE, read_column
from sgdviz.data.names import is_counter, is_time
from sgdviz.data.table import Table
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

_FIRST_ROWS = 50  # that are looked at to tell a clock
_ANYWAY = f"To use the rows as they stand, set missing to {NO_CODE}."


def _first_steps(table: Table, index: int) -> Array:
    found = [number(row.cells[index]) for row in table.rows[:_FIRST_ROWS]]
    with np.errstate(all="ignore"):
        return np.diff([reading.value() for reading in found if reading])


def _tells_time(table: Table, index: int) -> bool:
    return table.numeric[index] == DATE or is_time(table.names[index])


def is_ordered(table: Table, index: int) -> bool:
    """Whether a column holds dates, or starts by only rising or only falling."""
    steps = _first_steps(table, index)
    return table.numeric[index] == DATE or bool((steps >= 0).all() or (steps <= 0).all())


def is_clock(table: Table, index: int) -> bool:
    """Whether a column holds times, is named as a count and is in order, or rises evenly.

    A name alone does not make a count, since "sample" and "station 2" may be signals.
    """
    if _tells_time(table, index) or (is_counter(table.names[index]) and is_ordered(table, index)):
        return True
    steps = _first_steps(table, index)
    return bool(len(steps) and steps[0] > 0 and np.allclose(steps, steps[0], 1e-3, 0))


def check_even(table: Table, index: int, length: int) -> None:
    """Refuse a clock that runs backwards, or that jumps, in its first `length` rows.

    Rows that were never written show as a rare jump. Common jumps are rounding, or weekends.
    """
    try:
        times = read_column(table, index, "place", NO_CODE).values[:length]
    except InputError:  # such as dates with two readings, which say nothing sure
        return
    steps = np.diff(times)
    name = table.names[index]
    if not len(steps):
        return
    if _tells_time(table, index) and (steps < 0).mean() > 0.9:
        raise InputError(
            f"{table.sheet.source} runs backwards in '{name}', so the filter would predict the "
            f"past. Sort it with the oldest row first. {_ANYWAY}"
        )
    jumps = steps > 1.75 * np.median(steps)
    if (steps > 0).all() and 0 < jumps.mean() < 0.1:
        line = table.rows[int(jumps.argmax()) + 1].line
        raise InputError(
            f"{table.sheet.source} has a gap before line {line}, where '{name}' jumps. {_ANYWAY}"
        )
