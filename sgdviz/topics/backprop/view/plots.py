"""The plots that can stand beside the network."""

import numpy as np
from contourpy import contour_generator

from sgdviz.maths.arrays import Array
from sgdviz.topics.backprop.experiment import GRID, Picture
from sgdviz.topics.backprop.report import knows_delta, knows_slope
from sgdviz.topics.backprop.settings import BackpropSettings, Parameter
from sgdviz.topics.backprop.shading import cell_centres, shading
from sgdviz.topics.backprop.theory import NUDGES
from sgdviz.ui.canvas import Range
from sgdviz.ui.plot import Plot, decades, padded
from sgdviz.ui.redraw import RedrawCache
from sgdviz.ui.theme import Theme


def _positive(values: Array) -> Array:
    return np.where(values > 0, values, np.nan)


def _slope_name(parameter: Parameter, in_words: bool) -> str:
    if not in_words:
        return f"∂C/∂{parameter}"
    return f"the slope in one {'bias' if parameter.column is None else 'weight'}"


class DataPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The data", "x₁", "x₂", aspect="box")
        colours = theme.ramp("poor_area", "paper", "rich_area")
        self.shade = self.image(colours)
        self.boundary = self.curve("ink", weight="medium")
        self.ring = self.points("ink", size=2.1, hollow=True)
        self.a = self.points("rich", "class A", "t1", 1.0)
        self.b = self.points("poor", "class B", "o", 0.85)
        self.a.pinnable = self.b.pinnable = False
        self.boundary.pinnable = True
        self.bar = self.colour_bar(colours)
        self._shade_cache = RedrawCache()

    def draw(self, picture: Picture, settings: BackpropSettings) -> None:
        x = np.vstack([picture.x, np.full(picture.x.shape[1], np.mean(picture.box))])[:2]
        low, high = picture.box
        margin = 0.12 * (high - low) if x.min() == low or x.max() == high else 0
        ends = (low - margin, high + margin)
        self.frame(ends, ends)
        self.set_labels("x₁", "x₂" if len(picture.x) > 1 else "")
        hidden = self.canvas.options.hide
        chosen = "" if "ring" in hidden else f": point {picture.k + 1} of {x.shape[1]}"
        self.set_title(f"The data{chosen}")
        if picture.leaning is None or "shade" in hidden:
            self.bar.clear()
        else:
            self.bar.show("says B", "says A")
        self.a.set(*x[:, picture.class_a])
        self.b.set(*x[:, ~picture.class_a])
        self.ring.set(*x[:, [picture.k]])
        seen = self.visible_range()
        if self._shade_cache.changed(settings.architecture, picture.rho, seen):
            self._draw_shading(picture, settings, *seen)

    def _draw_shading(
        self, picture: Picture, settings: BackpropSettings, x1: Range, x2: Range
    ) -> None:
        if picture.leaning is None or picture.rho is None:
            self.shade.clear()
            self.boundary.clear()
            return
        leaning = picture.leaning
        if x1 != picture.box or x2 != picture.box:
            leaning = shading(settings.architecture, picture.rho, x1, x2, GRID)
        self.shade.show(leaning, x1, x2)
        contours = contour_generator(cell_centres(x1, GRID), cell_centres(x2, GRID), leaning)
        gap = np.full((1, 2), np.nan)
        pieces = [np.vstack([np.asarray(line), gap]) for line in contours.lines(0.5)]
        self.boundary.set(*np.vstack([*pieces, gap]).T)


class CheckPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "", "nudge h", "gap from backprop", log_x=True, log_y=True)
        self.expected = self.curve("theory", "predicted gap", "medium")
        self.gaps = self.points("measured", "measured", size=0.42)
        self.nudge = self.spans("muted", weight="thin", dash="dot")
        self.now = self.points("ink", "this h", "d", size=0.8)
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self.frame((NUDGES[0] / 3, 3 * NUDGES[-1]), (1e-15, 1))

    def draw(self, picture: Picture, settings: BackpropSettings) -> None:
        parameter = Parameter.named(settings.parameter)
        checks = picture.checks
        self.set_title(f"Checking {_slope_name(parameter, self.canvas.teaching)}")
        self.expected.set(NUDGES, _positive(checks.expected))
        self.nudge.set(settings.nudge, 1e-15, 1)
        if picture.sample or knows_slope(picture.lines[: picture.at + 1], parameter):
            gap = abs(checks.differences[checks.index] - picture.trace.gradient[checks.index])
            self.gaps.set(NUDGES, np.clip(checks.gaps, 1e-15, 1))
            self.now.set(settings.nudge, np.clip(gap, 1e-15, 1))
            self.note.clear()
        else:
            self.gaps.clear()
            self.now.clear()
            self.note.show(1e-7, 0.03, "This slope is still to come")


class DeltaPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The size of δ by layer", "layer", "length of δ", log_y=True)
        self.earlier = self.curve("measured", weight="thin", opacity=0.45)
        self.bound = self.curve("theory", "upper bound", "medium")
        self.line = self.curve("measured", "measured")
        self.dots = self.points("measured", size=0.7)
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self.earlier.pinnable = False
        self.ticks(0, None, whole=True)

    def draw(self, picture: Picture, settings: BackpropSettings) -> None:
        norms = _positive(picture.trace.norms())
        layers = np.arange(len(norms)) + 2
        done = picture.lines[: picture.at + 1]
        known = np.array([knows_delta(done, l) for l in layers.tolist()])
        self.bound.set(layers[known], _positive(picture.checks.bounds)[known])
        self.line.set(layers[known], norms[known])
        self.dots.set(layers[known], norms[known])
        if picture.earlier is None or known.all():
            self.earlier.clear()
        else:
            self.earlier.set(layers, _positive(picture.earlier.norms()))
        low, high = decades(np.nanmin([*norms, 1e-8]), 2 * np.nanmax([*norms, 1]), most=30)
        self.frame((1.6, layers[-1] + 0.4), (low, high))
        zeros = ", ".join(map(str, layers[known & np.isnan(norms)]))
        if zeros:
            self.note.show(layers.mean(), 10 * low, f"δ = 0 in layer {zeros}")
        elif not known.any() and picture.earlier is None:
            self.note.show(layers.mean(), 10 * low, "The forward pass comes first")
        else:
            self.note.clear()


class SlopePlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "", "point k", "slope")
        self.zero = self.curve("guide", weight="thin")
        self.stems = self.spans("ghost")
        self.mean = self.curve("theory", "full slope ÷ N")
        self.chosen = self.points("ink", "chosen", size=1.6, hollow=True)
        self.a = self.points("rich", "class A", "t1", 1.0)
        self.b = self.points("poor", "class B", "o", 0.85)
        self.ticks(0, None, whole=True)

    def draw(self, picture: Picture, settings: BackpropSettings) -> None:
        slopes = picture.checks.slopes
        points = np.arange(len(slopes)) + 1
        ends = (0.4, len(slopes) + 0.6)
        name = _slope_name(Parameter.named(settings.parameter), self.canvas.teaching)
        self.set_title(f"Each point's {name.removeprefix('the ')}")
        self.zero.set(ends, 0)
        self.stems.set(points, 0, slopes)
        self.mean.set(ends, picture.checks.total_slope / len(slopes))
        self.a.set(points[picture.class_a], slopes[picture.class_a])
        self.b.set(points[~picture.class_a], slopes[~picture.class_a])
        self.chosen.set(picture.k + 1, slopes[picture.k])
        reach = 2.0 ** np.ceil(np.log2(1.1 * np.abs(slopes).max() or 1))
        self.frame(ends, (-reach, reach))


class CostPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The cost of all the points", "updates", "cost C")
        self.line = self.curve("measured", "summed cost", "medium")
        self.now = self.points("measured", size=0.7)
        self.ticks(0, None, whole=True)

    def draw(self, picture: Picture, settings: BackpropSettings) -> None:
        updates, cost = picture.history["updates"], picture.history["cost"]
        self.line.set(updates, cost)
        self.now.set(updates[-1], cost[-1])
        span = 10 * 2 ** np.ceil(np.log2(max(updates[-1], 10) / 10))
        self.frame((0, span), (0, padded(0, cost)[1]))
