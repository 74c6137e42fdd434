"""One stage applied to a photograph. A step moves the window on to the next output pixel."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from sgdviz.data.images import photo
from sgdviz.engine.experiment import Experiment
from sgdviz.engine.history import Table
from sgdviz.engine.report import Readout, Report, Verdict, percent
from sgdviz.maths.activations import ACTIVATIONS
from sgdviz.maths.arrays import Array
from sgdviz.maths.convnet import Design
from sgdviz.maths.convolution import POOLINGS, convolve, turned
from sgdviz.topics.cnn.filters import Kernel
from sgdviz.topics.cnn.settings import CnnSettings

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
class Stage:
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
            self.filtered[:, row, column],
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
) -> Stage:
    rgb, K = photo(packed, side), np.array(kernels, float)
    filtered = np.concatenate([convolve(K[None, [c]], rgb[[c], ..., None]) for c in range(3)])
    z = filtered.sum(axis=0, keepdims=True) + bias
    z[np.abs(z) < ROUNDING] = 0
    a, pool = ACTIVATIONS[activation].value(z), POOLINGS[pooling].value
    # Away from the edge, moving the image by a pixel moves `a` by a pixel and does nothing else.
    still, moved = a[:, 2:-2, 2:-2], a[:, 2:-2, 1:-3]
    z, a, pooled = (maps[0, ..., 0] for maps in (z, a, pool(a)))
    shifts = _change(still, moved), _change(pool(still), pool(moved))
    return Stage(rgb, K, filtered[..., 0], z, a, pooled, *shifts)


@dataclass(frozen=True)
class InspectionPicture:
    stage: Stage
    done: int  # output pixels so far, in reading order
    focus: Pixel  # the pixel of the sum whose arithmetic is shown, unless another is hovered


class Inspection(Experiment[CnnSettings, InspectionPicture]):
    def advance(self, steps: int) -> None:
        self.step = min(self.step + steps, self.end())

    def end(self) -> int:
        return (self.settings.resolution // 2) ** 2

    def last(self) -> int:
        return self.end()

    def opening(self) -> int:
        return self.end()

    def pace(self) -> float:
        return {16: 3, 32: 30, 64: 100, 128: 300}[self.settings.resolution]

    def _stage(self) -> Stage:
        s = self.settings
        kernels = (s.red, s.green, s.blue)
        return through_stage(s.photo, s.resolution, kernels, s.bias, s.activation, s.pooling)

    def _design(self) -> Design:
        return Design(self.settings.resolution, (3, 1), 3, outputs=0)

    def snapshot(self, span: int) -> InspectionPicture:
        stage = self._stage()
        if self.step < self.end():
            row, column = divmod(max(self.step - 1, 0), len(stage.pooled))
        else:  # at rest on the largest output, leaving out the rim, which sees the padding
            inner = stage.pooled[1:-1, 1:-1]
            row, column = (index + 1 for index in divmod(int(inner.argmax()), len(inner)))
        return InspectionPicture(stage, self.step, stage.strongest((row, column)))

    def _verdict(self) -> Verdict:
        stage = self._stage()
        before, after = stage.shift_before, stage.shift_after
        if not before > ROUNDING:
            detail = "Away from the rim, no pixel differs from the one beside it."
            return Verdict("caution", "The map is flat", detail)
        detail = (
            f"Moving the photograph one pixel sideways changes the map by {percent(before)} "
            f"before pooling, and by {percent(after)} after it."
        )
        if after < before:
            return Verdict("yes", "Pooling steadies the map", detail)
        return Verdict("no", "Pooling does not steady it", detail)

    def report(self) -> Report:
        side, design = self.settings.resolution, self._design()
        readouts = (
            Readout("Parameters", f"{design.parameters}", "ink", "Three 3×3 kernels and one bias."),
            Readout(
                "If fully connected",
                f"{design.full_parameters:,}",
                "ink",
                f"A full layer, from 3×{side}×{side} inputs to {side}×{side} units.",
                secret=True,
            ),
            Readout(
                "Sum above zero",
                percent((self._stage().z > 0).mean() if self.step == self.end() else None),
                help="The share of the sum's pixels that a ReLU lets through, once all are done.",
            ),
        )
        equation = (
            r"z = K_R \,∗\, R + K_G \,∗\, G + K_B \,∗\, B + b"
            + f"\nx = \\mathrm{{{self.settings.pooling}}}_{{2 \\times 2}}\\;g(z)"
        )
        return Report(equation, readouts, self._verdict())

    def summary(self) -> dict[str, Any]:
        stage = self._stage()
        return {
            "parameters": self._design().parameters,
            "test_accuracy": None,
            "full_parameters": self._design().full_parameters,
            "shapes": [(1, *stage.pooled.shape)],
            "positive_share": (stage.z > 0).mean(),
            "output_mean": stage.pooled.mean(),
            "shift_before_pooling": stage.shift_before,
            "shift_after_pooling": stage.shift_after,
            "verdict": self._verdict().text,
        }

    def tables(self) -> dict[str, Table]:
        stage = self._stage()
        names = ("red", "green", "blue", "red_filtered", "green_filtered", "blue_filtered")
        maps = dict(zip(names, [*stage.rgb, *stage.filtered], strict=True))
        return {
            "output": _by_pixel(output=stage.pooled),
            "maps": _by_pixel(**maps, sum=stage.z, activation=stage.a),
        }


def _by_pixel(**maps: Array) -> Table:
    places = np.indices(next(iter(maps.values())).shape) + 1
    columns: Table = {"row": places[0], "column": places[1], **maps}
    return {name: part.flatten() for name, part in columns.items()}
