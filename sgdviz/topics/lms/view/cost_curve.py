"""The LMS tab's main picture for one weight: the runs on the cost curve."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.noise import normal_density
from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.view.scenery import spread
from sgdviz.ui.plane import Move, WeightPlot
from sgdviz.ui.plot import padded
from sgdviz.ui.theme import Theme


class CostCurve(WeightPlot):
    """One weight: the cost above it, and the runs' histogram against the predicted Gaussian."""

    def __init__(self, theme: Theme, move: Move) -> None:
        super().__init__(theme, "The runs on the cost curve", "θ", "excess cost")
        self.cost = self.curve("truth", "g(θ) − g(θ*)", "medium")
        self.bars = self.band("measured", "all runs", 0.45)
        self.bell = self.curve("theory", "predicted Gaussian")
        self.head = self.points("measured", "one run", size=0.85)
        self.start_name = self.text(anchor=(-0.1, 1.15))
        self.target_name = self.text("truth", anchor=(-0.15, -0.1))
        self.cost.pinnable = True
        self.gesture_hint = "Drag the start to begin again, or θ* to move it mid-run."
        self.add_handles("measured", move, 1)

    def draw(self, frame: LmsFrame) -> None:
        s, picture = frame.settings, frame.picture
        start, target, runs = s.start[0], picture.target[0], picture.cloud[0]

        least = s.noise_std**2 if s.show_cost else 0.0
        self.set_title("The cost curve" if self.canvas.teaching else "The runs on the cost curve")
        self.set_labels("θ", "cost g" if s.show_cost else "excess cost")
        self.cost.label = "g(θ)" if s.show_cost else "g(θ) − g(θ*)"

        def cost(theta: Array | float) -> Array:
            return np.asarray(least + s.eigenvalues[0] * (theta - target) ** 2)

        if not self.dragging():
            reach = max(1.15 * abs(start - s.target[0]), spread(frame))
            height = max(s.eigenvalues[0] * reach**2, 2 * least)
            self.frame(
                padded(start, target - reach / 2, target + reach / 2), (-0.1 * height, height)
            )
        (left, right), (_, top) = self.visible_range()
        theta = np.linspace(left, right, 400)
        self.cost.set(theta, cost(theta))
        self.head.set(runs[0], cost(runs[0]))
        self.start.set(start, cost(start))
        self.target.set(target, least)
        self.start_name.show(start, float(cost(start)), "start (drag)")
        self.target_name.show(target, least, "θ* (drag)")
        centre, sd = picture.centre[0], float(np.sqrt(picture.covariance[0, 0]))
        predicted = bool(np.isfinite(centre + sd))
        if not predicted:  # the runs are still there to be seen
            low, centre, high = np.percentile(runs, [16, 50, 84])
            sd = (high - low) / 2
        if not (frame.step and 1e-9 * (right - left) < sd < 1e9):
            self.bars.clear()
            self.bell.clear()
            return
        scale = (
            0.45 * max(top, 0) * sd / normal_density(np.zeros(1))[0]
        )  # the peak sits at 45 % height
        edges = centre + sd * np.linspace(-5, 5, 26)
        density = np.histogram(runs, edges)[0] / len(runs) / np.diff(edges)
        self.bars.set(np.repeat(edges, 2)[1:-1], 0, np.repeat(scale * density, 2))
        near = np.linspace(-4, 4, 81) * sd
        self.bell.set(centre + near, scale * normal_density(near, sd) if predicted else np.nan)
