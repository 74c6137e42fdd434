"""The finite-data tab's pictures."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sgdviz.maths.statistics import BAND
from sgdviz.topics.finite.settings import FiniteSettings
from sgdviz.topics.finite.view.plane import STYLES, Clouds, FiniteFrame, Line, Plane
from sgdviz.ui.levels import held
from sgdviz.ui.plane import leading
from sgdviz.ui.plot import Plot, decades
from sgdviz.ui.strips import Switch
from sgdviz.ui.theme import Theme
from sgdviz.ui.view import Action, View
from sgdviz.ui.widgets import row

FLOORS = {"batch": "data floor", "recycled": "data + step", "stream": "step floor"}
MAIN_PLOTS = {"One run": "one", "All runs": "all"}
TIME_AXES = {"Cost against steps": "steps", "Cost against gradients": "evaluations"}


class Excess(Plot):
    """Against steps, or on a log axis against gradient evaluations."""

    def __init__(self, theme: Theme, evaluations: bool) -> None:
        counted = "gradient evaluations" if evaluations else "step"
        super().__init__(theme, "Mean excess cost", counted, log_x=evaluations, log_y=True)
        self.evaluations = evaluations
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
        self.names = {name: self.text("theory", (-0.05, 0.5)) for name in FLOORS}

    def _range(self, frame: FiniteFrame) -> tuple[float, float]:
        s, history = frame.settings, frame.picture.history
        floors = np.concatenate([history[f"{name}_theory"] for name in FLOORS])
        first = history["stream_excess"][0] or s.noise_std**2 or 1
        lowest = np.fmin.reduce(floors, initial=first)
        if s.decay and s.noise_std:
            lowest = min(lowest, s.noise_std**2 * len(s.start) / frame.span)
        elif not s.noise_std:
            lowest = first / 1e6
        unbounded = np.isnan(history["recycled_theory"][-1]) and s.noise_std > 0
        highest = np.fmax.reduce(floors, initial=max(first * (10 if unbounded else 1), 10 * lowest))
        low, high = np.log2([max(lowest, 1e-14 * highest) / 2.2, 1.2 * highest])
        return 2 ** np.floor(low), 2 ** (np.ceil(2 * high) / 2)

    def draw(self, frame: FiniteFrame) -> None:
        s, history, (low, high) = frame.settings, frame.picture.history, self._range(frame)
        steps, right = history["step"], frame.span * (s.samples if self.evaluations else 1)
        wider = 1.45 if self.theme.presenting else 1.33  # room for the floors' names
        roomy = round(right**wider if self.evaluations else right * wider)
        self.time_axis(replace(frame, span=roomy, marks=() if self.evaluations else frame.marks))
        self.frame(y=(low, high))
        for name, curve in self.means.items():
            x = history["descent_evaluations"] if self.evaluations and name == "descent" else steps
            y = history[f"{name}_excess"]
            curve.set(x, y)
            self.heads[name].set(x[-1], y[-1])
        for name, curve in self.floors.items():
            x, y = steps, history[f"{name}_theory"]
            if name == "batch" or not s.decay:
                x, y = held(x, y, right)
            curve.label = "predicted" if s.decay else ""  # floors are named where they end
            curve.set(x, y)
        self._name_floors(frame, right, (high / low) ** (0.115 if s.sweep else 0.05))

    def _name_floors(self, frame: FiniteFrame, x: float, apart: float) -> None:
        named = ("batch",) if frame.settings.decay else FLOORS
        levels = {name: frame.picture.history[f"{name}_theory"][-1] for name in named}
        order = sorted((name for name in levels if levels[name] > 0), key=levels.__getitem__)
        for lower, upper in list(pairwise(order)) * 4:
            push = max(apart * levels[lower] / levels[upper], 1) ** 0.5
            levels[lower], levels[upper] = levels[lower] / push, levels[upper] * push
        for name, text in self.names.items():
            text.show(x, levels.get(name, np.nan), FLOORS[name])


class Sweep(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Floors against n", "samples n", log_x=True, log_y=True)
        self.lawless = self.band("guide", opacity=0.35, theory=True)
        self.here = self.spans("muted", weight="thin", dash="dot")
        self.lecture = self.curve("theory", "c/n", "medium", "dot")
        self.exact = self.curve("theory", "predicted", "medium")
        self.both = self.curve("theory", weight="medium")
        styles = {"batch": ("best fit", *STYLES["descent"][1:]), "recycled": STYLES["recycled"]}
        self.bars = {name: self.spans(role) for name, (_, role, _) in styles.items()}
        self.marks = {
            name: self.points(role, label, symbol, 0.58)
            for name, (label, role, symbol) in styles.items()
        }
        self.lawless_name = self.text(anchor=(0, 1))
        for series in (self.lawless_name, *self.bars.values(), *self.marks.values()):
            series.theory = True  # they would give a lesson's answer away
        self.own = self.points("measured", size=0.85, hollow=True)
        self.both_name = self.text("theory", (0.9, 1.15))
        self.exact_name = self.text("theory", (1.15, 0.25))
        self.here_name = self.text(anchor=(0, 0))
        self.note = self.text("theory", (1, 0), boxed=True)
        self._drawn: tuple[object, ...] = ()

    def draw(self, frame: FiniteFrame) -> None:
        s, picture = frame.settings, frame.picture
        self.own.set(s.samples, picture.floor or np.nan)
        drawn = (s, picture.sweep_note, *(len(part["samples"]) for part in picture.sweeps.values()))
        if drawn == self._drawn:
            return
        self._drawn = drawn
        laws, edge = picture.sweeps["laws"], len(s.eigenvalues) + 1.5
        n, right = laws["samples"], 1.3 * laws["samples"][-1]
        low, high = decades(laws["c_over_n"][-1] / 1.5, laws["batch_theory"][0])
        low = max(low, laws["c_over_n"][-1] / 2)
        self.frame((0.9, right), (low, high))
        self.lawless.set([0.5, edge], low, high)
        self.lawless_name.show(0.9, low, "no\nlaw")
        self.here.set(s.samples, low, high)
        self.lecture.set(n, laws["c_over_n"])
        self.exact.set(n, laws["batch_theory"])
        self.both.set(n, laws["recycled_theory"])
        late = len(n) * 5 // 6
        self.both_name.show(n[-1], laws["recycled_theory"][late], FLOORS["recycled"])
        self.exact_name.show(n[late], laws["batch_theory"][late], FLOORS["batch"])
        leftwards = 2 < s.samples < 1.5 * edge or s.samples > right / 5  # of the curves or the edge
        self.here_name.anchor = np.array([leftwards, 0.0])
        self.here_name.show(s.samples, np.nan if picture.sweep_note else high, f"n = {s.samples:,}")
        for name, marks in self.marks.items():
            table = picture.sweeps[f"{name}_sweep"]
            x, y, error = table["samples"], table["excess"], BAND * table["stderr"]
            marks.set(x, y)
            self.bars[name].set(x, y - error, y + error)
        self.note.show(right, high, picture.sweep_note)


class FiniteView(View):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plane, self.line = Plane(theme, self._move), Line(theme, self._move)
        self.by_steps, self.by_evaluations = Excess(theme, False), Excess(theme, True)
        self.clouds, self.sweep = Clouds(theme), Sweep(theme)
        self.main_switch = Switch(
            theme, MAIN_PLOTS, "What the main plot shows.", lambda v: self.edit(clouds=v == "all")
        )
        self.axis_switch = Switch(
            theme, TIME_AXES, FiniteSettings.specs()["axis"].help, lambda v: self.edit(axis=v)
        )
        self.stack.addLayout(row(self.main_switch, None, self.axis_switch))

    def buttons(self) -> Sequence[Action]:
        def redraw() -> None:
            self.edit(draw=lambda s: s.draw + 1)

        return (Action("Redraw the data", redraw, "Gives every run a new training set."),)

    def _move(self, name: str, point: tuple[float, ...]) -> None:
        self.edit(**leading(name, point))

    def draw(self, frame: FiniteFrame) -> None:
        s = frame.settings
        main = self.line if len(s.start) == 1 else self.clouds if s.clouds else self.plane
        excess = self.by_steps if s.axis == "steps" else self.by_evaluations
        side: tuple[Excess | Sweep, ...] = (excess, self.sweep) if s.sweep else (excess,)
        self.arrange(main, side)
        self.main_switch.setVisible(main is not self.line)
        self.main_switch.display("all" if s.clouds else "one")
        self.axis_switch.display(s.axis)
        main.draw(frame)
        for plot in side:
            plot.draw(frame)


VIEW = FiniteView
