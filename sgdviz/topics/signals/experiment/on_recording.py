"""One filter, learning along a recording."""

from typing import Any

import numpy as np

from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import Table
from sgdviz.engine.report import Report
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.signals import decibels
from sgdviz.problems.filters import Samples
from sgdviz.topics.signals.experiment.filtering import Filtering
from sgdviz.topics.signals.picture import Line, Picture
from sgdviz.topics.signals.recordings import recording_for
from sgdviz.topics.signals.report import on_recording
from sgdviz.topics.signals.settings import SignalsSettings
from sgdviz.topics.signals.tape import Trace
from sgdviz.topics.signals.theory import (
    best_fixed_filter,
    best_fixed_reduction,
    last_quarter,
    reduction,
)

_BINS = 100  # points on the learning curve
_FEWEST_IN_A_BIN = 11
_PIECE = 2**16
_DIVERGED = 1e12  # times the desired signal's peak
_CHEAP = 200_000  # samples × taps up to which the best fixed filter is found at every step
_UPDATES = 40  # times that it is found along a longer recording


def _middle_and_peak(signal: Array) -> tuple[float, float]:
    """A signal is drawn about 0, unless it lies so far from 0 that it would look flat."""
    low = float(signal.min())
    high = float(signal.max())
    if low > high / 2 or high < low / 2:
        return (low + high) / 2, (high - low) or 1.0
    return 0.0, max(-low, high) or 1.0


class OnRecording(Filtering):
    def __init__(self, settings: SignalsSettings) -> None:
        super().__init__(settings, 1, None)
        recording = self.recording = recording_for(settings)
        length = len(recording)
        if settings.taps > length // 2:
            raise InputError(
                f"Too many taps: {length:,} samples can teach at most {length // 2:,}.", "taps"
            )
        self.clock = recording.clock
        self._input_middle, self._input_peak = _middle_and_peak(recording.input[1:])
        self._desired_middle, self._desired_peak = _middle_and_peak(recording.desired)
        self._largest_error = _DIVERGED * (abs(self._desired_middle) + self._desired_peak)
        if self.clock.heard_at >= 4000:  # steady noise would fill its lane and spill over
            self._desired_peak = max(self._desired_peak, 7 * float(recording.desired.std()))
        bins = int(np.clip(length // _FEWEST_IN_A_BIN, 1, _BINS))
        self._edges = np.arange(bins + 1) * length // bins
        unwanted = recording.unwanted(recording.desired, 0)
        self._before = np.add.reduceat(unwanted**2, self._edges[:-1]) / np.diff(self._edges)
        self._after: list[float] = []

    def advance(self, steps: int) -> None:
        recording = self.recording
        end = min(self.step + steps, len(recording))
        while self.step < end:
            stop = min(end, self.step + _PIECE)
            backwards = recording.delay_line(self.step, stop, self.settings.taps)[None, ::-1].copy()
            desired = recording.desired[None, self.step : stop].copy()
            samples = Samples(backwards, stop - self.step - 1, -1, desired)
            errors, _ = self.filters.adapt(self.update(self._largest_error), samples)
            self.errors.add(errors[:, 0])
            self.step += len(errors)
            self._close_bins()
            if self.step < stop:
                raise self.diverged(self._cause())

    def _cause(self) -> str:
        if self.settings.rule == "nlms":
            return "Normalised LMS is stable only for η below 2."
        return (
            "The step size is too large for the loudest part of this input. Normalised LMS "
            "divides by the input's power, and is stable for any η below 2."
        )

    def _close_bins(self) -> None:
        while len(self._after) < len(self._before):
            start, stop = self._edges[len(self._after) :][:2].tolist()
            if stop > self.step:
                return
            self._after.append(float(np.mean(self._left(start, stop) ** 2)))

    def _left(self, start: int, stop: int) -> Array:
        """What the filter has failed to cancel."""
        return self.recording.unwanted(self.errors.trace.between(start, stop), start)

    def end(self) -> int:
        return len(self.recording)

    def last(self) -> int:
        return len(self.recording)

    def pace(self) -> float:
        """Real time, or else about eight seconds for the whole."""
        if self.clock.label == "seconds":
            return self.clock.rate
        return float(f"{len(self.recording) / 8:.0e}")

    def traces(self) -> tuple[Trace, Trace]:
        return Trace(0, (self.recording.input,)), Trace(0, (self.recording.desired,))

    def _wiener(self) -> Array:
        return best_fixed_filter(self.recording, self.settings.taps, 0, len(self.recording)).copy()

    def _measurement(self, stop: int) -> on_recording.Measurement:
        recording = self.recording
        start = last_quarter(stop)
        before = recording.unwanted(recording.desired[start:stop], start)
        repeated = None
        if recording.predicts:
            repeated = reduction(start, before, before - recording.input[start:stop])
        return on_recording.Measurement(
            reduction(start, before, self._left(start, stop)),
            best_fixed_reduction(recording, self.settings.taps, start, stop),
            repeated,
        )

    def _shown_measurement(self) -> on_recording.Measurement:
        """The best fixed filter is too slow to find for every frame of a long recording."""
        length = len(self.recording)
        if length * self.settings.taps <= _CHEAP or self.step == length:
            return self._measurement(self.step)
        return self._measurement(self.step - self.step % max(length // _UPDATES, 1))

    def snapshot(self, span: int) -> Picture:
        recording = self.recording
        paths = [path for first, path in recording.paths if first < max(self.step, 1)]
        middles = (self._edges[:-1] + self._edges[1:]) / 2
        return Picture(
            self.clock,
            len(recording),
            recording.credit,
            recording.names,
            recording.predicts,
            *self.traces(),
            self.errors.trace,
            self._input_peak,
            self._desired_peak,
            self.filters.theta[0].copy(),
            paths[-1].copy() if paths else self._wiener(),
            "the room" if paths else "least squares",
            Line(middles[: len(self._after)], np.array(self._after)),
            before=Line(middles, self._before.copy()),
            room_changes=tuple(first for first, _ in recording.paths[1:]),
            input_middle=self._input_middle,
            desired_middle=self._desired_middle,
        )

    def report(self) -> Report:
        measured = self._shown_measurement()
        return on_recording.report(self.settings, self.recording, measured, self.step, self.ready())

    def explanations(self) -> dict[str, Explanation]:
        measured = self._shown_measurement()
        return on_recording.explanations(self.settings, self.recording, measured, self.step)

    def summary(self) -> dict[str, Any]:
        measured = self._measurement(self.step)
        theta = self.filters.theta[0].copy()
        return {
            "weights": theta,
            "wiener": self._wiener(),
            "excess_measured": None,
            "excess_stderr": None,
            "excess_theory": None,
            "eigenvalue_spread": None,
            "reduction_db": measured.adaptive.db,
            "best_fixed_db": measured.fixed.db if measured.fixed else None,
            "repeat_last_db": measured.repeated.db if measured.repeated else None,
            "reduction_now_db": self._newest_reduction(),
        }

    def _newest_reduction(self) -> float | None:
        """At the last point of the learning curve."""
        if not self._after:
            return None
        return float(decibels(self._before[len(self._after) - 1]) - decibels(self._after[-1]))

    def tables(self) -> dict[str, Table]:
        count = len(self._after)
        learning = {
            "step": self._edges[1 : count + 1].copy(),
            "before_db": decibels(self._before[:count]),
            "after_db": decibels(np.array(self._after)),
        }
        return {
            "learning": learning,
            "weights": self.weights_table(self._wiener()),
            "signals": self.signals_table(),
        }
