import numpy as np
import pytest

from sgdviz.engine.averaging import SteadyAverage, wait_for_average


def test_only_the_steps_after_the_transient_are_averaged():
    values = np.random.default_rng(0).normal(size=(10, 2, 30))
    average = SteadyAverage(4, (2, 30))
    for t, row in enumerate(values):
        assert (average.means() is None) == (t <= 4)
        average.add(t, row)
    assert average.means() == pytest.approx(values[4:].mean(axis=0))
    each = 2 * values[4:, 0].mean(axis=0) + 3 * values[4:, 1].mean(axis=0)
    estimate = average.estimate(np.array([2, 3]))
    assert estimate.mean == pytest.approx(each.mean())
    assert estimate.stderr == pytest.approx(each.std(ddof=1) / np.sqrt(30))


def test_runs_that_never_settle_give_no_estimate_and_no_verdict():
    average = SteadyAverage(None, 3)
    average.add(10**6, np.ones(3))
    assert average.estimate() is None
    assert wait_for_average(10**6, None, 50).mood == "caution"


def test_a_verdict_waits_for_the_shortest_average():
    texts = [wait_for_average(step, 100, 50).text for step in (0, 1, 149)]
    assert texts == ["Press Play", "Settling", "Settling"]
    assert wait_for_average(150, 100, 50) is None
