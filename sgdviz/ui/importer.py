"""The dialog that previews a file or pasted cells, and imports them into a tab."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from sgdviz.data.cells import text
from sgdviz.errors import InputError
from sgdviz.problems.imported import ImportSettings, SeriesSettings, SurveySettings
from sgdviz.problems.preview import WORKBOOKS, Preview, Previewer
from sgdviz.problems.survey import Survey
from sgdviz.ui.line_chooser import LineChooser
from sgdviz.ui.previews import PointsPreview, TablePreview
from sgdviz.ui.reading_dialog import Deliver, ReadingDialog, open_import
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
LONGEST_MESSAGE = 600

_FIELD_ORDER = ("sheet", "x", "y", "value", "threshold", "rich_word", "missing", "decimal", "dates")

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
    def make_dialog(
        parent: QWidget, theme: Theme, chosen: Path | str, deliver: Deliver
    ) -> ImportDialog:
        return ImportDialog(parent, theme, model, chosen, deliver, offer)

    kinds = f"Tables ({' '.join(f'*{suffix}' for suffix in TABLES)});;All files (*)"
    open_import(view, source, "Open your own data", kinds, make_dialog)


class ImportDialog(ReadingDialog):
    """The choices above, the file's lines on the left, and what they give on the right."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        model: type[ImportSettings],
        source: Path | str,
        deliver: Deliver,
        offer: Offer | None = None,
    ) -> None:
        super().__init__(parent, theme, source, deliver)
        self._make_offer = offer
        self._offered: dict[str, Any] = {}
        self.model = model
        self.preview = Preview()
        self.choices: dict[str, str] = {}
        self._previewer = Previewer(model, source)
        self._build("value" in model.ROLES)
        self._show(self.preview)
        self._try()

    def _build_form(self, survey: bool) -> QGridLayout:
        theme = self.theme
        specs = self.model.specs()
        menus = ["sheet", *self.model.ROLES, "decimal", "dates"]
        boxes = ["missing"]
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
        self._fields: dict[str, tuple[QWidget, QWidget]] = {}
        form = self._form = QGridLayout()
        form.setHorizontalSpacing(theme.px(0.7))
        form.setVerticalSpacing(theme.px(0.2))
        for place, name in enumerate(name for name in _FIELD_ORDER if name in fields):
            describe(fields[name], specs[name].label, specs[name].help)
            fields[name].setMaximumWidth(theme.px(8.5 if name in self.boxes else 11.5))
            fields[name].setMinimumWidth(theme.px(8.5 if name in self.boxes else 7))
            self._fields[name] = (label(theme, specs[name].label, "muted", 0.92), fields[name])
            for line, widget in enumerate(self._fields[name]):
                form.addWidget(widget, line, place)
        form.setColumnStretch(len(fields), 1)
        return form

    def _build(self, survey: bool) -> None:
        theme = self.theme
        form = self._build_form(survey)
        self.lines = LineChooser(theme)
        self.lines.chosen.connect(self._take_lines)
        self.lines.chosen.connect(self._try)
        self.lines.box.textEdited.connect(self._take_lines)
        self.lines.box.textEdited.connect(self._try_after_typing)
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
        pictures = row(self.lines, read, gap=theme.px(1))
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

    def _take_lines(self) -> None:
        """Other lines may have other columns, and are lines of the sheet that is shown."""
        self._forget(*self.model.ROLES, "threshold", "rich_word")
        self.choices["lines"] = self.lines.box.text().strip()
        if self.preview.sheet:
            self.choices["sheet"] = self.preview.sheet

    def _picked(self, name: str, index: int) -> None:
        if name == "sheet":
            self._forget(*self.model.ROLES, "lines")
            self.lines.box.clear()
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
        self.choices[name] = typed.strip()
        self._try_after_typing()

    def _make_job(self) -> Callable[[], Preview]:
        return partial(self._previewer, dict(self.choices))

    def _show_failure(self, error: InputError) -> None:
        self._show(Preview(error=error))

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
        self.lines.display(preview)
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

    def _changes(self) -> dict[str, Any]:
        if self.preview.changes and self.suggestion.isChecked():
            return self.preview.changes | self._offered
        return self.preview.changes
