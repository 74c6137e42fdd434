"""The training set itself, with the true line and the line that descent has fitted so far."""

import numpy as np

from sgdviz.topics.finite.view.styles import FiniteFrame
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import padded
from sgdviz.ui.samples import SamplePlot
from sgdviz.ui.theme import Theme

_MOST_POINTS, _OTHER_SETS = 1500, 40


class TrainingSet(SamplePlot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The training set", roles=("second",))
        self.samples.diameter = 0.65 * theme.em  # a stream has many, but here each one counts
        self.samples.brush.setColor(theme.colour("muted", 0.9))
        self.others = self.curve("second", "best fits to other sets", "thin", "solid", 0.5, True)
        self.others.depth = self.samples.depth - 0.5
        self.others.pinnable = True
        self.others.stays_in_legend = True  # beside a fan of lines, a name could mean any of them

    def draw(self, frame: FiniteFrame) -> None:
        s = frame.settings
        fits = frame.picture.fits
        assert fits is not None
        target = np.array(s.target)
        z, y = fits.z[:_MOST_POINTS], fits.y[:_MOST_POINTS]
        shown = f"{len(y):,} of {s.samples:,}" if len(y) < s.samples else f"{s.samples:,}"
        self.set_title(f"Fitting {shown} sample{'s' if s.samples > 1 else ''}")
        y_variance = s.model().lam @ (s.axes().T @ target) ** 2 + s.noise_std**2
        _, y_reach = padded(0, 2.7 * np.sqrt(y_variance), np.abs(y), share=0.02)
        _, z_reach = padded(0, 2.7 * np.sqrt(s.eigenvalues[0]), np.abs(z[:, 0]), share=0.02)
        descent = ("descent's line", frame.picture.history["descent_theta"][-1])
        self.show_samples(z, y, target, [descent], (z_reach, y_reach))
        if len(target) > 1:
            self.others.clear()
            return
        x = np.array(self.visible_range()[0])
        slopes = fits.best[0, 1 : 1 + _OTHER_SETS]
        self.others.set(*fan(x, np.outer(slopes, x)))
