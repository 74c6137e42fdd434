"""Sound files, and a safe level to play at. The library is imported only when it is needed."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sgdviz.data.files import read_bytes
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array

SOUNDS = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff")
MOST_SAMPLES = 3_000_000  # in a channel
MOST_CHANNELS = 8

_MOST_MEGABYTES = 200
_FLAC_RATE = 48_000  # FLAC cannot state every rate, so the true one is kept beside it
_MOMENT = 0.02  # seconds over which loudness is measured


@dataclass(frozen=True, eq=False)
class Sound:
    channels: Array  # (channels, samples), within ±1
    rate: int


def is_sound(source: Path | str | None) -> bool:
    return isinstance(source, Path) and source.suffix.lower() in SOUNDS


def read_sound(path: Path) -> Sound:
    return decode_sound(read_bytes(path, _MOST_MEGABYTES), path.name)


def decode_sound(content: bytes, name: str) -> Sound:
    import soundfile

    try:
        with soundfile.SoundFile(io.BytesIO(content)) as file:
            if file.channels > MOST_CHANNELS:
                raise InputError(
                    f"{name} has {file.channels} channels. The limit is {MOST_CHANNELS}."
                )
            rate = file.samplerate
            samples = file.read(min(file.frames, MOST_SAMPLES + 1), always_2d=True)
    except soundfile.SoundFileError:
        raise InputError(
            f"{name} cannot be read as sound. It must be a whole WAV, FLAC, Ogg or MP3 file."
        ) from None
    if len(samples) > MOST_SAMPLES:
        raise InputError(
            f"{name} is longer than the limit of {MOST_SAMPLES:,} samples, which at "
            f"{rate:,} Hz is {MOST_SAMPLES / rate:.1f} seconds. Cut it shorter."
        )
    if not np.isfinite(samples).all():
        at = int(np.argmin(np.isfinite(samples).all(axis=1))) + 1
        raise InputError(f"{name} has a gap: sample {at:,} is not a number.")
    return Sound(samples.T / np.abs(samples).max(initial=1), rate)


def flac_bytes(channels: Array) -> bytes:
    """Exact for sound of up to 24 bits. Finer sound is rounded to that."""
    import soundfile

    counts = np.clip(np.round(channels.T * 2**23), -(2**23), 2**23 - 1).astype(np.int32)
    subtype = "PCM_24" if (counts % 256).any() else "PCM_16"
    file = io.BytesIO()
    soundfile.write(file, counts << 8, _FLAC_RATE, subtype, format="FLAC")
    return file.getvalue()


def wav_bytes(samples: Array, rate: int) -> bytes:
    import soundfile

    file = io.BytesIO()
    soundfile.write(file, np.clip(samples, -1, 1), rate, "PCM_24", format="WAV")
    return file.getvalue()


def loudness(samples: Array, rate: int) -> Array:
    """The root mean square of the moment that each sample lies in."""
    length = max(round(_MOMENT * rate), 16)
    starts = np.arange(0, len(samples), length)
    power = np.add.reduceat(samples**2, starts) / length
    return np.repeat(np.sqrt(power), length)[: len(samples)]


def no_louder_than(samples: Array, reference: Array, rate: int) -> Array:
    """Turn down each moment that is louder than the loudest of the reference."""
    ceiling = loudness(reference, rate).max()
    own = loudness(samples, rate)
    return samples * np.divide(ceiling, own, out=np.ones(len(own)), where=own > ceiling)
