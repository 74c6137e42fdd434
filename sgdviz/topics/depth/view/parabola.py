"""The output of the network that builds x²."""

import numpy as np

from sgdviz.topics.depth.view.output import Output
from sgdviz.topics.depth.view.shared import BuiltFrame, layers_in_words
from sgdviz.ui.geometry import joined
from sgdviz.ui.theme import Theme

X = np.linspace(0, 1, 101)


class Parabola(Output):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.newest_teeth = self.band("third", "the last layer's tents", 0.25)
        self.teeth = self.curve("third", "tents taken away", "medium")
        self.teeth.pinnable = self.newest_teeth.pinnable = False
        self.earlier = self.curve("ghost", "fewer layers", "thin")
        self.deep = self.curve("measured", "network")
        self.target = self.curve("truth", "x²", "medium", "dot")
        self.frame((0, 1), (0, 1))

    def draw(self, frame: BuiltFrame) -> None:
        built = frame.picture
        x, y = built.deep
        title = f"x² from {layers_in_words(frame.step)} of three ReLUs"
        self.set_title(title if frame.step else "Before any tent is taken away: y = x")
        self.teeth.set(*joined([np.column_stack(tooth) for tooth in built.teeth[:5]]))
        # Shading is for lessons. The first tent's left edge lies under the output, and is not seen.
        if self.canvas.teaching and built.teeth:
            places, heights = built.teeth[-1]
            self.newest_teeth.set(places, 0, heights)
        else:
            self.newest_teeth.clear()
        # Each layer halves the pieces, so every earlier output passes through corners of this one.
        strides = [2 ** (frame.step - layers) for layers in range(min(frame.step, 4))]
        self.earlier.set(*joined([np.column_stack([x, y])[::stride] for stride in strides]))
        self.earlier.label = "y = x" if frame.step == 1 else "fewer layers"
        self.deep.set(x, y)
        left, right = np.clip(self.visible_range()[0], 0, 1)
        at = left + (right - left) * X
        self.target.set(at, at**2)
