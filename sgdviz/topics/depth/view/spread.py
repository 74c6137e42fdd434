"""The error of every run of a contest."""

import numpy as np

from sgdviz.topics.depth.picture import ROLES, Entrant, role
from sgdviz.topics.depth.view.shared import ContestFrame, describe_entrant, error_range
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class Spread(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(
            theme, "Held-out error of each run", "depth (hidden layers)", "MSE", log_y=True
        )
        self.flat = self.curve("muted", "flat line", "thin", "dot")
        self.line = self.curve("theory", "best line", "medium")
        self.seeds = {name: self.points(name, size=0.6, opacity=0.75) for name in ROLES}
        self.medians = self.curve("ink", "median", "medium")
        self._entrants: tuple[Entrant, ...] = ()

    def draw(self, frame: ContestFrame) -> None:
        standings = frame.picture
        self._entrants = entrants = standings.entrants
        low, high = error_range(standings)
        self.frame((-0.6, len(entrants) - 0.4), (low, high))
        self.ticks(0, [(i, str(entrant.depth)) for i, entrant in enumerate(entrants)])
        runs = frame.settings.runs
        x = np.arange(len(entrants))[:, None] + 0.5 * (np.arange(runs) + 0.5) / runs - 0.25
        errors = np.clip([entrant.errors for entrant in entrants], low, high)
        roles = np.array([role(entrant.depth) for entrant in entrants])
        for name, points in self.seeds.items():
            mine = roles == name
            points.set(x[mine].ravel(), errors[mine].ravel())
        medians = np.clip([entrant.curve[-1] for entrant in entrants], low, high)
        bars = np.arange(len(entrants))[:, None] + (-0.36, 0.36, np.nan)
        self.medians.set(bars.ravel(), medians.repeat(3))
        self.flat.set([-1, 9], standings.variance)
        if standings.line is None:
            self.line.clear()
        else:
            self.line.set([-1, 9], standings.line_error)

    def reading(self, x: float, y: float) -> str:
        inside = 0 <= round(x) < len(self._entrants)
        return describe_entrant(self._entrants[round(x)]) if inside else ""
