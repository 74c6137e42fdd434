"""Numbers and verdicts in words."""

import numpy as np
import pytest
from scipy import stats

from sgdviz.engine.report import explain_verdict, gap_in_words, judge, number, percent
from sgdviz.maths.statistics import Estimate


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1, "1.00"),
        (0.9999, "1.00"),
        (-0.09999, "−0.100"),
        (1234.5, "1,234"),
        (999_999.9, "1.00×10⁶"),
        (2.5e-7, "2.50×10⁻⁷"),
        (float("nan"), "—"),
    ],
)
def test_a_number_has_three_figures(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("mean", "mood", "words"),
    [(1.001, "yes", "within 0.1"), (0.8, "yes", "2.0 standard errors below"), (1.5, "no", "5.0")],
)
def test_an_exact_prediction_is_judged_by_the_standard_error(mean, mood, words):
    verdict = judge(Estimate(mean, 0.1, 500), 1, "exact")
    assert verdict.mood == mood
    assert words in verdict.detail


@pytest.mark.parametrize("scale", [1e-290, 1e-180, 1, 1e180, 1e290])
def test_a_verdict_does_not_depend_on_the_scale(scale):
    values = np.random.default_rng(0).gamma(5, size=200)
    measured = Estimate.of(scale * values)
    assert measured.stderr / scale == pytest.approx(stats.sem(values))
    for predicted in (5, 8):
        plain = judge(Estimate.of(values).supposing(predicted), predicted, "exact")
        assert judge(measured.supposing(scale * predicted), scale * predicted, "exact") == plain


@pytest.mark.parametrize(
    ("measured", "predicted", "words"),
    [
        (1.032, 1, "3.2 % above"),
        (0.5, 1, "50 % below"),
        (1e15, 1, "1.0×10¹⁵ times"),
        (0.002, 1, "0.0020 times"),
        (0.25, 0, "0.25 above"),
    ],
)
def test_a_gap_of_any_size_is_a_few_words(measured, predicted, words):
    assert gap_in_words(measured, predicted) == words


def test_no_verdict_quotes_an_absurd_number():
    assert percent(1e15) == "1.0×10¹⁷ %"
    assert "over 1,000 standard errors" in judge(Estimate(2, 1e-200, 50), 1, "exact").detail
    assert judge(Estimate.of(np.full(50, 0.1 + 0.2)), 0.3, "exact").mood == "yes"
    assert judge(Estimate(0, 0, 50), 1, "exact").mood == "caution"
    assert judge(Estimate(np.inf, np.nan, 50), 1, "exact").mood == "caution"


def test_skewed_values_of_either_sign_seldom_reject_their_true_mean():
    """Student's t alone rejects 0.9 % of these, which is 27 ± 5."""
    trials = np.random.default_rng(0).exponential(size=(3000, 30)) - 1
    for sign in (1, -1):
        moods = [judge(Estimate.of(sign * values), 0, "exact").mood for values in trials]
        assert moods.count("no") <= 13  # 0.2 % is 6 ± 2.4


def test_a_known_spread_makes_the_test_nearly_as_sharp_as_the_exact_one():
    trials = np.random.default_rng(0).gamma(2, size=(1000, 100)) / 2

    def rejected(predicted):
        tests = (Estimate.of(one).supposing(predicted, predicted / np.sqrt(2)) for one in trials)
        return sum(not one.agrees_with(predicted) for one in tests)

    assert rejected(1) <= 4  # 0.5 are expected
    wrong, mean = 1 + 6 / np.sqrt(200), stats.gamma(200, scale=1 / 200)
    power = mean.cdf(wrong * mean.ppf(1 / 4000))
    assert rejected(wrong) / 1000 >= power - 4 * np.sqrt(power * (1 - power) / 1000)


def test_the_card_of_a_verdict_shows_the_gap_that_was_judged():
    measured = Estimate(1.25, 0.1, 500)
    exact = explain_verdict(judge(measured, 1, "exact"), measured, 1, "exact")
    assert (exact.numbers, exact.value) == (r"\frac{1.25 - 1}{0.1}", 2.5)
    rough = explain_verdict(judge(measured, 1, "small-step"), measured, 1, "small-step")
    assert (rough.title, rough.value) == ("25 % above small-step theory", 0.25)
