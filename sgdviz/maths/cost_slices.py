"""Flat slices through the space of parameters ρ, on which a network's cost can be drawn."""

from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array


@dataclass(frozen=True, eq=False)
class Slice:
    """The plane ρ = origin + u·axes[0] + v·axes[1].

    The axes have length 1 and are at right angles, so distances on the slice are distances in ρ.
    """

    origin: Array  # (parameters,)
    axes: Array  # (2, parameters)

    @staticmethod
    def through(origin: Array, second: Array, others: Array) -> "Slice":
        """The plane that holds two points, and comes closest to the `others` (n, parameters).

        Its first axis points from `origin` to `second`.
        """
        along = second - origin
        if not along.any():
            along = np.eye(1, len(origin))[0]
        along = along / np.linalg.norm(along)
        offsets = others - origin
        offsets = offsets - np.outer(offsets @ along, along)
        across = np.linalg.svd(offsets, full_matrices=False)[2][0]
        # QR gives an axis at right angles even if all the points lie on one line.
        across = np.linalg.qr(np.column_stack([along, across]))[0][:, 1]
        if (offsets @ across).sum() < 0:
            across = -across
        return Slice(origin, np.array([along, across]))

    def parameters_at(self, places: Array) -> Array:
        """ρ (n, parameters) at places (2, n) on the slice."""
        return self.origin + places.T @ self.axes

    def project(self, rho: Array) -> Array:
        """The places (2, n) on the slice that are nearest to ρ (n, parameters)."""
        return self.axes @ (rho - self.origin).T


def line_between(first: Array, second: Array, shares: Array) -> Array:
    """ρ = (1 − s)·first + s·second, a row for each share s."""
    return np.outer(1 - shares, first) + np.outer(shares, second)


def barrier_height(shares: Array, costs: Array) -> float:
    """How far the cost rises above its chord. A convex cost never does, and gives 0."""
    chord = (1 - shares) * costs[0] + shares * costs[-1]
    return float((costs - chord).max())
