"""Measuring a rule's floor on the linear model as side work, a few milliseconds at a time."""

from collections.abc import Generator

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.linear import Model
from sgdviz.maths.rules import Rule
from sgdviz.maths.statistics import Estimate
from sgdviz.problems.linear import Samples, blown_up

DRAWS_IN_A_PIECE = 60_000


def measure_floor(
    model: Model, rule: Rule, eta: float, u: Array, wait: int, window: int, seed: int, purpose: str
) -> Generator[None, None, Estimate | None]:
    """From the cloud u, wait, and then average a window of steps. None if the runs blow up."""
    samples, lam = Samples(model, u.shape[1], seed, purpose), model.lam
    v, totals = np.zeros_like(u), np.zeros(u.shape[1])
    piece = max(DRAWS_IN_A_PIECE // (u.size * model.batch + 1000), 1)
    for t in range(wait + window):
        u, v = samples.step(t, rule, eta, u, v)
        if t >= wait:
            totals += lam @ (u * u)
        if t % piece == 0:
            if blown_up(lam @ (u * u), max(1.0, model.noise_std**2)):
                return None
            yield
    return Estimate.of(totals / window) if totals.max() < 1e100 else None
