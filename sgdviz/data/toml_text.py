"""Reading TOML within limits, past which the parser would take seconds or gigabytes."""

import json
import os
import re
from contextlib import suppress
from typing import Any

from sgdviz.errors import InputError

MOST_VALUES = 500_000
MOST_POINTS = 2_100_000  # enough for 2,000 points, each drawn at a step of its own
MOST_KEY_PARTS = 16
MOST_DEPTH = 24  # of lists and tables inside one another
MOST_DIGITS = 308  # of a whole number: a float can hold no more

# `re` compiles these when they are first used, which keeps that work out of the launch.
# A closing quote is optional, so that a string that is never closed is scanned only once.
_STRING_OR_COMMENT = (
    r'(?s:"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+)"
)
_POINTS_OR_STRING = r"= (?P<points>\[\[[-+0-9.e, \[\]]{200,200000}+)(?=\n)|" + _STRING_OR_COMMENT
_LONG_KEY = rf"\.(?:[ \t]*+[\w-]++[ \t]*+\.){{{MOST_KEY_PARTS - 1}}}"
_LONG_NUMBER = r"(?<!\w)\w{1100}"  # longer than the largest float, written in binary
_FLAT_POINTS = r"\[(?:\[[^\[\]]{0,300}+\](?:, )?)++\]"
_TOO_DEEP = f"Lists and tables can be nested at most {MOST_DEPTH} deep."
_TOO_LONG = f"A number can have at most {MOST_DIGITS} digits."


def read_toml(text: str) -> dict[str, Any]:
    """Raises `InputError` past a limit, and any other `ValueError` for what is not TOML."""
    import tomllib

    text, lists = _lift_points(text)
    bare, strings = re.subn(_STRING_OR_COMMENT, "s", text, count=MOST_VALUES + 1)
    if max(strings, sum(bare.count(sign) for sign in ",=["), bare.count(".")) > MOST_VALUES:
        raise InputError(f"There can be at most {MOST_VALUES:,} values.")
    if re.search(_LONG_KEY, bare):
        raise InputError(f"A name can have at most {MOST_KEY_PARTS} dotted parts.")
    if re.search(_LONG_NUMBER, bare):
        raise InputError(_TOO_LONG)
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    check_value(document)
    return _put_back(document, lists) if lists else document


def _lift_points(text: str) -> tuple[str, dict[str, str]]:
    """Put a random word in place of each long line of points, which JSON reads far more quickly.

    Points that were drawn during a run are logged whole at each change, so there can be millions.
    """
    lists: dict[str, str] = {}

    def lift(match: re.Match[str]) -> str:
        if not match["points"]:
            return match.group()
        word = os.urandom(16).hex()
        lists[word] = match["points"]
        return f'= "{word}"'

    if "= [[" in text:
        text = re.sub(_POINTS_OR_STRING, lift, text, count=MOST_VALUES)
    if sum(max(line.count("["), line.count(",") // 3) for line in lists.values()) > MOST_POINTS:
        raise InputError(f"There can be at most {MOST_POINTS:,} points in all the changes.")
    return text, lists


def _put_back(value: Any, lists: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {name: _put_back(item, lists) for name, item in value.items()}
    if isinstance(value, list):
        return [_put_back(item, lists) for item in value]
    if not (isinstance(value, str) and value in lists):
        return value
    line = lists[value]
    if re.fullmatch(_FLAT_POINTS, line):
        with suppress(ValueError):  # TOML also allows such things as +1
            return json.loads(line)
    return read_toml(f"points={line}")["points"]


def check_value(value: Any, depth: int = 0) -> None:
    """Refuse what could not even be quoted in a message."""
    if isinstance(value, int) and abs(value) >= 10**MOST_DIGITS:
        raise InputError(_TOO_LONG)
    if isinstance(value, dict | list | tuple):
        if depth > MOST_DEPTH:
            raise InputError(_TOO_DEEP)
        for item in value.values() if isinstance(value, dict) else value:
            check_value(item, depth + 1)
