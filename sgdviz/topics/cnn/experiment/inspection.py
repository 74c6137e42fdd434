"""One stage applied to a photograph. A step moves the window on to the next output pixel."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import Table
from sgdviz.engine.report import Report
from sgdviz.maths.arrays import Array
from sgdviz.maths.convnet import Design
from sgdviz.topics.cnn.photo_maps import PhotoMaps, Pixel, through_stage
from sgdviz.topics.cnn.report import inspection_explanations, inspection_report
from sgdviz.topics.cnn.settings import CnnSettings


@dataclass(frozen=True)
class InspectionPicture:
    stage: PhotoMaps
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

    def _maps(self) -> PhotoMaps:
        s = self.settings
        kernels = (s.red, s.green, s.blue)
        return through_stage(
            s.photo, s.resolution, kernels, s.bias, s.activation, s.pooling, s.half_turn
        )

    def _design(self) -> Design:
        w = self._maps().kernels.shape[-1]
        return Design(self.settings.resolution, (3, 1), w, outputs=0)

    def _focus(self) -> Pixel:
        maps = self._maps()
        if self.settings.pixel and self.step in (0, self.end()):
            return self.settings.pixel[0] - 1, self.settings.pixel[1] - 1
        if self.step < self.end():
            return maps.strongest(divmod(max(self.step - 1, 0), len(maps.pooled)))
        return self._brightest()

    def _brightest(self) -> Pixel:
        """The rim is left out, since it sees the padding."""
        maps = self._maps()
        inner = maps.pooled[1:-1, 1:-1]
        row, column = divmod(int(inner.argmax()), len(inner))
        return maps.strongest((row + 1, column + 1))

    def snapshot(self, span: int) -> InspectionPicture:
        return InspectionPicture(self._maps(), self.step, self._focus())

    def report(self) -> Report:
        finished = self.step == self.end()
        return inspection_report(self.settings, self._design(), self._maps(), finished)

    def explanations(self) -> dict[str, Explanation]:
        return inspection_explanations(self._design(), self._maps())

    def summary(self) -> dict[str, Any]:
        maps = self._maps()
        shown = maps.arithmetic(self._focus())
        return {
            "parameters": self._design().parameters,
            "test_accuracy": None,
            "full_parameters": self._design().full_parameters,
            "shapes": [(1, *maps.pooled.shape)],
            "positive_share": (maps.z > 0).mean(),
            "output_mean": maps.pooled.mean(),
            "shift_before_pooling": maps.shift_before,
            "shift_after_pooling": maps.shift_after,
            "brightest": [index + 1 for index in self._brightest()],
            "pixel": [index + 1 for index in shown.pixel],
            "pixel_filtered": shown.filtered,
            "pixel_sum": shown.z,
            "pixel_block": shown.block,
            "pixel_output": shown.output,
            "verdict": self.report().verdict.text,
        }

    def tables(self) -> dict[str, Table]:
        maps = self._maps()
        names = ("red", "green", "blue", "red_filtered", "green_filtered", "blue_filtered")
        columns = dict(zip(names, [*maps.rgb, *maps.filtered], strict=True))
        return {
            "output": _by_pixel(output=maps.pooled),
            "maps": _by_pixel(**columns, sum=maps.z, activation=maps.a),
        }


def _by_pixel(**maps: Array) -> Table:
    places = np.indices(next(iter(maps.values())).shape) + 1
    columns: Table = {"row": places[0], "column": places[1], **maps}
    return {name: part.flatten() for name, part in columns.items()}
