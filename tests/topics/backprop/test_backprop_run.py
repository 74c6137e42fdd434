"""The stepper: what each line shows, and where the lines lead."""

import numpy as np
import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.topics.backprop.line_in_numbers import Term
from sgdviz.topics.backprop.theory import NUDGES

LINES = 22  # for one point of the lecture's network
PRESETS = {preset.name: preset.settings for preset in catalog.entry("backprop").topic.presets}


def summary(steps=0, **settings):
    return sgdviz.run("backprop", steps=steps, **settings).summary


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def test_the_numbers_shown_on_every_line_satisfy_its_equation():
    equations = {
        "choose": lambda x, y: x,
        "z": lambda W, a, b: W @ a + b,
        "a": sigmoid,
        "D": lambda z: np.diagflat(np.exp(-z) * sigmoid(z) ** 2),
        "last": lambda D, a, y: D @ (a - y),
        "delta": lambda D, Wt, delta: D @ Wt @ delta,
        "outer": np.matmul,
        "W": lambda old, slope: old - 0.5 * slope,
        "b": lambda old, slope: old - 0.5 * slope,
    }
    run = catalog.start(api.compose("backprop", {}))
    for step in range(2 * LINES):
        run.run_to(step)
        picture = run.frame().picture
        result, *given = (part.values for part in picture.working.parts if isinstance(part, Term))
        np.testing.assert_allclose(result, equations[picture.lines[picture.at].kind](*given))


def test_the_summary_is_from_before_the_update_which_the_next_point_starts_from():
    first, last, following = summary(0), summary(LINES - 1), summary(LINES)
    assert (first["parameters"], first["shapes"]) == (23, [[2, 2], [3, 2], [2, 3]])
    for values, slopes in (("weights", "weight_gradients"), ("biases", "bias_gradients")):
        assert first[values] == last[values]
        for old, slope, new in zip(first[values], first[slopes], following[values], strict=True):
            np.testing.assert_allclose(new, np.array(old) - 0.5 * np.array(slope))


def test_a_new_step_size_moves_only_the_layers_still_to_be_updated():
    first, after = summary(0), summary(LINES, changes=[{"step": 15, "step_size": 0}])
    assert after["weights"][:2] == first["weights"][:2]
    assert after["weights"][2] != first["weights"][2]


def test_numbers_typed_mid_run_give_what_they_give_from_the_start():
    typed = dict(PRESETS["Check it on paper"])
    shape = {name: typed.pop(name) for name in ("layers", "activation", "step_size")}
    late = summary(15, changes=[{"step": 11, **typed}], **shape)
    assert late == summary(15, **shape, **typed)
    np.testing.assert_allclose(late["weights"][0], [[0.45, 0.15], [-1.025, 0.95]])


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({}, "Finite differences agree"),
        ({"layers": [5, 16, 1], "activation": "linear"}, "Finite differences agree"),
        ({"layers": [1, 4], "activation": "tanh"}, "Finite differences agree"),
        (PRESETS["A nudge too small"], "rounding swamps it"),
        ({"nudge": 1}, "too large"),
        ({"activation": "relu", "nudge": 1e-14, "seed": 1}, "rounding swamps it"),
        ({"activation": "relu", "label": [1000, -1000], "start": "glorot"}, "agree"),
        ({"label": [1000, -1000], "input": [100, 100]}, "agree"),
        ({"activation": "relu", "start": "zero"}, "kink"),
        (PRESETS["Vanishing gradients"], "The gradient vanishes"),
        (PRESETS["Deep, but δ survives"], "δ reaches the first layers"),
        (PRESETS["A zero start"], "twins"),
    ],
)
def test_the_verdict_follows_the_numbers(settings, verdict):
    assert verdict in sgdviz.run("backprop", **settings).verdict


@pytest.mark.parametrize(("out", "twins"), [([1, 1], True), ([1, -2], False)])
def test_units_are_called_twins_only_if_they_stay_alike(out, twins):
    start = {"layers": [2, 2, 1], "weights": [[[1, 1], [1, 1]], [out]], "biases": [[0, 0], [0]]}
    assert ("twins" in sgdviz.run("backprop", steps=0, **start).verdict) == twins
    assert (summary(150, **start)["unit_spread"] < 1e-12) == twins


def test_the_finite_differences_error_is_taylors_where_rounding_is_small():
    table = sgdviz.run("backprop", parameter="b4[1]").tables["nudges"]
    taylor = (NUDGES > 1e-3) & (NUDGES < 0.03)  # the next term is about h² of this one
    np.testing.assert_allclose(table["gap"][taylor], table["predicted"][taylor], rtol=0.01)


def test_it_learns_and_too_large_a_step_diverges():
    learnt = summary(15 * 3000, **PRESETS["Let it learn"])
    assert learnt["total_cost"] < 0.25  # a misclassified point alone would cost at least this
    assert sgdviz.run("backprop", steps=999, activation="linear", step_size=50).status == "diverged"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"layers": [2]}, "2 to 12 numbers"),
        ({"layers": [16] * 6}, "limit is 1,000"),
        ({"layers": "wide"}, "layers"),
        ({"input": [1, 2, 3]}, "input needs 2 numbers"),
        ({"weights": [[[1, 2]]]}, "2×2, 3×2, 2×3"),
        ({"biases": [[1], [2], [3]]}, "2, 3, 2"),
        ({"parameter": "W1[1,1]"}, "W2 is 2×2"),
        ({"parameter": "W2"}, r"like W3\[2,1\]"),
    ],
)
def test_numbers_that_do_not_fit_are_refused_with_the_right_shapes(settings, message):
    with pytest.raises(ValueError, match=message):
        summary(**settings)
