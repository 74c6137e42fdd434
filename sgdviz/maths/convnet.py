"""The lecture's convolutional network φ(x, θ), and backpropagation through it.

Stage s turns the maps x[s − 1] into x[s], which have half the side:

    a[s] = g(K[s] ∗ x[s − 1] + b[s])        x[s] = pool(a[s])

The last maps, read as one vector, go through a dense linear layer to give the scores. One score
becomes a probability by the sigmoid, and several by the softmax.
"""

from dataclasses import dataclass
from itertools import pairwise
from math import prod

import numpy as np
from numpy.random import Generator

from sgdviz.maths.activations import ACTIVATIONS, sigmoid
from sgdviz.maths.arrays import Array
from sgdviz.maths.convolution import POOLINGS, convolve, input_gradient, kernel_gradient
from sgdviz.maths.network import Architecture, Layers, Network, glorot


def probabilities(scores: Array) -> Array:
    """φ from the scores (outputs, images)."""
    if len(scores) == 1:
        return sigmoid(scores)
    powers = np.exp(scores - scores.max(axis=0))
    return powers / powers.sum(axis=0)


def decisions(scores: Array) -> Array:
    """The likeliest label of each image. A single output is the probability of label 1."""
    return (scores[0] > 0).astype(int) if len(scores) == 1 else scores.argmax(axis=0)


def cost(scores: Array, labels: Array) -> float:
    """The mean of −ln(the probability given to the right label): the cross-entropy."""
    if len(scores) == 1:
        scores = np.concatenate([np.zeros_like(scores), scores])
    return float(np.mean(np.logaddexp.reduce(scores) - scores[labels, np.arange(len(labels))]))


def score_gradient(scores: Array, labels: Array) -> Array:
    """Each image's ∂C/∂scores. For sigmoid and softmax alike it is φ − y."""
    y = labels == (1 if len(scores) == 1 else np.arange(len(scores))[:, None])
    return probabilities(scores) - y


@dataclass(frozen=True)
class Design:
    side: int  # N: an input is N×N
    channels: tuple[int, ...]  # of the input, and then of each stage
    w: int  # a kernel is w×w
    outputs: int
    activation: str = "relu"
    pooling: str = "max"

    @property
    def kernel_shapes(self) -> list[tuple[int, int, int, int]]:
        return [(after, before, self.w, self.w) for before, after in pairwise(self.channels)]

    @property
    def sizes(self) -> list[int]:
        """How many numbers there are in x[0], x[1], …"""
        return [count * (self.side >> s) ** 2 for s, count in enumerate(self.channels)]

    @property
    def head(self) -> Architecture:
        return Architecture((self.sizes[-1], self.outputs), ("linear",))

    @property
    def stage_parameters(self) -> list[int]:
        """A map has one kernel for each channel before it, and one bias, whatever N is."""
        return [prod(shape) + shape[0] for shape in self.kernel_shapes]

    @property
    def parameters(self) -> int:
        return sum(self.stage_parameters) + self.head.parameters

    @property
    def full_parameters(self) -> int:
        """The count if every pixel of every map had its own bias, and a weight on all before it."""
        stages = sum(4 * pooled * (before + 1) for before, pooled in pairwise(self.sizes))
        return stages + self.head.parameters

    @property
    def multiplications(self) -> int:
        """The work of one image's forward pass."""
        stages = (prod(shape) * (self.side >> s) ** 2 for s, shape in enumerate(self.kernel_shapes))
        return sum(stages) + self.head.weights

    def start(self, rng: Generator) -> Array:
        """A random θ: zero biases, and kernels of variance 2 / (the weights in a window)."""
        parts = []
        for shape in self.kernel_shapes:
            parts += [rng.normal(0, np.sqrt(2 / prod(shape[1:])), prod(shape)), np.zeros(shape[0])]
        return np.concatenate([*parts, glorot(self.head, rng)])


class ConvNet:
    """A design with its parameters θ: each stage's kernels and biases, then the linear layer's."""

    def __init__(self, design: Design, theta: Array) -> None:
        self.design = design
        self.g, self.pool = ACTIVATIONS[design.activation], POOLINGS[design.pooling]
        self.K: Layers = {}
        self.b: Layers = {}
        for s, shape in enumerate(design.kernel_shapes, start=1):
            self.K[s], theta = theta[: prod(shape)].reshape(shape), theta[prod(shape) :]
            self.b[s], theta = theta[: shape[0], None, None, None], theta[shape[0] :]
        self.head = Network(design.head, theta[None])

    def _activated(self, z: Array) -> Array:
        """g(z), in z's own precision. On whole maps, clipping is much the quickest ReLU."""
        relu = self.design.activation == "relu"
        return z.clip(0, np.inf) if relu else self.g.value(z).astype(z.dtype)

    def forward(self, images: Array) -> tuple[Layers, Layers, Array]:
        """Every stage's activated maps a and pooled maps x, and the scores."""
        a, x = {}, {0: images}
        for s in self.K:
            a[s] = self._activated(convolve(self.K[s], x[s - 1]) + self.b[s])
            x[s] = self.pool.value(a[s])
        return a, x, self.head.output(x[len(a)].reshape(-1, images.shape[-1]))[0]

    def scores(self, images: Array) -> Array:
        """Every g is increasing, so a maximum can be taken first, leaving g a quarter to do."""
        if self.design.pooling != "max":
            return self.forward(images)[2]
        x = images
        for s in self.K:
            x = self._activated(self.pool.value(convolve(self.K[s], x)) + self.b[s])
        return self.head.output(x.reshape(-1, images.shape[-1]))[0]

    def gradient(self, images: Array, labels: Array) -> tuple[Array, Array]:
        """The gradient of the mean cost, laid out like θ, and the scores found on the way."""
        a, x, scores = self.forward(images)
        last, n = x[len(a)], len(labels)
        delta = score_gradient(scores, labels).astype(images.dtype)
        parts = [self.head.gradient_from({1: last.reshape(-1, n)}, {2: delta[None]})[0]]
        of_x = (self.head.W[2][0].T @ delta / n).reshape(last.shape)
        for s in reversed(self.K):
            delta = self.pool.gradient(a[s], of_x)
            delta *= self.g.slope(a[s])
            of_K, of_b = kernel_gradient(delta, x[s - 1], self.design.w), delta.sum(axis=(1, 2, 3))
            parts = [of_K.ravel(), of_b, *parts]
            if s > 1:
                of_x = input_gradient(self.K[s], delta)
        return np.concatenate(parts), scores
