"""The backprop tab's settings."""

import re
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

from pydantic import model_validator

from sgdviz.engine.settings import Settings, seed_setting, setting
from sgdviz.errors import InputError
from sgdviz.maths.network import Architecture

MOST_LAYERS = 12
MOST_UNITS = 16
MOST_PARAMETERS = 1000
FIRST = "W2[1,1]"
USUAL_NUDGE = 1e-5
TYPED = "Your own numbers"

Vector = tuple[float, ...]


class Parameter(NamedTuple):
    """A weight, or a bias if it has no column. Rows and columns count from 1."""

    l: int
    row: int
    column: int | None = None

    @staticmethod
    def named(name: str) -> "Parameter":
        match = re.fullmatch(
            r"([wb])\W*(\d{1,2})\W+(\d{1,2})(?:\W+(\d{1,2}))?\W*", name.strip().lower()
        )
        if not match or (match[1] == "w") != bool(match[4]):
            raise InputError(
                f"parameter must be like W3[2,1] or b3[2], not '{name:.30}'.", "parameter"
            )
        return Parameter(*(int(part) for part in match.groups()[1:] if part))

    def __str__(self) -> str:
        if self.column is None:
            return f"b{self.l}[{self.row}]"
        return f"W{self.l}[{self.row},{self.column}]"

    def exists_in(self, sizes: tuple[int, ...]) -> bool:
        if not (2 <= self.l <= len(sizes) and 1 <= self.row <= sizes[self.l - 1]):
            return False
        return self.column is None or 1 <= self.column <= sizes[self.l - 2]


def _typed(label: str, help: str) -> Any:
    return setting((), label, help, effect="live", low=-1000, high=1000, group=TYPED)


class BackpropSettings(Settings):
    ORDER = ("layers", "activation", "start", "step_size")

    layers: tuple[int, ...] = setting(
        (2, 2, 3, 2),
        "Units in layers 1 to L",
        f"The input comes first. Up to {MOST_LAYERS} layers and {MOST_PARAMETERS:,} parameters.",
        low=1,
        high=MOST_UNITS,
        choices={
            "The lecture's, 2-2-3-2": (2, 2, 3, 2),
            "The mineral map's, 2-2-3-1": (2, 2, 3, 1),
            "One hidden layer": (2, 2, 1),
            "One neuron": (2, 1),
            "Wide": (2, 5, 5, 2),
            "Deep": (2, 3, 3, 3, 3, 3, 3, 2),
        },
    )
    activation: Literal["sigmoid", "tanh", "relu", "linear"] = setting(
        "sigmoid",
        "Activation",
        "σ, which is used in every layer, the output included.",
        choices={"Sigmoid": "sigmoid", "tanh": "tanh", "ReLU": "relu", "Linear": "linear"},
    )
    step_size: float = setting(
        0.5,
        "Step size η",
        "Each parameter moves by η times its slope.",
        effect="live",
        low=0,
        high=1000,
        slider=(0.001, 10),
        log=True,
        is_step_size=True,
    )
    start: Literal["normal", "glorot", "zero"] = setting(
        "normal",
        "Start",
        "The parameters: all from 0.5·N(0, 1), or Glorot's weights with zero biases, or zero.",
        choices={"Random": "normal", "Glorot": "glorot", "All zero": "zero"},
    )
    plot: Literal["data", "check", "deltas", "slopes", "cost"] = setting(
        "data",
        "Plot",
        "What to show beside the network.",
        effect="display",
        choices={
            "Data": "data",
            "Gradient check": "check",
            "δ by layer": "deltas",
            "Slopes": "slopes",
            "Cost": "cost",
        },
        control="none",
    )
    parameter: str = setting(
        FIRST,
        "Parameter to check",
        "W3[2,1] is row 2, column 1 of layer 3's weights, and b3[2] is a bias. "
        "Or click an edge or a unit.",
        effect="display",
    )
    input: Vector = _typed("Input x", "Train on this one point. If empty, on the ten points.")
    label: Vector = _typed(
        "Label y", "The target of that one point, with a number for each output."
    )
    weights: tuple[tuple[Vector, ...], ...] = _typed(
        "Weights W",
        "A matrix for each layer from 2 to L, each a list of rows. Or click a weight in the "
        "working and type over it.",
    )
    biases: tuple[Vector, ...] = _typed("Biases b", "A list for each layer from 2 to L.")
    nudge: float = setting(
        USUAL_NUDGE,
        "Nudge h",
        "The finite difference is (C(ρ + h) − C(ρ − h)) / 2h.",
        effect="display",
        low=1e-14,
        high=1,
        log=True,
        when=lambda s: s.plot == "check" or s.nudge != USUAL_NUDGE,
    )
    seed: int = seed_setting()

    @property
    def architecture(self) -> Architecture:
        return Architecture(self.layers, (self.activation,) * (len(self.layers) - 1))

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Other layers, or another start, leave no place for what was typed or picked."""
        following: dict[str, Any] = {}
        layers = changes.get("layers", self.layers)
        if layers != self.layers or changes.get("start", self.start) != self.start:
            following |= {"weights": (), "biases": ()}
        if layers != self.layers and isinstance(layers, tuple):
            following["parameter"] = FIRST
            if (layers[:1], layers[-1:]) != (self.layers[:1], self.layers[-1:]):
                following |= {"input": (), "label": ()}
        return following

    @model_validator(mode="after")
    def _check(self) -> Self:
        sizes = self.layers
        if not 2 <= len(sizes) <= MOST_LAYERS:
            raise InputError(
                f"layers needs 2 to {MOST_LAYERS} numbers, as in 2, 2, 3, 2.", "layers"
            )
        if (count := self.architecture.parameters) > MOST_PARAMETERS:
            raise InputError(
                f"These layers have {count:,} parameters; the limit is {MOST_PARAMETERS:,}.",
                "layers",
            )
        for name, values, size in (
            ("input", self.input, sizes[0]),
            ("label", self.label, sizes[-1]),
        ):
            if values and len(values) != size:
                raise InputError(f"{name} needs {size} numbers, not {len(values)}.", name)
        shapes = [(n, m) for m, n in pairwise(sizes)]
        row_lengths = [[len(row) for row in W] for W in self.weights]
        if self.weights and row_lengths != [[columns] * rows for rows, columns in shapes]:
            wanted = ", ".join(f"{n}×{m}" for n, m in shapes)
            raise InputError(f"weights needs a list of matrices: {wanted}.", "weights")
        if self.biases and tuple(map(len, self.biases)) != sizes[1:]:
            wanted = ", ".join(map(str, sizes[1:]))
            raise InputError(f"biases needs a list of lists, of lengths {wanted}.", "biases")
        if not Parameter.named(self.parameter).exists_in(sizes):
            wanted = ", ".join(f"W{l} is {n}×{m}" for l, (n, m) in enumerate(shapes, start=2))
            raise InputError(f"There is no parameter {self.parameter}: {wanted}.", "parameter")
        return self
