"""What a hidden layer does to the plane: the points and a grid, as two of its units see them."""

import numpy as np

from sgdviz.engine.report import subscript, superscript
from sgdviz.maths.arrays import Array
from sgdviz.topics.minerals.hidden_plane import HiddenPlane, grid_lines
from sgdviz.topics.minerals.view.map_colours import RAMP, ColourGrid, show_grid
from sgdviz.topics.minerals.view.map_plot import Boundary, MineralsFrame
from sgdviz.topics.minerals.view.sample_markers import SampleMarkers
from sgdviz.ui.geometry import joined
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

_RANGES = {"tanh": (-1.06, 1.06), "sigmoid": (-0.03, 1.03)}


class HiddenPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "As the hidden layer sees it", aspect="box")
        self.field = ColourGrid(self.canvas, theme.ramp(*RAMP), True)
        self.grid = self.curve("muted", "the map's grid", "thin", opacity=0.7)
        self.markers = SampleMarkers(self, in_legend=False)
        self.contour = Boundary(self.canvas, "ink")
        self.note = self.text(anchor=(0.5, 0.5))

    def draw(self, frame: MineralsFrame) -> None:
        plane = frame.picture.hidden_plane
        if plane is None:
            self._draw_nothing(frame)
            return
        self.note.clear()
        land = frame.picture.land
        layer = f"⁽{superscript(plane.layer)}⁾"
        self.set_labels(
            *(f"a{subscript(unit + 1)}{layer}, unit {unit + 1}" for unit in plane.units)
        )
        dots = frame.picture.dots
        inputs = frame.picture.dot_inputs
        by_place = inputs is None  # predictors do not move with the map's grid
        grid = plane.moved(grid_lines(land.box)) if by_place else np.empty((2, 0))
        moved = plane.moved(dots.places) if inputs is None else plane.outputs(inputs)
        square = _RANGES.get(plane.activation) or padded(grid, moved)
        self.frame(square, square)
        self.grid.set(*grid)
        self.markers.show(dots, moved)
        if plane.is_whole_layer:
            self.set_title(f"The map as layer {plane.layer} sees it")
            self._draw_answers(frame, plane, np.array(self.visible_range()))
            return
        # The later layers see other units too, so they have no one answer at a place here.
        width = frame.settings.plane_width()
        self.set_title(f"The map as 2 of layer {plane.layer}'s {width} units see it")
        self.field.clear()
        self.contour.label = "the map's contour"
        if by_place:
            self.contour.set(*plane.moved(np.array(joined(land.contour))))
        else:
            self.contour.clear()

    def _draw_answers(self, frame: MineralsFrame, plane: HiddenPlane, box: Array) -> None:
        prediction, lines = plane.answers(box)
        show_grid(self.field, prediction, box, frame.picture.land.shade_ends)
        self.contour.label = f"{frame.picture.land.level:.6g} contour"
        self.contour.set(*joined(lines))

    def _draw_nothing(self, frame: MineralsFrame) -> None:
        for series in (self.field, self.grid, self.markers, self.contour):
            series.clear()
        self.set_title("The map as a hidden layer sees it")
        self.set_labels("", "")
        self.frame((0, 1), (0, 1))
        s = frame.settings
        lack = f"Layer {s.plane_layer} has one unit" if s.hidden else "There is no hidden layer"
        self.note.show(0.5, 0.5, f"{lack},\nand a plane needs two units.")
