"""The race itself: each rule's mean excess cost against time."""

import numpy as np

from sgdviz.topics.race.picture import RaceFrame
from sgdviz.topics.race.view.lanes import Lanes
from sgdviz.ui.geometry import fan
from sgdviz.ui.theme import SERIES, Theme


class Curves(Lanes):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The race to the floor", "step", "mean excess cost", log_y=True)
        self.finish = self.curve("truth", weight="medium", dash="dot")
        self.theory = self.curve("theory", "predicted", "medium")
        self.add_lanes(1.0)
        self.over = self.curve("theory", weight="thin")  # thin, so that each rule's colour shows
        for marker in self.markers:
            marker.depth = self.over.depth + 0.5
        self.over.follows = self.theory
        self.finish_name = self.text("truth", (1, 1.05))
        self.before = [self.text(role, (1.12, -0.15)) for role in SERIES]
        self.after = [self.text(role, (-0.12, 1.15)) for role in SERIES]

    def draw(self, frame: RaceFrame) -> None:
        lanes = frame.picture.lanes
        recorded, predicted = frame.picture.recorded, frame.picture.predicted
        line = 2 * frame.settings.target_excess
        floors = [lane.floor_theory for lane in lanes if lane.floor_theory]
        highest = max(recorded.values[0, 0], 2 * line, *floors)
        if len(floors) == len(lanes):  # an outlier may throw a rule above its start
            highest = float(np.fmax.reduce(predicted.values, axis=None, initial=highest))
        highest *= 1.6 if len(floors) == len(lanes) else 1e6
        lowest = min([line / 2, *floors]) / 2
        self.time_axis(frame)
        self.frame(y=(2 ** np.floor(np.log2(lowest)), highest))
        (left, right), _ = self.visible_range()
        self.finish.set([left, right], line)
        teaching = self.canvas.teaching  # every curve is then named where it lies
        crowded = teaching or any(0.8 * line < floor < 4 * line for floor in floors)
        self.finish.label = "finish line" if crowded else ""
        self.finish_name.show(right, np.nan if crowded else line, "finish line")
        self.theory.set(*fan(predicted.steps, predicted.values.T))
        self.over.set(*(() if teaching else self.theory.data))
        self.clear_lanes(list(range(len(lanes))))
        for index, lane in enumerate(lanes):
            self.curves[index].label = self.name_of(lane, frame.settings)
            self.markers[index].label = "" if teaching else lane.label
            self.curves[index].set(recorded.steps, recorded.values[:, index])
            # The marker rides the head of its curve, and stops on the finish line.
            head = frame.step, recorded.values[-1, index]
            self.markers[index].set(*(head if lane.steps is None else (lane.steps, line)))
        # There is clear space to name the first to finish below the line, and the last above it.
        order = sorted((lane.steps, i) for i, lane in enumerate(lanes) if lane.steps)
        first = None
        if order:
            steps, index = order[0]
            if steps > (0.06 + 0.025 * len(lanes[index].label)) * frame.span:
                first = index
        last = order[-1][1] if len(order) == len(lanes) else None
        for names, named in ((self.before, first), (self.after, last)):
            for index, name in enumerate(names):
                if index == named and not teaching:
                    name.show(lanes[index].steps or 0, line, lanes[index].label)
                else:
                    name.clear()
