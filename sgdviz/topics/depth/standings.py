"""The pictures of a contest's errors: their spread over the runs, and how they came about."""

from math import ceil

import numpy as np

from sgdviz.engine.report import number
from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.topics.depth.contest import ROLES, Entrant, Standings, role
from sgdviz.topics.depth.course import STEP_SIZES
from sgdviz.topics.depth.settings import DepthSettings
from sgdviz.ui.canvas import Range
from sgdviz.ui.plot import Plot
from sgdviz.ui.records import recorded
from sgdviz.ui.series import Curve
from sgdviz.ui.theme import Theme

ContestFrame = Frame[DepthSettings, Standings]
DEPTHS = range(1, 9)


def error_range(standings: Standings) -> Range:
    """From the error of a flat line down to the best so far, two decades at a time."""
    entrants, flat = standings.entrants, standings.variance
    trials = [e.trial for e in entrants if e.trial is not None]
    least = np.concatenate(
        [*(e.curve for e in entrants), *(e.errors for e in entrants), *trials]
    ).min()
    span = 2 * ceil(np.log10(flat / max(least, 1e-16 * flat)) / 2 + 0.2)
    low = flat / 10 ** max(span, 2)
    if standings.line is not None:  # nothing can go below the best line
        low = max(low, standings.line_error / 3)
    return low, 3 * flat


def describe_entrant(entrant: Entrant) -> str:
    errors = entrant.errors
    return (
        f"Layers 1-{'-'.join(map(str, entrant.widths))}-1, {entrant.parameters:,} parameters\n"
        f"η = {'not yet tuned' if entrant.step_size is None else format(entrant.step_size, 'g')}\n"
        f"MSE {number(errors.min())} to {number(errors.max())}, "
        f"median {number(float(np.median(errors)))}"
    )


class Spread(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(
            theme, "Held-out error of each run", "depth (hidden layers)", "MSE", log_y=True
        )
        self.flat = self.curve("muted", "flat line", "thin", "dot")
        self.line = self.curve("theory", "best line", "medium")
        self.seeds = {name: self.points(name, size=0.5, opacity=0.7) for name in ROLES}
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
        self.line.set(*(() if standings.line is None else ([-1, 9], standings.line_error)))

    def reading(self, x: float, y: float) -> str:
        inside = 0 <= round(x) < len(self._entrants)
        return describe_entrant(self._entrants[round(x)]) if inside else ""


class ByDepth(Plot):
    """An error curve for each depth. Those that borrow another's colour are dotted."""

    def __init__(
        self, theme: Theme, title: str, x_label: str, y_label: str, log_x: bool = False
    ) -> None:
        super().__init__(theme, title, x_label, y_label, log_x=log_x, log_y=True)
        self.curves: dict[int, Curve] = {
            d: self.curve(role(d), str(d), "medium", "dot" if d > len(ROLES) else "solid")
            for d in DEPTHS
        }

    def show_curves(self, standings: Standings, x: Array, curves: dict[int, Array]) -> None:
        low, high = error_range(standings)
        overshoot = max([high, *(errors.max() for errors in curves.values())]) / high
        self.frame(y=(low, high * 10 ** min(np.ceil(np.log10(overshoot)), 4)))
        for depth, curve in self.curves.items():
            curve.set(*((x, curves[depth]) if depth in curves else ()))


class Learning(ByDepth):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Learning, by depth", "step", "median MSE")

    def draw(self, frame: ContestFrame) -> None:
        standings, steps = frame.picture, frame.picture.steps
        whole = frame.stepping or frame.step == frame.settings.training_steps
        shown = slice(None) if whole else recorded(steps)
        self.time_axis(frame)
        curves = {e.depth: e.curve[shown] for e in standings.entrants}
        self.show_curves(standings, steps[shown], curves)


class Layers(Plot):
    """What stands in for the learning curves before the first step."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Units in each hidden layer", "depth", "layer")
        self.bars = {d: self.curve(role(d)) for d in DEPTHS}
        self.counts = {d: self.text(role(d), (0.5, 1)) for d in DEPTHS}

    def draw(self, frame: ContestFrame) -> None:
        entrants = frame.picture.entrants
        widest, deepest = max(max(e.widths) for e in entrants), entrants[-1].depth
        self.frame((-0.6, len(entrants) - 0.4), (0.4, 1.25 * deepest + 0.5))
        self.ticks(0, [(i, str(entrant.depth)) for i, entrant in enumerate(entrants)])
        self.ticks(1, None, whole=True)
        for depth in set(DEPTHS) - {entrant.depth for entrant in entrants}:
            self.bars[depth].clear()
            self.counts[depth].clear()
        for i, entrant in enumerate(entrants):
            halves = 0.48 * np.array(entrant.widths)[:, None] / widest
            layers = np.arange(1, entrant.depth + 1)
            self.bars[entrant.depth].set((i + halves * (-1, 1, np.nan)).ravel(), layers.repeat(3))
            widths = sorted({*entrant.widths})
            self.counts[entrant.depth].show(i, entrant.depth, "–".join(map(str, widths)))


class Tuning(ByDepth):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Tuning η, by depth", "step size η", "trial MSE", log_x=True)
        self.chosen = {name: self.points(name, size=0.75, hollow=True) for name in ROLES}

    def draw(self, frame: ContestFrame) -> None:
        tried = {e.depth: e.trial for e in frame.picture.entrants if e.trial is not None}
        self.frame(x=(STEP_SIZES[0] / 1.4, STEP_SIZES[-1] * 1.4))
        self.ticks(0, [(eta, f"{eta:g}") for eta in STEP_SIZES[::2]])
        self.show_curves(frame.picture, np.array(STEP_SIZES), tried)
        for name, points in self.chosen.items():
            mine = [errors for depth, errors in tried.items() if role(depth) == name]
            points.set([STEP_SIZES[errors.argmin()] for errors in mine], [min(e) for e in mine])
