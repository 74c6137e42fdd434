"""The plots that can stand beside the network."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.topics.backprop.experiment import Picture
from sgdviz.topics.backprop.settings import BackpropSettings, Parameter
from sgdviz.topics.backprop.theory import NUDGES
from sgdviz.ui.plot import Plot, decades, padded
from sgdviz.ui.theme import Theme


def _positive(values: Array) -> Array:
    return np.where(values > 0, values, np.nan)


class DataPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The data", "x₁", "x₂")
        self.shade = self.image(theme.ramp("poor_area", "paper", "rich_area"))
        self.ring = self.points("ink", size=2.1, hollow=True)
        self.a = self.points("rich", "class A", "t1", 1.0)
        self.b = self.points("poor", "class B", "o", 0.85)
        self._drawn: Picture | None = None

    def draw(self, picture: Picture, settings: BackpropSettings) -> None:
        before, self._drawn = self._drawn, picture
        if before and before.trace is picture.trace and before.leaning is picture.leaning:
            return  # most lines change neither the point nor a weight
        x = np.vstack([picture.x, np.full(picture.x.shape[1], np.mean(picture.box))])[:2]
        low, high = picture.box
        if picture.leaning is None:
            self.shade.clear()
        else:
            self.shade.show(picture.leaning, picture.box, picture.box)
        self.a.set(*x[:, picture.class_a])
        self.b.set(*x[:, ~picture.class_a])
        self.ring.set(*x[:, [picture.k]])
        margin = 0.12 * (high - low) * (x.min() == low or x.max() == high)
        ends = (low - margin, high + margin)
        self.frame(ends, ends)
        self.set_labels("x₁", "x₂" if len(picture.x) > 1 else "")
        self.set_title(f"The data: point {picture.k + 1} of {x.shape[1]}")


class CheckPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "", "nudge h", "gap from backprop", log_x=True, log_y=True)
        self.expected = self.curve("theory", "predicted", "medium")
        self.gaps = self.points("measured", "measured", size=0.42)
        self.nudge = self.spans("muted", weight="thin", dash="dot")
        self.frame((NUDGES[0], NUDGES[-1]), (1e-15, 1))

    def draw(self, picture: Picture, settings: BackpropSettings) -> None:
        self.set_title(f"Checking ∂C/∂{Parameter.named(settings.parameter)}")
        self.expected.set(NUDGES, _positive(picture.checks.expected))
        self.gaps.set(NUDGES, np.clip(picture.checks.gaps, 1e-15, 1))
        self.nudge.set(settings.nudge, 1e-15, 1)


class DeltaPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The size of δ by layer", "layer", "length of δ", log_y=True)
        self.bound = self.curve("theory", "upper bound", "medium")
        self.line = self.curve("measured", "measured")
        self.dots = self.points("measured", size=0.7)
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self.ticks(0, None, whole=True)

    def draw(self, picture: Picture, settings: BackpropSettings) -> None:
        norms, bounds = _positive(picture.trace.norms()), _positive(picture.checks.bounds)
        layers = np.arange(len(norms)) + 2
        self.bound.set(layers, bounds)
        self.line.set(layers, norms)
        self.dots.set(layers, norms)
        least, most = np.nanmin([*norms, 1e-8]), np.nanmax([*norms, 1])
        low, high = decades(least, 2 * most, most=30)
        self.frame((1.6, layers[-1] + 0.4), (low, high))
        zeros = ", ".join(map(str, layers[np.isnan(norms)]))
        self.note.show(layers.mean(), 10 * low, f"δ = 0 in layer {zeros}")
        if not zeros:
            self.note.clear()


class SlopePlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "", "point k", "slope")
        self.zero = self.curve("guide", weight="thin")
        self.stems = self.spans("measured")
        self.mean = self.curve("theory", "full slope ÷ N")
        self.dots = self.points("measured", size=0.65)
        self.chosen = self.points("ink", "chosen", "d", size=1.1)
        self.ticks(0, None, whole=True)

    def draw(self, picture: Picture, settings: BackpropSettings) -> None:
        slopes = picture.checks.slopes
        points, ends = np.arange(len(slopes)) + 1, (0.4, len(slopes) + 0.6)
        self.set_title(f"Each point's ∂C/∂{Parameter.named(settings.parameter)}")
        self.zero.set(ends, 0)
        self.stems.set(points, 0, slopes)
        self.mean.set(ends, picture.checks.total_slope / len(slopes))
        self.dots.set(points, slopes)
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
