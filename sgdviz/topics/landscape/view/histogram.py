"""With one weight: the histogram of the runs, under the predicted density."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.density import mass_below
from sgdviz.maths.noise import normal_density
from sgdviz.topics.landscape.picture import Density, Moment
from sgdviz.topics.landscape.report import scatter_name
from sgdviz.topics.landscape.view.shared import LandscapeFrame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme

_BINS = 70


def _bins(now: Moment, width: float) -> int:
    """More for a narrow cloud, whose peak wide bars would cut off."""
    spread = float(now.theta[0].std())
    if now.density and now.density.is_resolved and now.density.masses.any():
        cell = now.density.theta[1] - now.density.theta[0]
        spread = 0.4 * cell / now.density.masses.max()  # of a Gaussian with the tallest peak
    doublings = np.ceil(np.log2(2 * width / (_BINS * spread))) if spread > 0 else 0
    return _BINS * 2 ** int(np.clip(doublings, 0, 3))


def _bars(values: Array, runs: int, edges: Array) -> tuple[Array, Array]:
    counts, _ = np.histogram(values, edges)
    return edges.repeat(2)[1:-1], (counts / (runs * (edges[1] - edges[0]))).repeat(2)


def _height_of_a_bar(density: Density, width: float) -> Array:
    """Centred on each node. This also evens out the ripples that long steps leave on the grid."""
    theta = density.theta
    ends = np.clip([theta - width / 2, theta + width / 2], theta[0], theta[-1])
    below, above = mass_below(theta, density.masses, ends)
    return (above - below).clip(0) / (ends[1] - ends[0])


def _gaussians(now: Moment, theta: Array) -> Array:
    """Round each minimum, for the share of runs that is measured there."""
    parts = [
        basin.share * normal_density(theta - minimum.theta, basin.scatter.covariance.item() ** 0.5)
        for minimum, basin in zip(now.terrain.minima, now.basins, strict=True)
        if basin.scatter.covariance is not None and basin.share > 0
    ]
    return np.sum(parts, axis=0) if parts else np.full(len(theta), np.nan)


class Histogram(Plot):
    is_wide = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Where the runs are", "θ", "density")
        self.bars = self.band("measured", "runs", 0.55)
        self.averages = self.band("third", "averages", 0.55)
        self.gaussians = self.curve("theory", "small-step theory", "medium", "dot")
        self.theory = self.curve("theory", "exact theory")
        self.theory.stays_in_legend = self.gaussians.stays_in_legend = True

    def draw(self, frame: LandscapeFrame) -> None:
        now, averages = frame.picture.now, frame.picture.averages
        self.frame(x=tuple(now.terrain.box[0]))
        (left, right), _ = self.visible_range()
        edges = np.linspace(left, right, _bins(now, right - left) + 1)
        runs = len(now.inside)
        x, heights = _bars(now.theta[0, now.inside], runs, edges)
        self.bars.set(x, 0, heights)
        peak = heights.max()
        if averages is None:
            self.averages.clear()
        else:
            x, heights = _bars(averages[0, now.inside], runs, edges)
            self.averages.set(x, 0, heights)
        density = now.density
        if density and density.is_resolved:
            predicted = _height_of_a_bar(density, edges[1] - edges[0])
            self.theory.label = "exact theory" if density.is_exact else "approximate theory"
            self.theory.set(density.theta, predicted)
            peak = predicted.max()  # it moves smoothly, where the bars flicker
        else:
            self.theory.clear()
        if now.step == 0 or (density and averages is None):
            self.gaussians.clear()
        else:
            theta = np.linspace(left, right, 501)
            self.gaussians.label = scatter_name(frame.settings)
            self.gaussians.set(theta, _gaussians(now, theta))
        self.frame(y=(0, 2 ** (np.ceil(2 * np.log2(1.15 * peak)) / 2) if peak > 0 else 1))
