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

ROUNDING = 1e-9  # a sum that is under this share of the largest weight is zero


@dataclass(frozen=True)
class Arithmetic:
    """All the numbers behind one pixel of the sum, and behind the output of its block."""

    pixel: Pixel
    windows: Array  # (3, w, w): R, G and B round the pixel
    weights: Array  # the kernels as they lie on the windows
    filtered: Array  # each channel's sum of products
    z: float
    block: Array  # (2, 2) activations, this pixel's among them
    output: float


@dataclass(frozen=True, eq=False)
class PhotoMaps:
    """The photograph's maps. They are shared between frames, and so are never changed."""

    rgb: Array  # (3, N, N)
    kernels: Array  # (3, w, w), as they are written
    filtered: Array  # (3, N, N)
    z: Array  # their sum, with the bias
    a: Array
    pooled: Array
    shift_before: float  # the share by which `a` changes when the image moves by a pixel
    shift_after: float  # and `pooled`
    half_turn: bool = True  # whether a kernel is turned before it is laid on a window

    def strongest(self, output: Pixel) -> Pixel:
        """The pixel of an output's block with the largest activation."""
        top, left = 2 * output[0], 2 * output[1]
        down, across = divmod(int(self.a[top : top + 2, left : left + 2].argmax()), 2)
        return top + down, left + across

    def arithmetic(self, pixel: Pixel) -> Arithmetic:
        row, column = pixel
        w = self.kernels.shape[-1]
        padded = np.pad(self.rgb, ((0, 0), (w // 2, w // 2), (w // 2, w // 2)))
        K = self.kernels if self.half_turn else turned(self.kernels)
        top, left = row - row % 2, column - column % 2
        return Arithmetic(
            pixel,
            padded[:, row : row + w, column : column + w],
            turned(K),
            np.array([filtered_pixel(K[c], self.rgb[c], row, column) for c in range(3)]),
            float(self.z[pixel]),
            self.a[top : top + 2, left : left + 2],
            float(self.pooled[row // 2, column // 2]),
        )


def _change(one: Array, other: Array) -> float:
    """The mean size of the difference, as a share of the mean size of the pixels."""
    size = (np.abs(one).mean() + np.abs(other).mean()) / 2
    return float(np.abs(one - other).mean() / size) if size else np.nan


def _same_size(kernels: tuple[Kernel, ...]) -> Array:
    """A 3×3 kernel beside a 5×5 one gets a border of zeros."""
    w = max(len(kernel) for kernel in kernels)
    return np.array([np.pad(kernel, (w - len(kernel)) // 2) for kernel in kernels], float)


@lru_cache(maxsize=4)
def through_stage(
    packed: str,
    side: int,
    kernels: tuple[Kernel, ...],
    bias: float,
    activation: str,
    pooling: str,
    half_turn: bool = True,
) -> PhotoMaps:
    rgb = photo(packed, side)
    written = _same_size(kernels)
    K = written if half_turn else turned(written)  # so that the turn in `convolve` undoes this one
    filtered = np.concatenate([convolve(K[None, [c]], rgb[[c], ..., None]) for c in range(3)])
    z = filtered.sum(axis=0, keepdims=True) + bias
    z[np.abs(z) < ROUNDING * np.abs(written).max()] = 0
    a = ACTIVATIONS[activation].value(z)
    pool = POOLINGS[pooling].value
    # Away from the edge, moving the image by a pixel moves `a` by a pixel and does nothing else.
    rim = 2 * (K.shape[-1] // 2)
    still = a[:, rim:-rim, rim:-rim]
    moved = a[:, rim:-rim, rim - 1 : -rim - 1]
    return PhotoMaps(
        rgb=rgb,
        kernels=written,
        filtered=filtered[..., 0],
        z=z[0, ..., 0],
        a=a[0, ..., 0],
        pooled=pool(a)[0, ..., 0],
        shift_before=_change(still, moved),
        shift_after=_change(pool(still), pool(moved)),
        half_turn=half_turn,
    )
