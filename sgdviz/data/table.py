"""Finding the table in a sheet: its body, among titles, units and notes."""

import re
from dataclasses import dataclass
from pathlib import Path

from sgdviz.data.cells import Cell, fold, number
from sgdviz.data.header import DEEPEST_HEADER, choose_header, column_names, without_comments
from sgdviz.data.shape import Shape, is_word, spread, used_width
from sgdviz.data.sources import (
    CHOOSE_LINES,
    COMMENT_MARKS,
    MOST_ROWS,
    SPACE,
    Lines,
    Row,
    Worksheet,
    sheets,
)
from sgdviz.data.wording import counted
from sgdviz.errors import InputError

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
    header_line: int | None = None

    def column(self, index: int) -> list[Cell]:
        return [row.cells[index] for row in self.rows]

    def sample(self, index: int) -> list[Cell]:
        return [row.cells[index] for row in spread(self.rows)]


class NoTable(InputError):
    """The sheet has no columns of numbers."""


def read_table(
    source: Path | str, sheet: str = "", lines: Lines = (), fewest_columns: int = 2
) -> Table:
    """The table in a file or in pasted text. Of a workbook's sheets, the first that has one.

    `lines` are the first and the last that hold the table. Without them, it is looked for.
    """
    refusals = []
    for candidate in sheets(source, sheet, lines):
        try:
            return _find(candidate, fewest_columns)
        except NoTable as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else NoTable("The workbook has no visible sheet.")


def _structure(message: str, kind: type[InputError] = InputError) -> InputError:
    return kind(f"{message} {CHOOSE_LINES}", "lines")


def _find(sheet: Worksheet, fewest_columns: int) -> Table:
    if not sheet.rows and sheet.lines:
        last = len(sheet.text)
        raise _structure(f"{sheet.source} has nothing on those lines, of {last:,}.", NoTable)
    if not sheet.rows:
        raise NoTable(f"{sheet.source} is empty.")
    rows, comments = without_comments(sheet.rows)
    shape = Shape(rows, sheet.separator == SPACE, fewest_columns)
    if shape.width < fewest_columns or not shape.units:
        wanted = "table of two or more columns" if fewest_columns > 1 else "column"
        message = f"{sheet.source} has no {wanted} with numbers in it."
        raise _structure(message, NoTable)
    header = choose_header(sheet, rows, comments, shape)
    above = [row for row in rows[:DEEPEST_HEADER] if header and row.line <= header.line]
    below = rows[len(above) :]
    if header and not sheet.lines and _has_a_table(above[:-1]):
        raise _two_tables(sheet, [above[0], header, *below], 1, shape)
    inside = shape.numbers if header or sheet.names or sheet.lines else shape.is_data
    start = next((at for at, row in enumerate(below) if inside(row)), len(below))
    stop = len(below)
    while stop > start and (not shape.numbers(below[stop - 1]) or _is_summary(below[stop - 1])):
        stop -= 1
    if start == stop:
        raise _structure(f"{sheet.source} has no rows of numbers under its header.", NoTable)
    if stop - start > MOST_ROWS:
        raise InputError(f"{sheet.source} has more than the limit of {MOST_ROWS:,} rows.")
    body = below[start:stop]
    names = sheet.names or column_names(sheet, header, body, shape)
    kept, skipped = _fit(sheet, body, [*above, *below[:start]], shape, len(names))
    notes = _notes(sheet, header, len(body), [row for row in above if shape.is_data(row)])
    if titles := [row.line for row in body if _is_title(row, shape, len(names))]:
        notes += (f"Line {titles[0]} interrupts the table, and the rows after it are used too.",)
    numeric = {index: unit for index, unit in shape.units.items() if index < len(names)}
    return Table(sheet, names, numeric, kept, skipped, notes, header.line if header else None)


def _notes(sheet: Worksheet, header: Row | None, used: int, rivals: list[Row]) -> tuple[str, ...]:
    notes = []
    aside = len(sheet.rows) - used - (1 if header else 0)
    if aside > 0:
        notes.append(f"Titles, units and notes left out: {counted(aside, 'line')}.")
    if header is None:
        if not sheet.names:
            notes.append("There is no header, so the columns are numbered.")
        return tuple(notes)
    if not any(map(is_word, header.cells)):
        notes.append(f"Line {header.line} counts the columns from 0, so it is taken as the header.")
    elif sheet.separator and sheet.text[header.line - 1].lstrip().startswith(COMMENT_MARKS):
        notes.append(f"The names are taken from the comment on line {header.line}.")
    if rivals and rivals[0].line != header.line:
        notes.append(f"The numbers from line {rivals[0].line}, above the header, are left out.")
    return tuple(notes)


def _is_summary(row: Row) -> bool:
    label = fold(next(cell for cell in row.cells if cell != ""))
    return bool(_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label))


def _fit(
    sheet: Worksheet, body: list[Row], headings: list[Row], shape: Shape, width: int
) -> tuple[list[Row], dict[str, int]]:
    """The rows that have their cells under the right names, and counts of the others."""
    repeats = {tuple(map(fold, row.cells)) for row in headings}
    first = next(iter(shape.units))
    kept = []
    lines: dict[str, list[int]] = {}
    for at, row in enumerate(body):
        cells = row.cells
        reason = ""
        if len(cells) <= first or not number(cells[first]):
            if tuple(map(fold, cells)) in repeats or _is_title(row, shape, width):
                continue
            if not sheet.lines and _starts_a_table(body, at, shape):
                raise _two_tables(sheet, body, at, shape)
        if isinstance(cells[0], str) and _TOTAL.fullmatch(cells[0].lower()):
            reason = "a total, not a sample"
        elif len(cells) > width and used_width(row) > width:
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


def _is_title(row: Row, shape: Shape, width: int) -> bool:
    return len(row.cells) < min(width, 2) and not shape.numbers(row)


def _has_a_table(rows: list[Row]) -> bool:
    """Whether some row of names has two rows of nothing but numbers under it."""
    filled = [[cell for cell in row.cells if cell != ""] for row in rows]
    for names, first, second in zip(filled, filled[1:], filled[2:], strict=False):
        alike = len(names) == len(first) == len(second) > 1
        if alike and all(map(is_word, names)) and all(map(number, [*first, *second])):
            return True
    return False


def _starts_a_table(body: list[Row], at: int, shape: Shape) -> bool:
    """Whether a row of words could name columns, unlike `lost, lost, lost` or a remark."""
    row = body[at]
    if at == 0 or any(map(number, shape.cells(row))) or not shape.words(row):
        return False
    words = [fold(cell) for cell in row.cells if cell != ""]
    if len(words) < 2 or len(set(words)) < len(words):
        return False
    if shape.is_heading(row) and len(words) >= len(row.cells) - 1:
        return True
    # A narrower table has a name over each cell of the row below it.
    following = body[at + 1] if at + 1 < len(body) else row
    return shape.words(row) > 1 and used_width(row) == used_width(following) == len(words)


def _two_tables(sheet: Worksheet, body: list[Row], second: int, shape: Shape) -> InputError:
    later = range(second + 1, len(body))
    end = next((at for at in later if _starts_a_table(body, at, shape)), len(body))
    while end > second + 1 and not any(map(number, body[end - 1].cells)):
        end -= 1
    lines = f"[{body[second].line}, {body[end - 1].line}]"
    return _structure(
        f"{sheet.source} has two tables or more: there is a second table on line "
        f"{body[second].line}, which lines = {lines} would choose."
    )
