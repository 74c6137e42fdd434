"""The output of the folding network."""

import numpy as np

from sgdviz.topics.depth.view.output import Output
from sgdviz.topics.depth.view.shared import MOST_FOLDS, BuiltFrame, in_view, layers_in_words
from sgdviz.ui.theme import Theme


class Teeth(Output):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.before = self.curve("ghost", "one layer fewer", "thin", opacity=0.6)
        # A long curve is given a thin pen. Four quarters each keep a bold one.
        self.quarters = [self.curve("measured", "this network") for _ in range(4)]

    def draw(self, frame: BuiltFrame) -> None:
        built = frame.picture
        right = in_view(frame.step)
        zoom = (
            f", its first 1/{round(1 / right)}"
            if right < 1 and self.canvas.options.x is None
            else ""
        )
        title = f"Output of {layers_in_words(frame.step)} of two ReLUs{zoom}"
        self.set_title(title if frame.step else "Before any fold: y = x")
        self.frame((0, right), (-0.04, 1.04))
        if built.before and frame.step < MOST_FOLDS:
            self.before.set(*built.before)
        else:
            self.before.clear()
        x, y = built.deep
        first, last = np.searchsorted(x, self.visible_range()[0])
        x, y = x[max(first - 1, 0) : last + 1], y[max(first - 1, 0) : last + 1]
        for i, quarter in enumerate(self.quarters):
            part = slice(i * (len(x) - 1) // 4, (i + 1) * (len(x) - 1) // 4 + 1)
            quarter.set(x[part], y[part])
