"""The roots tab's runs, verdicts and refusals, through the public API."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

import sgdviz
from sgdviz import catalog
from sgdviz.engine.result import Result
from sgdviz.maths.root_finding import batch_update
from sgdviz.maths.statistics import Estimate
from sgdviz.topics.roots.cloud import bar_edges
from sgdviz.topics.roots.report.comparison import Comparison
from sgdviz.topics.roots.solvers import Spread
from sgdviz.topics.roots.typed import GALLERY

ENTRY = catalog.entry("roots")
PRESETS = {preset.name: preset for preset in ENTRY.topic.presets}
QUICK = {"runs": 50, "samples": 20}


def start(**settings):
    return catalog.start(ENTRY.scene().with_settings(settings))


def errors_off(summary, method, law):
    gap = np.trace(summary[f"{method}_cov_measured"]) - np.trace(summary[law])
    return abs(gap) / summary[f"{method}_trace_stderr"]


def test_the_default_makes_its_point_within_ten_seconds_of_play():
    summary = sgdviz.run("roots", steps=int(8 * ENTRY.topic.presets[0].speed)).summary
    assert summary["verdict"] == "Both laws hold"
    assert errors_off(summary, "batch", "batch_cov_theory") < 4
    assert errors_off(summary, "online", "online_cov_theory") < 4


@pytest.mark.parametrize(
    ("law", "gain"),
    [("gaussian", "identity"), ("skewed", "newton"), ("laplace", [[1, -0.5], [0.2, 2]])],
)
def test_on_the_spiral_both_exact_laws_hold_for_any_gain_and_data(law, gain):
    settings = {"step_size": 0.08, "batch_step": 0.1, "samples": 10, "law": law, "gain": gain}
    summary = sgdviz.run("roots", 450, problem="spiral", **settings).summary
    assert summary["batch_solved"] == 1
    assert errors_off(summary, "batch", "batch_cov_theory") < 4
    assert errors_off(summary, "online", "online_cov_exact") < 4


def batch_and_data(**settings):
    run = start(runs=6, **settings)
    run.run_to(run.experiment.batch.deadline)
    assert run.experiment.batch.solved.all()
    return run.experiment.batch.theta, run.experiment.batch.batches.finish()


def test_the_batch_iteration_finds_the_sample_quantile():
    theta, x = batch_and_data(samples=37, batch_step=0.5)
    # It keeps crossing the jump, in steps of at most η/n.
    assert_allclose(theta[0], np.quantile(x[0], 0.9, axis=1, method="inverted_cdf"), atol=0.5 / 37)


def test_the_batch_iteration_finds_scikit_learns_logistic_fit():
    theta, (z, y) = batch_and_data(problem="logistic", samples=200)
    for k in range(6):
        fit = LogisticRegression(C=np.inf, tol=1e-10).fit(z[k][:, None], y[k])
        assert_allclose(theta[:, k], [fit.intercept_[0], fit.coef_[0, 0]], atol=1e-3)


def test_the_logistic_excess_is_half_the_trace_for_both_methods():
    summary = sgdviz.run("roots", problem="logistic", samples=300, step_size=0.04, runs=250).summary
    assert summary["batch_excess_theory"] == pytest.approx(1 / 300)
    assert summary["online_excess_theory"] == pytest.approx(0.01 * np.trace(summary["noise_cov"]))
    for method in ("batch", "online"):
        gap = summary[f"{method}_excess_measured"] - summary[f"{method}_excess_theory"]
        assert abs(gap) < 4 * summary[f"{method}_excess_stderr"]


def test_a_typed_h_runs_exactly_as_the_built_in_one():
    common = {"start": 0, "batch_step": 0.1, "law": "skewed", **QUICK}
    built = sgdviz.run("roots", 80, **common)
    typed = sgdviz.run("roots", 80, problem="custom", formula="0.9 - (x ≤ theta)", **common)
    np.testing.assert_equal(typed.tables["cloud"], built.tables["cloud"])
    assert_allclose(typed.summary["batch_cov_theory"], built.summary["batch_cov_theory"], 0.01)


def test_a_typed_problem_answers_while_it_searches_and_replays_after():
    run = start(problem="custom", formula="atan(x - θ) + 0.123", **QUICK)
    assert run.frame().report.verdict.text == "Finding θ*…"
    assert Result.of(run).summary["root"] is None
    run.run_to(20)
    first = Result.of(run)
    run.run_to(50)
    run.run_to(20)
    assert Result.of(run).summary == first.summary
    assert first.summary["root"][0] > 0


@pytest.mark.parametrize("formula", GALLERY.values())
def test_every_formula_in_the_gallery_has_both_laws(formula):
    summary = sgdviz.run("roots", 0, problem="custom", formula=formula, **QUICK).summary
    assert np.trace(summary["batch_cov_theory"]) > 0 < np.trace(summary["online_cov_theory"])
    assert summary["averaging_from"] > 0


def test_the_dots_lie_on_the_curves_of_their_own_batches():
    run = start(problem="custom", runs=300, samples=500)
    assert not run.experiment.ready()
    run.run_to(3)
    picture, x = run.frame().picture, run.experiment.batch.batches.finish()
    assert len(np.unique(x[0], axis=0)) == 300
    for k, curve in enumerate(picture.scenery.sample_G[:, 0]):
        theta = picture.batch.theta[0, k]
        height = np.tanh(x[0, k] - theta).mean()
        assert picture.heights[0, k] == pytest.approx(height)
        assert np.interp(theta, picture.scenery.theta[0], curve) == pytest.approx(height, abs=1e-4)


def test_a_live_change_begins_the_average_again():
    common = {"problem": "mean", "step_size": 0.5, "changes": [{"step": 100, "step_size": 0.1}]}
    assert sgdviz.run("roots", 105, **common).summary["online_cov_measured"] is None
    result = sgdviz.run("roots", 400, **common)
    assert_allclose(result.summary["online_cov_exact"], 1 / (2 - 0.1))
    assert errors_off(result.summary, "online", "online_cov_exact") < 4
    band = result.tables["history"]["online_sd_small_step_1"]
    assert_allclose(band[[50, -1]], np.sqrt([0.5 / 2, 0.1 / 2]))


def test_a_far_start_is_forgotten_before_averaging_begins():
    # Above the data the quantile creeps down at ε(1 − p), which no linear rate foresees.
    run = start(start=12, step_size=0.2, runs=200, samples=5, batch_step=1)
    run.run_to(run.experiment.online.settled)
    errors = run.experiment.online.errors()
    assert abs(errors.mean()) < errors.std()


@pytest.mark.parametrize(
    ("settings", "steps", "words"),
    [
        ({"problem": "mean", "gain": -1}, 5, "QJ has the eigenvalue 1.00"),
        ({"problem": "mean", "gain": -1, "step_size": 0.5}, 99, "The gain drives the runs away"),
        ({"problem": "spiral", "gain": [[1, 1], [0, 1]]}, 5, "0.250 ± 2.11i"),
        ({"problem": "spiral", "gain": [[1, 1], [1, 1]]}, 5, "Unstable: this gain"),
        ({"problem": "spiral", "gain": [[1, 0], [0, 1e-11]]}, 5, "Not expected to settle"),
        ({"problem": "mean", "gain": 0}, 5, "eigenvalue 0."),
        ({"problem": "spiral", "step_size": 1}, 99, "past the limit of 0.333"),
        ({"problem": "mean", "batch_step": 3}, 99, "batch step too big"),
        ({"problem": "logistic", "samples": 4, "step_size": 0.5}, 400, "found no root"),
        ({"problem": "mean", "step_size": 0.3, "runs": 1}, 250, "Too few runs"),
        ({"problem": "custom", "formula": "x - θ^3"}, 5, "J has no inverse"),
        ({"problem": "custom", "formula": "x^2 + θ^2", "gain": "newton"}, 5, "gain needs J"),
        ({"problem": "custom", "formula": "-θ x^2"}, 5, "No noise"),
        ({"problem": "custom", "formula": "x - log(θ)", "step_size": 1}, 99, "H is not finite"),
        ({"problem": "custom", "formula": "x - θ1; θ1 - θ2", "step_size": 0.2}, 400, "Batch: "),
    ],
)
def test_verdicts_name_the_cause(settings, steps, words):
    assert words in sgdviz.run("roots", steps, **(QUICK | settings)).verdict


@pytest.mark.parametrize(
    ("name", "steps", "text"),
    [
        ("Skewed data, tiny batches", 500, "Right size, not yet Gaussian"),
        ("Too far into the tail", 2400, "The batch law fails"),
        ("The small-step law fails", 900, "The small-step law fails"),
    ],
)
def test_presets_in_which_a_law_fails(name, steps, text):
    run = catalog.start(ENTRY.scene(PRESETS[name]))
    run.run_to(steps)
    assert run.frame().report.verdict.text == text


def test_an_unstable_step_has_no_band():
    run = start(problem="spiral", step_size=0.34, **QUICK)
    picture = run.frame().picture
    assert picture.online.law is None
    assert np.isnan(picture.paths["online_sd_small_step"]).all()


def test_a_cloud_of_the_right_size_fails_for_its_shape_or_its_place():
    u = np.random.default_rng(0).standard_normal((2, 2000)) * np.sqrt([[1.5], [0.5]])
    spread = Spread(np.zeros(2), u[:, None] * u)
    assert Comparison(spread, np.diag([1.5, 0.5]), "exact", True).of_covariance()[0] == "yes"
    assert "one direction" in Comparison(spread, np.eye(2), "exact", True).of_covariance()[1]
    moved = Comparison(Spread(np.full(2, 2.0), spread.products), np.eye(2), "exact", True)
    assert moved.of_size(Estimate(2, 0.1, 2000), 2)[0] == "no"


@pytest.mark.parametrize("spacing", [0.05, 0.14, 0.9])
def test_runs_on_a_lattice_do_not_make_a_comb(spacing):
    lattice = 0.3 + spacing * np.arange(-200, 200)
    counts = np.histogram(lattice, bar_edges(np.repeat(lattice, 5), 4.0))[0]
    assert counts.min() == counts.max() > 0


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"gain": "fast"}, "gain must be identity, newton"),
        ({"gain": [1, 0, 0, 1]}, "gain must be identity, newton"),
        ({"gain": [[1, 0], [0, 1]]}, "1×1"),
        ({"problem": "spiral", "gain": [[1, 0], [0]]}, "2×2"),
        ({"gain": [[float("nan")]]}, "gain"),
        ({"start": [1, 2]}, "start has 2 numbers"),
        ({"runs": 10_000, "samples": 1000}, "runs × samples"),
        ({"problem": 3}, "problem"),
        ({"problem": "custom", "formula": "x - 1"}, "must use θ"),
        ({"problem": "custom", "formula": "1 - θ"}, "must use the sample x"),
        ({"problem": "custom", "formula": "x - θ2"}, "second equation"),
        ({"problem": "custom", "formula": "x - θ1; x"}, "both θ1 and θ2"),
        ({"problem": "custom", "formula": "x; θ; θ"}, "limit is 2"),
        ({"problem": "custom", "formula": "y - θ"}, "Unknown name 'y'"),
        ({"problem": "custom", "formula": "log(x) - θ"}, "H is not finite at x = −0.67"),
    ],
)
def test_bad_input_is_refused_by_its_cause(settings, words):
    with pytest.raises(ValueError, match=words):
        sgdviz.run("roots", 0, **settings)


def test_the_start_and_the_gain_follow_the_number_of_unknowns():
    settings = ENTRY.topic.settings().changed({"problem": "spiral", "gain": [[1, 0], [0, 2]]})
    assert settings.changed({"problem": "logistic"}).gain == ((1, 0), (0, 2))
    typed = settings.changed({"problem": "custom"})
    assert (typed.gain, len(typed.start)) == ("identity", 1)
    assert len(typed.changed({"formula": "x - θ1; x^2 - θ2"}).start) == 2


@pytest.mark.parametrize("problem", ["quantile", "spiral", "logistic"])
def test_all_runs_at_once_take_the_lectures_steps(problem):
    run = start(problem=problem, gain="newton", step_size=0.01, **QUICK)
    run.run_to(4)
    experiment, s = run.experiment, run.settings
    H, Q = experiment.problem.H, experiment.outlook.Q
    for k in (0, 31):
        batch = online = np.array(s.start)
        for t in range(4):
            samples = experiment.batch.batches.finish()[:, k]
            batch = batch + s.batch_step * Q @ np.mean([H(x, batch) for x in samples.T], axis=0)
            online = online + s.step_size * Q @ H(experiment.online.stream.at(t)[:, k], online)
        assert_allclose(experiment.batch.theta[:, k], batch)
        assert_allclose(experiment.online.theta[:, k], online)
        by_the_rule = np.array(s.start)
        for _ in range(4):
            by_the_rule = batch_update(H, samples, by_the_rule, s.batch_step, Q)
        assert_allclose(by_the_rule, batch)
