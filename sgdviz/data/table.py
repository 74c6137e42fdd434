"""Finding the table in a sheet: its header and its body, among titles, units and notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sgdviz.data.aligned import names_by_position
from sgdviz.data.cells import UNITS, Cell, fold, is_gap, is_undetected, number, text
from sgdviz.data.names import axis_of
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

SAMPLE = 200  # rows that are looked at to tell what a column holds
DEEPEST_HEADER = 300

_UNIT = re.compile(rf"[(\[].*[)\]]|{UNITS}|deg\w*|dd|met(?:er|re)s?|units?|days?|hours?|\S+/\S+")
_MARK = re.compile(r"^\s*(?:[#%!/]+|\w+:(?=\s\s))")  # that opens a comment, or a label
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
        return [row.cells[index] for row in _spread(self.rows)]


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


def _spread(rows: list[Row]) -> list[Row]:
    return rows[:: len(rows) // SAMPLE + 1]


def _is_word(cell: Cell) -> bool:
    return not (number(cell) or is_gap(cell) or is_undetected(cell))


class _Shape:
    """Which columns hold numbers, and in what unit."""

    def __init__(self, rows: list[Row], spaced: bool, fewest_columns: int) -> None:
        """Where spaces part the cells, every sentence with a number in it looks like a row."""
        self.spaced = spaced
        sample = [row for row in _spread(rows) if any(map(number, row.cells))]
        votes: dict[int, float] = defaultdict(float)
        for row in sample:
            share = sum(1 for cell in row.cells if number(cell)) / len(row.cells)
            votes[len(row.cells)] += share**2 if spaced else 1
        self.width = max(
            votes, key=lambda width: (width >= fewest_columns, votes[width], width), default=0
        )
        if spaced:
            sample = [row for row in sample if len(row.cells) == self.width]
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
        if self.spaced and len(row.cells) != self.width:
            return False
        return self.numbers(row) >= max(min(len(self.units), 2), self.words(row) + 1)

    def is_heading(self, row: Row) -> bool:
        """Whether words stand where the body has numbers."""
        words = self.words(row)
        numbers = self.numbers(row)
        named = any(axis_of(cell) for cell in self.cells(row) if isinstance(cell, str))
        if len(row.cells) < min(self.width, 2) or not words:
            return False
        if self.spaced and len(row.cells) != self.width and any(map(number, row.cells)):
            return False  # a sentence
        return (named and numbers > 0) or (words > numbers and 2 * words >= len(self.units))


def _structure(message: str, kind: type[InputError] = InputError) -> InputError:
    return kind(f"{message} {CHOOSE_LINES}", "lines")


def _find(sheet: Worksheet, fewest_columns: int) -> Table:
    if not sheet.rows and sheet.lines:
        last = len(sheet.text)
        raise _structure(f"{sheet.source} has nothing on those lines, of {last:,}.", NoTable)
    if not sheet.rows:
        raise NoTable(f"{sheet.source} is empty.")
    rows, comments = _without_comments(sheet.rows)
    shape = _Shape(rows, sheet.separator == SPACE, fewest_columns)
    if shape.width < fewest_columns or not shape.units:
        wanted = "table of two or more columns" if fewest_columns > 1 else "column"
        message = f"{sheet.source} has no {wanted} with numbers in it."
        raise _structure(message, NoTable)
    header = _choose_header(sheet, rows, comments, shape)
    above = [row for row in rows[:DEEPEST_HEADER] if header and row.line <= header.line]
    below = rows[len(above) :]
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
    names = sheet.names or _names(sheet, header, body, shape)
    kept, skipped = _fit(sheet, body, [*above, *below[:start]], shape, len(names))
    notes = _notes(sheet, header, len(body), [row for row in above if shape.is_data(row)])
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
    if not any(map(_is_word, header.cells)):
        notes.append(f"Line {header.line} counts the columns from 0, so it is taken as the header.")
    elif sheet.separator and sheet.text[header.line - 1].lstrip().startswith(COMMENT_MARKS):
        notes.append(f"The names are taken from the comment on line {header.line}.")
    if rivals and rivals[0].line != header.line:
        notes.append(f"The numbers from line {rivals[0].line}, above the header, are left out.")
    return tuple(notes)


def _without_comments(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The other rows, and the comments that stand before them."""

    def marked(row: Row) -> bool:
        first = row.cells[0]
        return isinstance(first, str) and first.startswith(COMMENT_MARKS) and not is_gap(first)

    plain = [row for row in rows if not marked(row)]
    if len(plain) == len(rows) or not any(any(map(number, row.cells)) for row in plain[:50]):
        return rows, []  # there are none, or the samples themselves are called #1, #2, …
    return plain, [row for row in rows[:DEEPEST_HEADER] if row.line < plain[0].line]


def _choose_header(
    sheet: Worksheet, rows: list[Row], comments: list[Row], shape: _Shape
) -> Row | None:
    """A row of the table; or else the last comment that has a name for each column."""
    if sheet.names:
        return None
    if sheet.lines and not comments:
        return rows[0] if _has_words(rows, shape) else None
    at = _header(rows, shape)
    if at is not None:
        return rows[at]
    candidates = []
    for comment in comments[:1] if sheet.lines else reversed(comments):
        bare = _unmarked(comment, shape)
        wordy = shape.words(bare) > shape.numbers(bare) and len(bare.cells) >= min(shape.width, 2)
        if wordy and len(_words_of(sheet, bare, rows, shape.width)) == shape.width:
            candidates.append(bare)
    named = [row for row in candidates if not _holds_units(row)]
    return next(iter(named or candidates), None)


