"""How often the finite-data and LMS tabs wrongly reject an exact floor.

python -m tests.benchmarks.finite_verdicts
"""

import numpy as np

from sgdviz import api, catalog
from sgdviz.engine.report import judge
from sgdviz.maths.finite import batch_floor, batch_spread
from sgdviz.maths.linear import Model
from sgdviz.maths.noise import LAWS
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.lms.outlook import SHORTEST_AVERAGE

POOL, TRIALS, RUNS = 400_000, 10_000, (20, 100, 1000)


def excesses(noise, n, rng):
    """Of the best fit. They do not depend on R, so the inputs are white."""
    z, w = rng.standard_normal((POOL, n, 2)), 0.5 * LAWS[noise].draw(rng, (POOL, n, 1))
    return (np.linalg.solve(z.mT @ z, z.mT @ w) ** 2).sum(axis=(1, 2))


def first_averages(noise):
    """Each LMS run's own average at the first verdict, when it is shortest and most skewed."""
    active = catalog.start(api.compose("lms", {"runs": 10_000, "noise": noise}))
    active.run_to(active.experiment.outlook.settled + SHORTEST_AVERAGE)
    return active.experiment.lam @ active.experiment.totals / SHORTEST_AVERAGE


def rates(pool, exact, spread, rng):
    for runs in RUNS:
        plain = [Estimate.of(rng.choice(pool, runs)) for _ in range(TRIALS)]
        for estimates in (plain, [one.supposing(exact, spread) for one in plain]):
            yield np.mean([judge(one, exact, "exact").mood == "no" for one in estimates])


def main():
    rng = np.random.default_rng(0)
    print(f"Wrongly rejected with {RUNS} runs: by the runs' own error, and by the verdict's")
    for noise in ("gaussian", "outliers"):
        model, averages = Model((1.0, 1.0), noise), first_averages(noise)
        cases = {"LMS": (averages, averages.mean(), 0)}  # that pool is too small to be exact
        for n in (10, 20):
            exact = batch_floor(model, n).value
            cases[f"n = {n}"] = excesses(noise, n, rng), exact, batch_spread(model, n)
        for name, case in cases.items():
            print(f"{noise:9} {name:7}", *(f"{rate:7.2%}" for rate in rates(*case, rng)))


if __name__ == "__main__":
    main()
