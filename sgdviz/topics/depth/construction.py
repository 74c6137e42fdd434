"""The two deep networks that are written down. Each step adds a layer."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from sgdviz.engine.experiment import Experiment
from sgdviz.engine.history import Table
from sgdviz.engine.report import Readout, Report, Verdict, number
from sgdviz.maths.arrays import Array
from sgdviz.maths.depth import corners, gap_from_square, polyline, sawtooth, square, square_error
from sgdviz.topics.depth.settings import DepthSettings

TENT = r"T(x) = 2\,\mathrm{relu}(x) - 4\,\mathrm{relu}(x - 0.5)"
EQUATIONS = {
    "fold": TENT + "\n" + r"T_k(x) = T(T_{k-1}(x))",
    "square": r"x^2 \approx x - \sum_{s=1}^{m} \frac{T_s(x)}{4^s}",
}
COLUMNS = {
    "fold": ("pieces", "pieces_theory", "shallow_pieces", "shallow_pieces_most"),
    "square": ("max_error", "max_error_theory", "shallow_max_error"),
}

Polyline = tuple[Array, Array]


@dataclass(frozen=True)
class Stage:
    """A deep network, and one hidden layer with no more parameters, both measured."""

    deep: Polyline
    shallow: Polyline
    facts: dict[str, Any]


@lru_cache(maxsize=32)
def stage(mode: str, layers: int) -> Stage:
    network = sawtooth(layers) if mode == "fold" else square(layers)
    deep, parameters = corners(network), network.architecture.parameters
    units = (parameters - 1) // 3
    if not units:
        rival = network
    elif mode == "fold":  # it copies the pieces from the left until its units run out
        rival = polyline(deep[0][: units + 1], deep[1][: units + 1])
    else:
        knots = np.linspace(0, 1, units + 1)
        rival = polyline(knots, knots**2)
    shallow = corners(rival)
    facts = {
        "layers": layers,
        "parameters": parameters,
        "pieces": len(deep[0]) - 1,
        "pieces_theory": 2**layers,
        "shallow_units": units,
        "shallow_parameters": rival.architecture.parameters,
        "shallow_pieces": len(shallow[0]) - 1,
        "shallow_pieces_most": units + 1,
        "shallow_parameters_needed": 3 * (2**layers - 1) + 1 if layers else parameters,
    }
    if mode == "square":
        facts |= {
            "max_error": gap_from_square(*deep),
            "max_error_theory": square_error(layers),
            "shallow_max_error": gap_from_square(*shallow),
        }
    return Stage(deep, shallow, facts)


@dataclass(frozen=True)
class Built:
    deep: Polyline
    shallow: Polyline
    before: Polyline | None  # the output with one layer fewer
    teeth: tuple[Polyline, ...]  # the terms taken from x so far
    growth: Table  # a row for each number of layers, up to the finished construction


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

    def _stage(self, layers: int) -> Stage:
        return stage(self.settings.mode, layers)

    def _growth(self, most: int) -> Table:
        rows = [self._stage(layers).facts for layers in range(most + 1)]
        names = ("layers", "parameters", "shallow_parameters", *COLUMNS[self.settings.mode])
        return {name: np.array([row[name] for row in rows]) for name in names}

    def snapshot(self, span: int) -> Built:
        now, terms = self._stage(self.step), self.step if self.settings.mode == "square" else 0
        teeth = {s: stage("fold", s).deep for s in range(1, terms + 1)}
        return Built(
            now.deep,
            now.shallow,
            self._stage(self.step - 1).deep if self.step else None,
            tuple((x, y / 4**s) for s, (x, y) in teeth.items()),
            self._growth(self.end()),
        )

    def report(self) -> Report:
        facts, mode = self._stage(self.step).facts, self.settings.mode
        readouts, verdict = _about_folds(facts) if mode == "fold" else _about_square(facts)
        if not self.step:
            verdict = Verdict(
                "waiting", "No hidden layer yet", "The output is x. Press Play to add them."
            )
        about = "Every weight and bias of the full layers, zeros included."
        size = Readout("Parameters", f"{facts['parameters']:,}", "ink", about)
        return Report(EQUATIONS[mode], (*readouts, size), verdict)

    def summary(self) -> dict[str, Any]:
        return self._stage(self.step).facts | {"verdict": self.report().verdict.text}

    def tables(self) -> dict[str, Table]:
        built = self.snapshot(self.step)
        lines = {"output": built.deep, "shallow_output": built.shallow}
        lines |= {f"term_{s}": tooth for s, tooth in enumerate(built.teeth, 1)}
        curves = {name: {"x": x.copy(), "y": y.copy()} for name, (x, y) in lines.items()}
        return {"growth": self._growth(self.step)} | curves


def _about_folds(facts: dict[str, Any]) -> tuple[list[Readout], Verdict]:
    readouts = [
        Readout("Pieces counted", f"{facts['pieces']:,}", help="Found from the network's weights."),
        Readout("Exact theory", f"{facts['pieces_theory']:,}", "theory", "2ᵏ, for k layers."),
        Readout(
            "One layer, at most",
            f"{facts['shallow_pieces_most']:,}",
            "theory",
            "With the same parameters, one hidden layer has L units and at most L + 1 pieces. The "
            "one drawn has L, as it spends a unit on its first slope.",
        ),
    ]
    if facts["pieces"] != facts["pieces_theory"]:
        return readouts, Verdict("no", "The count is not 2ᵏ")
    detail = (
        f"One hidden layer needs at least {facts['shallow_parameters_needed']:,} parameters for "
        f"{facts['pieces']:,} pieces. Folding takes {facts['parameters']}."
    )
    return readouts, Verdict("yes", "Exactly 2ᵏ pieces", detail)


def _about_square(facts: dict[str, Any]) -> tuple[list[Readout], Verdict]:
    error, law, rival = (facts[name] for name in COLUMNS["square"])
    readouts = [
        Readout("Largest error", number(error), help="Found from the network's weights."),
        Readout("Exact theory", number(law), "theory", "2 to the power −2m − 2, for m layers."),
        Readout(
            "One layer's error",
            number(rival),
            "second",
            "One hidden layer with the same parameters, joining evenly spaced points of x².",
        ),
    ]
    if abs(error - law) > 1e-9 * law:
        return readouts, Verdict("no", "Disagrees with exact theory")
    side = "larger" if rival > error else "smaller"
    times = number(max(rival / error, error / rival), 2)
    detail = f"With the same parameters, one hidden layer's error is {times} times {side}."
    return readouts, Verdict("yes", "Each layer quarters the error", detail)
