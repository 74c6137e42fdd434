"""What an import would give, worked out afresh for each choice that the user tries."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from sgdviz.data.cells import number
from sgdviz.data.points import Points
from sgdviz.data.roles import propose, usable_columns
from sgdviz.data.sources import PASTED, Lines, sheets, written_lines
from sgdviz.data.table import Table, read_table
from sgdviz.errors import InputError
from sgdviz.problems.imported import ImportSettings, read_lines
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
    text: Sequence[str] = ()  # every line of the sheet, as it is written
    used: frozenset[int] = frozenset()  # the lines that give a point

    def span(self) -> tuple[int, int]:
        """The first and the last line of the table, or else of the sheet."""
        if self.table is None or not self.table.rows:
            return 1, max(len(self.text), 1)
        return self.table.header_line or self.table.rows[0].line, self.table.rows[-1].line

    def mark(self, line: int) -> str:
        """What becomes of a line: header, used, skipped or left out. Nothing if it is not known."""
        if self.table is None or not self.text[line - 1].strip():
            return ""
        if line == self.table.header_line:
            return "header"
        if not self.table.rows or not self.table.rows[0].line <= line <= self.table.rows[-1].line:
            return "left out"
        if not self.used:
            return ""
        return "used" if line in self.used else "skipped"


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
            if preview.table is None:
                self._show_unread(preview, choices.get("sheet", ""))
        return preview

    def _fill(self, preview: Preview, options: dict[str, Any]) -> None:
        model = self.model
        threshold = options.pop("threshold", "").strip()
        options["lines"] = read_lines(options["lines"])
        table = preview.table = self._read(preview, options["sheet"], options["lines"])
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
        if points.rows is not None:
            preview.used = frozenset(table.rows[at].line for at in points.rows.tolist())
        data = PASTED if isinstance(self.source, str) else str(self.source.absolute())
        changes = options | held | {"data": data}
        if "value" in model.ROLES:
            preview.found = survey = classify(points, _threshold(threshold))
            changes["threshold"] = survey.threshold
        else:
            preview.found = Series.of(points)
        preview.changes = changes

    def _read(self, preview: Preview, name: str, lines: Lines) -> Table:
        if self._table is not None:
            asked, table = self._table
            if name not in (asked, table.sheet.name) or lines != table.sheet.lines:
                self._table = None
        if self._table is None:
            self._table = name, read_table(self.source, name, lines)
        _, table = self._table
        preview.sheets = table.sheet.siblings
        preview.sheet = table.sheet.name
        preview.text = table.sheet.text
        return table

    def _show_unread(self, preview: Preview, name: str) -> None:
        """The lines and the other sheets of a file with no table, so that one can be chosen."""
        with suppress(InputError):
            if isinstance(self.source, Path) and self.source.suffix.lower() in WORKBOOKS:
                for sheet in islice(sheets(self.source, name), 1):
                    preview.sheets = sheet.siblings
                    preview.sheet = sheet.name
                    preview.text = sheet.text
            else:
                preview.text = written_lines(self.source)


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
