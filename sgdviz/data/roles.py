"""Which column of a table is x, which y and which the value."""

from collections.abc import Mapping

from sgdviz.data.cells import DATE, fold, is_gap, number
from sgdviz.data.names import KINDS, coordinate, find_column, is_counter, is_value, listed
from sgdviz.data.table import Table
from sgdviz.errors import InputError

SURVEY = {"x": "place", "y": "place", "value": "grade"}  # each setting, and how it is read
SERIES = {"x": "place", "y": "measure"}

Roles = Mapping[str, str]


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
    for axis, at in _named_axes(table, chosen).items():
        if at not in chosen.values():
            chosen.setdefault(axis, at)
    guessed = []
    for role in roles:
        if role not in chosen:
            chosen[role], sure = _next_column(table, roles, role, chosen)
            if not sure:
                guessed.append(role)
    return {role: chosen[role] for role in roles}, guessed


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
    if not free and roles[role] == "grade":  # so that its reading can say what is wrong
        free = [at for at in range(len(table.names)) if at not in taken][-1:]
    if not free:
        raise InputError(
            f"{table.sheet.source} has no column of numbers left for {role}. "
            f"Its columns are {listed(table.names)}.",
            role,
        )
    spare = len({*usable_columns(table, list(roles.values())[-1])} - taken) - wanted
    counters = [at for at in free if _counts_rows(table, at)][: max(spare, 0)]
    free = [at for at in free if at not in counters] or free
    values = []
    if wanted == 1:  # the last role is the value, and so not a coordinate
        values = [at for at in free if is_value(table.names[at])]
        others = [at for at in free if at not in table.numeric or not coordinate(table.names[at])]
        free = values or others or free
    numbered = roles[role] == "grade" and is_counter(table.names[free[0]])
    return free[0], len(values) == 1 or not (spare > len(counters) or numbered)


def _counts_rows(table: Table, index: int) -> bool:
    if is_counter(table.names[index]):
        return True
    found = [number(row.cells[index]) for row in table.rows[:50]]
    values = [n.point if n else None for n in found]
    counting = values in (list(range(len(values))), list(range(1, len(values) + 1)))
    return counting and table.names[index].startswith("column ")
