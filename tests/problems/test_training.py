"""The two engines behind `Trainer`, held to each other and to `Network.gradient`."""

from copy import deepcopy
from itertools import product

import numpy as np
import pytest

from sgdviz.maths.activations import ACTIVATIONS
from sgdviz.maths.losses import LOSSES
from sgdviz.maths.network import Architecture, Network
from sgdviz.maths.optimisers import OPTIMISERS
from sgdviz.problems import compiled
from sgdviz.problems.training import LARGEST, Examples, OnePoint, Recipe, Trainer

needs_numba = pytest.mark.skipif(not compiled.installed(), reason="needs the extra `fast`")
both_engines = pytest.mark.parametrize(
    "compute", ["numpy", pytest.param("compiled", marks=needs_numba)]
)
MINERAL = Architecture((2, 2, 3, 1), ("tanh", "tanh", "sigmoid"))
WIDE = Architecture((3, 40, 30, 2), ("relu", "tanh", "sigmoid"))
LINE = Architecture((2, 1), ("linear",))


def examples_for(architecture, points=300, emphasis=False):
    rng, (inputs, *_, outputs) = np.random.default_rng(1), architecture.sizes
    x, y = rng.normal(size=(inputs, points)), rng.random((outputs, points))
    return Examples(x, y, 2 * rng.random((1, points)) if emphasis else None)


def trainer_for(architecture, compute, keys=(0, 1, 2)):
    rho = [np.random.default_rng(k).normal(0, 0.4, architecture.parameters) for k in keys]
    return Trainer(Network(architecture, np.array(rho)), 7, keys, compute)


def state(trainer):
    memory = trainer.memory
    return [trainer.network.rho, memory.velocity, memory.square, memory.steps]


def assert_engines_agree(architecture, recipe, emphasis=False, steps=12):
    examples = examples_for(architecture, emphasis=emphasis)
    slow, fast = trainer_for(architecture, "numpy"), trainer_for(architecture, "compiled")
    start = slow.network.rho.copy()
    assert slow.train(examples, recipe, 5, steps) == fast.train(examples, recipe, 5, steps) == steps
    assert (slow.engine(), fast.engine()) == ("numpy", "compiled")
    assert np.abs(slow.network.rho - start).max() > 1e-4
    for expected, found in zip(state(slow), state(fast), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-10, atol=1e-12)


@needs_numba
@pytest.mark.parametrize("batch", [1, 10, None])
def test_the_engines_agree_for_every_activation_loss_and_optimiser(batch):
    for hidden, last, loss, optimiser in product(ACTIVATIONS, ACTIVATIONS, LOSSES, OPTIMISERS):
        architecture = Architecture((2, 3, 4, 2), (hidden, "tanh", last))
        assert_engines_agree(architecture, Recipe(optimiser, 0.01, batch, loss), steps=5)


@needs_numba
@pytest.mark.parametrize("batch", [1, 2, 17, 128, 129, 5000, None])
@pytest.mark.parametrize("architecture", [LINE, MINERAL, WIDE], ids=["line", "mineral", "wide"])
def test_the_engines_agree_with_penalties_emphasis_and_a_step_size_each(architecture, batch):
    recipe = Recipe("momentum", (0.02, 0.0, 0.005), batch, l1=0.01, l2=0.1)
    assert_engines_agree(architecture, recipe, emphasis=True, steps=4)


@both_engines
@pytest.mark.parametrize(("optimiser", "eta"), [("sgd", 0.3), ("momentum", 0.05), ("adam", 0.003)])
def test_the_l1_penalty_finds_the_lassos_weights_and_its_exact_zeros(optimiser, eta, compute):
    from sklearn.linear_model import Lasso

    rng = np.random.default_rng(0)
    x = rng.normal(size=(6, 50))
    y = np.array([[1, -0.5, 0, 0, 0.02, 0]]) @ x + 0.3 + 0.1 * rng.normal(size=50)
    trainer = trainer_for(Architecture((6, 1), ("linear",)), compute)
    trainer.train(Examples(x, y), Recipe(optimiser, eta, None, l1=0.1), 0, 1500)
    peer = Lasso(alpha=0.1, tol=1e-12).fit(x.T, y[0])
    assert (peer.coef_ == 0).sum() == 4
    for rho in trainer.network.rho:
        np.testing.assert_array_equal(rho[:6] == 0, peer.coef_ == 0)
        np.testing.assert_allclose(rho, [*peer.coef_, peer.intercept_], atol=1e-3)


@needs_numba
@pytest.mark.parametrize("batch", [1, 10, None])
@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_the_engines_agree_while_weights_reach_zero_and_leave_it(optimiser, batch):
    assert_engines_agree(MINERAL, Recipe(optimiser, 0.1, batch, l1=0.02), steps=80)


