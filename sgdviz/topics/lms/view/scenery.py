"""What the LMS tab's plots share: the room that the runs need, and drawing the theory once."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import BAND
from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.ui.plane import WeightPlot
from sgdviz.ui.redraw import RedrawCache


def theory_name(exact: bool) -> str:
    return "exact theory" if exact else "predicted"


def spread(frame: LmsFrame) -> float:
    """How far from θ* the settled cloud reaches, to the nearest quarter octave."""
    picture = frame.picture
    floor = picture.floor or 8 * (picture.small_step or 1e-4)
    reach = 3.3 * np.sqrt(floor / sum(frame.settings.eigenvalues))
    return float(2 ** (np.ceil(4 * np.log2(reach)) / 4))


def extent(frame: LmsFrame) -> Array:
    """Corners (points, 1 or 2) of the room that the start, θ* and the predicted bands need."""
    predicted, reach = frame.picture.predicted, spread(frame)
    start, targets = np.array(frame.settings.start[:2]), predicted.target[:, :2]
    mean, sd = targets + predicted.error_theory[:, :2], predicted.sd_theory[:, :2]
    # A band that once flew off, as after a spell past the limit, must not flatten all the rest.
    half = np.where(sd < 2 * max(reach, np.abs(targets - start).max()), BAND * sd, np.nan)
    return np.vstack([start, targets - reach, targets + reach, mean - half, mean + half])


class SceneryPlot(WeightPlot):
    """Draws what comes from the prediction only when that changes, and the runs every time."""

    _scenery_cache: RedrawCache | None = None

    def draw(self, frame: LmsFrame) -> None:
        self._scenery_cache = self._scenery_cache or RedrawCache()
        picture = frame.picture
        inputs = (frame.settings, frame.marks, frame.span, picture.course, picture.exact)
        manner = (self.dragging(), self.visible_range(), self.canvas.teaching)
        if self._scenery_cache.changed(inputs, manner):
            self.draw_scenery(frame)
        self.draw_runs(frame)

    def draw_scenery(self, frame: LmsFrame) -> None:
        raise NotImplementedError

    def draw_runs(self, frame: LmsFrame) -> None:
        raise NotImplementedError
