import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from sgdviz.maths.comparison import PROBES, lively_start, rank_test, widths_within
from sgdviz.maths.depth import stack


def count(widths):
    sizes = np.array([1, *widths, 1])
    return (sizes[:-1] + 1) @ sizes[1:]


@pytest.mark.parametrize("depth", range(1, 9))
def test_the_budget_is_spent_to_within_one_unit(depth):
    for budget in (18, 19, 50, 200, 777, 2000):
        widths = widths_within(budget, depth)
        assert len(widths) == depth
        assert max(widths) - min(widths) <= 1
        wider = list(widths)
        wider[np.argmin(widths)] += 1
        assert count(widths) <= budget < count(wider)


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid", "linear"])
def test_every_unit_starts_with_unit_spread_and_crosses_zero(activation):
    rngs = [np.random.default_rng(k) for k in range(20)]
    network = lively_start(stack((8,) * 8, activation), rngs)
    z, _ = network.forward(PROBES)
    for l in range(2, network.L):
        np.testing.assert_allclose(z[l].std(axis=2), 1)
        assert (z[l].min(axis=2) < 1e-9).all()
        assert (z[l].max(axis=2) > -1e-9).all()


def test_a_chain_of_single_units_starts_tame_though_some_are_dead():
    network = lively_start(stack((1,) * 8), [np.random.default_rng(k) for k in range(200)])
    assert (network.output(PROBES).std(axis=2) == 0).any()
    assert np.abs(network.rho).max() < 1e7


def test_a_start_does_not_depend_on_its_company():
    def start(*keys):
        return lively_start(stack((5, 4)), [np.random.default_rng(k) for k in keys]).rho

    np.testing.assert_array_equal(start(1, 2, 3)[2], start(3)[0])


@pytest.mark.parametrize(("m", "n"), [(1, 1), (3, 7), (10, 10), (25, 25)])
def test_the_rank_test_is_scipys_exact_one(m, n):
    rng = np.random.default_rng(0)
    for shift in (0, 0.5, -1, 2, 9):
        one, other = rng.normal(size=m), rng.normal(shift, size=n)
        expected = mannwhitneyu(one, other, method="exact").pvalue
        assert rank_test(one, other) == pytest.approx(expected, rel=1e-9)


def test_ties_are_no_evidence():
    assert rank_test(np.ones(10), np.ones(10)) == 1
