"""Studies that construct networks of many widths: their errors, and how many units a tube needs."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.engine.report import number
from sgdviz.maths.fitting import best_sawtooth, errors, pieces, predicted_mse
from sgdviz.maths.targets import Target
from sgdviz.topics.approx.constructions import construct
from sgdviz.topics.approx.settings import MOST_UNITS
from sgdviz.topics.approx.theory import widest_gap

WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100)
CURVES = (("step", "even"), ("step", "optimal"), ("relu", "even"), ("relu", "optimal"))
PATIENCE = 4  # failures in a row that end the walk down to fewer optimal knots

_uncached_errors = errors.__wrapped__  # a study would push the network shown out of the cache


def sweep(target: Target) -> Iterator[Table | None]:
    """The MSE of steps and ReLUs, with even and optimal knots, at each of `WIDTHS`."""
    table = {"units": np.array(WIDTHS, float)}
    for kind, method in CURVES:
        table[f"{kind}_{method}"] = np.full(len(WIDTHS), np.nan)
        laws = [predicted_mse(target, kind, method == "even", units) for units in WIDTHS]
        table[f"{kind}_{method}_theory"] = np.array(laws, float)
    table["indicators"] = np.full(len(WIDTHS), np.nan)
    for method in ("even", "optimal"):
        for row, units in enumerate(WIDTHS):
            steps = yield from construct(target, "step", 1.0, method, units)
            relus = yield from construct(target, "relu", 1.0, method, units)
            table[f"step_{method}"][row] = _uncached_errors(target, steps).mse
            table[f"relu_{method}"][row] = _uncached_errors(target, relus).mse
            if method == "even":
                teeth = best_sawtooth(target, relus.knots)
                table["indicators"][row] = _uncached_errors(target, teeth).mse
            yield {name: column.copy() for name, column in table.items()}


def slopes(target: Target, table: Table) -> dict[str, float | None]:
    """Of ln MSE against ln pieces, from 32 units up. An exact fit has none."""
    wide = table["units"] >= 32
    found: dict[str, float | None] = {}
    for kind, method in CURVES:
        mse = table[f"{kind}_{method}"][wide]
        P = table["units"][wide] + pieces(kind, 0)
        measurable = (mse > target.negligible).all()
        found[f"{kind}_{method}"] = np.polyfit(np.log(P), np.log(mse), 1)[0] if measurable else None
    return found


@dataclass(frozen=True)
class Need:
    """How many units keep a construction inside the tube, or why none were found."""

    units: int | None
    impossible: bool = False
    reason: str = ""


def units_needed(
    target: Target, activation: str, sharpness: float, method: str, tolerance: float
) -> Iterator[Need | None]:
    """Even knots are tried at every width. Optimal ones are dearer, and are found by bisection."""
    gap = widest_gap(target, activation)
    if gap is not None and gap.height > 2 * tolerance * (1 + 1e-6):
        yield Need(None, True, gap.in_words())
        return
    worst = _worst_errors(target, activation, sharpness, method)

    def fits(units: int) -> Generator[None, None, bool]:
        if units not in worst:
            network = yield from construct(target, activation, sharpness, method, units)
            worst[units] = _uncached_errors(target, network).worst
        return worst[units] <= tolerance

    widths = range(1, MOST_UNITS + 1) if method == "even" else (*WIDTHS, 140, MOST_UNITS)
    too_few = 0
    for enough in widths:
        if (yield from fits(enough)):
            break
        too_few = enough
    if too_few == MOST_UNITS:
        hint = " Sharper sigmoids may do better." if activation == "sigmoid" else ""
        yield Need(None, False, f"{MOST_UNITS} units still miss by {number(worst[enough])}.{hint}")
        return
    while enough - too_few > 1:
        middle = (enough + too_few) // 2
        if (yield from fits(middle)):
            enough = middle
        else:
            too_few = middle
    # The worst error does not fall with every unit added, so a few fewer may still do.
    fewer = enough - 1
    while fewer >= max(enough - PATIENCE, 1):
        if (yield from fits(fewer)):
            enough = fewer
        fewer -= 1
    yield Need(enough)


@lru_cache(maxsize=16)
def _worst_errors(*construction: object) -> dict[int, float]:
    """Kept, so that moving the tolerance repeats no work."""
    return {}
