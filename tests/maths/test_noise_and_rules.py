"""Noise laws, what each ψ does on average, and the rules against padasip."""

from itertools import product
from math import erf, log, pi, sqrt

import numpy as np
import padasip
import pytest
from scipy import stats

from sgdviz.maths.gains import gains, resting_point
from sgdviz.maths.linear import Model
from sgdviz.maths.noise import LAWS, gaussian
from sgdviz.maths.rules import named_rule, sign, twice
from sgdviz.problems.linear import Samples

NARROW = 1 / sqrt(0.95 + 0.05 * 100)
PEERS = {
    "gaussian": [(1, stats.norm())],
    "laplace": [(1, stats.laplace(scale=sqrt(0.5)))],
    "uniform": [(1, stats.uniform(-sqrt(3), 2 * sqrt(3)))],
    "student": [(1, stats.t(5, scale=sqrt(0.6)))],
    "outliers": [(0.95, stats.norm(scale=NARROW)), (0.05, stats.norm(scale=10 * NARROW))],
    "skewed": [(1, stats.expon(-1))],
}


@pytest.mark.parametrize("name", LAWS)
def test_each_law_draws_its_density_with_variance_one(name):
    parts, w = PEERS[name], np.linspace(-6, 6, 50)
    assert sum(share * law.moment(2) for share, law in parts) == pytest.approx(1)
    assert sum(share * law.moment(4) for share, law in parts) == pytest.approx(LAWS[name].kurtosis)
    np.testing.assert_allclose(LAWS[name].density(w), sum(s * law.pdf(w) for s, law in parts))
    draws = LAWS[name].draw(np.random.default_rng(0), (200_000,))
    assert stats.kstest(draws, lambda x: sum(s * law.cdf(x) for s, law in parts)).pvalue > 1e-4


def test_gaussian_draws_have_the_right_moments_and_tails_and_are_independent():
    draws = gaussian(np.random.default_rng(0), (2_000_001,))
    for power, moment, variance in ((1, 0, 1), (2, 1, 2), (4, 3, 96)):
        assert np.mean(draws**power) == pytest.approx(moment, abs=4 * sqrt(variance / len(draws)))
    beyond = 2 * stats.norm.sf(4) * len(draws)
    assert (np.abs(draws) > 4).sum() == pytest.approx(beyond, abs=4 * sqrt(beyond))
    for power, lag in product((1, 2), (1, 2, 3)):  # four neighbours share one 64-bit word
        correlation = np.corrcoef(draws[lag:] ** power, draws[:-lag] ** power)[0, 1]
        assert abs(correlation) < 4 / sqrt(len(draws))
    tail = np.abs(draws[np.abs(draws) > 4])
    assert stats.kstest(tail, stats.truncnorm(4, np.inf).cdf).pvalue > 1e-4
    assert len(set(tail)) == len(tail)


def test_gains_under_gaussian_noise_have_closed_forms():
    sd, limit = sqrt(0.25 + 0.1), 1.345 * 0.5
    k = limit / sd
    inside = erf(k / sqrt(2))
    power = sd**2 * (inside - 2 * k * stats.norm.pdf(k)) + limit**2 * (1 - inside)
    for psi, expected in (
        (twice, (2, 4 * sd**2)),
        (sign, (sqrt(2 / pi) / sd, 1)),
        (named_rule("huber", 0.5).psi, (inside, power)),
    ):
        assert gains(psi, "gaussian", 0.5, 0.1) == pytest.approx(expected, rel=2e-4)


def test_an_intercept_rests_at_the_mean_the_median_or_a_quantile():
    cell = 0.5 * 80 / 8192 / 4  # the quadrature's spacing
    assert resting_point(sign, "skewed", 0.5) == pytest.approx(0.5 * (log(2) - 1), abs=cell)
    assert resting_point(twice, "skewed", 0.5) == 0
    quantile = resting_point(lambda e: (e > 0) - 0.25, "gaussian", 0.5)
    assert quantile == pytest.approx(0.5 * stats.norm.ppf(0.75), abs=cell)
    assert [resting_point(sign, name, 0.5) for name in LAWS if name != "skewed"] == [0] * 5
    assert resting_point(np.exp, "gaussian", 0.5) is None


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("lms", lambda eta: padasip.filters.FilterLMS(3, mu=2 * eta, w="zeros")),
        ("nlms", lambda eta: padasip.filters.FilterNLMS(3, mu=eta, eps=0.1, w="zeros")),
    ],
)
def test_every_run_takes_the_same_path_as_padasip_on_its_samples(name, peer):
    target, eta, runs, steps = np.array([1.0, -0.5, 2.0]), 0.04, 3, 200
    samples = Samples(Model((1.0, 0.5, 0.2), "laplace"), runs, seed=5)
    u = np.repeat(-target[:, None], runs, axis=1)
    path, v = [], np.zeros_like(u)
    for t in range(steps):
        path.append(u + target[:, None])
        u, v = samples.step(t, named_rule(name, 0.5), eta, u, v)
    for run in range(runs):
        z = np.array([samples.inputs.at(t)[0, :, run] for t in range(steps)])
        y = z @ target + [samples.noise.at(t)[0, run] for t in range(steps)]
        np.testing.assert_allclose(np.array(path)[..., run], peer(eta).run(y, z)[2], atol=1e-12)
