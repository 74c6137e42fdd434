"""The LMS tab's verdict at extreme scales."""

import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.maths.statistics import Estimate
from tests.explanations import check_explanations

AT_TARGET = {"start": [1, -0.5], "runs": 100, "step_size": 0.05}


@pytest.mark.parametrize("rule", ["lms", "nlms", "huber"])
def test_tiny_noise_only_rescales_the_result(rule):
    usual, tiny = (
        sgdviz.run("lms", 700, rule=rule, noise_std=sd, **AT_TARGET) for sd in (1, 1e-90)
    )
    for name in ("excess_measured", "excess_stderr", "excess_theory"):
        assert tiny.summary[name] * 1e180 == pytest.approx(usual.summary[name], rel=1e-3)
    assert tiny.verdict == usual.verdict


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({"rule": "custom", "psi": "1e-12*e"}, "Too slow to settle"),
        ({"rule": "nlms", "eigenvalues": [1e4, 1e-4], "step_size": 1e-7}, "Too slow to settle"),
        ({"noise_std": 1e-200}, "Too small to compute"),
        ({"rule": "custom", "noise_std": 1e-90}, "No verdict: the transient is unknown"),
        ({"rule": "sign", "noise_std": 1e-3}, "Settling"),
        ({"rule": "sign", "step_size": 1e4, "eigenvalues": [1e4, 1e4]}, "Settling"),
    ],
)
def test_the_reason_for_no_verdict_is_the_true_one(settings, verdict):
    run = catalog.start(api.compose("lms", {"runs": 30} | settings))
    run.run_to(40)
    assert run.frame().report.verdict.text == verdict
    check_explanations(run)


@pytest.mark.parametrize(
    "settings",
    [
        {"step_size": 0.02},
        {"step_size": 0.02, "noise": "outliers"},
        {"step_size": 0.1, "rule": "nlms", "eigenvalues": [30], "start": [1]},
        {"step_size": 0.004, "rule": "momentum", "batch_size": 2, "noise": "laplace"},
    ],
)
def test_the_predicted_spread_of_the_runs_is_near_the_measured_one(settings):
    run = catalog.start(api.compose("lms", {"runs": 2000, "start": [1, -0.5]} | settings))
    experiment = run.experiment
    run.run_to(experiment.outlook.settled + 100)
    measured = Estimate.of(experiment.lam @ experiment.totals / 100)
    _, spread = experiment.outlook.expected_average(run.step)
    assert spread / (measured.stderr * 2000**0.5) == pytest.approx(1, abs=0.25)  # an approximation
