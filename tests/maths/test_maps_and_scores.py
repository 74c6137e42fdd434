"""The built-in maps, the scaling, and the scores."""

import numpy as np
import pytest

from sgdviz.maths.features import Scaling
from sgdviz.maths.maps import MAPS
from sgdviz.maths.scores import Confusion, class_weights, stuck


@pytest.mark.parametrize("name", MAPS)
def test_a_survey_stays_on_its_map_and_finds_both_classes(name):
    places, grades = MAPS[name].survey(np.random.default_rng(0), 2000, 0)
    assert np.abs(places).max() <= 1
    assert 0.25 < (grades > 0.5).mean() < 0.65
    noisy = MAPS[name].survey(np.random.default_rng(0), 2000, 0.3)[1]
    assert 0.01 < ((noisy > 0.5) != (grades > 0.5)).mean() < 0.6


def test_the_bay_is_rich_above_its_parabola():
    (x1, x2), grades = MAPS["bay"].survey(np.random.default_rng(0), 500, 0)
    assert ((grades > 0.5) == (x2 > 1.5 * x1**2 - 0.5)).all()


@pytest.mark.parametrize("name", ["spiral", "circle"])
def test_each_arm_or_ring_is_one_class(name):
    _, grades = MAPS[name].survey(np.random.default_rng(0), 500, 0)
    assert ((grades > 0.5) == (np.arange(500) % 2 == 0)).all()


@pytest.mark.parametrize("kind", ["range", "standard"])
def test_scaling_matches_scikit_learn_and_survives_a_constant_row(kind):
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    raw = np.random.default_rng(0).normal(6e6, 500, (2, 40))
    peer = MinMaxScaler((-1, 1)) if kind == "range" else StandardScaler()
    scaling = Scaling.fit(raw, kind)
    np.testing.assert_allclose(scaling.apply(raw), peer.fit_transform(raw.T).T, atol=1e-9)
    np.testing.assert_allclose(scaling.undo(scaling.apply(raw)), raw)
    constant = np.full((1, 7), 0.1)
    np.testing.assert_allclose(Scaling.fit(constant, kind).apply(constant), 0, atol=1e-15)


def test_scores_and_class_weights_match_scikit_learn():
    from sklearn import metrics
    from sklearn.utils.class_weight import compute_sample_weight

    rng = np.random.default_rng(0)
    rich = rng.random(200) < 0.2
    called = rich ^ (rng.random(200) < 0.3)
    ours = Confusion.of(rich, called)
    counts = [[ours.cleared, ours.false_alarms], [ours.missed, ours.found]]
    assert counts == metrics.confusion_matrix(rich, called).tolist()
    assert ours.accuracy == pytest.approx(metrics.accuracy_score(rich, called))
    assert ours.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(rich, called))
    np.testing.assert_allclose(class_weights(rich), compute_sample_weight("balanced", rich))


def test_luck_is_the_spread_of_a_coins_balanced_accuracy():
    rng, rich, trials = np.random.default_rng(0), np.arange(60) < 15, 2000
    tosses = [Confusion.of(rich, rng.random(60) < 0.5) for _ in range(trials)]
    spread = np.std([toss.balanced_accuracy for toss in tosses])
    assert spread == pytest.approx(tosses[0].luck, rel=4 / np.sqrt(2 * trials))


def test_units_are_stuck_only_where_nearly_no_gradient_passes():
    assert stuck("relu", np.array([[0.0, 0, 0], [0, 0, 0.1]])).tolist() == [True, False]
    assert stuck("tanh", np.array([[0.999, -0.999], [0.999, 0.5]])).tolist() == [True, False]
    assert stuck("sigmoid", np.array([[0.001, 0.999], [0.4, 0.6]])).tolist() == [True, False]
    assert not stuck("linear", np.zeros((1, 3))).any()
