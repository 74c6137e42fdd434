"""Many runs of each method, side by side."""

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.statistics import ellipse
from sgdviz.topics.finite.view.styles import STYLES, FiniteFrame
from sgdviz.ui.geometry import joined
from sgdviz.ui.plane import titled
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class Clouds(Plot):
    """The runs of each method round θ*, side by side on one scale."""

    SUM = (("descent", "data floor"), ("stream", "step floor"), ("recycled", "data + step"))

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "All the runs, round θ*", "θ₁ − θ₁*", "θ₂ − θ₂*", aspect="expand")
        self.dots = {
            name: self.points(STYLES[name][1], symbol=STYLES[name][2], size=0.33, opacity=0.45)
            for name, _ in self.SUM
        }
        self.outlines = self.curve("theory", "95 % ellipses")
        self.targets = self.points("truth", "θ*", "+", 1.2)
        self.names = [self.text(STYLES[name][1], (0.5, 1), boxed=True) for name, _ in self.SUM]
        self.terms = [self.text("theory", (0.5, 0), boxed=True) for _ in self.SUM]
        self.note = self.text(anchor=(0.5, 0.5), boxed=True)
        self.compared: list[FiniteFrame] = []  # runs that must share one scale with the one drawn
        for name, term, dots in zip(self.names, self.terms, self.dots.values(), strict=True):
            name.follows = term.follows = dots

    def draw(self, frame: FiniteFrame) -> None:
        s = frame.settings
        picture = frame.picture
        target = np.array(s.target[:2])
        self.set_title(titled("All the runs, round θ*", len(s.start)))
        width, height = np.max([self._half_size(run) for run in (frame, *self.compared)], axis=0)
        places = np.array([-2, 0, 2]) * width
        self.frame((-3 * width, 3 * width), (-1.25 * height, 1.25 * height))
        self.visible_range()  # so that pins are drawn again when the places move
        self.ticks(0, [(x, "0") for x in places])
        self.targets.set(places, 0)
        clouds = dict(zip(STYLES, picture.clouds, strict=True))
        covariances = self._covariances(frame)
        outlines = []
        for i, (name, term) in enumerate(self.SUM):
            x, y = clouds[name] - target[:, None]
            self.dots[name].set(np.where(np.abs(x) < width, x + places[i], np.nan), y)
            self.names[i].show(places[i], height, STYLES[name][0])
            has_floor = name == "descent" or not s.decay
            self.terms[i].show(places[i], -height, term if has_floor else "")
            if name in covariances:
                outlines.append(ellipse(np.array([places[i], 0]), covariances[name]).T)
        self.outlines.set(*joined(outlines))
        self.note.show(0, np.nan if frame.step else height / 2, "Play brings the runs here")

    def _half_size(self, frame: FiniteFrame) -> Array:
        """Half the width and half the height of the room for one cloud."""
        s = frame.settings
        picture = frame.picture
        if picture.scatter is None:
            far = np.abs(np.subtract(s.start[:2], s.target[:2])).max() or 1
            of_the_fits = np.full(2, far)
        else:
            of_the_fits = 3.2 * np.sqrt(picture.scatter.diagonal())
        return np.hypot(of_the_fits, picture.reach)

    def _covariances(self, frame: FiniteFrame) -> dict[str, Array]:
        """Those that theory predicts. Reused SGD's is the sum of the other two."""
        picture = frame.picture
        known = {}
        if picture.scatter is not None:
            known["descent"] = picture.scatter
        if "stream" in picture.hovering:
            known["stream"] = picture.hovering["stream"]
        if len(known) == 2:
            known["recycled"] = known["descent"] + known["stream"]
        return known
