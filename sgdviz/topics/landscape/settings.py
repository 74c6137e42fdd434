"""The landscape tab's settings."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import field_validator, model_validator

from sgdviz.engine.settings import Settings, seed_setting, setting
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.schedules import share_of_step
from sgdviz.problems.linear import NOISE_NAMES, Noise
from sgdviz.problems.typed import read_function, vector
from sgdviz.topics.landscape.gallery import GALLERY

METHODS = {
    "Gradient descent": "gd",
    "SGD": "sgd",
    "Momentum": "momentum",
    "Nesterov": "nesterov",
    "RMSprop": "rmsprop",
    "Adam": "adam",
}
_RUNS, _PLACE, _SHOW = "Runs and samples", "Start, domain and duration", "Show"
_MOST_SAMPLES = 1_000_000  # in one step of all the runs
_FIRST = GALLERY["Double well"]


def _weights(cost: str) -> int:
    typed = read_function(cost, "cost")
    if {"x", "x1"} <= set(typed.components[0].formula.used):
        message = "x and x1 are the same sample. For two independent ones, write x1 and x2."
        raise InputError(message, "cost")
    unknowns = typed.unknowns
    if not unknowns:
        raise InputError("The cost must use θ, or θ1 and θ2. You may type theta for θ.", "cost")
    return max(unknowns)


class LandscapeSettings(Settings):
    cost: str = setting(
        _FIRST["cost"],
        "Cost h(x, θ)",
        "A formula in θ (or theta), or in θ1 and θ2. The samples x, or x1 and x2, have mean 0 and "
        "variance 1. The runs minimise its mean g(θ).",
        choices={name: example["cost"] for name, example in GALLERY.items()},
    )
    optimizer: Literal["gd", "sgd", "momentum", "nesterov", "rmsprop", "adam"] = setting(
        "sgd",
        "Method",
        "Gradient descent uses the exact gradient of g. The others use the gradient of h on fresh "
        "samples.",
        choices=METHODS,
    )
    step_size: float = setting(
        _FIRST["step_size"],
        "Step size η",
        "The step, before any schedule makes it smaller.",
        effect="live",
        low=1e-9,
        high=1e3,
        slider=(1e-4, 1),
        log=True,
        is_step_size=True,
    )
    beta: float = setting(
        0.9,
        "Memory β",
        "The share that each step keeps of the velocity, of Adam's mean gradient, or of RMSprop's "
        "mean square.",
        effect="live",
        low=0,
        high=0.999,
        slider=(0, 0.99),
        when=lambda s: s.optimizer not in ("gd", "sgd"),
    )
    schedule: Literal["constant", "inverse", "cosine", "steps"] = setting(
        "constant",
        "Schedule",
        "The step stays at η, falls as η/(1 + t/τ), falls to 0 along half a cosine over the "
        "duration, or halves every τ steps.",
        choices={
            "Constant": "constant",
            "As 1/t": "inverse",
            "Cosine": "cosine",
            "Halving": "steps",
        },
    )
    decay: float = setting(
        100.0,
        "Halving time τ",
        "The steps after which the step size has first halved.",
        low=0.01,
        high=1e6,
        slider=(1, 2000),
        log=True,
        when=lambda s: s.schedule in ("inverse", "steps"),
    )
    average: bool = setting(
        False,
        "Average the iterates",
        "Each run also keeps the mean of its θ over all its steps. The scatter is then that of "
        "these means.",
        group=_RUNS,
    )
    batch_size: int = setting(
        1,
        "Batch size b",
        "The fresh samples whose gradients are averaged in each step.",
        low=1,
        high=1000,
        slider=(1, 100),
        log=True,
        group=_RUNS,
        when=lambda s: s.optimizer != "gd",
    )
    runs: int = setting(
        500,
        "Runs",
        "Independent runs, all from the same start. Without noise they are all alike.",
        low=1,
        high=20_000,
        slider=(1, 5000),
        log=True,
        group=_RUNS,
    )
    law: Noise = setting(
        "gaussian",
        "Noise law",
        "The distribution of each x. All have mean 0 and variance 1.",
        choices=NOISE_NAMES,
        group=_RUNS,
    )
    start: tuple[float, ...] = setting(
        _FIRST["start"], "Start θ₀", "Where every run begins.", low=-1e6, high=1e6, group=_PLACE
    )
    domain: tuple[float, ...] | tuple[tuple[float, ...], ...] = setting(
        _FIRST["domain"],
        "Domain",
        "One [low, high] for all weights, or one for each. Minima are sought inside it, and a run "
        "that leaves it is stopped and counted.",
        low=-1e6,
        high=1e6,
        group=_PLACE,
    )
    duration: int = setting(
        _FIRST["duration"],
        "Duration T",
        "The length of the time axis, and the step at which the cosine schedule reaches 0.",
        low=10,
        high=1_000_000,
        slider=(20, 20_000),
        log=True,
        group=_PLACE,
    )
    show_descent: bool = setting(
        True,
        "Gradient descent too",
        "Draw plain gradient descent on g, from the same start and with the same step sizes.",
        effect="display",
        group=_SHOW,
        when=lambda s: s.optimizer != "gd",
    )
    show_basins: bool = setting(
        False,
        "Basins of descent",
        "Colour each place by the minimum that descent with a tiny step would reach from it.",
        effect="display",
        group=_SHOW,
        when=lambda s: len(s.start) == 2,
    )
    seed: int = seed_setting()

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        """A gallery cost brings its own settings. Any other keeps the start, as far as it fits."""
        cost = changes.get("cost", self.cost)
        if not isinstance(cost, str) or cost == self.cost:
            return {}
        for example in GALLERY.values():
            if example["cost"] == cost:
                return dict(example)
        weights = _weights(cost)
        if weights == len(self.start):
            return {}
        return {"start": self.start[:1] * weights, "domain": tuple(self.box()[0].tolist())}

    @field_validator("domain", mode="wrap")
    @classmethod
    def _read_domain(cls, value: Any, validate: Any) -> Any:
        try:
            domain = validate(value)
            if np.shape(domain) in ((2,), (1, 2), (2, 2)):
                return domain
        except ValueError:
            pass
        message = "domain must be [low, high], or one for each weight, as in [[-2, 2], [-1, 3]]."
        raise InputError(message, "domain")

    @model_validator(mode="after")
    def _check(self) -> Self:
        weights = _weights(self.cost)
        has = "the cost has " + ("1 weight" if weights == 1 else "2 weights")
        if len(self.start) != weights:
            raise InputError(f"start needs one number for each weight, and {has}.", "start")
        if np.size(self.domain) > 2 * weights:
            raise InputError(f"domain has two ranges, but {has}.", "domain")
        low, high = self.box().T
        if (high - low < 1e-6 * np.maximum(np.abs(high), 1e-3)).any():
            raise InputError("domain must have each high end well above its low end.", "domain")
        if ((self.start < low) | (self.start > high)).any():
            start = vector(np.array(self.start))
            raise InputError(f"The start {start} is outside the domain. Change one of them.")
        if self.runs * self.batch_size > _MOST_SAMPLES:
            raise InputError(
                f"runs × batch_size is {self.runs * self.batch_size:,}, and the limit is "
                f"{_MOST_SAMPLES:,}. Lower one of them."
            )
        return self

    def box(self) -> Array:
        """The domain as (weights, 2)."""
        return np.broadcast_to(np.array(self.domain), (len(self.start), 2))

    def step_at(self, t: int) -> float:
        """The size of the step from t to t + 1."""
        return self.step_size * share_of_step(self.schedule, t, self.decay, self.duration)
