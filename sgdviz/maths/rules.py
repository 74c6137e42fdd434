"""The updates of `lms.py`, for a batch of samples in each of many runs at once.

A rule turns a batch of inputs z (batch, weights, runs) and errors e = y − θᵀz (batch, runs)
into a direction (weights, runs). The update is then θ ← θ + η · direction.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.lms import NLMS_GUARD

Psi = Callable[[Array], Array]

HUBER_CLIP = 1.345  # in units of σ: 95 % as efficient as LMS under Gaussian noise
HEAVY_BALL = 0.9


def twice(e: Array) -> Array:
    """ψ(e) = 2e: LMS, the SGD of E[e²]."""
    return e + e


def sign(e: Array) -> Array:
    """ψ(e) = sign e: the SGD of E|e|."""
    return np.sign(e)


@dataclass(frozen=True)
class Clipped:
    """ψ(e) = e clipped at ±limit: the SGD of Huber's cost."""

    limit: float

    def __call__(self, e: Array) -> Array:
        return np.clip(e, -self.limit, self.limit)


@dataclass(frozen=True)
class Shifted:
    """ψ(e − bias): the rule as it looks from a resting place beside θ*."""

    psi: Psi
    bias: float

    def __call__(self, e: Array) -> Array:
        return self.psi(e - self.bias)


def identity(e: Array) -> Array:
    return e


@dataclass(frozen=True)
class Rule:
    """v ← βv + ψ(e) z, averaged over the batch, and then θ ← θ + ηv.

    A normalised rule divides each sample's term by 0.1 + ‖z‖².
    """

    psi: Psi
    normalised: bool = False
    momentum: float = 0.0

    @property
    def linear(self) -> bool:
        """Whether ψ is a straight line, for which the theory is exact."""
        return self.psi in (twice, identity)

    def direction(self, z: Array, e: Array, previous: Array) -> Array:
        factor = self.psi(e)
        if self.normalised:
            factor = factor / (NLMS_GUARD + (z * z).sum(axis=1))
        if len(z) == 1:  # the usual case, which needs no sum over the batch
            v = factor[0] * z[0]
        else:
            v = np.einsum("br,blr->lr", factor, z) / len(z)
        if self.momentum:
            return v + self.momentum * previous
        return v


LMS = Rule(twice)


def named_rule(name: str, noise_std: float, beta: float = HEAVY_BALL) -> Rule:
    return {
        "lms": LMS,
        "sign": Rule(sign),
        "huber": Rule(Clipped(HUBER_CLIP * noise_std)),
        "nlms": Rule(identity, normalised=True),
        "momentum": Rule(twice, momentum=beta),
    }[name]
