"""The floors measured at other sizes of the training set."""

from collections.abc import Generator, Iterator
from functools import lru_cache

import numpy as np

from sgdviz.engine.averaging import SteadyAverage
from sgdviz.engine.history import Table
from sgdviz.maths.finite import batch_constant, batch_floor, lms_step, recycled_floor
from sgdviz.maths.linear import Model
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.finite.sets import TrainingSets, draw_sets
from sgdviz.topics.finite.theory import SPARE_SAMPLES

LARGEST, SIZES = 1000, 8
MOST_SETS, MOST_NUMBERS, MOST_STEPS = 400, 600_000, 8000
_MOST_SMALL_SETS = 20_000  # freak sets carry the mean at small n, and it takes many to meet them
WARM_UP, AVERAGE = 4, 2  # in time constants of the flattest direction

Point = tuple[int, float, float]  # n, the mean excess, and its standard error or NaN
Points = tuple[Point, ...]


def _sizes(model: Model) -> list[int]:
    least = len(model.eigenvalues) + SPARE_SAMPLES
    return np.geomspace(least, LARGEST, SIZES).round().astype(int).tolist()


def _small_sizes(model: Model) -> list[int]:
    """From the smallest n whose mean excess is finite, up to where error bars begin to hold."""
    return [len(model.eigenvalues) + spare for spare in (2, 3, 5)]


def _sets(
    model: Model, n: int, seed: int, draw: int, most: int = MOST_SETS
) -> Generator[None, None, TrainingSets]:
    weights = len(model.eigenvalues)
    count = int(np.clip(MOST_NUMBERS // (weights * max(n, 5 * weights)), 20, most))
    for sets in draw_sets(model, n, count, np.zeros(weights), seed, draw, n):  # noqa: B007
        yield None
    assert sets is not None
    return sets


def _point(n: int, estimate: Estimate) -> Point:
    return n, estimate.mean, estimate.stderr or 0.0


def batch_sweep(model: Model, seed: int, draw: int) -> Iterator[Points | None]:
    points: Points = ()
    for n in _sizes(model):
        sets = yield from _sets(model, n, seed, draw)
        points += (_point(n, Estimate.of(model.lam @ sets.costs.minimiser**2)),)
        yield points
    for n in reversed(_small_sizes(model)):
        sets = yield from _sets(model, n, seed, draw, _MOST_SMALL_SETS)
        mean = float((model.lam @ sets.costs.minimiser**2).mean())
        points = ((n, mean, np.nan), *points)
        yield points


def time_constant(model: Model, eta: float) -> float:
    """The steps in which SGD's spread in the flattest direction forgets all but 1/e of its past."""
    return 1 / (4 * eta * min(model.eigenvalues))


def affordable(model: Model, eta: float) -> bool:
    return (WARM_UP + AVERAGE) * time_constant(model, eta) <= MOST_STEPS


def recycled_sweep(model: Model, eta: float, seed: int, draw: int) -> Iterator[Points | None]:
    """SGD on the sets of `batch_sweep`. It starts at θ̂, so only its spread has to settle."""
    lam = model.lam
    unit = max(round(time_constant(model, eta)), 25)
    points: Points = ()
    for n in _sizes(model):
        sets = yield from _sets(model, n, seed, draw)
        picks = sets.picks(seed)
        u = sets.costs.minimiser
        average = SteadyAverage(WARM_UP * unit, len(sets.w))
        for t in range((WARM_UP + AVERAGE) * unit):
            u = lms_step(u, *sets.take(picks.at(t)), eta)
            if average.wants(t):
                average.add(t, lam @ (u * u))
            if t % 64 == 0:
                yield None
        estimate = average.estimate()
        assert estimate is not None
        points += (_point(n, estimate),)
        yield points


def as_table(points: Points | None) -> Table:
    columns = np.reshape(points or (), (-1, 3)).T
    return dict(zip(("samples", "excess", "stderr"), columns, strict=True))


@lru_cache(maxsize=8)
def laws(model: Model, eta: float | None, largest: int) -> Table:
    """The predictions against n. With no η, the step is taken to decay to nothing."""
    first = len(model.eigenvalues) + 2
    sizes = np.unique(np.geomspace(first, largest, 60).round().astype(int))
    recycled = [recycled_floor(model, n, eta).value if eta else None for n in sizes]
    return {
        "samples": sizes,
        "c_over_n": batch_constant(model) / sizes,
        "batch_theory": np.array([batch_floor(model, n).value for n in sizes], float),
        "recycled_theory": np.array(recycled, float),
    }