def _holds_units(row: Row) -> bool:
    words = [fold(cell) for cell in row.cells if cell != ""]
    units = [word for word in words if _UNIT.fullmatch(word)]
    return 2 * len(units) > len(words) or len(set(units)) < len(units) - 1


def _unmarked(comment: Row, shape: _Shape) -> Row:
    first = str(comment.cells[0])
    bare = first.lstrip("#/%! ")
    if shape.spaced:
        cells = [bare, *comment.cells[1:]] if bare else comment.cells[1:]
    elif len(comment.cells) > shape.width and not bare:
        cells = comment.cells[1:]
    else:  # a column may be called # or %Cu
        keeps_mark = not bare or (first[0] == "%" and first[1] != " ")
        cells = [first if keeps_mark else bare, *comment.cells[1:]]
    return Row(comment.line, cells)


def _has_words(rows: list[Row], shape: _Shape) -> bool:
    """Whether the first row has words, other than a label or a name like those below it."""

    def form(cell: Cell) -> str:
        return re.sub(r"\d+", "0", fold(cell))

    for at, cell in enumerate(rows[0].cells):
        below = {form(row.cells[at]) for row in _spread(rows[1:]) if at < len(row.cells)}
        if _is_word(cell) and (at in shape.units or form(cell) not in below):
            return True
    return False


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
            named = Row(row.line, _without_label(row.cells, shape.width))
            words = [fold(cell) for cell in shape.cells(named) if cell != ""]
            names = {word for word in words if not _UNIT.fullmatch(word)}
            axes = {axis_of(word) for word in words} - {None}
            fits = len(_without_label(row.cells, shape.width)) == shape.width
            ranks[at] = (len(axes) == 2, 2 * len(names) > len(words), fits, len(names), at)
    if ranks:
        return max(ranks, key=ranks.__getitem__)
    first = [text(cell) for cell in rows[0].cells if cell != ""]
    counting = [str(index) for index in range(len(first))]  # as pandas names columns
    return 0 if len(first) > 2 and first == counting else None


def _is_summary(row: Row) -> bool:
    label = fold(next(cell for cell in row.cells if cell != ""))
    return bool(_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label))


def _without_label(cells: Sequence[Cell], width: int) -> Sequence[Cell]:
    """As in `Data: y x`."""
    return cells[1:] if len(cells) > width and str(cells[0]).endswith(":") else cells


def _words_of(sheet: Worksheet, header: Row, body: list[Row], width: int) -> list[str]:
    """The names in a header, put together so as to fit the columns if that can be done."""
    words = [text(cell)[:80] for cell in _without_label(header.cells, width)]
    if sheet.separator != SPACE:
        return words
    written = sheet.text[header.line - 1]
    if '"' not in written:
        blanked = _MARK.sub(lambda mark: " " * len(mark.group()), written)
        lines = [sheet.text[row.line - 1] for row in _spread(body)]
        placed = names_by_position(blanked, lines, width)
        # A word for each column is the better sign, unless nothing stands over the first.
        if placed and (len(words) != width or not placed[0]):
            return [name[:80] for name in placed]
    return _with_units_joined(words) if len(words) > width else words  # as in "x (m) y (m)"


def _names(sheet: Worksheet, header: Row | None, body: list[Row], shape: _Shape) -> tuple[str, ...]:
    if header is None:
        words = ["" for _ in range(shape.width)]
    elif not sheet.separator:
        words = [text(cell)[:80] for cell in header.cells]
    else:
        widths = Counter(map(_used_width, _spread(body)))
        width = shape.width if shape.spaced else widths.most_common(1)[0][0]
        words = _words_of(sheet, header, body, width if shape.spaced else shape.width)
        if len(words) == width - 1 and _are_row_names([row.cells[0] for row in body]):
            words.insert(0, "")  # as R writes a table
        if len(words) < width or (shape.spaced and len(words) > width):
            cause = {
                ",": "If commas mark decimals or thousands too, save it with semicolons.",
                SPACE: 'Put a name that has spaces in quotes, as in "Cu ppm", or start below it.',
            }.get(sheet.separator, "Give every column a name.")
            raise _structure(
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
    for at, row in enumerate(body):
        cells = row.cells
        reason = ""
        if len(cells) <= first or not number(cells[first]):
            if tuple(map(fold, cells)) in repeats or (
                len(cells) < min(width, 2) and not shape.numbers(row)
            ):
                continue
            if not sheet.lines and _starts_a_table(body, at, shape):
                raise _two_tables(sheet, body, at, shape)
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


def _starts_a_table(body: list[Row], at: int, shape: _Shape) -> bool:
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
    return shape.words(row) > 1 and _used_width(row) == _used_width(following) == len(words)


def _two_tables(sheet: Worksheet, body: list[Row], second: int, shape: _Shape) -> InputError:
    later = range(second + 1, len(body))
    end = next((at for at in later if _starts_a_table(body, at, shape)), len(body))
    while end > second + 1 and not any(map(number, body[end - 1].cells)):
        end -= 1
    lines = f"[{body[second].line}, {body[end - 1].line}]"
    return _structure(
        f"{sheet.source} has two tables or more: there is a second table on line "
        f"{body[second].line}, which lines = {lines} would choose."
    )
