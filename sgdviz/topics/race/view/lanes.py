"""What the race's plots share."""

from sgdviz.topics.race.picture import Lane
from sgdviz.topics.race.settings import RaceSettings
from sgdviz.topics.race.view.scoreboard import SYMBOLS
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import SERIES


class Lanes(Plot):
    """A plot with a curve and a marker for each rule, so that no rule is known by colour alone."""

    def add_lanes(self, size: float) -> None:
        self.curves = [self.curve(role) for role in SERIES]
        self.markers = [
            self.points(role, symbol=symbol, size=size)
            for role, symbol in zip(SERIES, SYMBOLS, strict=True)
        ]

    def name_of(self, lane: Lane, settings: RaceSettings) -> str:
        """A class did not type the lecturer's ψ, so it sees the formula, if that is short."""
        if lane.name == "custom" and self.canvas.teaching and len(settings.psi) <= 16:
            return f"ψ = {settings.psi.replace('-', '−')}"
        return lane.label

    def clear_lanes(self, used: list[int]) -> None:
        for index in set(range(len(SERIES))) - set(used):
            self.curves[index].clear()
            self.markers[index].clear()
