"""The linear model as the LMS, finite-data and race tabs set it up and simulate it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import model_validator

from sgdviz.data.formula import parse
from sgdviz.engine.scene import MOST_STEPS
from sgdviz.engine.settings import Effect, Settings, seed_setting, setting
from sgdviz.engine.streams import Stream
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.linear import Model, eigenvectors
from sgdviz.maths.noise import LAWS, gaussian, outlier_threshold
from sgdviz.maths.rules import HEAVY_BALL, Rule, named_rule
from sgdviz.problems.samples import SampleLog

MOST_WEIGHTS = 32
MOST_DRAWS = 4_000_000  # inputs drawn in one step: runs × weights × batch
FAR = 1e9  # a run whose excess is this many times its starting scale has left
INPUTS = "Inputs and start"

_TARGET, _START = (1.0, -0.5), (-0.6, 1.1)

Noise = Literal["gaussian", "laplace", "uniform", "student", "outliers", "skewed"]
NOISE_NAMES = {
    "Gaussian": "gaussian",
    "Laplace": "laplace",
    "Uniform": "uniform",
    "Student t₅": "student",
    "5 % outliers": "outliers",
    "Skewed": "skewed",
}
RuleName = Literal["lms", "sign", "huber", "nlms", "momentum", "custom"]
RULE_NAMES = {
    "LMS": "lms",
    "Sign": "sign",
    "Huber": "huber",
    "NLMS": "nlms",
    "Momentum": "momentum",
    "Your ψ": "custom",
}
RULES_HELP = (
    "LMS has ψ(e) = 2e. Sign keeps only e's sign, and Huber clips e at ±1.345σ. NLMS divides e by "
    "0.1 + ‖z‖². Momentum is LMS with a heavy ball, which keeps a share β of its last move."
)
NO_LIMIT_KNOWN = (
    "No limit is known for this rule. Its step may be too large, and a ψ that falls, or grows "
    "faster than e does, can fail at any step size."
)


def psi_setting(effect: Effect, when: Callable[[Any], bool]) -> Any:
    gallery = ("tanh(2e)", "e / (1 + 4e^2)", "sign(e) sqrt(abs(e))", "e^3", "step(e) - 0.25")
    return setting(
        gallery[0],
        "Your ψ(e)",
        "A formula in the error e. It should rise through zero, as e itself does.",
        effect=effect,
        choices={formula: formula for formula in gallery},
        when=when,
    )


def beta_setting(effect: Effect, when: Callable[[Any], bool], group: str | None = None) -> Any:
    return setting(
        HEAVY_BALL,
        "Momentum β",
        "The share of its last move that the heavy ball keeps. It acts like a step of η/(1 − β).",
        effect=effect,
        low=0,
        high=0.999,
        slider=(0, 0.99),
        when=when,
        group=group,
    )


def outlier_step_setting(group: str) -> Any:
    return setting(
        0,
        "Outlier at step",
        "Every run gets one outlier, in the sample that leads to this step. 0 is none. Set mid-run "
        "to a step that has passed, it comes with the next sample.",
        effect="live",
        low=0,
        high=MOST_STEPS,
        slider=(0, 1200),
        group=group,
    )


def outlier_size_setting(group: str) -> Any:
    return setting(
        10.0,
        "Outlier's size",
        "What the outlier adds to that sample's y.",
        effect="live",
        low=-1000,
        high=1000,
        slider=(0, 30),
        when=lambda s: s.outlier_step > 0,
        group=group,
    )


def outlier_due(asked: int, step: int) -> int | None:
    """The step that an outlier leads to, if it is asked for when the run is at `step`."""
    return max(asked, step + 1) if asked else None


def make_rule(name: str, noise_std: float, psi: str, beta: float = HEAVY_BALL) -> Rule:
    """A named rule, or the one with the typed ψ, which has to be defined for every error."""
    if name != "custom":
        return named_rule(name, noise_std, beta)
    try:
        formula = parse(psi, ("e",))
        if not formula.used:
            raise InputError("ψ must depend on the error e.")
        formula.finite_on(np.arange(-400, 401) / 40 * (noise_std or 1))
    except InputError as error:
        raise InputError(str(error), "psi") from None
    return Rule(formula)


def _spread(weights: int) -> tuple[float, ...]:
    return tuple(np.geomspace(1, 0.25, weights).round(3).tolist())


class LinearSettings(Settings):
    noise_std: float = setting(
        0.5,
        "Noise σ",
        "The standard deviation of the noise w in y = θ*ᵀz + w.",
        effect="live",
        low=0,
        high=100,
        slider=(0, 2),
    )
    noise: Noise = setting(
        "gaussian",
        "Noise law",
        "The shape of the noise. Every law is scaled to the same variance.",
        effect="live",
        choices=NOISE_NAMES,
    )
    eigenvalues: tuple[float, ...] = setting(
        (1.0, 0.25),
        "Input eigenvalues λ",
        f"The eigenvalues of the inputs' covariance: one for each weight, up to {MOST_WEIGHTS}.",
        low=1e-4,
        high=1e4,
        choices={"1 weight": (1.0,), "2 weights": (1.0, 0.25), "2, round bowl": (1.0, 1.0)}
        | {"2, narrow valley": (1.0, 0.05)}
        | {f"{n} weights": _spread(n) for n in (4, 8, 16, 32)},
        group=INPUTS,
    )
    rotation: float = setting(
        0.0,
        "Rotation (°)",
        "Turns the first two eigenvectors of the inputs' covariance anticlockwise.",
        low=-360,
        high=360,
        slider=(-90, 90),
        group=INPUTS,
    )
    target: tuple[float, ...] = setting(
        _TARGET,
        "True weights θ*",
        "The weights that make the data.",
        effect="live",
        low=-1e6,
        high=1e6,
        group=INPUTS,
    )
    start: tuple[float, ...] = setting(
        _START, "Start θ₀", "Where every run begins.", low=-1e6, high=1e6, group=INPUTS
    )
    seed: int = seed_setting()

    def follow(self, changes: dict[str, Any]) -> dict[str, Any]:
        """θ* and the start grow and shrink with the number of eigenvalues."""
        count = len(changes.get("eigenvalues", self.eigenvalues))

        def resized(vector: Sequence[float], pattern: Sequence[float]) -> tuple[float, ...]:
            return tuple(vector[i] if i < len(vector) else pattern[i % 2] for i in range(count))

        return {"target": resized(self.target, _TARGET), "start": resized(self.start, _START)}

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        count = len(self.eigenvalues)
        if not 1 <= count <= MOST_WEIGHTS:
            message = f"eigenvalues needs 1 to {MOST_WEIGHTS} numbers, not {count}."
            raise InputError(message, "eigenvalues")
        for name, vector in (("target", self.target), ("start", self.start)):
            if len(vector) != count:
                message = f"{name} has {len(vector)} numbers, but there are {count} eigenvalues."
                raise InputError(message, name)
        return self

    def axes(self) -> Array:
        """R's eigenvectors as columns, so that θ = θ* + axes @ u."""
        return eigenvectors(len(self.eigenvalues), self.rotation)

    def start_error(self) -> Array:
        """u at step 0."""
        return self.axes().T @ np.subtract(self.start, self.target)

    def reach(self) -> tuple[float, float, float]:
        """How far from 0 nearly all the first inputs, the outputs and the first errors lie."""
        lam = np.array(self.eigenvalues)
        signal = max(lam @ (self.axes().T @ theta) ** 2 for theta in (self.target, self.start))
        outputs = np.sqrt(signal + self.noise_std**2) or 1.0
        errors = np.sqrt(lam @ self.start_error() ** 2 + self.noise_std**2) or 1.0
        return 3 * float(np.sqrt(lam[0])), 3.2 * float(outputs), 3 * float(errors)


