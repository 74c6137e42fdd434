"""A few runs over time, in their predicted band."""

import numpy as np

from sgdviz.maths.statistics import BAND
from sgdviz.topics.roots.view.equation import (
    BATCH,
    ONLINE,
    RootsFrame,
)
from sgdviz.ui.geometry import fan
from sgdviz.ui.levels import held
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import Theme


class PathPlot(Plot):
    """One unknown of a few runs over time."""

    def __init__(self, theme: Theme, title: str, index: int, name: str) -> None:
        super().__init__(theme, title, "step", name)
        self.index = index
        self.predicted = self.band("theory", "steady 95 % band", 0.25)
        self.others = self.curve(ONLINE, weight="thin", opacity=0.4)
        self.online = self.curve(ONLINE, "online", "thin")
        self.batch = self.curve(BATCH, "batch", "medium")
        self.root = self.curve("truth", "θ*", "thin", "dot")
        self.other_roots = self.curve("truth", "other stable root", "thin", "dash")
        self.head = self.points(ONLINE, size=0.7)
        self.root.stays_in_legend = True  # the runs hover all along it
        self.online.pinnable = True
        self.head.pinnable = False

    def draw(self, frame: RootsFrame) -> None:
        picture = frame.picture
        paths = picture.paths
        i = self.index
        steps = paths["step"]
        online = paths["online"][:, i].T
        centre = picture.centre[i]
        half = BAND * paths[f"online_sd_{frame.settings.judge}"][:, i]
        reach = min(2 * np.nanmax(np.append(half, 0)), 4 * picture.radius) or picture.radius
        if len(picture.centre) == 2:
            reach = max(reach, 0.75 * picture.radius)
        others = picture.stable_roots[i]
        levels = np.append(others[np.abs(others - centre) <= picture.radius], centre)
        self.time_axis(frame)
        self.frame(y=padded(frame.settings.start[i], levels - reach, levels + reach, share=0.02))
        corners, half = held(steps, half, frame.span)
        self.predicted.set(corners, centre - half, centre + half)
        self.others.set(*fan(steps, online[1:4]))
        self.online.set(steps, online[0])
        self.head.set(steps[-1], online[0, -1])
        self.batch.set(steps, paths["batch"][:, i, 0])
        across = np.array([0, frame.span])
        self.other_roots.set(*fan(across, np.column_stack([others, others])))
        if picture.root:
            self.root.set(across, centre)
        else:
            self.root.clear()
