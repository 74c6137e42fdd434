"""Reading one column of a table as numbers, with a reason for every cell that gives none."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from sgdviz.data.cells import DATE, Cell, Number, fold, is_gap, is_undetected, number, text
from sgdviz.data.date_columns import has_compact_dates, read_dates
from sgdviz.data.names import POOR_WORDS, RICH_WORDS, label_word, listed
from sgdviz.data.table import Table
from sgdviz.data.wording import counted
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

NO_CODE = "none"  # as the missing-value code: every number is real
NEGATIVE = "negative"  # as the missing-value code: every value below zero is a gap
HUGE = 1e20  # GSLIB and GIS programs write 1E31, −1E21 or −3.4E38 for a gap
BOUNDS = {"<": -1, "": 0, ">": 1}

_CODE = re.compile(r"-1|-9+(?:\.9+)?|-0\.99+|9{3,}(?:\.9+)?|-999\.25|-3276[78]|-(?:7777|8888)+")


@dataclass
class Column:
    name: str
    values: Array  # NaN where a row gives none
    bounds: Array  # −1 where the true value is below the one given, and 1 where it is above
    faults: dict[str, Array] = field(default_factory=dict)  # each reason, and its rows as a mask
    notes: list[str] = field(default_factory=list)
    words: tuple[str, ...] = ()  # the words that 0 and 1 stand for

    def drop(self, rows: Array, reason: str) -> None:
        if rows.any():
            self.faults[reason] = self.faults.get(reason, False) | rows
            self.values[rows] = np.nan


def read_column(
    table: Table,
    index: int,
    role: str,
    missing: str = "",
    decimal: str = "auto",
    rich: str = "",
    dates: str = "auto",
) -> Column:
    """`role` is `place` for a coordinate, `grade` for a survey's value, and else `measure`."""
    name = table.names[index]
    cells = table.column(index)
    codes = [fold(code) for code in re.split(r";|,\s|,(?=[-−])", missing.strip("[]()")) if code]
    column = Column(name, np.full(len(cells), np.nan), np.zeros(len(cells), int))
    found = [number(cell) for cell in cells]
    words = {at: fold(cells[at]) for at, reading in enumerate(found) if reading is None}
    gaps = {word for word in set(words.values()) if is_gap(word) or word in codes}
    undetected = {word for word in set(words.values()) if role == "grade" and is_undetected(word)}
    others = {at: word for at, word in words.items() if word not in gaps and word not in undetected}
    column.drop(_mask(cells, (at for at in words if words[at] in gaps)), f"{name} is missing")
    numbers = len(cells) - len(words)
    if len(others) > numbers and (numbers < 2 or len(set(others.values())) > 1):
        if role != "grade" or len(set(others.values())) > 20:
            example = _example(table, index, min(others))
            raise InputError(f"Column '{name}' does not hold numbers: {example}.")
        _read_words(
            column, {at: label_word(c) for at, c in enumerate(cells) if fold(c) not in gaps}, rich
        )
        return column
    if others:
        example = _example(table, index, min(others))
        column.drop(_mask(cells, others), f"{name} is not a number ({example})")
    if role != "grade" and _holds_dates(table, index, role, dates):
        years = read_dates(table, index, dates, column.notes)
        column.values[:] = [np.nan if year is None else year for year in years]
        undated = [at for at, year in enumerate(years) if year is None and at not in words]
        if undated:
            example = _example(table, index, undated[0])
            column.drop(_mask(cells, undated), f"{name} is not a date ({example})")
        return column
    _read_numbers(column, found, _decimal_mark(table, index, found, decimal, column.notes))
    _drop_other_units(column, found, table, index)
    column.drop(np.abs(column.values) >= HUGE, f"{name} is missing")
    if role != "grade":
        column.drop(column.bounds != 0, f"{name} is only a limit, such as <0.5")
    if NEGATIVE in codes and role != "place":
        column.drop(column.values < 0, f"{name} is negative, taken as missing")
    _drop_codes(column, codes, role)
    if role != "place" and NO_CODE not in codes:
        _note_doubts(column, role)
    _bound_undetected(column, _mask(cells, (at for at in words if words[at] in undetected)))
    return column


