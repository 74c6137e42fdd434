"""Between the data's own units and the numbers that the network takes and gives."""

from dataclasses import dataclass
from math import log

import numpy as np

from sgdviz.engine.shared import Shared
from sgdviz.maths.activations import sigmoid
from sgdviz.maths.arrays import Array
from sgdviz.maths.features import Logarithm, Scaling, features
from sgdviz.maths.network import Network
from sgdviz.topics.minerals.predictor_field import PredictorField

_BLOCK = 8192  # places in one forward pass, which holds every unit's output at each


@dataclass(frozen=True, eq=False)
class Coding(Shared):
    """Fitted once, at the start, to the training points alone."""

    names: tuple[str, ...]  # of the inputs
    of_places: Scaling
    of_grades: Scaling
    output: str  # sigmoid, linear, pair or grade
    threshold: float
    field: PredictorField | None = None  # if the inputs are a survey's predictors
    grade_logarithm: Logarithm | None = None
    cutoff: float = 0.5  # the score above which ground is called rich

    @property
    def level(self) -> float:
        """The prediction on the decision boundary."""
        return self.threshold if self.output == "grade" else self.cutoff

    def inputs(self, places: Array) -> Array:
        if self.field:
            return self.field.interpolate(places)
        return features(self.names, self.of_places.apply(places))

    def transformed(self, grades: Array) -> Array:
        """Grades on the scale on which they are fitted and scored."""
        return self.grade_logarithm.apply(grades[None])[0] if self.grade_logarithm else grades

    def targets(self, grades: Array) -> Array:
        if self.output == "grade":
            return self.of_grades.apply(self.transformed(grades)[None])
        rich = 1.0 * (grades > self.threshold)
        rows = {"sigmoid": [rich], "linear": [2 * rich - 1], "pair": [rich, 1 - rich]}
        return np.array(rows[self.output])

    def margin(self, z: Array) -> Array:
        """Positive where the output layer's z says rich: (runs, points).

        Its zero contour is the decision boundary, and is smooth even where a sigmoid is sharp.
        """
        if self.output == "grade":
            return self.prediction(z) - self.threshold
        if self.output == "sigmoid":
            return z[:, 0] - log(self.cutoff / (1 - self.cutoff))
        if self.output == "linear":
            return z[:, 0] - (2 * self.cutoff - 1)
        return z[:, 0] - z[:, 1] if self.cutoff == 0.5 else self.prediction(z) - self.cutoff

    def prediction(self, z: Array) -> Array:
        """The grade, or else a score from 0 for poor to 1 for rich: (runs, points)."""
        if self.output == "grade":
            fitted = self.of_grades.undo(z[:, 0])
            return 10 ** np.clip(fitted, -300, 100) if self.grade_logarithm else fitted
        if self.output == "linear":
            return np.clip((1 + z[:, 0]) / 2, 0, 1)
        a = sigmoid(z)
        return (1 + a[:, 0] - a[:, 1]) / 2 if self.output == "pair" else a[:, 0]

    def read(self, network: Network, places: Array) -> Array:
        """The output layer's z at any number of places."""
        return self.read_inputs(network, self.inputs(places))

    def read_inputs(self, network: Network, x: Array) -> Array:
        starts = range(0, max(x.shape[1], 1), _BLOCK)
        blocks = [network.forward(x[:, at : at + _BLOCK])[0][network.L] for at in starts]
        return np.concatenate(blocks, axis=2)
