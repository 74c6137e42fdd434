"""One method's errors against their predicted Gaussian."""

import numpy as np

from sgdviz.engine.report import percent
from sgdviz.maths.noise import normal_density
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.roots.cloud import REACH
from sgdviz.topics.roots.view.equation import (
    BATCH,
    MOST_DOTS,
    ONLINE,
    RootsFrame,
)
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class ErrorPlot(Plot):
    """One method's scaled errors against its Gaussian: a histogram, or a cloud in an ellipse."""

    def __init__(self, theme: Theme, role: str, unknowns: int) -> None:
        title, scaled, self.law_name, self.limiting_theory = {
            BATCH: ("Batch errors", "√n (θ{0} − θ{0}*)", "N(0, Σ)", "large-n theory"),
            ONLINE: ("Online errors", "(θ{0} − θ{0}*) / √ε", "N(0, C)", "small-step theory"),
        }[role]
        if unknowns == 1:
            super().__init__(theme, title, scaled.format(""), "density")
        else:
            super().__init__(theme, title, scaled.format("₁"), scaled.format("₂"), aspect="expand")
        self.role = role
        self.bars = self.band(role, opacity=0.5)
        self.dots = self.points(role, size=0.27, opacity=0.45)
        self.law = self.curve("theory")
        self.name = self.text("theory", anchor=(0, 0), boxed=True)
        self.inside = self.text(role, anchor=(1, 0), boxed=True)
        self.inside.theory = True  # it is measured against the prediction
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self._corners = ("", "")
        self.canvas.laid_out.connect(self._fill_corners)

    def _fill_corners(self) -> None:
        """The top two, which move in the data's units when the plot is resized."""
        sides, top = self.canvas.shown[0], self.canvas.shown[1, 1]
        for text, x, words in zip((self.name, self.inside), sides, self._corners, strict=True):
            text.show(x, top if words else np.nan, words)

    def draw(self, frame: RootsFrame) -> None:
        cloud = frame.picture.batch if self.role == BATCH else frame.picture.online
        (size, runs), sd, step = cloud.errors.shape, cloud.sd, frame.step
        seen = (np.abs(cloud.errors) < REACH * sd[:, None]).all(axis=0).mean()
        self.bars.label = self.dots.label = f"{runs:,} run{'s' * (runs > 1)}"
        # Only the variance is ever exact. The bell's shape is still a limit.
        self.law.label = "exact variance" if cloud.exact else self.limiting_theory
        if size == 1:
            top = 1.35 * normal_density(np.zeros(1), sd[0])[0]
            top = max(top, 1.15 * cloud.density.max()) if cloud.at_rest else top
            self.frame((-REACH * sd[0], REACH * sd[0]), (0, top))
            heights = np.repeat(cloud.density, 2) * bool(step)
            self.bars.set(np.repeat(cloud.edges, 2)[1:-1], 0, heights)
            at = sd[0] * np.linspace(-REACH, REACH, 81)
            self.law.set(*(() if cloud.law is None else (at, normal_density(at, sd[0]))))
        else:
            wide, tall = 0.85 * REACH * sd
            self.frame((-wide, wide), (-tall, tall))
            self.dots.set(*cloud.errors[:, :MOST_DOTS])
            self.law.set(*(() if cloud.law is None else ellipse(np.zeros(2), cloud.law)))
        named = cloud.law is not None and not (cloud.exact and self.role == ONLINE)  # C is a limit
        share = f"{percent(cloud.coverage)} inside\n95 % {'band' if size == 1 else 'ellipse'}"
        self._corners = (self.law_name * named, share * bool(step and cloud.coverage is not None))
        self._fill_corners()
        # That there is no law would give a lesson's answer away.
        lawless = cloud.law is None and not self.canvas.concealed
        if lawless:
            note = "Finding θ*…" if frame.picture.searching else "No Gaussian is predicted"
        else:
            note = "The runs are outside this view" if step else "Play to see the errors"
        shown = lawless or seen < 0.02 or not step
        height = 0.1 * self.canvas.wanted[1, 1] if size == 1 else 0
        self.note.show(0, height if shown else np.nan, note)
