"""Convolution and pooling, each beside its derivative.

A stack of maps is an array (channels, rows, columns, images): as in the dense network, the last
axis counts the examples. Kernels are (outputs, channels, w, w), with w odd.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from sgdviz.maths.arrays import Array


def filtered_pixel(K: Array, x: Array, i: int, j: int) -> float:
    """(K ∗ x)[i, j] = Σ K[p, q] x[i − p, j − q], for one kernel K and one channel x.

    p and q are counted from the kernel's centre, and x is zero past its edge. `convolve` does this
    for every pixel at once, and is tested against it.
    """
    r = len(K) // 2
    total = 0.0
    for p in range(-r, r + 1):
        for q in range(-r, r + 1):
            if 0 <= i - p < x.shape[0] and 0 <= j - q < x.shape[1]:
                total += K[r + p, r + q] * x[i - p, j - q]
    return total


def windows(x: Array, w: int) -> Array:
    """A column for each pixel: its w×w window in every channel, zero past the edge."""
    channels, rows, columns, images = x.shape
    r = w // 2
    padded = np.zeros((channels, rows + 2 * r, columns + 2 * r, images), x.dtype)
    padded[:, r : r + rows, r : r + columns] = x
    # shifted[c, p, q, i, j] is padded[c, i + p, j + q]: p strides as i does, and q as j.
    c, i, j, n = padded.strides
    shape = (channels, w, w, rows, columns, images)
    shifted: Array = np.ndarray(shape, x.dtype, padded, strides=(c, i, j, i, j, n))
    return shifted.reshape(channels * w * w, -1)


def turned(K: Array) -> Array:
    """Kernels after half a turn, which is how convolution lays them on a window."""
    return K[..., ::-1, ::-1]


def convolve(K: Array, x: Array) -> Array:
    """zₗ = Σ_c Kₗc ∗ x_c: filter each channel with its own kernel, and add. The size is kept."""
    z = turned(K).reshape(len(K), -1) @ windows(x, K.shape[-1])
    return z.reshape(len(K), *x.shape[1:])


def kernel_gradient(delta: Array, x: Array, w: int) -> Array:
    """∂C/∂K from δ = ∂C/∂z. Every pixel uses the same weights, so all their shares add up."""
    shares = windows(x, w) @ delta.reshape(len(delta), -1).T
    return turned(shares.T.reshape(len(delta), len(x), w, w))


def input_gradient(K: Array, delta: Array) -> Array:
    """∂C/∂x is a convolution too, with the kernels turned and leading from outputs to channels."""
    return convolve(turned(K).swapaxes(0, 1), delta)


def corners(a: Array) -> list[Array]:
    """The four pixels of every 2×2 block, as four views of the maps with half the side."""
    return [a[:, i::2, j::2] for i in (0, 1) for j in (0, 1)]


def largest(block: list[Array]) -> Array:
    return reduce(np.maximum, block)


def max_shares(block: list[Array]) -> Array:
    """Only the largest pixel moves the output. Pixels that tie share equally."""
    tied = np.equal(block, largest(block)).astype(block[0].dtype)
    return tied / tied.sum(axis=0)


def mean(block: list[Array]) -> Array:
    return reduce(np.add, block) / 4


def mean_shares(block: list[Array]) -> Array:
    return np.full(4, 1 / 4, block[0].dtype)


@dataclass(frozen=True)
class Pooling:
    """Replaces each 2×2 block by one number."""

    of_block: Callable[[list[Array]], Array]
    shares: Callable[[list[Array]], Array]  # the slope of that number in each of the four pixels

    def value(self, a: Array) -> Array:
        return self.of_block(corners(a))

    def gradient(self, a: Array, of_pooled: Array) -> Array:
        """∂C/∂a, from the gradient in the pooled maps."""
        of_a = np.empty_like(a)
        for corner, share in zip(corners(of_a), self.shares(corners(a)), strict=True):
            corner[...] = share * of_pooled
        return of_a


POOLINGS = {"max": Pooling(largest, max_shares), "mean": Pooling(mean, mean_shares)}


def receptive_field(first: int, last: int, stage: int, w: int) -> tuple[int, int]:
    """The input's rows that reach rows `first` to `last` of a stage's maps, before its pooling.

    Stages count from 1. The answer may lie past the input's edge, and holds for columns too.
    """
    first, last = first - w // 2, last + w // 2
    return (first, last) if stage == 1 else receptive_field(2 * first, 2 * last + 1, stage - 1, w)
