"""The race's floors, times and verdicts, through the public API."""

from functools import cache

import numpy as np
import pytest

import sgdviz
from sgdviz.maths.linear import Model
from sgdviz.maths.rules import named_rule
from sgdviz.maths.tuning import step_for_floor
from sgdviz.topics.race.settings import FAR, NEAR

ERRORS = 4  # the standard errors allowed


@cache
def race(**settings):
    return sgdviz.run("race", **{"runs": 500} | settings).summary


@pytest.mark.parametrize("noise", ["gaussian", "uniform", "laplace", "student", "outliers"])
def test_measured_floors_are_within_a_tenth_of_the_target(noise):
    found = race(noise=noise, start=NEAR)
    for rule in found["rules"].values():
        assert rule["excess_measured"] == pytest.approx(0.002, rel=0.1)
    assert [rule["solved_by"] for rule in found["rules"].values()] == ["exact", "simulation"]


@pytest.mark.parametrize(
    ("noise", "start", "formula", "sign_steps", "winner"),
    [
        ("gaussian", NEAR, 0.005086, 414, "lms"),
        ("uniform", NEAR, 0.003695, 787, "lms"),
        ("laplace", NEAR, 0.008205, 188, "sign"),
        ("outliers", NEAR, 0.011624, 93, "sign"),
        ("gaussian", FAR, 0.005086, 2093, "lms"),
        ("uniform", FAR, 0.003695, 3354, "lms"),
        ("laplace", FAR, 0.008205, 1124, "lms"),
        ("outliers", FAR, 0.011624, 654, "sign"),
    ],
)
def test_reference_times_and_winners(noise, start, formula, sign_steps, winner):
    found = race(noise=noise, start=start)
    lms, sign = found["rules"].values()
    assert found["winner"] == winner
    exact = 257 if start == NEAR else 993
    assert lms["steps_to_target"] == pytest.approx(exact, abs=ERRORS * lms["steps_stderr"])
    # The reference was itself simulated, at the formula's step. Time goes as 1/η.
    assert sign["step_size"] == pytest.approx(formula, rel=0.07)
    rescaled = sign["steps_to_target"] * sign["step_size"] / formula
    assert rescaled == pytest.approx(sign_steps, abs=ERRORS * np.sqrt(2) * sign["steps_stderr"])


def test_simulation_corrects_the_formula_where_it_is_far_out():
    found = race(noise="outliers", target_excess=0.01, rules=("sign", "huber", "nlms", "momentum"))
    formula = step_for_floor(Model((1.0, 0.25), "outliers"), named_rule("huber", 0.5), 0.01)
    raw = sgdviz.run("lms", 600, rule="huber", noise="outliers", step_size=formula, start=NEAR)
    assert raw.summary["excess_measured"] > 1.1 * 0.01 + ERRORS * raw.summary["excess_stderr"]
    for rule in found["rules"].values():
        assert rule["excess_measured"] == pytest.approx(0.01, rel=0.1)


def test_batches_and_drift_are_allowed_for():
    found = race(batch_size=2, drift=1e-4, target_excess=0.015, runs=300)
    for rule in found["rules"].values():
        assert rule["excess_measured"] == pytest.approx(0.015, rel=0.1)


def test_the_rules_see_the_same_samples_as_each_other_and_as_the_lms_tab():
    same = {"steps": 60, "step_size": 0.02, "runs": 30}
    history = sgdviz.run("race", match="step", rules=["lms", "custom"], psi="2e", **same).tables[
        "history"
    ]
    np.testing.assert_array_equal(history["excess_lms"], history["excess_custom"])
    alone = sgdviz.run("lms", **same).tables["history"]
    np.testing.assert_allclose(history["excess_lms"], alone["excess_mean"])
    np.testing.assert_allclose(history["excess_theory_lms"], alone["excess_theory"])


def test_the_error_on_a_time_is_the_scatter_between_seeds():
    quick = {"steps": 130, "rules": ("lms", "nlms"), "target_excess": 0.01, "start": NEAR}
    found = [race(seed=seed, runs=300, **quick)["rules"]["lms"] for seed in range(30)]
    scatter = np.std([rule["steps_to_target"] for rule in found], ddof=1)
    claimed = np.sqrt(np.mean([rule["steps_stderr"] ** 2 for rule in found]))
    assert np.log(scatter / claimed) == pytest.approx(0, abs=ERRORS / np.sqrt(2 * len(found)))


