"""Each task's signals, other than those that are generated without end."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

import numpy as np

from sgdviz.data import recordings
from sgdviz.data.channels import Channels
from sgdviz.data.series import BUNDLED
from sgdviz.engine.shared import Shared
from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.signals import autoregression, filtered
from sgdviz.topics.signals.settings import SignalsSettings

MAINS = 50  # hertz
ROOM_TAPS = 256

_HUM_SIZE = 1.0  # millivolts
_MICROPHONE_NOISE = 5e-4
_ECG_SPEED_UP = 8  # or it would be too low to hear


@dataclass(frozen=True)
class Clock:
    """How samples are counted on an axis, and how they are played."""

    label: str = "sample"
    rate: float = 1  # samples in one unit of the axis
    origin: float = 0
    frequency: str = "cycles a sample"
    window: int = 128  # samples that the scrolling plot shows
    heard_at: int = 0  # samples a second, or 0 if this is not sound

    def time(self, samples: Array | float) -> Array:
        return self.origin + np.asarray(samples) / self.rate


def _in_seconds(rate: int, window: float, heard_at: int) -> Clock:
    return Clock("seconds", rate, 0, "Hz", max(round(window * rate), 16), heard_at)


@dataclass(frozen=True, eq=False)
class Recording(Shared):
    input: Array  # in a prediction, the desired signal one sample late
    desired: Array
    clock: Clock
    credit: str
    names: tuple[str, str]  # of the input and the desired signal
    predicts: bool = False
    wanted: Array | None = None  # the part of the desired signal that should be left in the error
    paths: tuple[tuple[int, Array], ...] = ()  # the true filters, each with its first step

    def __len__(self) -> int:
        return len(self.desired)

    def unwanted(self, signal: Array, start: int) -> Array:
        """What a stretch of the desired signal or of the error holds that should be cancelled."""
        return signal if self.wanted is None else signal - self.wanted[start : start + len(signal)]

    def delay_line(self, start: int, stop: int, taps: int) -> Array:
        """The input that those steps see, with zeros before the recording begins."""
        zeros = np.zeros(max(taps - 1 - start, 0))
        return np.concatenate([zeros, self.input[max(start - taps + 1, 0) : stop]])


def recording_for(s: SignalsSettings) -> Recording:
    if s.task == "hum":
        return _hum(s.seed)
    if s.task == "echo":
        return _echo(s.seed)
    if s.task == "predict":
        return _series(s.series)
    channels = s.channels()
    return _own(channels, s.data, s.input, s.desired) if channels else _two_microphones(s.seed)


def _through(path: Array, x: Array) -> Array:
    return filtered(np.concatenate([np.zeros(len(path) - 1), x]), path)


@lru_cache(maxsize=2)
def _hum(seed: int) -> Recording:
    """The hum's phase wanders slowly, as it does when a patient or a cable moves."""
    ecg = recordings.ecg()
    seconds = np.arange(len(ecg)) / recordings.ECG_RATE
    mains = 2 * np.pi * MAINS * seconds
    phase = generator(seed, "hum").uniform(0.4, 1) + 0.2 * np.sin(2 * np.pi * seconds / 20)
    return Recording(
        np.sin(mains),
        ecg + _HUM_SIZE * np.sin(mains + phase),
        _in_seconds(recordings.ECG_RATE, 2.5, _ECG_SPEED_UP * recordings.ECG_RATE),
        f"The hum was added. {recordings.ECG_CREDIT}",
        ("mains", "ECG + hum"),
        wanted=ecg,
    )


def _room(seed: int, number: int) -> Array:
    """The direct sound after a delay, a few strong reflections, and a fading tail."""
    rng = generator(seed, "room", number)
    delay = (20, 56)[number]
    age = np.arange(ROOM_TAPS - delay)
    tail = 0.06 * rng.standard_normal(len(age))
    tail[rng.choice(np.arange(12, 110), 5, replace=False)] = rng.choice([-0.45, 0.45], 5)
    tail[0] = 0.55
    return np.concatenate([np.zeros(delay), tail * np.exp(-age / 60)])


@lru_cache(maxsize=2)
def _echo(seed: int) -> Recording:
    speech = recordings.speech()
    half = len(speech) // 2
    rooms = (_room(seed, 0), _room(seed, 1))
    echo = np.concatenate([_through(rooms[0], speech)[:half], _through(rooms[1], speech)[half:]])
    noise = _MICROPHONE_NOISE * generator(seed, "microphone").standard_normal(len(speech))
    return Recording(
        speech,
        echo + noise,
        _in_seconds(recordings.SPEECH_RATE, 2.5, recordings.SPEECH_RATE),
        f"The room is simulated. {recordings.SPEECH_CREDIT}",
        ("speech", "echo"),
        paths=((0, rooms[0]), (half, rooms[1])),
    )


@lru_cache(maxsize=2)
def _two_microphones(seed: int) -> Recording:
    """One hears a fan. The other hears a voice, and the fan through a short path."""
    speech = recordings.speech()
    rng = generator(seed, "fan")
    fan = 0.2 * autoregression(0.6, np.zeros(1), rng.standard_normal((1, len(speech))))[0]
    path = rng.standard_normal(24) * np.exp(-np.arange(24) / 6)
    noise = _through(path, fan)
    return Recording(
        fan,
        0.25 * speech + 0.2 * noise / noise.std(),
        _in_seconds(recordings.SPEECH_RATE, 2.5, recordings.SPEECH_RATE),
        f"An example, with simulated noise. {recordings.SPEECH_CREDIT}",
        ("fan", "voice + fan"),
    )


def _predicted(series: Array, clock: Clock, credit: str, name: str) -> Recording:
    late = np.concatenate([[0], series[:-1]])
    return Recording(late, series, clock, credit, ("the past", name), predicts=True)


@lru_cache(maxsize=3)
def _series(name: str) -> Recording:
    if name == "speech":
        clock = _in_seconds(recordings.SPEECH_RATE, 2.5, recordings.SPEECH_RATE)
        return _predicted(recordings.speech(), clock, recordings.SPEECH_CREDIT, "speech")
    if name == "ecg":
        clock = _in_seconds(recordings.ECG_RATE, 2.5, _ECG_SPEED_UP * recordings.ECG_RATE)
        return _predicted(recordings.ecg(), clock, recordings.ECG_CREDIT, "ECG")
    years, numbers = BUNDLED[name].points()
    clock = Clock("year", 1, years[0], "cycles a year", 100)
    return _predicted(numbers, clock, BUNDLED[name].credit, name)


@lru_cache(maxsize=2)
def _own(channels: Channels, data: str, input: str, desired: str) -> Recording:
    length = channels.values.shape[1]
    if channels.rate:
        clock = _in_seconds(channels.rate, 2.5, channels.rate)
        input = f"channel {input}"
        desired = f"channel {desired}"
    else:
        clock = Clock(window=int(np.clip(length // 10, 128, 2000)))
    source = f"{PurePath(data).name}, {length:,} samples"
    if len(channels.values) == 1:
        return _predicted(channels.values[0], clock, f"{source}: {desired} is predicted.", desired)
    credit = f"{source}: the input is {input}, and the desired signal is {desired}."
    return Recording(channels.values[0], channels.values[1], clock, credit, (input, desired))
