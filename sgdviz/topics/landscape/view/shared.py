"""What the landscape tab's panels have in common."""

from collections.abc import Callable

from sgdviz.engine.report import percent
from sgdviz.engine.run import Frame
from sgdviz.topics.landscape.picture import Moment, Picture
from sgdviz.topics.landscape.settings import METHODS, LandscapeSettings
from sgdviz.topics.landscape.terrain import letter

LandscapeFrame = Frame[LandscapeSettings, Picture]
Move = Callable[[tuple[float, ...]], None]  # takes the start's new place

MOST_DOTS = 1000
BASIN_ROLES = ("measured", "third", "fourth", "sixth", "fifth", "second")
DESCENT = "gradient descent"


def method_name(s: LandscapeSettings) -> str:
    name = next(label for label, value in METHODS.items() if value == s.optimizer)
    return name.lower() if s.optimizer in ("gd", "momentum") else name


def draws_descent(s: LandscapeSettings) -> bool:
    return s.show_descent or s.optimizer == "gd"


def minimum_name(now: Moment, index: int) -> str:
    if len(now.basins) == 1:
        return "minimum A"
    if not now.is_random or now.step == 0 or len(now.basins) > len(BASIN_ROLES):
        return letter(index)
    return f"{letter(index)}: {percent(now.basins[index].share, 0)} of runs"
