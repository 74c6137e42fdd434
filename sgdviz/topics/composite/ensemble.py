"""Several variants of the method, each in many runs, all on the same samples."""

from collections.abc import Sequence

import numpy as np

from sgdviz.engine.streams import Stream, generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.composite import PROBLEMS

FIRST_SAMPLES = 10  # A and B begin as means of these: zeros would put R at a pole


class Ensemble:
    """θ is (weights, variants, runs), and `tracked` holds A and B in the same way."""

    def __init__(
        self, name: str, start: Sequence[float], variants: int, runs: int, seed: int, purpose: str
    ) -> None:
        self.name = name
        problem = PROBLEMS[name]
        theta = np.array(start)[:, None, None]
        self.samples = Stream(seed, purpose, (len(start), runs), problem.draw)
        first = problem.draw(generator(seed, f"first {purpose}"), (FIRST_SAMPLES, len(start), runs))
        means = problem.h(theta, first.swapaxes(0, 1)).mean(axis=1, keepdims=True)
        self.theta = np.tile(theta, (variants, runs))
        self.tracked = np.tile(means, (variants, 1))

    def next(self, t: int, eta: float, gamma: Array, lagged: Array) -> tuple[Array, Array]:
        """θ and (A, B) after step t. γ and `lagged` are columns, with a row for each variant."""
        x = self.samples.at(t)[:, None]
        return PROBLEMS[self.name].step(self.theta, self.tracked, x, eta, gamma, lagged)
