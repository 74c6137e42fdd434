"""The pictures of a contest: every seed's fit, the spread of errors, and how they came about."""

from math import ceil

import numpy as np

from sgdviz.engine.report import number
from sgdviz.engine.run import Frame
from sgdviz.maths.arrays import Array
from sgdviz.topics.depth.contest import Entrant, Standings, role
from sgdviz.topics.depth.course import STEP_SIZES
from sgdviz.topics.depth.settings import DepthSettings
from sgdviz.ui.canvas import Range
from sgdviz.ui.geometry import fan, joined
from sgdviz.ui.plot import Plot, padded
from sgdviz.ui.series import Curve
from sgdviz.ui.theme import SERIES, Theme

ContestFrame = Frame[DepthSettings, Standings]
DEPTHS = range(1, 9)
MOST_POINTS = 8000  # in all the seeds' curves together


def error_range(standings: Standings) -> Range:
    """From the error of a flat line down to the best so far, two decades at a time."""
    entrants, flat = standings.entrants, standings.variance
    trials = [e.trial for e in entrants if e.trial is not None]
    least = np.concatenate([*(e.curve for e in entrants), *(e.errors for e in entrants), *trials])
    span = 2 * ceil(np.log10(flat / max(least.min(), 1e-16 * flat)) / 2 + 0.2)
    return flat / 10 ** max(span, 2), 3 * flat


