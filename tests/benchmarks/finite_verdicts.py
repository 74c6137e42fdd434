"""How often the finite-data tab wrongly rejects its exact data floor.

python -m tests.benchmarks.finite_verdicts
"""

import numpy as np

from sgdviz.engine.report import judge
from sgdviz.maths.finite import batch_floor
from sgdviz.maths.linear import Model
from sgdviz.maths.noise import LAWS
from sgdviz.maths.statistics import Estimate

POOL, TRIALS = 200_000, 4000


def excesses(noise, n, rng):
    """The excess does not depend on R, so the inputs are white."""
    z, w = rng.standard_normal((POOL, n, 2)), 0.5 * LAWS[noise].draw(rng, (POOL, n, 1))
    return (np.linalg.solve(z.mT @ z, z.mT @ w) ** 2).sum(axis=(1, 2))


def main():
    rng = np.random.default_rng(0)
    print("noise       n   wrongly rejected with 100 runs, and with 1,000")
    for noise in ("gaussian", "outliers"):
        for n in (4, 6, 10, 20):
            pool, exact = excesses(noise, n, rng), batch_floor(Model((1.0, 1.0), noise), n).value
            rates = [
                np.mean(
                    [
                        judge(Estimate.of(rng.choice(pool, runs)), exact, "exact").mood == "no"
                        for _ in range(TRIALS)
                    ]
                )
                for runs in (100, 1000)
            ]
            print(f"{noise:9} {n:3}   {rates[0]:6.2%} {rates[1]:6.2%}")


if __name__ == "__main__":
    main()
