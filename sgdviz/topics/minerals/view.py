"""The mineral map's pictures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtGui import QResizeEvent

from sgdviz.maths.maps import MAPS
from sgdviz.topics.minerals.charts import Confusions, Costs, Floor, Restarts
from sgdviz.topics.minerals.diagram import Diagram
from sgdviz.topics.minerals.fields import DATA, NETWORK, RESTARTS
from sgdviz.topics.minerals.map_plot import MapPlot, MineralsFrame
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.ui.importer import import_survey
from sgdviz.ui.panel import Panel
from sgdviz.ui.strips import Switch
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View
from sgdviz.ui.widgets import label, row


class MineralsView(View):
    opens_data = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.map, self.diagram = MapPlot(theme, self.edit), Diagram(theme, self.edit)
        self.costs, self.confusions = Costs(theme), Confusions(theme)
        self.restarts, self.floor = Restarts(theme, self.edit), Floor(theme)
        self.tools, self.charts = self._switch("tool"), self._switch("chart")
        caption = label(theme, "Click or drag:", "muted", 0.92)
        self.stack.addLayout(row(caption, self.tools, None, self.charts, gap=theme.px(0.4)))
        self._frame: MineralsFrame | None = None
        self.diagram.drawing.pointed.connect(self._pointed)

    def _switch(self, name: str) -> Switch:
        spec = MineralsSettings.specs()[name]
        return Switch(self.theme, spec.choices, spec.help, lambda value: self.edit(**{name: value}))

    def buttons(self) -> Sequence[Action]:
        return (
            Action(
                "Open a file…",
                lambda: self.open_data(None),
                "Your own survey: CSV, a white-space table, GSLIB or a workbook.",
            ),
            Action(
                "Restore the points",
                lambda: self.edit(drawn=(), erased=()),
                "Removes the points that you drew, and brings back those that you erased.",
                DATA,
                lambda s: bool(s.drawn or s.erased),
            ),
            Action(
                "Forget weights set by hand",
                lambda: self.edit(weight_edits=()),
                "Otherwise a reset starts with them.",
                NETWORK,
                lambda s: bool(s.weight_edits),
            ),
            Action(
                "Train this one alone",
                lambda: self.edit(first_restart=lambda s: s.restarts()[s.selected - 1], runs=1),
                "Starts the inspected restart again, by itself.",
                RESTARTS,
                lambda s: s.runs > 1,
            ),
        )

    def open_data(self, source: Path | str | None) -> None:
        import_survey(self, source)

    def _lay_out(self, frame: MineralsFrame, stack: Sequence[Panel]) -> None:
        """The chart goes under the map, if the map's shape leaves room for it there."""
        s, land, em = frame.settings, frame.picture.land, self.theme.em
        widths = (5, 7) if len(s.hidden) > 3 else (8, 7)
        (left, right), (bottom, top) = land.box
        across = (self.width() - 3 * em) * widths[0] / sum(widths) - 5.5 * em
        needed = across * (top - bottom) / (land.ratio * (right - left)) + 8 * em
        spare = self.height() - 3.5 * em - needed
        if spare >= 11 * em and stack[0] is self.diagram:
            heights: dict[Panel, int] = {self.map: max(round(10 * needed / spare), 10)}
            self.arrange((self.map, stack[1]), self.diagram, widths=widths, heights=heights)
        else:
            if spare >= 4 * em and len(s.hidden) <= 2:
                widths = (3, 2)  # a larger map takes up the spare height
            tall = max((*s.hidden, len(s.inputs))) > 5
            self.arrange(self.map, stack, widths=widths, heights={self.diagram: 17 if tall else 13})

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._frame:
            self.draw(self._frame)

    def _pointed(self) -> None:
        if self._frame:
            self.map.draw(self._frame, self.diagram.drawing.unit)
            self.map.canvas.flush()

    def draw(self, frame: MineralsFrame) -> None:
        self._frame, s = frame, frame.settings
        absent = ["restarts"] * (s.runs == 1) + ["floor"] * (not s.measure_floor)
        chart = "cost" if s.chart in absent else s.chart
        self.charts.display(chart, absent)
        known = s.data in MAPS
        self.tools.display(
            s.tool if known or s.tool != "drill" else "rich", ["drill"] * (not known)
        )
        stack: tuple[Any, Any] = {
            "cost": (self.diagram, self.costs),
            "confusion": (self.diagram, self.confusions),
            "restarts": (self.diagram, self.restarts),
            "floor": (self.costs, self.floor),
        }[chart]
        self._lay_out(frame, stack)
        for panel in stack:
            panel.draw(frame)
        self.map.draw(frame, self.diagram.drawing.unit)


VIEW = MineralsView