def check_draws(runs: int, weights: int, batch: int) -> None:
    if runs * weights * batch > MOST_DRAWS:
        raise InputError(
            f"runs × weights × batch size is {runs * weights * batch:,}, and the limit is "
            f"{MOST_DRAWS:,}. Lower one of them."
        )


class Samples:
    """Fresh inputs, noise and drift for every step of every run, along R's eigenvectors."""

    def __init__(self, model: Model, runs: int, seed: int, purpose: str = "") -> None:
        scale, sd = np.sqrt(model.lam)[:, None], model.noise_std

        def inputs(rng: Generator, shape: tuple[int, ...]) -> Array:
            z = gaussian(rng, shape)
            z *= scale
            if model.intercept:
                z[..., -1, :] = 1
            return z

        def noise(rng: Generator, shape: tuple[int, ...]) -> Array:
            w = LAWS[model.noise].draw(rng, shape)
            w *= sd
            return w

        def drift(rng: Generator, shape: tuple[int, ...]) -> Array:
            return np.sqrt(model.drift) * gaussian(rng, shape)

        shape = (len(scale), runs)
        self._ones = np.ones(len(scale))
        self._first_scale = float(scale[0, 0])
        self._ordinary = sd * outlier_threshold(model.noise)
        self.inputs = Stream(seed, f"{purpose}inputs", (model.batch, *shape), inputs)
        self.noise = Stream(seed, f"{purpose}noise", (model.batch, runs), noise)
        self.drift = Stream(seed, f"{purpose}drift", shape, drift) if model.drift else None

    def step(
        self, t: int, rule: Rule, eta: float, u: Array, v: Array, outlier: float = 0.0
    ) -> tuple[Array, Array]:
        """The next u = θ − θ* (weights, runs) and direction v, from those after step t.

        `outlier` is added to y in the first sample of every run's batch.
        """
        z = self.inputs_of_outlier(t) if outlier else self.inputs.at(t)
        if len(z) == 1:  # the usual case, for which this is the fastest sum over the weights
            zu = self._ones.dot(z[0] * u)[None]
        else:
            zu = np.einsum("blr,lr->br", z, u)
        e = self.noise.at(t) - zu  # y − θᵀz
        if outlier:
            e[0] += outlier
        v = rule.direction(z, e, v)
        after = eta * v
        after += u
        if self.drift:
            after -= self.drift.at(t)
        return after, v

    def inputs_of_outlier(self, t: int) -> Array:
        """An outlier at z = 0 would do nothing. So the first run, which is the one drawn, swaps
        inputs with the run whose first input is nearest to −1.5 standard deviations. The runs are
        alike, so this changes no mean over them."""
        z = self.inputs.at(t).copy()
        other = int(np.abs(z[0, 0] + 1.5 * self._first_scale).argmin())
        z[..., [0, other]] = z[..., [other, 0]]
        return z

    def log(self, log: SampleLog, t: int, target: Array, u: Array, outlier: float) -> None:
        """Record the sample that the first run met after step t, with θ* and its u as they were."""
        z = (self.inputs_of_outlier(t) if outlier else self.inputs.at(t))[0, :, 0]
        w = self.noise.at(t).item(0) + outlier
        is_outlier = abs(w) > self._ordinary
        y = w + float(target.dot(z))
        e = w - float(u[:, 0].dot(z))
        log.add(t + 1, z, y, e, is_outlier, outlier != 0)


def blown_up(excess: Array, scale: float) -> bool:
    """Whether the typical run has left for good. A rare burst in a few runs does not count."""
    worst = excess.max()
    if worst < FAR * scale:
        return False
    is_overflowing = not worst < 1e100  # true of NaN too
    return bool(is_overflowing or np.median(excess) > FAR * scale)


@dataclass(frozen=True)
class EveryWeight:
    """The present step, in all the weights."""

    runs: Array  # (weights, the first few runs): each run's error, placed about θ*
    mean_theory: Array
    sd_theory: Array
