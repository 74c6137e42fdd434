"""A user's own data as settings: a survey for the map, or a series for a fit.

A topic inherits `SurveySettings` or `SeriesSettings`, declares `data` itself, and names the values
of `data` that are not files:

    class MapSettings(SurveySettings):
        BUILT_IN = ("bay", "island")
        data: str = setting("bay", "Data", "A built-in map, or a file's path.")

`settings.survey()` or `settings.series()` then gives the arrays, or None for built-in data. The
file is read once, when `data` or a column is set, and the used columns stay in the `imported`
setting. So a scene opens, and its threshold can change, without the file. A topic with a `follow`
of its own must include `super().follow(changes)`.
"""

import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from sgdviz.data.cells import fold
from sgdviz.data.names import listed
from sgdviz.data.points import Points, extract, read_block
from sgdviz.data.roles import SERIES, SURVEY, Roles, propose, rival_notes, usable_columns
from sgdviz.data.sources import PASTED
from sgdviz.data.table import Table, read_table
from sgdviz.engine.settings import Settings, setting
from sgdviz.errors import InputError, unknown
from sgdviz.problems.survey import Series, Survey, classify, proposed_threshold


@lru_cache(maxsize=4)
def _points(block: str, survey: bool) -> Points:
    points = read_block(block, SURVEY if survey else SERIES)
    points.values.flags.writeable = False
    return points


@lru_cache(maxsize=4)
def _survey(block: str, threshold: float | None) -> Survey:
    return classify(_points(block, True), threshold)


@lru_cache(maxsize=4)
def _series(block: str) -> Series:
    return Series.of(_points(block, False))


def _column_setting(label: str, help: str) -> Any:
    rule = "Give its name or its number. If empty, it is proposed from the names."
    return setting("", label, f"{help} {rule}", control="none")


class ImportSettings(Settings):
    """What a survey and a series have in common."""

    BUILT_IN: ClassVar[tuple[str, ...]] = ("",)  # the values of `data` that are not files
    ROLES: ClassVar[Roles]

    x: str = _column_setting("x column", "The file's column for the horizontal axis.")
    y: str = _column_setting("y column", "The file's column for the vertical axis.")
    sheet: str = setting(
        "",
        "Sheet",
        "A workbook's sheet, by name or number. If empty, the first that holds a table.",
        control="none",
    )
    missing: str = setting(
        "",
        "Missing code",
        "A number or word that marks a gap in the file, such as -999, or `negative`. Rows "
        "with a suspected code are skipped and reported anyway, unless this is `none`.",
        control="none",
    )
    decimal: Literal["auto", "point", "comma"] = setting(
        "auto",
        "Decimal mark",
        "How to read a number such as 1,234 if the rest of the file does not tell.",
        control="none",
    )
    lines: tuple[int, ...] = setting(
        (),
        "Lines",
        "The first and the last line of the file, or row of the sheet, that hold the table, "
        "counted from 1. The first is the header if it has words. If empty, it is looked for.",
        low=1,
        high=10**9,
        control="none",
    )
    dates: Literal["auto", "day_first", "month_first", "none"] = setting(
        "auto",
        "Dates",
        "How to read 03/04/2021 if the other dates do not tell. `none` keeps a number such as "
        "20210403 as a number.",
        control="none",
    )
    imported: str = setting(
        "",
        "Imported points",
        "The used columns of the file, so that a scene opens without it.",
        control="none",
        bulk=True,
    )

    @classmethod
    def reading_defaults(cls) -> dict[str, Any]:
        """The settings that say how a file is read, each at its default."""
        names = [*cls.ROLES, "sheet", "missing", "decimal", "rich_word", "lines", "dates"]
        return {name: cls.model_fields[name].default for name in names if name in cls.model_fields}

    @classmethod
    def points_in(cls, table: Table, chosen: dict[str, int], options: dict[str, Any]) -> Points:
        rich = options.get("rich_word", "")
        dates = options.get("dates", "auto")
        points = extract(
            table, cls.ROLES, chosen, options["missing"], options["decimal"], rich, dates
        )
        return replace(
            points, notes=(*points.notes, *rival_notes(table, cls.ROLES, chosen, options))
        )

    @classmethod
    def holding(cls, table: Table, points: Points) -> dict[str, Any]:
        """The settings that carry these points."""
        return {**points.names, "sheet": table.sheet.name, "imported": points.block()}

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        defaults = self.reading_defaults()
        before = self.values()
        data = str(changes.get("data", before["data"])).strip()
        given: dict[str, Any] = {
            name: _as_text(changes[name]) for name in defaults if name in changes
        }
        if "lines" in changes:
            given["lines"] = read_lines(changes["lines"])
        if data.lower() in self.BUILT_IN:
            for name in given:
                if given[name] != defaults[name]:
                    raise InputError(f"{name} applies to a file. Set data to its path too.", name)
            if changes.get("imported"):
                raise InputError("Imported points need data to name their file.", "data")
            return self._forget() if self.imported else {}
        if changes.get("imported"):
            return {}
        moved = data != before["data"]
        if self.imported and not moved and all(given[name] == before[name] for name in given):
            return {}
        path = self._path(data, moved)
        kept = {name: before[name] for name in defaults}
        if moved and path.name != Path(before["data"]).name:
            kept |= {"lines": (), "dates": "auto"}  # in another file they would misread it
        if moved and self.imported:
            try:  # the same table in another place, or a newer version of it
                return self._read(path, kept | given)
            except InputError:
                kept = defaults
        return self._read(path, kept | given)

    def imported_points(self) -> Series | None:
        """The imported series or survey, if there is one."""
        return None

    def own_data(self) -> dict[str, Any]:
        if not self.imported:
            return {}
        return {name: getattr(self, name) for name in ("data", *self._forget())}

    def _forget(self) -> dict[str, Any]:
        return self.reading_defaults() | {"imported": ""}

    def _path(self, data: str, moved: bool) -> Path:
        path = Path(os.path.expanduser(data))  # noqa: PTH111 (Path's raises for an unknown ~user)
        if data == PASTED:
            raise InputError("Only the used columns of pasted text are kept. Paste it again.")
        if not (path.suffix or path.parent.name or os.path.lexists(path)):
            choices = [*filter(None, self.BUILT_IN), "a file's path"]
            raise InputError(str(unknown("data", data, choices)), "data")
        if self.imported and not moved and not os.path.lexists(path):
            raise InputError(f"Only the used columns are kept, and {path} is not there to read.")
        return path

    def _read(self, path: Path, options: dict[str, Any]) -> dict[str, Any]:
        table = read_table(path, options["sheet"], options["lines"])
        chosen, guessed = propose(table, self.ROLES, options)
        if guessed:
            taken = {at for role, at in chosen.items() if role not in guessed}
            usable = sorted({*usable_columns(table, self.ROLES[guessed[-1]])} - taken)
            if not usable:
                raise InputError(
                    f"{table.sheet.source} has no column of grades or labels. "
                    f"Its columns are {listed(table.names)}.",
                    guessed[0],
                )
            raise InputError(
                f"{table.sheet.source} does not say which column is {' and which '.join(guessed)}. "
                f"Set {' and '.join(guessed)} from: {listed([table.names[at] for at in usable])}.",
                guessed[0],
            )
        return options | self._carried(table, self.points_in(table, chosen, options), options)

    def _carried(self, table: Table, points: Points, options: dict[str, Any]) -> dict[str, Any]:
        """`holding`, to which a topic may add further columns that its options name."""
        return self.holding(table, points)


