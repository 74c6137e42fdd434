"""A classifier in training: the convolutional network, or its dense rival."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from sgdviz.maths.arrays import Array
from sgdviz.maths.convnet import ConvNet, Design, score_gradient
from sgdviz.maths.network import Architecture, Network, glorot
from sgdviz.maths.optimisers import OPTIMISERS, Memory
from sgdviz.topics.cnn.images import Images

LARGEST = 1000  # past this a parameter has diverged; below it, single precision cannot overflow
AT_ONCE = 64  # images in one forward pass: few enough for their windows to stay in the cache


def rival_of(design: Design) -> Architecture:
    """One dense hidden layer, as wide as gives the nearest number of parameters."""
    inputs, outputs = design.sizes[0], design.outputs
    hidden = max(round((design.parameters - outputs) / (inputs + 1 + outputs)), 1)
    return Architecture((inputs, hidden, outputs), (design.activation, "linear"))


class DenseNet:
    """A dense network that reads an image as one long vector.

    Each image's mean is taken off first. Otherwise its few units can all die in the first steps.
    """

    def __init__(self, architecture: Architecture, theta: Array) -> None:
        self.network = Network(architecture, theta[None])

    @staticmethod
    def _columns(images: Array) -> Array:
        columns = images.reshape(-1, images.shape[-1])
        return columns - columns.mean(axis=0)

    def scores(self, images: Array) -> Array:
        return self.network.output(self._columns(images))[0]

    def gradient(self, images: Array, labels: Array) -> tuple[Array, Array]:
        _, a = self.network.forward(self._columns(images))
        scores = a[self.network.L][0]
        delta = self.network.backward(a, score_gradient(scores, labels)[None])
        return self.network.gradient_from(a, delta)[0].astype(images.dtype), scores


@dataclass(frozen=True, eq=False)
class Learner:
    """θ is in single precision, which is ample and twice as quick."""

    plan: Design | Architecture
    theta: Array
    memory: Memory

    @staticmethod
    def untrained(plan: Design | Architecture, rng: Generator) -> "Learner":
        theta = (plan.start(rng) if isinstance(plan, Design) else glorot(plan, rng)).astype("f4")
        return Learner(plan, theta, Memory.blank(theta))

    def _network(self) -> ConvNet | DenseNet:
        if isinstance(self.plan, Design):
            return ConvNet(self.plan, self.theta)
        return DenseNet(self.plan, self.theta)

    def scores(self, x: Array) -> Array:
        network = self._network()
        starts = range(0, x.shape[-1], AT_ONCE)
        return np.hstack([network.scores(x[..., i : i + AT_ONCE]) for i in starts])

    def stepped(self, batch: Images, optimiser: str, eta: float) -> tuple["Learner | None", Array]:
        """The learner one step on, or None if that diverges, and the batch's scores before it."""
        gradient, scores = self._network().gradient(batch.x, batch.labels)
        memory = replace(self.memory)
        theta = self.theta - OPTIMISERS[optimiser](gradient, eta, memory)
        if not np.abs(theta).max() < LARGEST:
            return None, scores
        return Learner(self.plan, theta, memory), scores


@dataclass(frozen=True, eq=False)
class HeldOutResult:
    """Both networks on every held-out image, at one step."""

    step: int
    cost: float
    answers: Array
    right: Array
    rival_right: Array | None  # None once the rival has diverged

    @property
    def rival_accuracy(self) -> float:
        return np.nan if self.rival_right is None else float(self.rival_right.mean())
