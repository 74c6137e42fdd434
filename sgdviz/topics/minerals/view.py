"""The mineral map's pictures."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from sgdviz.data.images import FORMATS
from sgdviz.maths.maps import MAPS
from sgdviz.topics.minerals.charts import Confusions, Costs, Floor, Restarts
from sgdviz.topics.minerals.diagram import Diagram
from sgdviz.topics.minerals.fields import DATA, NETWORK, RESTARTS
from sgdviz.topics.minerals.map_plot import MapPlot, MineralsFrame
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.ui.importer import import_survey
from sgdviz.ui.panel import Panel
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View
from sgdviz.ui.widgets import Button, label, row


class Switch(QWidget):
    """A row of buttons, one for each choice of a setting."""

    def __init__(self, theme: Theme, name: str, edit: Callable[..., None]) -> None:
        super().__init__()
        spec = MineralsSettings.specs()[name]
        self.buttons = {
            value: Button(text, lambda value=value: edit(**{name: value}), spec.help)  # type: ignore[misc]
            for text, value in spec.choices.items()
        }
        for button in self.buttons.values():
            button.setCheckable(True)
        self.setLayout(row(*self.buttons.values(), gap=theme.px(0.2)))
        self.setStyleSheet(
            f"QPushButton {{ border: none; border-radius: 5px; background: transparent; "
            f"padding: {theme.px(0.2)}px {theme.px(0.5)}px; min-height: 0; "
            f"color: {theme.hex('muted')}; font-size: {theme.px(0.92)}px; }}"
            f"QPushButton:hover, QPushButton:focus {{ background: {theme.hex('panel')}; }}"
            f"QPushButton:checked {{ background: {theme.tint('measured', 0.16)}; "
            f"color: {theme.hex('ink')}; }}"
        )

    def display(self, chosen: str, absent: Sequence[str]) -> None:
        for value, button in self.buttons.items():
            button.setChecked(value == chosen)
            button.setVisible(value not in absent)


class MineralsView(View):
    opens_data = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.map, self.diagram = MapPlot(theme, self.edit), Diagram(theme, self.edit)
        self.costs, self.confusions = Costs(theme), Confusions(theme)
        self.restarts, self.floor = Restarts(theme, self.edit), Floor(theme)
        self.tools, self.charts = (
            Switch(theme, "tool", self.edit),
            Switch(theme, "chart", self.edit),
        )
        caption = label(theme, "Click or drag:", "muted", 0.92)
        self.stack.addLayout(row(caption, self.tools, None, self.charts, gap=theme.px(0.4)))
        self._frame: MineralsFrame | None = None
        self.diagram.drawing.pointed.connect(self._pointed)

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

    @classmethod
    def takes(cls, source: Path | str | None) -> bool:
        pictures = (*FORMATS, "JPG", "TIF")
        return not (isinstance(source, Path) and source.suffix[1:].upper() in pictures)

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
