"""How often the mineral map's presets succeed: python -m tests.benchmarks.minerals [SEEDS]"""

import sys
from time import process_time

import numpy as np

import sgdviz
from sgdviz.topics.minerals.topic import FEEDFORWARDNET, HIGHAM, ISLAND, SPIRAL

CASES = [  # name, settings, steps, the score, and the least that counts as a success
    ("Bay, the default", {}, 3000, "test_accuracy", 0.9),
    ("Bay, feedforwardnet", FEEDFORWARDNET, 100, "test_accuracy", 0.9),
    ("Bay, feedforwardnet, no stop", FEEDFORWARDNET | {"patience": 0}, 100, "test_accuracy", 0.9),
    ("Island, 2-2-1", ISLAND | {"hidden": [2]}, 5000, "test_accuracy", 0.88),
    ("Island, 2-3-1", ISLAND | {"hidden": [3]}, 5000, "test_accuracy", 0.88),
    ("Spiral", SPIRAL, 3000, "test_accuracy", 0.95),
    ("Higham", HIGHAM, 10**6, "train_accuracy", 0.99),
]


def main(seeds):
    sgdviz.run("minerals", 1)  # loads the compiled engine, if there is one
    for name, settings, steps, score, least in CASES:
        began = process_time()
        runs = [sgdviz.run("minerals", steps, seed=k, **settings).summary for k in range(seeds)]
        passed = sum(run[score] > least for run in runs)
        print(
            f"{name:30} {steps:9,} steps: {score} > {least} on {passed} of {seeds} seeds, "
            f"median training cost {np.median([run['train_cost'] for run in runs]):.2g}, "
            f"{(process_time() - began) / seeds:.2f} s each",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 32)
