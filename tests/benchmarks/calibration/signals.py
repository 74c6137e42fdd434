"""The Signals tab: the independence theory, on independent vectors and on a delay line."""

from dataclasses import replace

from sgdviz import api, catalog
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.signals.report.identifying import verdict
from tests.benchmarks.calibration import Trial, deal, log_uniform

COUNT = 100
RUNS = 1000


def trials(rng):
    settings = {
        "rule": str(rng.choice(["lms", "nlms"])),
        "independent": bool(rng.integers(2)),
        "taps": round(log_uniform(rng, 1, 16)),
        "correlation": rng.uniform(-0.7, 0.7),
        "noise_std": log_uniform(rng, 1e-4, 100),
        "runs": RUNS,
        "seed": int(rng.integers(10**6)),
    }
    limit = catalog.start(api.compose("signals", settings)).experiment.theory.limit
    settings["step_size"] = limit * log_uniform(rng, 0.03, 0.7)
    run = catalog.start(api.compose("signals", settings), checkpoints=False)
    run.run_to(None)
    theory, whole = run.experiment.theory, run.experiment.measurement()
    means = run.experiment.average.means()
    if means is None:
        return
    is_exact = settings["independent"]
    law = "Floor on independent vectors" if is_exact else "Floor on a delay line"
    for part in deal(rng, RUNS):
        measured = replace(whole, steady=Estimate.of(means[part]))

        def judged(factor, measured=measured):
            return verdict(theory, measured, factor)

        steady = measured.steady
        yield Trial(law, is_exact, settings, steady.runs, steady.stderr / theory.floor, judged)
