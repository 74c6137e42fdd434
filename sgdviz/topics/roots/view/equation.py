"""What the three pictures of the equation share: the start, θ*, and each method's colour."""

from collections.abc import Callable

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.topics.roots.equation_grid import EquationGrid, grid_to_cover
from sgdviz.topics.roots.experiment import Picture
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.ui.plane import WeightPlot
from sgdviz.ui.redraw import RedrawCache

BATCH, ONLINE = "second", "measured"  # each method's colour
MOST_DOTS = 1000  # in each cloud

RootsFrame = Frame[RootsSettings, Picture]
Move = Callable[[tuple[float, ...]], None]


def tame(values: Array) -> Array:
    return np.clip(np.where(np.isfinite(values), values, np.nan), -1e100, 1e100)


class EquationPlot(WeightPlot):
    """A plot with a draggable start, whose backdrop is drawn only when it changes."""

    gesture_hint = "Drag the hollow circle to move the start."

    def add_marks(self, moved: Callable[[float, float], None]) -> None:
        self.stable_roots = self.points("truth", "other stable root", "d", 0.9)
        self.unstable_roots = self.points("truth", "unstable root", "d", 0.7, hollow=True)
        self.root = self.points("truth", symbol="+", size=1.2)
        self.root_name = self.text("truth", anchor=(-0.25, 1.2), boxed=True)
        self.start_name = self.text(anchor=(-0.12, 1.2), boxed=True)
        self.start = self.handle("ink", moved)
        self.root.follows = self.root_name.follows = self.root  # not the curves of their colour
        self.start_name.follows = self.start
        self._handles = (self.start,)
        self._backdrop_cache = RedrawCache()

    def place_marks(self, start: Array, root: Array, aside: float = 0.0) -> None:
        self.start.set(*start)
        self.start_name.show(start[0], start[1], "start (drag)")
        self.root.set(*root)
        self.root_name.show(root[0] + aside, root[1] + aside, "θ*")

    def frame_round_root(self, picture: Picture) -> None:
        """While the start is being dragged, the axes stay as they are."""
        if self.dragging():
            return
        ranges = [(at - picture.radius, at + picture.radius) for at in picture.centre]
        self.frame(ranges[0], ranges[1] if len(ranges) == 2 else None)

    def grid_in_view(self, frame: RootsFrame) -> EquationGrid | None:
        picture = frame.picture
        if picture.scenery is None or self.dragging():
            return picture.scenery
        ranges = self.visible_range()[: len(picture.centre)]
        return grid_to_cover(picture.scenery, frame.settings, picture.centre, ranges)

    def needs_backdrop(self, scenery: EquationGrid | None, key: object = None) -> bool:
        """While the start is being dragged, the backdrop stays as it is."""
        return not self.dragging() and self._backdrop_cache.changed(scenery, key)
