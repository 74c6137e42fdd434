"""Each rule's ψ, and the cost Ψ that it descends, over the density of the noise."""

from functools import lru_cache

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.gains import gains
from sgdviz.maths.noise import LAWS
from sgdviz.maths.rules import Rule

_GRID = np.arange(-300, 301) / 100  # in units of σ


@lru_cache(maxsize=16)
def shapes(rules: tuple[tuple[str, Rule], ...], noise: str, noise_std: float) -> Table:
    """Every ψ is scaled to E[ψ(w)²] = 1. Their gradient noise is then equal, so the one that
    climbs most steeply where the noise is likely is the fastest."""
    e = noise_std * _GRID
    table = {"error": e, "density": LAWS[noise].density(_GRID) / noise_std}
    for name, rule in rules:
        power = gains(rule.psi, noise, noise_std)[1]
        psi = rule.psi(e) / (np.sqrt(power) if 0 < power < np.inf else 1)
        cost = np.append(0, np.cumsum((psi[1:] + psi[:-1]) / 2 * np.diff(e)))
        table |= {f"psi_{name}": psi, f"cost_{name}": cost - cost[len(e) // 2]}
    return table
