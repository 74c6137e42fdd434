"""Each rule's ψ, and the cost Ψ that it descends, over the density of the noise."""

from functools import lru_cache

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.gains import gains
from sgdviz.maths.noise import LAWS
from sgdviz.maths.rules import Rule
from sgdviz.problems.linear import make_rule
from sgdviz.topics.race.settings import RaceSettings

_GRID = np.arange(-300, 301) / 100  # in units of σ


@lru_cache(maxsize=16)
def shapes(rules: tuple[tuple[str, Rule], ...], noise: str, noise_std: float) -> Table:
    """Every ψ is scaled to E[ψ(w)²] = 1. Their gradient noise is then equal, so the one that
    climbs most steeply where the noise is likely is the fastest."""
    return _shapes_at(noise_std * _GRID, rules, noise, noise_std)


@lru_cache(maxsize=4)
def shapes_across(s: RaceSettings, low: float, high: float) -> Table:
    """The same, for the errors from `low` to `high`."""
    rules = tuple((name, make_rule(name, s.noise_std, s.psi, s.beta)) for name in s.rules)
    with np.errstate(all="ignore"):
        return _shapes_at(np.linspace(low, high, len(_GRID)), rules, s.noise, s.noise_std)


def _shapes_at(
    e: Array, rules: tuple[tuple[str, Rule], ...], noise: str, noise_std: float
) -> Table:
    table = {"error": e, "density": LAWS[noise].density(e / noise_std) / noise_std}
    nearest = int(np.abs(e).argmin())
    from_zero = np.linspace(0, e[nearest], len(e))
    for name, rule in rules:
        power = gains(rule.psi, noise, noise_std)[1]
        scale = np.sqrt(power) if 0 < power < np.inf else 1
        psi = rule.psi(e) / scale
        cost = np.append(0, np.cumsum((psi[1:] + psi[:-1]) / 2 * np.diff(e)))
        cost += np.trapezoid(rule.psi(from_zero) / scale, from_zero) - cost[nearest]  # Ψ(0) = 0
        table |= {f"psi_{name}": psi, f"cost_{name}": cost}
    return table
