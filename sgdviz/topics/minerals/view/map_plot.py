"""The map: the network's answer everywhere, the points, and the gestures that change them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from sgdviz.engine.report import number
from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.maths.maps import MAPS
from sgdviz.topics.minerals.fields import INPUTS
from sgdviz.topics.minerals.picture import Land, Picture
from sgdviz.topics.minerals.samples import Dots
from sgdviz.topics.minerals.settings import MineralsSettings
from sgdviz.topics.minerals.view.map_colours import ColourGrid, Shading
from sgdviz.ui.geometry import joined
from sgdviz.ui.overlays import Image
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Curve, Points
from sgdviz.ui.theme import Theme

MineralsFrame = Frame[MineralsSettings, Picture]
Place = tuple[float, float]
Unit = tuple[int, int]  # its layer, counted from 1, and its index there

RAMP = ("poor_area", "paper", "rich_area")
FEW, CROWD, LARGE, SMALL = 40, 700, 1.45, 0.62  # counts of dots, and their sizes beyond those
BRUSH, ERASER, PINPOINT = 0.035, 0.05, 1e-9  # of the map's longer side


class Boundary(Curve):
    """Stays in the legend when there is no boundary, so that the map does not jump."""

    def set(self, *data: Any) -> None:
        super().set(*data)
        self.filled = bool(data)


def tool_of(s: MineralsSettings) -> str:
    """There is no drilling where the truth is not known."""
    return "rich" if s.tool == "drill" and s.data not in MAPS else s.tool


def _lay(image: Image, grid: Array | None, box: Array, levels: Place = (0, 1)) -> None:
    if grid is None:
        image.clear()
        return
    x, y = box + np.diff(box) * [-0.5, 0.5] / (len(grid) - 1)
    image.show(grid, x, y, levels)


class MapPlot(Plot):
    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        super().__init__(theme, "Where to drill", aspect="box", takes_clicks=True)
        self._edit = edit
        self._frame: MineralsFrame | None = None
        self._stroke: list[Place] = []
        self.field = ColourGrid(self.canvas, theme.ramp(*RAMP), True)
        self.dots = {
            (rich, held, scale): self._dots(rich, held, scale)
            for held in (False, True)
            for rich in (True, False)
            for scale in (LARGE, 1, SMALL)
        }
        self.contour = Boundary(self.canvas, "ink", "0.5 contour")
        self.truth = self.curve("truth", "truth", "medium", "dot")
        self.fog = Shading(self, "guide", "unsampled", 0.75)
        self.disputed = Shading(self, "third", "disputed", 0.4)
        self.others = self.curve("ink", "", "thin", opacity=0.35)
        self.wrong = self.points("no", "wrong label", size=1.8, hollow=True)
        for depth, series in enumerate((self.fog, self.disputed, self.others, self.wrong), 1):
            series.depth = depth / 5  # last in the legend, but under the points
        self.sites = [
            self.points("yes", "most promising", "star", 1.9),
            self.points("ink", "most uncertain", "d", 1.4, hollow=True),
        ]
        self.wet = self.points("ink", size=0.7, opacity=0.5)  # a stroke that is not yet finished
        self.canvas.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.clicked.connect(self._clicked)
        self.dragged.connect(self._dragged)

    def _dots(self, rich: bool, held: bool, scale: float) -> Points:
        name = "rich" if rich else "poor"
        size = (0.68 if rich else 0.55) * scale * (0.9 if held else 1)
        label = "held out" if held else name
        return self.points(name, label, "t1" if rich else "o", size, hollow=held)

    def draw(self, frame: MineralsFrame, unit: Unit | None = None) -> None:
        """With `unit`, that unit's own map takes the place of the output's."""
        before = self._frame.picture if self._frame else None
        self._frame = frame
        s = frame.settings
        land = frame.picture.land
        dots = frame.picture.dots
        maps = frame.picture.wiring.maps
        self.frame(land.box[0], land.box[1], land.ratio)
        self.set_labels(*land.names[:2])
        if unit and unit[1] < len(maps.get(unit[0], ())):
            l, index = unit
            name = f"Input {INPUTS[s.inputs[index]]}" if l == 1 else f"Layer {l}, unit {index + 1}"
            self.set_title(name)
            _lay(self.field, maps[l][index], land.box, (0, 255))
        else:
            self.set_title("Where to drill" if s.task == "class" else "Predicted grade")
            _lay(self.field, land.shade, land.box)
        if dots.total > len(dots.rich) and s.show_held_out:
            self.set_title(f"{self.title} ({len(dots.rich):,} of {dots.total:,} points)")
        self.contour.label = f"{land.level:.6g} contour"
        self.contour.set(*joined(land.contour))
        _lay(self.disputed, land.disputed, land.box)
        self.others.set(*joined(land.others))
        for index, series in enumerate(self.sites):
            series.set(*land.sites[:, index : index + 1])
        if before is None or before.dots is not dots:
            self._draw_dots(dots)
        if before is None or before.land.truth is not land.truth:
            self.truth.set(*joined(land.truth))
        if before is None or before.land.remoteness is not land.remoteness:
            far = land.remoteness is not None and land.remoteness.max() > 1.15
            _lay(self.fog, land.remoteness if far else None, land.box, (0.9, 1.3))

    def _draw_dots(self, dots: Dots) -> None:
        scales = np.full(len(dots.rich), LARGE if dots.total - dots.drawn <= FEW else 1.0)
        if dots.total > (CROWD / 2 if self.theme.presenting else CROWD):
            scales[dots.drawn :] = SMALL
        for (rich, held, scale), series in self.dots.items():
            which = (dots.rich == rich) & (dots.held == held) & (scales == scale)
            series.set(*dots.places[:, which])
        self.wrong.set(*dots.places[:, dots.wrong])

    def reading(self, x: float, y: float) -> str:
        if self._frame is None or self._stroke:
            return ""
        land = self._frame.picture.land
        at = (np.array([x, y]) - land.box[:, 0]) / np.diff(land.box)[:, 0]
        column, row = (np.clip(at, 0, 1) * (len(land.prediction) - 1)).round().astype(int)
        value = land.prediction[row, column]
        if self._frame.settings.task == "grade":
            return f"{land.names[2]}: {number(value)}"
        return f"{value:.2f}: called {'rich' if value > land.level else 'poor'}"

    def _clicked(self, x: float, y: float, event: Any) -> None:
        if self._frame is None or event.double():
            return
        dots = self._frame.picture.dots
        tool = tool_of(self._frame.settings)
        pixels = _apart(self._frame.picture.land, dots.places, x, y) * self.canvas.pixels().max()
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
        if self._frame is None:
            return
        if event.isStart():
            self._stroke = [self.canvas.data_at(event.buttonDownScenePos())]
        while self._stroke:
            last = np.array(self._stroke[-1])
            gap = float(_apart(self._frame.picture.land, last, x, y))
            if gap < BRUSH:
                break
            self._stroke.append(tuple(last + ([x, y] - last) * BRUSH / gap))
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
            path = np.reshape(places, (-1, 2)).T
            self._edit(
                erased=lambda s: (*s.erased, *((*place, ERASER) for place in places)),
                drawn=lambda s: tuple(
                    p for p in s.drawn if (_apart(land, path, *p[:2]) > ERASER).all()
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


def _apart(land: Land, places: Array, x: float, y: float) -> Array:
    """The distances from places to one place, in units of the map's longer side."""
    side = (np.diff(land.box)[:, 0] * [land.ratio, 1]).max()
    return np.hypot((places[0] - x) * land.ratio, places[1] - y) / side


def _rounded(place: Place, land: Land) -> Place:
    """To a ten-thousandth of the map or so, which keeps a scene readable."""
    x, y = (4 - np.ceil(np.log10(np.diff(land.box)[:, 0]))).astype(int).tolist()
    return round(float(place[0]), x), round(float(place[1]), y)
