"""One restart's scores on each part of the points."""

from dataclasses import dataclass

import numpy as np

from sgdviz.maths.losses import LOSSES
from sgdviz.maths.scores import Confusion, root_mean_square
from sgdviz.topics.minerals.ground import TEST, TRAIN
from sgdviz.topics.minerals.samples import objective
from sgdviz.topics.minerals.training import Training

_FLAT = 0.1  # of the targets' range
_SMALL_WEIGHT = 0.2


@dataclass(frozen=True)
class Score:
    confusion: Confusion
    rmse: float  # of the grade, in its own units or as log₁₀; NaN when classifying
    baseline_rmse: float  # of always answering with the mean training grade
    gain: float  # the fall in squared error from that baseline, in standard errors
    partial: bool  # whether only a sample of the part was scored
    of_sites: Confusion | None = None  # if sites repeat: one sample from each, picked at random

    @property
    def independent(self) -> Confusion:
        """The counts that a verdict may rest on."""
        return self.of_sites or self.confusion


def scores(training: Training, run: int, whole: bool = False) -> tuple[Score, Score]:
    """On the training and the held-out points: on all of them, or on those watched."""
    samples = training.samples
    coding = training.coding
    network = training.one(run)

    def score(part: int) -> Score:
        which = (samples.members if whole else samples.watched)[part]
        z = coding.read_inputs(network, samples.inputs(coding, which))
        rich = samples.rich[which]
        called_rich = coding.margin(z)[0] > 0
        once = samples.first_at_site[which]
        confusion = Confusion.of(rich, called_rich)
        of_sites = None if once.all() else Confusion.of(rich[once], called_rich[once])
        partial = len(which) < len(samples.members[part])
        if coding.output != "grade":
            return Score(confusion, np.nan, np.nan, np.nan, partial, of_sites)
        unit = coding.of_grades.unit.item()  # keeps the squares of tiny grades from vanishing
        grades = coding.transformed(samples.grades[which])
        trained_on = coding.transformed(samples.grades[samples.members[TRAIN]])
        ours = (coding.of_grades.undo(z[:, 0])[0] - grades) / unit
        plain = ((trained_on.mean() if len(trained_on) else np.nan) - grades) / unit
        fall = (plain**2 - ours**2)[once]
        spread = float(fall.std(ddof=1)) if len(fall) > 1 else 0.0
        gain = float(fall.mean()) * len(fall) ** 0.5 / spread if spread else 0.0
        rmse = unit * root_mean_square(ours)
        return Score(confusion, rmse, unit * root_mean_square(plain), gain, partial, of_sites)

    return score(TRAIN), score(TEST)


def wrong_label_pull(training: Training, run: int) -> float | None:
    """The mean size of the output's δ at the points that were labelled wrongly."""
    samples = training.samples
    network = training.one(run)
    wrong = samples.examples(training.coding, samples.wrong, balanced=False)
    loss = LOSSES[training.s.loss]
    delta = loss.delta(network.output(wrong.x), wrong.y, network.sigma[network.L])
    return float(np.abs(delta).mean()) if delta.size else None


def flattened_by_penalty(training: Training, run: int) -> bool:
    """Whether the output is nearly the same everywhere, and a penalty is what keeps it so.

    It is the penalty if doubling the first layer's weights would add more to the penalty than it
    would change the cost, either way.
    """
    s = training.s
    if not (s.l1 or s.l2):
        return False
    network = training.one(run)
    of = objective(training.watched[TRAIN], s)
    if np.ptp(network.output(of.x), axis=-1).max() > _FLAT * np.ptp(of.y):
        return False
    if min(np.abs(W).max() for W in network.W.values()) > _SMALL_WEIGHT:
        return False  # large weights and dead or saturated units make a network flat too
    cost = of.cost(network)[0]
    W = network.W[2]
    rise = s.l1 * np.abs(W).sum() + 1.5 * s.l2 * (W * W).sum()
    W *= 2
    return bool(abs(of.cost(network)[0] - cost) <= rise + 1e-12 * cost)
