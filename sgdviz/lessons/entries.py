"""Reading the single entries of a lesson file."""

from typing import Any

from sgdviz.data.latex import check_prose
from sgdviz.engine.scene import read_step
from sgdviz.errors import InputError

LONGEST_TEXT = 2000


def read_text(table: dict[str, Any], name: str, default: str = "") -> str:
    value = table.get(name, default)
    if not isinstance(value, str) or len(value) > LONGEST_TEXT:
        raise InputError(f"{name} must be text in quotes, of at most {LONGEST_TEXT:,} characters.")
    check_prose(value)
    return value.strip()


def read_list(table: dict[str, Any], name: str, most: int = 1000) -> list[Any]:
    value = table.get(name, [])
    if not isinstance(value, list):
        raise InputError(f"{name} must be a list.")
    if len(value) > most:
        raise InputError(f"{name} can have at most {most:,} entries, not {len(value):,}.")
    return value


def read_switch(table: dict[str, Any], name: str) -> bool | None:
    value = table.get(name)
    if value is not None and not isinstance(value, bool):
        raise InputError(f"{name} must be true or false.")
    return value


def read_number(table: dict[str, Any], name: str, low: float, high: float) -> float | None:
    value = table.get(name)
    if value is None:
        return None
    if type(value) not in (int, float) or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}.")
    return float(value)


def read_optional_step(table: dict[str, Any], name: str) -> int | None:
    return read_step(table[name], name) if name in table else None
