"""Every verdict and prediction has a card, and the card's arithmetic gives the readout."""

import pytest

from sgdviz import api, catalog
from tests.explanations import check_explanations, shows, work_out


@pytest.mark.parametrize("topic", catalog.ENTRIES)
def test_every_preset_explains_its_verdict_and_predictions(topic):
    entry = catalog.entry(topic)
    for scene in entry.scenes:
        run = catalog.start(scene, checkpoints=False)
        check_explanations(run)
        if run.experiment.ready():
            run.aim(2)
            run.pursue(2)
            check_explanations(run)


@pytest.mark.parametrize(
    ("latex", "value"),
    [
        (r"\frac{0.1 \times 0.25}{2 - 0.5} + 1", 1 + 0.025 / 1.5),
        (r"2^{-2 \times 3 - 2}", 2**-8),
        (r"-3^2 + (-3)^2 \cdot 2", 9),
        (r"\sqrt{16}\,\left(1 - (2.5 \times 10^{-1})\right)", 3),
        ("\\frac{|1 - 4|}{2}\n - 8 / 4 / 2", 0.5),
        (r"\max(1, 2) \ln(e^3)", 6),
    ],
)
def test_latex_arithmetic_is_worked_out(latex, value):
    assert work_out(latex) == pytest.approx(value)


def test_a_readout_shows_a_value_only_to_its_last_digit():
    assert shows("0.0180", 0.01804)
    assert not shows("0.0180", 0.01806)
    assert shows("−1.23×10⁻⁷", -1.234e-7)
    assert not shows("1.23×10⁻⁷", 1.234e-6)
    assert shows("1,024 pieces", 1024)
    assert shows("12.5 %", 0.125)


@pytest.mark.parametrize(
    ("topic", "settings"),
    [
        *(
            ("composite", {"problem": problem, "averaging": gamma, "lagged": lagged})
            for problem in ("portfolio", "rms", "ratio")
            for gamma in (0.001, 0.3, 0.99, 1)
            for lagged in (False, True)
        ),
        *(
            ("finite", {"judge": "stream", "decay": 50, "eigenvalues": eigenvalues})
            for eigenvalues in ([1], [1, 0.3], [1, 0.3, 2, 0.5, 1])
        ),
    ],
)
def test_a_prediction_with_no_short_formula_still_shows_its_arithmetic(topic, settings):
    run = catalog.start(api.compose(topic, {**settings, "runs": 2}, None), checkpoints=False)
    run.run_to(5)
    check_explanations(run)
    card = run.experiment.explanations()["theory"]
    assert bool(card.numbers) == (card.value is not None)
