"""The linear model as the LMS, finite-data and race tabs set it up and simulate it."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import model_validator

from sgdviz.engine.settings import Settings, seed_setting, setting
from sgdviz.engine.streams import Stream
from sgdviz.errors import InputError
from sgdviz.maths.arrays import Array
from sgdviz.maths.linear import Model, eigenvectors
from sgdviz.maths.noise import LAWS
from sgdviz.maths.rules import Rule

MOST_WEIGHTS = 32
MOST_DRAWS = 4_000_000  # inputs drawn in one step: runs × weights × batch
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
        f"The eigenvalues of the inputs' covariance R: one for each weight, up to {MOST_WEIGHTS}.",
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
        "Turns the first two eigenvectors of R anticlockwise.",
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


def check_draws(runs: int, weights: int, batch: int) -> None:
    if runs * weights * batch > MOST_DRAWS:
        raise InputError(
            f"runs × weights × batch size is {runs * weights * batch:,}, and the limit is "
            f"{MOST_DRAWS:,}. Lower one of them."
        )


class Samples:
    """Fresh inputs, noise and drift for every step of every run, along R's eigenvectors."""

    def __init__(self, model: Model, runs: int, seed: int) -> None:
        scale, sd = np.sqrt(model.lam)[:, None], model.noise_std

        def inputs(rng: Generator, shape: tuple[int, ...]) -> Array:
            z = rng.standard_normal(shape)
            z *= scale
            return z

        def noise(rng: Generator, shape: tuple[int, ...]) -> Array:
            return sd * LAWS[model.noise].draw(rng, shape)

        def drift(rng: Generator, shape: tuple[int, ...]) -> Array:
            return rng.normal(0, np.sqrt(model.drift), shape)

        self.inputs = Stream(seed, "inputs", (model.batch, len(scale), runs), inputs)
        self.noise = Stream(seed, "noise", (model.batch, runs), noise)
        self.drift = Stream(seed, "drift", (len(scale), runs), drift) if model.drift else None

    def step(self, t: int, rule: Rule, eta: float, u: Array, v: Array) -> tuple[Array, Array]:
        """The next u = θ − θ* (weights, runs) and direction v, from those after step t."""
        z = self.inputs.at(t)
        e = self.noise.at(t) - np.einsum("blr,lr->br", z, u)  # y − θᵀz
        v = rule.direction(z, e, v)
        u = u + eta * v
        return (u - self.drift.at(t) if self.drift else u), v


def blown_up(excess: Array, scale: float) -> bool:
    """Whether the typical run has left for good. A rare burst in a few runs does not count."""
    worst = excess.max()
    return not worst < 1e9 * scale and bool(not worst < 1e100 or np.median(excess) > 1e9 * scale)
