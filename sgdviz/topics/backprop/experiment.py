"""SGD on ten points, where one step is one line of pseudocode."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from sgdviz.engine.experiment import Diverged, Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import History, Table
from sgdviz.engine.report import Report
from sgdviz.engine.streams import Stream, generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.backprop import Line, Trace, program, trace, unit_spread
from sgdviz.maths.maps import HIGHAM_GRADES, HIGHAM_PLACES
from sgdviz.maths.network import Network
from sgdviz.maths.starts import STARTS
from sgdviz.problems.training import LARGEST
from sgdviz.topics.backprop.explanations import explain
from sgdviz.topics.backprop.line_in_numbers import LineInNumbers, work_out
from sgdviz.topics.backprop.report import Progress, report
from sgdviz.topics.backprop.settings import BackpropSettings
from sgdviz.topics.backprop.shading import shading, towards_a
from sgdviz.topics.backprop.theory import NUDGES, Checks, check, names

GRID = 40


@dataclass(frozen=True)
class Picture:
    lines: list[Line]
    at: int  # the line that has just run
    sample: int  # how many points were chosen before this one
    k: int
    x: Array  # (inputs, points)
    class_a: Array
    box: tuple[float, float]  # the range of both axes of the map
    leaning: Array | None  # over that square: 0 is class B and 1 is class A
    trace: Trace
    working: LineInNumbers
    checks: Checks
    history: Table
    rho: Array | None = None  # the parameters now, with this point's updates so far
    earlier: Trace | None = None  # of the point before this one


def _uniform(rng: Generator, shape: tuple[int, ...]) -> Array:
    return rng.random(shape)


def examples(settings: BackpropSettings) -> tuple[Array, Array]:
    """Higham's ten points, or the one that was typed. Further inputs are uniform on [0, 1]."""
    inputs, outputs = settings.layers[0], settings.layers[-1]
    more = generator(settings.seed, "inputs").random((inputs, len(HIGHAM_GRADES)))
    x = np.vstack([HIGHAM_PLACES, more])[:inputs]
    y = np.vstack([HIGHAM_GRADES, 1 - HIGHAM_GRADES, np.zeros((outputs, x.shape[1]))])[:outputs]
    if settings.input or settings.label:
        return np.c_[list(settings.input or x[:, 0])], np.c_[list(settings.label or y[:, 0])]
    return x, y


