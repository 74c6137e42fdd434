"""Why some batch iterations have not reached a root of their Ĝ."""

from collections import Counter
from typing import Literal

import numpy as np

from sgdviz.maths.arrays import Array
from sgdviz.maths.other_roots import newton_from_each
from sgdviz.maths.root_problems import Problem

Cause = Literal["slow", "overshoots", "moves away", "no root"]

_MOST_BATCHES, _MOST_SAMPLES = 40, 8000  # to examine


def chief_cause(
    problem: Problem, x: Array, theta: Array, move: Array, crossing: Array, sd: Array
) -> Cause:
    """The commonest cause among the first few of some unsolved batches.

    `x` is (draws, batches, samples). Each run is at `theta` and last took the step `move`.
    `crossing` marks those whose Ĝ has lately changed sign, and `sd` is the predicted error.
    """
    few = slice(min(max(_MOST_SAMPLES // x.shape[2], 3), _MOST_BATCHES))
    look = _look_along_the_line if len(theta) == 1 else _look_in_the_plane
    has_root, root_is_ahead = look(problem, x[:, few], theta[:, few], move[:, few], sd)
    causes: Counter[Cause] = Counter()
    for k in range(len(has_root)):
        if crossing[k] and (has_root[k] or len(theta) == 1):
            causes["overshoots"] += 1
        elif root_is_ahead[k]:
            causes["slow"] += 1
        elif has_root[k]:
            causes["moves away"] += 1
        else:
            causes["no root"] += 1
    return causes.most_common(1)[0][0]


def _look_along_the_line(
    problem: Problem, x: Array, theta: Array, move: Array, sd: Array
) -> tuple[Array, Array]:
    """Look for a change of sign in Ĝ, at growing distances on both sides of each run."""
    sign_here = np.sign(problem.sample_G(x, theta)[0])
    ahead = np.zeros(theta.shape[1], bool)
    behind = np.zeros(theta.shape[1], bool)
    for distance in sd[0] * 2 ** np.arange(-4, 40, 0.5):
        step = distance * np.sign(move)
        ahead |= sign_here * problem.sample_G(x, theta + step)[0] < 0
        behind |= sign_here * problem.sample_G(x, theta - step)[0] < 0
    return ahead | behind, ahead


def _look_in_the_plane(
    problem: Problem, x: Array, theta: Array, move: Array, sd: Array
) -> tuple[Array, Array]:
    roots, has_root = newton_from_each(lambda at: problem.sample_G(x, at), theta, sd / 10)
    return has_root, has_root & (((roots - theta) * move).sum(axis=0) > 0)
