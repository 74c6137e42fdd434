"""What an import would give, worked out afresh for each choice that the user tries."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sgdviz.data.cells import number
from sgdviz.data.points import Points
from sgdviz.data.roles import propose, usable_columns
from sgdviz.data.sources import PASTED, Worksheet, sheets
from sgdviz.data.table import Table, read_table
from sgdviz.errors import InputError
from sgdviz.problems.imported import ImportSettings
from sgdviz.problems.survey import Series, classify

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


@dataclass
class Preview:
    """As much as could be worked out. There are `changes` only if there is no `error`."""

    sheets: tuple[str, ...] = ()
    sheet: str = ""
    table: Table | None = None
    usable: dict[str, list[int]] = field(default_factory=dict)  # the columns to offer each role
    chosen: dict[str, int] = field(default_factory=dict)
    guessed: list[str] = field(default_factory=list)
    words: tuple[str, ...] = ()  # for poor and rich, if the value is in words
    found: Series | None = None
    changes: dict[str, Any] = field(default_factory=dict)
    error: InputError | None = None


class Previewer:
    """Keeps the latest table and columns, so that a new threshold costs no second reading."""

    def __init__(self, model: type[ImportSettings], source: Path | str) -> None:
        self.model = model
        self.source = source
        self._table: tuple[str, Table] | None = None
        self._points: tuple[Any, Points, dict[str, Any]] | None = None

    def __call__(self, choices: Mapping[str, str]) -> Preview:
        """`choices` are settings as typed. Any that is left out is proposed."""
        preview = Preview()
        try:
            self._fill(preview, self.model.reading_defaults() | dict(choices))
        except InputError as error:
            preview.error = error
        return preview

    def _fill(self, preview: Preview, options: dict[str, Any]) -> None:
        model = self.model
        threshold = options.pop("threshold", "").strip()
        table = preview.table = self._read(preview, options["sheet"])
        preview.usable = {name: usable_columns(table, role) for name, role in model.ROLES.items()}
        preview.chosen, preview.guessed = propose(table, model.ROLES, options)
        key = (
            table,
            preview.chosen,
            [options[name] for name in options if name not in model.ROLES],
        )
        if self._points is None or self._points[0] != key:
            points = model.points_in(table, preview.chosen, options)
            self._points = key, points, model.holding(table, points)
        _, points, held = self._points
        preview.words = points.words
        data = PASTED if isinstance(self.source, str) else str(self.source.absolute())
        changes = options | held | {"data": data}
        if "value" in model.ROLES:
            preview.found = survey = classify(points, _threshold(threshold))
            changes["threshold"] = survey.threshold
        else:
            preview.found = Series.of(points)
        preview.changes = changes

    def _read(self, preview: Preview, name: str) -> Table:
        def offer(sheet: Worksheet) -> None:
            preview.sheets = sheet.siblings
            preview.sheet = sheet.name

        if self._table is None or name not in (self._table[0], self._table[1].sheet.name):
            try:
                self._table = name, read_table(self.source, name)
            except InputError:
                if isinstance(self.source, Path) and self.source.suffix.lower() in WORKBOOKS:
                    for sheet in sheets(self.source, name):  # so that another can be chosen
                        offer(sheet)
                        break
                raise
        offer(self._table[1].sheet)
        return self._table[1]


def _threshold(typed: str) -> float | None:
    if not typed:
        return None
    found = number(typed)
    if found is None or found.bound:
        raise InputError(f"The threshold must be a number, not '{typed:.30}'.", "threshold")
    if "," in typed and None not in found[:2] and found.point != found.comma:
        raise InputError(
            f"A threshold of {typed} is ambiguous. Type {found.point:g} or {found.comma:g}.",
            "threshold",
        )
    return found.value()
