"""What one cell of a table says: a number however it is spelt, a bound, a gap or a word."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from sgdviz.data.dates import as_year, read_date

Cell = str | float  # a workbook's numbers arrive as numbers

DATE = "date"  # the unit of a date, which is read as a year and a fraction
UNITS = r"%|‰|°[cf]?|pp[mbt]|[mµμun]?g/(?:t|kg|g|l)|wt\.? ?%|[kcm]?m|ft|k?g|m?s|[$€£]"

_GAPS = {"", "na", "n/a", "n.a.", "n.a", "nan", "null", "none", "nil", "missing", "<na>", "\\n"}
_GAPS |= {"-", "--", "---", ".", "..", "...", "?", "*", "#n/a", "#nv", "#value!", "#div/0!"}
_GAPS |= {"#num!", "#ref!", "#name?", "#null!", "inf", "+inf", "-inf", "infinity", "-infinity"}
_UNDETECTED = re.compile(r"< ?(?:lo[dq]|m?dl|d\.l\.|rl|l[dq])|b\.?d\.?l\.?|blo[dq]|not detected")
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "—": "-", "‐": "-", "≤": "<", "≥": ">", "’": "'"})
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c\u2060\x1a"))
_PLAIN = re.compile(r"[-+]?(\d+)(?:([.,])(\d+))?([eE][-+]?\d{1,3})?", re.ASCII)
_DIGIT, _POWER = re.compile(r"\d"), re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]")
_NUMBER = re.compile(
    r"(?P<bound>[<>]?)=? ?(?P<sign>[-+]?) ?(?P<money>[$€£]?) ?(?P<digits>[.,]?\d[\d.,' ]*?)"
    r"(?:[ed](?P<power>[-+]?\d{1,4}))?(?P<minus>-?)"
    rf" ?(?P<unit>{UNITS}|) ?(?P<compass>(?<=°)[nsew]|(?<=° )[nsew]|)",
    re.ASCII,
)
_HEMISPHERE = re.compile(r"([.,]\d+) ?([NSEW])$")  # in capitals, since 1.5 s is a time


def _spelling(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?:{grouped}|\d*)(?:[{decimal}]\d*)?")


_WITH_POINT, _WITH_COMMA = _spelling(".", ","), _spelling(",", ".")


class Number(NamedTuple):
    """`1,234` has two readings. `1,5`, `1.5` and `15` have one each."""

    point: float | None  # its value where the decimal mark is a point
    comma: float | None  # its value where the decimal mark is a comma
    bound: str = ""  # "<" below a detection limit, or ">" above an instrument's range
    unit: str = ""
    grouped: bool = False  # whether it can only be read with a mark between the thousands

    def value(self, mark: str = "point") -> float:
        """Its reading with that decimal mark, or else the only one that it has."""
        readings = (self.comma, self.point) if mark == "comma" else (self.point, self.comma)
        return next(reading for reading in readings if reading is not None)


def text(cell: Cell) -> str:
    """The cell on one line, without stray spaces."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return " ".join(cell.translate(_INVISIBLE).split())


def fold(cell: Cell) -> str:
    """The form in which words are compared."""
    if isinstance(cell, str) and cell.isascii() and cell.isprintable():
        return " ".join(cell.lower().split())
    return unicodedata.normalize("NFKC", text(cell)).casefold().translate(_SPELLINGS)


def is_gap(cell: Cell) -> bool:
    return fold(cell) in _GAPS


def is_undetected(cell: Cell) -> bool:
    """Whether the cell says "below the detection limit" without giving the limit."""
    return _UNDETECTED.fullmatch(fold(cell)) is not None


def number(cell: Cell) -> Number | None:
    if isinstance(cell, float):
        return Number(cell, cell)
    if len(cell) > 60:
        return None
    plain = _PLAIN.fullmatch(cell)  # most cells, and far quicker than the full grammar
    if plain is None:
        return _spelt(cell)
    whole, mark, fraction, power = plain.groups()
    value = float(cell.replace(",", "."))
    if mark is None:
        return Number(value, value)
    other = None
    if len(fraction) == 3 and len(whole) <= 3 and whole[0] != "0" and not power:
        other = float(cell.replace(mark, ""))
    return Number(value, other) if mark == "." else Number(other, value)


@lru_cache(maxsize=4096)
def _spelt(cell: str) -> Number | None:
    if not _DIGIT.search(cell) or _POWER.search(cell):  # folding would turn 10³ into 103
        return None
    word = fold(_HEMISPHERE.sub(r"\1°\2", cell)).removeprefix("'")
    if word.startswith('="') and word.endswith('"'):
        word = word[2:-1]
    if word.startswith("(") and word.endswith(")"):  # an accountant's minus
        word = "-" + word[1:-1]
    date = read_date(word)
    if date and (moment := date.day_first or date.month_first):  # its column settles which
        return Number(as_year(moment), as_year(moment), unit=DATE)
    match = _NUMBER.fullmatch(word)
    if not match or (match["sign"] and match["minus"]) or match["digits"].endswith(","):
        return None
    digits = match["digits"].strip()
    sign = "-" if "-" in (match["sign"], match["minus"]) or match["compass"] in ("s", "w") else ""

    def reading(spelling: re.Pattern[str], decimal: str) -> float | None:
        if not spelling.fullmatch(digits):
            return None
        plain = re.sub(rf"[^\d{decimal}]", "", digits).replace(",", ".")
        return float(f"{sign}{plain}e{match['power'] or 0}")

    point = reading(_WITH_POINT, ".")
    comma = reading(_WITH_COMMA, ",")
    marks = digits.count(".") + digits.count(",")
    if match["power"] and marks == 1:  # nobody groups the thousands of a mantissa
        point, comma = (point, None) if "." in digits else (None, comma)
    if point is None and comma is None:
        return None
    unit = "°" if match["compass"] else match["money"] or match["unit"]
    return Number(point, comma, match["bound"], unit, marks > 1)
