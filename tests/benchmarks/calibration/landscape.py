"""The landscape tab: the density of one weight, and the scatter round a minimum.

For the density, two wells are drawn at scales from 10⁻³ to 10³, with every noise law and schedule,
at any step up to 300, and in domains that some runs leave. A wrong law has too much or too little
on the left.

For the scatter, a turned bowl is drawn at scales from 10⁻³ to 10², with curvatures up to 3 times
apart, for SGD, momentum and Nesterov, with every noise law and schedule, or with averaging. The
step times the greater curvature is 0.03 to 0.15, so the law is within 10 % and a rejection is
false. The verdict is taken between the step at which the runs settle and four times that step.
"""

from dataclasses import replace

import numpy as np

from sgdviz import api, catalog
from sgdviz.maths.noise import LAWS
from sgdviz.topics.landscape.report.verdict import give_verdict, judge_density, scatter_ratio
from tests.benchmarks.calibration import Trial, deal, log_uniform

COUNT = 100
RUNS, RUNS_IN_A_BOWL = 4000, 2000
LONGEST = 2000  # steps


def tilted(density, factor):
    """The mass below the median is multiplied by `factor`, and the rest makes up for it."""
    masses = density.masses
    is_left = masses.cumsum() <= masses.sum() / 2
    left, right = masses[is_left].sum(), masses[~is_left].sum()
    factor = min(factor, (left + right) / left)
    scales = np.where(is_left, factor, 1 + (1 - factor) * left / right)
    return replace(density, masses=masses * scales)


def density_trials(rng):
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


def bowl_settings(rng):
    unit = float(f"{log_uniform(rng, 1e-3, 1e2):.3g}")
    steep, turn, noise = rng.uniform([1, -0.5, 0.2], [3, 0.5, 3]).round(3)
    u, v = f"((θ1 + {turn}θ2)/{unit})", f"((θ2 - {turn}θ1)/{unit})"
    optimizer = str(rng.choice(["sgd", "sgd", "momentum", "nesterov"]))
    beta = 0.0 if optimizer == "sgd" else round(rng.uniform(0.3, 0.9), 2)
    pull = log_uniform(rng, 0.03, 0.15) / steep  # the share of the error that a step removes
    schedule = str(rng.choice(["constant", "constant", "inverse", "cosine", "steps"]))
    return {
        "cost": f"({u}^2 + {steep}{v}^2)/2 + x1 {u} + {noise} x2 {v}",
        "domain": [-30 * unit, 30 * unit],
        "start": (unit * rng.uniform(-1, 1, 2)).tolist(),
        "optimizer": optimizer,
        "beta": beta,
        "step_size": max(pull * (1 - beta) * unit**2 / (1 + turn**2), 1e-9),
        "schedule": schedule,
        "decay": log_uniform(rng, 2, 10) / pull,
        "duration": round(log_uniform(rng, 10, 40) / pull),
        "average": bool(schedule == "constant" and rng.random() < 0.5),
        "law": str(rng.choice(list(LAWS))),
        "batch_size": int(rng.choice([1, 1, 1, 4])),
        "runs": RUNS_IN_A_BOWL,
        "seed": int(rng.integers(10**6)),
    }


def scatter_trials(rng):
    settings = bowl_settings(rng)
    if settings["step_size"] > 1e3:
        return
    run = catalog.start(api.compose("landscape", settings), checkpoints=False)
    while not run.experiment.moment().basins[0].has_settled and run.step < LONGEST:
        run.run_to(run.step + 1 + run.step // 10)
    settings["steps"] = min(round(run.step * log_uniform(rng, 1, 4)), max(run.step, LONGEST))
    run.run_to(settings["steps"])
    now = run.experiment.moment()
    (whole,) = now.basins
    for part in deal(rng, whole.points.shape[1]):
        basin = replace(whole, points=whole.points[:, part])

        def verdict(factor, basin=basin):
            if factor != 1:
                wrong = replace(basin.scatter, covariance=factor * basin.scatter.covariance)
                basin = replace(basin, scatter=wrong)
            return give_verdict(run.settings, replace(now, basins=(basin,)))

        ratio = scatter_ratio(basin)
        law = "Scatter of averages" if settings["average"] else "Scatter"
        yield Trial(law, False, settings, basin.points.shape[1], ratio and ratio.stderr, verdict)


def trials(rng):
    yield from density_trials(rng)
    yield from scatter_trials(rng.spawn(1)[0])
