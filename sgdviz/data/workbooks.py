"""How far a workbook's cells reach, found before a sheet is loaded as one full rectangle."""

import re
import zipfile
from collections.abc import Iterator
from posixpath import join, normpath
from xml.etree import ElementTree

Place = tuple[int, int]  # a row and a column, each counted from 1

_EXCEL_TAG = re.compile(rb"<(?:\w+:)?(c|row)(\s[^<>]*+)?>")
_REFERENCE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,7})(\d{1,12})""")
_OPEN_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*+)?>")
_REPEATED = re.compile(rb"""-repeated\s*=\s*["'](\d{1,12})""")
_BINARY_ROW = 0
_BINARY_VALUES = range(2, 12)


def far_cell(archive: zipfile.ZipFile, sheet: str | None, most_cells: int) -> str | None:
    """The first cell, such as CV1000000, that makes a sheet's rectangle larger than the limit.

    An xlsx workbook is asked about by `sheet`. The other kinds are asked about whole, with none.
    """
    if sheet is not None:
        part = _excel_part(archive, sheet)
        return _beyond(_excel_cells(archive.read(part)), most_cells) if part else None
    for part in archive.namelist():
        place = None
        if part == "content.xml":
            place = _beyond(_open_document_cells(archive.read(part)), most_cells)
        elif re.fullmatch(r"xl/worksheets/[^/]+\.bin", part):
            place = _beyond(_binary_cells(archive.read(part)), most_cells)
        if place:
            return place
    return None


def _beyond(places: Iterator[Place], most_cells: int) -> str | None:
    first = next(places, (1, 1))
    top, left = first
    bottom, right = first
    for row, column in places:
        if top <= row <= bottom and left <= column <= right:
            continue
        top = min(top, row)
        bottom = max(bottom, row)
        left = min(left, column)
        right = max(right, column)
        if (bottom - top + 1) * (right - left + 1) > most_cells:
            return f"{_letters(column)}{row}"
    return None


def _excel_part(archive: zipfile.ZipFile, sheet: str) -> str | None:
    parts = {name.lower(): name for name in archive.namelist()}
    book, links = parts.get("xl/workbook.xml"), parts.get("xl/_rels/workbook.xml.rels")
    if book is None or links is None:
        return None
    targets = {
        link.get("Id"): link.get("Target", "")
        for link in ElementTree.fromstring(archive.read(links))
    }
    for element in ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet"):
        if element.get("name") == sheet:
            ids = [value for key, value in element.items() if key.endswith("}id")]
            target = targets.get(ids[0], "") if ids else ""
            inside = normpath(join("xl", target)).lstrip("/").lower()
            return parts.get(inside) or parts.get(target.lower())
    return None


def _excel_cells(xml: bytes) -> Iterator[Place]:
    """The cells that hold something. One that does not give its place follows the last."""
    row = column = 0
    for match in _EXCEL_TAG.finditer(xml):
        tag, attributes = match.groups(b"")
        reference = _REFERENCE.search(attributes)
        if tag == b"row":
            row = int(reference[2]) if reference else row + 1
            column = 0
            continue
        column = _column_number(reference[1]) if reference else column + 1
        if not attributes.endswith(b"/"):
            yield int(reference[2]) if reference else row, column


def _open_document_cells(xml: bytes) -> Iterator[Place]:
    """The corners of each block of repeated cells that hold something."""
    first_row = last_row = column = 0
    for match in _OPEN_TAG.finditer(xml):
        tag, attributes = match.groups(b"")
        repeated = _REPEATED.search(attributes)
        count = int(repeated[1]) if repeated else 1
        if tag == b"table":
            last_row = 0
        elif tag == b"table-row":
            first_row = last_row + 1
            last_row += count
            column = 0
        else:
            if b"value" in attributes:
                yield first_row, column + 1
                yield last_row, column + count
            column += count


def _binary_cells(records: bytes) -> Iterator[Place]:
    """Of an xlsb sheet. A row's record, and a cell's, begins with its place counted from 0."""
    at = row = 0
    while at < len(records):
        kind, at = _varying_integer(records, at)
        length, at = _varying_integer(records, at)
        place = int.from_bytes(records[at : at + 4], "little") + 1
        if kind == _BINARY_ROW:
            row = place
        elif kind in _BINARY_VALUES:
            yield row, place
        at += length


def _varying_integer(content: bytes, at: int) -> tuple[int, int]:
    """Seven bits in each of up to four bytes, the lowest first; and where the next thing starts."""
    value = 0
    for index, byte in enumerate(content[at : at + 4]):
        value |= (byte & 0x7F) << 7 * index
        at += 1
        if byte < 0x80:
            break
    return value, at


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _letters(column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters
