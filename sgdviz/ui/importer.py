"""The dialog that previews a file or pasted cells, and imports them into a tab."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QVBoxLayout, QWidget

from sgdviz.data.cells import text
from sgdviz.data.sources import PASTED
from sgdviz.errors import InputError
from sgdviz.problems.imported import ImportSettings, SeriesSettings, SurveySettings, read_lines
from sgdviz.problems.preview import WORKBOOKS, Preview, Previewer
from sgdviz.problems.survey import Survey
from sgdviz.ui.dialogs import ask_path
from sgdviz.ui.previews import PointsPreview, TablePreview
from sgdviz.ui.raw_lines import RawLines
from sgdviz.ui.strips import Switch
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import View
from sgdviz.ui.widgets import Button, Check, Combo, column, describe, label, restyle, row

TABLES = (".csv", ".tsv", ".txt", ".dat", ".xyz", ".gslib", *WORKBOOKS)
DECIMALS = {"As in the file": "auto", "Point: 1,234.5": "point", "Comma: 1.234,5": "comma"}
DATES = {
    "As in the file": "auto",
    "Day first": "day_first",
    "Month first": "month_first",
    "Not dates": "none",
}
TYPING = 300  # milliseconds of quiet before a typed value is tried
LONGEST_MESSAGE = 600


# Given the survey: the words of a check box, and the settings to import with it while it is ticked.
Offer = Callable[[Survey], tuple[str, dict[str, Any]]]


def import_survey(
    view: View,
    source: Path | str | None,
    model: type[SurveySettings] = SurveySettings,
    offer: Offer | None = None,
) -> None:
    """For `View.open_data`, in a tab whose settings are `SurveySettings`."""
    _begin(view, model, source, offer)


def import_series(view: View, source: Path | str | None) -> None:
    """For `View.open_data`, in a tab whose settings are `SeriesSettings`."""
    _begin(view, SeriesSettings, source)


def _begin(
    view: View, model: type[ImportSettings], source: Path | str | None, offer: Offer | None = None
) -> None:
    window = view.window()
    kind = type(view)
    theme = view.theme

    def deliver(changes: dict[str, Any]) -> None:
        # The page is rebuilt if the window is resized meanwhile, so its view is found afresh.
        views = [window] if isinstance(window, kind) else window.findChildren(kind)
        if views:
            views[-1].edit(**changes)

    def preview(chosen: Path | str) -> None:
        ImportDialog(window, theme, model, chosen, deliver, offer).open()

    if source is not None:
        preview(source)
        return
    kinds = f"Tables ({' '.join(f'*{suffix}' for suffix in TABLES)});;All files (*)"
    ask_path(window, "Open your own data", kinds, preview)


class ImportDialog(QDialog):
    """Every choice is tried on a thread of its own. Nothing changes until Import is pressed."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        model: type[ImportSettings],
        source: Path | str,
        deliver: Callable[[dict[str, Any]], None],
        offer: Offer | None = None,
    ) -> None:
        super().__init__(parent)
        self._make_offer = offer
        self._offered: dict[str, Any] = {}
        self.theme = theme
        self.model = model
        self.deliver = deliver
        self.preview = Preview()
        self.choices: dict[str, str] = {}
        self._previewer = Previewer(model, source)
        self._reader = ThreadPoolExecutor(1, "sgdviz-reader")
        self._job: Future[Preview] | None = None
        self._stale = self._closed = self._importing = False
        self._poll = QTimer(self, interval=20)
        self._poll.timeout.connect(self._collect)
        self._typing = QTimer(self, singleShot=True, interval=TYPING)
        self._typing.timeout.connect(self._try)
        self.destroyed.connect(partial(_join, self._reader))
        self.setWindowTitle(f"Import {source.name if isinstance(source, Path) else PASTED}")
        self._build("value" in model.ROLES)
        self._show(self.preview)
        self._try()

    def _build(self, survey: bool) -> None:
        theme = self.theme
        specs = self.model.specs()
        menus = ["sheet", *self.model.ROLES, "decimal", "dates"]
        boxes = ["missing", "lines"]
        if survey:
            menus.append("rich_word")
            boxes.append("threshold")
        self.menus = {name: Combo(theme) for name in menus}
        self.boxes = {name: QLineEdit() for name in boxes}
        self.boxes["missing"].setPlaceholderText("as in −999")
        for name, menu in self.menus.items():
            menu.activated.connect(partial(self._picked, name))
        for name, box in self.boxes.items():
            box.setMaxLength(60)
            box.textEdited.connect(partial(self._typed, name))
        fields: dict[str, QWidget] = {**self.menus, **self.boxes}
        order = (
            "sheet",
            "x",
            "y",
            "value",
            "threshold",
            "rich_word",
            "missing",
            "decimal",
            "dates",
        )
        self._fields: dict[str, tuple[QWidget, QWidget]] = {}
        form = self._form = QGridLayout()
        form.setHorizontalSpacing(theme.px(0.7))
        form.setVerticalSpacing(theme.px(0.2))
        for place, name in enumerate(name for name in order if name in fields):
            describe(fields[name], specs[name].label, specs[name].help)
            fields[name].setMaximumWidth(theme.px(8.5 if name in self.boxes else 11.5))
            fields[name].setMinimumWidth(theme.px(8.5 if name in self.boxes else 7))
            self._fields[name] = (label(theme, specs[name].label, "muted", 0.92), fields[name])
            for line, widget in enumerate(self._fields[name]):
                form.addWidget(widget, line, place)
        form.setColumnStretch(len(fields), 1)
        self.table = TablePreview(theme)
        self.plot = PointsPreview(theme, survey)
        self.counts = label(theme, size=1.15, bold=True)
        self.message = label(theme)
        self.message.setWordWrap(True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.message.setMinimumHeight(theme.px(4))
        self.suggestion = Check(theme, "")
        self.suggestion.setChecked(True)
        self.confirm = Button("Import", self.accept, "Use these points in the tab.")
        self.cancel = Button("Cancel", self.reject, "Leave the tab as it is.")
        self.cancel.setAutoDefault(False)
        self.setFocus()  # not on Cancel, the only control that works at first, so Enter imports
        self.confirm.setDefault(True)
        read = column(self.table, self.plot, gap=theme.px(0.6))
        read.setStretch(0, 2)
        read.setStretch(1, 3)
        pictures = row(self._lines_part(), read, gap=theme.px(1))
        pictures.setStretch(0, 1)
        pictures.setStretch(1, 1)
        buttons = column(None, row(self.cancel, self.confirm))
        foot = row(column(self.counts, self.message, gap=theme.px(0.2)), buttons, gap=theme.px(1))
        foot.setStretch(0, 1)
        whole = column(gap=theme.px(0.8))
        for part, stretch in ((form, 0), (pictures, 1), (foot, 0)):
            whole.addLayout(part, stretch)
        whole.insertWidget(2, self.suggestion)
        whole.setContentsMargins(*[theme.px(1)] * 4)
        self.setLayout(whole)
        self.resize(theme.px(80), theme.px(47))

    def _lines_part(self) -> QVBoxLayout:
        theme = self.theme
        self.raw = RawLines(theme)
        self.raw.line_clicked.connect(self._line_clicked)
        self._clicks_set = "first"
        ends = {"first line": "first", "last line": "last"}
        self.ends = Switch(theme, ends, "Which end of the table a click sets.", self._choose_end)
        self.ends.display(self._clicks_set)
        self.automatic = Button("Find", self._find_table, "Look for the table again.")
        for button in (self.automatic, *self.ends.buttons.values()):
            button.setAutoDefault(False)
        box = self.boxes["lines"]
        box.setFixedWidth(theme.px(8))
        describe(box, "Lines", self.model.specs()["lines"].help)
        top = row(
            label(theme, "A click sets the", "muted", 0.92), self.ends, None, box, self.automatic
        )
        return column(top, self.raw, gap=theme.px(0.3))

    def _choose_end(self, end: str) -> None:
        self._clicks_set = end
        self.ends.display(end)

    def _line_clicked(self, line: int) -> None:
        """The first click sets where the table begins, and the next one where it ends."""
        first, last = self.preview.span()
        with suppress(InputError):
            chosen = read_lines(self.choices.get("lines", ""))
            first = chosen[0] if chosen else first
            last = chosen[1] if len(chosen) > 1 else last
        if self._clicks_set == "last" and line > first:
            last = line
            self._choose_end("first")
        else:
            first = line
            last = last if last > line else len(self.preview.text)
            self._choose_end("last")
        self.boxes["lines"].setText(f"{first}–{last}")
        self._set_lines(self.boxes["lines"].text())
        self._try()

    def _find_table(self) -> None:
        self.boxes["lines"].clear()
        self._choose_end("first")
        self._set_lines("")
        self._try()

    def _set_lines(self, lines: str) -> None:
        """Other lines may have other columns, and are lines of the sheet that is shown."""
        self._forget(*self.model.ROLES, "threshold", "rich_word")
        self.choices["lines"] = lines
        if self.preview.sheet:
            self.choices["sheet"] = self.preview.sheet

    @property
    def busy(self) -> bool:
        return self._job is not None or self._typing.isActive()

    def _picked(self, name: str, index: int) -> None:
        if name == "sheet":
            self._forget(*self.model.ROLES, "lines")
            self.boxes["lines"].clear()
        elif name in self.model.ROLES:  # the others stay, but for one that held this column
            names = self.preview.table.names if self.preview.table else ()
            held = {role: names[at] for role, at in self.preview.chosen.items()}
            picked = self.menus[name].itemData(index)
            for role in held:
                self.choices[role] = held[name] if held[role] == picked else held[role]
        if name in ("sheet", "value"):
            self._forget("threshold", "rich_word")
        self.choices[name] = self.menus[name].itemData(index)
        self._try()

    def _forget(self, *names: str) -> None:
        for name in names:
            self.choices.pop(name, None)

    def _typed(self, name: str, typed: str) -> None:
        if name == "lines":
            self._set_lines(typed.strip())
        else:
            self.choices[name] = typed.strip()
        self._typing.start()

    def _try(self) -> None:
        self._typing.stop()
        self._stale = self._job is not None
        if not self._stale:
            self._job = self._reader.submit(self._previewer, dict(self.choices))
            self._poll.start()
            self.setCursor(Qt.CursorShape.BusyCursor)

    def _collect(self) -> None:
        if self._job is None or not self._job.done():
            return
        job = self._job
        self._job = None
        self._poll.stop()
        self.unsetCursor()
        if self._closed:
            self._dispose()
        elif self._stale:
            self._try()
        else:
            self._show(_outcome(job))
            if self._importing:
                self.accept()

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        found = preview.found
        names = preview.table.names if preview.table else ()
        self._offer("sheet", [(name, name) for name in preview.sheets], preview.sheet)
        for role in self.model.ROLES:
            chosen = preview.chosen.get(role, -1)
            usable = sorted({*preview.usable.get(role, ()), chosen} - {-1})
            self._offer(
                role, [(names[at], names[at]) for at in usable], names[chosen] if usable else ""
            )
        self._offer("decimal", list(DECIMALS.items()), self.choices.get("decimal", "auto"))
        self._offer("dates", list(DATES.items()), self.choices.get("dates", "auto"))
        compact = found is not None and any("set dates" in note for note in found.notes)
        fault = preview.error.setting if preview.error else None
        hidden = {
            "sheet": len(preview.sheets) < 2,
            "threshold": bool(preview.words),
            "rich_word": not preview.words,
            "decimal": fault != "decimal" and "decimal" not in self.choices,
            "dates": fault != "dates" and "dates" not in self.choices and not compact,
        }
        for place, (name, widgets) in enumerate(self._fields.items()):
            for widget in widgets:
                widget.setVisible(not hidden.get(name))
            self._form.setColumnStretch(place, 0 if hidden.get(name) else 100)
            widgets[1].setEnabled(name == "sheet" or preview.table is not None)
        if preview.words:
            words = [(word, word) for word in sorted(preview.words)]
            self._offer("rich_word", words, preview.words[-1])
        if isinstance(found, Survey):
            self.boxes["threshold"].setPlaceholderText(text(found.threshold))
            if "threshold" not in self.choices:
                self.boxes["threshold"].setText(text(found.threshold))
        self.boxes["lines"].setPlaceholderText("{}–{}".format(*preview.span()))
        self.raw.display(preview)
        self.table.display(preview.table, preview.chosen)
        self.plot.display(found)
        self.confirm.setEnabled(found is not None)
        self._explain(preview)
        suggested = ""
        self._offered = {}
        if self._make_offer and isinstance(found, Survey):
            suggested, self._offered = self._make_offer(found)
        self.suggestion.setText(suggested.replace("&", "&&"))
        self.suggestion.setVisible(bool(suggested))
        describe(self.suggestion, suggested)

    def _offer(self, name: str, options: Sequence[tuple[str, str]], chosen: str) -> None:
        menu = self.menus[name]
        if [(menu.itemText(i), menu.itemData(i)) for i in range(menu.count())] != options:
            menu.clear()
            for shown, value in options:
                menu.addItem(shown, value)
        menu.setCurrentIndex(menu.findData(chosen))

    def _explain(self, preview: Preview) -> None:
        found = preview.found
        if found is None:
            headline = "This cannot be imported as it is" if preview.error else "Reading…"
            message = str(preview.error or "")
        else:
            headline = f"{len(found.x):,} points"
            if isinstance(found, Survey):
                headline += f": {found.rich.sum():,} rich and {(~found.rich).sum():,} poor"
            message = " ".join([found.columns_text(), found.account(), *found.notes])
            if preview.guessed:
                guessed = " and ".join(preview.guessed)
                message += f" Check the column for {guessed}, which is a guess."
        if preview.error:
            role = "no"
        elif found is not None and (found.skipped or preview.guessed):
            role = "caution"
        else:
            role = "muted"
        self.counts.setText(headline)
        too_long = len(message) > LONGEST_MESSAGE
        self.message.setText(f"{message[:LONGEST_MESSAGE]}…" if too_long else message)
        describe(self.message, "Report", message)
        restyle(self.message, self.theme, role, 1.0, False)

    def accept(self) -> None:
        """Import what the controls say now, which may have to be worked out first."""
        self._importing = self.busy
        if self._typing.isActive():
            self._try()
        if not self.busy and self.preview.changes:
            offered = self._offered if self.suggestion.isChecked() else {}
            self.deliver(self.preview.changes | offered)
            super().accept()

    def done(self, result: int) -> None:
        """Close at once. A reading in progress is left to finish, and then its thread is joined."""
        super().done(result)
        self._closed = True
        self._typing.stop()
        if self._job is None:
            self._dispose()

    def _dispose(self) -> None:
        _join(self._reader)
        self.deleteLater()


def _join(reader: ThreadPoolExecutor, *_: object) -> None:
    reader.shutdown(cancel_futures=True)


def _outcome(job: Future[Preview]) -> Preview:
    error = job.exception()
    if error is None:
        return job.result()
    logging.getLogger("sgdviz").error("Reading failed", exc_info=error)
    return Preview(error=InputError(f"Reading failed ({type(error).__name__}: {error})."))
