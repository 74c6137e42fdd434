"""Reading TOML within limits, past which the parser would take seconds or gigabytes."""

import re
import tomllib
from typing import Any

from sgdviz.errors import InputError

MOST_VALUES = 500_000
MOST_KEY_PARTS = 16
MOST_DEPTH = 24  # of lists and tables inside one another
MOST_DIGITS = 308  # of a whole number: a float can hold no more

# A closing quote is optional, so that a string that is never closed is scanned only once.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_LONG_KEY = re.compile(rf"\.(?:[ \t]*+[\w-]++[ \t]*+\.){{{MOST_KEY_PARTS - 1}}}")
_LONG_NUMBER = re.compile(r"(?<!\w)\w{1100}")  # longer than the largest float, written in binary
_TOO_DEEP = f"Lists and tables can be nested at most {MOST_DEPTH} deep."
_TOO_LONG = f"A number can have at most {MOST_DIGITS} digits."


def read_toml(text: str) -> dict[str, Any]:
    """Raises `InputError` past a limit, and any other `ValueError` for what is not TOML."""
    bare, strings = _STRING_OR_COMMENT.subn("s", text, count=MOST_VALUES + 1)
    if max(strings, sum(bare.count(sign) for sign in ",=["), bare.count(".")) > MOST_VALUES:
        raise InputError(f"There can be at most {MOST_VALUES:,} values.")
    if _LONG_KEY.search(bare):
        raise InputError(f"A name can have at most {MOST_KEY_PARTS} dotted parts.")
    if _LONG_NUMBER.search(bare):
        raise InputError(_TOO_LONG)
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    check_value(document)
    return document


def check_value(value: Any, depth: int = 0) -> None:
    """Refuse what could not even be quoted in a message."""
    if isinstance(value, int) and abs(value) >= 10**MOST_DIGITS:
        raise InputError(_TOO_LONG)
    if isinstance(value, dict | list | tuple):
        if depth > MOST_DEPTH:
            raise InputError(_TOO_DEEP)
        for item in value.values() if isinstance(value, dict) else value:
            check_value(item, depth + 1)
