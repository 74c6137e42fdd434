"""Where the drawn network's units and edges lie."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from sgdviz.topics.backprop.settings import Parameter
from sgdviz.topics.backprop.view.edge_labels import Edges, distances_to_edges
from sgdviz.ui.theme import Theme


class DiagramLayout:
    """Lengths are in pixels. Layers are numbered from 1."""

    def __init__(self, theme: Theme, sizes: tuple[int, ...], width: int, height: int) -> None:
        self._reach = 0.6 * theme.em  # how far from an edge a click may fall
        layers = len(sizes)
        room = min(width / (7.5 * layers), height / 17) / theme.em
        self.growth = round(min(max(room, 1), 1.5), 1)  # of the type, with room to spare
        self.em = em = theme.em * self.growth
        down = min((height - 4.4 * em) / max(sizes), 8 * em)
        self.radius = max(min(0.26 * width / layers, 0.37 * down, 2.3 * em), 1.5)
        margin = max(self.radius + theme.stroke(7), min(2.2 * em, width / (2 * layers)))
        self.across = min((width - 2 * margin) / (layers - 1), 16 * em)  # between layers
        middle = (height - 1.2 * em) / 2
        self.centres: dict[int, list[QPointF]] = {}
        for l, units in enumerate(sizes, start=1):
            x = width / 2 + (l - (layers + 1) / 2) * self.across
            top = middle - (units - 1) / 2 * down
            self.centres[l] = [QPointF(x, top + unit * down) for unit in range(units)]
        # The edges into each layer, in the order of W's entries.
        self.edges = {
            l: [QLineF(start, end) for end in after for start in before]
            for l, (before, after) in enumerate(pairwise(self.centres.values()), start=2)
        }

    def ends(self, l: int) -> Edges:
        return tuple((line.x1(), line.y1(), line.x2(), line.y2()) for line in self.edges[l])

    def parameter_at(self, point: QPointF) -> Parameter | None:
        """The bias of the unit there, or else the weight of the nearest edge."""
        for l, centres in self.centres.items():
            for unit, centre in enumerate(centres, start=1):
                if QLineF(point, centre).length() <= self.radius:
                    return Parameter(l, unit) if l > 1 else None
        place = np.array([[point.x(), point.y()]])
        distances = {l: distances_to_edges(place, np.array(self.ends(l)))[0] for l in self.edges}
        l = min(distances, key=lambda l: distances[l].min())
        if distances[l].min() > self._reach:
            return None
        row, column = divmod(int(distances[l].argmin()), len(self.centres[l - 1]))
        return Parameter(l, row + 1, column + 1)


lay_out = lru_cache(maxsize=8)(DiagramLayout)
