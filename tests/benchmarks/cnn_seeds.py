"""Held-out accuracy of the convolution tab over many seeds, and the processor time of a run."""

import sys
from time import process_time

import numpy as np

import sgdviz

CASES = {
    "digits": {},
    "mnist": {"data": "mnist"},
    "shapes": {"data": "shapes"},
    "scrambled shapes": {"data": "shapes", "scramble": True},
}


def main(seeds: int, names: list[str]) -> None:
    for name in names or CASES:
        settings = CASES[name]
        began = process_time()
        results = [sgdviz.run("cnn", seed=seed, **settings) for seed in range(seeds)]
        print(f"{name}: {results[0].step} steps, {(process_time() - began) / seeds:.1f} s a run")
        histories = [result.tables["history"] for result in results]
        for step in sorted({200, 300, results[0].step}):
            for column in ("test_accuracy", "rival_test_accuracy"):
                values = [history[column][history["step"] == step][0] for history in histories]
                low, median, high = 100 * np.quantile(values, [0, 0.5, 1])
                print(f"  step {step}, {column}: median {median:.1f} %, {low:.1f} to {high:.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10, sys.argv[2:])