def _holds_dates(table: Table, index: int, role: str, dates: str) -> bool:
    if table.numeric.get(index) == DATE:
        return True
    return role == "place" and dates != "none" and has_compact_dates(table, index)


def _mask(cells: list[Cell], rows: Iterable[int]) -> Array:
    mask = np.zeros(len(cells), bool)
    mask[list(rows)] = True
    return mask


def _example(table: Table, index: int, at: int) -> str:
    row = table.rows[at]
    return f"line {row.line} has '{text(row.cells[index]):.30}'"


def _read_words(column: Column, words: dict[int, str], rich: str) -> None:
    """Two words become 0 and 1. If neither is known to mean rich or poor, the rarer is rich."""
    counts = Counter(words.values())
    if len(counts) != 2:
        raise InputError(
            f"Column '{column.name}' must hold numbers or two different words, but it has "
            f"{listed(sorted(counts), 8)}. If a word marks a gap, give it as the missing code.",
            "value",
        )
    if rich and label_word(rich) not in counts:
        raise InputError(f"rich_word must be one of {listed(sorted(counts))}.", "rich_word")

    def richness(word: str) -> tuple[bool, int, int, str]:
        meaning = 0
        if word in RICH_WORDS:
            meaning = 1
        elif word in POOR_WORDS:
            meaning = -1
        return word == label_word(rich), meaning, -counts[word], word

    low, high = sorted(counts, key=richness)
    column.words = (low, high)
    column.values[list(words)] = [word == high for word in words.values()]
    column.notes.append(f"'{high}' is taken as rich and '{low}' as poor.")


def _marks(numbers: Iterable[Number | None]) -> set[str]:
    """The decimal marks that some number can only be read with."""
    marks = set()
    for found in numbers:
        if found and found.comma is None:
            marks.add("point")
        elif found and found.point is None:
            marks.add("comma")
    return marks


def _decimal_mark(
    table: Table, index: int, found: list[Number | None], given: str, notes: list[str]
) -> str:
    """How to read the likes of 1,234: by the rest of its column, or else of the table."""
    open_rows = [at for at, n in enumerate(found) if n and None not in n[:2] and n.point != n.comma]
    if given != "auto" or not open_rows:
        return given
    cells = table.column(index)
    beside = [number(cell) for other in table.numeric for cell in table.sample(other)]
    marks = _marks(found) or _marks(beside)
    written = {"comma" if "," in str(cells[at]) else "point": at for at in reversed(open_rows)}
    semicolons = table.sheet.separator == ";"
    if not marks and "comma" not in written:
        whole = any(n and n.point == n.comma for n in found)
        marks = set() if semicolons and whole else {"point"}
    if len(marks) == 1:
        mark = marks.pop()
        thousands = [at for kind, at in written.items() if kind != mark]
        if not thousands:
            return mark
        usual = mark == "point" and table.sheet.separator == ","
        if usual or any(n and n.grouped for n in (*found, *beside)):
            notes.append(f"Thousands are marked: {_example(table, index, thousands[0])}.")
            return mark
        open_rows = thousands
    reading = found[open_rows[0]]
    assert reading is not None
    raise InputError(
        f"Column '{table.names[index]}' is ambiguous: {_example(table, index, open_rows[0])}, "
        f"which is {reading.point:g} if the decimal mark is a point and {reading.comma:g} if it "
        "is a comma. Set decimal to point or comma.",
        "decimal",
    )


def _read_numbers(column: Column, found: list[Number | None], mark: str) -> None:
    column.values[:] = [n.value(mark) if n else np.nan for n in found]
    column.bounds[:] = [BOUNDS[n.bound] if n else 0 for n in found]


def _drop_other_units(column: Column, found: list[Number | None], table: Table, index: int) -> None:
    units = Counter(n.unit for n in found if n)
    usual = max(units, key=units.__getitem__, default="")
    if usual == DATE:
        column.notes.append(f"The dates in {column.name} are read as years.")
    named = set(re.split(r"[\s_()\[\],]+", fold(column.name))) | {"°"}
    alike = {usual}
    if not usual:
        alike |= named
    elif usual not in (DATE, "%"):
        alike.add("")
    odd = np.array([n is not None and n.unit not in alike for n in found], bool)
    if odd.any():
        example = _example(table, index, int(odd.argmax()))
        column.drop(odd, f"{column.name} is not in the unit of the other rows ({example})")


