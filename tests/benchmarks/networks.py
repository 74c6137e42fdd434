"""Network training against scikit-learn's MLPRegressor: python -m tests.benchmarks.networks

Every figure is the CPU time of a whole call, setting up and summarising included. The contenders
take turns, and each keeps its median round. `--shapes` instead compares the two engines on networks
from tiny to wide.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import sys
import warnings
from functools import partial
from time import process_time

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

import sgdviz
from sgdviz.maths.network import Architecture, Network, glorot
from sgdviz.problems import compiled
from sgdviz.problems.training import Examples, Recipe, Trainer

ROUNDS = 3
CONTENDERS = [  # name, engine, runs, steps, the ratio aimed at
    ("One network, NumPy", "numpy", 1, 50_000, 6),
    ("64 networks, NumPy", "numpy", 64, 50_000, 200),
    ("One network, compiled", "compiled", 1, 10_000_000, 1000),
]
SHAPES = [  # layers, batch
    ((2, 2, 3, 1), 10),
    ((2, 2, 3, 1), None),
    ((2, 16, 16, 1), 32),
    ((2, 64, 64, 1), 1),
    ((2, 64, 64, 1), 256),
    ((2, 256, 256, 1), None),
]


def rate(work):
    """Updates a second. `work` returns how many it made."""
    began = process_time()
    return work() / (process_time() - began)


def baseline():
    x = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    model = MLPRegressor(
        hidden_layer_sizes=(2, 3),
        activation="tanh",
        solver="sgd",
        batch_size=1,
        momentum=0,
        alpha=0,
        learning_rate_init=0.05,
        max_iter=25,
        n_iter_no_change=25,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(x, 1.0 * (x[:, 1] > 1.5 * x[:, 0] ** 2 - 0.5)).t_


def ours(compute, runs, steps):
    settings = {"hidden": [2, 3], "optimizer": "sgd", "batch_size": 1, "step_size": 0.05}
    result = sgdviz.run("minerals", steps=steps, runs=runs, compute=compute, **settings)
    assert (result.step, result.summary["parameters"]) == (steps, 19)
    return runs * steps


def against_the_baseline():
    contenders = [c for c in CONTENDERS if c[1] == "numpy" or compiled.installed()]
    for _, compute, runs, *_ in contenders:
        ours(compute, runs, 1)  # imports, and loads the kernel
    works = [baseline, *(partial(ours, *contender[1:4]) for contender in contenders)]
    theirs, *rates = np.median([[rate(work) for work in works] for _ in range(ROUNDS)], axis=0)
    print(f"{'MLPRegressor, batch 1':24}{theirs:12,.0f} updates/s")
    for (name, *_, target), measured in zip(contenders, rates, strict=True):
        print(f"{name:24}{measured:12,.0f} updates/s {measured / theirs:9,.1f}×  (aim {target:,}×)")


def engine_rate(sizes, batch, compute):
    rng = np.random.default_rng(0)
    architecture = Architecture(sizes, ("tanh",) * (len(sizes) - 2) + ("sigmoid",))
    examples = Examples(rng.normal(size=(2, 1000)), rng.random((1, 1000)))
    trainer = Trainer(Network(architecture, glorot(architecture, rng)[None]), 0, (0,), compute)
    train = partial(trainer.train, examples, Recipe("sgd", 0.01, batch), 0)
    train(1)
    steps = int(np.clip(2e8 / architecture.parameters / (batch or 1000), 3, 1000))
    return max(rate(partial(train, steps)) for _ in range(ROUNDS))


def between_the_engines():
    for sizes, batch in SHAPES:
        slow, fast = (engine_rate(sizes, batch, compute) for compute in ("numpy", "compiled"))
        name = f"{'-'.join(map(str, sizes))}, batch {batch or 'all 1,000'}"
        print(f"{name:30} NumPy {slow:8,.0f}/s  compiled {fast:9,.0f}/s {fast / slow:6.1f}×")


if __name__ == "__main__":
    between_the_engines() if "--shapes" in sys.argv else against_the_baseline()
