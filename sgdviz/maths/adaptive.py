"""Adaptive filters: the rules of `lms.py`, and recursive least squares, along a signal.

The input vector is a delay line, z = (xₜ, xₜ₋₁, …, xₜ₋L₊₁), the output is θᵀz, and the error is
e = y − θᵀz. Leakage shrinks the weights a little at each step: θ ← (1 − leakage)θ + the step.
"""

from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.lms import NLMS_GUARD

RULES = ("lms", "nlms", "sign", "rls")
RLS_DELTA = 0.01  # P starts as I/δ


def rls_step(theta: Array, p: Array, z: Array, y: float, forgetting: float) -> tuple[Array, Array]:
    """The batch method, one sample at a time. It returns the next θ and P.

    P is the inverse of δI + Σzzᵀ. Adding one more zzᵀ changes that inverse by a matrix of rank
    one, so nothing is ever inverted. With `forgetting` λ, a sample of age k counts as λᵏ.
    """
    e = y - theta @ z
    gain = p @ z / (forgetting + z @ p @ z)
    return theta + gain * e, (p - np.outer(gain, z @ p)) / forgetting


@dataclass(frozen=True)
class Update:
    rule: str
    eta: float
    forgetting: float
    leakage: float
    largest_error: float  # past this, the filter has diverged


def adapt_one(
    update: Update, theta: Array, p: Array, inputs: Array, desired: Array, errors: Array
) -> int:
    """Change θ and P in place, for each row z of `inputs`, and write each e into `errors`.

    It returns the number of steps taken, and stops before a step that would blow up.
    """
    rule = update.rule
    for t, y in enumerate(desired.tolist()):
        z = inputs[t]
        e = y - float(theta.dot(z))
        if not abs(e) <= update.largest_error:
            return t
        if rule == "lms":
            step = 2 * update.eta * e * z
        elif rule == "nlms":
            step = update.eta * e / (NLMS_GUARD + float(z.dot(z))) * z
        elif rule == "sign":
            step = update.eta * np.sign(e) * z
        else:
            pz = p @ z
            spread = update.forgetting + float(z.dot(pz))
            if not 0 < spread < np.inf:
                return t
            step = e / spread * pz
            root = pz / np.sqrt(spread)  # so that rounding leaves P symmetric
            p -= np.outer(root, root)
            p /= update.forgetting
        if update.leakage:
            theta *= 1 - update.leakage
        theta += step
        errors[t] = e
    return len(desired)


def step_many(update: Update, theta: Array, p: Array, z: Array, y: Array) -> Array | None:
    """One step of many runs, in place. θ and z are (runs, taps).

    It returns each run's error, or None, having changed nothing, if any run would blow up.
    """
    e = y - np.einsum("rl,rl->r", theta, z)
    if not np.abs(e).max() <= update.largest_error:
        return None
    direction = z
    if update.rule == "lms":
        factor = 2 * update.eta * e
    elif update.rule == "nlms":
        factor = update.eta * e / (NLMS_GUARD + np.einsum("rl,rl->r", z, z))
    elif update.rule == "sign":
        factor = update.eta * np.sign(e)
    else:
        direction = np.einsum("rkl,rl->rk", p, z)
        spread = update.forgetting + np.einsum("rl,rl->r", z, direction)
        if not ((spread > 0) & (spread < np.inf)).all():
            return None
        factor = e / spread
        root = direction / np.sqrt(spread)[:, None]
        p -= root[:, :, None] * root[:, None, :]
        p /= update.forgetting
    if update.leakage:
        theta *= 1 - update.leakage
    theta += factor[:, None] * direction
    return e


def rls_excess(noise_std: float, taps: int, forgetting: float, samples: Array | float) -> Array:
    """About σ²L/n, where n is the number of samples that the filter in effect remembers.

    For weights wₖ = λᵏ that is (Σw)²/Σw², which grows to (1 + λ)/(1 − λ).
    """
    remembered = np.asarray(samples, float)
    if forgetting < 1:
        faded = forgetting**remembered
        remembered = (1 + forgetting) / (1 - forgetting) * (1 - faded) / (1 + faded)
    return noise_std**2 * taps / remembered
