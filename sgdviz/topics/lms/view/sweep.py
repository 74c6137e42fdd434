"""The picture of the sweep: the floor against the step size."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sgdviz.engine.report import number
from sgdviz.maths.statistics import BAND
from sgdviz.topics.lms.picture import LmsFrame
from sgdviz.topics.lms.sweep import POINTS, Sweep
from sgdviz.topics.lms.view.scenery import theory_name
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme

TITLE = "The floor against the step size"


def _title(sweep: Sweep | None) -> str:
    if sweep is None or sweep.tried < POINTS:
        return f"{TITLE}: {sweep.tried if sweep else 0} of {POINTS}…"
    skipped = POINTS - len(sweep.points["step_size"])
    if skipped == POINTS:
        return f"{TITLE}: none to measure"
    return f"{TITLE} ({skipped} would not settle)" if skipped else TITLE


class SweepPlot(Plot):
    def __init__(self, theme: Theme, choose: Callable[[float], None]) -> None:
        super().__init__(
            theme,
            TITLE,
            "step size η (click to choose)",
            "floor of the excess cost",
            log_x=True,
            log_y=True,
            takes_clicks=True,
        )
        self._choose = choose
        self.unstable = self.band("guide", opacity=0.35, theory=True)
        self.now = self.spans("muted", weight="thin", dash="dot")
        self.small = self.curve("theory", "small-step theory", "medium", "dot")
        self.theory = self.curve("theory", theory_name(True))
        self.measured = self.points("measured", "measured", size=0.62)
        self.bars = self.spans("measured")
        self.doubtful = self.points("measured", "no error bar", size=0.62, hollow=True)
        for series in (self.measured, self.bars, self.doubtful):
            series.theory = True  # they would give a lesson's answer away
        self.live = self.points("second", symbol="d", size=1.1)
        self.live_name = self.text("second", (1.05, 1.1))
        self.best = self.points("theory", symbol="t1", size=0.9)
        self.best_name = self.text("theory", (0.5, -0.35), boxed=True)
        self.limit_name = self.text("theory", (1, 1))
        self.gesture_hint = "Click to choose η."
        self.live_name.follows = self.live
        self.clicked.connect(self._clicked)

    def _clicked(self, eta: float, floor: float, event: Any) -> None:
        self._choose(float(f"{eta:.2g}"))

    def draw(self, frame: LmsFrame) -> None:
        picture, sweep = frame.picture, frame.picture.sweep
        self.set_title(_title(sweep))
        if sweep is None:
            for series in self.canvas.series:
                series.clear()
            return
        steps = sweep.curve["step_size"]
        theory = sweep.curve["excess_theory"]
        small = sweep.curve["excess_small_step"]
        known = np.concatenate([theory[steps < 0.88 * steps[-1]], small, [np.nan]])
        known = known[known > 0] if (known > 0).any() else np.ones(1)
        bottom, top = known.min() / (2.5 if sweep.best_step else 1.5), known.max() * 2
        right = steps[-1] * (1.8 if sweep.limit else 1)
        self.frame((steps[0], right), (bottom, top))
        self.small.set(steps, small)
        self.theory.label = theory_name(sweep.limit is not None)
        self.theory.set(steps, theory)
        eta = sweep.points["step_size"]
        mean = sweep.points["excess_measured"]
        error = sweep.points["excess_stderr"]
        trusted = np.isfinite(error)
        self.measured.set(eta[trusted], mean[trusted])
        self.bars.set(eta, mean - BAND * error, mean + BAND * error)
        self.doubtful.set(eta[~trusted], mean[~trusted])
        (_, right), (bottom, top) = self.visible_range()
        self.now.set(frame.settings.step_size, bottom, top)
        self.live.set(frame.settings.step_size, picture.measured or np.nan)
        self.live_name.show(frame.settings.step_size, picture.measured or np.nan, "this η")
        limit, best = sweep.limit or np.nan, sweep.best_step or np.nan
        self.unstable.set([limit, max(limit, right)], bottom, top if sweep.limit else np.nan)
        self.limit_name.show(right, bottom if sweep.limit else np.nan, f"limit {number(limit)}")
        below = (sweep.best_floor or np.nan) / 1.2
        self.best.set(best, below)
        self.best_name.show(best, below, f"best η = {number(best, 2)}")
