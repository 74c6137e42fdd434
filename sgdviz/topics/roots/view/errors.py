"""One method's errors against their predicted Gaussian."""

import numpy as np

from sgdviz.engine.report import percent
from sgdviz.maths.noise import normal_density
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.roots.cloud import REACH, Cloud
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
        title = "Batch errors" if role == BATCH else "Online errors"
        super().__init__(theme, title, aspect="free" if unknowns == 1 else "expand")
        self.role = role
        self.law_name = "N(0, Σ)" if role == BATCH else "N(0, C)"
        self.limiting_theory = "large-n theory" if role == BATCH else "small-step theory"
        self.bars = self.band(role, opacity=0.5)
        self.dots = self.points(role, size=0.27, opacity=0.45)
        self.law = self.curve("theory")
        self.name = self.text("theory", anchor=(0, 0), boxed=True)
        self.bell_name = self.text("theory", anchor=(1.15, 1))
        self.bell_name.follows = self.law
        self.inside = self.text(role, anchor=(1, 0), boxed=True)
        self.inside.theory = True  # it is measured against the prediction
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self._label_axes(unknowns, is_scaled=True)

    def _label_axes(self, unknowns: int, is_scaled: bool) -> None:
        error = "θ{0} − θ{0}*"
        if is_scaled:
            error = f"√n ({error})" if self.role == BATCH else f"({error}) / √ε"
        if unknowns == 1:
            self.set_labels(error.format(""), "density")
        else:
            self.set_labels(error.format("₁"), error.format("₂"))

    def draw(self, frame: RootsFrame) -> None:
        is_scaled = frame.settings.scale_errors
        cloud = frame.picture.batch if self.role == BATCH else frame.picture.online
        if not is_scaled:
            cloud = cloud.unscaled()
        unknowns, runs = cloud.errors.shape
        self._label_axes(unknowns, is_scaled)
        self.bars.label = self.dots.label = "1 run" if runs == 1 else f"{runs:,} runs"
        # Only the variance is ever exact. The bell's shape is still a limit.
        self.law.label = "exact variance" if cloud.exact else self.limiting_theory
        if unknowns == 1:
            self._draw_histogram(cloud, frame.step)
            self._name_the_bell(cloud)
        else:
            self._draw_cloud(cloud)
        self._write_corners(cloud, frame.step, is_scaled)
        self._write_note(cloud, frame)

    def _draw_histogram(self, cloud: Cloud, step: int) -> None:
        sd = cloud.sd[0]
        top = 1.35 * normal_density(np.zeros(1), sd)[0]
        if cloud.at_rest:
            top = max(top, 1.15 * cloud.density.max())
        self.frame((-REACH * sd, REACH * sd), (0, top))
        heights = np.repeat(cloud.density, 2) if step else 0
        self.bars.set(np.repeat(cloud.edges, 2)[1:-1], 0, heights)
        if cloud.law is None:
            self.law.clear()
            return
        left, right = np.clip(self.visible_range()[0], -2 * REACH * sd, 2 * REACH * sd)
        at = np.linspace(left, right, 161)
        self.law.set(at, normal_density(at, sd))

    def _name_the_bell(self, cloud: Cloud) -> None:
        """For teaching, on its left shoulder. A curve's own name could land on the bars."""
        if not self.canvas.teaching or cloud.law is None:
            self.bell_name.clear()
            return
        self.law.label = ""
        at = -0.9 * cloud.sd
        self.bell_name.show(at[0], normal_density(at, cloud.sd[0])[0], "predicted Gaussian")

    def _draw_cloud(self, cloud: Cloud) -> None:
        wide, tall = 0.85 * REACH * cloud.sd
        self.frame((-wide, wide), (-tall, tall))
        self.dots.set(*cloud.errors[:, :MOST_DOTS])
        if cloud.law is None:
            self.law.clear()
        else:
            self.law.set(*ellipse(np.zeros(2), cloud.law))

    def _write_corners(self, cloud: Cloud, step: int, is_scaled: bool) -> None:
        (left, right), (_, top) = self.visible_range()
        is_limit = not (cloud.exact and self.role == ONLINE)  # C is only the limit of the exact law
        if cloud.law is not None and is_scaled and is_limit:
            self.name.show(left, top, self.law_name)
        else:
            self.name.clear()
        if step and cloud.coverage is not None:
            region = "band" if len(cloud.sd) == 1 else "ellipse"
            self.inside.show(right, top, f"{percent(cloud.coverage)} inside\nthe 95 % {region}")
        else:
            self.inside.clear()

    def _write_note(self, cloud: Cloud, frame: RootsFrame) -> None:
        share_seen = (np.abs(cloud.errors) < REACH * cloud.sd[:, None]).all(axis=0).mean()
        # That there is no law would give a lesson's answer away.
        if cloud.law is None and not self.canvas.concealed:
            note = "Finding θ*…" if frame.picture.searching else "No Gaussian is predicted"
        elif not frame.step:
            note = "" if self.canvas.teaching else "Play to see the errors"
        elif cloud.elsewhere:
            note = f"{cloud.elsewhere:,} nearer\nanother root"
        elif share_seen < 0.02:
            note = "The runs are outside this view"
        else:
            note = ""
        (left, right), (bottom, top) = self.visible_range()
        height = bottom + (0.1 if len(cloud.sd) == 1 else 0.5) * (top - bottom)
        if cloud.elsewhere and frame.step:  # beside the runs that stayed
            self.note.show(left, bottom + 0.65 * (top - bottom), note)
        else:
            self.note.show((left + right) / 2, height if note else np.nan, note)