def _drop_codes(column: Column, codes: list[str], role: str) -> None:
    """Drop the given codes, and any number like −999 that stands apart from the rest."""
    given = {n.value() for n in map(number, codes) if n}
    distinct = np.unique(column.values[np.isfinite(column.values) & (column.bounds == 0)]).tolist()
    ends = distinct[:4] + distinct[-4:]
    suspects = {value for value in ends if NO_CODE not in codes and _CODE.fullmatch(text(value))}
    lowest = next((value for value in distinct if value not in suspects), 0.0)
    round_ones = set()  # such as −200, which must do more than −999 to be suspected
    if role != "place" and NO_CODE not in codes and lowest <= -50 and lowest.is_integer():
        round_ones.add(lowest)
    for code in sorted(suspects | round_ones | given.intersection(distinct)):
        rest = [v for v in distinct if v != code and (v not in suspects or abs(v) < abs(code))]
        rows = (column.values == code) & (column.bounds == 0)
        low, high = (rest[0], rest[-1]) if rest else (code, code)
        far = max(low - code, code - high) > high - low
        recurs = bool(rows.sum() > 1)
        if code in given:
            if role != "place" or far or (code in suspects and code < 0 <= low):
                column.drop(rows, f"{column.name} is missing")
            continue
        if code in round_ones:
            suspect = len(rest) > 2 and recurs and (far or _stands_below(code, rest))
        elif abs(code) >= 99:
            outside = role == "grade" and not low < code < high and rows.sum() > 2
            suspect = far or code < 0 <= low or outside
        elif role == "place" or len(rest) < 3:
            suspect = False
        elif role == "grade" and low >= 0:
            suspect = recurs or far
        else:  # a small code, such as −1 or −9.99, is as likely to be a measurement
            signs = [recurs, far, _stands_below(code, rest)]
            suspect = signs.count(True) >= 2
        if suspect:
            column.drop(rows, f"{column.name} is {text(code)}, taken as a code for a missing value")


def _stands_below(code: float, rest: list[float]) -> bool:
    """Whether it is the only negative value, and not just the next one down the scale from 0."""
    return rest[0] > 0 or (rest[0] == 0 and -code > 2 * float(np.median(np.diff(rest))))


def _note_doubts(column: Column, role: str) -> None:
    """Mention values that are kept, although they may not be measurements."""
    values = column.values[np.isfinite(column.values)]
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 4:
        return
    negative = int((values < 0).sum())
    if role == "grade" and 0 < negative < len(values):
        column.notes.append(
            f"{column.name} has {counted(negative, 'negative value')}. Negative grades are often "
            f"detection limits: to skip them, set missing to {NEGATIVE}."
        )
        return
    doubts = []
    lone_code = _CODE.fullmatch(text(float(distinct[0]))) and distinct[0] < 0 <= distinct[1]
    if lone_code or (counts[0] > 1 and distinct[1] - distinct[0] > distinct[-1] - distinct[1]):
        doubts.append(0)
    if counts[-1] > 1 and distinct[-1] - distinct[-2] > distinct[-2] - distinct[0]:
        doubts.append(-1)
    for end in doubts:
        code = text(float(distinct[end]))
        column.notes.append(
            f"{column.name} is {code} in {counted(int(counts[end]), 'row')}. If that marks a gap, "
            f"set missing to {code}."
        )


def _bound_undetected(column: Column, rows: Array) -> None:
    """A limit that is not given is at most the least that was measured."""
    measured = column.values[column.values > 0]
    if not measured.size:
        column.drop(rows, f"{column.name} is below a limit that is not given")
    elif rows.any():
        column.values[rows] = measured.min()
        column.bounds[rows] = BOUNDS["<"]
        column.notes.append(f"A detection limit that is not given is taken as {measured.min():g}.")
