"""Both laws of the roots tab. One verdict judges both, so each row counts the whole verdict, with
only its own law made wrong. "Right size, not yet Gaussian" accepts both variances, and so agrees.
"""

from dataclasses import replace

import numpy as np

from sgdviz.maths.noise import LAWS
from sgdviz.topics.roots.experiment import Roots
from sgdviz.topics.roots.report.comparison import compare
from sgdviz.topics.roots.report.verdict import SHORTEST_AVERAGE, judge_both, why_not_judged
from sgdviz.topics.roots.settings import RootsSettings
from tests.benchmarks.calibration import Trial, log_uniform

COUNT = 220
SEEDS = 10  # for each setting
LONGEST = 1500  # steps

LINEAR = (
    "x^2 - θ",
    "abs(x) - θ",
    "exp(x / 2) - θ",
    "(x > 1.5) - θ",
    "x1 x2 - 3θ",
    "1e-10 * (x - θ)",
    "1e20 x - θ",
    "x1 - θ1 + θ2; x1 + x2 / 5 - θ2",
    "x - θ1; x^2 - θ2 - θ1",
)
NONLINEAR = ("tanh(x - θ)", "(x - θ) * where(x > θ, 0.8, 0.2)")


def draw_problem(rng):
    kinds = ["mean", "spiral", "linear", "quantile", "logistic", "nonlinear"]
    kind = str(rng.choice(kinds, p=[0.3, 0.2, 0.35, 0.05, 0.05, 0.05]))
    settings = {"problem": kind, "law": str(rng.choice(list(LAWS))), "gain": "newton"}
    if kind in ("linear", "nonlinear"):
        formula = str(rng.choice(LINEAR if kind == "linear" else NONLINEAR))
        settings |= {"problem": "custom", "formula": formula}
        if "exp" in formula and settings["law"] in ("student", "skewed"):
            settings["law"] = "gaussian"  # or H would have no variance, and so no law
    if kind == "mean":
        settings |= {"data_mean": rng.uniform(-50, 50), "data_std": log_uniform(rng, 1e-3, 1e3)}
        settings["gain"] = log_uniform(rng, 0.01, 100)
    if kind == "spiral" and rng.random() < 0.7:
        settings["gain"] = (np.eye(2) + rng.uniform(-0.12, 0.12, (2, 2))).tolist()
    if kind == "quantile":
        settings["level"] = rng.uniform(0.2, 0.8)
    return settings


def settled(settings):
    experiment = Roots(RootsSettings().changed(settings))
    experiment.advance(0)
    return experiment


def trials(rng):
    settings = draw_problem(rng)
    with np.errstate(all="ignore"):
        theory = settled(settings | {"runs": 1, "samples": 1}).outlook
    limit = theory.limit or 1.0
    exact = theory.batch_kind == "exact"
    settings |= {
        "step_size": limit * (log_uniform(rng, 0.02, 0.9) if exact else rng.uniform(0.01, 0.025)),
        "batch_step": limit * rng.uniform(0.1, 0.5 if exact else 0.15),
        "samples": round(log_uniform(rng, 1, 100) if exact else log_uniform(rng, 100, 300)),
        "plots": str(rng.choice(["errors", "errors", "cost"])),
    }
    for _ in range(SEEDS if exact else 2):
        settings |= {"runs": round(log_uniform(rng, 20, 2000)), "seed": int(rng.integers(2**31))}
        with np.errstate(all="ignore"):
            experiment = settled(settings)
            # Anywhere from the first verdict to several times later.
            first = (experiment.online.settled or 0) + SHORTEST_AVERAGE
            experiment.advance(min(round(first * log_uniform(rng, 1, 3)), LONGEST))
            while not experiment.batch.finished and experiment.step < LONGEST:
                experiment.advance(10)
        yield from trials_of(experiment, exact, dict(settings))


def trials_of(experiment, exact, settings):
    s, batch, online = experiment.settings, experiment.batch, experiment.online
    withheld = why_not_judged(s, experiment.step, batch, online)
    for index, law in enumerate(("Batch variance", "Online variance")):
        if withheld:
            yield Trial(law, exact, settings, s.runs, None, lambda factor: withheld)
            continue
        both = compare(s, batch, online)

        def verdict(factor, index=index, both=both):
            changed = list(both)
            changed[index] = replace(both[index], law=factor * both[index].law)
            return judge_both(*changed)

        error = both[index].measured().stderr / both[index].predicted()
        yield Trial(law, exact, settings, s.runs, error, verdict)
