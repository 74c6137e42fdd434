"""The real recordings that come with the app."""

from functools import cache
from pathlib import Path

import numpy as np

from sgdviz.data.sound import read_sound
from sgdviz.maths.arrays import Array

ECG_RATE = 360
SPEECH_RATE = 16_000
ECG_CREDIT = "ECG: MIT-BIH Arrhythmia Database, Moody & Mark 2001, PhysioNet, ODC-By 1.0."
SPEECH_CREDIT = "Speech: LibriVox, public domain, from PocketSphinx's test data. BSD-2-Clause."
CREDITS = f"{ECG_CREDIT}\n{SPEECH_CREDIT}"

_FOLDER = Path(__file__).parent / "bundled"
_COUNTS_IN_A_MILLIVOLT = 200


@cache
def ecg() -> Array:
    """20 seconds of record 208, in millivolts."""
    with np.load(_FOLDER / "ecg.npz") as archive:
        return archive["counts"] / _COUNTS_IN_A_MILLIVOLT


@cache
def speech() -> Array:
    """10 seconds of Sense and Sensibility, about its mean and with a peak of 0.9."""
    samples = read_sound(_FOLDER / "speech.flac").channels[0]
    samples = samples - samples.mean()
    return 0.9 * samples / np.abs(samples).max()
