"""The convolution tab without a window."""

import numpy as np
import pytest
from PIL import Image
from scipy import signal

import sgdviz
from sgdviz import api, catalog
from sgdviz.engine.scene import save_scene
from sgdviz.maths.convnet import Design, cost, decisions
from sgdviz.maths.network import Architecture, glorot
from sgdviz.topics.cnn.evidence import ERASED_SHARE, find_evidence, log_odds
from sgdviz.topics.cnn.filters import BLUR, OUTLINE, VERTICAL
from sgdviz.topics.cnn.images import HELD_OUT, drawn_digit, drawn_mnist_digit, split
from sgdviz.topics.cnn.learner import DenseNet, Learner
from sgdviz.topics.cnn.settings import CnnSettings
from tests.topics.cnn.handwriting import DIGITS


def started(**settings):
    return catalog.start(api.compose("cnn", settings))


@pytest.fixture(scope="module")
def trained():
    run = started()
    run.run_to(None)
    return run


def test_the_defaults_read_95_percent_of_held_out_digits(trained):
    summary, answers = trained.experiment.summary(), trained.experiment.tables()["held_out"]
    assert summary["test_accuracy"] == (answers["label"] == answers["answer"]).mean() >= 0.95
    assert summary["parameters"] == 6218
    assert summary["shapes"] == [(8, 4, 4), (16, 2, 2), (32, 1, 1)]
    assert abs(summary["rival_parameters"] - 6218) <= 75 / 2  # half a hidden unit


def test_drawn_digits_are_read(trained):
    strokes = [CnnSettings().changed({"drawing": digit}).drawing for digit in DIGITS]
    x = np.concatenate([drawn_digit(digit) for digit in strokes], axis=-1)
    assert (decisions(trained.experiment.network.scores(x)) == np.arange(10)).sum() >= 8


@pytest.fixture(scope="module")
def mnist():
    run = started(data="mnist", show="evidence", chosen_map=[2, 5], half_turn=False)
    run.run_to(None)
    return run


def test_mnist_is_read_and_so_are_drawings_on_it(mnist):
    assert mnist.experiment.summary()["test_accuracy"] >= 0.92
    strokes = [CnnSettings().changed({"drawing": digit}).drawing for digit in DIGITS]
    x = np.concatenate([drawn_mnist_digit(digit) for digit in strokes], axis=-1)
    assert (decisions(mnist.experiment.network.scores(x)) == np.arange(10)).sum() >= 8


def test_a_map_is_the_sum_of_the_parts_shown(mnist):
    picture = mnist.frame().picture
    passed, parts = picture.journey, picture.parts
    for part, before, K in zip(
        parts.filtered, passed.pooled[0], picture.kernels[1][4], strict=True
    ):
        np.testing.assert_allclose(part, signal.correlate2d(before, K, "same"), atol=1e-5)
    z = parts.filtered.sum(axis=0) + parts.bias
    np.testing.assert_allclose(passed.sums[1][4], z, atol=1e-5)
    np.testing.assert_allclose(passed.maps[1][4], np.maximum(z, 0), atol=1e-5)


def test_the_evidence_of_a_linear_network_is_its_weights_times_the_pixels():
    design = Design(8, (1, 1), 1, 1, "linear", "mean")
    theta = np.random.default_rng(0).normal(size=design.parameters).astype("f4")
    image = np.zeros((1, 8, 8, 1), "f4")
    image[0, 3, 4] = 1
    weight = find_evidence(Learner(design, theta, None), image, 1).weight
    share = theta[0] * theta[2:-1].reshape(4, 4)[1, 2] / 4
    expected = np.zeros((8, 8))
    expected[2:5, 3:6] = share * np.outer([0.5, 1, 0.5], [0.5, 1, 0.5])  # of four 2×2 patches
    np.testing.assert_allclose(weight, expected, atol=1e-6)


def test_erasing_the_evidence_hurts_more_than_erasing_as_much_other_ink(mnist):
    network, rng = mnist.experiment.network, np.random.default_rng(0)
    falls = []
    for index in range(12):
        image = mnist.experiment.held_out.x[..., [index]]
        answer = decisions(network.scores(image))[0]
        best = find_evidence(network, image, answer).erased[None]
        other = image * (rng.random(image.shape) > ERASED_SHARE).astype("f4")
        odds = log_odds(network.scores(np.concatenate([other, best], axis=-1)), answer)
        falls.append(odds[0] - odds[1])
    assert np.mean(falls) > 3 * np.std(falls, ddof=1) / np.sqrt(len(falls))


