"""The LMS tab's settings."""

from typing import Literal, Self

from pydantic import model_validator

from sgdviz.engine.settings import setting
from sgdviz.errors import InputError
from sgdviz.maths.linear import Model
from sgdviz.maths.rules import Rule
from sgdviz.problems.linear import (
    RULE_NAMES,
    RULES_HELP,
    LinearSettings,
    RuleName,
    beta_setting,
    check_draws,
    make_rule,
    outlier_size_setting,
    outlier_step_setting,
    psi_setting,
)

BATCH, SHOW = "Batch, drift and outlier", "Show"


class LmsSettings(LinearSettings):
    ORDER = ("noise", "noise_std", "rule", "psi", "beta", "step_size", "runs")

    step_size: float = setting(
        0.02,
        "Step size η",
        "The η of θ ← θ + ηψ(e)z. For LMS, textbooks write μ = 2η.",
        effect="live",
        low=1e-7,
        high=1e4,
        slider=(1e-3, 2),
        log=True,
        is_step_size=True,
    )
    runs: int = setting(
        500, "Runs", "Independent runs, all from the same start.", low=1, high=10_000, log=True
    )
    rule: RuleName = setting("lms", "Rule", RULES_HELP, effect="live", choices=RULE_NAMES)
    psi: str = psi_setting("live", lambda s: s.rule == "custom")
    batch_size: int = setting(
        1,
        "Batch size b",
        "The samples averaged in each step.",
        effect="live",
        low=1,
        high=1024,
        slider=(1, 128),
        log=True,
        group=BATCH,
    )
    drift: float = setting(
        0.0,
        "Drift q",
        "θ* takes a random walk, with this variance in each weight at each step.",
        effect="live",
        low=0,
        high=1,
        slider=(1e-7, 1e-2),
        log=True,
        group=BATCH,
    )
    sweep: bool = setting(
        False,
        "Sweep the floor against η",
        "Measures the floor at ten step sizes, in place of the parameter plane.",
        effect="display",
        control="none",
    )
    judge: Literal["best", "small_step"] = setting(
        "best",
        "Judge by",
        "What the verdict tests: the best prediction known, or the lecture's small-step law.",
        effect="display",
        choices={"Best theory": "best", "Small-step theory": "small_step"},
        group=SHOW,
    )
    zoom: bool = setting(
        True,
        "Zoom on θ*",
        "Shows the cloud of runs close up, if it is small.",
        when=lambda s: len(s.start) > 1 and not s.sweep and s.plot == "runs",
        effect="display",
        group=SHOW,
    )
    beta: float = beta_setting("live", lambda s: s.rule == "momentum")
    outlier_step: int = outlier_step_setting(BATCH)
    outlier_size: float = outlier_size_setting(BATCH)
    plot: Literal["runs", "samples", "weights"] = setting(
        "runs",
        "Main plot",
        "The runs in parameter space, one run's samples, or every weight. `sweep` overrides it.",
        effect="display",
        choices={"The runs": "runs", "The samples": "samples", "All weights": "weights"},
        control="none",
    )
    show_cost: bool = setting(
        False,
        "Plot the cost g itself",
        "g = σ² + the excess, so more noise lifts the whole bowl.",
        effect="display",
        group=SHOW,
    )
    show_radius: bool = setting(
        False,
        "Read out the cloud's radius",
        "The distance from θ* within which 95 % of the runs lie.",
        effect="display",
        group=SHOW,
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_draws(self.runs, len(self.eigenvalues), self.batch_size)
        if self.rule == "huber" and self.noise_std == 0:
            raise InputError("The Huber rule clips at 1.345σ, so it needs noise_std above 0.")
        self.update_rule()
        return self

    def model(self) -> Model:
        return Model(self.eigenvalues, self.noise, self.noise_std, self.batch_size, self.drift)

    def update_rule(self) -> Rule:
        return make_rule(self.rule, self.noise_std, self.psi, self.beta)
