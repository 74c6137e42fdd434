"""`maths/adaptive.py` as one compiled loop. Only `compiled.Loader` imports this."""

import numpy as np
from numba import njit

from sgdviz.maths.adaptive import RULES
from sgdviz.maths.arrays import Array
from sgdviz.maths.lms import NLMS_GUARD

SIGNATURE = (
    "(i8, f8, f8, f8, f8, f8[:, ::1], f8[:, :, ::1], f8[:, ::1], i8, i8, f8[:, ::1], "
    "f8[::1], f8, i8, i8, f8[:, ::1], f8[:, ::1])"
)
_LMS, _NLMS, _SIGN = map(RULES.index, ("lms", "nlms", "sign"))


@njit(fastmath={"reassoc", "contract"})
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@njit(fastmath={"contract"})
def _excess(theta: Array, target: Array, correlation: float) -> float:
    """uᵀRu for Rᵢⱼ = ρ^|i − j|, in one pass: uᵀz is a sum of L independent terms."""
    carried = 0.0
    total = 0.0
    for i in range(len(theta)):
        total += carried * carried
        carried = correlation * carried + (theta[i] - target[i])
    return (1 - correlation * correlation) * total + carried * carried


@njit(cache=True, nogil=True, error_model="numpy")
def adapt(
    rule: int,
    eta: float,
    forgetting: float,
    leakage: float,
    largest_error: float,
    thetas: Array,
    ps: Array,
    values: Array,
    first: int,
    stride: int,
    desired: Array,
    target: Array,
    correlation: float,
    first_measured: int,
    every: int,
    errors: Array,
    excess: Array,
) -> int:
    """Returns the steps that every run could take. Some runs may have taken more than that.

    The arguments are the fields of `Update`, `Filters`, `Samples` and `Truth`.
    """
    runs, taps = thetas.shape
    steps = desired.shape[1]
    pz = np.empty(taps)
    kept = 1 - leakage
    for run in range(runs):
        theta = thetas[run]
        line = values[run]
        next_measured = first_measured
        for t in range(steps):
            start = first + t * stride
            z = line[start : start + taps]
            e = desired[run, t] - _dot(theta, z)
            if not abs(e) <= largest_error:
                steps = t
                break
            if rule <= _SIGN:
                if rule == _LMS:
                    factor = 2 * eta * e
                elif rule == _NLMS:
                    factor = eta * e / (NLMS_GUARD + _dot(z, z))
                else:
                    factor = eta * np.sign(e)
                for i in range(taps):
                    theta[i] = kept * theta[i] + factor * z[i]
            else:
                p = ps[run]
                for i in range(taps):
                    pz[i] = _dot(p[i], z)
                spread = forgetting + _dot(z, pz)
                if not 0 < spread < np.inf:
                    steps = t
                    break
                factor = e / spread
                shrink = 1 / np.sqrt(spread)
                for i in range(taps):
                    theta[i] = kept * theta[i] + factor * pz[i]
                    pz[i] *= shrink
                growth = 1 / forgetting
                for i in range(taps):
                    row = p[i]
                    own = pz[i]
                    for j in range(taps):
                        row[j] = (row[j] - own * pz[j]) * growth
            errors[t, run] = e
            if t == next_measured:
                next_measured += every
                excess[t, run] = _excess(theta, target, correlation)
    return steps