def test_tiny_weights_do_not_make_a_flat_map():
    usual = sgdviz.run("cnn", mode="inspect", resolution=32).summary
    tiny = dict.fromkeys(("red", "green", "blue"), 1e-30 * np.array(VERTICAL))
    scaled = sgdviz.run("cnn", mode="inspect", resolution=32, **tiny).summary
    for name in ("positive_share", "shift_after_pooling", "verdict"):
        assert scaled[name] == pytest.approx(usual[name])


def test_a_drawing_may_be_any_size_anywhere_on_the_pad():
    seven = ((0.25, 0.125), (0.75, 0.125), (0.375, 0.875))
    small = tuple((x / 4, 0.5 + y / 4) for x, y in seven)
    np.testing.assert_array_equal(drawn_digit((seven,)), drawn_digit((small,)))
    for odd in ([(0.5, 0.5)], [(0, 0.5), (1, 0.5)]):
        assert 0 < drawn_digit((tuple(odd),)).mean() < 0.2


@pytest.mark.parametrize("data", ["digits", "shapes", "mnist"])
def test_no_held_out_image_is_trained_on(data):
    taught, held_out = ({x.tobytes() for x in part.x.T} for part in split(data, 0, False))
    assert len(held_out) == HELD_OUT
    assert not taught & held_out


def test_scrambling_moves_every_image_alike():
    plain, mixed = (split("digits", 0, flag)[0].x.reshape(64, -1) for flag in (False, True))
    assert not np.array_equal(plain, mixed)
    assert sorted(map(bytes, plain)) == sorted(map(bytes, mixed))


def test_on_shapes_one_output_beats_the_dense_rival():
    summary = sgdviz.run("cnn", steps=200, data="shapes").summary
    assert (len(summary["outputs"]), summary["shapes"][-1]) == (1, [16, 1, 1])
    assert summary["verdict"] == "Beats the dense rival"


def test_the_rivals_gradient_matches_finite_differences():
    rng, plan = np.random.default_rng(0), Architecture((4, 3, 3), ("tanh", "linear"))
    theta, x, labels = glorot(plan, rng), rng.random((1, 2, 2, 5)), rng.integers(3, size=5)
    steps = 1e-6 * np.eye(len(theta))
    up, down = (
        [cost(DenseNet(plan, t).scores(x), labels) for t in theta + s] for s in (steps, -steps)
    )
    gradient, _ = DenseNet(plan, theta).gradient(x, labels)
    np.testing.assert_allclose(gradient, np.subtract(up, down) / 2e-6, atol=1e-8)


def test_the_verdict_can_say_no():
    result = sgdviz.run("cnn", steps=30, optimizer="sgd", step_size=1e-6)
    assert result.summary["verdict"] == "No better than guessing"


def test_too_large_a_step_diverges_and_leaves_a_finite_result():
    result = sgdviz.run("cnn", optimizer="sgd", step_size=100, activation="linear")
    assert result.status == "diverged"
    assert "step size" in result.verdict
    assert result.summary["test_cost"] is not None


def test_the_history_ends_at_the_current_step():
    result = sgdviz.run("cnn", steps=23)
    history = result.tables["history"]
    assert history["step"].tolist() == [0, 10, 20, 23]
    assert history["test_accuracy"][-1] == result.summary["test_accuracy"]
    assert len(result.tables["kernels"]["weight"]) == 9 * (8 + 8 * 16 + 16 * 32)


@pytest.mark.parametrize(
    ("pooling", "reduce", "sides", "slide"),
    [
        ("max", np.max, (3, 3, 3), signal.convolve2d),
        ("mean", np.mean, (5, 3, 5), signal.convolve2d),
        ("max", np.max, (5, 5, 5), signal.correlate2d),
    ],
)
def test_the_inspected_stage_matches_scipy(pooling, reduce, sides, slide):
    rng = np.random.default_rng(0)
    kernels = [rng.normal(size=(w, w)) for w in sides]
    named = dict(zip(("red", "green", "blue"), kernels, strict=True))
    others = {"pooling": pooling, "half_turn": slide is signal.convolve2d}
    tables = sgdviz.run(
        "cnn", mode="inspect", resolution=32, bias=0.3, activation="tanh", **others, **named
    ).tables
    maps = {name: column.reshape(32, 32) for name, column in tables["maps"].items()}
    z = sum(slide(maps[name], K, "same") for name, K in named.items()) + 0.3
    np.testing.assert_allclose(maps["sum"], z, atol=1e-12)
    pooled = reduce(np.tanh(z).reshape(16, 2, 16, 2), axis=(1, 3))
    np.testing.assert_allclose(tables["output"]["output"], pooled.ravel(), atol=1e-12)


