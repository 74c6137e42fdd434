"""First-order optimisers. Each returns the step to subtract from ρ, and updates its memory."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.rules import HEAVY_BALL

ADAM_MEAN = 0.9
ADAM_SQUARE = 0.999
ADAM_GUARD = 1e-8


@dataclass
class Memory:
    """What an optimiser carries from step to step. The arrays are shaped like ρ."""

    velocity: Array
    square: Array
    steps: int = 0

    @staticmethod
    def blank(rho: Array) -> "Memory":
        return Memory(np.zeros_like(rho), np.zeros_like(rho))


def sgd(gradient: Array, eta: float | Array, memory: Memory) -> Array:
    """ρ ← ρ − ηg"""
    return eta * gradient


def momentum(gradient: Array, eta: float | Array, memory: Memory) -> Array:
    """v ← 0.9v + g, then ρ ← ρ − ηv"""
    memory.velocity = HEAVY_BALL * memory.velocity + gradient
    return eta * memory.velocity


def adam(gradient: Array, eta: float | Array, memory: Memory) -> Array:
    """ρ ← ρ − η m̂ / (√v̂ + ε), where m̂ and v̂ are unbiased running means of g and g²."""
    memory.steps += 1
    memory.velocity = ADAM_MEAN * memory.velocity + (1 - ADAM_MEAN) * gradient
    memory.square = ADAM_SQUARE * memory.square + (1 - ADAM_SQUARE) * gradient**2
    mean = memory.velocity / (1 - ADAM_MEAN**memory.steps)
    square = memory.square / (1 - ADAM_SQUARE**memory.steps)
    return eta * mean / (np.sqrt(square) + ADAM_GUARD)


OPTIMISERS: dict[str, Callable[[Array, float | Array, Memory], Array]] = {
    "sgd": sgd,
    "momentum": momentum,
    "adam": adam,
}
