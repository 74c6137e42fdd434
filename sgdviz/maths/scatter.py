"""How much the runs differ at the floor, which sets the least error bar that a verdict may use."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.linear import Model
from sgdviz.maths.noise import LAWS
from sgdviz.maths.response import term_kurtosis
from sgdviz.maths.rules import Rule


def floor_spread(model: Model, rule: Rule, eta: float, square: Array, steps: int) -> float:
    """About the standard deviation of one run's excess, averaged over so many steps, as a share
    of the floor. The rule is linear in e, and `square` holds each E[uᵢ²] at the floor.

    Each uᵢ² forgets its past at its own rate. A Gaussian uᵢ would give it the variance 2E[uᵢ²]².
    Large values of the noise or the input add to that, and they strike all the weights at once.
    """
    known = model.response(rule)
    beta = rule.momentum
    shares = model.lam * square / (model.lam @ square)
    trace = 1 + beta - eta * known.pull  # of the matrix that moves a weight's mean
    root = np.sqrt((trace**2 - 4 * beta).astype(complex))
    slowest = np.maximum(np.abs(trace + root), np.abs(trace - root)) / 2
    rate = np.clip(1 - slowest**2, 1e-15, 1)
    memory = np.maximum(steps * rate, 1e-4)
    left_by_averaging = 2 * (memory + np.expm1(-memory)) / memory**2
    gaussian = 2 * (shares**2 * left_by_averaging).sum()

    from_noise = eta**2 * model.noise_std**2 * known.kick / model.batch
    from_drift = model.drift * (1 - beta) ** 2
    jumps = shares * np.sqrt(left_by_averaging * rate / 2) * from_noise / (from_noise + from_drift)
    of_a_gaussian = 1 + 2 * np.eye(len(square))
    kurtosis = LAWS[model.noise].kurtosis * term_kurtosis(rule, model.eigenvalues)
    tails = jumps @ np.maximum(kurtosis - of_a_gaussian, 0) @ jumps / model.batch
    return float(np.sqrt(gaussian + tails))
