"""The approximation tab's pictures."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from sgdviz.data.series import BUNDLED
from sgdviz.topics.approx import editing
from sgdviz.topics.approx.settings import PROMISE, SHOWS
from sgdviz.topics.approx.view.fit import Fit
from sgdviz.topics.approx.view.learning import Learning
from sgdviz.topics.approx.view.residual import Residual
from sgdviz.topics.approx.view.shared import ApproxFrame
from sgdviz.topics.approx.view.tables import FLIP, Cell, NumberTable, level_rows, weight_rows
from sgdviz.topics.approx.view.units import Units
from sgdviz.topics.approx.view.widths import Widths
from sgdviz.ui.importer import import_series
from sgdviz.ui.network_diagram import NetworkDiagram
from sgdviz.ui.network_diagram.lighting import LightingView
from sgdviz.ui.strips import Switch, footer, remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action


def note(frame: ApproxFrame) -> str:
    """Where the points come from, and what the mouse can do."""
    s = frame.settings
    if series := s.series():
        return f"{Path(s.data).name}: {len(series.x):,} points. {series.account()}".strip()
    if s.data in BUNDLED:
        return BUNDLED[s.data].credit
    if s.data == "drawn":
        return "Drag across the plot to draw the target."
    if s.show == "weights" and s.method != "trained":
        return "Click a number in either table to change it."
    return ""


class ApproxView(LightingView):
    opens_data = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.fit = Fit(theme, self.edit)
        self.units = Units(theme)
        self.residual = Residual(theme)
        self.learning = Learning(theme)
        self.widths = Widths(theme)
        self.network = NetworkDiagram(theme)
        self.weights = NumberTable(theme, "Weights", self._entered)
        self.levels = NumberTable(theme, "Knots and levels", self._entered)
        for panel in (self.network, self.weights, self.levels):
            panel.is_wide = True
        self.note = remark(theme)
        self.switch = Switch(
            theme, SHOWS, "What stands beside the fit.", lambda show: self.edit(show=show)
        )
        self.stack.addLayout(footer(self.note, self.switch))
        self._frame: ApproxFrame | None = None
        for plot in (self.fit, self.units, self.network):
            plot.pointed.connect(self._point_at)
        self.network.chosen.connect(self._keep_lit)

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
        changes = cache(work_out)
        self.edit(
            knots=lambda _: changes()["knots"],
            levels=lambda _: changes()["levels"],
            gains=lambda _: changes()["gains"],
        )

    def draw(self, frame: ApproxFrame) -> None:
        self._frame = frame
        s = frame.settings
        if s.show == "weights":
            plots = (self.fit, self.units)
            tables = (self.weights, self.levels)
            self.arrange(plots, tables, widths=(4, 3), rows=True)
            self.weights.fill(*weight_rows(frame))
            self.levels.fill(*level_rows(frame))
        elif s.show == "network":
            self.arrange(
                self.network, (self.fit, self.units), widths=(5, 6), heights={self.fit: 13}
            )
        elif s.show == "error":
            self.arrange(self.widths, (self.fit, self.residual), widths=(6, 5))
        elif s.method == "trained":
            self.arrange(self.fit, (self.learning, self.units), widths=(3, 2))
        else:
            self.arrange(self.fit, (self.units, self.residual), widths=(3, 2))
        lit = self._pointed_unit or s.lit_unit
        if lit > frame.picture.added:
            lit = 0
        if self.fit in self.panels:
            self.fit.is_short = s.show in ("weights", "network") and len(self.shown_panels) > 1
            self.fit.draw(frame, lit, own_curve=s.units > 1 and self.units not in self.shown_panels)
        if self.units in self.panels:
            self.units.draw(frame, lit)
        if self.network in self.panels:
            self._draw_network(frame, lit)
        for plot in (self.residual, self.learning, self.widths):
            if plot in self.panels:
                plot.draw(frame)
        self.note.setText(note(frame))
        self.switch.display(s.show)

    def _draw_network(self, frame: ApproxFrame, lit: int) -> None:
        network = frame.picture.whole
        W = network.A[:, None], network.C[None]
        b = -network.B, np.array([network.C0])
        self.network.set_title("The network of run 1" if frame.picture.history else "The network")
        self.network.show_network(W, b, network.activation, lit, frame.picture.added)


VIEW = ApproxView
