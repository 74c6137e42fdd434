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


def momentum(
    gradient: Array, eta: float | Array, memory: Memory, beta: float = HEAVY_BALL
) -> Array:
    """v ← βv + g, then ρ ← ρ − ηv"""
    memory.velocity = beta * memory.velocity + gradient
    return eta * memory.velocity


def nesterov(
    gradient: Array, eta: float | Array, memory: Memory, beta: float = HEAVY_BALL
) -> Array:
    """v ← βv + g, then ρ ← ρ − η(g + βv). Here ρ is already the point that v looks ahead to."""
    memory.velocity = beta * memory.velocity + gradient
    return eta * (gradient + beta * memory.velocity)


def rmsprop(gradient: Array, eta: float | Array, memory: Memory, beta: float = 0.9) -> Array:
    """s ← βs + (1 − β)g², then ρ ← ρ − ηg / (√s + ε)"""
    memory.square = beta * memory.square + (1 - beta) * gradient**2
    return eta * gradient / (np.sqrt(memory.square) + ADAM_GUARD)


def adam(gradient: Array, eta: float | Array, memory: Memory, beta: float = ADAM_MEAN) -> Array:
    """ρ ← ρ − η m̂ / (√v̂ + ε), where m̂ and v̂ are unbiased running means of g and g²."""
    memory.steps += 1
    memory.velocity = beta * memory.velocity + (1 - beta) * gradient
    memory.square = ADAM_SQUARE * memory.square + (1 - ADAM_SQUARE) * gradient**2
    mean = memory.velocity / (1 - beta**memory.steps)
    square = memory.square / (1 - ADAM_SQUARE**memory.steps)
    return eta * mean / (np.sqrt(square) + ADAM_GUARD)


OPTIMISERS: dict[str, Callable[[Array, float | Array, Memory], Array]] = {
    "sgd": sgd,
    "momentum": momentum,
    "adam": adam,
}
