"""The training cost of every restart, from best to worst."""

from collections.abc import Callable

import numpy as np

from sgdviz.topics.minerals.view.cost_plot import half_decades
from sgdviz.topics.minerals.view.map_plot import MineralsFrame
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class RestartsPlot(Plot):
    def __init__(self, theme: Theme, edit: Callable[..., None]) -> None:
        super().__init__(
            theme, "Cost of each restart", "best to worst: click one", log_y=True, takes_clicks=True
        )
        self._edit = edit
        self._order = np.zeros(1, int)
        self.ring = self.points("ink", "inspected", size=1.2, hollow=True)
        self.costs = self.points("measured", size=0.62)
        self.ring.pinnable = False
        self.gesture_hint = "Click a dot to inspect that restart."
        self.clicked.connect(self._pick)
        self.dragged.connect(self._pick)

    def _pick(self, x: float, *_: object) -> None:
        rank = int(np.clip(round(x), 1, len(self._order)))
        self._edit(selected=int(self._order[rank - 1]) + 1)

    def draw(self, frame: MineralsFrame) -> None:
        history = frame.picture.history["train_cost"]
        run = frame.settings.selected - 1
        self._order = np.argsort(history[-1], kind="stable")
        low, high = half_decades(history)
        costs = np.maximum(history[-1], low)
        ranks = np.argsort(self._order) + 1
        margin = 0.5 + 0.02 * len(costs)
        self.frame((1 - margin, len(costs) + margin), (low / 1.3, high))
        self.ticks(0, None, whole=True)
        self.costs.set(ranks, costs)
        self.ring.label = f"restart {frame.settings.restarts()[run]}"
        self.ring.set(ranks[run], costs[run])
