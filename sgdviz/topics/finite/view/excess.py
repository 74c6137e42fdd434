"""The mean excess of the three methods, or their cost, against steps or against work."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from sgdviz.topics.finite.view.styles import FLOORS, STYLES, FiniteFrame
from sgdviz.ui.levels import held
from sgdviz.ui.plot import Plot
from sgdviz.ui.theme import Theme


class Excess(Plot):
    """Against steps, or on a log axis against gradient evaluations."""

    def __init__(self, theme: Theme, evaluations: bool) -> None:
        counted = "gradient evaluations" if evaluations else "step"
        super().__init__(theme, "Mean excess cost", counted, log_x=evaluations, log_y=True)
        self.evaluations = evaluations
        self.goal = self.curve("ink", "goal", "medium", "dot")
        self.lowest_cost = self.curve("truth", "σ², the least cost", "medium", "dot")
        self.means = {
            name: self.curve(role, label, "medium" if name == "descent" else "bold")
            for name, (label, role, _) in STYLES.items()
        }
        # Reused SGD often lies on descent's curve, and would hide it.
        self.means["descent"].depth = self.means["stream"].depth + 0.25
        self.floors = {name: self.curve("theory", weight="medium") for name in FLOORS}
        self.heads = {
            name: self.points(role, symbol=symbol, size=0.7)
            for name, (_, role, symbol) in STYLES.items()
        }
        self.arrivals = {
            name: self.points(STYLES[name][1], size=1, hollow=True)
            for name in ("descent", "recycled")
        }
        self.names = {name: self.text("theory", (-0.05, 0.5)) for name in FLOORS}
        for name, marker in (*self.heads.items(), *self.arrivals.items()):
            marker.follows = self.means[name]
        for head in self.heads.values():
            head.pinnable = False
        for name, text in self.names.items():
            text.follows = self.floors[name]

    def draw(self, frame: FiniteFrame) -> None:
        s = frame.settings
        history = frame.picture.history
        steps = history["step"]
        lift = s.noise_std**2 if s.show_cost else 0.0
        low, high = self._cost_range(frame) if s.show_cost else self._excess_range(frame)
        right = frame.span * s.samples if self.evaluations else frame.span
        # The floors are named where they end. When teaching, every curve is named where it lies.
        names_at_the_end = not (s.show_cost or self.canvas.teaching)
        self.set_title("Mean cost g" if s.show_cost else "Mean excess cost")
        self.set_log(self.evaluations, not s.show_cost)
        self._frame_time(frame, right, names_at_the_end)
        self.frame(y=(low, high))
        self.goal.set([1, right], lift + s.goal if s.goal else np.nan)
        self.lowest_cost.set([1, right], lift if s.show_cost else np.nan)
        for name, curve in self.means.items():
            x, y = steps, lift + history[f"{name}_excess"]
            if self.evaluations and name == "descent":  # it moves only once it has all n gradients
                x = np.repeat(history["descent_evaluations"], 2)[1:]
                y = np.repeat(y, 2)[:-1]
            curve.set(x, y)
            self.heads[name].set(x[-1], y[-1])
        for name, marker in self.arrivals.items():
            work = frame.picture.work.get(name) if self.evaluations else None
            marker.set(work or np.nan, lift + s.goal if work else np.nan)
        for name, curve in self.floors.items():
            x, y = steps, lift + history[f"{name}_theory"]
            is_floor = name == "batch" or not s.decay
            if is_floor:
                x, y = held(x, y, right)
            if is_floor and self.canvas.teaching:
                curve.label = FLOORS[name]
            else:
                curve.label = "predicted" if s.decay or s.show_cost else ""
            curve.set(x, y)
        if names_at_the_end:
            self._name_floors(frame, right)
        else:
            for text in self.names.values():
                text.clear()

    def _frame_time(self, frame: FiniteFrame, right: int, leaves_room: bool) -> None:
        wider = 1.0
        if leaves_room:
            wider = 1.45 if self.theme.presenting else 1.33
        if self.evaluations:
            self.time_axis(replace(frame, span=round(right**wider), marks=()))
        else:
            self.time_axis(replace(frame, span=round(right * wider)))

    def _cost_range(self, frame: FiniteFrame) -> tuple[float, float]:
        """It follows the start if it can, and so holds still while the noise lifts the curves."""
        history = frame.picture.history
        floor = np.fmax.reduce([history[f"{name}_theory"][-1] for name in FLOORS], initial=0)
        level = frame.settings.noise_std**2 + floor
        highest = history["stream_excess"][0] / 2
        if level > 0:
            highest = np.clip(highest, 1.5 * level, 12 * level)
        return 0, 2 ** np.ceil(np.log2(highest or 1))

    def _excess_range(self, frame: FiniteFrame) -> tuple[float, float]:
        s = frame.settings
        history = frame.picture.history
        floors = np.concatenate([history[f"{name}_theory"] for name in FLOORS])
        first = history["stream_excess"][0] or s.noise_std**2 or 1
        lowest = np.fmin.reduce(floors, initial=min(first, s.goal or first))
        if s.decay and s.noise_std:
            lowest = min(lowest, s.noise_std**2 * len(s.start) / frame.span)
        elif not s.noise_std:
            lowest = first / 1e6
        is_unbounded = np.isnan(history["recycled_theory"][-1]) and s.noise_std > 0
        highest = max(10 * first if is_unbounded else first, 10 * lowest)
        highest = np.fmax.reduce(floors, initial=highest)
        low, high = np.log2([max(lowest, 1e-14 * highest) / 2.2, 1.2 * highest])
        return 2 ** np.floor(low), 2 ** (np.ceil(2 * high) / 2)

    def _name_floors(self, frame: FiniteFrame, end: float) -> None:
        """Names that would overlap are pushed apart."""
        s = frame.settings
        (_, right), (low, high) = self.visible_range()
        named = ("batch",) if s.decay else FLOORS
        levels = {name: frame.picture.history[f"{name}_theory"][-1] for name in named}
        order = sorted((name for name in levels if levels[name] > 0), key=lambda name: levels[name])
        apart = (high / low) ** (0.115 if s.sweep else 0.05) if low > 0 else 1
        for _ in range(4):
            for lower, upper in pairwise(order):
                push = max(apart * levels[lower] / levels[upper], 1) ** 0.5
                levels[lower] /= push
                levels[upper] *= push
        for name, text in self.names.items():
            text.show(min(end, right), levels.get(name, np.nan), FLOORS[name])
