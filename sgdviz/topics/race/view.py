"""The race's pictures."""

import numpy as np

from sgdviz.engine.run import Frame
from sgdviz.maths.statistics import BAND
from sgdviz.topics.race.board import SYMBOLS, Board
from sgdviz.topics.race.experiment import Picture
from sgdviz.topics.race.judging import MATCH
from sgdviz.topics.race.settings import RaceSettings
from sgdviz.ui.geometry import fan
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.theme import SERIES, Theme
from sgdviz.ui.view import View

RaceFrame = Frame[RaceSettings, Picture]


class Lanes(Plot):
    """A plot with a curve and a marker for each rule, so that no rule is known by colour alone."""

    def add_lanes(self, size: float) -> None:
        self.curves = [self.curve(role) for role in SERIES]
        self.markers = [
            self.points(role, symbol=symbol, size=size)
            for role, symbol in zip(SERIES, SYMBOLS, strict=True)
        ]

    def clear_lanes(self, used: list[int]) -> None:
        for index in set(range(len(SERIES))) - set(used):
            self.curves[index].clear()
            self.markers[index].clear()


class Curves(Lanes):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The race to the floor", "step", "mean excess cost", log_y=True)
        self.finish = self.curve("truth", weight="medium", dash="dot")
        self.theory = self.curve("theory", "predicted", "medium")
        self.add_lanes(1.0)
        self.over = self.curve("theory", weight="thin")  # thin, so that each rule's colour shows
        for marker in self.markers:
            marker.depth = self.over.depth + 0.5
        self.finish_name = self.text("truth", (1, 1.05))
        self.before = [self.text(role, (1.12, -0.15)) for role in SERIES]
        self.after = [self.text(role, (-0.12, 1.15)) for role in SERIES]

    def draw(self, frame: RaceFrame) -> None:
        lanes, history, theory = frame.picture.lanes, frame.picture.history, frame.picture.theory
        line = 2 * frame.settings.target_excess
        floors = [lane.floor_theory for lane in lanes if lane.floor_theory]
        highest = max(history["excess"][0, 0], 2 * line, *floors)
        highest *= 1.6 if len(floors) == len(lanes) else 1e6
        lowest = min([line / 2, *floors]) / 2
        self.time_axis(frame)
        self.frame(y=(2 ** np.floor(np.log2(lowest)), highest))
        self.finish.set([0, frame.span], line)
        crowded = any(0.8 * line < floor < 4 * line for floor in floors)
        self.finish.label = "finish line" * crowded
        self.finish_name.show(frame.span, np.nan if crowded else line, "finish line")
        for curve in (self.theory, self.over):
            curve.set(*fan(theory["step"], theory["excess"].T))
        self.clear_lanes(list(range(len(lanes))))
        for index, lane in enumerate(lanes):
            self.curves[index].label = self.markers[index].label = lane.label
            self.curves[index].set(history["step"], history["excess"][:, index])
            # The marker rides the head of its curve, and stops on the finish line.
            head = frame.step, history["excess"][-1, index]
            self.markers[index].set(*(head if lane.steps is None else (lane.steps, line)))
        # There is clear space to name the first to finish below the line, and the last above it.
        order = sorted((lane.steps, i) for i, lane in enumerate(lanes) if lane.steps)
        roomy = order and order[0][0] > (0.06 + 0.025 * len(lanes[order[0][1]].label)) * frame.span
        first = order[0][1] if roomy else None
        last = order[-1][1] if len(order) == len(lanes) else None
        for names, named in ((self.before, first), (self.after, last)):
            for index, name in enumerate(names):
                if index == named:
                    name.show(lanes[index].steps or 0, line, lanes[index].label)
                else:
                    name.clear()


