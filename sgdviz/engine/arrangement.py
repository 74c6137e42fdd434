"""How a tab's plots are looked at: which are shown, their zoom, and what is hidden in them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from math import isfinite
from typing import Any

from sgdviz.errors import InputError, unknown

MOST_PANELS, MOST_NAMES = 4, 64


@dataclass(frozen=True)
class PlotOptions:
    """What the user has chosen for one plot. None leaves that choice to the tab."""

    x: tuple[float, float] | None = None  # the range, in the data's units
    y: tuple[float, float] | None = None
    log_x: bool | None = None
    log_y: bool | None = None
    hide: tuple[str, ...] = ()  # the names of series
    only: tuple[str, ...] | None = None  # hides every series that has a label and is not named here


@dataclass(frozen=True)
class Arrangement:
    """Panels and series go by the names that their view gives them."""

    panels: tuple[str, ...] = ()  # one is an enlarged panel; none is the tab's own layout
    plots: Mapping[str, PlotOptions] = field(default_factory=dict)


def read_names(value: Any, what: str, most: int = MOST_NAMES) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f"{what} must be a list of names in quotes.")
    if len(names) > most:
        raise InputError(f"{what} can have at most {most} names, not {len(names):,}.")
    return tuple(dict.fromkeys(name.strip().lower() for name in names))


def _read_range(value: Any, what: str) -> tuple[float, float]:
    pair = isinstance(value, list) and len(value) == 2
    if pair and all(type(end) in (int, float) and abs(end) < 1e300 for end in value):
        low, high = float(value[0]), float(value[1])
        if isfinite(high - low) and low < high:
            return low, high
    raise InputError(f"{what} must be two numbers, the lower first, such as [0, 1].")


def _read_options(table: Any, plot: str) -> PlotOptions:
    if not isinstance(table, dict):
        raise InputError(f"plots.{plot:.40} must be a table, such as {{ x = [0, 1] }}.")
    options: dict[str, Any] = {}
    for spelling, value in table.items():
        name = spelling.lower()
        what = f"plots.{plot:.40}.{name}"
        if name in ("x", "y"):
            options[name] = _read_range(value, what)
        elif name in ("hide", "only"):
            options[name] = read_names(value, what)
        elif name not in ("log_x", "log_y"):
            raise unknown("plot option", name, (option.name for option in fields(PlotOptions)))
        elif isinstance(value, bool):
            options[name] = value
        else:
            raise InputError(f"{what} must be true or false.")
    return PlotOptions(**options)


def read_plots(table: Any) -> dict[str, PlotOptions]:
    if not isinstance(table, dict) or len(table) > MOST_NAMES:
        raise InputError(f"plots must be a table of at most {MOST_NAMES} plots, each by its name.")
    return {name.lower(): _read_options(options, name) for name, options in table.items()}


def read_arrangement(table: Mapping[str, Any]) -> Arrangement:
    """From the `panels` and `plots` entries of a scene."""
    panels = read_names(table.get("panels", []), "panels", MOST_PANELS)
    return Arrangement(panels, read_plots(table.get("plots", {})))
