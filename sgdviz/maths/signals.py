"""Signals: a correlated input, the best fixed filter, spectra and decibels."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sgdviz.maths.arrays import Array

_RIDGE = 1e-12  # as a share of the input's power: it only chooses among equally good filters
_PIECE = 2**16


def decibels(power: Array | float) -> Array:
    """10 log₁₀ of a power, or NaN where there is none."""
    power = np.asarray(power, float)
    return 10 * np.log10(np.where(power > 0, power, np.nan))


@lru_cache(maxsize=16)
def covariance(correlation: float, taps: int) -> Array:
    """Of a delay line on `autoregression`: entry (i, j) is ρ^|i − j|."""
    lags = np.arange(taps)
    return float(correlation) ** np.abs(lags[:, None] - lags)


def autoregression(correlation: float, before: Array, noise: Array) -> Array:
    """xₜ = ρxₜ₋₁ + √(1 − ρ²)nₜ along each row, carrying on from `before`. Its variance is 1.

    Each pass doubles the number of past terms that are summed, so few passes are needed.
    """
    x = np.sqrt(1 - correlation**2) * noise
    x[:, 0] += correlation * before
    lag = 1
    while lag < x.shape[1] and abs(correlation) ** lag > 1e-17:
        x[:, lag:] += correlation**lag * x[:, :-lag]
        lag *= 2
    return x


def filtered(x: Array, theta: Array) -> Array:
    """θᵀz at each place where x fills the delay line: len(x) − len(θ) + 1 values."""
    if len(x) * len(theta) < 2**22:
        return np.convolve(x, theta, "valid")
    overlap = len(theta) - 1
    response = np.fft.rfft(theta, _PIECE)
    pieces = []
    for first in range(0, len(x) - overlap, _PIECE - overlap):
        piece = x[first : first + _PIECE]
        pieces.append(np.fft.irfft(np.fft.rfft(piece, _PIECE) * response)[overlap : len(piece)])
    return np.concatenate(pieces)


def _correlation(x: Array, y: Array, taps: int) -> Array:
    """Zᵀy, where the rows of Z are the delay line on x."""
    if len(x) * taps < 2**22:
        return np.correlate(x, y, "valid")[::-1]
    length = _PIECE - taps + 1
    product = np.zeros(_PIECE // 2 + 1, complex)
    for first in range(0, len(y), length):
        of_y = np.fft.rfft(y[first : first + length], _PIECE)
        product += np.fft.rfft(x[first : first + _PIECE], _PIECE) * of_y.conj()
    return np.fft.irfft(product)[:taps][::-1]


def least_squares(x: Array, y: Array) -> Array:
    """The fixed θ that minimises Σ(y − θᵀz)². x starts L − 1 samples before y, for L taps.

    Z is never formed. Going one step down a diagonal of ZᵀZ moves both columns back by a sample,
    which adds one product at the start and takes one away at the end.
    """
    taps = len(x) - len(y) + 1
    entering = x[: taps - 1][::-1]
    leaving = x[len(y) :][::-1]
    gram = np.empty((taps, taps))
    gram[0] = gram[:, 0] = _correlation(x, x[taps - 1 :], taps)
    for i in range(taps - 1):
        gram[i + 1, 1:] = gram[i, :-1] + entering[i] * entering - leaving[i] * leaving
    ridge = _RIDGE * np.trace(gram) / taps
    if not ridge > 0:
        return np.zeros(taps)
    return np.linalg.solve(gram + ridge * np.eye(taps), _correlation(x, y, taps))


def frequency_response(theta: Array, points: int) -> tuple[Array, Array]:
    """Frequencies in cycles a sample, and the filter's gain at each, in dB."""
    size = 2 * max(points, len(theta))
    return np.fft.rfftfreq(size), decibels(np.abs(np.fft.rfft(theta, size)) ** 2)


def spectrum(x: Array, size: int) -> tuple[Array, Array]:
    """Frequencies in cycles a sample, and the power at each in dB, by Welch's method.

    White noise of variance 1 lies at 0 dB.
    """
    window = np.hanning(size + 1)[:-1]
    pieces = sliding_window_view(x, size)[:: size // 2] * window
    power = (np.abs(np.fft.rfft(pieces)) ** 2).mean(axis=0) / (window @ window)
    return np.fft.rfftfreq(size), decibels(power)
