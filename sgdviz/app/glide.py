"""The values that a setting passes through as it glides to a new one."""

from collections.abc import Mapping
from typing import Any

from sgdviz.engine.settings import Settings


def _same_shape(old: Any, new: Any) -> bool:
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(_same_shape, old, new))
    return type(old) in (int, float) and type(new) in (int, float)


def _between(old: Any, new: Any, share: float, log: bool) -> Any:
    if isinstance(old, tuple):
        return tuple(_between(a, b, share, log) for a, b in zip(old, new, strict=True))
    if old == new:
        return old
    if log and old > 0 and new > 0:
        value = old * (new / old) ** share
    else:
        value = old + (new - old) * share
    return round(value) if type(old) is type(new) is int else float(f"{value:.3g}")


def gliding(before: Settings, after: Settings, names: Mapping[str, Any]) -> list[str]:
    """Those of the names that change by degrees: numbers, and lists that keep their length."""
    specs = after.specs()
    found = []
    for name in names:
        old, new = getattr(before, name), getattr(after, name)
        counts_things = isinstance(new, int) and specs[name].control in ("none", "menu")
        if old != new and _same_shape(old, new) and not counts_things:  # a seed, or a unit's index
            found.append(name)
    return found


def part_way(before: Settings, after: Settings, names: list[str], time: float) -> dict[str, Any]:
    """`time` runs from 0 to 1. The motion starts at once, and slows as it arrives."""
    share = 1 - (1 - time) ** 2
    specs = after.specs()
    return {
        name: _between(getattr(before, name), getattr(after, name), share, specs[name].log)
        for name in names
    }
