"""One wide layer that copies the folding network's teeth until it runs out of units."""

from sgdviz.topics.depth.view.shared import BuiltFrame, in_view
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class Rival(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "One wide layer, as many parameters", "x", "y")
        self.wanted = self.curve("ghost", "the folding network", "thin", opacity=0.7)
        self.wanted.stays_in_legend = True
        self.shallow = self.curve("second", weight="medium")
        self.note = self.text("second", (0, 0.5), boxed=True)

    def draw(self, frame: BuiltFrame) -> None:
        x, y = frame.picture.deep
        pieces = len(frame.picture.shallow[0]) - 1
        right = in_view(frame.step)
        self.frame((0, right), (-0.04, 1.04))
        self.wanted.set(x, y)
        self.shallow.set(*frame.picture.shallow)
        if pieces < len(x) - 1:
            self.note.show(x[pieces] + 0.01 * right, 0.5, f"out of units\nafter {pieces} pieces")
        else:
            self.note.clear()
