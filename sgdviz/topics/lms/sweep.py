"""The law itself: the floor against the step size, predicted and then measured point by point."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.arrays import Array
from sgdviz.maths.forecast import Moments, forecast
from sgdviz.maths.linear import Model, floor, small_step_floor
from sgdviz.maths.rules import Rule
from sgdviz.maths.stability import error_bar_limit, step_limit
from sgdviz.maths.tuning import best_step, largest_step
from sgdviz.problems.floors import measure_floor

POINTS, CURVE_POINTS = 10, 80
LONGEST_WAIT = 10_000  # a step size that settles more slowly than this is left unmeasured


@dataclass(frozen=True)
class Sweep:
    """`curve` has step_size, excess_theory and excess_small_step. `points` has step_size,
    excess_measured, excess_stderr (NaN where it cannot be trusted) and excess_theory."""

    curve: Table
    points: Table
    limit: float | None
    best_step: float | None  # with drift, the step with the lowest predicted floor
    best_floor: float | None
    tried: int = 0


def sweep(model: Model, rule: Rule, seed: int) -> Iterator[Sweep | None]:
    def floor_at(eta: float) -> float:
        return floor(model, rule, eta).value or np.inf

    limit, top, best = step_limit(model, rule), largest_step(model, rule), best_step(model, rule)
    bottom = min(top / 100, best / 8) if best else top / 100
    yield None
    # The curve needs most of its points where it turns upwards, just below the limit.
    steps = np.append(
        np.geomspace(bottom / 1.5, top / 2, CURVE_POINTS - 20, endpoint=False),
        top * (1 - np.geomspace(0.5, 0.002, 20)),
    )
    predicted = []
    for eta in steps:
        predicted.append((floor(model, rule, eta).value, small_step_floor(model, rule, eta).value))
        if not rule.linear:
            yield None
    theory, small = np.array(predicted, float).T
    curve = {"step_size": steps, "excess_theory": theory, "excess_small_step": small}
    rows = np.empty((0, 4))
    result = Sweep(curve, _table(rows), limit, best, best and floor_at(best))
    yield result

    weights = len(model.eigenvalues)
    runs = int(np.clip(4096 // (weights * model.batch), 24, 256))
    at_target = np.zeros((weights, runs))
    for index, eta in enumerate(np.geomspace(bottom, 0.8 * top, POINTS)[::-1].tolist()):
        ahead = forecast(model, rule, eta, Moments.at_point(at_target[:, 0]))
        wait = ahead.settling_time(0.005) if ahead else None
        yield None
        if wait is not None and wait <= LONGEST_WAIT:
            found = yield from measure_floor(
                model, rule, eta, at_target, wait, max(wait, 400), seed, f"sweep {index} "
            )
            if found:
                error = found.stderr if eta < error_bar_limit(model, rule) else None
                rows = np.vstack([np.array([eta, found.mean, error, floor_at(eta)], float), rows])
        yield replace(result, points=_table(rows), tried=index + 1)


def _table(rows: Array) -> Table:
    names = ("step_size", "excess_measured", "excess_stderr", "excess_theory")
    return dict(zip(names, rows.T, strict=True))
