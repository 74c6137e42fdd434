"""One hidden layer on one input, and the lecture's reduction of it to knots and levels.

    y = C₀ + Σ Cᵢ g(Aᵢx − Bᵢ)

Unit i acts at its knot dᵢ = Bᵢ/Aᵢ. With steps, y is a staircase; with ReLUs, a broken line.
"""

from dataclasses import dataclass, replace

import numpy as np

from sgdviz.maths.activations import ACTIVATIONS, Activation
from sgdviz.maths.arrays import Array

STEP = Activation(lambda z: np.heaviside(z, 0.5), np.zeros_like)
G = {"step": STEP, "sigmoid": ACTIVATIONS["sigmoid"], "relu": ACTIVATIONS["relu"]}

_RISE = np.array([-16, -8, -4, -2, 0, 2, 4, 8, 16.0])  # a sigmoid does all its rising in here


def blocks(x: Array, units: int) -> list[Array]:
    """x in parts whose hidden values fit the processor's cache."""
    return np.array_split(x, len(x) * units // 16_000 + 1)


@dataclass(frozen=True, eq=False)
class Shallow:
    activation: str
    A: Array
    B: Array
    C: Array
    C0: float

    def __call__(self, x: Array) -> Array:
        return self.C0 + np.concatenate([self.C @ self._hidden(p) for p in blocks(x, len(self.A))])

    def _hidden(self, x: Array) -> Array:
        return G[self.activation].value(self.A[:, None] * x - self.B[:, None])

    def contributions(self, x: Array) -> Array:
        """Cᵢ g(Aᵢx − Bᵢ), one unit in each row. x may have a row for each unit too."""
        return self.C[:, None] * self._hidden(x)

    @property
    def knots(self) -> Array:
        return self.B / self.A

    def bends(self, detail: int = 1) -> Array:
        """For each unit, a row of the places where it changes quickly."""
        if self.activation != "sigmoid":
            return self.knots[:, None]
        z = np.interp(np.arange(8 * detail + 1) / detail, np.arange(9), _RISE)
        return self.knots[:, None] + z / np.abs(self.A[:, None])

    def first(self, units: int) -> "Shallow":
        """The network with all later units left out."""
        if units >= len(self.A):
            return self
        return replace(self, A=self.A[:units], B=self.B[:units], C=self.C[:units])


def folded(network: Shallow) -> Shallow:
    """The same function with every Aᵢ positive and the knots in order. Its weights are the Ĉᵢ.

    Steps and sigmoids obey g(−z) = 1 − g(z), so a unit with Aᵢ < 0 turns round if Cᵢ changes sign
    and C₀ gains Cᵢ. A ReLU obeys no such rule.
    """
    order, sign = np.argsort(network.knots, kind="stable"), np.sign(network.A)
    A, B, C = ((sign * weights)[order] for weights in (network.A, network.B, network.C))
    return Shallow(network.activation, A, B, C, network.C0 + network.C[sign < 0].sum())


def to_levels(network: Shallow, high: float) -> tuple[Array, Array]:
    """Knots d₁ < … < d_L and L + 1 levels b.

    A staircase has bᵢ = Ĉ₀ + … + Ĉᵢ. A broken line's levels are its heights at the knots and at
    `high`, the right end of the domain.
    """
    d = np.sort(network.knots)
    if network.activation == "relu":
        return d, network(np.append(d, high))
    hat = folded(network)
    return d, np.cumsum(np.append(hat.C0, hat.C))


def to_network(activation: str, d: Array, b: Array, A: Array, high: float) -> Shallow:
    """The weights that give those knots and levels. Any Aᵢ ≠ 0 will do; for ReLUs, any Aᵢ > 0."""
    if activation == "relu":
        slopes = np.diff(b) / np.diff(d, append=high)
        return Shallow(activation, A, A * d, np.diff(slopes, prepend=0) / A, float(b[0]))
    C = np.sign(A) * np.diff(b)
    return Shallow(activation, A, A * d, C, float(b[0] - C[A < 0].sum()))


def piecewise(activation: str, d: Array, b: Array, high: float, x: Array) -> Array:
    """The staircase or the broken line itself, made with no network."""
    if activation == "relu":
        return np.interp(x, np.append(d, high), b)
    return b[np.searchsorted(d, x)]


@dataclass(frozen=True, eq=False)
class Sawtooth:
    """Σ bⱼ (x − dⱼ)⁺ 1{dⱼ < x < dⱼ₊₁}: ReLUs that indicators cut off at the next knot."""

    knots: Array
    b: Array

    def __call__(self, x: Array) -> Array:
        j = np.maximum(np.searchsorted(self.knots, x, side="right") - 1, 0)
        return self.b[j] * np.maximum(x - self.knots[j], 0)

    def bends(self, detail: int = 1) -> Array:
        return self.knots[:, None]
