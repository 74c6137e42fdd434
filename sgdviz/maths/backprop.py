"""One step of SGD as the lecture's lines of pseudocode, and two ways to check what they compute.

`forward_pass` and `backward_pass` are the algorithm, for one point and with plain columns.
`Network` does the same for many points and runs at once, and is tested against them.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sgdviz.maths.activations import STEEPEST, Activation
from sgdviz.maths.arrays import Array
from sgdviz.maths.losses import squared
from sgdviz.maths.network import Architecture, Layers, Network

Kind = Literal["choose", "z", "a", "D", "last", "delta", "outer", "W", "b"]


def forward_pass(
    W: Layers, b: Layers, sigma: dict[int, Activation], x: Array
) -> tuple[Layers, Layers, Layers]:
    """z, a and D in every layer, for the point x."""
    L = max(W)
    z, D = {}, {}
    a = {1: x}
    for l in range(2, L + 1):
        z[l] = W[l] @ a[l - 1] + b[l]
        a[l] = sigma[l].value(z[l])
        D[l] = np.diagflat(sigma[l].slope(a[l]))  # σ′(z), which is found from a
    return z, a, D


def backward_pass(W: Layers, a: Layers, D: Layers, y: Array) -> tuple[Layers, Layers]:
    """δ⁽ˡ⁾, which is ∂C/∂z⁽ˡ⁾ and ∂C/∂b⁽ˡ⁾, and ∂C/∂W⁽ˡ⁾, for the cost C = ½‖a⁽ᴸ⁾ − y‖²."""
    L = max(W)
    delta = {L: D[L] @ (a[L] - y)}
    for l in range(L - 1, 1, -1):
        delta[l] = D[l] @ (W[l + 1].T @ delta[l + 1])
    outer = {l: delta[l] @ a[l - 1].T for l in W}
    return delta, outer


class Line(NamedTuple):
    """A line of pseudocode at layer l. Its kind names what it computes.

    choose   a⁽¹⁾ = x⁽ᵏ⁾, for a random k
    z        z⁽ˡ⁾ = W⁽ˡ⁾ a⁽ˡ⁻¹⁾ + b⁽ˡ⁾
    a        a⁽ˡ⁾ = σ(z⁽ˡ⁾)
    D        D⁽ˡ⁾ = diag σ′(z⁽ˡ⁾)
    last     δ⁽ᴸ⁾ = D⁽ᴸ⁾ (a⁽ᴸ⁾ − y⁽ᵏ⁾)
    delta    δ⁽ˡ⁾ = D⁽ˡ⁾ (W⁽ˡ⁺¹⁾)ᵀ δ⁽ˡ⁺¹⁾
    outer    ∂C/∂W⁽ˡ⁾ = δ⁽ˡ⁾ (a⁽ˡ⁻¹⁾)ᵀ
    W        W⁽ˡ⁾ ← W⁽ˡ⁾ − η ∂C/∂W⁽ˡ⁾
    b        b⁽ˡ⁾ ← b⁽ˡ⁾ − η δ⁽ˡ⁾
    """

    kind: Kind
    l: int


def program(L: int) -> list[Line]:
    """The lines in the order in which they run for one point. Every δ comes before any update."""
    forward: tuple[Kind, ...] = ("z", "a", "D")
    update: tuple[Kind, ...] = ("outer", "W", "b")
    return [
        Line("choose", 1),
        *(Line(kind, l) for l in range(2, L + 1) for kind in forward),
        Line("last", L),
        *(Line("delta", l) for l in range(L - 1, 1, -1)),
        *(Line(kind, l) for l in range(L, 1, -1) for kind in update),
    ]


@dataclass(frozen=True)
class Trace:
    """Every intermediate value for one point, at the parameters ρ before their update."""

    rho: Array
    gradient: Array  # laid out like ρ
    y: Array
    cost: float
    W: Layers
    b: Layers
    z: Layers
    a: Layers
    D: Layers
    delta: Layers
    outer: Layers  # ∂C/∂W⁽ˡ⁾ = δ⁽ˡ⁾ (a⁽ˡ⁻¹⁾)ᵀ

    def norms(self) -> Array:
        """‖δ⁽ˡ⁾‖ for l = 2 to L."""
        return np.array([np.linalg.norm(self.delta[l]) for l in sorted(self.delta)])


def trace(architecture: Architecture, rho: Array, x: Array, y: Array) -> Trace:
    """One pass forward and one back, for the point x with the label y."""
    network = Network(architecture, rho[None].copy())
    W, b = _only_run(network.W), _only_run(network.b)
    z, a, D = forward_pass(W, b, network.sigma, x)
    delta, outer = backward_pass(W, a, D, y)
    gradient = np.concatenate([*(outer[l] for l in W), *(delta[l] for l in W)], axis=None)
    cost = squared(z[network.L][None], a[network.L][None], y).item()
    return Trace(network.rho[0], gradient, y, cost, W, b, z, a, D, delta, outer)


def _only_run(layers: Layers) -> Layers:
    return {l: values[0] for l, values in layers.items()}


def central_differences(
    architecture: Architecture, rho: Array, x: Array, y: Array, which: Array, h: Array | float
) -> Array:
    """(C(ρ + h eⱼ) − C(ρ − h eⱼ)) / 2h for each j in `which`, where C sums over the points.

    It needs no calculus, but two forward passes for every parameter.
    """
    nudges = np.zeros((len(which), len(rho)))
    nudges[np.arange(len(which)), which] = h
    up, down = (
        Network(architecture, moved).costs(x, y, "squared").sum(axis=1)
        for moved in (rho + nudges, rho - nudges)
    )
    return (up - down) / (2 * h)


def norm_bounds(traced: Trace, activation: str) -> Array:
    """The most that ‖δ⁽ˡ⁾‖ can be for l = 2 to L, since ‖δ⁽ˡ⁾‖ ≤ max σ′ · ‖W⁽ˡ⁺¹⁾‖₂ · ‖δ⁽ˡ⁺¹⁾‖."""
    L = max(traced.W)
    bound = {L: np.linalg.norm(traced.delta[L])}
    for l in range(L - 1, 1, -1):
        bound[l] = STEEPEST[activation] * np.linalg.norm(traced.W[l + 1], 2) * bound[l + 1]
    return np.array([bound[l] for l in range(2, L + 1)])


def _wide_hidden_layers(traced: Trace) -> list[int]:
    return [l for l in range(2, max(traced.W)) if len(traced.W[l]) > 1]


def unit_spread(traced: Trace) -> float | None:
    """The most that two units of one hidden layer differ in a weight into them, or in a bias."""
    rows = [np.hstack([traced.W[l], traced.b[l]]) for l in _wide_hidden_layers(traced)]
    return max((float(np.ptp(units, axis=0).max()) for units in rows), default=None)


def twins(traced: Trace, within: float = 1e-12) -> bool:
    """Whether the units of each hidden layer are alike, and always will be.

    Equal weights in give them equal a, and equal weights out give them equal δ. With both, their
    updates are equal too.
    """
    spread = unit_spread(traced)
    out = [np.ptp(traced.W[l + 1], axis=1).max() for l in _wide_hidden_layers(traced)]
    return spread is not None and bool(max(spread, *out) < within)
