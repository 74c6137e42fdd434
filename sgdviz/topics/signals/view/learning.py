"""The learning curve, in decibels."""

import numpy as np

from sgdviz.maths.signals import decibels
from sgdviz.topics.signals.view.shared import SignalsFrame, tens, time_axis
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme

_NAMES = {"hum": ("hum added", "hum left"), "echo": ("echo", "echo left")}
_APPROXIMATE = "independence theory (approximate)"
_HIGHEST_BURST = 100  # decibels above the start that the axis makes room for


class Learning(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Learning curve")
        self.change = self.spans("muted", weight="thin", dash="dash")
        self.change_name = self.text("muted", (0, 0))
        self.runs = self.curve("measured", "single runs", "thin", opacity=0.3)
        self.bursts = self.curve("second", "single runs", "medium")
        self.before = self.curve("truth", weight="medium")
        self.measured = self.curve("measured")
        self.theory = self.curve("theory")
        self.marks = self.spans("muted", weight="thin", dash="dot")
        self.off_the_top = self.text("measured", (1, 0), boxed=True)
        self.off_the_top.follows = self.measured
        self.before.pinnable = False
        self.theory.stays_in_legend = True  # it lies hidden under the runs when it is right

    def draw(self, frame: SignalsFrame) -> None:
        if frame.picture.length is None:
            self._draw_runs(frame)
        else:
            self._draw_recording(frame)

    def _draw_runs(self, frame: SignalsFrame) -> None:
        s = frame.settings
        picture = frame.picture
        assert picture.theory is not None
        assert picture.single_runs is not None
        steps = picture.learning.steps
        measured = decibels(picture.learning.values)
        theory = decibels(picture.theory.values)
        self.set_labels("step", "excess cost (dB)")
        self.ticks(0, None, whole=True)
        self.measured.label = f"mean of {s.runs:,} runs" if s.runs > 1 else "one run"
        self.theory.label = "exact theory" if s.theory_is_exact() else _APPROXIMATE
        self.measured.set(steps, measured)
        self.theory.set(picture.theory.steps, theory)
        start = float(np.fmax(measured[0], decibels(s.noise_std**2)))
        if frame.marks:  # a drag may lift the curve, and then the theory rises with it
            start = np.fmax.reduce(theory[theory < start + 40], initial=start)
        highest = np.fmax.reduce(measured, initial=start)
        is_bursting = highest > start + 25
        for series in (self.runs, self.bursts, self.before, self.change):
            series.clear()
        if s.runs > 1:
            every = len(steps) // 300 + 1
            runs = decibels(picture.single_runs[::every, : 4 if is_bursting else None].T)
            gaps = np.full((len(runs), 1), np.nan)
            x = np.tile(np.append(steps[::every], np.nan), len(runs))
            (self.bursts if is_bursting else self.runs).set(x, np.hstack([runs, gaps]).ravel())
        self._mark_changes(frame)
        lowest = np.fmin.reduce([*theory, float(decibels(picture.floor or 0))], initial=np.inf)
        if not np.isfinite(lowest):
            lowest = np.fmin.reduce(measured, initial=start - 20)
        if is_bursting:
            highest = start + _HIGHEST_BURST
        self.frame((0, frame.span), tens(max(lowest - 4, start - 150), highest + 1))
        (_, right), (_, top) = self.visible_range()
        if is_bursting and measured[-1] > top:
            self.off_the_top.show(right, top, f"↑ the mean is at {measured[-1]:,.0f} dB")
        else:
            self.off_the_top.clear()
        self.change_name.clear()

    def _draw_recording(self, frame: SignalsFrame) -> None:
        picture = frame.picture
        clock = picture.clock
        assert picture.before is not None
        assert picture.length is not None
        before = decibels(picture.before.values)
        after = decibels(picture.learning.values)
        self.set_labels(clock.label, "power (dB)")
        names = _NAMES.get(frame.settings.task, ("desired", "error"))
        self.before.label, self.measured.label = names
        self.before.set(clock.time(picture.before.steps), before)
        self.measured.set(clock.time(picture.learning.steps), after)
        for series in (self.runs, self.bursts, self.theory, self.off_the_top):
            series.clear()
        self._mark_changes(frame)
        top = np.fmax.reduce(before)
        depth = 24 if picture.predicts and clock.label != "seconds" else 49
        lowest = max(np.fmin.reduce(after, initial=top - depth), top - 150)
        highest = min(np.fmax.reduce(after, initial=top + 4), top + 40)
        time_axis(self, clock, 0, picture.length)
        self.frame(y=tens(lowest - 1, highest))
        times = clock.time(np.array(picture.room_changes))
        self.change.set(times, -1e4, 1e4)
        if len(times):
            self.change_name.show(times[0], self.visible_range()[1][1], "the room changes")
        else:
            self.change_name.clear()

    def _mark_changes(self, frame: SignalsFrame) -> None:
        """Of a crowd of live changes, as from one drag, only the first is marked."""
        steps = np.array(frame.marks, float)
        is_first = np.diff(steps, prepend=-np.inf) > frame.span / 80
        self.marks.set(frame.picture.clock.time(steps[is_first]), -1e4, 1e4)
