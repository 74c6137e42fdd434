"""What the window can be told to do. Each part of the app offers its own commands."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Section = Literal["File", "Edit", "Run", "Lesson", "Author", "Plots", "View", "Help", "Keys"]


@dataclass(frozen=True)
class MenuCommand:
    section: Section  # the menu that lists it; those in "Keys" are in no menu
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
