"""A dense network and backpropagation, for many independent runs at once.

Layers are numbered as in the lecture: layer 1 is the input and layer L the output, so W, b, z and
δ are dictionaries with keys 2 to L. Every array has the runs as its first axis, and each point is a
column: a[l] is (runs, units, points). `@` multiplies each run's matrices, and `.mT` transposes
them.

The lecture's algorithm is `forward`, `backward` and `gradient_from`, which `gradient` calls in
turn. The update ρ ← ρ − η∇C is in `optimisers`.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from sgdviz.maths.activations import ACTIVATIONS
from sgdviz.maths.arrays import Array
from sgdviz.maths.losses import LOSSES

Layers = dict[int, Array]


@dataclass(frozen=True)
class Architecture:
    sizes: tuple[int, ...]  # units in layers 1 to L
    activations: tuple[str, ...]  # of layers 2 to L

    @property
    def weights(self) -> int:
        return sum(m * n for m, n in pairwise(self.sizes))

    @property
    def biases(self) -> int:
        return sum(self.sizes[1:])

    @property
    def parameters(self) -> int:
        return self.weights + self.biases

    def unpack(self, rho: Array) -> tuple[Layers, Layers]:
        """W and b as views into ρ (runs, parameters), which holds all weights, then all biases."""
        W, b = {}, {}
        w_at = 0
        b_at = self.weights
        for l, (inputs, units) in enumerate(pairwise(self.sizes), start=2):
            W[l] = rho[:, w_at : w_at + units * inputs].reshape(-1, units, inputs)
            b[l] = rho[:, b_at : b_at + units, None]
            w_at = w_at + units * inputs
            b_at = b_at + units
        return W, b


class Network:
    """An architecture with its parameters ρ. Change ρ in place, and W and b follow."""

    def __init__(self, architecture: Architecture, rho: Array) -> None:
        self.architecture = architecture
        self.rho = rho
        self.L = len(architecture.sizes)
        self.W, self.b = architecture.unpack(rho)
        self.sigma = {l: ACTIVATIONS[name] for l, name in enumerate(architecture.activations, 2)}

    def __deepcopy__(self, memo: dict[int, object]) -> "Network":
        memo[id(self.rho)] = rho = self.rho.copy()
        return Network(self.architecture, rho)

    def forward(self, x: Array) -> tuple[Layers, Layers]:
        """z⁽ˡ⁾ = W⁽ˡ⁾ a⁽ˡ⁻¹⁾ + b⁽ˡ⁾ and a⁽ˡ⁾ = σ(z⁽ˡ⁾), from a⁽¹⁾ = x up to layer L.

        x is (inputs, points), or (runs, inputs, points) if each run has its own.
        """
        z, a = {}, {1: x}
        for l in range(2, self.L + 1):
            z[l] = self.W[l] @ a[l - 1] + self.b[l]
            a[l] = self.sigma[l].value(z[l])
        return z, a

    def backward(self, a: Layers, last: Array) -> Layers:
        """δ⁽ˡ⁾ = D⁽ˡ⁾ (W⁽ˡ⁺¹⁾)ᵀ δ⁽ˡ⁺¹⁾, from δ⁽ᴸ⁾ = last down to layer 2.

        δ⁽ˡ⁾ is ∂C/∂z⁽ˡ⁾. D⁽ˡ⁾ = diag σ′(z⁽ˡ⁾) is diagonal, so it multiplies unit by unit.
        """
        delta = {self.L: last}
        for l in range(self.L - 1, 1, -1):
            delta[l] = self.sigma[l].slope(a[l]) * (self.W[l + 1].mT @ delta[l + 1])
        return delta

    def gradient_from(self, a: Layers, delta: Layers) -> Array:
        """∂C/∂W⁽ˡ⁾ = δ⁽ˡ⁾ (a⁽ˡ⁻¹⁾)ᵀ and ∂C/∂b⁽ˡ⁾ = δ⁽ˡ⁾, averaged over points, laid out like ρ."""
        layers = range(2, self.L + 1)
        runs, _, points = delta[2].shape
        of_W = [(delta[l] @ a[l - 1].mT).reshape(runs, -1) for l in layers]
        of_b = [np.add.reduce(delta[l], axis=2) for l in layers]
        return np.concatenate(of_W + of_b, axis=1) / points

    def gradient(self, x: Array, y: Array, loss: str, emphasis: Array | None = None) -> Array:
        """The gradient of the mean cost. `emphasis` weights each point: (…, 1, points)."""
        _, a = self.forward(x)
        last = LOSSES[loss].delta(a[self.L], y, self.sigma[self.L])
        delta = self.backward(a, last if emphasis is None else emphasis * last)
        return self.gradient_from(a, delta)

    def output(self, x: Array) -> Array:
        """f(x, ρ) = a⁽ᴸ⁾"""
        _, a = self.forward(x)
        return a[self.L]

    def costs(self, x: Array, y: Array, loss: str) -> Array:
        """The cost Cᵢ of every point: (runs, points)."""
        z, a = self.forward(x)
        return LOSSES[loss].cost(z[self.L], a[self.L], y)


def penalty_gradient(network: Network, l1: float, l2: float) -> Array:
    """The gradient of l1 · Σ|W| + ½ l2 · ΣW². Biases go free."""
    gradient = l1 * np.sign(network.rho) + l2 * network.rho
    gradient[:, network.architecture.weights :] = 0
    return gradient


def glorot(architecture: Architecture, rng: Generator) -> Array:
    """One run's starting ρ: zero biases, and weights uniform within ±√(6 / (inputs + units))."""
    weights = [
        rng.uniform(-1, 1, m * n) * np.sqrt(6 / (m + n)) for m, n in pairwise(architecture.sizes)
    ]
    return np.concatenate([*weights, np.zeros(architecture.biases)])
