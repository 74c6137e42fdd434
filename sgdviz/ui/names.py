"""The names by which scenes and lessons know panels and series: the attributes that hold them."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from PySide6.QtCore import QObject

T = TypeVar("T")


def named_parts(holders: Iterable[object], kind: type[T]) -> dict[str, list[T]]:
    """Every part of that kind, under each of its names. The first holder to name a part wins.

    Members of a list `bands` are all `bands`, and also `bands_1`, `bands_2` and so on. Members of
    a dict add their key in the same way. A part's own `name`, if it has one, replaces all these.
    """
    named: dict[str, list[T]] = {}
    seen: set[int] = set()
    for holder in holders:
        for part, names in _held(holder, kind):
            if id(part) in seen:
                continue
            seen.add(id(part))
            own = getattr(part, "name", "")
            for name in [own] if own and isinstance(own, str) else names:
                named.setdefault(name.lower(), []).append(part)
    return named


def name_of(part: T, named: dict[str, list[T]]) -> str | None:
    """The name that it shares with the fewest others."""
    names = [name for name, parts in named.items() if part in parts]
    return min(names, key=lambda name: len(named[name]), default=None)


def _held(holder: object, kind: type[T], nested: bool = False) -> Iterator[tuple[T, list[str]]]:
    for name, value in vars(holder).items():
        if name.startswith("_"):
            continue
        if isinstance(value, kind):
            yield value, [name]
        elif isinstance(value, list | tuple | dict):
            members = value.items() if isinstance(value, dict) else enumerate(value, 1)
            for key, member in members:
                if isinstance(member, kind):
                    yield member, [name, f"{name}_{key}"] if isinstance(key, str | int) else [name]
        elif not nested and _is_group(value):
            yield from _held(value, kind, nested=True)


def _is_group(value: object) -> bool:
    """Whether it is a plain object in which a tab keeps some series together."""
    in_a_topic = type(value).__module__.startswith("sgdviz.topics.")
    return in_a_topic and hasattr(value, "__dict__") and not isinstance(value, QObject)
