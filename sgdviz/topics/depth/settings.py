"""The depth tab's settings."""

from typing import Any, Literal, Self

from pydantic import model_validator

from sgdviz.engine.settings import Settings, seed_setting, setting
from sgdviz.errors import InputError
from sgdviz.maths.comparison import widths_within
from sgdviz.maths.depth import stack
from sgdviz.maths.network import Architecture
from sgdviz.problems.training import Compute, compute_setting

FAIRNESS, TRAINING = "Fairness", "Training"
MOST_LAYERS = 10  # of a construction
MOST_PARAMETERS = 60_000  # in all the networks together
MOST_WORK = 2_500_000  # those parameters times the batch size


def sawtooth_formula(folds: int) -> str:
    return f"1 - abs(mod({2**folds}x, 2) - 1)"


TARGETS = {
    "Four waves": "sin(8 pi x)",
    "Three waves": "sin(6 pi x)",
    "One wave": "sin(2 pi x)",
    "Parabola": "x^2",
    "Bump": "exp(-40 (x - 0.5)^2)",
    "Chirp": "sin(8 pi x^2)",
    "Step": "step(x - 0.4)",
    "Sawtooth, 8 pieces": sawtooth_formula(3),
    "Sawtooth, 32 pieces": sawtooth_formula(5),
}


def training(s: Any) -> bool:
    return bool(s.mode == "train")


class DepthSettings(Settings):
    mode: Literal["train", "fold", "square"] = setting(
        "train",
        "Mode",
        "Train networks of several depths from random starts, or write down a deep network that "
        "folds the tent map or builds x².",
        choices={"Train": "train", "Fold the tent": "fold", "Build x²": "square"},
    )
    layers: int = setting(
        5,
        "Layers",
        "The hidden layers of the finished construction. Each step adds one.",
        low=1,
        high=MOST_LAYERS,
        when=lambda s: not training(s),
    )
    function: str = setting(
        TARGETS["Four waves"],
        "Target w(x)",
        "The function to learn, for x from 0 to 1.",
        choices=TARGETS,
        when=training,
    )
    depths: tuple[int, ...] = setting(
        (1, 2, 3, 4, 5, 6),
        "Depths",
        "The numbers of hidden layers to compare. One or two is shallow, as in the lecture.",
        low=1,
        high=8,
        choices={
            "1 to 6": (1, 2, 3, 4, 5, 6),
            "1, 2, 4, 8": (1, 2, 4, 8),
            "1 and 2": (1, 2),
            "1 and 4": (1, 4),
        },
        when=training,
    )
    budget: int = setting(
        200,
        "Parameters",
        "Each network has as many units as this number of weights and biases pays for.",
        low=4,
        high=2000,
        slider=(30, 1000),
        log=True,
        when=training,
    )
    activation: Literal["relu", "tanh", "sigmoid", "linear"] = setting(
        "relu",
        "Activation",
        "The σ of every hidden unit. The output is linear.",
        choices={"ReLU": "relu", "tanh": "tanh", "Sigmoid": "sigmoid", "Linear": "linear"},
        when=training,
    )
    runs: int = setting(
        10,
        "Runs",
        "The random starts at each depth. A verdict needs ten or more.",
        low=1,
        high=40,
        when=training,
    )
    equal: Literal["parameters", "width"] = setting(
        "parameters",
        "Hold equal",
        "Equal width is the usual, dubious comparison: the deeper network also gets more "
        "parameters. Only the deepest then spends the whole budget.",
        choices={"Parameters": "parameters", "Width": "width"},
        group=FAIRNESS,
        when=training,
    )
    tune: bool = setting(
        True,
        "Tune η for each depth",
        "Each depth tries six step sizes on three runs of its own, for the full number of steps, "
        "and keeps the one whose errors have the least geometric mean.",
        group=FAIRNESS,
        when=training,
    )
    step_size: float = setting(
        0.1,
        "Step size η",
        "Adam's first step size, the same for every depth.",
        low=1e-6,
        high=1,
        slider=(1e-3, 1),
        log=True,
        group=FAIRNESS,
        when=lambda s: training(s) and not s.tune,
        is_step_size=True,
    )
    training_steps: int = setting(
        2000,
        "Training steps",
        "The length of the contest. In its second half, η is halved five times.",
        low=50,
        high=50_000,
        slider=(200, 20_000),
        log=True,
        group=TRAINING,
        when=training,
    )
    batch_size: int = setting(
        32,
        "Batch size",
        "The samples averaged in each step. A run sees the same ones at every depth.",
        low=1,
        high=128,
        log=True,
        group=TRAINING,
        when=training,
    )
    compute: Compute = compute_setting(TRAINING, training)
    show_tuning: bool = setting(
        False,
        "Show the tuning",
        "Shows each depth's trial of step sizes, in place of the learning curves.",
        effect="display",
        when=lambda s: training(s) and s.tune,
        control="none",
    )
    seed: int = seed_setting()
    show_network: bool = setting(
        False,
        "Draw the network",
        "Draws the construction's network, or the median runs of two depths, beside the output.",
        effect="display",
        control="none",
    )
    drawn_depth: int = setting(
        0,
        "Depth drawn",
        "The depth that is drawn beside the shallowest. If it is not in the contest, the deepest "
        "is.",
        effect="display",
        low=0,
        high=8,
        when=training,
        control="none",
    )
    lit_unit: int = setting(
        0,
        "Lit unit",
        "The unit whose knots and own curve are lit, counted from 1 through the layers of the "
        "networks drawn. 0 is none.",
        effect="display",
        low=0,
        high=2000,
        control="none",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.depths or len(set(self.depths)) < len(self.depths):
            raise InputError("depths needs one or more numbers, each only once.", "depths")
        deepest = max(self.depths)
        if (least := stack((1,) * deepest).parameters) > self.budget:
            raise InputError(f"Depth {deepest} needs a budget of at least {least}.", "budget")
        total = self.budget * self.runs * len(self.depths)
        if total > MOST_PARAMETERS:
            raise InputError(
                f"budget × runs × the number of depths is {total:,}; the limit is "
                f"{MOST_PARAMETERS:,}."
            )
        if total * self.batch_size > MOST_WORK:
            most = MOST_WORK // total
            raise InputError(f"With {total:,} parameters in all, batch_size can be {most} at most.")
        return self

    def architectures(self) -> dict[int, Architecture]:
        """By depth, the shallowest first."""
        deepest = widths_within(self.budget, max(self.depths))
        return {
            depth: stack(
                deepest[:depth] if self.equal == "width" else widths_within(self.budget, depth),
                self.activation,
            )
            for depth in sorted(self.depths)
        }
