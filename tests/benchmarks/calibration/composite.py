"""The composite tab: the speed of the plug-in's runaway, and where the tracked method rests."""

import numpy as np

from sgdviz import api, catalog
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.composite.report.verdict import judge_rest, judge_runaway, runaway_speeds
from sgdviz.topics.composite.theory import SHORTEST_AVERAGE, TRACKED
from tests.benchmarks.calibration import Trial, deal, log_uniform

COUNT = 300
RUNS = 1000


def start(rng, **settings):
    settings |= {"runs": RUNS, "sweep": False, "seed": int(rng.integers(10**6))}
    return settings, catalog.start(api.compose("composite", settings))


def runaway_trials(rng):
    far = rng.uniform(-100, 100, 2).tolist()
    settings, run = start(rng, averaging=1, step_size=log_uniform(rng, 1e-6, 10), start=far)
    run.run_to(SHORTEST_AVERAGE)
    theory = run.experiment.theory
    speeds = runaway_speeds(theory, SHORTEST_AVERAGE, run.experiment.runs.theta[:, TRACKED])
    speed = float(np.linalg.norm(theory.runaway_velocity()))
    for part in deal(rng, RUNS):
        measured = Estimate.of(speeds[part])

        def verdict(factor, measured=measured):
            return judge_runaway(theory, measured, factor * speed)

        yield Trial(
            "Runaway speed", True, settings, measured.runs, measured.stderr / speed, verdict
        )


def rest_trials(rng):
    """Only small steps are drawn, since the theory claims nothing for others."""
    problem = str(rng.choice(["portfolio", "rms", "ratio"]))
    settings, run = start(
        rng,
        problem=problem,
        start=rng.uniform(0.3, 2, 2 if problem == "portfolio" else 1).tolist(),
        averaging=log_uniform(rng, 0.05, 0.6),
        step_size=log_uniform(rng, 0.003, 0.01),
        lagged=bool(rng.integers(2)),
    )
    theory = run.experiment.theory
    run.run_to(theory.settled[TRACKED] + SHORTEST_AVERAGE)
    averages = run.experiment.totals[:, TRACKED] / SHORTEST_AVERAGE
    rest = theory.rests[TRACKED].theta
    for part in deal(rng, RUNS):
        theta = averages[:, part]
        error = np.linalg.norm([Estimate.of(row).stderr for row in theta]) / np.linalg.norm(rest)

        def verdict(factor, theta=theta):
            return judge_rest(theory, theta, factor * rest)

        yield Trial("Resting point", False, settings, theta.shape[1], error, verdict)


def trials(rng):
    yield from rest_trials(rng) if rng.random() < 0.15 else runaway_trials(rng)
