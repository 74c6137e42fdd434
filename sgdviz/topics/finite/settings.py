"""The finite-data tab's settings."""

from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import model_validator

from sgdviz.engine.settings import setting
from sgdviz.errors import InputError
from sgdviz.maths.linear import Model
from sgdviz.problems.linear import INPUTS, LinearSettings, Noise

SHOW = "Show"
_RACE = "Descent against SGD"
MOST_STORED = 16_000_000  # numbers in all the training sets
MOST_CURVATURES = 1_100_000  # entries in all their R̂


def _fixed(name: str, group: str | None) -> Any:
    """A setting of the linear model that is baked into the training sets, and so restarts."""
    spec = replace(LinearSettings.specs()[name], effect="restart", group=group)
    return setting(LinearSettings.model_fields[name].default, **vars(spec))


class FiniteSettings(LinearSettings):
    ORDER = ("samples", "noise_std", "step_size", "decay", "runs", "descent_step", "goal")

    samples: int = setting(
        20,
        "Samples n",
        "The size of the training set. Every run has a set of its own.",
        low=1,
        high=10_000,
        slider=(1, 1000),
        log=True,
    )
    step_size: float = setting(
        0.01,
        "Step size η",
        "The step of SGD, and of descent unless that has a step of its own.",
        effect="live",
        low=1e-7,
        high=1e4,
        slider=(1e-3, 1),
        log=True,
        is_step_size=True,
    )
    decay: int = setting(
        0,
        "Decay time τ",
        "Shrinks the step to η/(1 + t/τ), t steps after the last change. 0 keeps it constant.",
        effect="live",
        low=0,
        high=10**7,
        slider=(10, 10_000),
        log=True,
    )
    noise_std: float = _fixed("noise_std", None)
    noise: Noise = _fixed("noise", INPUTS)
    target: tuple[float, ...] = _fixed("target", INPUTS)
    runs: int = setting(
        1000,
        "Runs",
        "Independent runs, each with its own training set.",
        low=1,
        high=20_000,
        log=True,
    )
    draw: int = setting(
        0,
        "Draw",
        "Numbers the draws of the training sets. The fresh stream stays the same.",
        low=0,
        high=10**9,
        control="none",
    )
    axis: Literal["steps", "evaluations"] = setting(
        "steps",
        "Time axis",
        "What the time axis counts. A step of descent evaluates n gradients, and SGD's one.",
        effect="display",
        choices={"Steps": "steps", "Gradients": "evaluations"},
        control="none",
    )
    judge: Literal["recycled", "stream_law", "batch", "stream"] = setting(
        "recycled",
        "Judge",
        "The measurement and the prediction that the verdict compares.",
        effect="display",
        choices={
            "Reused SGD: data + step floor": "recycled",
            "Reused SGD: step floor only": "stream_law",
            "Best fit: data floor": "batch",
            "Fresh SGD: step floor": "stream",
        },
        group=SHOW,
    )
    clouds: bool = setting(
        False,
        "All runs",
        "Shows many runs, each with its own training set, in place of one.",
        effect="display",
        control="none",
    )
    zoom: bool = setting(
        True,
        "Zoom on θ*",
        "Shows the two minimisers close up.",
        when=lambda s: len(s.start) > 1 and s.main_plot == "runs" and not s.clouds,
        effect="display",
        group=SHOW,
    )
    sweep: bool = setting(
        True,
        "Floors against n",
        "Measures the floors at other sizes of the training set.",
        effect="display",
        group=SHOW,
    )

    descent_step: float = setting(
        0.0,
        "Descent's step μ",
        "Descent has no noise to average away, so it can take a far larger step than SGD. This "
        "one never decays. 0 gives it the step η.",
        effect="live",
        low=0,
        high=1e4,
        slider=(1e-3, 2),
        log=True,
        group=_RACE,
    )
    goal: float = setting(
        0.0,
        "Goal for the excess",
        "Counts the gradients that descent and reused SGD need to get this low. 0 sets no goal.",
        effect="display",
        low=0,
        high=1e100,
        slider=(1e-3, 1),
        log=True,
        group=_RACE,
    )
    main_plot: Literal["runs", "samples", "weights"] = setting(
        "runs",
        "Main plot",
        "The runs on the cost, the training set with its fitted line, or every weight.",
        effect="display",
        choices={"Runs": "runs", "Samples": "samples", "All weights": "weights"},
        control="none",
    )
    show_cost: bool = setting(
        False,
        "The cost g itself",
        "Plots the cost g, which is σ² plus the excess, in place of the excess.",
        effect="display",
        group=SHOW,
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        weights = len(self.eigenvalues)
        for what, size, most in (
            ("samples × (weights + 1)", self.samples * (weights + 1), MOST_STORED),
            ("weights²", weights**2, MOST_CURVATURES),
        ):
            if self.runs * size > most:
                raise InputError(
                    f"runs × {what} is {self.runs * size:,}, and the limit is {most:,}. "
                    f"Use at most {most // size:,} runs."
                )
        return self

    def model(self) -> Model:
        return Model(self.eigenvalues, self.noise, self.noise_std)
