"""The input, the desired signal, the output and the error, scrolling past one above another."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.topics.signals.picture import Picture
from sgdviz.topics.signals.view.shared import SignalsFrame, time_axis
from sgdviz.ui.plot import Plot
from sgdviz.ui.series import Curve
from sgdviz.ui.theme import Theme

_LANES = {"input": 3, "desired": 2, "output": 1, "error": 0}
_ROLES = {"input": "muted", "desired": "truth", "output": "second", "error": "measured"}
_NAMES = {"input": "input x", "desired": "desired y", "output": "output", "error": "error e"}
_PEAK = 0.75  # the height of the desired signal's peak, in lanes
_INPUT_PEAK = 0.3
_COLUMNS = 700  # past twice this many samples, each column shows its highest and lowest
_FEW = 1200  # samples that are drawn with a thicker pen


def _outline(first: int, samples: Array, width: int) -> tuple[Array, Array]:
    """Few enough points to draw. The columns are fixed in time, so that they do not shimmer."""
    if width < 2 or len(samples) <= width:
        return first + np.arange(len(samples)), samples
    starts = np.arange(-first % width, len(samples), width)
    ends = [np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)]
    return first + np.repeat(starts, 2), np.column_stack(ends).ravel()


class Signals(Plot):
    """The desired signal, the output and the error share one scale. What is to come is faint."""

    is_wide = True

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The signals")
        self.change = self.spans("muted", weight="thin", dash="dash")
        self.coming = {lane: self.curve("ghost", weight="thin") for lane in ("input", "desired")}
        self.lanes = {lane: self.curve(role, weight="thin") for lane, role in _ROLES.items()}
        self.thick = {lane: self.curve(role, weight="medium") for lane, role in _ROLES.items()}
        for series in self.canvas.series:
            series.pinnable = False

    def draw(self, frame: SignalsFrame) -> None:
        picture = frame.picture
        clock = picture.clock
        window = min(clock.window, picture.length or clock.window)
        if frame.settings.whole_run and picture.length:
            window = picture.length
        right = max(frame.step, window)
        self.set_title("The signals" if picture.length else "The signals of one run")
        self.set_labels(clock.label, "")
        self.ticks(1, [(height, _NAMES[lane]) for lane, height in _LANES.items()])
        time_axis(self, clock, right - window, right)
        self.frame(y=(-0.55, 3.35))
        self.change.set(clock.time(np.array(picture.room_changes)), -1, 4)
        (left, right_time), _ = self.visible_range()
        start = max(int((left - clock.origin) * clock.rate) - 1, 0)
        stop = int((right_time - clock.origin) * clock.rate) + 2
        self._draw_lanes(picture, start, stop, frame.step)

    def _draw_lanes(self, picture: Picture, start: int, stop: int, step: int) -> None:
        is_few = stop - start <= _FEW
        start = max(start, picture.error.start)
        now = int(np.clip(step, start, max(stop, start)))
        error = picture.error.between(start, now)
        desired = picture.desired.between(start, now)
        past = {
            "input": picture.input.between(start, now),
            "desired": desired,
            "output": desired - error,
            "error": error,
        }
        for lane, samples in past.items():
            used, unused = (self.thick, self.lanes) if is_few else (self.lanes, self.thick)
            self._set(used[lane], lane, picture, start, samples, stop - start)
            unused[lane].clear()
        for lane, trace in (("input", picture.input), ("desired", picture.desired)):
            first = max(now - 1, start)
            self._set(
                self.coming[lane], lane, picture, first, trace.between(first, stop), stop - start
            )

    def _set(
        self, curve: Curve, lane: str, picture: Picture, first: int, samples: Array, shown: int
    ) -> None:
        if not len(samples):
            curve.clear()
            return
        scale = (
            _INPUT_PEAK / picture.input_peak if lane == "input" else _PEAK / picture.desired_peak
        )
        if lane != "error":
            samples = samples - (
                picture.input_middle if lane == "input" else picture.desired_middle
            )
        steps, values = _outline(first, samples, shown // _COLUMNS)
        heights = np.clip(scale * values, -_PEAK, _PEAK)
        curve.set(picture.clock.time(steps), _LANES[lane] + heights)
