"""What the view draws: `Standings` for a contest, and `Built` for a construction."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.activations import ACTIVATIONS
from sgdviz.maths.arrays import Array
from sgdviz.maths.singularities import sign_changes

ROLES = ("measured", "fifth", "second", "fourth", "sixth", "third")  # the colours of the depths

Polyline = tuple[Array, Array]
LayerWeights = tuple[list[Array], list[Array]]  # W and b, layer by layer


def role(depth: int) -> str:
    """Depths 7 and 8 take the colours of 3 and 5."""
    return ROLES[depth - 1] if depth <= len(ROLES) else ROLES[2 * depth - 12]


def median_run(errors: Array) -> int:
    return int(np.argsort(errors)[len(errors) // 2])


@dataclass(frozen=True)
class Unit:
    """A hidden unit as a function of the network's input."""

    layer: int  # counted from the first hidden one
    x: Array
    output: Array
    knots: Array


@dataclass(frozen=True)
class DrawnNetwork:
    """One run's weights, with what its hidden units do on the points x."""

    W: tuple[Array, ...]
    b: tuple[Array, ...]
    activation: str
    x: Array
    z: Array  # (hidden units, points), layer after layer

    @staticmethod
    def of(W: Sequence[Array], b: Sequence[Array], activation: str, x: Array) -> "DrawnNetwork":
        a = x[None]
        rows = [np.empty((0, len(x)))]
        for weights, biases in zip(W[:-1], b[:-1], strict=True):
            rows.append(weights @ a + biases[:, None])
            a = ACTIVATIONS[activation].value(rows[-1])
        return DrawnNetwork(tuple(W), tuple(b), activation, x, np.concatenate(rows))

    @property
    def depth(self) -> int:
        return len(self.W) - 1

    def output(self) -> Array:
        last_hidden = ACTIVATIONS[self.activation].value(self.z[-len(self.b[-2]) :])
        return self.W[-1][0] @ last_hidden + self.b[-1][0]

    def unit(self, number: int) -> Unit | None:
        """They are counted from 1."""
        if not 1 <= number <= len(self.z):
            return None
        z = self.z[number - 1]
        layer = np.searchsorted(np.cumsum([len(b) for b in self.b]), number) + 1
        return Unit(
            int(layer), self.x, ACTIVATIONS[self.activation].value(z), sign_changes(self.x, z)
        )

    def unit_with_knot_near(self, x: float, reach: float) -> int:
        """Its number, or 0 if no knot is within reach."""
        distances = [np.abs(sign_changes(self.x, z) - x).min(initial=np.inf) for z in self.z]
        return int(np.argmin(distances)) + 1 if min(distances, default=np.inf) <= reach else 0


@dataclass(frozen=True)
class Entrant:
    depth: int
    widths: tuple[int, ...]
    parameters: int
    step_size: float | None  # None until its trial is over
    trial: Array | None  # the typical error at each of the step sizes tried
    fits: Array  # (runs, points)
    errors: Array  # (runs,)
    curve: Array  # the median error at each recorded step
    median_weights: LayerWeights | None = None


@dataclass(frozen=True)
class Standings:
    entrants: tuple[Entrant, ...]
    steps: Array
    x: Array
    target: tuple[Array, Array]
    line: Array | None  # the best that linear layers can do, where they are in use
    line_error: float
    variance: float
    drawn: tuple[DrawnNetwork, ...] = ()  # the median runs of one or two depths, if wanted


@dataclass(frozen=True)
class Built:
    deep: Polyline
    shallow: Polyline
    before: Polyline | None  # the output with one layer fewer
    teeth: tuple[Polyline, ...]  # the terms taken from x so far
    growth: Table  # a row for each number of layers, up to the finished construction
    drawn: DrawnNetwork | None = None
