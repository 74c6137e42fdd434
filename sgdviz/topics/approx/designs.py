"""Constructed networks: one for the settings, and whole families of them as studies."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.engine.report import number
from sgdviz.engine.study import Study, study
from sgdviz.maths.arrays import Array
from sgdviz.maths.fitting import best_levels, best_sawtooth, errors, pieces, predicted_mse
from sgdviz.maths.knots import Search, crowded_knots, even_knots, optimal_knots
from sgdviz.maths.shallow import Shallow, to_network
from sgdviz.maths.targets import Points, Target
from sgdviz.topics.approx.settings import MOST_UNITS

Numbers = tuple[float, ...]

WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100)
CURVES = tuple((kind, method) for kind in ("step", "relu") for method in ("even", "optimal"))
PATIENCE = 4  # failures in a row that end the walk down to fewer optimal knots


def family(activation: str) -> str:
    """Sigmoids borrow the knots of steps."""
    return "relu" if activation == "relu" else "step"


@lru_cache(maxsize=16)
def _found(target: Target) -> dict[tuple[str, int], Array]:
    return {}


def _search(target: Target, kind: str, units: int) -> Search:
    found = _found(target)
    if (kind, units) not in found:
        best = np.empty(0)
        for knots in optimal_knots(target, kind, units):
            best = best if knots is None else knots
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
    A = np.array(gains or [1.0] * len(d)) * (sharpness if activation == "sigmoid" else 1)
    return to_network(activation, d, b, A, target.high)


def _construct(
    target: Target, activation: str, sharpness: float, method: str, units: int
) -> Generator[None, None, Shallow]:
    knots = even_knots(target, activation, units)
    for better in _search(target, family(activation), units) if method == "optimal" else [None]:
        knots = knots if better is None else better
        yield None
    return build.__wrapped__(target, activation, sharpness, tuple(knots))


def sweep(target: Target) -> Iterator[Table | None]:
    """The MSE of steps and ReLUs, with even and optimal knots, at each of `WIDTHS`."""
    table = {"units": np.array(WIDTHS, float)}
    for kind, method in CURVES:
        table[f"{kind}_{method}"] = np.full(len(WIDTHS), np.nan)
        laws = [predicted_mse(target, kind, method == "even", units) for units in WIDTHS]
        table[f"{kind}_{method}_theory"] = np.array(laws, float)
    table["indicators"] = np.full(len(WIDTHS), np.nan)
    for method, (at, units) in product(("even", "optimal"), enumerate(WIDTHS)):
        for kind in ("step", "relu"):
            network = yield from _construct(target, kind, 1.0, method, units)
            table[f"{kind}_{method}"][at] = errors.__wrapped__(target, network).mse
        if method == "even":
            teeth = best_sawtooth(target, network.knots)
            table["indicators"][at] = errors.__wrapped__(target, teeth).mse
        yield {name: column.copy() for name, column in table.items()}


def slopes(target: Target, table: Table) -> dict[str, float | None]:
    """Of ln MSE against ln pieces, from 32 units up. An exact fit has none."""
    wide, found = table["units"] >= 32, dict[str, float | None]()
    for kind, method in CURVES:
        mse, P = table[f"{kind}_{method}"][wide], table["units"][wide] + pieces(kind, 0)
        measurable = (mse > target.negligible).all()
        found[f"{kind}_{method}"] = np.polyfit(np.log(P), np.log(mse), 1)[0] if measurable else None
    return found


@dataclass(frozen=True)
class Need:
    """How many units keep a construction inside the tube, or why none were found."""

    units: int | None
    impossible: bool = False
    reason: str = ""


def _obstacle(target: Target, activation: str, tolerance: float) -> str:
    """Why no network of any width can stay within the tolerance, if that is so."""
    if isinstance(target, Points):
        gaps, places, what = target.spread, target.places, "The points differ by"
    else:
        gaps, places, what = target.features.heights, target.features.jumps, "w jumps by"
        gaps = gaps[:0] if activation == "step" else gaps
    if not (gaps > 2 * tolerance * (1 + 1e-6)).any():
        return ""
    gap, place = gaps.max(), places[gaps.argmax()]
    who = "Any function" if isinstance(target, Points) else "A continuous network"
    fact = f"{what} {number(gap)} at x = {place:.6g}."
    return f"{fact} {who} misses one side by {number(gap / 2)} or more."


def units_needed(
    target: Target, activation: str, sharpness: float, method: str, tolerance: float
) -> Iterator[Need | None]:
    """Even knots are tried at every width. Optimal ones are dearer, and are found by bisection."""
    if reason := _obstacle(target, activation, tolerance):
        yield Need(None, True, reason)
        return
    worst = _worst_errors(target, activation, sharpness, method)

    def fits(units: int) -> Generator[None, None, bool]:
        if units not in worst:
            network = yield from _construct(target, activation, sharpness, method, units)
            worst[units] = errors.__wrapped__(target, network).worst
        return worst[units] <= tolerance

    too_few = 0
    for enough in range(1, MOST_UNITS + 1) if method == "even" else (*WIDTHS, 140, MOST_UNITS):
        if (yield from fits(enough)):
            break
        too_few = enough
    else:
        hint = " Sharper sigmoids may do better." if activation == "sigmoid" else ""
        yield Need(None, False, f"{MOST_UNITS} units still miss by {number(worst[enough])}.{hint}")
        return
    while enough - too_few > 1:
        middle = (enough + too_few) // 2
        too_few, enough = (too_few, middle) if (yield from fits(middle)) else (middle, enough)
    # The worst error does not fall with every unit added, so a few fewer may still do.
    fewer = enough - 1
    while fewer >= max(enough - PATIENCE, 1):
        enough = fewer if (yield from fits(fewer)) else enough
        fewer -= 1
    yield Need(enough)


@lru_cache(maxsize=16)
def _worst_errors(*construction: object) -> dict[int, float]:
    """Kept, so that moving the tolerance repeats no work."""
    return {}