def read_lines(value: Any) -> tuple[int, ...]:
    """From a list, or from text such as 5-11. One number alone means from there to the end."""
    if isinstance(value, tuple | list):
        words = [str(item) for item in value]
    else:
        words = re.sub(r"(?<=\d)\s*(?:[-–:,]|to)|[\[\]]", " ", str(value)).split()
    if len(words) <= 2 and all(re.fullmatch("[1-9][0-9]{0,8}", word) for word in words):
        lines = tuple(int(word) for word in words)
        if lines == tuple(sorted(lines)):
            return lines
    raise InputError(
        f"lines must be the table's first and last line, such as [5, 11], not '{value!s:.40}'.",
        "lines",
    )


def _as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return "; ".join(map(str, value))
    return "" if value is None else str(value).strip()


class SeriesSettings(ImportSettings):
    """y against x, from a file."""

    ROLES = SERIES

    def series(self) -> Series | None:
        return _series(self.imported) if self.imported else None

    def imported_points(self) -> Series | None:
        return self.series()

    @model_validator(mode="after")
    def _check_series(self) -> Self:
        self.series()
        return self


class SurveySettings(ImportSettings):
    """A grade or a label at places on a map, from a file."""

    ROLES = SURVEY

    value: str = _column_setting("Value column", "The file's column of grades or labels.")
    threshold: float | None = setting(
        None,
        "Rich above",
        "A sample in a file is rich if its value is above this. If not given, it is near the "
        "median of the grades, or between the two labels.",
        when=lambda settings: bool(settings.imported) and settings.survey().graded,
    )
    rich_word: str = setting(
        "",
        "Word for rich",
        "Which of a column's two words means rich. If empty, a word such as rich, ore or yes, "
        "or else the rarer one.",
        control="none",
    )

    def survey(self) -> Survey | None:
        return _survey(self.imported, self.threshold) if self.imported else None

    def imported_points(self) -> Series | None:
        return self.survey()

    def _forget(self) -> dict[str, Any]:
        return super()._forget() | {"threshold": None}

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        """A new value column brings a threshold of its own, unless one is given."""
        following = super().follow(changes)
        block = str(changes.get("imported") or following.get("imported", ""))
        if block and "threshold" not in changes:
            points = _points(block, True)
            before = self.survey()
            if before is None or fold(before.names["value"]) != fold(points.names["value"]):
                following["threshold"] = proposed_threshold(points)
        return following

    @model_validator(mode="after")
    def _check_survey(self) -> Self:
        self.survey()
        return self
