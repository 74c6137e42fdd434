"""The roots tab far from the presets: true laws pass, and each reason is the true one."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sgdviz
from sgdviz import catalog
from sgdviz.topics.roots.report.comparison import compare
from sgdviz.topics.roots.report.verdict import judge_both
from tests.explanations import check_explanations

QUICK = {"runs": 100, "samples": 20, "step_size": 0.3, "batch_step": 0.5}


def finished(steps=150, **settings):
    run = catalog.start(catalog.entry("roots").scene().with_settings(settings), False)
    run.run_to(steps)
    return run


def typed(formula, steps=150, **settings):
    return sgdviz.run("roots", steps, problem="custom", formula=formula, **(QUICK | settings))


def test_a_true_law_stands_when_few_runs_miss_its_rare_large_errors():
    assert (
        sgdviz.run("roots", problem="mean", runs=20, seed=81).summary["verdict"] == "Both laws hold"
    )
    # Without the noise's kurtosis in the error bar, 7 in 100 of these are rejected.
    settings = QUICK | {"problem": "mean", "law": "outliers", "samples": 2, "step_size": 0.9}
    moods = [
        finished(110, **settings, seed=seed).experiment.report().verdict.mood for seed in range(40)
    ]
    assert "no" not in moods
    assert "waiting" not in moods


@pytest.mark.parametrize("factor", [0.7, 1.4])
def test_a_wrong_law_is_caught(factor):
    experiment = finished(problem="spiral", law="laplace", samples=5, step_size=0.15).experiment
    experiment.advance(600)
    batch, online = compare(experiment.settings, experiment.batch, experiment.online)
    assert judge_both(batch, online).mood == "yes"
    assert judge_both(replace(batch, law=factor * batch.law), online).text == "The batch law fails"
    assert (
        judge_both(batch, replace(online, law=factor * online.law)).text == "The online law fails"
    )


def test_an_infinite_fourth_moment_leaves_a_law_but_no_verdict():
    result = typed("x^2 - theta", law="student")
    assert_allclose(result.summary["noise_cov"], 9 - 1, rtol=1e-4)
    assert "fourth moment of H is infinite" in result.verdict


def test_a_lognormal_has_a_variance_that_the_runs_cannot_measure():
    result = typed("exp(x) - theta", data_std=3)
    assert_allclose(result.summary["noise_cov"], np.exp(18) - np.exp(9), rtol=1e-4)
    assert "S is finite" in result.verdict


@pytest.mark.parametrize("factor", ["1e-10", "1e-60", "1e30"])
def test_newtons_gain_undoes_any_factor_of_h(factor):
    plain = typed("tanh(x - theta)", gain="newton")
    scaled = typed(f"{factor} * tanh(x - theta)", gain="newton")
    assert scaled.verdict == plain.verdict
    assert_allclose(scaled.summary["batch_cov_measured"], plain.summary["batch_cov_measured"], 1e-5)


@pytest.mark.parametrize(
    ("formula", "settings", "words"),
    [
        ("1e-10 * (x - θ)", {"gain": "newton"}, "Both laws hold"),
        ("1e15 x - θ", {}, "exact theory"),
        ("1e-17 x - θ", {"start": 0}, "Both laws hold"),
        ("1e-12 (x1 - θ1); x2 - θ2", {"gain": "newton"}, "Both laws hold"),
        ("1e-10 * (x - θ)", {}, "ε is too small"),
        ("1e-13 x + 1 - θ", {}, "too small to measure"),
        ("1e-200 (x - θ)", {}, "Rescale the formula"),
        ("exp(-θ) x^2", {}, "no root"),
        ("x + 1 - exp(θ)", {"samples": 1, "step_size": 0.1, "steps": 250}, "found no root"),
    ],
)
def test_the_reason_is_the_true_one(formula, settings, words):
    assert words in typed(formula, **settings).verdict


@pytest.mark.parametrize(
    ("batch_step", "words"), [(0.25, "η is too small"), (2, "Batch: "), (20, "η is too big")]
)
def test_the_advice_on_the_batch_step_is_what_cures_it(batch_step, words):
    settings = {"data_std": 10, "samples": 10, "step_size": 1, "batch_step": batch_step}
    assert words in typed("tanh(x - theta)", 1000, **settings).verdict


def test_runs_at_another_root_are_counted_and_in_view():
    settings = QUICK | {"problem": "custom", "formula": "θ - θ^3 + 1.5x", "step_size": 0.1}
    run = finished(400, **settings | {"batch_step": 0.1})
    frame = run.frame()
    picture = frame.picture
    assert_allclose([picture.stable_roots, picture.unstable_roots], [[[-1]], [[0]]], atol=1e-6)
    assert picture.centre - picture.radius < -1.5
    batch, online = ((cloud.theta < 0).sum() for cloud in (picture.batch, picture.online))
    assert batch > 0 < online
    assert f"{batch} batch and {online} online runs" in frame.report.verdict.detail


def test_another_root_is_found_in_the_plane():
    summary = typed("x1 + θ1 - θ1^3; x2 - θ2", 0).summary
    assert_allclose(summary["other_roots"], [[0, 0], [-1, 0]], atol=1e-4)


@pytest.mark.parametrize("problem", ["mean", "spiral"])
@pytest.mark.parametrize("shown", [{}, {"plots": "cost"}, {"scale_errors": False}], ids=str)
def test_the_cards_give_the_readouts_in_every_mode(problem, shown):
    settings = QUICK | {"step_size": 0.15, "batch_step": 0.15}
    check_explanations(finished(250, problem=problem, **settings, **shown))
