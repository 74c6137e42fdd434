"""What the three pictures of the equation share: the start, θ*, and each method's colour."""

from collections.abc import Callable

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.topics.roots.equation_grid import EquationGrid
from sgdviz.topics.roots.experiment import Picture
from sgdviz.topics.roots.settings import RootsSettings
from sgdviz.ui.plane import WeightPlot

BATCH, ONLINE = "second", "measured"  # each method's colour
MOST_DOTS = 1000  # in each cloud

RootsFrame = Frame[RootsSettings, Picture]
Move = Callable[[tuple[float, ...]], None]


def tame(values: Array) -> Array:
    return np.clip(np.where(np.isfinite(values), values, np.nan), -1e100, 1e100)


class EquationPlot(WeightPlot):
    """A plot with a draggable start, whose backdrop is drawn only when it changes."""

    def add_marks(self, moved: Callable[[float, float], None]) -> None:
        self.root = self.points("truth", symbol="+", size=1.2)
        self.root_name = self.text("truth", anchor=(-0.25, 1.2), boxed=True)
        self.start_name = self.text(anchor=(-0.12, 1.2), boxed=True)
        self.start = self.handle("ink", moved)
        self._handles = (self.start,)
        self._backdrop: tuple[EquationGrid | None, object] = (None, None)

    def place_marks(self, start: Array, root: Array, aside: float = 0.0) -> None:
        self.start.set(*start)
        self.start_name.show(start[0], start[1], "start (drag)")
        self.root.set(*root)
        self.root_name.show(root[0] + aside, root[1] + aside, "θ*")

    def needs_backdrop(self, scenery: EquationGrid | None, key: object = None) -> bool:
        """While the start is being dragged, the backdrop and the axes stay as they are."""
        drawn, drawn_key = self._backdrop
        if self.dragging() or (scenery is not None and scenery is drawn and key == drawn_key):
            return False
        self._backdrop = (scenery, key)
        return True
