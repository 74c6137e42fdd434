"""Numbers and verdicts in words."""

import pytest

from sgdviz.engine.report import judge, number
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
