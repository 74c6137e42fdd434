"""One image on its way through the network, and how one of its maps was made."""

from dataclasses import dataclass, field

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.convnet import ConvNet, decisions, probabilities
from sgdviz.maths.convolution import convolve, receptive_field
from sgdviz.topics.cnn.images import TASKS

Span = tuple[int, int]  # the first and the last of some rows or columns, from 0


@dataclass(frozen=True)
class ForwardPass:
    """The lists have an entry for each stage."""

    image: Array  # (rows, columns, colours)
    label: int | None  # a drawing has none
    maps: list[Array]  # (channels, rows, columns)
    pooled: list[Array]
    outputs: Array
    answer: int
    sums: list[Array] = field(default_factory=list)  # z, before the activation

    @property
    def confidence(self) -> float:
        """The probability that the network gives to its answer."""
        return probability_of(self.answer, self.outputs)

    @property
    def label_names(self) -> tuple[str, ...]:
        return next(task.labels for task in TASKS.values() if task.outputs == len(self.outputs))


@dataclass(frozen=True)
class MapParts:
    """The terms of one map's sum z: one for each channel that its stage reads."""

    filtered: Array  # (channels, rows, columns)
    bias: float


def probability_of(label: int, outputs: Array) -> float:
    """A single output is the probability of label 1."""
    if len(outputs) == 1:
        return float(outputs[0] if label else 1 - outputs[0])
    return float(outputs[label])


def follow_image(network: ConvNet, image: Array, label: int | None) -> ForwardPass:
    """`image` is (colours, rows, columns, 1)."""
    a, x, scores = network.forward(image)
    return ForwardPass(
        image=image[..., 0].transpose(1, 2, 0).copy(),
        label=label,
        maps=[a[s][..., 0] for s in a],
        pooled=[x[s][..., 0] for s in a],
        outputs=probabilities(scores)[:, 0],
        answer=int(decisions(scores)[0]),
        sums=[(convolve(network.K[s], x[s - 1]) + network.b[s])[..., 0] for s in a],
    )


def inputs_of(passed: ForwardPass, s: int) -> Array:
    """The channels (channels, rows, columns) that stage s reads. Stages count from 1."""
    return passed.image.transpose(2, 0, 1) if s == 1 else passed.pooled[s - 2]


def map_parts(network: ConvNet, passed: ForwardPass, s: int, number: int) -> MapParts:
    kernels = network.K[s][number - 1]
    filtered = [
        convolve(K[None, None], channel[None, ..., None])[0, ..., 0]
        for K, channel in zip(kernels, inputs_of(passed, s), strict=True)
    ]
    return MapParts(np.array(filtered), network.b[s][number - 1].item())


def field_on_input(index: int, s: int, w: int, side: int, pooled: bool = False) -> Span:
    """The rows of the input that reach one row of stage s's maps. It holds for columns too."""
    first, last = (2 * index, 2 * index + 1) if pooled else (index, index)
    first, last = receptive_field(first, last, s, w)
    return max(first, 0), min(last, side - 1)
