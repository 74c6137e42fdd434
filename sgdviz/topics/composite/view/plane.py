"""With two weights: both methods on the contours of the true cost."""

from collections.abc import Callable

import numpy as np

from sgdviz.topics.composite.view.styles import STYLES, CompositeFrame
from sgdviz.ui.plane import WeightPlot
from sgdviz.ui.plot import padded
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme
from sgdviz.ui.zoomed_contours import contours_in_view

MOST_DOTS = 800

Move = Callable[[tuple[float, ...]], None]  # takes the start's new place


class WeightPlane(WeightPlot):
    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The runs on the true cost", "θ₁", "θ₂", aspect="expand")
        self.gesture_hint = "Drag the start."
        self.contours = self.curve("guide", weight="thin")
        self.paths = [self.curve(role, weight="medium") for role, _ in STYLES.values()]
        dot_size = 0.45 if theme.presenting else 0.33
        self.clouds = [
            self.points(role, name, symbol, dot_size, opacity=0.55)
            for name, (role, symbol) in STYLES.items()
        ]
        self.shift = self.curve("theory", weight="medium")
        self.rest = self.points("theory", "predicted", "x", 1.25)
        self.optimum = self.points("truth", symbol="+", size=1.3)
        self.optimum_name = self.text("truth", (1.5, 0.2), boxed=True)
        self.start_name = self.text(anchor=(0.5, -0.4), boxed=True)
        self.gone = self.text("third", (1, -1.0), boxed=True)
        self.start = self.handle("ink", lambda x, y: move((x, y)))
        self._handles = (self.start,)
        self.shift.pinnable = False
        self.gone.follows = self.clouds[1]
        self._frame_cache = RedrawCache()
        self._contours_cache = RedrawCache()
        self._tracked_rests = True
        self.canvas.laid_out.connect(self._mark_the_exit)

    def draw(self, frame: CompositeFrame) -> None:
        picture = frame.picture
        if self._frame_cache.changed(frame.settings, self.dragging()):
            self._place(frame)
        view = self.visible_range()
        if self._contours_cache.changed(view):
            self._draw_contours(frame)
        farthest = np.abs(np.array(view) - picture.optimum[:, None]).max()
        for i, name in enumerate(STYLES):
            path = picture.history[f"{name}_theta"]
            # What follows a runaway's exit is far out of sight, and need not be drawn again.
            near = np.flatnonzero(np.abs(path - picture.optimum).max(axis=1) < 2 * farthest)
            self.paths[i].set(*path[: near.max(initial=0) + 2].T)
            self.clouds[i].set(*picture.clouds[:, i, :MOST_DOTS])

    def _draw_contours(self, frame: CompositeFrame) -> None:
        picture = frame.picture
        assert picture.curvature is not None
        view = self.visible_range()
        height = view[1][1] - view[1][0]
        spacing = height * np.sqrt(picture.curvature.max()) / 7
        self.contours.set(*contours_in_view(picture.optimum, picture.curvature, spacing, view))

    def _place(self, frame: CompositeFrame) -> None:
        start = frame.settings.start
        optimum = frame.picture.optimum
        rest = frame.picture.rests[0]
        self._tracked_rests = rest is not None
        if not self.dragging():
            # Out to 1.35 θ*, or as many doublings of that as hold the prediction.
            beyond = 1.0 if rest is None else min(rest[0] / optimum[0], 40)
            far = optimum * 1.35 * 2 ** max(np.ceil(np.log2(beyond / 1.26)), 0)
            x, y = (padded(row, share=0.14) for row in np.column_stack([start, optimum, far]))
            self.frame(x, y)
        if rest is None:
            self.rest.clear()
            self.shift.clear()
        else:
            self.rest.set(*rest)
            self.shift.set(*np.column_stack([optimum, rest]))
        self.optimum.set(*optimum)
        self.optimum_name.show(optimum[0], optimum[1], "θ*")
        self.start.set(*start)
        self.start_name.show(start[0], start[1], "start (drag)")

    def _mark_the_exit(self) -> None:
        """Where the naive path leaves the plot depends on the plot's size on the screen."""
        path = np.reshape(self.paths[1].data, (2, -1)).T
        low, high = np.transpose(self.canvas.visible_range())
        inside = np.flatnonzero(((low < path) & (path < high)).all(axis=1))
        if len(inside) and inside[-1] < len(path) - 1:
            x, y = path[inside[-1]]
            self.gone.show(x, y, "naive\nruns away" if self._tracked_rests else "both\nrun away")
        else:
            self.gone.clear()
