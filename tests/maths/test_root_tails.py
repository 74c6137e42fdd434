"""Finite and infinite moments, and the scatter of a measured variance."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sgdviz.maths.root_problems import Logistic, Mean, Quantile, Spiral
from sgdviz.maths.tails import finiteness
from sgdviz.maths.variance_scatter import batch_scatter, online_scatter


@pytest.mark.parametrize(
    ("f", "law", "draws", "second", "fourth"),
    [
        (lambda w: np.exp(3 * w[0]), "gaussian", 1, "finite", "finite"),
        (lambda w: np.exp(60 * w[0]), "gaussian", 1, "out of reach", "out of reach"),
        (lambda w: np.exp(w[0] ** 2 / 5), "gaussian", 1, "finite", "infinite"),
        (lambda w: np.exp(w[0] ** 2 / 4), "gaussian", 1, "infinite", "infinite"),
        (lambda w: np.exp(0.6 * w[0]), "laplace", 1, "finite", "infinite"),
        (lambda w: np.exp(-0.75 * w[0]), "laplace", 1, "infinite", "infinite"),
        (lambda w: np.exp(-5 * w[0]), "skewed", 1, "finite", "finite"),
        (lambda w: np.abs(w[0]) ** 1.2, "student", 1, "finite", "finite"),
        (lambda w: np.abs(w[0]) ** 2.4, "student", 1, "finite", "infinite"),
        (lambda w: np.abs(w[0]) ** 2.5, "student", 1, "infinite", "infinite"),
        (lambda w: np.log(np.abs(w[0])), "uniform", 1, "finite", "finite"),
        (lambda w: np.abs(w[0] - 0.3) ** -0.3, "gaussian", 1, "finite", "infinite"),
        (lambda w: 1 / (w[0] + 1), "skewed", 1, "infinite", "infinite"),
        (lambda w: w[0] * w[1], "student", 2, "finite", "finite"),
        (lambda w: w[0] / w[1], "gaussian", 2, "infinite", "infinite"),
        (lambda w: np.exp(0.4 * w[0] * w[1]), "gaussian", 2, "finite", "infinite"),
    ],
)
def test_heavy_tails_are_told_from_infinite_moments(f, law, draws, second, fourth):
    with np.errstate(all="ignore"):
        assert [finiteness(f, law, draws, power) for power in (2, 4)] == [second, fourth]


def assert_scatters_as_predicted(squares, relative):
    deviations = (squares / squares.mean() - 1) ** 2
    stderr = deviations.std() / np.sqrt(len(squares))
    assert deviations.mean() == pytest.approx(relative**2, abs=4.5 * stderr)


@pytest.mark.parametrize(
    "problem", [Mean("laplace", 0, 3), Quantile(), Spiral("uniform"), Logistic()]
)
def test_the_scatter_of_a_batch_is_that_of_samples(problem):
    root = problem.root()
    x = problem.draw(np.random.default_rng(0), (100_000, 2))
    u = np.linalg.solve(root.J, problem.H(x, root.theta[:, None, None]).sum(axis=-1))
    W = np.eye(len(u))
    assert_scatters_as_predicted((u**2).sum(axis=0), batch_scatter(root, 2).relative(W))


@pytest.mark.parametrize(("count", "every"), [(1, 1), (12, 1), (4, 3)])
def test_the_scatter_of_an_online_average_is_that_of_runs(count, every):
    problem = Spiral("skewed")
    root = problem.root()
    Q = np.array([[0.3, -0.4], [0.5, 0.2]])
    W = np.array([[1, 0.5], [0.5, 2]])
    rng = np.random.default_rng(0)
    theta = np.repeat(root.theta[:, None], 20_000, axis=1)
    squares = []
    for _ in range(15 + count * every):
        theta = theta + 0.4 * Q @ problem.H(problem.draw(rng, (20_000,)), theta)
        u = theta - root.theta[:, None]
        squares.append((u * (W @ u)).sum(axis=0))
    averages = np.mean(squares[15::every], axis=0)
    assert_scatters_as_predicted(averages, online_scatter(root, Q, 0.4, count, every).relative(W))


def test_a_gaussian_square_scatters_by_root_two():
    assert_allclose(batch_scatter(Mean(sd=1e-3).root(), 7).relative(np.eye(1)), np.sqrt(2))
