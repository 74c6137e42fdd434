"""The filter's gain at each frequency, and the spectra before and after it."""

import numpy as np

from sgdviz.maths.signals import frequency_response, spectrum
from sgdviz.topics.signals.theory import last_quarter
from sgdviz.topics.signals.view.shared import SignalsFrame, tens
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme

_POINTS = 512  # across the visible range
_MOST_POINTS = 2**16
_MOST_SAMPLES = 2**15  # in a spectrum
_FEWEST_SAMPLES = 16


class _FrequencyPlot(Plot):
    def frequencies(self, frame: SignalsFrame) -> float:
        """Lay out the frequency axis. It returns how many times the user has zoomed in."""
        clock = frame.picture.clock
        self.set_labels(f"frequency ({clock.frequency})", self.y_label)
        self.frame(x=(0, clock.rate / 2))
        (left, right), _ = self.visible_range()
        return max(clock.rate / 2 / (right - left), 1)

    y_label = ""


class Response(_FrequencyPlot):
    y_label = "gain (dB)"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The frequency response")
        self.input_power = self.curve("second", "the input's power", "medium")
        self.best = self.curve("truth", weight="medium")
        self.learnt = self.curve("measured", "learnt θ")

    def draw(self, frame: SignalsFrame) -> None:
        picture = frame.picture
        points = min(_POINTS * 2 ** int(np.log2(self.frequencies(frame))), _MOST_POINTS)
        self.best.label = picture.best_name
        with np.errstate(all="ignore"):
            for curve, theta in ((self.best, picture.best), (self.learnt, picture.weights)):
                cycles, gain = frequency_response(theta, points)
                curve.set(cycles * picture.clock.rate, gain)
        rho = frame.settings.correlation
        if frame.settings.task == "identify" and rho:
            # Such an input is white noise through the inverse of this filter.
            cycles, gain = frequency_response(np.array([1, -rho]) / np.sqrt(1 - rho**2), points)
            self.input_power.set(cycles * picture.clock.rate, -gain)
        else:
            self.input_power.clear()
        gain = frequency_response(picture.best, _POINTS)[1]
        top = np.fmax.reduce(gain)
        self.frame(y=tens(np.clip(np.fmin.reduce(gain) - 3, top - 40, top - 25), top + 2))


class Spectra(_FrequencyPlot):
    """Of the last quarter of the run. Before there is one, of the start of the desired signal."""

    y_label = "power (dB)"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Spectra")
        self.before = self.curve("truth", "before: desired y")
        self.after = self.curve("measured", "after: error e", "medium")
        self.before.pinnable = False
        self.before.stays_in_legend = self.after.stays_in_legend = True  # they mostly coincide

    def draw(self, frame: SignalsFrame) -> None:
        picture = frame.picture
        zoom = self.frequencies(frame)
        start = max(last_quarter(frame.step), frame.step - _MOST_SAMPLES)
        before = picture.desired.between(start, frame.step)
        after = picture.error.between(start, frame.step)
        if len(before) < _FEWEST_SAMPLES:
            before = picture.desired.between(
                0, min((picture.length or 0) // 4, _MOST_SAMPLES) or 128
            )
        for curve, samples in ((self.before, before), (self.after, after)):
            if len(samples) < _FEWEST_SAMPLES:
                curve.clear()
                continue
            wanted = min(len(samples) / 4, 256) * zoom
            size = 2 ** int(np.log2(np.clip(wanted, _FEWEST_SAMPLES, len(samples))))
            with np.errstate(all="ignore"):
                cycles, power = spectrum(samples, size)
            curve.set(cycles * picture.clock.rate, power)
        level = 20 * np.log10(picture.desired_peak)
        if picture.length is None:
            self.frame(y=tens(level - 40, level + 3))
        elif picture.clock.rate >= 4000:  # sound is mostly far below its peak
            self.frame(y=tens(level - 70, level + 3))
        else:
            self.frame(y=tens(level - (65 if picture.clock.rate > 1 else 40), level + 8))
