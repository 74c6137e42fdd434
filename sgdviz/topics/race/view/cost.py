"""Each rule's mean cost g against time, above the least that any rule could reach."""

from sgdviz.topics.race.picture import RaceFrame
from sgdviz.topics.race.view.lanes import Lanes
from sgdviz.ui.cost_plot import CostPlot
from sgdviz.ui.geometry import fan
from sgdviz.ui.theme import Theme


class Cost(CostPlot, Lanes):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.theory = self.curve("theory", "predicted", "medium")
        self.add_lanes(0.75)

    def draw(self, frame: RaceFrame) -> None:
        lanes = frame.picture.lanes
        recorded, predicted = frame.picture.recorded, frame.picture.predicted
        variance = frame.settings.noise_std**2
        floor = max(lane.floor_theory or 0 for lane in lanes)
        excess = max(recorded.values[0, 0] / 5, 2 * floor)  # the whole fall would dwarf σ²
        self.show_least(frame, predicted.steps, variance, excess)
        self.theory.set(*fan(predicted.steps, variance + predicted.values.T))
        self.clear_lanes(list(range(len(lanes))))
        for index, costs in enumerate(variance + recorded.values.T):
            name = self.name_of(lanes[index], frame.settings)
            self.curves[index].label = name if self.canvas.teaching else ""
            self.curves[index].set(recorded.steps, costs)
            self.markers[index].set(frame.step, costs[-1])
