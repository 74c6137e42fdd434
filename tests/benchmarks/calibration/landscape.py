"""The landscape tab: the density of one weight. A wrong law has too much or too little on the left.

Two wells are drawn at scales from 10⁻³ to 10³, with every noise law and schedule, at any step up
to 300, and in domains that some runs leave.
"""

from dataclasses import replace

import numpy as np

from sgdviz import api, catalog
from sgdviz.maths.noise import LAWS
from sgdviz.topics.landscape.report.verdict import judge_density
from tests.benchmarks.calibration import Trial, deal, log_uniform

COUNT = 100
RUNS = 4000


def tilted(density, factor):
    """The mass below the median is multiplied by `factor`, and the rest makes up for it."""
    masses = density.masses
    is_left = masses.cumsum() <= masses.sum() / 2
    left, right = masses[is_left].sum(), masses[~is_left].sum()
    factor = min(factor, (left + right) / left)
    scales = np.where(is_left, factor, 1 + (1 - factor) * left / right)
    return replace(density, masses=masses * scales)


def trials(rng):
    unit = float(f"{log_uniform(rng, 1e-3, 1e3):.3g}")
    u = f"(θ/{unit})"
    tilt, noise, bend = rng.uniform([-0.2, 0.7, -0.3], [0.2, 3, 0.3]).round(3)
    sample = rng.choice(["x", "x", "tanh(x)", "(x^2 - 1)/2"])
    settings = {
        "cost": f"({u}^2 - 1)^2/4 + {tilt}{u} + {sample} * ({noise}{u} + {bend}{u}^2)",
        "domain": (unit * rng.uniform([-3, 1.5], [-1.5, 3])).tolist(),
        "start": [unit * rng.uniform(-1.4, 1.4)],
        "step_size": max(unit**2 * log_uniform(rng, 0.005, 0.25), 1e-9),
        "law": str(rng.choice(list(LAWS))),
        "schedule": str(rng.choice(["constant", "inverse", "cosine", "steps"])),
        "duration": 400,
        "batch_size": int(rng.choice([1, 1, 1, 4])),
        "runs": RUNS,
        "seed": int(rng.integers(10**6)),
    }
    if settings["step_size"] > 1e3:
        return
    run = catalog.start(api.compose("landscape", settings))
    settings["steps"] = round(log_uniform(rng, 3, 300))
    run.run_to(settings["steps"])
    now = run.experiment.moment()
    half = now.density.masses.sum() / 2
    if half < 0.1:
        return
    for part in deal(rng, RUNS):
        theta, inside = now.theta[0, part], now.inside[part]

        def verdict(factor, theta=theta, inside=inside):
            density = now.density if factor == 1 else tilted(now.density, factor)
            return judge_density(density, now.terrain, theta, inside)

        error = np.sqrt((1 - half) / (half * len(theta)))
        yield Trial("Density", now.density.is_exact, settings, len(theta), error, verdict)
