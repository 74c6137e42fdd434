"""Finding the table in a sheet: its header and its body, among titles, units and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sgdviz.data.cells import UNITS, Cell, fold, is_gap, is_undetected, number, text
from sgdviz.data.names import axis_of
from sgdviz.data.sources import MOST_ROWS, SPACE, Row, Worksheet, sheets
from sgdviz.data.wording import counted
from sgdviz.errors import InputError

SAMPLE = 200  # rows that are looked at to tell what a column holds
DEEPEST_HEADER = 300

_UNIT = re.compile(rf"[(\[].*[)\]]|{UNITS}|deg\w*|dd|met(?:er|re)s?|units?|\S+/\S+")
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?|sum(?:me)?:?|gesamt:?")
_STATISTIC = re.compile(
    r"(?:mean|average|avg|median|min|max|minimum|maximum|count|sd|std|st\.? ?dev|"
    r"standard deviation|mittelwert|moyenne)[.:]?"
)


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Worksheet
    names: tuple[str, ...]
    numeric: dict[int, str]  # the columns that hold mostly numbers, and the unit in their cells
    rows: list[Row]  # each with one cell for each name
    skipped: dict[str, int]  # rows of the body that could not be split into those columns
    notes: tuple[str, ...]

    def column(self, index: int) -> list[Cell]:
        return [row.cells[index] for row in self.rows]

    def sample(self, index: int) -> list[Cell]:
        return [row.cells[index] for row in _spread(self.rows)]


class NoTable(InputError):
    """The sheet has no columns of numbers."""


def read_table(source: Path | str, sheet: str = "") -> Table:
    """The table in a file or in pasted text. Of a workbook's sheets, the first that has one."""
    refusals = []
    for candidate in sheets(source, sheet):
        try:
            return _find(candidate)
        except NoTable as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else NoTable("The workbook has no visible sheet.")


def _spread(rows: list[Row]) -> list[Row]:
    return rows[:: len(rows) // SAMPLE + 1]


def _is_word(cell: Cell) -> bool:
    return not (number(cell) or is_gap(cell) or is_undetected(cell))


class _Shape:
    """Which columns hold numbers, and in what unit."""

    def __init__(self, rows: list[Row]) -> None:
        sample = [row for row in _spread(rows) if any(map(number, row.cells))]
        widths = Counter(len(row.cells) for row in sample)
        self.width = max(widths, key=lambda width: (width > 1, widths[width], width), default=0)
        self.units: dict[int, str] = {}
        for index in range(self.width):
            cells = [row.cells[index] for row in sample if index < len(row.cells)]
            units = Counter(found.unit for found in map(number, cells) if found)
            words = [fold(cell) for cell in cells if _is_word(cell)]
            if units.total() > len(words) or (units.total() > 1 and len(set(words)) == 1):
                self.units[index] = units.most_common(1)[0][0]

    def cells(self, row: Row) -> list[Cell]:
        return [row.cells[index] for index in self.units if index < len(row.cells)]

    def numbers(self, row: Row) -> int:
        pairs = zip(map(number, self.cells(row)), self.units.values(), strict=False)
        return sum(found is not None and found.unit == unit for found, unit in pairs)

    def words(self, row: Row) -> int:
        return sum(map(_is_word, self.cells(row)))

    def is_data(self, row: Row) -> bool:
        return self.numbers(row) >= max(min(len(self.units), 2), self.words(row) + 1)

    def is_heading(self, row: Row) -> bool:
        """Whether words stand where the body has numbers."""
        words = self.words(row)
        numbers = self.numbers(row)
        named = any(axis_of(cell) for cell in self.cells(row) if isinstance(cell, str))
        if len(row.cells) < min(self.width, 2) or not words:
            return False
        return (named and numbers > 0) or (words > numbers and 2 * words >= len(self.units))


def _find(sheet: Worksheet) -> Table:
    rows = _without_comments(sheet.rows)
    if not sheet.rows:
        raise NoTable(f"{sheet.source} is empty.")
    shape = _Shape(rows)
    if shape.width < 2 or not shape.units:
        raise NoTable(f"{sheet.source} has no table of two or more columns with numbers in it.")
    at = None if sheet.names else _header(rows, shape)
    header = None if at is None else rows[at]
    body = rows if at is None else rows[at + 1 :]
    inside = shape.numbers if header or sheet.names else shape.is_data
    start = next((i for i, row in enumerate(body) if inside(row)), len(body))
    stop = len(body)
    while stop > start and (not shape.numbers(body[stop - 1]) or _is_summary(body[stop - 1])):
        stop -= 1
    if start == stop:
        raise NoTable(f"{sheet.source} has no rows of numbers under its header.")
    if stop - start > MOST_ROWS:
        raise InputError(f"{sheet.source} has more than the limit of {MOST_ROWS:,} rows.")
    headings = [*rows[: len(rows) - len(body)], *body[:start]]
    body = body[start:stop]
    names = sheet.names or _names(sheet, header, body, shape)
    kept, skipped = _fit(sheet, body, headings, shape, len(names))
    aside = len(sheet.rows) - len(body) - (header is not None)
    notes = []
    if aside > 0:
        notes.append(f"Titles, units and notes left out: {counted(aside, 'line')}.")
    if not header and not sheet.names:
        notes.append("There is no header, so the columns are numbered.")
    if header and not any(map(_is_word, header.cells)):
        notes.append(f"Line {header.line} counts the columns from 0, so it is taken as the header.")
    numeric = {index: unit for index, unit in shape.units.items() if index < len(names)}
    return Table(sheet, names, numeric, kept, skipped, tuple(notes))


def _without_comments(rows: list[Row]) -> list[Row]:
    """Drop the lines that start with #, but for one before the numbers that may be the header."""

    def marked(row: Row) -> bool:
        first = row.cells[0]
        return isinstance(first, str) and first.startswith(("#", "//")) and not is_gap(first)

    plain = [row for row in rows if not marked(row)]
    if len(plain) == len(rows) or not any(any(map(number, row.cells)) for row in plain[:50]):
        return rows  # there are none, or the samples themselves are called #1, #2, …
    shape = _Shape(plain)
    if _header(plain, shape) is not None:
        return plain
    for row in reversed([row for row in rows[:DEEPEST_HEADER] if row.line < plain[0].line]):
        first = str(row.cells[0]).lstrip("#/ ")
        cells = list(row.cells[1:])
        if first or len(row.cells) == shape.width:
            cells.insert(0, first or "#")
        bare = Row(row.line, cells)
        if len(bare.cells) == shape.width and shape.is_heading(bare):
            return [bare, *plain]
    return plain


def _header(rows: list[Row], shape: _Shape) -> int | None:
    """The row that is most like a header, of those above the first few rows of numbers."""
    ranks: dict[int, tuple[int, ...]] = {}
    run = 0
    for at, row in enumerate(rows[:DEEPEST_HEADER]):
        heading = shape.is_heading(row)
        if heading:
            run = 0
        elif shape.is_data(row):
            run += 1
        if run >= (1 if any(rank[0] for rank in ranks.values()) else 4):
            break
        if heading and any(map(shape.numbers, rows[at + 1 : at + 20])):
            words = [fold(cell) for cell in shape.cells(row) if cell != ""]
            names = {word for word in words if not _UNIT.fullmatch(word)}
            axes = {axis_of(word) for word in words} - {None}
            fits = len(row.cells) == shape.width
            ranks[at] = (len(axes) == 2, 2 * len(names) > len(words), fits, len(names), at)
    if ranks:
        return max(ranks, key=ranks.__getitem__)
    first = [text(cell) for cell in rows[0].cells if cell != ""]
    counting = [str(index) for index in range(len(first))]  # as pandas names columns
    return 0 if len(first) > 2 and first == counting else None


def _is_summary(row: Row) -> bool:
    label = fold(next(cell for cell in row.cells if cell != ""))
    return bool(_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label))