class Fits(Plot):
    """A cell for each depth, all on one canvas. A cell is 1 wide and 1 high."""

    GAP, HEAD = 0.14, 0.3

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Every seed's fit", "x")
        self.floors = self.curve("line", weight="thin")
        self.seeds = {name: self.curve(name, weight="thin", opacity=0.45) for name in SERIES}
        self.targets = [self.curve("truth", "target", "thin") for _ in DEPTHS]
        self.middles = {name: self.curve(name, weight="medium") for name in SERIES}
        self.lines = self.curve("theory", "best line", "medium")
        self.names = {depth: self.text(role(depth), (0, 1)) for depth in DEPTHS}
        self._cells: list[tuple[float, float, Entrant]] = []

    def draw(self, frame: ContestFrame) -> None:
        standings, entrants = frame.picture, frame.picture.entrants
        columns = 1 if len(entrants) <= 3 else 2
        rows = ceil(len(entrants) / columns)
        across, up = 1 + self.GAP, 1 + self.HEAD * rows / 3 + 0.04
        fine, target = standings.target
        low, high = padded(target, share=0.1)

        def height(y: Array) -> Array:
            share = (y - low) / (high - low)
            return np.where((share < 0) | (share > 1), np.nan, share)

        self._cells = [
            (i % columns * across, (rows - 1 - i // columns) * up, entrant)
            for i, entrant in enumerate(entrants)
        ]
        self.frame((0, columns * across - self.GAP + 0.02), (0, rows * up - 0.04))
        marks = (0, 0.5, 1)
        self.ticks(0, [(c * across + x, f"{x:g}") for c in range(columns) for x in marks])
        ends = [
            float(f"{y:.2g}") if abs(y) > 1e-3 * (high - low) else 0.0
            for y in (target.min(), target.max())
        ]
        levels = [(y - low) / (high - low) for y in ends]
        named = [
            (at, f"{y:g}".replace("-", "−"))
            for at, y in zip(levels, ends, strict=True)
            if 0 <= at <= 1
        ]
        self.ticks(1, [(r * up + at, text) for r in range(rows) for at, text in named])

        every = ceil(len(entrants) * entrants[0].fits.size / MOST_POINTS)
        seeds: dict[str, list[Array]] = {name: [] for name in SERIES}
        middles: dict[str, list[Array]] = {name: [] for name in SERIES}
        floors, lines = [], []
        for depth, text in self.names.items():
            if depth not in frame.settings.depths:
                text.clear()
        for curve in self.targets[len(entrants) :]:
            curve.clear()
        for (left, bottom, entrant), curve in zip(self._cells, self.targets, strict=False):
            x, fits = left + standings.x, bottom + height(entrant.fits)
            middle = np.argsort(entrant.errors)[len(fits) // 2]
            seeds[role(entrant.depth)].append(np.column_stack(fan(x[::every], fits[:, ::every])))
            middles[role(entrant.depth)].append(np.column_stack([x, fits[middle]]))
            floors.append(np.array([[left, bottom + 1], [left, bottom], [left + 1, bottom]]))
            if standings.line is not None:
                lines.append(np.column_stack([x, bottom + height(standings.line)]))
            curve.set(left + fine, bottom + height(target))
            words = f"Depth {entrant.depth} · {entrant.parameters:,} params"
            self.names[entrant.depth].show(left, bottom + 0.98, words)
        for name in SERIES:
            self.seeds[name].set(*joined(seeds[name]))
            self.middles[name].set(*joined(middles[name]))
            first = name == role(entrants[0].depth)
            self.seeds[name].label = "seeds" * first
            self.middles[name].label = "median seed" * first
        self.floors.set(*joined(floors))
        self.lines.set(*joined(lines))

    def reading(self, x: float, y: float) -> str:
        for left, bottom, entrant in self._cells:
            if 0 <= x - left <= 1 and 0 <= y - bottom <= 1:
                return describe_entrant(entrant)
        return ""


def describe_entrant(entrant: Entrant) -> str:
    errors = entrant.errors
    return (
        f"Layers 1-{'-'.join(map(str, entrant.widths))}-1, {entrant.parameters:,} parameters\n"
        f"η = {'not yet tuned' if entrant.step_size is None else format(entrant.step_size, 'g')}\n"
        f"Error {number(errors.min())} to {number(errors.max())}, "
        f"median {number(float(np.median(errors)))}"
    )


class Spread(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(
            theme, "Test error of each seed", "depth (hidden layers)", "MSE", log_y=True
        )
        self.line = self.curve("theory", "best line", "medium")
        self.seeds = {name: self.points(name, size=0.5, opacity=0.7) for name in SERIES}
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
        for name, points in self.seeds.items():
            mine = [role(entrant.depth) == name for entrant in entrants]
            points.set(x[mine].ravel(), errors[mine].ravel())
        bars = [
            np.array([[i - 0.36, m], [i + 0.36, m]]) for i, m in enumerate(np.median(errors, 1))
        ]
        self.medians.set(*joined(bars))
        self.line.set(*(() if standings.line is None else ([-1, 9], standings.line_error)))

    def reading(self, x: float, y: float) -> str:
        inside = 0 <= round(x) < len(self._entrants)
        return describe_entrant(self._entrants[round(x)]) if inside else ""


class ByDepth(Plot):
    """An error curve for each depth. Of two depths that share a colour, the deeper is dotted."""

    def __init__(
        self, theme: Theme, title: str, x_label: str, y_label: str, log_x: bool = False
    ) -> None:
        super().__init__(theme, title, x_label, y_label, log_x=log_x, log_y=True)
        self.curves: dict[int, Curve] = {
            d: self.curve(role(d), str(d), "medium", "solid" if d % 2 else "dot") for d in DEPTHS
        }

    def show_curves(self, standings: Standings, x: Array, curves: dict[int, Array]) -> None:
        self.frame(y=error_range(standings))
        for depth, curve in self.curves.items():
            curve.set(*((x, curves[depth]) if depth in curves else ()))


class Learning(ByDepth):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Learning, by depth", "step", "median MSE")

    def draw(self, frame: ContestFrame) -> None:
        standings = frame.picture
        self.time_axis(frame)
        self.show_curves(standings, standings.steps, {e.depth: e.curve for e in standings.entrants})


class Tuning(ByDepth):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Tuning η, by depth", "step size η", "trial MSE", log_x=True)
        self.chosen = {name: self.points(name, size=0.75, hollow=True) for name in SERIES}

    def draw(self, frame: ContestFrame) -> None:
        tried = {e.depth: e.trial for e in frame.picture.entrants if e.trial is not None}
        self.frame(x=(STEP_SIZES[0] / 1.4, STEP_SIZES[-1] * 1.4))
        self.ticks(0, [(eta, f"{eta:g}") for eta in STEP_SIZES])
        self.show_curves(frame.picture, np.array(STEP_SIZES), tried)
        for name, points in self.chosen.items():
            mine = [errors for depth, errors in tried.items() if role(depth) == name]
            points.set([STEP_SIZES[errors.argmin()] for errors in mine], [min(e) for e in mine])
