"""Finding a table's header among titles and comments, and naming the columns from it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from sgdviz.data.aligned import names_by_position
from sgdviz.data.cells import UNITS, Cell, fold, is_gap, number, text
from sgdviz.data.dates import read_date, time_of_day
from sgdviz.data.names import axis_of
from sgdviz.data.shape import Shape, is_word, spread, used_width
from sgdviz.data.sources import CHOOSE_LINES, COMMENT_MARKS, SPACE, Row, Worksheet
from sgdviz.errors import InputError

DEEPEST_HEADER = 300
_UNIT = re.compile(
    rf"[(\[].*[)\]]|{UNITS}|deg\w*|dd|met(?:er|re)s?|units?|\d+[a-z]|days?|hours?|\S+/\S+"
)
_MARK = re.compile(r"^\s*(?:[#%!/]+|\w+:(?=\s\s))")  # that opens a comment, or a label


def without_comments(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The other rows, and the comments that stand before them."""

    def marked(row: Row) -> bool:
        first = row.cells[0]
        return isinstance(first, str) and first.startswith(COMMENT_MARKS) and not is_gap(first)

    plain = [row for row in rows if not marked(row)]
    if len(plain) == len(rows) or not any(any(map(number, row.cells)) for row in plain[:50]):
        return rows, []  # there are none, or the samples themselves are called #1, #2, …
    return plain, [row for row in rows[:DEEPEST_HEADER] if row.line < plain[0].line]


def choose_header(
    sheet: Worksheet, rows: list[Row], comments: list[Row], shape: Shape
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
    return 2 * len(units) > len(words) or len(set(units)) < len(units)


def _unmarked(comment: Row, shape: Shape) -> Row:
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


def _has_words(rows: list[Row], shape: Shape) -> bool:
    """Whether the first row has words, other than a label or a name like those below it."""

    def form(cell: Cell) -> str:
        return re.sub(r"\d+", "0", fold(cell))

    for at, cell in enumerate(rows[0].cells):
        below = {form(row.cells[at]) for row in spread(rows[1:]) if at < len(row.cells)}
        if is_word(cell) and (at in shape.units or form(cell) not in below):
            return True
    return False


def _header(rows: list[Row], shape: Shape) -> int | None:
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


def _without_label(cells: Sequence[Cell], width: int) -> Sequence[Cell]:
    """As in `Data: y x`."""
    return cells[1:] if len(cells) > width and str(cells[0]).endswith(":") else cells


def _words_of(sheet: Worksheet, header: Row, body: list[Row], width: int) -> list[str]:
    """The names in a header, put together so as to fit the columns if that can be done."""
    words = [text(cell)[:80] for cell in _without_label(header.cells, width)]
    if sheet.separator != SPACE:
        return words
    words = [word.rstrip(",") for word in words]
    first = next((row for row in body if len(row.cells) == width), None)
    if first and len(words) == width - 1:  # one name may cover a date and its time of day
        for at, (cell, following) in enumerate(pairwise(map(fold, first.cells))):
            if read_date(cell) and time_of_day(following) is not None:
                return [*words[: at + 1], f"{words[at]} (time)", *words[at + 1 :]]
    written = sheet.text[header.line - 1]
    if '"' not in written:
        blanked = _MARK.sub(lambda mark: " " * len(mark.group()), written)
        lines = [sheet.text[row.line - 1] for row in spread(body)]
        placed = names_by_position(blanked, lines, width)
        # A word for each column is the better sign, unless nothing stands over the first.
        if placed and (len(words) != width or not placed[0]):
            return [name[:80] for name in placed]
    return _with_units_joined(words) if len(words) > width else words  # as in "x (m) y (m)"


def column_names(
    sheet: Worksheet, header: Row | None, body: list[Row], shape: Shape
) -> tuple[str, ...]:
    if header is None:
        words = ["" for _ in range(shape.width)]
    elif not sheet.separator:
        words = [text(cell)[:80] for cell in header.cells]
    else:
        widths = Counter(map(used_width, spread(body)))
        width = shape.width if shape.spaced else widths.most_common(1)[0][0]
        words = _words_of(sheet, header, body, width if shape.spaced else shape.width)
        if len(words) == width - 1 and _are_row_names([row.cells[0] for row in body]):
            words.insert(0, "")  # as R writes a table
        if len(words) < width or (shape.spaced and len(words) > width):
            cause = {
                ",": "If commas mark decimals or thousands too, save it with semicolons.",
                SPACE: 'Put a name that has spaces in quotes, as in "Cu ppm", or start below it.',
            }.get(sheet.separator, "Give every column a name.")
            raise InputError(
                f"{sheet.source} has {len(words)} names on line {header.line}, but {width} cells "
                f"in the rows below, so it is unclear which is which. {cause} {CHOOSE_LINES}",
                "lines",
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
