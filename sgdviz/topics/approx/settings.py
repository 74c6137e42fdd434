"""The approximation tab's settings."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import field_validator, model_validator

from sgdviz.data.formula import parse
from sgdviz.data.series import BUNDLED
from sgdviz.engine.settings import seed_setting, setting
from sgdviz.errors import InputError
from sgdviz.maths.targets import Target
from sgdviz.problems.imported import SeriesSettings
from sgdviz.topics.approx.targets import HILL, bundled, curve, imported

TARGET, PROMISE = "Domain and density", "Cybenko's promise"
TRAINING, SHOW = "Training", "Show"
MOST_UNITS, MOST_SKETCH = 200, 1025
SHOWS = {
    "Each unit": "parts",
    "Network": "network",
    "Error against units": "error",
    "Weights and levels": "weights",
}


def _is_curve(settings: "ApproxSettings") -> bool:
    return settings.data in ("formula", "drawn")


def _trained(settings: "ApproxSettings") -> bool:
    return settings.method == "trained"


def _by_hand(label: str, help: str) -> Any:
    return setting((), label, help, low=-1e60, high=1e60, control="none")


class ApproxSettings(SeriesSettings):
    BUILT_IN = ("formula", "drawn", *BUNDLED)
    ORDER = ("data", "function", "activation", "units", "method", "sharpness")

    data: str = setting(
        "formula",
        "Data",
        "What to approximate: formula, drawn, nile, sunspots, or a file's path.",
        choices={
            "A formula": "formula",
            "Drawn by you": "drawn",
            "Flow of the Nile": "nile",
            "Sunspots": "sunspots",
        },
        control="menu",
    )
    function: str = setting(
        "sin(2*pi*x)",
        "Target w(x)",
        "Choose one, or type a formula in x. ^ is a power, and a comparison gives 0 or 1.",
        choices={
            "Sine": "sin(2*pi*x)",
            "Parabola": "x^2",
            "Straight line": "x",
            "Bump": "exp(-60*(x - 0.5)^2)",
            "Runge's function": "1/(1 + 25*(2*x - 1)^2)",
            "Chirp": "sin(16*x^2)",
            "Damped wave": "exp(-3*x)*cos(6*pi*x)",
            "Corner": "abs(x - 0.3)",
            "Cusp": "sqrt(abs(x - 0.4))",
            "Jump": "sin(3*x) - (x > 0.55)",
        },
        when=lambda settings: settings.data == "formula",
    )
    activation: Literal["step", "sigmoid", "relu"] = setting(
        "step",
        "Activation",
        "The hidden units' g: the unit step, the sigmoid 1/(1 + e⁻ᶻ), or the ReLU max(z, 0).",
        choices={"Step": "step", "Sigmoid": "sigmoid", "ReLU": "relu"},
    )
    units: int = setting(
        12, "Units L", "The width of the hidden layer.", low=1, high=MOST_UNITS, log=True
    )
    method: Literal["even", "optimal", "manual", "trained"] = setting(
        "even",
        "Knots",
        "Evenly spaced, placed for the least MSE, placed by you, or left to gradient descent.",
        choices={"Even": "even", "Optimal": "optimal", "By hand": "manual", "Trained": "trained"},
    )
    sharpness: float = setting(
        50.0,
        "Sharpness A",
        "The Aᵢ of every constructed sigmoid. As it grows, they become steps.",
        low=1e-9,
        high=1e9,
        slider=(0.1, 10_000),
        log=True,
        when=lambda settings: settings.activation == "sigmoid",
    )
    domain: tuple[float, ...] = setting(
        (0.0, 1.0),
        "Domain",
        "The two ends of the interval of x. Points bring their own.",
        low=-1e9,
        high=1e9,
        group=TARGET,
        when=_is_curve,
    )
    density: str = setting(
        "1",
        "Density f(x)",
        "How much the error counts at each x. It is scaled to integrate to 1.",
        choices={
            "Uniform": "1",
            "Bell on the left": "exp(-40*(x - 0.25)^2)",
            "Bell in the middle": "exp(-40*(x - 0.5)^2)",
            "Bell on the right": "exp(-40*(x - 0.75)^2)",
            "Left half only": "x < 0.5",
            "Standard normal": "exp(-x^2/2)",
        },
        group=TARGET,
        when=_is_curve,
    )
    shift: float = setting(
        0.0,
        "Shift the density",
        "Moves f to the right by this share of the domain.",
        low=-1,
        high=1,
        slider=(-0.5, 0.5),
        group=TARGET,
        when=lambda settings: _is_curve(settings) and bool(parse(settings.density).used),
    )
    optimizer: Literal["sgd", "momentum", "adam"] = setting(
        "adam",
        "Optimiser",
        "The kind of stochastic gradient descent.",
        choices={"Plain SGD": "sgd", "Momentum": "momentum", "Adam": "adam"},
        group=TRAINING,
        when=_trained,
    )
    step_size: float = setting(
        0.01,
        "Step size η",
        "For training, x is scaled to [−1, 1] and w to unit variance.",
        effect="live",
        low=1e-7,
        high=1e3,
        slider=(1e-4, 1),
        log=True,
        group=TRAINING,
        when=_trained,
        is_step_size=True,
    )
    batch_size: int = setting(
        32,
        "Batch size",
        "The samples of x, drawn from f, in each step.",
        effect="live",
        low=1,
        high=256,
        log=True,
        group=TRAINING,
        when=_trained,
    )
    start: Literal["random", "constructed"] = setting(
        "random",
        "Start",
        "Random weights with knots all over the domain, or the construction with optimal knots.",
        choices={"Random": "random", "Constructed": "constructed"},
        group=TRAINING,
        when=_trained,
    )
    runs: int = setting(
        8,
        "Runs",
        "Networks trained side by side, each with its own start and samples.",
        low=1,
        high=16,
        group=TRAINING,
        when=_trained,
    )
    tolerance: float = setting(
        0.0,
        "Tolerance ε",
        "Draws the tube w ± ε, and finds how many units stay inside it. 0 is no tube.",
        effect="display",
        low=0,
        high=1e50,
        slider=(1e-3, 1),
        log=True,
        group=PROMISE,
    )
    zoom_out: bool = setting(
        False,
        "Look beyond the domain",
        "Shows one more width of the domain on each side, where nothing is promised.",
        effect="display",
        group=SHOW,
    )
    show: Literal["parts", "error", "weights", "network"] = setting(
        "parts",
        "Beside the fit",
        "The units and the residual, the error of networks of every width, the two tables, or a "
        "drawing of the network.",
        effect="display",
        choices=SHOWS,
        control="none",
    )
    indicators: bool = setting(
        False,
        "ReLUs with indicators",
        "Also draws the formula that cuts each ReLU off at the next knot, at its best.",
        effect="display",
        group=SHOW,
        when=lambda settings: settings.activation == "relu" and not _trained(settings),
    )
    knots: tuple[float, ...] = _by_hand(
        "Knots d", "For the manual method: one for each unit, in order. If empty, they are even."
    )
    levels: tuple[float, ...] = _by_hand(
        "Levels b",
        "For the manual method: a staircase's L + 1 levels, or a broken line's heights at its "
        "knots and its right end. If empty, the best for the knots.",
    )
    gains: tuple[float, ...] = _by_hand(
        "Gains A",
        "For the manual method: each unit's Aᵢ, in units of the sharpness for sigmoids. "
        "If empty, they are all 1.",
    )
    sketch: tuple[float, ...] = _by_hand(
        "Sketch", "The drawn target's heights, evenly spaced over the domain. If empty, a hill."
    )
    seed: int = seed_setting()
    lit_unit: int = setting(
        0,
        "Lit unit",
        "The unit whose weights, knot and own curve are lit, counted from 1. 0 is none.",
        effect="display",
        low=0,
        high=MOST_UNITS,
        control="none",
    )

    @field_validator("data")
    @classmethod
    def _built_in_name(cls, data: str) -> str:
        return data.strip().lower() if data.strip().lower() in cls.BUILT_IN else data

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        """A hand-built network is dropped when it no longer fits, and implies its own width."""
        implied: dict[str, Any] = {}
        new = {name for name, value in changes.items() if value != getattr(self, name)}
        if "data" not in changes and new & {"function", "sketch"}:
            implied["data"] = "formula" if "function" in new else "drawn"
        implied |= super().follow(implied | changes)
        after = self.values() | implied | changes
        if isinstance(changes.get("knots"), tuple) and changes["knots"]:
            implied["units"] = len(changes["knots"])
        if any(changes.get(name) for name in ("knots", "levels", "gains")):
            implied["method"] = "manual"
        if (
            any(after[name] != getattr(self, name) for name in ("data", "domain", "imported"))
            or changes.get("units", implied.get("units", self.units)) != self.units
            or (after["activation"] == "relu") != (self.activation == "relu")
        ):
            implied |= {"knots": (), "levels": (), "gains": ()}
        return implied

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.domain) != 2 or not self.domain[0] < self.domain[1]:
            raise InputError("domain needs two numbers, the smaller first, as in 0, 1.", "domain")
        if self.domain[1] - self.domain[0] < max(1e-6 * max(map(abs, self.domain)), 1e-9):
            raise InputError(
                "domain is too narrow: a millionth of its ends is the least.", "domain"
            )
        if len(self.sketch) == 1 or len(self.sketch) > MOST_SKETCH:
            raise InputError(f"sketch needs from 2 to {MOST_SKETCH:,} heights.", "sketch")
        for name in ("function", "density"):
            try:
                parse(getattr(self, name))
            except InputError as error:
                raise InputError(str(error), name) from None
        self._check_by_hand(self.target())
        return self

    def _check_by_hand(self, target: Target) -> None:
        counts = {"knots": self.units, "levels": self.units + 1, "gains": self.units}
        for name, wanted in counts.items():
            count = len(getattr(self, name))
            if count not in (0, wanted):
                raise InputError(f"{self.units} units need {wanted} {name}, not {count}.", name)
        if len(self.knots) > MOST_UNITS:
            raise InputError(f"There can be at most {MOST_UNITS} knots.", "knots")
        if (np.diff(self.knots) < target.hair).any():
            raise InputError("The knots must increase, and no two can be the same.", "knots")
        if any(abs(gain) < 1e-30 for gain in self.gains):
            raise InputError("A unit with A = 0 is a constant, and has no knot.", "gains")
        if self.activation != "relu":
            return
        if any(gain < 0 for gain in self.gains):
            raise InputError(
                "A ReLU cannot be turned round: relu(−z) is not 1 − relu(z), so A stays above 0.",
                "gains",
            )
        if (
            self.knots
            and not target.low <= self.knots[0] <= self.knots[-1] < target.high - target.hair
        ):
            ends = f"from {target.low:g} up to, but not at, {target.high:g}"
            raise InputError(f"A ReLU's knot must be in the domain: {ends}.", "knots")

    def own_data(self) -> dict[str, Any]:
        if self.data == "drawn" and self.sketch:
            return {"data": self.data, "sketch": self.sketch, "domain": self.domain}
        return super().own_data()

    def target(self) -> Target:
        """The same object for as long as the target is the same."""
        if series := self.series():
            return imported(series)
        if self.data in BUNDLED:
            return bundled(self.data)
        shape = self.function if self.data == "formula" else self.sketch or HILL
        return curve(shape, self.density, self.shift, *self.domain)

    def axis_labels(self) -> tuple[str, str]:
        if series := self.series():
            return series.names["x"][:40], series.names["y"][:40]
        known = BUNDLED.get(self.data)
        return (known.x_label, known.y_label) if known else ("x", "y")
