"""A user's own signals: one or two columns of a table, or channels of a sound file.

They are kept as text for a scene. Its first line is the sample rate, or 0 for a table, and the
number of channels. The rest is Base64: FLAC for sound, and compressed exact numbers for a table.
"""

import base64
import zlib
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.data.sound import MOST_SAMPLES, decode_sound, flac_bytes
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

FEWEST_SAMPLES = 8

_SMALLEST, _LARGEST = 1e-20, 1e20  # of a signal's peak


@dataclass(frozen=True, eq=False)
class Channels:
    """The input and the desired signal, or a single signal to predict."""

    values: Array  # (1 or 2, samples)
    rate: int  # 0 for a table

    def text(self) -> str:
        if self.rate:
            content = flac_bytes(self.values)
        else:
            content = zlib.compress(self.values.astype("<f8").tobytes())
        return f"{self.rate} {len(self.values)}\n{base64.encodebytes(content).decode()}"


@lru_cache(maxsize=2)
def read_channels(text: str) -> Channels:
    """The reverse of `Channels.text`."""
    first, _, rest = text.partition("\n")
    try:
        rate, count = map(int, first.split())
        content = base64.b64decode(rest)
        if rate:
            values = decode_sound(content, "The recording").channels
        else:
            unpacker = zlib.decompressobj()
            values = np.frombuffer(unpacker.decompress(content, 16 * MOST_SAMPLES), "<f8")
            values = values.reshape(count, -1) if unpacker.eof else np.empty((0, 0))
        whole = len(values) == count in (1, 2) and 0 <= rate < 10**7 and np.isfinite(values).all()
    except (ValueError, zlib.error):
        whole = False
    if not whole:
        raise InputError("The saved recording is damaged. Import its file again.", "imported")
    for signal in values:
        check_signal(signal, "The saved signal")
    return Channels(values, rate)


def check_signal(signal: Array, name: str) -> None:
    if len(signal) < FEWEST_SAMPLES:
        raise InputError(f"{name} has fewer than {FEWEST_SAMPLES} samples, too few to learn from.")
    if not signal.any():
        raise InputError(f"{name} is silent: every sample is 0, so there is nothing to learn.")
    if signal.min() == signal.max():
        raise InputError(f"{name} is the constant {signal[0]:g}, so there is nothing to learn.")
    if not _SMALLEST <= np.abs(signal).max() <= _LARGEST:
        raise InputError(f"{name} must peak between 1e-20 and 1e20. Give it in other units.")
