"""The map: the network's answer everywhere, the points, and the gestures that change them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from sgdviz.engine.report import number
from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.maths.maps import MAPS
from sgdviz.maths.network import Layers
from sgdviz.topics.minerals.hidden_plane import grid_lines
from sgdviz.topics.minerals.picture import Land, Picture, land_in
from sgdviz.topics.minerals.samples import Dots
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.view.map_colours import RAMP, ColourGrid, Shading, show_grid
from sgdviz.topics.minerals.view.sample_markers import CROWD, SampleMarkers
from sgdviz.topics.minerals.view.score_markers import SCORE_RAMP, ScoreMarkers
from sgdviz.ui.geometry import joined
from sgdviz.ui.plot import Plot
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.series import Curve
from sgdviz.ui.theme import Theme

MineralsFrame = Frame[MineralsSettings, Picture]
Place = tuple[float, float]
Unit = tuple[int, int]  # its layer, counted from 1, and its index there

BRUSH, ERASER, PINPOINT = 0.035, 0.05, 1e-9  # of the map's longer side


class Boundary(Curve):
    """Stays in the legend when there is no boundary, so that the map does not jump."""

    def set(self, *data: Any) -> None:
        super().set(*data)
        self.filled = bool(data)


def tool_of(s: MineralsSettings) -> str:
    """There is no drilling where the truth is not known, and a drawn point has no predictors."""
    if s.predictors and s.tool != "erase":
        return "look"
    return "rich" if s.tool == "drill" and s.data not in MAPS else s.tool


_MOST_BLOCKS = 2000
_MOST_DOTS_BESIDE_NAMES = 400  # with more, a name on the map would cover some
_HINTS = {
    "look": "Choose a tool under the map to add or remove points.",
    "rich": "Click or drag to add rich points, with the right button for poor ones.",
    "poor": "Click or drag to add poor points, with the right button for rich ones.",
    "drill": "Click or drag to drill, and add points with their true grade.",
    "erase": "Click or drag to remove points.",
}


class MapPlot(Plot):
    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        super().__init__(theme, "Where to drill", aspect="box", takes_clicks=True)
        self._edit = edit
        self._frame: MineralsFrame | None = None
        self._stroke: list[Place] = []
        self._dots_cache = RedrawCache()
        self._fog_cache = RedrawCache()
        self.field = ColourGrid(self.canvas, theme.ramp(*RAMP), True)
        self._bar = self.colour_bar(theme.ramp(*RAMP))
        self.grid = self.curve("muted", "", "thin", opacity=0.45)
        self._markers = SampleMarkers(self)
        self.dots = self._markers.dots
        self.score_markers = ScoreMarkers(self)
        self._score_bar = self.colour_bar(theme.ramp(*SCORE_RAMP))
        self.contour = Boundary(self.canvas, "ink", "0.5 contour")
        self.truth = self.curve("truth", "truth", "medium", "dot")
        self.edges = self.curve("sixth", "unit's edge", "medium", "dash")
        self.blocks = self.curve("second", "held-out blocks", "medium")
        self.fog = Shading(self, "guide", "unsampled", 0.75)
        self.disputed = Shading(self, "third", "disputed", 0.4)
        self.others = self.curve("ink", "", "thin", opacity=0.45)
        self.wrong = self.points("no", "wrong label", size=1.8, hollow=True)
        self.added = self.points("ink", "added", "s", 1.25, hollow=True)
        beneath = (self.fog, self.disputed, self.others, self.wrong, self.added)
        for depth, series in enumerate(beneath, 1):
            series.depth = depth / 6  # last in the legend, but under the points
        self.sites = [
            self.points("yes", "most promising", "star", 1.9),
            self.points("ink", "most uncertain", "d", 1.4, hollow=True),
        ]
        self.new_rich = self.points("rich", "new, called rich", "d", 0.95, hollow=True)
        self.new_poor = self.points("poor", "new, called poor", "s", 0.6, hollow=True)
        self.wet = self.points("ink", size=0.7, opacity=0.5)  # a stroke that is not yet finished
        for each in self.canvas.series:
            each.pinnable = each is self.contour
        self.canvas.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.clicked.connect(self._clicked)
        self.dragged.connect(self._dragged)

    def draw(self, frame: MineralsFrame, unit: Unit | None = None) -> None:
        """With `unit`, that unit's own map takes the place of the output's."""
        self._frame = frame
        s = frame.settings
        whole = frame.picture.land
        self.takes_clicks = self.takes_drags = self.takes_right_button = tool_of(s) != "look"
        self.gesture_hint = _HINTS[tool_of(s)]
        self.frame(whole.box[0], whole.box[1], whole.ratio)
        self.set_labels(*whole.names[:2])
        land, maps = self._land_in_view(frame)
        if unit and unit[1] < len(maps.get(unit[0], ())):
            l, index = unit
            title = f"Input {s.input_labels()[index]}" if l == 1 else f"Layer {l}, unit {index + 1}"
            show_grid(self.field, maps[l][index], land.box, (0, 255))
        else:
            title = _title(s, land)
            show_grid(self.field, land.shade, land.box)
        self._draw_colour_bar(s, land, unit)
        if s.predictors:
            title += ", interpolated"
        dots = frame.picture.dots
        if dots.total > len(dots.rich) and s.show_held_out:
            title += f" ({len(dots.rich):,} of {dots.total:,} points)"
        self.set_title(title)
        for curve in (self.contour, self.truth, self.blocks):
            curve.stays_in_legend = len(dots.rich) > _MOST_DOTS_BESIDE_NAMES
        self.contour.label = f"{land.level:.6g} contour"
        self.contour.set(*joined(land.contour))
        self.truth.set(*joined(land.truth))
        self.edges.set(*joined(list(land.edges)))
        show_grid(self.disputed, land.disputed, land.box)
        self.others.set(*joined(land.others))
        if frame.picture.hidden_plane and not s.predictors:
            self.grid.set(*grid_lines(whole.box))
        else:
            self.grid.clear()
        for index, series in enumerate(self.sites):
            series.set(*whole.sites[:, index : index + 1])
        shades = frame.picture.dot_shades
        if self._dots_cache.changed(dots, shades, s.data, self.visible_range()):
            self._draw_dots(s, dots, shades)
        self._draw_survey(frame.picture)
        if self._fog_cache.changed(whole.remoteness, whole.box):
            far = whole.remoteness is not None and whole.remoteness.max() > 1.15
            show_grid(self.fog, whole.remoteness if far else None, whole.box, (0.9, 1.3))

    def _land_in_view(self, frame: MineralsFrame) -> tuple[Land, Layers]:
        """Under a zoom, the part in view is worked out again, so that it stays sharp."""
        picture = frame.picture
        whole = picture.land.box
        box = np.clip(self.visible_range(), whole[:, :1], whole[:, 1:])
        shares = np.diff(box) / np.diff(whole)
        if picture.networks is None or shares.min() > 0.99 or shares.min() <= 0:
            return picture.land, picture.wiring.maps
        return land_in(picture.networks, frame.settings, box)

    def _draw_colour_bar(self, s: MineralsSettings, land: Land, unit: Unit | None) -> None:
        self._score_bar.clear()
        if s.predictors and not unit:
            self._bar.clear()
            self._score_bar.label = "predicted" if s.task == "grade" else "score"
            self._score_bar.show(*(land.shade_ends if s.task == "grade" else ("0", "1")))
        elif "field" in self.canvas.options.hide:
            self._bar.clear()
        elif unit:
            self._bar.show("low", "high")
        elif s.discretise:
            self._bar.show("poor", "rich")
        elif s.task == "grade":
            self._bar.show(*land.shade_ends)
        else:
            self._bar.show("f = 0", "1")

    def _draw_dots(self, s: MineralsSettings, dots: Dots, shades: Array | None) -> None:
        if shades is None:
            self._markers.show(dots, dots.places)
            self.score_markers.clear()
        else:
            self._markers.clear()
            self.score_markers.show(dots, shades)
        self.wrong.set(*dots.places[:, dots.wrong])
        self.added.set(*dots.places[:, : 0 if s.data == "blank" else dots.drawn])

    def _draw_survey(self, picture: Picture) -> None:
        if picture.networks:
            ground = picture.networks.ground
            square = ground.block_size * np.array(
                [[0, 1, 1, 0, 0, np.nan], [0, 0, 1, 1, 0, np.nan]]
            )
            corners = ground.held_blocks[:, :_MOST_BLOCKS]
            self.blocks.set(*(corners[:, :, None] + square[:, None]).reshape(2, -1))
        sites = picture.new_sites
        for series, answer in ((self.new_rich, 1), (self.new_poor, 0)):
            if sites is None:
                series.clear()
            else:
                which = sites["called_rich"] == answer
                series.set(sites["x"][which], sites["y"][which])

    def reading(self, x: float, y: float) -> str:
        if self._frame is None or self._frame.picture.networks is None or self._stroke:
            return ""
        land = self._frame.picture.land
        networks = self._frame.picture.networks
        z = networks.coding.read(networks.inspected, np.array([[x], [y]]))
        value = networks.coding.prediction(z).item()
        if self._frame.settings.task == "grade":
            words = f"{land.names[2]}: {number(value)}"
        else:
            words = f"f = {value:.2f}: called {'rich' if value > land.level else 'poor'}"
        return f"{words} (interpolated)" if networks.coding.field else words

    def _magnification(self, land: Land) -> float:
        return float((np.diff(land.box) / np.diff(self.visible_range())).max())

    def _clicked(self, x: float, y: float, event: Any) -> None:
        if self._frame is None or tool_of(self._frame.settings) == "look" or event.double():
            return
        dots = self._frame.picture.dots
        tool = tool_of(self._frame.settings)
        land = self._frame.picture.land
        side = self.canvas.pixels().max() * self._magnification(land)
        pixels = _apart(land, dots.places, x, y) * side
        if dots.total > CROWD and tool != "erase":
            pixels[dots.drawn :] = np.inf  # or no gap would be left to click in
        if tool != "drill" and pixels.min(initial=np.inf) <= self.theme.px(0.4):
            nearest = int(pixels.argmin())
            place = tuple(dots.places[:, nearest].tolist())
            if nearest < dots.drawn:
                self._edit(drawn=lambda s: tuple(p for p in s.drawn if p[:2] != place))
            else:
                self._edit(erased=lambda s: (*s.erased, (*place, PINPOINT)))
        elif tool != "erase":
            self._finish([(x, y)], event)

    def _dragged(self, x: float, y: float, event: Any) -> None:
        if self._frame is None or tool_of(self._frame.settings) == "look":
            return
        brush = BRUSH / self._magnification(self._frame.picture.land)
        if event.isStart():
            self._stroke = [self.canvas.data_at(event.buttonDownScenePos())]
        while self._stroke:
            last = np.array(self._stroke[-1])
            gap = float(_apart(self._frame.picture.land, last, x, y))
            if gap < brush:
                break
            self._stroke.append(tuple(last + ([x, y] - last) * brush / gap))
        self.wet.set(*np.reshape(self._stroke, (-1, 2)).T)
        if event.isFinish():
            stroke = self._stroke
            self._stroke = []
            self.wet.clear()
            self._finish(stroke, event)

    def _finish(self, stroke: list[Place], event: Any) -> None:
        """One stroke is one change, and so one step of undo."""
        assert self._frame is not None
        s = self._frame.settings
        land = self._frame.picture.land
        places = [_rounded(place, land) for place in stroke]
        if s.tool == "erase":
            radius = float(f"{ERASER / self._magnification(land):.3g}")
            path = np.reshape(places, (-1, 2)).T
            self._edit(
                erased=lambda s: (*s.erased, *((*place, radius) for place in places)),
                drawn=lambda s: tuple(
                    p for p in s.drawn if (_apart(land, path, *p[:2]) > radius).all()
                ),
            )
            return
        if tool_of(s) == "drill":
            grades = MAPS[s.data].grade(np.reshape(places, (-1, 2)).T).tolist()
        else:
            rich = (s.tool != "poor") != (event.button() == Qt.MouseButton.RightButton)
            grades = [land.typical[rich]] * len(places)
        added = [(*place, grade) for place, grade in zip(places, grades, strict=True)]
        self._edit(drawn=lambda s: (*s.drawn, *added))


def _title(s: MineralsSettings, land: Land) -> str:
    if s.task == "grade":
        return f"Predicted {land.names[2]}"
    return f"Where to drill: {land.subject}" if land.subject else "Where to drill"


def _apart(land: Land, places: Array, x: float, y: float) -> Array:
    """The distances from places to one place, in units of the map's longer side."""
    side = (np.diff(land.box)[:, 0] * [land.ratio, 1]).max()
    return np.hypot((places[0] - x) * land.ratio, places[1] - y) / side


def _rounded(place: Place, land: Land) -> Place:
    """To a ten-thousandth of the map or so, which keeps a scene readable."""
    x, y = (4 - np.ceil(np.log10(np.diff(land.box)[:, 0]))).astype(int).tolist()
    return round(float(place[0]), x), round(float(place[1]), y)
