"""The bias against γ, predicted and measured, with A and B from after and before their update."""

from collections.abc import Iterator

import numpy as np

from sgdviz.engine.averaging import SteadyAverage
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
    problem = PROBLEMS[name]
    gammas = np.array([0.01, *np.arange(1, 21) / 20])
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
    problem = PROBLEMS[name]
    table = blank(name)
    eta = STEP_SIZES[name]
    cells = [(order, i) for order in ORDERS for i in range(len(table["averaging"]))]
    gamma = np.array([[table["averaging"][i]] for _, i in cells])
    lagged = np.array([[ORDERS[order]] for order, _ in cells])
    waits = np.zeros(len(cells), int)
    for k in range(len(cells)):
        variant = float(gamma[k, 0]), bool(lagged[k, 0])
        waits[k] = settling_time(problem, problem.optimum, eta, *variant) or 0
        yield None
    runs = Ensemble(name, problem.optimum.tolist(), len(cells), RUNS, seed, "sweep")
    averages = [SteadyAverage(int(wait), (len(problem.optimum), RUNS)) for wait in waits]
    steps = waits.max() + AVERAGE
    for t in range(steps):
        runs.theta, runs.tracked = runs.next(t, eta, gamma, lagged)
        if t % 20 == 0:  # neighbouring steps say almost the same
            for k, average in enumerate(averages):
                average.add(t, runs.theta[:, k])
            yield None
        steps_left = steps - 1 - t
        if steps_left % 400 == 0:
            for (order, i), average in zip(cells, averages, strict=True):
                if (theta := average.means()) is not None:
                    bias = Estimate.of(relative(problem, theta))
                    table[order][i] = bias.mean
                    table[f"{order}_stderr"][i] = bias.stderr
            yield {key: column.copy() for key, column in table.items()}
