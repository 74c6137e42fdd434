"""From a file or pasted text to rows of cells: workbooks, GSLIB, and text with any separator."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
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

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_WORD = re.compile(r'"([^"]*)"|([<>] ?[^ \t]+|[^ \t]+)')
_RUN_OF_NUMBERS = re.compile(r"[-+<\d.,eE]*\d[.,]?[ \t;|,]+[-+<.]?\d[-+<\d.,eE \t;|]*")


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


def sheets(source: Path | str, wanted: str = "") -> Iterator[Worksheet]:
    """The wanted sheet of a file or of pasted text, or else each visible sheet in turn."""
    if isinstance(source, str):
        if len(source) > MOST_MEGABYTES * 10**6:
            raise InputError(f"The {PASTED} is larger than the limit of {MOST_MEGABYTES} MB.")
        yield _split(source, f"The {PASTED}")
        return
    content = read_bytes(source, MOST_MEGABYTES)
    if content.startswith((_ZIP, _OLD_EXCEL)):
        yield from _workbook(content, source.name, wanted)
        return
    if wanted:
        raise InputError(f"{source.name} is text, so it has no sheet '{wanted}'.", "sheet")

    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup or ""
    if "\0" in decoded.rstrip("\0"):
        raise InputError(
            f"{source.name} is not readable text or a workbook. Save it as UTF-8 CSV or xlsx."
        )
    yield _split(decoded, source.name)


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


def _split(text: str, source: str) -> Worksheet:
    text = text.lstrip("\ufeff").rstrip("\x1a\0").replace("\r\r\n", "\n")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    _check_size(source, text.count("\n") // 4, 0, 0)  # blank lines are allowed for
    lines = text.split("\n")
    written = [line for line in lines if line.strip(" \t,;")]
    _check_size(source, len(written), 0, 0)
    if max(map(len, written), default=0) > 100 * MOST_COLUMNS:
        raise InputError(f"{source} has a line of over {100 * MOST_COLUMNS:,} characters.")
    if names := _gslib_names(lines):
        rows = _rows(lines[len(names) + 2 :], SPACE, source, len(names) + 2)
        return Worksheet(source, rows, SPACE, names)
    numeric = [line[:2000] for line in written[:2000] if re.search(r"\d", line)]
    separator = _separator(numeric[:: len(numeric) // 100 + 1])
    rows = _rows(lines, separator, source)
    if separator == "\t" and _aligned_with_tabs(rows):
        rows = [Row(line, [cell for cell in cells if cell]) for line, cells in rows]
    return Worksheet(source, rows, separator)


def _gslib_names(lines: list[str]) -> tuple[str, ...]:
    """GSLIB has a title, the count of columns, and then one name on each line."""
    count = re.match(r"\s*(\d{1,3})(\s|$)", lines[1]) if len(lines) > 4 else None
    if not count:
        return ()
    names = tuple(line.strip() for line in lines[2 : 2 + int(count[1])])
    after = next((line for line in lines[2 + len(names) :] if line.strip()), "")
    wordy = all(
        name and (len(name.split()) == 1 or not _numbers(_words(name))[1:]) for name in names
    )
    return names if wordy and len(_words(after)) == len(names) > 1 else ()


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
    for row in _records(lines, separator, source):
        if any(row.cells):
            total += len(row.cells)
            if total > MOST_CELLS or len(row.cells) > MOST_COLUMNS:
                _check_size(source, 0, len(row.cells), total)
            rows.append(Row(row.line + before, row.cells) if before else row)
    return rows


def _records(lines: list[str], separator: str, source: str) -> Iterator[Row]:
    if separator == SPACE:
        yield from (Row(at, _words(line)) for at, line in enumerate(lines, start=1))
        return
    reader = _reader((line + "\n" for line in lines), separator)
    at = 1
    try:
        for cells in reader:
            swallowed = lines[at : reader.line_num]
            if swallowed and any(
                len(_numbers(line.split(separator))) > 1 and '"' not in line for line in swallowed
            ):
                raise csv.Error
            yield Row(at, [cell.strip() for cell in cells])
            at = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{source} has a quotation mark on line {at} that is not closed."
        ) from None


def _aligned_with_tabs(rows: list[Row]) -> bool:
    """Whether runs of tabs only line the columns up, so that an empty cell is no gap."""
    rows = [row for row in rows[:500] if len(row.cells) > 1]
    filled = {sum(map(bool, row.cells)) for row in rows}
    return len(filled) == 1 and len({len(row.cells) for row in rows}) > 1