@needs_numba
def test_the_engines_pick_the_same_points_across_blocks_of_draws():
    assert_engines_agree(MINERAL, Recipe("adam", 0.01, 100), steps=130)


@needs_numba
@pytest.mark.parametrize("batch", [1, 2])
def test_the_compiled_tanh_is_right_to_rounding_everywhere(batch):
    # From zero, one step of size 1 towards the target 1 sets the last weight to tanh(z).
    z = np.concatenate([np.linspace(-25, 25, 20001), np.geomspace(1e-300, 1e7, 500), [0.0]])
    rho = np.stack([z, 0 * z, 0 * z, 0 * z], axis=1)
    network = Network(Architecture((1, 1, 1), ("tanh", "linear")), rho)
    one = np.ones((1, 1))
    Trainer(network, 0, (0,), "compiled").train(Examples(one, one), Recipe("sgd", 1, batch), 0, 1)
    np.testing.assert_allclose(rho[:, 1], np.tanh(z), rtol=1e-15)


@pytest.mark.parametrize("architecture", [LINE, MINERAL, WIDE], ids=["line", "mineral", "wide"])
def test_the_shortcut_for_one_point_is_the_networks_gradient(architecture):
    network, examples = trainer_for(architecture, "numpy").network, examples_for(architecture, 3)
    x, y, emphasis = examples.x.T[..., None], examples.y.T[..., None], np.full((3, 1, 1), 1.5)
    for loss in LOSSES:
        found = OnePoint(network).gradient(x, y, loss, emphasis)
        np.testing.assert_allclose(
            found, network.gradient(x, y, loss, emphasis), atol=1e-13, rtol=0
        )


@both_engines
@pytest.mark.parametrize("batch", [1, 10, None])
@pytest.mark.parametrize("architecture", [MINERAL, WIDE], ids=["mineral", "wide"])
def test_a_run_among_64_is_the_same_run_alone(architecture, batch, compute):
    examples, recipe = examples_for(architecture, 40), Recipe("adam", 0.01, batch)
    crowd = trainer_for(architecture, compute, tuple(range(64)))
    alone = trainer_for(architecture, compute, (37,))
    crowd.train(examples, recipe, 0, 10)
    alone.train(examples, recipe, 0, 10)
    np.testing.assert_array_equal(crowd.network.rho[37], alone.network.rho[0])


@both_engines
@pytest.mark.parametrize("batch", [1, 100, None])
def test_results_do_not_depend_on_chunks_or_copies(batch, compute):
    examples, recipe = examples_for(MINERAL), Recipe("adam", 0.01, batch)
    whole, parts = trainer_for(MINERAL, compute), trainer_for(MINERAL, compute)
    whole.train(examples, recipe, 0, 300)
    for step, steps in [(0, 1), (1, 0), (1, 38), (39, 261)]:
        parts = deepcopy(parts)
        parts.train(examples, recipe, step, steps)
    np.testing.assert_equal(state(parts), state(whole))


@both_engines
@pytest.mark.parametrize("batch", [1, 8, None])
def test_all_runs_stop_at_the_last_step_that_is_tame_in_every_one(batch, compute):
    examples, recipe = examples_for(LINE), Recipe("momentum", (0.01, 6.0, 20.0), batch)
    trainer, stopped = trainer_for(LINE, compute), trainer_for(LINE, compute)
    taken = trainer.train(examples, recipe, 0, 500)
    assert 0 < taken == trainer_for(LINE, "numpy").train(examples, recipe, 0, 500) < 500
    assert stopped.train(examples, recipe, 0, taken) == taken
    assert trainer.train(examples, recipe, taken, 1) == 0
    np.testing.assert_equal(state(trainer), state(stopped))
    assert 1e4 < np.abs(trainer.network.rho).max() < LARGEST


@both_engines
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_step_that_is_not_a_number_is_not_taken(activation, compute):
    architecture = Architecture((1, 2, 1), (activation, "linear"))
    examples = Examples(np.full((1, 4), np.nan), np.ones((1, 4)))
    for batch in (1, None):
        trainer = trainer_for(architecture, compute)
        assert trainer.train(examples, Recipe("sgd", 0.1, batch), 0, 3) == 0


@needs_numba
def test_examples_that_do_not_fit_never_reach_compiled_code():
    trainer = trainer_for(MINERAL, "compiled")
    for examples in (examples_for(WIDE), examples_for(MINERAL, 0)):
        with pytest.raises(ValueError, match="do not fit"):
            trainer.train(examples, Recipe("sgd", 0.1, 1), 0, 1)