@pytest.mark.parametrize(("w", "half_turn"), [(3, True), (5, False)])
def test_the_arithmetic_shown_adds_up_at_every_pixel(w, half_turn):
    lopsided = np.arange(w * w).reshape(w, w) - 5
    run = started(mode="inspect", resolution=16, red=lopsided, bias=0.5, half_turn=half_turn)
    stage = run.frame().picture.stage
    assert np.array_equal(stage.arithmetic((0, 0)).weights[0], lopsided) != half_turn
    for pixel in np.ndindex(16, 16):
        shown = stage.arithmetic(pixel)
        np.testing.assert_allclose(
            (shown.windows * shown.weights).sum(axis=(1, 2)), shown.filtered, atol=1e-12
        )
        assert shown.z == pytest.approx(shown.filtered.sum() + 0.5, abs=1e-7)
        assert shown.block[pixel[0] % 2, pixel[1] % 2] == max(shown.z, 0)
        assert shown.output == shown.block.max()


@pytest.mark.parametrize("settings", [{"bias": -100}, {"filters": "outline", "photo": "blank.png"}])
def test_a_flat_map_is_said_to_be_flat(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (9, 9), (10, 120, 201)).save("blank.png")
    assert sgdviz.run("cnn", mode="inspect", **settings).summary["verdict"] == "The map is flat"


def test_a_photograph_travels_inside_the_scene(tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(128, 128, 3), dtype=np.uint8)
    Image.fromarray(noise).save(path := tmp_path / "mine.png")
    result = sgdviz.run("cnn", photo=path)
    save_scene(result.scene, scene := tmp_path / "scene.toml")
    path.unlink()
    assert scene.stat().st_size < 70_000  # and noise is the worst case
    np.testing.assert_array_equal(
        sgdviz.run(scene).tables["maps"]["blue"], noise[..., 2].ravel() / 255
    )
    lines = scene.read_text().splitlines()
    for damaged in (lines[:-40] + lines[-1:], [*lines[:-3], lines[-3][1:], *lines[-2:]]):
        scene.write_text("\n".join(damaged))
        with pytest.raises(ValueError, match="photograph is damaged"):
            sgdviz.run(scene)


def test_the_menu_of_kernels_follows_the_kernels():
    blurred = CnnSettings().changed({"filters": "blur"})
    assert blurred.red == blurred.green == blurred.blue == BLUR
    assert (own := blurred.changed({"red": OUTLINE})).filters == "own"
    assert own.changed({"red": BLUR}).filters == "blur"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"channels": [4, 4, 4, 4]}, "1 to 3 numbers"),
        ({"channels": []}, "1 to 3 numbers"),
        ({"channels": [8, 0]}, "between 1 and 64"),
        ({"channels": [64, 64, 64], "kernel": 7}, "limit is 600,000"),
        ({"kernel": 4}, "odd"),
        ({"resolution": 100}, "16, 32, 64 or 128"),
        ({"red": [[1, 2], [3, 4]]}, "three rows of three"),
        ({"red": [1, 2, 3]}, "red"),
        ({"drawing": [[]]}, "at least one point"),
        ({"drawing": [[[0.5, 0.5]] * 601]}, "full at 600"),
        ({"drawing": DIGITS[1], "data": "shapes"}, "only when data is digits"),
        ({"samples": 2000}, "1,347 when data is digits"),
        ({"chosen_map": [2, 17]}, "stage 2 has 16 maps"),
        ({"chosen_map": [2, 1], "pixel": [5, 1]}, "from 1 to 4"),
        ({"pictures": ["maps_4"]}, "There is no maps_4"),
        ({"pictures": ["photo"]}, "no picture 'photo' in Train"),
        ({"pictures": ["input"], "mode": "inspect"}, "picture"),
        ({"photo": "no such file.png"}, "Cannot read"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        sgdviz.run("cnn", steps=0, **settings)


def test_the_verdict_gives_the_size_of_a_rival_that_cannot_be_as_small():
    result = sgdviz.run("cnn", data="shapes", channels=[4], steps=30)
    assert result.summary["rival_parameters"] == 771 > 2 * result.summary["parameters"]
    assert "771 parameters" in result.verdict
