"""Which pixels drove an answer: erase a patch at a time, and see how far its odds fall."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.convnet import decisions, probabilities
from sgdviz.topics.cnn.forward_pass import probability_of
from sgdviz.topics.cnn.learner import Learner

ERASED_SHARE = 0.25  # of the image's ink


@dataclass(frozen=True)
class Evidence:
    weight: Array  # (rows, columns): the fall in log odds, averaged over the patches on a pixel
    erased: Array  # (rows, columns, colours): the image without its most telling pixels
    erased_answer: int  # what the network says of that
    erased_confidence: float  # the probability that it still gives to its first answer


def patch_side(side: int) -> int:
    return max(side // 8, 2)


def log_odds(scores: Array, label: int) -> Array:
    """ln(p / (1 − p)) for each image, where p is the probability given to that label."""
    if len(scores) == 1:
        return scores[0] if label else -scores[0]
    return scores[label] - np.logaddexp.reduce(np.delete(scores, label, axis=0))


def _weights(learner: Learner, image: Array, answer: int) -> Array:
    side = image.shape[1]
    size = patch_side(side)
    starts = range(0, side - size + 1, size // 2)
    covered = np.zeros((side, side, len(starts) ** 2), np.float32)
    for patch, (top, left) in enumerate(product(starts, starts)):
        covered[top : top + size, left : left + size, patch] = 1
    whole = log_odds(learner.scores(image), answer)
    falls = whole - log_odds(learner.scores(image * (1 - covered)), answer)
    falls[np.abs(falls) < 1e-4 * np.abs(whole)] = 0  # the rounding of single precision
    return covered @ falls / covered.sum(axis=-1)


def find_evidence(learner: Learner, image: Array, answer: int) -> Evidence:
    """`image` is (colours, rows, columns, 1)."""
    weight = _weights(learner, image, answer)
    strongest_first = np.argsort(-weight, axis=None, kind="stable")
    ink = image.sum(axis=0).ravel()[strongest_first]
    kept = np.ones(weight.size, np.float32)
    kept[strongest_first[ink.cumsum() <= ERASED_SHARE * ink.sum()]] = 0
    erased = image * kept.reshape(*weight.shape, 1)
    scores = learner.scores(erased)
    return Evidence(
        weight=weight,
        erased=erased[..., 0].transpose(1, 2, 0),
        erased_answer=int(decisions(scores)[0]),
        erased_confidence=probability_of(answer, probabilities(scores)[:, 0]),
    )
