"""The training set itself, with the true line and the line that descent has fitted so far."""

import numpy as np

from sgdviz.topics.finite.view.styles import FiniteFrame
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

_MOST_POINTS, _OTHER_SETS = 1500, 40


class TrainingSet(Plot):
    """With more weights the samples lie round a plane, so y is set against its prediction."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The training set")
        self.others = self.curve("second", "best fits of other sets", "thin", "solid", 0.5, True)
        self.truth = self.curve("truth", "true line", "medium")
        self.fit = self.curve("second", "descent's line")
        self.samples = self.points("measured", "samples", size=0.6)
        self.others.pinnable = True
        self.samples.pinnable = False

    def draw(self, frame: FiniteFrame) -> None:
        s = frame.settings
        fits = frame.picture.fits
        assert fits is not None
        theta = frame.picture.history["descent_theta"][-1]
        target = np.array(s.target)
        z, y = fits.z[:_MOST_POINTS], fits.y[:_MOST_POINTS]
        spread = np.sqrt(s.model().lam @ (s.axes().T @ target) ** 2 + s.noise_std**2)
        y_range = padded(-2.5 * spread, 2.5 * spread, y, share=0.02)
        shown = f"{len(y):,} of {s.samples:,}" if len(y) < s.samples else f"{s.samples:,}"
        self.set_title(f"Fitting {shown} sample{'s' if s.samples > 1 else ''}")
        if len(target) > 1:
            self.set_labels("descent's prediction θᵀz", "y")
            self.frame(y_range, y_range)
            ends = self.visible_range()[0]
            self.samples.set(z @ theta, y)
            self.truth.label = "y = prediction"
            self.truth.set(ends, ends)
            self.fit.clear()
            self.others.clear()
            return
        self.set_labels("input z", "output y")
        reach = 2.5 * np.sqrt(s.eigenvalues[0])
        self.frame(padded(-reach, reach, z, share=0.02), y_range)
        x = np.array(self.visible_range()[0])
        self.samples.set(z[:, 0], y)
        self.truth.label = "true line"
        self.truth.set(x, target[0] * x)
        self.fit.set(x, theta[0] * x)
        slopes = fits.best[0, 1 : 1 + _OTHER_SETS]
        self.others.set(*fan(x, np.outer(slopes, x)))
