"""With one weight: the true cost and the sample cost, and the three methods on them."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.topics.finite.view.styles import STYLES, FiniteFrame
from sgdviz.ui.plane import Move, WeightPlot
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import Theme
from sgdviz.ui.ticks import linear_ticks


class CostCurves(WeightPlot):
    """Each cost is measured from its own minimum, unless the cost itself is asked for."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "True cost and sample cost", "θ", "cost above its minimum")
        self.gesture_hint = "Drag the start or θ*."
        self.true = self.curve("truth", "true cost g", "medium")
        self.sample = self.curve("second", "sample cost ĝ", "medium", theory=True)
        self.level = self.curve("truth", weight="thin", dash="dot")
        self.excess = self.curve("measured", "excess cost", dash="solid", theory=True)
        self.minimiser = self.points("second", symbol="x", size=1.15, theory=True)
        self.dots = [
            self.points(role, symbol=symbol, size=0.33, opacity=0.4)
            for _, role, symbol in STYLES.values()
        ]
        self.heads = [self.points(role, "", symbol, 0.9) for _, role, symbol in STYLES.values()]
        self.start_name = self.text(anchor=(-0.1, 1.15))
        self.target_name = self.text("truth", anchor=(0.5, -0.3))
        self.fit_name = self.text("second", (0.5, 1.5), boxed=True)
        self.fit_name.theory = True
        self.row_names = [self.text(role, (0, 0.5), boxed=True) for _, role, _ in STYLES.values()]
        self.add_handles("ink", move, 1)
        self.level.follows = self.excess
        self.true.pinnable = self.sample.pinnable = True
        for name, dots, head in zip(self.row_names, self.dots, self.heads, strict=True):
            name.follows = dots
            dots.pinnable = head.pinnable = False

    def draw(self, frame: FiniteFrame) -> None:
        s = frame.settings
        picture = frame.picture
        assert picture.fits is not None
        start, target, fit = s.start[0], s.target[0], picture.minimiser[0]
        lowest_true = s.noise_std**2 if s.show_cost else 0.0
        lowest_sample = picture.fits.lowest_cost if s.show_cost else 0.0

        def true(theta: Array | float) -> Array:
            return lowest_true + picture.curvature[0, 0] * (theta - target) ** 2

        def sample(theta: Array | float) -> Array:
            return lowest_sample + picture.sample_curvature[0, 0] * (theta - fit) ** 2

        self.set_labels("θ", "cost" if s.show_cost else "cost above its minimum")
        reach = max(1.1 * abs(start - target), 2 * abs(fit - target), 1e-3)
        height = max(float(true(target + reach)) - lowest_true, 2 * lowest_true)
        if not self.dragging():
            x = padded(start, fit, target - reach / 2, target + reach / 2)
            self.frame(x, (-0.4 * height, height))
        (left, right), (_, top) = self.visible_range()
        is_zoomed = self.canvas.options.y is not None
        self.ticks(1, None if is_zoomed else linear_ticks(0, top, 6))  # no cost is negative
        theta = np.linspace(left, right, 300)
        self.true.set(theta, true(theta))
        self.sample.set(theta, sample(theta))
        self.minimiser.set(fit, lowest_sample)
        if self.canvas.teaching:  # how far g rises from θ* to the best fit
            self.excess.set(fit, [lowest_true, true(fit)])
            self.level.set([target, fit], lowest_true)
        else:
            self.excess.clear()
            self.level.clear()
        bottom = -0.4 * height
        for i, (name, (runs,)) in enumerate(zip(STYLES, picture.clouds, strict=True)):
            cost = true if name == "stream" else sample
            level = bottom * (0.4 + 0.22 * i)  # of this method's row of dots
            self.heads[i].set(runs[0], cost(runs[0]))
            self.dots[i].set(runs, level + bottom * np.linspace(-0.07, 0.07, len(runs)))
            self.row_names[i].show(left, level, STYLES[name][0])
        self.start.set(start, true(start))
        self.target.set(target, lowest_true)
        self.start_name.show(start, float(true(start)), "start (drag)")
        # The lower minimum is named below its curve, and the higher one above.
        is_fit_lower = lowest_sample < lowest_true
        self.target_name.anchor = np.array([0.5, 1.5 if is_fit_lower else -0.3])
        self.fit_name.anchor = np.array([0.5, -0.4 if is_fit_lower else 1.5])
        self.target_name.show(target, lowest_true, "θ* (drag)")
        self.fit_name.show(fit, lowest_sample, "best fit")
