"""A survey's predictors as the network's inputs: at the samples, and interpolated between them."""

import numpy as np

from sgdviz.engine.shared import Shared
from sgdviz.maths.arrays import Array
from sgdviz.maths.features import Logarithm, Scaling
from sgdviz.topics.minerals.ground import Ground

_NEIGHBOURS = 12


class PredictorField(Shared):
    """The logarithm and the scaling are fitted to the training samples alone."""

    def __init__(self, ground: Ground, train: Array, logarithm: bool, scaling: str) -> None:
        self._ground = ground
        self.logarithm = Logarithm(np.full((len(train), 1), np.nan))
        if logarithm:
            self.logarithm = Logarithm.fit(train)
        self.scaling = Scaling.fit(self.logarithm.apply(train), scaling)
        self._at_samples = self.inputs(ground.predictors)
        self._on_grids: dict[int, tuple[Array, Array]] = {}

    def inputs(self, predictors: Array) -> Array:
        return self.scaling.apply(self.logarithm.apply(predictors))

    def interpolate(self, places: Array) -> Array:
        """A weighted mean of the inputs at the nearest samples. The weights fade out smoothly."""
        known = self._on_grids.get(places.shape[1])
        if known and np.array_equal(known[0], places):
            return known[1]
        ground = self._ground
        ranks = range(1, min(_NEIGHBOURS + 1, len(ground.grades)) + 1)
        distances, nearest = ground.tree.query(ground.on_paper(places).T, ranks)
        weights = (1 - distances / (distances[:, -1:] + 1e-12)) ** 2 + 1e-12
        inputs = (self._at_samples[:, nearest] * weights).sum(axis=2) / weights.sum(axis=1)
        if places.size and np.array_equal(places[:, 0], ground.box[:, 0]):  # the whole map's grid
            self._on_grids[places.shape[1]] = places, inputs
        return inputs
