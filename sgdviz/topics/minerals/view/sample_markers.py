"""The samples on a map: rich and poor, held out, and added by hand."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.topics.minerals.samples import Dots
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Points

FEW = 40  # points
CROWD = 700
LARGE = 1.45  # times a marker's usual size
SMALL = 0.62
_TINY = 0.42


class SampleMarkers:
    """The less room each has, the smaller they are, so that the prediction shows through."""

    def __init__(self, plot: Plot, in_legend: bool = True) -> None:
        self._plot = plot
        self._in_legend = in_legend
        self._shown: tuple[Dots, Array] | None = None
        self._in_view = 0
        self._scale = 1.0
        self.dots = {
            (rich, held, scale): self._markers(rich, held, scale)
            for held in (False, True)
            for rich in (True, False)
            for scale in (LARGE, 1, SMALL, _TINY)
        }
        plot.canvas.laid_out.connect(self._follow_size)

    def _markers(self, rich: bool, held: bool, scale: float) -> Points:
        role = "rich" if rich else "poor"
        label = "held out" if held else role
        markers = self._plot.points(
            role,
            label if self._in_legend else "",
            "t1" if rich else "o",
            (0.68 if rich else 0.55) * scale * (0.9 if held else 1),
            hollow=held,
            opacity=0.65 if scale == _TINY else 1,
        )
        if held and scale < 1:
            markers.pen.setWidthF(scale * markers.pen.widthF())
        markers.name = label.replace(" ", "_")
        markers.pinnable = False
        return markers

    def _fitting_scale(self) -> float:
        if self._in_view <= FEW:
            return LARGE
        room = self._plot.canvas.pixels().prod() / self._plot.theme.em**2 / self._in_view
        if room > 1.7:  # square ems for each point
            return 1
        return SMALL if room > 0.6 else _TINY

    def _follow_size(self) -> None:
        if self._shown and self._fitting_scale() != self._scale:
            self._place(*self._shown)
            self._plot.canvas.flush()

    def show(self, dots: Dots, places: Array) -> None:
        box = np.array(self._plot.visible_range())
        surveyed = places[:, dots.drawn :]
        self._in_view = int(((box[:, :1] <= surveyed) & (surveyed <= box[:, 1:])).all(axis=0).sum())
        self._shown = dots, places
        self._place(dots, places)

    def clear(self) -> None:
        self._shown = None
        for series in self.dots.values():
            series.clear()

    def _place(self, dots: Dots, places: Array) -> None:
        self._scale = self._fitting_scale()
        scales = np.full(len(dots.rich), float(self._scale))
        scales[: dots.drawn] = max(self._scale, 1)
        for (rich, held, scale), series in self.dots.items():
            which = (dots.rich == rich) & (dots.held == held) & (scales == scale)
            series.set(*places[:, which])
