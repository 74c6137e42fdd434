"""What a rule's ψ does on average: a = E[ψ′(e)] and c = E[ψ(e)²].

The error is taken to be e = w + N(0, ζ): the noise, blurred by the excess cost ζ.
"""

from functools import lru_cache
from math import ceil, log2, sqrt

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.noise import LAWS
from sgdviz.maths.rules import Psi

SMALLEST_VARIANCE = 1e-280  # products of anything less would be rounded to 0

_CELLS, _REACH, _FINE = 8192, 40.0, 4
_WIDTH = 2 * _REACH / _CELLS
# In units of e's standard deviation. One cell is centred on 0, where the sign rule jumps.
_CENTRES = (np.arange(_CELLS) - _CELLS // 2) * _WIDTH
_EDGES = np.append(_CENTRES, _REACH) - _WIDTH / 2
_INSIDE = _CENTRES + _WIDTH * ((np.arange(_FINE) + 0.5) / _FINE - 0.5)[:, None]
_FREQUENCIES = 2 * np.pi * np.fft.rfftfreq(_CELLS, _WIDTH)


@lru_cache(maxsize=128)
def _error_density(noise: str, share: float) -> Array:
    """The density of e with variance 1, when `share` of that variance is the Gaussian blur."""
    if share == 0:
        return LAWS[noise].density(_CENTRES)
    scale = sqrt(1 - share)
    mass = (_CENTRES == 0) * 1.0 if share == 1 else LAWS[noise].density(_INSIDE / scale).sum(axis=0)
    blurred = np.fft.irfft(np.fft.rfft(mass / mass.sum()) * np.exp(-share * _FREQUENCIES**2 / 2))
    # The transform's rounding error in the far tails would swamp a fast-growing ψ.
    return np.where(blurred > 1e-15, blurred, 0) / _WIDTH


@lru_cache(maxsize=4096)
def gains(psi: Psi, noise: str, noise_std: float, excess: float = 0.0) -> tuple[float, float]:
    """(a, c) by quadrature. Summing the rises of ψ, not its slopes, lets it jump."""
    variance = noise_std**2 + excess
    if variance == 0:
        return np.nan, np.nan
    sd = sqrt(variance)
    # Rounded so that the cache serves every σ, and every ζ that drowns the noise.
    share = float(f"{excess / variance:.9g}") if noise_std > _WIDTH * sd else 1.0
    density = _error_density(noise, share)
    used = density > 0
    with np.errstate(all="ignore"):
        at_edges = psi(sd * _EDGES)
        a = np.diff(at_edges)[used] @ density[used] / sd
        c = (at_edges[:-1] ** 2 + at_edges[1:] ** 2)[used] @ density[used] / (2 * density.sum())
    if abs(a) * sd < 1e-12 * np.sqrt(c) < np.inf:  # rounding, where an even ψ has no slope at all
        a = 0.0
    return float(a), float(c)


def has_finite_power(psi: Psi, noise: str, noise_std: float) -> bool:
    """Whether E[ψ(w)²] is finite. If not, the c of `gains` says only where the grid ends.

    In a finite integral, each doubling of |w| far out in the tail adds less than the one before.
    """
    density, distance = _error_density(noise, 0.0), np.abs(_CENTRES) / _REACH
    with np.errstate(all="ignore"):
        terms = np.where(density > 0, psi(noise_std * _CENTRES) ** 2 * density, 0)
    last, before = terms[distance > 1 / 2], terms[(distance > 1 / 4) & (distance <= 1 / 2)]
    return not last.sum() > before.sum() and bool(np.isfinite(terms.sum()))


def _finest(noise_std: float) -> float:
    """With no noise, or none whose square a float can hold, any small scale will do."""
    return noise_std / 4 if noise_std**2 > SMALLEST_VARIANCE else 1e-12


def blur_scale(noise_std: float, excess: float) -> float:
    """The gains change little while this changes little: it is about the finest detail in e."""
    return _finest(noise_std) + sqrt(max(excess, 0))


def gains_near(psi: Psi, noise: str, noise_std: float, excess: float) -> tuple[float, float]:
    """`gains`, on a parabola through three cached values whose `blur_scale`s are 12 % apart."""
    unit = _finest(noise_std)
    position = 6 * log2(blur_scale(noise_std, excess) / unit)
    node = max(round(position), 1)
    t, a, c = position - node, 0.0, 0.0
    for k, weight in ((-1, t * (t - 1) / 2), (0, 1 - t * t), (1, t * (t + 1) / 2)):
        there = gains(psi, noise, noise_std, (unit * (2 ** ((node + k) / 6) - 1)) ** 2)
        a, c = a + weight * there[0], c + weight * there[1]
    return a, c


@lru_cache(maxsize=64)
def resting_point(psi: Psi, noise: str, noise_std: float) -> float | None:
    """The b with E[ψ(w − b)] = 0, where an intercept comes to rest. None if there is none.

    It minimises E[Ψ(w − b)], with Ψ′ = ψ: the noise's mean for LMS, its median for the sign rule.
    """
    from scipy.optimize import bisect  # slow to import, and the LMS tab does not need it

    mass = LAWS[noise].density(_INSIDE).ravel()
    used = mass > 1e-15
    w, mass = noise_std * _INSIDE.ravel()[used], mass[used] / mass.sum()
    low, high = -10 * noise_std, 10 * noise_std
    with np.errstate(all="ignore"):
        if not psi(w - low) @ mass > 0 > psi(w - high) @ mass:
            return None
        rest = float(bisect(lambda b: psi(w - b) @ mass, low, high, xtol=1e-9 * noise_std))
    unit = (high - low) / 2**20  # later digits mean nothing, and would vary with the solver
    rest = ceil(rest / unit) * unit
    return rest if abs(rest) > _WIDTH * noise_std / _FINE else 0.0  # finer than the grid is 0
