"""The plain updates of one run, against the fast path that moves many runs at once."""

import numpy as np
import pytest

from sgdviz.maths import lms
from sgdviz.maths.linear import Model
from sgdviz.maths.rules import named_rule
from sgdviz.problems.linear import Samples

ETA, TARGET = 0.05, np.array([1.0, -0.5, 0.3])


def plain_step(name, theta, v, z, y):
    if name == "lms":
        return lms.lms_step(theta, z, y, ETA), v
    if name == "nlms":
        return lms.nlms_step(theta, z, y, ETA), v
    if name == "momentum":
        return lms.momentum_step(theta, v, z, y, ETA, 0.9)
    psi = np.sign if name == "sign" else lambda e: min(max(e, -1.345 * 0.5), 1.345 * 0.5)
    return lms.psi_step(theta, z, y, ETA, psi), v


@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize("name", ["lms", "sign", "huber", "nlms", "momentum"])
def test_the_fast_path_takes_the_plain_steps(name, batch):
    samples = Samples(Model((1.0, 0.5, 0.25), batch=batch), runs=4, seed=0)
    u, direction = -np.tile(TARGET[:, None], 4), np.zeros((3, 4))
    theta, v = np.zeros(3), np.zeros(3)
    for t in range(40):
        u, direction = samples.step(t, named_rule(name, 0.5), ETA, u, direction)
        z, w = samples.inputs.at(t)[..., 2], samples.noise.at(t)[:, 2]
        each = [plain_step(name, theta, v, z[k], TARGET @ z[k] + w[k]) for k in range(batch)]
        theta, v = np.mean(each, axis=0)
    np.testing.assert_allclose(TARGET + u[:, 2], theta)


def test_an_lms_step_goes_down_the_gradient_of_one_sample_s_squared_error():
    theta, z, y, h = np.array([0.2, 0.7]), np.array([1.5, -0.4]), 0.9, 1e-6
    nudges = h * np.eye(2)
    slopes = ((y - (theta + nudges) @ z) ** 2 - (y - (theta - nudges) @ z) ** 2) / (2 * h)
    np.testing.assert_allclose(lms.lms_step(theta, z, y, ETA), theta - ETA * slopes)
