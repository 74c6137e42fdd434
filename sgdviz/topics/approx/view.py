"""The approximation tab's pictures."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from sgdviz.data.series import BUNDLED
from sgdviz.topics.approx import editing
from sgdviz.topics.approx.fit import ApproxFrame, Fit
from sgdviz.topics.approx.settings import PROMISE, SHOWS
from sgdviz.topics.approx.sides import Learning, Residual, Units, Widths
from sgdviz.topics.approx.tables import FLIP, Cell, Sheet, level_rows, weight_rows
from sgdviz.ui.importer import import_series
from sgdviz.ui.strips import Switch, footer, remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View


def note(frame: ApproxFrame) -> str:
    """Where the points come from, and what the mouse can do."""
    s, notes = frame.settings, []
    if series := s.series():
        notes = [f"{Path(s.data).name}: {len(series.x):,} points.", series.account()]
    elif s.data in BUNDLED:
        notes = [BUNDLED[s.data].credit]
    elif s.data == "drawn":
        notes = ["Drag across the plot to draw the target."]
    elif s.show == "weights" and s.method != "trained":
        notes = ["Click a number in either table to change it."]
    return " ".join(notes).strip()


class ApproxView(View):
    opens_data = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.fit = Fit(theme, self.edit)
        self.units, self.residual = Units(theme), Residual(theme)
        self.learning, self.widths = Learning(theme), Widths(theme)
        self.weights = Sheet(theme, "Weights", self._entered)
        self.levels = Sheet(theme, "Knots and levels", self._entered)
        self.note = remark(theme)
        self.switch = Switch(
            theme, SHOWS, "What stands beside the fit.", lambda show: self.edit(show=show)
        )
        self.stack.addLayout(footer(self.note, self.switch))
        self._frame: ApproxFrame | None = None

    def buttons(self) -> Sequence[Action]:
        return (
            Action(
                "Best levels for my knots",
                lambda: self.edit(levels=()),
                "The levels go back to least squares, and then follow the knots.",
                when=lambda s: s.method == "manual" and bool(s.levels),
            ),
            Action("Open a file…", lambda: self.open_data(None), "Fit two columns of a table."),
            Action(
                "Use the units needed",
                self._use_needed,
                "Sets the width to the one that stays inside the tube.",
                PROMISE,
                lambda s: s.tolerance > 0 and s.method in ("even", "optimal"),
            ),
        )

    def open_data(self, source: Path | str | None) -> None:
        import_series(self, source)

    def _use_needed(self) -> None:
        if self._frame and self._frame.picture.needed:
            self.edit(units=self._frame.picture.needed)

    def _entered(self, cell: Cell, text: str) -> None:
        if self._frame is None:
            return
        s, p = self._frame.settings, self._frame.picture
        if cell.name == FLIP:
            self.edit(**editing.flip(s, p, cell.index))
        else:
            self._edit_later(partial(editing.enter, s, p, cell.name, cell.index, text))

    def _edit_later(self, work_out: Callable[[], editing.Changes]) -> None:
        """The run works the changes out, so a bad entry is refused like any other bad setting."""
        changes, names = cache(work_out), ("knots", "levels", "gains")
        self.edit(**{name: lambda _, name=name: changes()[name] for name in names})

    def draw(self, frame: ApproxFrame) -> None:
        self._frame, s = frame, frame.settings
        if s.show == "weights":
            plots, tables = (self.fit, self.units), (self.weights, self.levels)
            self.arrange(plots, tables, widths=(4, 3), rows=True)
            self.weights.fill(*weight_rows(frame))
            self.levels.fill(*level_rows(frame))
        elif s.show == "error":
            self.arrange(self.widths, (self.fit, self.residual), widths=(6, 5))
        elif s.method == "trained":
            self.arrange(self.fit, (self.learning, self.units), widths=(3, 2))
        else:
            self.arrange(self.fit, (self.units, self.residual), widths=(3, 2))
        for plot in (self.fit, self.units, self.residual, self.learning, self.widths):
            if plot in self.panels:
                plot.draw(frame)
        self.note.setText(note(frame))
        self.switch.display(s.show)


VIEW = ApproxView