def _names(sheet: Worksheet, header: Row | None, body: list[Row], shape: _Shape) -> tuple[str, ...]:
    words = [text(cell)[:80] for cell in header.cells] if header else [""] * shape.width
    if header and sheet.separator:
        sample = _spread(body)
        width = Counter(map(_used_width, sample)).most_common(1)[0][0]
        if sheet.separator == SPACE and len(words) > width:  # as in "x (m) y (m)"
            words = _with_units_joined(words)
        if len(words) == width - 1 and _are_row_names([row.cells[0] for row in body]):
            words.insert(0, "")  # as R writes a table
        if len(words) < width or (sheet.separator == SPACE and len(words) > width):
            cause = {
                ",": "If commas mark decimals or thousands too, save it with semicolons.",
                SPACE: 'Put a name that has spaces in quotes, as in "Cu ppm".',
            }.get(sheet.separator, "Give every column a name.")
            raise InputError(
                f"{sheet.source} has {len(words)} names on line {header.line}, but {width} cells "
                f"in the rows below, so it is unclear which is which. {cause}"
            )
    counts = Counter(words)
    return tuple(
        f"{word} (column {at})" if word and counts[word] > 1 else word or f"column {at}"
        for at, word in enumerate(words, start=1)
    )


def _with_units_joined(words: list[str]) -> list[str]:
    joined = words[:1]
    for word in words[1:]:
        if _UNIT.fullmatch(fold(word)):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def _are_row_names(cells: Sequence[Cell]) -> bool:
    counting = [text(cell) for cell in cells] == list(map(str, range(1, len(cells) + 1)))
    return counting or (len(set(cells)) == len(cells) and not any(map(number, cells)))


def _used_width(row: Row) -> int:
    return max(at for at, cell in enumerate(row.cells, start=1) if cell != "")


def _fit(
    sheet: Worksheet, body: list[Row], headings: list[Row], shape: _Shape, width: int
) -> tuple[list[Row], dict[str, int]]:
    """The rows that have their cells under the right names, and counts of the others."""
    repeats = {tuple(map(fold, row.cells)) for row in headings}
    first = next(iter(shape.units))
    kept = []
    lines: dict[str, list[int]] = {}
    for row in body:
        cells = row.cells
        reason = ""
        if len(cells) <= first or not number(cells[first]):
            if tuple(map(fold, cells)) in repeats or (len(cells) < 2 and not shape.numbers(row)):
                continue
            if not shape.numbers(row) and shape.is_heading(row) and _has_names(row):
                raise InputError(
                    f"{sheet.source} seems to start a second table on line {row.line}. "
                    "Keep one table in a file, or in each sheet."
                )
        if isinstance(cells[0], str) and _TOTAL.fullmatch(cells[0].lower()):
            reason = "a total, not a sample"
        elif len(cells) > width and _used_width(row) > width:
            reason = "more cells than there are columns"
        elif len(cells) < width and sheet.separator == SPACE:
            reason = "fewer cells than there are columns"
        if reason:
            lines.setdefault(reason, []).append(row.line)
        elif len(cells) == width:
            kept.append(row)
        else:
            kept.append(Row(row.line, [*cells[:width], *[""] * (width - len(cells))]))
    return kept, {f"{reason} (first on line {at[0]})": len(at) for reason, at in lines.items()}


def _has_names(row: Row) -> bool:
    """Whether a row of words could name columns, unlike `lost, lost, lost` or a remark."""
    words = [fold(cell) for cell in row.cells if cell != ""]
    return len(words) == len(set(words)) >= max(2, len(row.cells) - 1)
