"""The LMS tab's exact floors: every linear rule and noise law, at many scales and lengths."""

import numpy as np

from sgdviz.engine.report import judge
from sgdviz.maths.noise import LAWS
from sgdviz.maths.stability import error_bar_limit, step_limit
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.lms.experiment import Lms
from sgdviz.topics.lms.report import SHORTEST_AVERAGE
from sgdviz.topics.lms.settings import LmsSettings
from tests.benchmarks.calibration import Trial, deal, log_uniform

COUNT, RUNS, LONGEST_WAIT = 500, 1200, 1000
LAW_NAMES = {"lms": "LMS floor", "nlms": "NLMS floor", "momentum": "momentum floor"}


def draw_problem(rng):
    """The settings that the race shares, but for the size of the noise."""
    weights = int(rng.choice([1, 1, 2, 2, 3, 5, 8]))
    scale = log_uniform(rng, 0.01, 100)
    return {
        "eigenvalues": [scale * log_uniform(rng, 0.2, 1) for _ in range(weights)],
        "target": [0.0] * weights,
        "rotation": rng.uniform(-90, 90),
        "noise": rng.choice(list(LAWS)),
        "batch_size": int(rng.choice([1, 1, 1, 2, 4])),
        "beta": rng.uniform(0.2, 0.97),
        "seed": int(rng.integers(2**31)),
    }


def draw_experiment(rng):
    """Its step reaches a little past where error bars fail. Slow transients are drawn again."""
    while True:
        values = draw_problem(rng)
        lam = np.array(values["eigenvalues"])
        sd = log_uniform(rng, 1e-100, 1e-3) if rng.random() < 0.1 else log_uniform(rng, 0.01, 30)
        start = sd * rng.normal(size=len(lam)) / np.sqrt(lam)
        values |= {"rule": rng.choice(list(LAW_NAMES)), "noise_std": sd, "start": start}
        settings = LmsSettings().changed(values | {"runs": RUNS})
        model, rule = settings.model(), settings.update_rule()
        top = min(error_bar_limit(model, rule), step_limit(model, rule))
        values["step_size"] = top * log_uniform(rng, 0.02, 1.05)
        if rng.random() < 0.2:
            values["drift"] = min(sd**2 / lam.sum() * log_uniform(rng, 1e-4, 1e-1), 1)
        if rng.random() < 0.1:
            values |= {"outlier_step": 20, "outlier_size": 20 * sd}
        experiment = Lms(settings.changed(values))
        if (experiment.outlook.settled or 0) <= LONGEST_WAIT:
            return values, experiment


def trials(rng):
    values, experiment = draw_experiment(rng)
    experiment.advance(values.get("outlier_step", 0))
    theory = experiment.outlook
    window = round(log_uniform(rng, SHORTEST_AVERAGE, 600))
    if theory.settled is not None:
        experiment.advance(theory.settled + window - experiment.step)
    law = LAW_NAMES[values["rule"]]
    objection = theory.objection(experiment.step, "best")
    averages = experiment.lam @ experiment.totals / window
    for part in deal(rng, RUNS):
        found = Estimate.of(averages[part])
        if objection:
            yield Trial(law, True, values, found.runs, None, lambda factor: objection)
            continue
        mean, spread, kind = theory.expectation(experiment.step, "best")

        def verdict(factor, found=found, mean=mean, spread=spread, kind=kind):
            return judge(found.supposing(factor * mean, factor * spread), factor * mean, kind)

        assert verdict(1) == theory.verdict(experiment.step, found, "best")
        yield Trial(law, True, values, found.runs, found.stderr / mean, verdict)
