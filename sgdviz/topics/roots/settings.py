"""The roots tab's settings."""

from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from sgdviz.engine.settings import Settings, seed_setting, setting
from sgdviz.errors import InputError
from sgdviz.maths.root_problems import Logistic, Mean, Problem, Quantile, Spiral
from sgdviz.problems.linear import NOISE_NAMES, Noise
from sgdviz.problems.typed import parts
from sgdviz.topics.roots.typed import GALLERY, typed_problem

MOST_HELD, MOST_HELD_IF_DEAR = 5_000_000, 2_000_000  # samples in all the batches together
RUNS, DATA, SHOW = "Runs and start", "Mean and spread of x", "Show"
PLOTS = {"Errors": "errors", "Paths": "paths", "Cost": "cost"}

Gain = Literal["identity", "newton"] | float | tuple[tuple[float, ...], ...]

# The start, and the batch iteration's step, that come with each problem.
_OPENINGS: dict[str, tuple[tuple[float, ...], float]] = {
    "mean": ((2.0,), 0.1),
    "quantile": ((0.0,), 0.1),
    "spiral": ((-0.2, 0.7), 0.02),
    "logistic": ((1.0, -0.5), 1.0),
    "custom": ((2.0, 2.0), 0.1),
}


def _unknowns(problem: str, formula: object) -> int:
    if problem == "custom":
        return min(len(parts(str(formula))), 2)
    start, _ = _OPENINGS[problem]
    return len(start)


def _has_own_x(settings: "RootsSettings") -> bool:
    return settings.problem in ("mean", "quantile", "custom")


