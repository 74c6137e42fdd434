"""The race's settings. A race has one set of conditions, so all but an outlier restart it."""

from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from sgdviz.engine.settings import setting
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.linear import Model
from sgdviz.problems.linear import (
    INPUTS,
    NOISE_NAMES,
    RULE_NAMES,
    RULES_HELP,
    LinearSettings,
    Noise,
    RuleName,
    beta_setting,
    check_draws,
    outlier_size_setting,
    outlier_step_setting,
    psi_setting,
)

MOST_RULES = 4
NEAR, FAR = (1.2, -0.3), (3.0, 1.5)  # the usual θ*, plus 0.2 or 2 in each weight
MORE, RUNS, SHOW = "Noise, drift and intercept", "Batch, runs and momentum", "Show"

_USUAL = LinearSettings.model_fields


class RaceSettings(LinearSettings):
    ORDER = (
        *("noise", "rules", "psi", "match", "step_size", "target_excess"),
        *("noise_std", "drift", "intercept", "outlier_step", "outlier_size"),
        *("start", "eigenvalues", "rotation", "target"),
        *("batch_size", "runs"),
    )

    rules: tuple[RuleName, ...] = setting(
        ("lms", "sign"), "Rules to race (2 to 4)", RULES_HELP, choices=RULE_NAMES, control="checks"
    )
    psi: str = psi_setting("restart", lambda s: "custom" in s.rules)
    match: Literal["floor", "step"] = setting(
        "floor",
        "Every rule gets",
        "For the same floor, each rule's η is solved. The same step size is not a fair race.",
        choices={"the same floor": "floor", "the same step size": "step"},
    )
    step_size: float = setting(
        0.005,
        "Step size η",
        "The one η that all rules use when they are given the same step size.",
        low=1e-6,
        high=100,
        slider=(5e-4, 0.5),
        log=True,
        when=lambda s: s.match == "step",
        is_step_size=True,
    )
    target_excess: float = setting(
        0.002,
        "Target floor",
        "The floor that each η is solved for. The finish line is at twice this.",
        low=1e-6,
        high=1e4,
        slider=(5e-4, 0.1),
        log=True,
    )
    noise: Noise = setting(
        "gaussian",
        "Noise law",
        "The shape of the noise. Every law is scaled to the same variance.",
        choices=NOISE_NAMES,
    )
    runs: int = setting(
        1000,
        "Runs",
        "Independent runs of each rule. Every rule sees the same samples.",
        low=1,
        high=10_000,
        log=True,
        group=RUNS,
    )
    noise_std: float = setting(
        0.5,
        "Noise σ",
        "The standard deviation of the noise w in y = θ*ᵀz + w.",
        low=1e-3,
        high=100,
        slider=(0.05, 2),
        group=MORE,
    )
    intercept: bool = setting(
        False,
        "Fit an intercept too",
        "Adds one more weight, whose input is always 1. It starts at its true value, 0.",
        group=MORE,
    )
    target: tuple[float, ...] = setting(
        _USUAL["target"].default,
        "True weights θ*",
        "The weights that make the data.",
        low=-1e6,
        high=1e6,
        group=INPUTS,
    )
    start: tuple[float, ...] = setting(
        _USUAL["start"].default,
        "Start θ₀",
        "Where every run of every rule begins.",
        low=-1e6,
        high=1e6,
        choices={"Near the usual θ*": NEAR, "Far from it": FAR},
        group=INPUTS,
    )
    batch_size: int = setting(
        1,
        "Batch size b",
        "The samples averaged in each step.",
        low=1,
        high=64,
        log=True,
        group=RUNS,
    )
    drift: float = setting(
        0.0,
        "Drift q",
        "θ* takes a random walk, with this variance in each weight at each step.",
        low=0,
        high=1,
        slider=(1e-8, 1e-4),
        log=True,
        group=MORE,
    )
    show_cost: bool = setting(
        False,
        "Plot Ψ, the integral of ψ",
        "A ψ rule is the SGD of E[Ψ(e)], where Ψ′ = ψ.",
        effect="display",
        group=SHOW,
    )
    beta: float = beta_setting("restart", lambda s: "momentum" in s.rules, RUNS)
    outlier_step: int = outlier_step_setting(MORE)
    outlier_size: float = outlier_size_setting(MORE)
    plot: Literal["race", "samples", "weights"] = setting(
        "race",
        "Main plot",
        "The race, the first run's samples with each rule's fitted line, or every weight.",
        effect="display",
        choices={"The race": "race", "The samples": "samples", "All weights": "weights"},
        control="none",
    )
    show_mean_cost: bool = setting(
        False,
        "Plot the cost g itself",
        "g = σ² + the excess, so more noise lifts every rule's cost alike.",
        effect="display",
        group=SHOW,
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 2 <= len(self.rules) <= MOST_RULES:
            message = f"rules needs 2 to {MOST_RULES} names, not {len(self.rules)}."
            raise InputError(message, "rules")
        if len(set(self.rules)) < len(self.rules):
            raise InputError("rules names one rule twice.", "rules")
        weights = len(self.eigenvalues) + self.intercept
        check_draws(self.runs, weights, self.batch_size)
        return self

    def model(self) -> Model:
        eigenvalues = (*self.eigenvalues, 1.0) if self.intercept else self.eigenvalues
        return Model(
            eigenvalues, self.noise, self.noise_std, self.batch_size, self.drift, self.intercept
        )

    def first_error(self) -> Array:
        """u at step 0, with the intercept's last."""
        return np.append(self.start_error(), 0.0) if self.intercept else self.start_error()
