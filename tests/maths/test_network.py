"""The dense network and its backpropagation, against finite differences and scikit-learn."""

import warnings

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sgdviz.maths.activations import ACTIVATIONS
from sgdviz.maths.losses import LOSSES
from sgdviz.maths.network import Architecture, Network
from sgdviz.maths.objective import Objective

H = 1e-5


def test_the_lectures_networks_have_23_and_19_parameters():
    lecture = Architecture((2, 2, 3, 2), ("sigmoid",) * 3)
    assert (lecture.weights, lecture.biases, lecture.parameters) == (16, 7, 23)
    assert Architecture((2, 2, 3, 1), ("tanh",) * 3).parameters == 19


@pytest.mark.parametrize("penalty", [(0, 0), (0.1, 0), (0, 0.3), (0.1, 0.3)], ids=str)
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
@settings(max_examples=12)
@given(
    sizes=st.lists(st.integers(1, 4), min_size=2, max_size=5),
    others=st.lists(st.sampled_from(list(ACTIVATIONS)), min_size=4, max_size=4),
    points=st.integers(1, 5),
    weighted=st.booleans(),
    seed=st.integers(0, 2**32),
)
def test_gradients_match_finite_differences(
    activation, loss, penalty, sizes, others, points, weighted, seed
):
    rng = np.random.default_rng(seed)
    kinds = [activation, *others][: len(sizes) - 1]
    if loss == "cross_entropy":
        kinds[-1] = "sigmoid"
    architecture = Architecture(tuple(sizes), tuple(kinds))
    network = Network(architecture, rng.normal(0, 0.8, (1, architecture.parameters)))
    x, y = rng.normal(size=(sizes[0], points)), rng.random((sizes[-1], points))
    objective = Objective(x, y, loss, rng.random((1, points)) if weighted else None, *penalty)
    # A difference taken across the corner of a ReLU or of |W| is no derivative.
    corners = [network.rho, *network.forward(x)[0].values()]
    assume(min(np.abs(values).min() for values in corners) > 100 * H)

    nudges = H * np.eye(architecture.parameters)
    up, down = (objective.value(Network(architecture, network.rho + s * nudges)) for s in (1, -1))
    differences = (up - down) / (2 * H)
    np.testing.assert_allclose(objective.gradient(network)[0], differences, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_outputs_and_gradients_match_scikit_learn(activation, loss):
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    rng, points, l2, eta = np.random.default_rng(1), 30, 0.02, 0.25
    x, classifying = rng.normal(size=(2, points)), loss == "cross_entropy"
    y = rng.integers(0, 2, points) if classifying else rng.normal(size=points)
    output = "sigmoid" if classifying else "linear"
    architecture = Architecture((2, 4, 3, 1), (activation, activation, output))
    network = Network(architecture, rng.normal(size=(1, architecture.parameters)))
    peer = (MLPClassifier if classifying else MLPRegressor)(
        hidden_layer_sizes=(4, 3),
        activation={"sigmoid": "logistic", "linear": "identity"}.get(activation, activation),
        solver="sgd",
        momentum=0,
        learning_rate_init=eta,
        batch_size=points,
        alpha=l2 * points,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):
        peer.partial_fit(x.T, y, **({"classes": [0, 1]} if classifying else {}))
    for l, (W, b) in enumerate(zip(peer.coefs_, peer.intercepts_, strict=True), start=2):
        W[...], b[...] = network.W[l][0].T, network.b[l][0, :, 0]

    theirs = peer.predict_proba(x.T)[:, 1] if classifying else peer.predict(x.T)
    np.testing.assert_allclose(network.output(x)[0, 0], theirs, atol=1e-12)

    peer.partial_fit(x.T, y)  # one full-batch step, which gives its gradient away
    after = np.concatenate([*(W.T.ravel() for W in peer.coefs_), *peer.intercepts_])
    objective = Objective(x, y[None], loss, l2=l2)
    np.testing.assert_allclose(objective.gradient(network), (network.rho - after) / eta, atol=1e-11)
    assert objective.value(network)[0] == pytest.approx(peer.loss_, rel=1e-9)
