"""From a file or pasted text to rows of cells: workbooks, GSLIB, and text with any separator."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

from sgdviz.data.cells import Cell, fold, number
from sgdviz.data.files import read_bytes
from sgdviz.data.workbooks import far_cell
from sgdviz.errors import InputError, unknown

MOST_MEGABYTES = 50
MOST_UNPACKED_MEGABYTES = 300  # of a workbook, which is a zip archive
MOST_ROWS = 250_000
MOST_COLUMNS = 1000
MOST_CELLS = 10_000_000
SPARE_ROWS = 1000  # allowed beyond MOST_ROWS, for titles and notes

# Tried in turn, after a byte-order mark. A table has too few words for its encoding to be guessed.
ENCODINGS = ["utf-8", "cp1252", "latin-1"]

PASTED = "pasted text"
SPACE = " "
SEPARATORS = ("\t", ";", "|", ",", SPACE)

COMMENT_MARKS = ("#", "//", "%", "!")
# Ends every refusal of a table's structure.
CHOOSE_LINES = (
    "To say where the table is, click its first and last line in the import dialog, "
    "or set lines to [first, last]."
)

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_WORD = re.compile(r'"([^"]*)"|([<>] ?[^ \t]+|[^ \t]+)')
_RUN_OF_NUMBERS = re.compile(r"[-+<\d.,eE]*\d[.,]?[ \t;|,]+[-+<.]?\d[-+<\d.,eE \t;|]*")


Lines = tuple[int, ...]  # the first and the last, or only the first; none is the whole sheet


class Row(NamedTuple):
    line: int  # counted from 1, as an editor or a spreadsheet does
    cells: Sequence[Cell]


@dataclass(frozen=True, eq=False)
class Worksheet:
    """The rows that are not blank."""

    source: str  # for messages
    rows: list[Row]
    separator: str = ""  # empty in a workbook
    names: tuple[str, ...] = ()  # of the columns, where the format declares them
    name: str = ""
    siblings: tuple[str, ...] = ()  # every sheet of the workbook
    text: Sequence[str] = ()  # every line of the whole sheet, as it is written
    lines: Lines = ()  # the first and the last line that were asked for


def sheets(source: Path | str, wanted: str = "", lines: Lines = ()) -> Iterator[Worksheet]:
    """The wanted sheet of a file or of pasted text, or else each visible sheet in turn."""
    if isinstance(source, str):
        if len(source) > MOST_MEGABYTES * 10**6:
            raise InputError(f"The {PASTED} is larger than the limit of {MOST_MEGABYTES} MB.")
        yield _split(source, f"The {PASTED}", lines)
        return
    content = read_bytes(source, MOST_MEGABYTES)
    if content.startswith((_ZIP, _OLD_EXCEL)):
        for sheet in _workbook(content, source.name, wanted):
            whole = _as_text(sheet.rows)
            first, last = _bounds(lines, len(whole))
            rows = [row for row in sheet.rows if first <= row.line <= last]
            yield replace(sheet, rows=rows, text=whole, lines=lines)
        return
    if wanted:
        raise InputError(f"{source.name} is text, so it has no sheet '{wanted}'.", "sheet")
    yield _split(_decoded(content, source.name), source.name, lines)


def written_lines(source: Path | str, sheet: str = "") -> Sequence[str]:
    """Every line of a text, or every row of a sheet, however little of a table it makes."""
    if isinstance(source, str):
        return _lines_of(source, f"The {PASTED}")
    content = read_bytes(source, MOST_MEGABYTES)
    if content.startswith((_ZIP, _OLD_EXCEL)):
        return next((found.text for found in sheets(source, sheet)), ())
    return _lines_of(_decoded(content, source.name), source.name)


def _as_text(rows: list[Row]) -> list[str]:
    """The start of each of a workbook's rows, for showing."""
    lines = ["" for _ in range(rows[-1].line if rows else 0)]
    for row in rows:
        cells = (f"{cell:.8g}" if isinstance(cell, float) else cell for cell in row.cells[:12])
        lines[row.line - 1] = " | ".join(cells)
    return lines


def _bounds(lines: Lines, count: int) -> tuple[int, int]:
    first = lines[0] if lines else 1
    last = lines[1] if len(lines) > 1 else count
    return first, last