class Shapes(Lanes):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "", "error e")
        self.density = self.band("ghost", "noise density", 0.3)
        self.zero = self.curve("guide", weight="thin")
        self.add_lanes(0.75)

    def draw(self, frame: RaceFrame) -> None:
        s, lanes, shapes = frame.settings, frame.picture.lanes, frame.picture.shapes
        e, column = shapes["error"], "cost" if s.show_cost else "psi"
        bends = [np.abs(shapes[f"psi_{lane.name}"]).max() for lane in lanes if not lane.linear]
        reach = min(1.15 * max([2, *bends]), 4)  # far enough to show where a ψ levels off
        low, high = (-0.2 * s.noise_std, 3 * s.noise_std) if s.show_cost else (-reach, reach)
        self.set_title("Each rule's cost Ψ" if s.show_cost else "Each rule's ψ")
        self.set_labels("error e", "Ψ(e), scaled" if s.show_cost else "ψ(e), scaled")
        self.frame((e[0], e[-1]), (low, high))
        self.zero.set(e[[0, -1]], 0)
        self.density.set(e, 0, 0.92 * high * shapes["density"] / shapes["density"].max())
        # LMS, NLMS and momentum share one straight ψ, so it is drawn once.
        straight = [index for index, lane in enumerate(lanes) if lane.linear]
        used = [index for index in range(len(lanes)) if index not in straight[1:]]
        self.clear_lanes(used)
        for index in used:
            values = shapes[f"{column}_{lanes[index].name}"]
            sharing = straight if index in straight else [index]
            self.markers[index].label = ", ".join(lanes[other].label for other in sharing)
            self.curves[index].set(e, values)
            at = [110 - 24 * index, 490 + 24 * index]
            self.markers[index].set(e[at], values[at])


class Floors(Lanes):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Are the floors equal?", "", "floor", log_y=True)
        self.near = self.band("ghost", "target ± 10 %", 0.22)
        self.target = self.curve("truth", weight="thin", dash="dot")
        self.theory = self.curve("theory", "predicted", "medium")
        self.bars = [self.spans(role) for role in SERIES]
        self.add_lanes(0.75)

    def draw(self, frame: RaceFrame) -> None:
        lanes, target = frame.picture.lanes, frame.settings.target_excess
        ends, places = np.array([-0.5, len(lanes) - 0.5]), np.arange(len(lanes))
        predicted = np.array([lane.floor_theory for lane in lanes], float)
        known = [target, *predicted[predicted > 0]]
        self.frame(tuple(ends), (min(known) / 1.45, max(known) * 1.45))
        self.ticks(0, [(index, lane.label) for index, lane in enumerate(lanes)])
        self.near.set(ends, (1 - MATCH) * target, (1 + MATCH) * target)
        self.target.set(ends, target)
        self.theory.set((places[:, None] + [-0.3, 0.3, np.nan]).ravel(), np.repeat(predicted, 3))
        for index, (marker, bar) in enumerate(zip(self.markers, self.bars, strict=True)):
            floor = lanes[index].floor if index < len(lanes) else None
            mean, half = (floor.mean, BAND * (floor.stderr or 0)) if floor else (np.nan, 0)
            marker.set(index, mean)
            bar.set(index, mean - half, mean + half)


class Intercepts(Lanes):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Where the intercept settles", "step", "mean intercept")
        self.truth = self.curve("truth", "true value", "thin", "dot")
        self.add_lanes(0.75)
        self.theory = self.curve("theory", "predicted", "medium")

    def draw(self, frame: RaceFrame) -> None:
        lanes, history = frame.picture.lanes, frame.picture.history
        biases, ends = np.array([lane.bias for lane in lanes]), np.array([0, frame.span])
        self.time_axis(frame)
        self.frame(y=padded(biases, np.array([-0.08, 0.08]) * frame.settings.noise_std, share=0.15))
        self.truth.set(ends, 0)
        self.theory.set(*fan(ends, np.column_stack([biases, biases])))
        self.clear_lanes(list(range(len(lanes))))
        for index, values in enumerate(history["intercept"].T):
            self.curves[index].set(history["step"], values)
            self.markers[index].set(frame.step, values[-1])


class RaceView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.curves, self.board, self.shapes = Curves(theme), Board(theme), Shapes(theme)
        self.floors, self.intercepts = Floors(theme), Intercepts(theme)

    def draw(self, frame: RaceFrame) -> None:
        lanes = frame.picture.lanes
        lower = self.intercepts if frame.settings.intercept else self.floors
        heights = {self.curves: 21 - len(lanes), self.board: 3 + len(lanes)}
        self.arrange(
            (self.curves, self.board), (self.shapes, lower), widths=(8, 5), heights=heights
        )
        self.board.concealed = self.curves.canvas.concealed
        self.board.draw(lanes, frame.picture.solving)
        for plot in (self.curves, self.shapes, lower):
            plot.draw(frame)


VIEW = RaceView