class RootsSettings(Settings):
    ORDER = ("problem", "level", "formula", "law", "data_mean", "data_std")

    problem: Literal["mean", "quantile", "spiral", "logistic", "custom"] = setting(
        "quantile",
        "Problem",
        "The function H whose mean is to be 0. Each brings its own start and batch step.",
        choices={
            "Mean": "mean",
            "Quantile": "quantile",
            "Spiral": "spiral",
            "Logistic": "logistic",
            "Your own H": "custom",
        },
    )
    level: float = setting(
        0.9,
        "Quantile level p",
        "The share of x that lies below the quantile.",
        low=0.001,
        high=0.999,
        slider=(0.01, 0.99),
        when=lambda s: s.problem == "quantile",
    )
    formula: str = setting(
        GALLERY["Robust centre"],
        "H(x, θ)",
        "A formula in x and θ (or theta). For two unknowns θ1 and θ2, put a semicolon between two "
        "formulas. x1 and x2 are independent draws.",
        choices=GALLERY,
        when=lambda s: s.problem == "custom",
    )
    law: Noise = setting(
        "gaussian",
        "Data x",
        "The distribution that the samples come from. All have the same mean and variance.",
        choices=NOISE_NAMES,
    )
    samples: int = setting(
        100,
        "Batch size n",
        "The samples that each run's batch holds.",
        low=1,
        high=20_000,
        slider=(2, 2000),
        log=True,
    )
    step_size: float = setting(
        0.02,
        "Online step ε",
        "The ε of θ ← θ + εQH(x, θ).",
        effect="live",
        low=1e-6,
        high=1e3,
        slider=(2e-3, 3),
        log=True,
        is_step_size=True,
    )
    gain: Gain = setting(
        "identity",
        "Gain Q",
        "Multiplies both updates: identity, newton (−J⁻¹), a number, or rows such as "
        "[[1, 0], [0, 2]].",
        low=-1e6,
        high=1e6,
        choices={"Identity": "identity", "Newton, −J⁻¹": "newton", "Wrong sign, −1": -1.0},
    )
    runs: int = setting(
        1000,
        "Runs",
        "Independent runs of each method, each with its own samples.",
        low=1,
        high=10_000,
        slider=(1, 5000),
        log=True,
        group=RUNS,
    )
    batch_step: float = setting(
        _OPENINGS["quantile"][1],
        "Batch step η",
        "The η of θ ← θ + ηQĜ(θ). It sets how fast the iteration arrives, not where.",
        low=1e-6,
        high=1e3,
        slider=(2e-3, 3),
        log=True,
        group=RUNS,
    )
    start: tuple[float, ...] = setting(
        _OPENINGS["quantile"][0],
        "Start θ₀",
        "Where every run of both methods begins.",
        low=-1e6,
        high=1e6,
        group=RUNS,
    )
    data_mean: float = setting(
        0.0,
        "Mean of x",
        "The data's mean. The skewed law with mean 1 and spread 1 is the exponential.",
        low=-1e4,
        high=1e4,
        slider=(-3, 3),
        group=DATA,
        when=_has_own_x,
    )
    data_std: float = setting(
        1.0,
        "Spread of x",
        "The data's standard deviation.",
        low=1e-3,
        high=1e3,
        slider=(0.1, 10),
        log=True,
        group=DATA,
        when=_has_own_x,
    )
    plots: Literal["errors", "paths", "cost"] = setting(
        "errors",
        "Plots",
        "The errors against their Gaussians, the paths in their bands, or the excess cost. The "
        "readouts and the verdict follow.",
        effect="display",
        choices=PLOTS,
        control="none",
    )
    judge: Literal["best", "small_step"] = setting(
        "best",
        "Judge by",
        "The online prediction to draw and test: the exact one where H is linear, or always εC.",
        effect="display",
        choices={"Best theory": "best", "Small-step theory": "small_step"},
        group=SHOW,
        when=lambda s: s.problem in ("mean", "spiral", "custom"),  # H can be linear
    )
    seed: int = seed_setting()
    scale_errors: bool = setting(
        True,
        "Scale the errors",
        "Multiply the batch errors by √n and divide the online ones by √ε, so that their laws do "
        "not depend on n and ε. If not, the plots and readouts show θ − θ* itself.",
        effect="display",
        group=SHOW,
        when=lambda s: s.plots != "cost",
    )
    show_batch_law: bool = setting(
        False,
        "c/n for the samples seen",
        "Draw the batch law c/n for a batch of all the samples that an online run has seen so far.",
        effect="display",
        group=SHOW,
        when=lambda s: s.plots == "cost",
    )

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        """A new problem brings its own start and batch step, and drops a gain that cannot fit."""
        problem = changes.get("problem", self.problem)
        if not (isinstance(problem, str) and problem in _OPENINGS):
            return {}
        size = _unknowns(problem, changes.get("formula", self.formula))
        if (problem, size) == (self.problem, len(self.start)):
            return {}
        start, batch_step = _OPENINGS[problem]
        fits = not isinstance(self.gain, tuple) or len(self.gain) == size
        gain = self.gain if fits else "identity"
        return {"start": start[:size], "batch_step": batch_step, "gain": gain}

    @field_validator("gain", mode="wrap")
    @classmethod
    def _read_gain(cls, value: Any, validate: Any) -> Any:
        try:
            return validate(value.strip().lower() if isinstance(value, str) else value)
        except ValueError:
            message = "gain must be identity, newton, a number, or rows such as [[1, 0], [0, 2]]."
            raise InputError(message, "gain") from None

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.equation()
        size = _unknowns(self.problem, self.formula)
        unknowns = "this problem has " + ("1 unknown" if size == 1 else f"{size} unknowns")
        if len(self.start) != size:
            raise InputError(f"start has {len(self.start)} numbers, but {unknowns}.", "start")
        if isinstance(self.gain, tuple) and [len(row) for row in self.gain] != [size] * size:
            raise InputError(f"gain must be a {size}×{size} matrix: {unknowns}.", "gain")
        most = MOST_HELD_IF_DEAR if self.problem in ("logistic", "custom") else MOST_HELD
        if self.runs * self.samples > most:
            raise InputError(
                f"runs × samples is {self.runs * self.samples:,}, and the limit is "
                f"{most:,}. Lower one of them."
            )
        return self

    def equation(self) -> Problem:
        data = (self.law, self.data_mean, self.data_std)
        match self.problem:
            case "mean":
                return Mean(*data)
            case "quantile":
                return Quantile(*data, self.level)
            case "spiral":
                return Spiral(self.law)
            case "logistic":
                return Logistic(self.law)
        return typed_problem(self.formula, *data)
