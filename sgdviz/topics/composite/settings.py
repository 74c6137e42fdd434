"""The composite tab's settings."""

from typing import Any, Literal, Self

from pydantic import model_validator

from sgdviz.engine.settings import Settings, seed_setting, setting
from sgdviz.errors import InputError
from sgdviz.maths.composite import PROBLEMS, Problem

MORE = "Show"
FARTHEST_START = 100
NEAREST_START = 0.1  # to a pole of the cost

_STARTS = {"portfolio": (-0.5, 0.25), "rms": (1.6,), "ratio": (0.45,)}


class CompositeSettings(Settings):
    problem: Literal["portfolio", "rms", "ratio"] = setting(
        "portfolio",
        "Problem",
        "Risk minus return, the root mean square of θ − x, or mean cost over mean yield.",
        choices={"Portfolio": "portfolio", "RMS error": "rms", "Cost per item": "ratio"},
    )
    averaging: float = setting(
        0.15,
        "Averaging γ",
        "The share of the newest sample in A and B. At 1 they are that sample: the naive plug-in.",
        effect="live",
        low=1e-4,
        high=1,
        slider=(0.01, 1),
        log=True,
    )
    step_size: float = setting(
        0.01,
        "Step size η",
        "The step of θ. Theory needs it to be small beside γ, so that A and B keep up.",
        effect="live",
        low=1e-6,
        high=100,
        slider=(1e-3, 0.5),
        log=True,
        is_step_size=True,
    )
    lagged: bool = setting(
        False,
        "Step θ first",
        "θ steps before A and B, so it uses the A and B that have not yet seen this sample.",
        effect="live",
    )
    runs: int = setting(
        300, "Runs", "Independent runs, all from the same start.", low=1, high=10_000, log=True
    )
    start: tuple[float, ...] = setting(
        _STARTS["portfolio"],
        "Start θ₀",
        "Where every run begins.",
        low=-FARTHEST_START,
        high=FARTHEST_START,
    )
    sweep: bool = setting(
        True,
        "Plot the bias against γ",
        "Measures the bias at other values of γ, in runs of its own.",
        effect="display",
        group=MORE,
    )
    seed: int = seed_setting()

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Each problem has its own start."""
        problem = changes.get("problem")
        if isinstance(problem, str) and problem in _STARTS and problem != self.problem:
            return {"start": _STARTS[problem]}
        return {}

    @model_validator(mode="after")
    def _check(self) -> Self:
        weights = len(self.model().optimum)
        least = self.model().least + NEAREST_START
        if len(self.start) != weights:
            wanted = "1 number" if weights == 1 else f"{weights} numbers"
            message = f"start needs {wanted} for the {self.problem} problem, not {len(self.start)}."
            raise InputError(message, "start")
        if min(self.start) < least:
            message = f"start must be at least {least:g}, because this cost is infinite at θ = 0."
            raise InputError(message, "start")
        return self

    def model(self) -> Problem:
        return PROBLEMS[self.problem]
