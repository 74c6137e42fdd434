"""What depth can represent: networks that are written down, not trained.

Each has one input and one linear output, and is meant for 0 ≤ x ≤ 1.
"""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Architecture, Network

TENT = np.array([2.0, -4.0])  # tent(t) = 2·relu(t) − 4·relu(t − ½)
KNOTS = np.array([0.0, 0.5])


def stack(widths: tuple[int, ...], activation: str = "relu") -> Architecture:
    """Hidden layers of these widths, between one input and one linear output."""
    return Architecture((1, *widths, 1), (activation,) * len(widths) + ("linear",))


def _blank(widths: tuple[int, ...]) -> Network:
    architecture = stack(widths)
    return Network(architecture, np.zeros((1, architecture.parameters)))


def sawtooth(k: int) -> Network:
    """The tent map composed k times, from k layers of two units. It has 2ᵏ pieces (Telgarsky)."""
    network = _blank((2,) * k)
    t = np.ones(1)  # how to read the latest tent from the layer below; at first it is x itself
    for l in range(2, network.L):
        network.W[l][0], network.b[l][0, :, 0] = [t, t], -KNOTS
        t = TENT
    network.W[network.L][0] = t
    return network


def square(m: int) -> Network:
    """x − Σ tent⁽ˢ⁾(x)/4ˢ over s ≤ m, which is within 2^(−2m−2) of x² (Yarotsky).

    Two units of each layer fold, and a third carries the sum so far. That is never negative, so
    it passes through a ReLU unchanged.
    """
    network = _blank((3,) * m)
    t = total = np.ones(1)
    for s, l in enumerate(range(2, network.L), start=1):
        network.W[l][0], network.b[l][0, :2, 0] = [t, t, total], -KNOTS
        t = np.append(TENT, 0)
        total = np.array([0, 0, 1]) - t / 4**s
    network.W[network.L][0] = total
    return network


def square_error(m: int | Array) -> float | Array:
    return 2.0 ** (-2 * m - 2)


def polyline(x: Array, y: Array) -> Network:
    """One hidden layer through the points (x, y), with a unit for each piece.

    Each unit switches on at a point and adds the change of slope there.
    """
    network = _blank((len(x) - 1,))
    network.W[2][...], network.b[2][0, :, 0] = 1, -x[:-1]
    network.W[3][0, 0], network.b[3][...] = np.diff(np.diff(y) / np.diff(x), prepend=0), y[0]
    return network


def corners(network: Network) -> tuple[Array, Array]:
    """The ends of a ReLU network's straight pieces on [0, 1], found exactly rather than on a grid.

    Between the corners of the layers below, a unit's z is a straight line. The unit adds a corner
    wherever that line crosses zero, so each unit can add one to every piece there is so far.
    """
    x = np.array([0.0, 1.0])
    for l in range(2, network.L):
        z = network.forward(x[None])[0][l][0]
        unit, piece = np.nonzero(z[:, :-1] * z[:, 1:] < 0)
        share = z[unit, piece] / (z[unit, piece] - z[unit, piece + 1])
        x = np.union1d(x, x[piece] + share * np.diff(x)[piece])
        x = x[np.diff(x, append=2) > 1e-12]  # one corner, found by two units
    y = network.output(x[None])[0, 0]
    slope = np.diff(y) / np.diff(x)
    bends = np.abs(np.diff(slope)) > 1e-9 * np.abs(slope).max()
    keep = np.concatenate([[True], bends, [True]])
    return x[keep], y[keep]


def gap_from_square(x: Array, y: Array) -> float:
    """The largest |f − x²| of the polyline f. In a piece it peaks at an end, or where f′ = 2x."""
    at = np.append(x, np.clip(np.diff(y) / np.diff(x) / 2, x[:-1], x[1:]))
    return float(np.abs(np.interp(at, x, y) - at**2).max())


def collapse(network: Network) -> tuple[Array, Array]:
    """The W and b of the single layer that equals a stack of linear layers.

    W₂(W₁x + b₁) + b₂ = (W₂W₁)x + (W₂b₁ + b₂), and so on up the stack.
    """
    W, b = network.W[2], network.b[2]
    for l in range(3, network.L + 1):
        W, b = network.W[l] @ W, network.W[l] @ b + network.b[l]
    return W, b
