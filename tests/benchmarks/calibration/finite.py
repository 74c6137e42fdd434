"""The finite-data tab: the data floor, fresh SGD's excess, and their sum for reused SGD."""

from sgdviz import api, catalog
from sgdviz.maths.noise import LAWS
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.finite.experiment import RECYCLED, STREAM
from sgdviz.topics.finite.report.verdict import give_verdict
from sgdviz.topics.finite.theory import SHORTEST_AVERAGE
from tests.benchmarks.calibration import Trial, deal, log_uniform

COUNT = 300
RUNS, LONGEST = 1500, 1500


def draw_settings(rng):
    weights = int(rng.choice([1, 2, 2, 3, 6]))
    size, noise_std = log_uniform(rng, 1e-3, 1e3), log_uniform(rng, 1e-6, 100)
    eigenvalues = [size * log_uniform(rng, 0.3, 1) for _ in range(weights)]
    return {
        "eigenvalues": eigenvalues,
        "start": (min(noise_std / size**0.5, 10) * rng.uniform(-3, 3, weights)).tolist(),
        "target": [0.0] * weights,
        "noise": str(rng.choice(list(LAWS))),
        "noise_std": noise_std,
        "samples": weights + round(log_uniform(rng, 5, 300)),
        "step_size": log_uniform(rng, 0.02, 0.2) / sum(eigenvalues),
        "decay": int(rng.choice([0, 0, 0, 300, 3000])),
        "runs": RUNS,
        "sweep": False,
        "seed": int(rng.integers(10**6)),
    }


def each_runs_excess(experiment, method, settled):
    if experiment.settings.decay or settled is None or experiment.step <= settled:
        return experiment.lam @ experiment.u[method] ** 2
    return experiment.totals[method] / (experiment.step - settled)


def trials(rng):
    """Each law at its first verdict, when its averages are shortest and most skewed."""
    settings = draw_settings(rng)
    run = catalog.start(api.compose("finite", settings))
    run.run_to(1)
    theory = run.experiment.theory
    for subject, law, settled in (
        ("batch", "Data floor", 0),
        ("stream", "Fresh SGD", theory.stream_settled),
        ("recycled", "Reused SGD", theory.settled),
    ):
        if subject == "recycled" and (settled or 0) > LONGEST:
            return  # too dear to wait for
        run.run_to(max(run.experiment.step, (settled or 0) + SHORTEST_AVERAGE))
        experiment = run.experiment
        predicted = experiment.summary()[f"{subject}_excess_theory"]
        if subject == "batch":
            values = experiment.lam @ experiment.drawing.finish().costs.minimiser ** 2
        else:
            method = STREAM if subject == "stream" else RECYCLED
            values = each_runs_excess(experiment, method, settled)
        for part in deal(rng, RUNS):
            measured = Estimate.of(values[part])

            def verdict(factor, subject=subject, measured=measured, predicted=predicted):
                wrong = predicted and factor * predicted
                return give_verdict(theory, subject, run.experiment.step, measured, wrong)

            error = measured.stderr / predicted if predicted else None
            yield Trial(law, subject != "recycled", settings, measured.runs, error, verdict)
