"""How well the scores rank the held-out samples, and which predictors that rests on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.engine.streams import generator
from sgdviz.maths.arrays import Array
from sgdviz.maths.validation import Ranking
from sgdviz.topics.minerals.ground import TEST
from sgdviz.topics.minerals.replay import SettingsLog, replay
from sgdviz.topics.minerals.training import Training

_SHUFFLES = 3
_RECORDS = 100  # of the random split, over a run


@dataclass(frozen=True)
class Rankings:
    """Of the watched held-out samples."""

    network: Ranking
    neighbours: Ranking  # by the share that is rich among the nearest training samples
    random_split: Ranking | None  # by the same network, trained and tested on a random split
    importance: dict[str, float]


def _rank(training: Training, run: int, inputs: Array, rich: Array) -> Ranking:
    coding = training.coding
    return Ranking.of(rich, coding.prediction(coding.read_inputs(training.one(run), inputs))[0])


def held_out_ranking(training: Training, run: int, whole: bool = False) -> Ranking:
    samples = training.samples
    which = (samples.members if whole else samples.watched)[TEST]
    return _rank(training, run, samples.inputs(training.coding, which), samples.rich[which])


def neighbour_ranking(training: Training) -> Ranking:
    samples = training.samples
    return Ranking.of(
        samples.rich[samples.watched[TEST]], samples.neighbour_scores(training.coding)
    )


def importance(training: Training, run: int) -> dict[str, float]:
    """For each predictor, the fall in the ROC area when its held-out values are shuffled."""
    names = training.s.predictor_names()
    if not names:
        return {}
    inputs = training.watched[TEST].x
    rich = training.samples.rich[training.samples.watched[TEST]]
    rng = generator(training.s.seed, "shuffle")
    orders = [rng.permutation(len(rich)) for _ in range(_SHUFFLES)]
    area = _rank(training, run, inputs, rich).area
    falls = {}
    for row, name in enumerate(names):
        shuffled = inputs.copy()
        areas = []
        for order in orders:
            shuffled[row] = inputs[row, order]
            areas.append(_rank(training, run, shuffled, rich).area)
        falls[name] = area - float(np.mean(areas))
    return falls


def random_split_rankings(
    log: SettingsLog, restart: int, end: int
) -> Iterator[dict[int, Ranking] | None]:
    """A study: the same run on a random split, ranked at evenly spaced steps."""
    stops = np.linspace(0, end, _RECORDS + 1).round().astype(int).tolist()
    rankings = {}
    for training, at_a_stop in replay(log, restart, stops, split="random"):
        if at_a_stop:
            rankings[training.step] = held_out_ranking(training, 0)
        yield None
    yield rankings


def ranking_table(ranking: Ranking) -> Table:
    poor, rich = ranking.roc()
    return {
        "cutoff": ranking.cutoffs,
        "share_of_poor": poor,
        "share_of_rich": rich,
        "share_of_sites": ranking.success_rate()[0],
    }
