"""What training minimises: the mean cost of a table of points, plus a penalty on the weights."""

from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.losses import LOSSES
from sgdviz.maths.network import Network, penalty_gradient
from sgdviz.maths.sparsity import slope_at_corners


@dataclass(frozen=True, eq=False)
class Objective:
    x: Array  # (inputs, points)
    y: Array  # (outputs, points)
    loss: str
    emphasis: Array | None = None  # (1, points): the weight of each point's cost
    l1: float = 0.0
    l2: float = 0.0

    def cost(self, network: Network) -> Array:
        """Each run's mean cost, without the penalty."""
        costs = network.costs(self.x, self.y, self.loss)
        return (costs if self.emphasis is None else self.emphasis * costs).mean(axis=1)

    def value(self, network: Network) -> Array:
        """The mean cost + l1 · Σ|W| + ½ l2 · ΣW²"""
        W = network.rho[:, : network.architecture.weights]
        return self.cost(network) + (self.l1 * np.abs(W) + 0.5 * self.l2 * W * W).sum(axis=1)

    def gradient(self, network: Network) -> Array:
        """Of `value`. At a corner of the L1 penalty, it is the slope of the steepest way down."""
        of_cost = network.gradient(self.x, self.y, self.loss, self.emphasis)
        gradient = of_cost + penalty_gradient(network, self.l1, self.l2)
        if self.l1:
            weights = np.s_[:, : network.architecture.weights]
            gradient[weights] = slope_at_corners(network.rho[weights], gradient[weights], self.l1)
        return gradient

    def gradient_noise(self, network: Network) -> Array:
        """tr Σ, where Σ is the covariance of the gradient of one point picked at random.

        The outer product δaᵀ has the squared norm ‖δ‖²‖a‖², and the bias adds ‖δ‖².
        """
        L = network.L
        _, a = network.forward(self.x)
        last = LOSSES[self.loss].delta(a[L], self.y, network.sigma[L])
        delta = network.backward(a, last if self.emphasis is None else self.emphasis * last)
        squares = sum(
            (delta[l] ** 2).sum(axis=-2) * (1 + (a[l - 1] ** 2).sum(axis=-2)) for l in delta
        )
        return np.mean(squares, axis=1) - (network.gradient_from(a, delta) ** 2).sum(axis=1)


def noise_floor(step_size: float, batch: int, gradient_noise: Array) -> Array:
    """How far above a minimum SGD holds the cost, for a small step: η tr Σ / (4b).

    Near the minimum the cost is a bowl with Hessian H, and the covariance K of ρ settles where
    HK + KH = ηΣ/b. The excess is ½ tr HK. For LMS, Σ = 4σ²R gives the familiar ησ² tr R.
    """
    return step_size * gradient_noise / (4 * batch)
