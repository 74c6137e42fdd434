"""The map as two hidden units see it: each place moves to the pair of their outputs there."""

from dataclasses import dataclass

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.network import Architecture, Network
from sgdviz.topics.minerals.coding import Coding
from sgdviz.topics.minerals.ground import grid_over, trace_zero

_GRID_LINES = 11  # each way
_POINTS_ON_A_LINE = 61
_SIDE = 61


def grid_lines(box: Array) -> Array:
    """A square grid over the map, as places (2, n) with NaN between its lines."""
    across, along = np.meshgrid(
        np.linspace(0, 1, _GRID_LINES),
        np.append(np.linspace(0, 1, _POINTS_ON_A_LINE), np.nan),
        indexing="ij",
    )
    shares = np.array([[across, along], [along, across]]).reshape(2, -1)
    return box[:, :1] + shares * np.diff(box)


@dataclass(frozen=True)
class HiddenPlane:
    architecture: Architecture
    rho: Array  # (1, parameters)
    coding: Coding
    layer: int  # counted from 1, the input
    units: tuple[int, int]  # counted from 0

    @property
    def network(self) -> Network:
        return Network(self.architecture, self.rho)

    @property
    def is_whole_layer(self) -> bool:
        """If so, the later layers see this plane and nothing else."""
        return self.architecture.sizes[self.layer - 1] == 2

    @property
    def activation(self) -> str:
        return self.architecture.activations[self.layer - 2]

    def moved(self, places: Array) -> Array:
        """Where places (2, n) on the map land in this plane."""
        return self.outputs(self.coding.inputs(places))

    def outputs(self, inputs: Array) -> Array:
        _, a = self.network.forward(inputs)
        return a[self.layer][0, list(self.units)]

    def later_layers(self, outputs: Array) -> Array:
        """The output layer's z, given the outputs (2, n) of a layer that has only these units."""
        network = self.network
        a = outputs[np.argsort(self.units)]
        for l in range(self.layer + 1, network.L + 1):
            z = network.W[l] @ a + network.b[l]
            a = network.sigma[l].value(z)
        return z

    def answers(self, box: Array) -> tuple[Array, list[Array]]:
        """The later layers' prediction on a grid over part of the plane, and their boundary."""
        z = self.later_layers(grid_over(box, _SIDE))
        prediction = self.coding.prediction(z).reshape(_SIDE, _SIDE)
        return prediction, trace_zero(self.coding.margin(z), box)
