"""Numbers and lists as people type them: with commas, with spaces, or as MATLAB writes them."""

import re
from typing import Any

from sgdviz.errors import InputError

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_WITH_COMMA = re.compile(r"[-+]?\d+,\d+(e[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS_BY_COMMA = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_THOUSANDS_BY_POINT = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+")
_THOUSANDS_BY_SPACE = re.compile(r"[-+]?[1-9]\d{0,2}(\s\d{3})+")
_MATRIX = re.compile(r"\[([^\[\]]*)\]('?)")


def one_number(text: str, whole: bool = False) -> str:
    """A typed number with a decimal point and no grouping. Any other text comes back as it is.

    A number with two readings is refused. A point before three digits is a decimal point, unless
    the number has to be `whole`.
    """
    text = text.strip().replace("−", "-")
    digits = re.sub(r"[.,\s]", "", text)
    by_comma = _THOUSANDS_BY_COMMA.fullmatch(text)
    by_point = _THOUSANDS_BY_POINT.fullmatch(text)
    marks = text.count(".") + text.count(",")
    if marks == 1 and (by_comma or (by_point and whole)):
        small = float(text.replace(",", "."))
        raise InputError(f"{text} could mean {digits} or {small:g}. Type the one that you mean.")
    if by_comma:
        return text.replace(",", "")
    if (by_point and marks > 1) or _THOUSANDS_BY_SPACE.fullmatch(text):
        return digits
    return text.replace(",", ".") if _WITH_COMMA.fullmatch(text) else text


def with_decimal_commas(text: str) -> str | None:
    """A typed list's other reading, if its commas could be decimal marks as well as separators."""
    text = text.strip().replace("−", "-")
    rows = [re.split(r",?\s+", row.strip(", \t")) for row in re.split(r"[;\[\]]", text)]
    if not any(_WITH_COMMA.fullmatch(word) for row in rows for word in row):
        return None
    if text.startswith("[") and all(len(row) == 1 for row in rows):
        return None  # brackets, and commas alone inside them, are the way of TOML and of MATLAB
    return re.sub(r"(?<=\d),(?=\d)", ".", text)


def read_list(text: str, depth: int) -> Any:
    """A list that is not TOML. `depth` is 1 for a vector, 2 for a matrix, and 3 for several.

    Semicolons end rows, and spaces or commas part a row's numbers. A lone word stays a word.
    """
    text = text.strip().replace("−", "-")
    matrices = [_rows(inside, bool(turned)) for inside, turned in _MATRIX.findall(text)]
    outside = _MATRIX.sub("", text)
    if text.count("[") != text.count("]") or (matrices and outside.strip("[]{},; \t")):
        raise InputError(f"Cannot read '{text:.40}' as a list, such as [1 2] or [1 2; 3 4].")
    if not matrices:
        matrices = [_rows(text, False)]
        if len(text.split()) == 1 and not re.search("[,;]", text):
            return text
    if depth >= 3:
        return matrices
    rows = matrices[0]
    if len(matrices) > 1:  # each is one row, as in [[1 2] [3 4]]
        rows = [_vector(matrix, text) for matrix in matrices]
    return rows if depth == 2 else _vector(rows, text)


def _rows(text: str, turned: bool) -> list[list[Any]]:
    words = [row.replace(",", " ").split() for row in re.split(r"[;\n]", text)]
    rows = [[_value(word) for word in row] for row in words if row]
    if not turned:
        return rows
    if len({len(row) for row in rows}) > 1:
        raise InputError("The rows of a matrix must have one length.")
    return [list(column) for column in zip(*rows, strict=True)]


def _vector(rows: list[list[Any]], text: str) -> list[Any]:
    if len(rows) > 1 and any(len(row) > 1 for row in rows):
        raise InputError(f"One row or one column of numbers is needed here, not '{text:.40}'.")
    return [value for row in rows for value in row]


def _value(word: str) -> Any:
    if re.fullmatch(r"[-+]?\d{1,18}", word):
        return int(word)
    return float(word) if _NUMBER.fullmatch(word) else word
