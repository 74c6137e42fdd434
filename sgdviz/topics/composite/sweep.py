"""The bias against γ, predicted and measured, with A and B from after and before their update."""

from collections.abc import Iterator

import numpy as np

from sgdviz.engine.history import Table
from sgdviz.maths.composite import PROBLEMS
from sgdviz.maths.composite_bias import relative, resting_point, settling_time
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.composite.ensemble import Ensemble

RUNS, AVERAGE = 40, 2000
STEP_SIZES = {"portfolio": 0.01, "rms": 0.004, "ratio": 0.004}
ORDERS = {"after": False, "before": True}

# The portfolio's bias has a pole at γ = 1, and takes ever longer to reach on the way there.
_MEASURED_AT = {"portfolio": (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)}
_USUALLY_AT = (0.05, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9)


def predict(name: str) -> Iterator[Table]:
    problem, gammas = PROBLEMS[name], np.array([0.01, *np.arange(1, 21) / 20])
    table = {"averaging": gammas} | {order: np.full(len(gammas), np.nan) for order in ORDERS}
    for i, gamma in enumerate(gammas.tolist()):
        for order, lagged in ORDERS.items():
            theta = resting_point(problem, gamma, lagged).theta
            table[order][i] = np.nan if theta is None else relative(problem, theta)
            yield {key: column.copy() for key, column in table.items()}


def blank(name: str) -> Table:
    gammas = np.array(_MEASURED_AT.get(name, _USUALLY_AT))
    columns = [f"{order}{suffix}" for order in ORDERS for suffix in ("", "_stderr")]
    return {"averaging": gammas} | {column: np.full(len(gammas), np.nan) for column in columns}


def measure(name: str, seed: int) -> Iterator[Table | None]:
    """Every variant starts at θ*, and is averaged once it has had time to leave."""
    problem, table, eta = PROBLEMS[name], blank(name), STEP_SIZES[name]
    cells = [(order, i) for order in ORDERS for i in range(len(table["averaging"]))]
    gamma = np.array([[table["averaging"][i]] for _, i in cells])
    lagged = np.array([[ORDERS[order]] for order, _ in cells])
    waits = np.zeros(len(cells), int)
    for k in range(len(cells)):
        variant = float(gamma[k, 0]), bool(lagged[k, 0])
        waits[k] = settling_time(problem, problem.optimum, eta, *variant) or 0
        yield None
    runs = Ensemble(name, problem.optimum.tolist(), len(cells), RUNS, seed, "sweep")
    totals, counts = np.zeros_like(runs.theta), np.zeros(len(cells))
    for t in range(waits.max() + AVERAGE):
        runs.theta, runs.tracked = runs.next(t, eta, gamma, lagged)
        if t % 20 == 0:
            totals += runs.theta * (t >= waits)[:, None]
            counts += t >= waits
            yield None
        if (waits.max() + AVERAGE - 1 - t) % 400 == 0:
            for k in np.flatnonzero(counts).tolist():
                order, i = cells[k]
                bias = Estimate.of(relative(problem, totals[:, k] / counts[k]))
                table[order][i], table[f"{order}_stderr"][i] = bias.mean, bias.stderr
            yield {key: column.copy() for key, column in table.items()}
