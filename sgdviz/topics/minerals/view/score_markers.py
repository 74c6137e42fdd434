"""The samples of a survey with predictors, each in the colour of its own score."""

import numpy as np
from PySide6.QtGui import QBrush, QColor, QPen

from sgdviz.maths.arrays import Array
from sgdviz.topics.minerals.samples import Dots
from sgdviz.topics.minerals.view.sample_markers import CROWD
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Points

SCORE_RAMP = ("poor", "guide", "rich")
_SHADES = 7


class ScoreMarkers:
    """The shape is the true class, as on every map, and the colour is the network's answer."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.shapes = [self._key("is rich", "t1"), self._key("is poor", "o")]
        self.scores = {
            (rich, shade, crowded): self._markers(rich, shade, crowded)
            for shade in range(_SHADES)
            for rich in (True, False)
            for crowded in (False, True)
        }

    def _markers(self, rich: bool, shade: int, crowded: bool) -> Points:
        theme = self._plot.theme
        size = (0.72 if rich else 0.52) * (0.62 if crowded else 1)
        markers = self._plot.points("ink", "", "t1" if rich else "o", size)
        colour = theme.ramp(*SCORE_RAMP)[round(255 * shade / (_SHADES - 1))]
        markers.brush = QBrush(QColor(*colour.tolist()))
        markers.follows = self.shapes[0 if rich else 1]
        if not crowded:
            markers.pen = QPen(theme.colour("paper"), theme.stroke(0.7))
        return markers

    def _key(self, label: str, symbol: str) -> Points:
        """Only for the legend: its one point lies far outside any map."""
        return self._plot.points("muted", label, symbol, 0.65)

    def show(self, dots: Dots, shades: Array) -> None:
        """`shades` run from 0 for poor to 1 for rich."""
        box = np.array(self._plot.visible_range())
        in_view = ((box[:, :1] <= dots.places) & (dots.places <= box[:, 1:])).all(axis=0)
        many = in_view.sum() > CROWD
        nearest = np.clip(np.nan_to_num(shades) * _SHADES, 0, _SHADES - 1).astype(int)
        for (rich, shade, crowded), series in self.scores.items():
            if crowded == many:
                series.set(*dots.places[:, (dots.rich == rich) & (nearest == shade)])
            else:
                series.clear()
        for key in self.shapes:
            key.set(1e100, 1e100)

    def clear(self) -> None:
        for series in (*self.scores.values(), *self.shapes):
            series.clear()