@pytest.mark.parametrize("seed", range(3))
def test_a_rule_never_beats_itself_in_disguise(seed):
    assert (
        race(rules=("lms", "custom"), psi="20e", target_excess=0.01, seed=seed)["winner"] == "tie"
    )


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"match": "step", "step_size": 0.02, "rules": ("lms", "nlms")}, "floors differ"),
        ({"steps": 300, "target_excess": 0.01}, "floors unmeasured"),
        ({"steps": 800, "target_excess": 0.01, "runs": 20}, "floors unsure"),
        ({"steps": 800, "target_excess": 0.01, "runs": 19}, "too few runs"),
        ({"steps": 50, "target_excess": 0.3, "rules": ("lms", "nlms")}, "error bars fail"),
        ({"steps": 50, "match": "step", "step_size": 0.4}, "no floor"),
        (
            {"match": "step", "step_size": 0.05, "rules": ("lms", "custom"), "psi": "2e"},
            "no finishers",
        ),
    ],
)
def test_no_winner_is_declared_in_an_unfair_race(settings, why):
    found = race(**settings)
    assert (found["winner"], found["verdict"]) == ("not fair yet", f"Not fair yet: {why}")


def test_a_start_past_the_line_is_a_tie():
    assert race(start=(1, -0.5), target_excess=0.01, rules=("lms", "nlms"))["winner"] == "tie"


def test_skewed_noise_biases_the_intercept_and_nothing_else():
    skewed = {"noise": "skewed", "rules": ("lms", "sign"), "target_excess": 0.005, "start": NEAR}
    biased, plain = race(intercept=True, **skewed), race(**skewed)
    lms, sign = biased["rules"].values()
    error = np.sqrt(0.005 / 2.25 / 500)  # the cloud is round, and tr R = 2.25
    blur = 0.005 / (2 * 0.5)  # the weights' own error moves the median of e by up to ζ/2σ
    assert sign["bias_measured"] == pytest.approx(0.5 * (np.log(2) - 1), abs=ERRORS * error + blur)
    assert lms["bias_measured"] == pytest.approx(0, abs=ERRORS * error)
    assert lms["excess_measured"] == pytest.approx(0.005, abs=ERRORS * lms["excess_stderr"])
    assert sign["excess_measured"] == pytest.approx(sign["excess_theory"], rel=0.1)
    assert (biased["winner"], biased["verdict"]) == ("not fair yet", "Not fair yet: Sign is biased")
    assert plain["rules"]["sign"]["excess_measured"] == pytest.approx(0.005, rel=0.1)


def test_a_small_bias_is_made_up_for_by_a_smaller_step():
    found = race(noise="skewed", intercept=True, rules=("lms", "huber"), target_excess=0.01)
    assert found["rules"]["huber"]["bias_theory"] < -0.03
    assert found["rules"]["huber"]["excess_measured"] == pytest.approx(0.01, rel=0.1)


def test_divergence_names_the_rule_and_its_limit():
    result = sgdviz.run("race", 500, match="step", step_size=1.1, rules=["sign", "lms"], runs=30)
    assert result.status == "diverged"
    assert result.verdict == "The runs of LMS blew up at η = 1.10. Its mean-square limit is 0.322."


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rules": ["lms"]}, "2 to 4"),
        ({"rules": ["lms", "sign", "huber", "nlms", "momentum"]}, "2 to 4"),
        ({"rules": ["lms", "lms"]}, "twice"),
        ({"rules": ["lms", "adam"]}, "rules"),
        ({"rules": ["lms", "custom"], "psi": "-e"}, "rise with e"),
        ({"rules": ["lms", "custom"], "psi": "1/e"}, "not finite"),
        ({"rules": ["lms", "custom"], "psi": "exp(e)", "intercept": True}, "run away"),
        ({"drift": 1e-3}, "lower the drift"),
    ],
)
def test_an_impossible_race_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        sgdviz.run("race", 0, **settings)


@pytest.mark.parametrize(
    ("psi", "noise", "finite"),
    [
        # Student's t₅ has moments only below the fifth, and Laplace's tail is exp(−2√2 |w|) here.
        ("e abs(e)", "student", True),
        ("e^3", "student", False),
        ("e^3", "outliers", True),
        ("exp(e) - 1", "laplace", True),
        ("exp(2e) - 1", "laplace", False),
        ("exp(2e) - 1", "uniform", True),
    ],
)
def test_nothing_is_predicted_for_a_psi_of_infinite_power(psi, noise, finite):
    settings = {"psi": psi, "noise": noise, "match": "step", "step_size": 1e-4}
    result = sgdviz.run("race", 0, rules=["lms", "custom"], **settings)
    found = result.summary["rules"]["custom"]
    assert (found["excess_theory"] is not None) == (found["local_speed"] is not None) == finite
    assert ("E[ψ(w)²] is infinite" not in result.verdict) == finite


def test_equal_floors_above_the_finish_line_are_explained():
    pair = {"rules": ["lms", "custom"], "psi": "2e", "match": "step", "step_size": 0.05}
    assert "above the finish line" in sgdviz.run("race", runs=300, **pair).verdict
