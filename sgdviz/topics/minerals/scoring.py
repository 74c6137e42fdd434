"""One restart's scores on each part of the points."""

from dataclasses import dataclass

import numpy as np

from sgdviz.maths.scores import Confusion, root_mean_square
from sgdviz.topics.minerals.ground import TEST, TRAIN
from sgdviz.topics.minerals.training import Training


@dataclass(frozen=True)
class Score:
    confusion: Confusion
    rmse: float  # of the grade, in its own units; NaN when classifying
    baseline_rmse: float  # of always answering with the mean training grade
    gain: float  # the fall in squared error from that baseline, in standard errors
    partial: bool  # whether only a sample of the part was scored


def scores(training: Training, run: int, whole: bool = False) -> tuple[Score, Score]:
    """On the training and the held-out points: on all of them, or on those watched."""
    samples = training.samples
    coding = training.coding
    network = training.one(run)

    def score(part: int) -> Score:
        which = (samples.members if whole else samples.watched)[part]
        z = coding.read(network, samples.places[:, which])
        confusion = Confusion.of(samples.rich[which], coding.margin(z)[0] > 0)
        partial = len(which) < len(samples.members[part])
        if coding.output != "grade":
            return Score(confusion, np.nan, np.nan, np.nan, partial)
        ours = coding.prediction(z)[0] - samples.grades[which]
        plain = samples.mean_grade - samples.grades[which]
        fall = plain**2 - ours**2
        spread = float(fall.std(ddof=1)) if len(fall) > 1 else 0.0
        gain = float(fall.mean()) * len(fall) ** 0.5 / spread if spread else 0.0
        return Score(confusion, root_mean_square(ours), root_mean_square(plain), gain, partial)

    return score(TRAIN), score(TEST)
