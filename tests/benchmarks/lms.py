"""LMS updates a second, beside padasip: `python -m tests.benchmarks.lms`."""

from time import perf_counter

import numpy as np
import padasip

import sgdviz

RUNS, STEPS, SAMPLES = 1000, 10_000, 100_000


def seconds(work):
    began = perf_counter()
    work()
    return perf_counter() - began


def main():
    rng = np.random.default_rng(0)
    z = rng.standard_normal((SAMPLES, 2))
    y = z @ [1, -0.5] + 0.5 * rng.standard_normal(SAMPLES)
    sgdviz.run("lms", steps=10)
    ours, theirs = [], []
    for _ in range(5):
        theirs.append(SAMPLES / seconds(lambda: padasip.filters.FilterLMS(2, mu=0.04).run(y, z)))
        ours.append(RUNS * STEPS / seconds(lambda: sgdviz.run("lms", STEPS, runs=RUNS)))
    ratio = np.median(np.divide(ours, theirs))
    print(f"sgdviz {np.median(ours):,.0f}/s, padasip {np.median(theirs):,.0f}/s: {ratio:.0f}x")

    def cost(steps, runs):
        return min(seconds(lambda: sgdviz.run("lms", steps, runs=runs)) for _ in range(3))

    base = cost(4000, 1000)
    print(f"10x the steps: {cost(40_000, 1000) / base:.1f}x the time")
    print(f"10x the runs: {cost(4000, 10_000) / base:.1f}x the time")


if __name__ == "__main__":
    main()
