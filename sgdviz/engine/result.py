"""What a finished run hands to a script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.engine.picture import draw_scene
from sgdviz.engine.run import Run
from sgdviz.engine.scene import Scene

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Result:
    topic: str
    step: int
    status: str  # "ok" or "diverged"
    settings: dict[str, Any]  # the values in force at that step
    summary: dict[str, Any]
    verdict: str  # in words; after divergence, its cause
    tables: dict[str, Table] = field(repr=False)
    scene: Scene = field(repr=False)

    def picture(
        self,
        plot: int | None = None,
        size: Sequence[int] | str = (1280, 720),
        *,
        dark: bool = False,
        caption: bool = False,
    ) -> "Image":
        """The whole tab, or one plot counted from 1, as a Pillow image. It needs no display.

        `size` is in pixels, or is "slide", "column" or "page". The run is replayed to draw it.
        """
        return draw_scene(self.scene, plot, size, dark, caption)

    @staticmethod
    def of(run: Run) -> "Result":
        specs = run.settings.specs()
        scene = run.scene()
        settings = {name: value for name, value in run.settings if not specs[name].bulk}
        with np.errstate(all="ignore"):
            summary = run.experiment.summary()
            tables = run.experiment.tables()
            verdict = run.experiment.report().verdict
        return Result(
            scene.topic,
            run.step,
            "diverged" if run.diverged else "ok",
            plain(settings),
            plain(summary),
            run.diverged or verdict.in_words(),
            tables,
            scene,
        )


def plain(value: Any) -> Any:
    """A value as strict JSON can hold it: lists for arrays, and None for what is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not isfinite(value) else value
