"""One step of SGD as the lecture's lines of pseudocode, and two ways to check what they compute.

The numbers are `Network`'s own. Here they are only kept, with one run and one point, so that every
vector is a plain column.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.losses import squared, squared_delta
from sgdviz.maths.network import Architecture, Layers, Network

Kind = Literal["choose", "z", "a", "D", "last", "delta", "outer", "W", "b"]

STEEPEST = {"sigmoid": 0.25, "tanh": 1.0, "relu": 1.0, "linear": 1.0}  # the greatest σ′


class Line(NamedTuple):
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
    network = Network(architecture, rho[None].copy())
    L = network.L
    z, a = network.forward(x[None])
    delta = network.backward(a, squared_delta(a[L], y, network.sigma[L]))
    gradient = network.gradient_from(a, delta)
    D = {l: np.diagflat(sigma.slope(a[l]))[None] for l, sigma in network.sigma.items()}
    outer, _ = architecture.unpack(gradient)
    layers = (network.W, network.b, z, a, D, delta, outer)
    only_run = ({l: values[0] for l, values in part.items()} for part in layers)
    return Trace(network.rho[0], gradient[0], y, squared(z[L], a[L], y).item(), *only_run)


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
    """For l = 2 to L, the most that ‖δ⁽ˡ⁾‖ can be: ‖δ⁽ᴸ⁾‖ times max σ′ · ‖W‖₂ per later layer."""
    gains = [STEEPEST[activation] * np.linalg.norm(traced.W[l], 2) for l in sorted(traced.W)[1:]]
    return np.cumprod([traced.norms()[-1], *gains[::-1]])[::-1]


def unit_spread(traced: Trace) -> float | None:
    """The most that two units of one hidden layer differ in a weight or a bias."""
    hidden = [l for l in sorted(traced.W)[:-1] if len(traced.W[l]) > 1]
    spreads = [np.ptp(np.hstack([traced.W[l], traced.b[l]]), axis=0).max() for l in hidden]
    return float(max(spreads)) if spreads else None
