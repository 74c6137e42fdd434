"""The maps that one stage makes from a photograph, and the numbers behind each pixel."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.data.images import photo
from sgdviz.maths.activations import ACTIVATIONS
from sgdviz.maths.arrays import Array
from sgdviz.maths.convolution import POOLINGS, convolve, filtered_pixel, turned
from sgdviz.topics.cnn.filters import Kernel

Pixel = tuple[int, int]  # row and column, from 0

ROUNDING = 1e-9  # a sum this near to zero is zero


@dataclass(frozen=True)
class Arithmetic:
    """All the numbers behind one pixel of the sum, and behind the output of its block."""

    pixel: Pixel
    windows: Array  # (3, 3, 3): R, G and B round the pixel
    weights: Array  # the kernels as they lie on the windows
    filtered: Array  # each channel's sum of products
    z: float
    block: Array  # (2, 2) activations, this pixel's among them
    output: float


@dataclass(frozen=True, eq=False)
class PhotoMaps:
    """The photograph's maps. They are shared between frames, and so are never changed."""

    rgb: Array  # (3, N, N)
    kernels: Array  # (3, 3, 3)
    filtered: Array  # (3, N, N)
    z: Array  # their sum, with the bias
    a: Array
    pooled: Array
    shift_before: float  # the share by which `a` changes when the image moves by a pixel
    shift_after: float  # and `pooled`

    def strongest(self, output: Pixel) -> Pixel:
        """The pixel of an output's block with the largest activation."""
        top, left = 2 * output[0], 2 * output[1]
        down, across = divmod(int(self.a[top : top + 2, left : left + 2].argmax()), 2)
        return top + down, left + across

    def arithmetic(self, pixel: Pixel) -> Arithmetic:
        row, column = pixel
        padded = np.pad(self.rgb, ((0, 0), (1, 1), (1, 1)))
        top, left = row - row % 2, column - column % 2
        return Arithmetic(
            pixel,
            padded[:, row : row + 3, column : column + 3],
            turned(self.kernels),
            np.array(
                [filtered_pixel(K, x, *pixel) for K, x in zip(self.kernels, self.rgb, strict=True)]
            ),
            float(self.z[pixel]),
            self.a[top : top + 2, left : left + 2],
            float(self.pooled[row // 2, column // 2]),
        )


def _change(one: Array, other: Array) -> float:
    """The mean size of the difference, as a share of the mean size of the pixels."""
    size = (np.abs(one).mean() + np.abs(other).mean()) / 2
    return float(np.abs(one - other).mean() / size) if size else np.nan


@lru_cache(maxsize=4)
def through_stage(
    packed: str, side: int, kernels: tuple[Kernel, ...], bias: float, activation: str, pooling: str
) -> PhotoMaps:
    rgb, K = photo(packed, side), np.array(kernels, float)
    filtered = np.concatenate([convolve(K[None, [c]], rgb[[c], ..., None]) for c in range(3)])
    z = filtered.sum(axis=0, keepdims=True) + bias
    z[np.abs(z) < ROUNDING] = 0
    a, pool = ACTIVATIONS[activation].value(z), POOLINGS[pooling].value
    # Away from the edge, moving the image by a pixel moves `a` by a pixel and does nothing else.
    still, moved = a[:, 2:-2, 2:-2], a[:, 2:-2, 1:-3]
    z, a, pooled = (maps[0, ..., 0] for maps in (z, a, pool(a)))
    shifts = _change(still, moved), _change(pool(still), pool(moved))
    return PhotoMaps(rgb, K, filtered[..., 0], z, a, pooled, *shifts)
