"""Sound for the loudspeaker: which stretch, how loud, and the device that plays it."""

from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from sgdviz.data.sound import loudness, no_louder_than
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.topics.signals.picture import Picture

LOUDEST = 0.15  # the root mean square of the loudest moment, as a share of full scale
PEAK = 0.5

_LONGEST, _SHORTEST = 10.0, 0.1  # seconds
_FADE = 0.01  # seconds
_LOWEST_RATE, _USUAL_RATE, _HIGHEST_RATE = 8000, 48_000, 192_000


def clip_to_hear(picture: Picture, step: int, after: bool) -> tuple[Array, int]:
    """The seconds that lead up to this step, and their rate. Before and after share one gain."""
    rate = picture.clock.heard_at
    start = max(step - round(_LONGEST * rate), picture.error.start)
    stop = step
    if stop - start < _SHORTEST * rate:
        if after or picture.length is None:
            raise InputError("There is too little to hear yet. Press Play first.")
        stop = round(_LONGEST * rate)
    before = picture.desired.between(start, stop)
    if not before.any():
        raise InputError("This stretch is silent.")
    samples = no_louder_than(picture.error.between(start, stop), before, rate) if after else before
    gain = min(LOUDEST / loudness(before, rate).max(), PEAK / np.abs(before).max())
    samples = np.clip(gain * samples, -PEAK, PEAK)
    if not _LOWEST_RATE <= rate <= _HIGHEST_RATE:
        times = np.arange(0, len(samples), rate / _USUAL_RATE)
        samples = np.interp(times, np.arange(len(samples)), samples)
        rate = _USUAL_RATE
    from_ends = np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1])
    return samples * np.minimum(from_ends / (_FADE * rate), 1), rate


def _backends() -> list[Any]:
    """All but the one that plays to nowhere."""
    from miniaudio import Backend

    return [backend for backend in Backend if backend not in (Backend.NULL, Backend.CUSTOM)]


def _open_device(rate: int) -> Any:
    import miniaudio

    return miniaudio.PlaybackDevice(
        miniaudio.SampleFormat.FLOAT32, 1, rate, backends=_backends(), app_name="sgdviz"
    )


def _pieces(samples: Array) -> Generator[bytes, int, None]:
    """The device asks for so many samples at a time."""
    at = 0
    wanted = yield b""
    while at < len(samples):
        piece = samples[at : at + wanted]
        at += wanted
        wanted = yield piece.astype(np.float32).tobytes()


class Loudspeaker:
    """It holds the sound device only while it plays."""

    def __init__(self) -> None:
        self._device: Any = None

    def play(self, samples: Array, rate: int) -> None:
        import miniaudio

        self.stop()
        pieces = _pieces(samples)
        next(pieces)
        try:
            self._device = _open_device(rate)
            self._device.start(pieces)
        except miniaudio.MiniaudioError:
            self.stop()
            message = "There is no sound device, or it is busy. Export can save the sound as WAV."
            raise InputError(message) from None

    def stop(self) -> None:
        if self._device is not None:
            self._device.close()
            self._device = None


def _has_device() -> bool:
    """One is opened, since Linux lists devices even with no sound card."""
    import miniaudio

    try:
        _open_device(_USUAL_RATE).close()
    except miniaudio.MiniaudioError:
        return False
    return True


@cache
def look_for_device() -> Future[bool]:
    """Whether there is a sound device. It is asked once, on a thread, since it can take a while."""
    thread = ThreadPoolExecutor(1, "sgdviz-sound")
    found = thread.submit(_has_device)
    thread.shutdown(wait=False)
    return found
