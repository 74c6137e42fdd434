"""The mineral map's noise floor, on one neuron or a small network with noisy labels."""

from copy import copy
from functools import partial

from sgdviz import api, catalog
from sgdviz.topics.minerals.report import floor_verdict
from tests.benchmarks.calibration import Trial, log_uniform

COUNT = 60


def scaled_verdict(meter, factor):
    scaled = copy(meter)
    scaled.theory = factor * meter.theory
    return floor_verdict(scaled, None)


def trials(rng):
    settings = {
        "data": str(rng.choice(["bay", "clusters"])),
        "hidden": [[], [2], [2, 3]][rng.integers(3)],
        "loss": str(rng.choice(["squared", "cross_entropy"])),
        "noise": rng.uniform(0.2, 0.6),
        "samples": round(log_uniform(rng, 80, 300)),
        "step_size": log_uniform(rng, 0.05, 0.5),
        "batch_size": round(log_uniform(rng, 2, 32)),
        "runs": round(log_uniform(rng, 20, 64)),
        "seed": int(rng.integers(2**31)),
        "measure_floor": True,
    }
    run = catalog.start(api.compose("minerals", settings), False)
    run.run_to(5000)
    meter = run.experiment.training.meter
    error = meter.measured.stderr / meter.theory
    verdict = partial(scaled_verdict, meter)
    yield Trial("A network's noise floor", False, settings, settings["runs"], error, verdict)
