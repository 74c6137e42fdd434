"""The input, the desired signal, the output and the error, scrolling past one above another."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.topics.signals.picture import Picture
from sgdviz.topics.signals.view.shared import SignalsFrame, time_axis
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme

_LANES = {"input": 3, "desired": 2, "output": 1, "error": 0}
_ROLES = {"input": "muted", "desired": "truth", "output": "second", "error": "measured"}
_NAMES = {"input": "input x", "desired": "desired y", "output": "output", "error": "error e"}
_TASK_NAMES = {
    "hum": {"input": "mains x", "desired": "ECG + hum y"},
    "echo": {"input": "speech x", "desired": "echo y"},
}
_PREDICTION_NAMES = {"input": "last value x", "desired": "next value y", "output": "forecast"}
_PEAK = 0.75  # the furthest that a signal goes from the middle of its lane, in lanes
_COLUMNS = 450  # of many samples, each column shows only its highest and lowest
_MOST_READ = 170_000  # samples; of more, only every so many are looked at
_FEW = 1200  # samples that are drawn one by one, with a thicker pen


def _outline(first: int, samples: Array, width: int) -> tuple[Array, Array]:
    """Few enough points to draw. The columns are fixed in time, so that they do not shimmer."""
    if width < 2 or len(samples) <= width:
        return first + np.arange(len(samples)), samples
    starts = np.arange(-first % width, len(samples), width)
    ends = [np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)]
    return first + np.repeat(starts, 2), np.column_stack(ends).ravel()


def _peak_heights(picture: Picture) -> tuple[float, float]:
    """Those of the input and of the desired signal, in lanes."""
    if picture.clock.rate >= 4000:  # sound swings as far down as up
        return 0.5, 0.5
    return _PEAK if picture.predicts else 0.3, _PEAK


def _points(
    picture: Picture, lane: str, start: int, samples: Array, every: int, shown: int
) -> tuple[Array, Array]:
    """Times and heights. `shown` is the number of steps across the whole plot."""
    width = shown // every // _COLUMNS if shown > _FEW else 1
    places, values = _outline(-(-start // every), samples, width)
    input_height, height = _peak_heights(picture)
    if lane == "input":
        heights = input_height * (values - picture.input_middle) / picture.input_peak
    else:
        middle = 0 if lane == "error" else picture.desired_middle
        heights = height * (values - middle) / picture.desired_peak
    return picture.clock.time(places * every), _LANES[lane] + np.clip(heights, -_PEAK, _PEAK)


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
        names = _NAMES | _TASK_NAMES.get(frame.settings.task, {})
        if picture.predicts:
            names |= _PREDICTION_NAMES
        self.ticks(1, [(height, names[lane]) for lane, height in _LANES.items()])
        time_axis(self, clock, right - window, right)
        self.frame(y=(-0.55, 3.05 + _peak_heights(picture)[0]))
        self.change.set(clock.time(np.array(picture.room_changes)), -1, 4)
        # A zoom that was made on other data may lie anywhere.
        times = np.array(self.visible_range()[0])
        first, last = np.clip((times - clock.origin) * clock.rate, 0, 1e15).astype(int).tolist()
        self._draw_lanes(picture, max(first - 1, 0), last + 2, frame.step)

    def _draw_lanes(self, picture: Picture, start: int, stop: int, step: int) -> None:
        shown = stop - start
        every = shown // _MOST_READ + 1
        start = max(start, picture.error.start)
        now = int(np.clip(step, start, max(stop, start)))
        error = picture.error.between(start, now, every)
        desired = picture.desired.between(start, now, every)
        past = {
            "input": picture.input.between(start, now, every),
            "desired": desired,
            "output": desired - error,
            "error": error,
        }
        used, unused = (self.thick, self.lanes) if shown <= _FEW else (self.lanes, self.thick)
        for lane, samples in past.items():
            used[lane].set(*_points(picture, lane, start, samples, every, shown))
            unused[lane].clear()
        first = max(now - 1, start)
        for lane, trace in (("input", picture.input), ("desired", picture.desired)):
            samples = trace.between(first, stop, every)
            self.coming[lane].set(*_points(picture, lane, first, samples, every, shown))
