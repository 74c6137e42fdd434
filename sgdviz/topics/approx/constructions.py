"""Networks whose weights are worked out from the target, with even or optimal knots."""

from collections.abc import Generator
from functools import lru_cache

import numpy as np

from sgdviz.engine.study import Study, study
from sgdviz.maths.arrays import Array
from sgdviz.maths.fitting import best_levels
from sgdviz.maths.knots import Search, crowded_knots, even_knots, optimal_knots
from sgdviz.maths.shallow import Shallow, to_network
from sgdviz.maths.targets import Target

Numbers = tuple[float, ...]


def family(activation: str) -> str:
    """Sigmoids borrow the knots of steps."""
    return "relu" if activation == "relu" else "step"


@lru_cache(maxsize=16)
def _found(target: Target) -> dict[tuple[str, int], Array]:
    """The optimal knots found so far for this target, by kind of unit and width."""
    return {}


def _search(target: Target, kind: str, units: int) -> Search:
    found = _found(target)
    if (kind, units) not in found:
        best = np.empty(0)
        for knots in optimal_knots(target, kind, units):
            if knots is not None:
                best = knots
            yield None
        found[kind, units] = best
    yield found[kind, units]


def search(target: Target, activation: str, units: int) -> Study[Array]:
    return study(_search, target, family(activation), units)


def optimal_so_far(target: Target, activation: str, units: int) -> Array:
    """The optimal knots, or the many-unit rule's while the search goes on."""
    knots = search(target, activation, units).latest
    return _crowded(target, family(activation), units) if knots is None else knots


_crowded = lru_cache(maxsize=4)(crowded_knots)


@lru_cache(maxsize=16)
def build(
    target: Target,
    activation: str,
    sharpness: float,
    knots: Numbers,
    levels: Numbers = (),
    gains: Numbers = (),
) -> Shallow:
    """The network with these knots. Levels left out are the best, and gains left out are 1."""
    d = np.array(knots)
    b = np.array(levels) if levels else best_levels(target, activation, d)
    A = np.array(gains) if gains else np.ones(len(d))
    if activation == "sigmoid":
        A = sharpness * A
    return to_network(activation, d, b, A, target.high)


def construct(
    target: Target, activation: str, sharpness: float, method: str, units: int
) -> Generator[None, None, Shallow]:
    """`build` as part of a study: it pauses often, and leaves the cache to the network shown."""
    knots = even_knots(target, activation, units)
    yield None
    if method == "optimal":
        for better in _search(target, family(activation), units):
            if better is not None:
                knots = better
            yield None
    return build.__wrapped__(target, activation, sharpness, tuple(knots))
