"""The filter's taps against the true ones, or against the least-squares ones."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sgdviz.topics.signals.view.shared import SignalsFrame
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme

_MOST_STEMS = 64  # more taps are drawn as a curve


class Taps(Plot):
    def __init__(self, theme: Theme, move_tap: Callable[[int, float], None]) -> None:
        super().__init__(theme, "The taps", "delay in samples", "weight")
        self.zero = self.curve("guide", weight="thin")
        self.stems = self.spans("measured", weight="bold")
        self.best = self.points("truth", size=1.05, hollow=True)
        self.weights = self.points("measured", "learnt θ", size=0.62)
        self.best_curve = self.curve("truth")
        self.weights_curve = self.curve("measured", "learnt θ", "medium")
        self.stems.follows = self.weights
        self.stems.pinnable = False
        self._move_tap = move_tap
        self._count = 0
        self._held: int | None = None  # the tap that is being dragged
        self.dragged.connect(self._drag)

    def _drag(self, x: float, y: float, event: Any) -> None:
        if event.isStart():
            pressed_at, _ = self.canvas.data_at(event.buttonDownScenePos())
            self._held = int(np.clip(round(pressed_at), 0, self._count - 1))
        if self._held is not None:
            low, high = self.canvas.visible_range()[1]
            self._move_tap(self._held, round(float(np.clip(y, max(low, -100), min(high, 100))), 3))
        if event.isFinish():
            self._held = None

    def draw(self, frame: SignalsFrame) -> None:
        picture = frame.picture
        is_unknown = frame.settings.task == "identify"
        self.takes_drags = is_unknown
        self.gesture_hint = "Drag a ring to change the unknown filter." if is_unknown else ""
        self.set_title("The taps (drag a ring)" if is_unknown else "The taps")
        self._count = len(picture.best)
        count = max(len(picture.best), len(picture.weights))
        delays = np.arange(len(picture.weights))
        self.best.label = self.best_curve.label = picture.best_name
        if count <= _MOST_STEMS:
            self.stems.set(delays, 0, picture.weights)
            self.weights.set(delays, picture.weights)
            self.best.set(np.arange(len(picture.best)), picture.best)
            self.best_curve.clear()
            self.weights_curve.clear()
        else:
            self.weights_curve.set(delays, picture.weights)
            self.best_curve.set(np.arange(len(picture.best)), picture.best)
            for series in (self.stems, self.weights, self.best):
                series.clear()
        self.zero.set([-1, count], 0)
        self.ticks(0, None, whole=True)
        self.frame(x=(-0.7, count - 0.3))
        if self._held is None:  # the axis holds still under the pointer
            size = float(np.abs(picture.best).max()) or 1.0
            if is_unknown:
                size = max(size, 0.5)
            self.frame(y=padded(-0.7 * size, size, picture.best, share=0.1))