def _decoded(content: bytes, source: str) -> str:
    from bs4 import UnicodeDammit

    if not content:  # the library would log a warning
        return ""
    decoded = UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup or ""
    if "\0" in decoded.rstrip("\0"):
        raise InputError(
            f"{source} is not readable text or a workbook. Save it as UTF-8 CSV or xlsx."
        )
    return decoded


def _check_size(source: str, rows: int, columns: int, cells: int) -> None:
    for count, spare, most, what in (
        (rows, SPARE_ROWS, MOST_ROWS, "rows"),
        (columns, 0, MOST_COLUMNS, "columns"),
        (cells, 0, MOST_CELLS, "cells"),
    ):
        if count > most + spare:
            raise InputError(f"{source} has more than the limit of {most:,} {what}.")


def _workbook(content: bytes, source: str, wanted: str) -> Iterator[Worksheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(_ZIP) else None
        if archive:
            _check_archive(archive, source)
            _check_reach(archive, None, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(book.sheet_names)
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for name in [_sheet_named(wanted, names)] if wanted else shown:
            label = f"{source}, sheet '{name}'," if len(names) > 1 else source
            if archive:
                _check_reach(archive, name, label)
            sheet = book.get_sheet_by_name(name)
            _check_size(source, sheet.height, sheet.width, sheet.height * sheet.width)
            rows = []
            for line, values in enumerate(sheet.iter_rows() if sheet.height else (), start=1):
                if values.count("") < len(values):
                    rows.append(Row(line, [_cell(value) for value in values]))
            yield Worksheet(label, [row for row in rows if _filled(row)], name=name, siblings=names)
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, ParseError) as error:
        raise InputError(f"{source} is not a workbook that can be read: {error}.") from None


def _check_archive(archive: zipfile.ZipFile, source: str) -> None:
    if sum(item.file_size for item in archive.infolist()) > MOST_UNPACKED_MEGABYTES * 10**6:
        raise InputError(f"{source} unpacks to over the limit of {MOST_UNPACKED_MEGABYTES} MB.")
    for item in archive.infolist():
        if item.flag_bits & 1 or item.compress_type not in _COMPRESSIONS:
            raise InputError(f"{source} is encrypted, or is not a workbook. Save it again as xlsx.")


def _check_reach(archive: zipfile.ZipFile, sheet: str | None, source: str) -> None:
    if place := far_cell(archive, sheet, MOST_CELLS):
        raise InputError(
            f"{source} reaches cell {place}, past the limit of {MOST_CELLS:,} cells. "
            "Delete that cell, or copy the table into a new workbook."
        )


def _sheet_named(wanted: str, names: tuple[str, ...]) -> str:
    for name in names:
        if fold(name) == fold(wanted):
            return name
    if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(str(unknown("sheet", wanted, names)), "sheet")


def _cell(value: Any) -> Cell:
    return float(value) if type(value) in (int, float) else str(value).strip()


def _filled(row: Row) -> bool:
    return any(cell != "" for cell in row.cells)


def _lines_of(text: str, source: str) -> list[str]:
    text = text.lstrip("\ufeff").rstrip("\x1a\0").replace("\r\r\n", "\n")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    _check_size(source, text.count("\n") // 4, 0, 0)  # blank lines are allowed for
    return text.removesuffix("\n").split("\n")


def _split(text: str, source: str, wanted: Lines) -> Worksheet:
    whole = _lines_of(text, source)
    first, last = _bounds(wanted, len(whole))
    names = _gslib_names(whole)
    if names:
        first = max(first, len(names) + 3)
    lines = whole[first - 1 : last]
    written = [line for line in lines if line.strip(" \t,;")]
    _check_size(source, len(written), 0, 0)
    if max(map(len, written), default=0) > 100 * MOST_COLUMNS:
        raise InputError(f"{source} has a line of over {100 * MOST_COLUMNS:,} characters.")
    separator = _separator(_telling_lines(written))
    if names and separator == "\t":  # GSLIB mixes tabs with spaces
        separator = SPACE
    rows = _rows(lines, separator, source, first - 1)
    if separator == "\t" and _aligned_with_tabs(rows):
        rows = [Row(line, [cell for cell in cells if cell]) for line, cells in rows]
    return Worksheet(source, rows, separator, names, text=whole, lines=wanted)


def _telling_lines(lines: list[str]) -> list[str]:
    """About a hundred of those with digits in them, and no comments if there are others."""
    numeric = [line[:2000] for line in lines[:2000] if re.search(r"\d", line)]
    plain = [line for line in numeric if not line.lstrip().startswith(COMMENT_MARKS)] or numeric
    return plain[:: len(plain) // 100 + 1]


def _gslib_names(lines: list[str]) -> tuple[str, ...]:
    """GSLIB has a title, the count of columns, one name on each line, and then the numbers."""
    count = re.match(r"\s*(\d{1,3})(\s|,*$)", lines[1]) if len(lines) > 3 else None
    if not count:
        return ()
    names = tuple(" ".join(line[:200].split()).rstrip(",") for line in lines[2 : 2 + int(count[1])])
    after = next((line[:100_000] for line in lines[2 + len(names) :] if line.strip()), "")
    for name in names:
        words = re.split(r"[\s,]+", name)
        if not name or (len(words) > 1 and 2 * len(_numbers(words)) >= len(words) + 1):
            return ()
    fits = len(names) in (len(_words(after)), len(after.split(",")))
    return names if fits and len(names) > 1 and re.search(r"\d", after) else ()


def _words(line: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(line)]


def _numbers(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if number(cell.strip())]


def _separator(lines: list[str]) -> str:
    """The likeliest separator that sets numbers apart, and leaves no two of them in one cell."""

    def counts(separator: str) -> tuple[int, int]:
        split = glued = 0
        for line in lines:
            cells = _words(line) if separator == SPACE else next(_reader([line], separator))
            if len(cells) > 1 and any(number(cell.strip()) for cell in cells):
                split += 1
            if any(_RUN_OF_NUMBERS.fullmatch(cell[:80]) and not number(cell) for cell in cells):
                glued += 1
        return split, glued

    found = {separator: counts(separator) for separator in SEPARATORS}
    most_split = max(split for split, _ in found.values())

    def faults(separator: str) -> tuple[bool, bool, float]:
        split, glued = found[separator]
        return 2 * split <= most_split, split == 0, round(glued / max(len(lines), 1), 1)

    return min(SEPARATORS, key=faults)


def _reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(lines: list[str], separator: str, source: str, before: int = 0) -> list[Row]:
    rows = []
    total = 0
    for row in _records(lines, separator, source, before):
        if any(row.cells):
            total += len(row.cells)
            if total > MOST_CELLS or len(row.cells) > MOST_COLUMNS:
                _check_size(source, 0, len(row.cells), total)
            rows.append(Row(row.line + before, row.cells) if before else row)
    return rows


def _records(lines: list[str], separator: str, source: str, before: int) -> Iterator[Row]:
    if separator == SPACE:
        yield from (Row(at, _words(line)) for at, line in enumerate(lines, start=1))
        return
    reader = _reader((line + "\n" for line in lines), separator)
    at = 1
    width = 0
    try:
        for cells in reader:
            if _swallows_rows(cells, width, lines[at : reader.line_num], separator):
                raise csv.Error
            yield Row(at, [cell.strip() for cell in cells])
            at = reader.line_num + 1
            width = len(cells) or width
    except csv.Error:
        raise InputError(
            f"{source} has a quotation mark on line {at + before} that is not closed. "
            f"{CHOOSE_LINES}",
            "lines",
        ) from None


def _swallows_rows(cells: list[str], width: int, further: list[str], separator: str) -> bool:
    """Whether a quoted cell that runs on over further lines has taken in rows of the table."""

    def pattern(row: list[str]) -> list[bool]:
        return [number(cell.strip()) is not None for cell in row]

    inside = [line.split(separator) for line in further if '"' not in line]
    numeric = [row for row in inside if len(_numbers(row)) > 1]
    if not numeric:
        return False
    well_formed = '"' in further[-1] and len(cells) == width
    return not well_formed or pattern(cells) in map(pattern, numeric)


def _aligned_with_tabs(rows: list[Row]) -> bool:
    """Whether runs of tabs only line the columns up, so that an empty cell is no gap."""
    rows = [row for row in rows[:500] if len(row.cells) > 1]
    filled = {sum(map(bool, row.cells)) for row in rows}
    return len(filled) == 1 and len({len(row.cells) for row in rows}) > 1
