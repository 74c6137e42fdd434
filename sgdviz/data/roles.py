"""Which column of a table is x, which y and which the value."""

from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches

import numpy as np

from sgdviz.data.cells import DATE, fold, is_gap, number
from sgdviz.data.date_columns import has_compact_dates
from sgdviz.data.names import (
    KINDS,
    POOR_WORDS,
    RICH_WORDS,
    axis_of,
    coordinate,
    find_column,
    is_counter,
    is_time,
    is_value,
    label_word,
    listed,
)
from sgdviz.data.table import Table
from sgdviz.data.wording import counted
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

SURVEY = {"x": "place", "y": "place", "value": "grade"}  # each setting, and how it is read
SERIES = {"x": "place", "y": "measure"}

_MOST_WORDS = 6  # in a column that may be meant as labels

Roles = Mapping[str, str]


def usable_columns(table: Table, role: str) -> list[int]:
    """The columns of numbers, and for a grade also those of two words."""

    if role != "grade":
        return list(table.numeric)
    units = table.numeric
    return [
        at
        for at in range(len(table.names))
        if (units[at] != DATE if at in units else _holds_labels(table, at))
    ]


def _holds_labels(table: Table, index: int) -> bool:
    """A further word must not hide the labels, or another column would be taken for them."""
    counts = Counter(label_word(cell) for cell in table.sample(index) if not is_gap(cell))
    if len(counts) <= 2 or len(counts) > _MOST_WORDS:
        return len(counts) == 2
    usual = [word for word, _ in counts.most_common(2)]
    known = all(word in RICH_WORDS | POOR_WORDS for word in usual)
    misspelt = all(get_close_matches(word, usual, cutoff=0.8) for word in counts)
    return is_value(table.names[index]) or known or misspelt


def propose(
    table: Table, roles: Roles, given: Mapping[str, str]
) -> tuple[dict[str, int], list[str]]:
    """A column for every role, and the roles for which that is only a guess."""
    chosen = {
        role: find_column(table.names, given[role], role) for role in roles if given.get(role)
    }
    for axis, at in _named_axes(table, chosen).items():
        if at not in chosen.values():
            chosen.setdefault(axis, at)
    if "value" not in roles and "x" not in chosen:
        time = _time_column(table, set(chosen.values()))
        if time is not None:
            chosen["x"] = time
    guessed = []
    for role in roles:
        if role not in chosen:
            chosen[role], sure = _next_column(table, roles, role, chosen)
            if not sure:
                guessed.append(role)
    return {role: chosen[role] for role in roles}, guessed


def rival_notes(
    table: Table, roles: Roles, chosen: Mapping[str, int], given: Mapping[str, str]
) -> list[str]:
    """A sentence for each column that was proposed where another could have been meant."""
    notes = []
    for role, at in chosen.items():
        if given.get(role):
            continue
        rivals = [o for o in usable_columns(table, roles[role]) if o not in chosen.values()]
        if role != "value" and axis_of(table.names[at]) == role:
            rivals = [other for other in rivals if axis_of(table.names[other]) == role]
        elif role == "x" and "value" not in roles and is_time(table.names[at]):
            rivals = [other for other in rivals if is_time(table.names[other])]
            if chosen["y"] < at and not given.get("y"):
                rivals.append(chosen["y"])
        if rivals:
            others = listed([table.names[other] for other in rivals[:3]])
            if len(rivals) > 3:
                others += f" or {counted(len(rivals) - 3, 'other')}"
            notes.append(f"'{table.names[at]}' is taken for {role}, rather than {others}.")
    return notes


def _time_column(table: Table, taken: set[int]) -> int | None:
    """The column that a series runs over: dates, or a time that does not go back.

    A first column that also rises keeps its place unless the time is evenly spaced, since the
    time may be what was measured.
    """
    free = [at for at in table.numeric if at not in taken]
    for at in free:
        if table.numeric[at] == DATE or has_compact_dates(table, at):
            return at
    for at in free:
        steps = _steps(table, at)
        if not is_time(table.names[at]) or not ((steps >= 0).all() or (steps <= 0).all()):
            continue
        even = np.allclose(steps, steps[:1], rtol=0.02, atol=0)
        if steps.any() and (at == free[0] or even or not (_steps(table, free[0]) > 0).all()):
            return at
    return None


def _steps(table: Table, index: int) -> Array:
    found = [number(cell) for cell in table.sample(index)]
    with np.errstate(all="ignore"):
        return np.diff([reading.value() for reading in found if reading])


def _named_axes(table: Table, chosen: Mapping[str, int]) -> dict[str, int]:
    """A pair of columns whose names say x and y, and which agrees with any that are chosen."""
    meanings = {at: found for at in table.numeric if (found := coordinate(table.names[at]))}

    def named(axis: str, kinds: tuple[str, ...]) -> list[int]:
        return [at for at, (its, kind) in meanings.items() if its == axis and kind in kinds]

    # Two of one kind come first, then any two, and last the bare letters E and N.
    pairs = [{"x": named("x", (kind,)), "y": named("y", (kind,))} for kind in KINDS]
    pairs.append({"x": named("x", KINDS), "y": named("y", KINDS)})
    letters = {fold(table.names[at]): at for at in table.numeric}
    if "e" in letters and "n" in letters:
        pairs.append({"x": [letters["e"]], "y": [letters["n"]]})
    for pair in pairs:
        if all(found and chosen.get(axis, found[0]) in found for axis, found in pair.items()):
            return {axis: found[0] for axis, found in pair.items()}
    return {}


def _next_column(
    table: Table, roles: Roles, role: str, chosen: Mapping[str, int]
) -> tuple[int, bool]:
    """The likeliest free column for a role, and whether no other could be meant."""
    taken = set(chosen.values())
    wanted = len(roles) - len(chosen)
    free = [at for at in usable_columns(table, roles[role]) if at not in taken]
    if "value" in roles:  # a date is no place on a map
        free = [at for at in free if table.numeric.get(at) != DATE]
    if not free and roles[role] == "grade":  # so that its reading can say what is wrong
        free = [at for at in range(len(table.names)) if at not in taken][-1:]
    if not free:
        raise InputError(
            f"{table.sheet.source} has no column of numbers left for {role}. "
            f"Its columns are {listed(table.names)}.",
            role,
        )
    spare = len({*usable_columns(table, list(roles.values())[-1])} - taken) - wanted
    unlikely = [at for at in free if _counts_rows(table, at) or _is_constant(table, at)][
        : max(spare, 0)
    ]
    free = [at for at in free if at not in unlikely] or free
    values = []
    if wanted == 1:  # the last role is the value, and so not a coordinate
        values = [at for at in free if is_value(table.names[at])]
        others = [at for at in free if at not in table.numeric or not coordinate(table.names[at])]
        free = values or others or free
    numbered = roles[role] == "grade" and is_counter(table.names[free[0]])
    return free[0], len(values) == 1 or not (spare > len(unlikely) or numbered)


def _is_constant(table: Table, index: int) -> bool:
    return all(row.cells[index] == table.rows[0].cells[index] for row in table.rows)


def _counts_rows(table: Table, index: int) -> bool:
    found = [number(row.cells[index]) for row in table.rows[:50]]
    values = [n.point if n else None for n in found]
    if is_counter(table.names[index]):
        return all(value is None or value.is_integer() for value in values)
    counting = values in (list(range(len(values))), list(range(1, len(values) + 1)))
    return counting and table.names[index].startswith("column ")