class Backprop(Experiment[BackpropSettings, Picture]):
    """Step 0 shows the first line, with the first point chosen."""

    def __init__(self, settings: BackpropSettings) -> None:
        super().__init__(settings)
        self.architecture = architecture = settings.architecture
        self.lines = program(len(settings.layers))
        W, b = architecture.unpack(np.arange(architecture.parameters)[None])
        self.places = {Line("W", l): W[l][0] for l in W} | {Line("b", l): b[l][0] for l in b}
        self.picks = Stream(settings.seed, "picks", (), _uniform)
        self.history = History(256)
        self.x, self.y = examples(settings)
        self.rho = self._start(settings)
        self.eta = settings.step_size  # as it was when the latest update ran
        self.earlier: Trace | None = None  # of the point before this one
        self._choose()
        self._record()
        self._checked: tuple[tuple[bytes, BackpropSettings], Checks] | None = None
        self._shaded: tuple[Array, Array] | None = None  # a ρ with the box, and its shading

    def _start(self, settings: BackpropSettings) -> Array:
        rho = np.zeros(self.architecture.parameters)
        weights = self.architecture.weights
        if settings.start != "zero":
            rho = STARTS[settings.start](self.architecture, generator(settings.seed, "start"))
        if settings.weights:
            rho[:weights] = [w for matrix in settings.weights for row in matrix for w in row]
        if settings.biases:
            rho[weights:] = np.concatenate(settings.biases)
        return rho

    @property
    def sample(self) -> int:
        return self.step // len(self.lines)

    @property
    def at(self) -> int:
        return self.step % len(self.lines)

    def _choose(self) -> None:
        self.k = int(self.picks.at(self.sample) * self.x.shape[1])
        self.trace = trace(self.architecture, self.rho, self.x[:, [self.k]], self.y[:, [self.k]])

    def _total_cost(self) -> float:
        network = Network(self.architecture, self.trace.rho[None])
        return float(network.costs(self.x, self.y, "squared").sum())

    def _record(self) -> None:
        if self.history.due(self.sample):
            self.history.record(self.sample, {"cost": self._total_cost()})

    def _updated(self, line: Line) -> Array:
        rho = self.rho.copy()
        places = self.places[line]
        rho[places] -= self.settings.step_size * self.trace.gradient[places]
        return rho

    def advance(self, steps: int) -> None:
        for _ in range(steps):
            line = self.lines[(self.step + 1) % len(self.lines)]
            if line in self.places or line.kind == "choose":
                rho = self._updated(line) if line in self.places else self.rho
                if not np.abs(rho).max() < LARGEST:
                    raise Diverged(
                        f"With η = {self.settings.step_size:g} each update overshoots by more than "
                        f"the last, and a parameter would pass {LARGEST:,.0f}."
                    )
                self.rho = rho
                self.eta = self.settings.step_size
            self.step += 1
            if line.kind == "choose":
                self.earlier = self.trace
                self._choose()
                self._record()

    def apply(self, settings: BackpropSettings) -> None:
        """Typed numbers replace those of this sample, whose lines so far are worked again."""
        changed = set(settings.differences(self.settings))
        self.settings = settings
        if not changed & {"input", "label", "weights", "biases"}:
            return
        self.x, self.y = examples(settings)
        self.rho = self.trace.rho.copy()
        typed = self._start(settings)
        is_weight = np.arange(len(typed)) < self.architecture.weights
        replaced = np.where(is_weight, "weights" in changed, "biases" in changed)
        self.rho[replaced] = typed[replaced]
        self._choose()
        for line in self.lines[: self.at + 1]:
            if line in self.places:
                self.rho = self._updated(line)
                self.eta = settings.step_size

    def end(self) -> int:
        return len(self.lines) - 1

    def opening(self) -> int:
        """These two plots have nothing to show until the first point has been back."""
        return self.end() if self.settings.plot in ("check", "deltas") else 0

    def _progress(self) -> Progress:
        return Progress(
            done=self.lines[: self.at + 1],
            earlier=self.earlier,
            total_cost=self._total_cost(),
            points_right=self._points_right(),
        )

    def _points_right(self) -> int:
        output = Network(self.architecture, self.trace.rho[None]).output(self.x)[0]
        return int(((towards_a(output) > 0.5) == (towards_a(self.y) > 0.5)).sum())

    def _checks(self) -> Checks:
        key = (np.append(self.trace.rho, self.k).tobytes(), self.settings)
        if self._checked is None or self._checked[0] != key:
            self._checked = key, check(self.settings, self.trace, self.x, self.y)
        return self._checked[1]

    def _history(self) -> Table:
        table = self.history.table(self.sample, {"cost": self._total_cost()})
        return {"updates": table["step"], "cost": table["cost"]}

    def _shading(self, box: tuple[float, float]) -> Array | None:
        if len(self.x) != 2:
            return None
        key = np.append(self.rho, box)
        if self._shaded is None or not np.array_equal(self._shaded[0], key):
            self._shaded = key, shading(self.architecture, self.rho, box, box, GRID)
        return self._shaded[1]

    def snapshot(self, span: int) -> Picture:
        line = self.lines[self.at]
        box = (min(np.floor(self.x[:2].min()), 0.0), max(np.ceil(self.x[:2].max()), 1.0))
        after = self.rho[self.places[line]] if line in self.places else None
        return Picture(
            self.lines,
            self.at,
            self.sample,
            self.k,
            self.x.copy(),
            towards_a(self.y) > 0.5,
            box,
            self._shading(box),
            self.trace,
            work_out(line, self.trace, self.settings.activation, self.k, self.eta, after),
            self._checks(),
            self._history(),
            self.rho,
            self.earlier,
        )

    def report(self) -> Report:
        return report(self.settings, self.trace, self._checks(), self.k, self._progress())

    def explanations(self) -> dict[str, Explanation]:
        return explain(self.settings, self.trace, self._checks(), self._progress())

    def summary(self) -> dict[str, Any]:
        traced = self.trace
        checks = self._checks()
        architecture = self.architecture
        layers = sorted(traced.W)
        norms = traced.norms()
        return {
            "parameters": architecture.parameters,
            "weight_count": architecture.weights,
            "bias_count": architecture.biases,
            "shapes": [traced.W[l].shape for l in layers],
            "is_linear": self.settings.activation == "linear",
            "updates": self.sample,
            "point": self.k + 1,
            "line": self.lines[self.at].kind,
            "layer": self.lines[self.at].l,
            "input": traced.a[1][:, 0],
            "label": traced.y[:, 0],
            "output": traced.a[layers[-1]][:, 0],
            "cost": traced.cost,
            "total_cost": self._total_cost(),
            "points_right": self._points_right(),
            "sums": [traced.z[l][:, 0] for l in layers],
            "activations": [traced.a[l][:, 0] for l in layers],
            "weights_now": [W[0].copy() for W in architecture.unpack(self.rho[None])[0].values()],
            "weights": [traced.W[l] for l in layers],
            "biases": [traced.b[l][:, 0] for l in layers],
            "weight_gradients": [traced.outer[l] for l in layers],
            "bias_gradients": [traced.delta[l][:, 0] for l in layers],
            "delta_norms": norms,
            "delta_bounds": checks.bounds,
            "delta_ratio": norms[0] / norms[-1] if norms[-1] else None,
            "unit_spread": unit_spread(traced),
            "slope": traced.gradient[checks.index],
            "slope_difference": checks.differences[checks.index],
            "slope_mean": checks.slopes.mean(),
            "slope_least": checks.slopes.min(),
            "slope_greatest": checks.slopes.max(),
            "total_slope_difference": checks.total_slope,
            "gradient_gap": checks.gap,
            "backprop_passes": 2,
            "difference_passes": 2 * architecture.parameters,
            "descent_passes": 2 * self.x.shape[1],
        }

    def tables(self) -> dict[str, Table]:
        traced = self.trace
        checks = self._checks()
        return {
            "parameters": {
                "name": np.array(names(self.settings.layers)),
                "value": traced.rho.copy(),
                "backprop": traced.gradient.copy(),
                "finite_difference": checks.differences,
            },
            "layers": {
                "layer": np.array(sorted(traced.W)),
                "delta_norm": traced.norms(),
                "bound": checks.bounds,
            },
            "nudges": {"nudge": NUDGES.copy(), "gap": checks.gaps, "predicted": checks.expected},
            "points": {f"x_{i}": row for i, row in enumerate(self.x, start=1)}
            | {f"y_{i}": row for i, row in enumerate(self.y, start=1)}
            | {"slope": checks.slopes},
            "history": self._history(),
        }
