"""The mineral map's pictures."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QResizeEvent

from sgdviz.maths.maps import MAPS
from sgdviz.topics.minerals.fields import DATA, NETWORK, RESTARTS
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.suggestion import suggest_start
from sgdviz.topics.minerals.survey_fields import SURVEY_FOLD, has_survey
from sgdviz.topics.minerals.view.barrier_plot import BarrierPlot
from sgdviz.topics.minerals.view.confusion_panel import ConfusionPanel
from sgdviz.topics.minerals.view.cost_plot import CostPlot
from sgdviz.topics.minerals.view.floor_plot import FloorPlot
from sgdviz.topics.minerals.view.hidden_plot import HiddenPlot
from sgdviz.topics.minerals.view.importance_plot import ImportancePlot
from sgdviz.topics.minerals.view.map_plot import MapPlot, MineralsFrame, tool_of
from sgdviz.topics.minerals.view.network_panel import NetworkPanel
from sgdviz.topics.minerals.view.predictor_dialog import PredictorDialog
from sgdviz.topics.minerals.view.race_plot import RacePlot
from sgdviz.topics.minerals.view.restarts_plot import RestartsPlot
from sgdviz.topics.minerals.view.roc_plot import RocPlot, SuccessPlot
from sgdviz.topics.minerals.view.surface_plot import SurfacePlot
from sgdviz.ui.dialogs import ask_path, dialog_parent
from sgdviz.ui.importer import TABLES, import_survey
from sgdviz.ui.panel import Panel
from sgdviz.ui.strips import Switch, gesture_remark
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View
from sgdviz.ui.widgets import row

# In ems: what the map's axes, title and legend take, and the least for a chart and for a layer.
MAP_SIDES = 5.5
MAP_ENDS = 6.5
CHART = 12
LAYER = 5.1
NETWORK_HEADER = 24  # its title and legend on one line

_Chart = (
    NetworkPanel
    | CostPlot
    | ConfusionPanel
    | RestartsPlot
    | FloorPlot
    | HiddenPlot
    | SurfacePlot
    | BarrierPlot
    | RacePlot
    | RocPlot
    | SuccessPlot
    | ImportancePlot
)


class MineralsView(View):
    opens_data = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.map = MapPlot(theme, self.edit)
        self.diagram = NetworkPanel(theme, self.edit)
        self.costs = CostPlot(theme)
        self.confusions = ConfusionPanel(theme)
        self.restarts = RestartsPlot(theme, self.edit)
        self.floor = FloorPlot(theme)
        self.hidden_plane = HiddenPlot(theme)
        self.surface = SurfacePlot(theme)
        self.barrier = BarrierPlot(theme)
        self.race = RacePlot(theme)
        self.roc = RocPlot(theme, self.edit)
        self.success = SuccessPlot(theme, self.edit)
        self.importance = ImportancePlot(theme)
        self.tools = self._switch("tool")
        self.charts = self._switch("chart")
        caption = gesture_remark(theme, "Click or drag:", wraps=False)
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
                "Choose predictors…",
                self._choose_predictors,
                "Train on any of the survey's columns, in place of the coordinates.",
                SURVEY_FOLD,
                has_survey,
            ),
            Action(
                "Score new sites…",
                self._open_new_sites,
                "A second file, with the same coordinates and predictors. Export has the scores.",
                SURVEY_FOLD,
                lambda s: bool(s.imported),
            ),
            Action(
                "Forget the new sites",
                lambda: self.edit(new_sites=""),
                "Takes them off the map.",
                SURVEY_FOLD,
                lambda s: bool(s.new_sites),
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
                "Inspect the next one",
                lambda: self.edit(selected=lambda s: s.selected % s.runs + 1),
                "The map, the drawing and the scores move on to the next restart.",
                RESTARTS,
                lambda s: s.runs > 1,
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
        import_survey(self, source, MineralsSettings, suggest_start)

    def _later_edit(self) -> Callable[..., None]:
        """For a dialog: the page may be rebuilt while it is open, so the view is found afresh."""
        window = self.window()

        def edit(**changes: object) -> None:
            for view in window.findChildren(MineralsView)[-1:]:
                view.edit(**changes)

        return edit

    def _choose_predictors(self) -> None:
        assert self._frame is not None
        s = self._frame.settings
        edit = self._later_edit()
        PredictorDialog(
            dialog_parent(self.window()),
            self.theme,
            s.possible_predictors(),
            s.predictor_names(),
            lambda names: edit(predictors=names),
        ).open()

    def _open_new_sites(self) -> None:
        edit = self._later_edit()
        kinds = f"Tables ({' '.join(f'*{suffix}' for suffix in TABLES)});;All files (*)"
        ask_path(
            self.window(),
            "Score new sites",
            kinds,
            lambda path: edit(new_sites=str(path.absolute())),
        )

    def _lay_out(self, frame: MineralsFrame, stack: Sequence[Panel]) -> None:
        """Leave no hole beside the map, whose shape is fixed. Lengths here are in ems."""
        s = frame.settings
        land = frame.picture.land
        em = self.theme.em
        width, height = max(self.width() / em - 3, 2), max(self.height() / em - 3.5, 2 * CHART)
        (left, right), (bottom, top) = land.box
        tallness = (top - bottom) / (land.ratio * (right - left))
        deep = len(s.hidden) > 3
        tall = max((*s.hidden, len(s.input_labels()))) > 5
        usual = width * (5 / 12 if deep else 8 / 15)  # of the map's column
        spare = height - MAP_ENDS - max(usual - MAP_SIDES, 0) * tallness

        def shares(part: float, whole: float) -> tuple[int, int]:
            return round(100 * part / whole), 100 - round(100 * part / whole)

        heights: dict[Panel, int]
        if spare < (6 if deep else 9):  # too little for the chart, so the map grows into it
            filling = (height - MAP_ENDS) / tallness + MAP_SIDES
            across = max(
                min(filling, width - max(LAYER * (len(s.hidden) + 2), NETWORK_HEADER)), usual
            )
            heights = {self.diagram: 17 if tall else 13}
            self.arrange(self.map, stack, widths=shares(across, width), heights=heights)
            return
        below, above = shares(min(max(spare, CHART), height / 2), height)
        if deep or tall or spare > height / 2:  # the network needs the whole height
            heights = {self.map: above, stack[1]: below}
            widths = shares(usual, width)
            self.arrange((self.map, stack[1]), stack[0], widths=widths, heights=heights)
        else:
            heights = dict(zip((self.map, stack[0]), shares(usual, width), strict=True))
            top_row = (self.map, stack[0])
            self.arrange(top_row, stack[1], widths=(above, below), heights=heights, rows=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.redraw()

    def _pointed(self) -> None:
        if self._frame:
            self.map.draw(self._frame, self.diagram.drawing.unit)
            self.map.canvas.flush()

    def draw(self, frame: MineralsFrame) -> None:
        self._frame = frame
        s = frame.settings
        absent = []
        if s.runs == 1:
            absent.append("restarts")
        if not s.measure_floor:
            absent.append("floor")
        if not has_survey(s) and s.chart != "roc":
            absent.append("roc")
        if not s.predictors:
            absent.append("importance")
        chart = "cost" if s.chart in absent else s.chart
        self.charts.display(chart, absent)
        unusable = [] if s.data in MAPS else ["drill"]
        if s.predictors:
            unusable += ["rich", "poor"]
        self.tools.display(tool_of(s), unusable)
        beside: tuple[_Chart, ...]
        if chart == "hidden":
            beside = (self.hidden_plane,)
            self.arrange(self.map, self.hidden_plane, widths=(1, 1))
        elif chart == "roc":
            beside = (self.roc, self.success)
            self.arrange(self.map, beside, widths=(8, 7))
        elif chart == "importance":
            beside = (self.importance,)
            self.arrange(self.map, self.importance, widths=(8, 7))
        elif chart == "surface":
            beside = (self.surface, self.barrier if s.runs > 1 else self.costs)
            self.arrange(self.surface, (self.map, beside[1]), widths=(7, 5), heights={self.map: 15})
        elif chart == "cost" and s.show_descent:
            beside = (self.race,)
            self.arrange(self.race, self.map, widths=(1, 1))
        else:
            beside = self._stack(chart)
            self._lay_out(frame, beside)
        for panel in beside:
            if self.needs_drawing(panel):
                panel.draw(frame)
        if self.needs_drawing(self.map):
            self.map.draw(frame, self.diagram.drawing.unit if self.diagram in beside else None)

    def _stack(self, chart: str) -> tuple[_Chart, _Chart]:
        if chart == "confusion":
            return self.diagram, self.confusions
        if chart == "restarts":
            return self.diagram, self.restarts
        if chart == "floor":
            return self.costs, self.floor
        return self.diagram, self.costs


VIEW = MineralsView
