"""The mathematics of signals, against SciPy and plain linear algebra."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal

from sgdviz.maths import signals
from sgdviz.maths.adaptive import RLS_DELTA, Update, adapt_one, rls_excess, rls_step
from sgdviz.maths.lms import lms_step, nlms_step, psi_step

RNG = np.random.default_rng(0)
Z = RNG.standard_normal((60, 4))
Y = Z @ [1, -2, 0.5, 0] + RNG.standard_normal(60)


@pytest.mark.parametrize("forgetting", [1, 0.9])
def test_rls_is_regularised_least_squares_at_every_step(forgetting):
    theta, p = np.zeros(4), np.eye(4) / RLS_DELTA
    for n in range(1, 61):
        theta, p = rls_step(theta, p, Z[n - 1], Y[n - 1], forgetting)
        weighted = Z[:n].T * forgetting ** np.arange(n)[::-1]
        gram = weighted @ Z[:n] + forgetting**n * RLS_DELTA * np.eye(4)
        np.testing.assert_allclose(theta, np.linalg.solve(gram, weighted @ Y[:n]), atol=1e-9)


@pytest.mark.parametrize("rule", ["lms", "nlms", "sign", "rls"])
def test_the_loop_takes_the_steps_of_the_plain_rules_with_leakage(rule):
    theta, p = np.zeros(4), np.eye(4) / RLS_DELTA
    plain, plain_p = theta.copy(), p.copy()
    assert adapt_one(Update(rule, 0.05, 0.95, 0.01, 1e9), theta, p, Z, Y, np.empty(60)) == 60
    for z, y in zip(Z, Y, strict=True):
        by_rls, plain_p = rls_step(plain, plain_p, z, y, 0.95)
        moved = {
            "lms": lms_step(plain, z, y, 0.05),
            "nlms": nlms_step(plain, z, y, 0.05),
            "sign": psi_step(plain, z, y, 0.05, np.sign),
            "rls": by_rls,
        }
        plain = moved[rule] - 0.01 * plain
    np.testing.assert_allclose(theta, plain, atol=1e-10)


def test_the_excess_of_rls_counts_the_samples_that_it_remembers():
    weights = 0.99 ** np.arange(150)
    remembered = weights.sum() ** 2 / (weights**2).sum()
    assert rls_excess(0.1, 16, 0.99, 150) == pytest.approx(0.16 / remembered)
    assert rls_excess(0.1, 16, 0.99, np.inf) == pytest.approx(0.16 * 0.01 / 1.99)
    assert rls_excess(0.1, 16, 1, 500) == pytest.approx(0.16 / 500)


@pytest.mark.parametrize("rho", [0, 0.9, -0.999])
def test_the_correlated_input_is_scipys_recursion(rho):
    noise, before = RNG.standard_normal((3, 700)), RNG.standard_normal(3)
    expected, _ = signal.lfilter([np.sqrt(1 - rho**2)], [1, -rho], noise, zi=rho * before[:, None])
    np.testing.assert_allclose(signals.autoregression(rho, before, noise), expected, atol=1e-12)


@pytest.mark.parametrize(("length", "taps"), [(50, 1), (50, 7), (140_000, 32)])
def test_the_best_fixed_filter_is_least_squares(length, taps):
    x = signal.lfilter([1], [1, -0.8], RNG.standard_normal(length + taps - 1))
    z = sliding_window_view(x, taps)[:, ::-1].copy()
    y = z @ RNG.standard_normal(taps) + RNG.standard_normal(length)
    theta = np.linalg.solve(z.T @ z, z.T @ y)
    np.testing.assert_allclose(signals.least_squares(x, y), theta, atol=1e-9)
    np.testing.assert_allclose(signals.filtered(x, theta), z @ theta, atol=1e-9)


def test_the_response_and_the_spectrum_are_scipys():
    cycles, gain = signals.frequency_response(Y, 128)
    _, expected = signal.freqz(Y, worN=cycles, fs=1)
    np.testing.assert_allclose(gain, 20 * np.log10(np.abs(expected)), atol=1e-9)
    x = RNG.standard_normal(1000)
    _, density = signal.welch(x, nperseg=64, detrend=False, return_onesided=False)
    np.testing.assert_allclose(signals.spectrum(x, 64)[1], 10 * np.log10(density[:33]), atol=1e-9)
