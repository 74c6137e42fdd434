"""The two deep networks that are written down. Each step adds a layer."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Experiment
from sgdviz.engine.explanation import Explanation
from sgdviz.engine.history import Table
from sgdviz.engine.report import Report
from sgdviz.maths.arrays import Array
from sgdviz.maths.depth import corners, gap_from_square, polyline, sawtooth, square, square_error
from sgdviz.maths.network import Network
from sgdviz.topics.depth import theory
from sgdviz.topics.depth.picture import Built, DrawnNetwork, Polyline
from sgdviz.topics.depth.report.construction import Facts, report
from sgdviz.topics.depth.report.explanations import explain_construction
from sgdviz.topics.depth.settings import DepthSettings

COLUMNS = {
    "fold": ("pieces", "pieces_theory", "shallow_pieces", "shallow_pieces_most"),
    "square": ("max_error", "max_error_theory", "shallow_max_error"),
}


@dataclass(frozen=True)
class MeasuredPair:
    """A deep network, and one hidden layer with no more parameters, both measured."""

    deep: Polyline
    shallow: Polyline
    facts: Facts


def _network(mode: str, layers: int) -> Network:
    return sawtooth(layers) if mode == "fold" else square(layers)


@lru_cache(maxsize=32)
def measure(mode: str, layers: int) -> MeasuredPair:
    network = _network(mode, layers)
    deep = corners(network)
    parameters = network.architecture.parameters
    units = theory.units_within(parameters)
    pieces = theory.pieces_of_folds(layers)
    if not units:
        rival = network
    elif mode == "fold":  # it copies the pieces from the left until its units run out
        rival = polyline(deep[0][: units + 1], deep[1][: units + 1])
    else:
        knots = np.linspace(0, 1, units + 1)
        rival = polyline(knots, knots**2)
    shallow = corners(rival)
    facts: Facts = {
        "layers": layers,
        "parameters": parameters,
        "pieces": len(deep[0]) - 1,
        "pieces_theory": pieces,
        "shallow_units": units,
        "shallow_parameters": rival.architecture.parameters,
        "shallow_pieces": len(shallow[0]) - 1,
        "shallow_pieces_most": theory.most_pieces(units),
        "shallow_parameters_needed": theory.parameters_needed(pieces) if layers else parameters,
    }
    if mode == "square":
        facts["max_error"] = gap_from_square(*deep)
        facts["max_error_theory"] = float(square_error(layers))
        facts["shallow_max_error"] = gap_from_square(*shallow)
    return MeasuredPair(deep, shallow, facts)


class Construction(Experiment[DepthSettings, Built]):
    def advance(self, steps: int) -> None:
        self.step = min(self.step + steps, self.end())

    def end(self) -> int:
        return self.settings.layers

    def last(self) -> int:
        return self.end()

    def opening(self) -> int:
        return self.end()

    def pace(self) -> float:
        return 1.0

    def _measured(self, layers: int) -> MeasuredPair:
        return measure(self.settings.mode, layers)

    def _growth(self, most: int) -> Table:
        rows = [dict(self._measured(layers).facts) for layers in range(most + 1)]
        names = ("layers", "parameters", "shallow_parameters", *COLUMNS[self.settings.mode])
        return {name: np.array([row[name] for row in rows]) for name in names}

    def snapshot(self, span: int) -> Built:
        now = self._measured(self.step)
        terms = self.step if self.settings.mode == "square" else 0
        teeth = {s: measure("fold", s).deep for s in range(1, terms + 1)}
        return Built(
            now.deep,
            now.shallow,
            self._measured(self.step - 1).deep if self.step else None,
            tuple((x, y / 4**s) for s, (x, y) in teeth.items()),
            self._growth(self.end()),
            self._drawn(now.deep[0]),
        )

    def _drawn(self, corners: Array) -> DrawnNetwork:
        network = _network(self.settings.mode, self.step)
        W = [weights[0] for weights in network.W.values()]
        b = [biases[0, :, 0] for biases in network.b.values()]
        return DrawnNetwork.of(W, b, "relu", corners)

    def report(self) -> Report:
        return report(self.settings.mode, self._measured(self.step).facts)

    def explanations(self) -> dict[str, Explanation]:
        return explain_construction(self.settings.mode, self._measured(self.step).facts)

    def summary(self) -> dict[str, Any]:
        return {**self._measured(self.step).facts, "verdict": self.report().verdict.text}

    def tables(self) -> dict[str, Table]:
        built = self.snapshot(self.step)
        lines = {"output": built.deep, "shallow_output": built.shallow}
        lines |= {f"term_{s}": tooth for s, tooth in enumerate(built.teeth, 1)}
        curves = {name: {"x": x.copy(), "y": y.copy()} for name, (x, y) in lines.items()}
        return {"growth": self._growth(self.step)} | curves
