"""Plots of a linear model's data: the samples with the fitted line, and the error over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.problems.samples import SeenSamples
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

OUTLIER_LABEL = "Throw in an outlier"
OUTLIER_HELP = "Adds a large error to the next sample of every run."
_MOST_SEEN = 80  # more would bury the newest


class SamplePlot(Plot):
    """With one input, y against z, with the true line and each fitted one. With more, y against
    the first fit's prediction θᵀz, so that the samples close in on the diagonal as it learns."""

    def __init__(self, theme: Theme, title: str, roles: Sequence[str] = ("measured",)) -> None:
        super().__init__(theme, title)
        self.samples = self.points("muted", "samples", size=0.5, opacity=0.6)
        self.truth = self.curve("truth", "true line", "medium", "dot")
        self.before = self.curve("ghost", "before this step", "medium")
        self.fits = [self.curve(role) for role in roles]
        self.newest_error = self.spans("ink", weight="medium")
        self.newest = self.points("ink", "newest", size=0.8)
        self.outliers = self.points("no", "outlier", symbol="d", size=1.1)
        self.error_name = self.text("ink", (-0.1, 0.5))
        self.newest_error.follows = self.error_name.follows = self.newest
        for series in (self.samples, self.newest, self.newest_error, self.outliers):
            series.pinnable = False

    def show_samples(
        self,
        z: Array,
        y: Array,
        target: Array,
        fits: Sequence[tuple[str, Array]],
        reach: tuple[float, float],
        outliers: Array | None = None,
        newest: bool = False,
        intercept: bool = False,
        before: Array | None = None,
    ) -> None:
        """z is (samples, weights), and each fit is a label and its θ. `reach` is how far from 0
        the axes of z and y go. `outliers` marks samples, `newest` marks the last one, and
        `intercept` says that the last input is the constant 1. `before` is the first fit's θ
        before the newest sample moved it, which shows that sample's error."""
        outliers = np.zeros(len(y), bool) if outliers is None else outliers
        predictions = z @ fits[0][1]
        z_reach, y_reach = reach
        heights = padded(-y_reach, y_reach, 1.08 * y[outliers], share=0)
        for curve in self.fits[len(fits) :]:
            curve.clear()
        if len(target) == (2 if intercept else 1):
            x = z[:, 0]
            self.set_labels("input z", "output y")
            self.frame((-z_reach, z_reach), heights)
            self._draw_lines(target, fits, before)
        else:
            x = predictions
            whose = f" of {fits[0][0]}" if len(fits) > 1 else ""
            self.set_labels(f"prediction θᵀz{whose}", "output y")
            self.frame((-y_reach, y_reach), heights)
            self._draw_diagonal()
            before = None
        self.samples.set(x[~outliers], y[~outliers])
        self.outliers.set(x[outliers], y[outliers])
        self.newest.set(*((x[-1], y[-1]) if newest and len(y) else ()))
        if before is None or not len(y):
            self.newest_error.clear()
            self.error_name.clear()
        else:
            predicted = float(z[-1] @ before)
            self.newest_error.set(x[-1], predicted, y[-1])
            self.error_name.show(x[-1], (predicted + y[-1]) / 2, "error e")

    def show_seen(
        self,
        seen: SeenSamples,
        target: Array,
        fits: Sequence[tuple[str, Array]],
        reach: tuple[float, float],
        intercept: bool = False,
        before: Array | None = None,
    ) -> None:
        """The latest samples of a stream."""
        last = slice(-_MOST_SEEN, None)
        outliers = seen.is_outlier[last]
        self.show_samples(
            seen.z[last], seen.y[last], target, fits, reach, outliers, True, intercept, before
        )

    def _draw_lines(
        self, target: Array, fits: Sequence[tuple[str, Array]], before: Array | None
    ) -> None:
        x = np.linspace(*self.visible_range()[0], 41)
        inputs = np.column_stack([x, np.ones_like(x)])[:, : len(target)]
        self.truth.label = "true line"
        self.truth.set(x, inputs @ target)
        self.before.set(*(() if before is None else (x, inputs @ before)))
        for curve, (label, theta) in zip(self.fits, fits, strict=False):
            curve.label = label
            curve.set(x, inputs @ theta)

    def _draw_diagonal(self) -> None:
        x = np.linspace(*self.visible_range()[0], 41)
        self.truth.label = "no error"
        self.truth.set(x, x)
        for curve in (*self.fits, self.before):
            curve.clear()


class ErrorPlot(Plot):
    """The error of each recorded sample, before the step that it caused."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Error e = y − θᵀz", "step")
        self.noise = self.band("ghost", "noise ± 2σ", 0.25)
        self.errors = self.points("measured", "one run", size=0.3, opacity=0.7)
        self.outliers = self.points("no", "outlier", symbol="d", size=0.8)

    def show_errors(
        self, frame: Frame[Any, Any], seen: SeenSamples, reach: float, steps: Array, sd: Array
    ) -> None:
        """`reach` is how far from 0 the axis goes, and `sd` is the noise's σ at `steps`."""
        outliers = seen.is_outlier
        self.time_axis(frame)
        self.frame(y=padded(-reach, reach, 1.1 * seen.e[outliers], share=0))
        self.noise.set(steps, -2 * sd, 2 * sd)
        self.errors.set(seen.step[~outliers], seen.e[~outliers])
        self.outliers.set(seen.step[outliers], seen.e[outliers])
