"""The mineral map on a user's own file, and what it exports."""

import csv
import io
import json

import numpy as np
import pytest

import sgdviz
from sgdviz import api, catalog
from sgdviz.engine.scene import save_scene


def survey(folder, x, y, grade, names="Easting,Northing,Au"):
    path = folder / "survey.csv"
    rows = (",".join(map(repr, row)) for row in np.array([x, y, grade], float).T.tolist())
    path.write_text("\n".join([names, *rows]))
    return str(path)


def bay(n=200):
    u, v = np.random.default_rng(0).uniform(-1, 1, (2, n))
    return u, v, 40 + 10 * (v - 1.5 * u**2 + 0.5)


def started(steps, **settings):
    active = catalog.start(api.compose("minerals", settings))
    active.run_to(steps)
    return active


def test_coordinates_in_the_millions_train_as_small_ones_do(tmp_path):
    u, v, grade = bay()
    small, large = (
        sgdviz.run("minerals", 1000, data=survey(tmp_path, x, y, grade), threshold=40).summary
        for x, y in ((u, v), (6e5 + 900 * u, 9.5e6 + 900 * v))
    )
    assert large["test_accuracy"] == small["test_accuracy"] > 0.85
    moved = (np.concatenate(large["contour"]) - [6e5, 9.5e6]) / 900
    np.testing.assert_allclose(moved, np.concatenate(small["contour"]), atol=1e-5)


def test_degrees_of_longitude_are_drawn_shorter(tmp_path):
    u, v, grade = bay()
    path = survey(tmp_path, 10 + u, 60 + v, grade, "lon,lat,Au")
    land = started(0, data=path).frame().picture.land
    assert land.ratio == pytest.approx(0.5, abs=1e-3)
    assert land.names == ("lon", "lat", "Au")


@pytest.mark.parametrize("task", ["class", "grade"])
@pytest.mark.parametrize(
    ("x", "y", "grade", "verdict"),
    [
        ([0, 1], [0, 1], [1, 9], "Fits all 2 points"),
        ([0, 0, 1, 1], [0, 0, 1, 1], [1, 9, 1, 9], "Fits 2 of 4 points"),
        ([0, 1e6, 2e6], [0, 1e-3, 2e-3], [1, 1, 9], "Fits all 3 points"),
    ],
    ids=["two rows", "duplicate places", "a thin line"],
)
def test_awkward_surveys_give_a_sensible_result(tmp_path, x, y, grade, verdict, task):
    path = survey(tmp_path, x, y, grade)
    active = started(300, data=path, threshold=5, task=task, step_size=0.1, show_sites=True)
    frame = active.frame()
    assert frame.diverged is None
    assert np.isfinite(frame.picture.land.shade).all()
    assert frame.report.verdict.text == (verdict if task == "class" else "Too few points held out")


@pytest.mark.parametrize(
    ("x", "threshold", "message"), [([0, 1, 2], 50, "one class only"), ([3, 3, 3], 5, "Easting")]
)
def test_one_class_or_a_constant_column_gets_a_message(tmp_path, x, threshold, message):
    with pytest.raises(ValueError, match=message):
        sgdviz.run(
            "minerals", 0, data=survey(tmp_path, x, [0, 1, 2], [1, 2, 9]), threshold=threshold
        )


def test_repeated_sites_stay_on_one_side_and_count_once(tmp_path):
    rng = np.random.default_rng(1)
    x, y, coin = np.repeat([*rng.random((2, 60)), rng.integers(0, 2, 60)], 3, axis=1)
    settings = {"hidden": [16, 16], "optimizer": "adam", "batch_size": 32, "patience": 10_000}
    path = survey(tmp_path, x, y, coin)
    results = [sgdviz.run("minerals", 600, data=path, seed=k, **settings) for k in range(6)]
    for result in results:
        points = result.tables["points"]
        assert len({*zip(points["x"], points["held_out"], points["validation"], strict=True)}) == 60
        assert f"each of {points['held_out'].sum() // 3} sites once" in result.verdict
    # Six splits of the same 60 coins are worth at least 36 independent ones.
    mean = np.mean([result.summary["test_accuracy"] for result in results])
    assert mean == pytest.approx(0.5, abs=3 * 0.5 / 36**0.5)


def test_the_verdict_on_a_grade_does_not_depend_on_its_unit(tmp_path):
    u, v, grade = bay()
    usual, tiny = (
        sgdviz.run(
            "minerals",
            10,
            data=survey(tmp_path, u, v, k * grade),
            task="grade",
            threshold=40 * k,
            optimizer="lm",
        ).verdict
        for k in (1, 1e-90)
    )
    assert usual == tiny
    assert "Beats the baseline" in tiny


def test_a_value_more_than_the_threshold_is_rich(tmp_path):
    path = tmp_path / "limits.csv"
    path.write_text("x,y,Au\n0,0,>10\n1,0,<10\n0,1,3\n1,1,12\n2,2,\n")
    summary = sgdviz.run("minerals", 0, data=path, threshold=10).summary
    assert (summary["points"], summary["rich_points"], summary["skipped_rows"]) == (4, 2, 1)


def test_a_scene_with_drawn_points_opens_without_the_file(tmp_path):
    path = survey(tmp_path, *bay())
    changes = [{"step": 5, "drawn": [[0, -0.9, 55]], "erased": [[0.5, 0.5, 0.1]]}]
    result = sgdviz.run("minerals", 30, changes, data=path, threshold=40)
    save_scene(result.scene, tmp_path / "scene.toml")
    (tmp_path / "survey.csv").unlink()
    assert sgdviz.run(tmp_path / "scene.toml").summary == result.summary


def test_the_work_of_a_frame_is_bounded_however_large_the_survey():
    active = started(20, samples=100_000)
    frame, summary = active.frame(), active.experiment.summary()
    assert len(frame.picture.dots.rich) == frame.picture.confusion.points == 2000
    assert frame.picture.dots.held.mean() == pytest.approx(0.25, abs=0.001)
    assert frame.report.readouts[0].text.startswith("≈")
    assert sum(summary["confusion"].values()) == pytest.approx(25_000, abs=1)


@pytest.mark.parametrize(
    "settings", [{}, {"task": "grade"}, {"output": "pair"}, {"output": "linear"}], ids=str
)
def test_the_exports_agree_with_each_other_in_the_datas_own_units(tmp_path, settings):
    u, v, grade = bay()
    path = survey(tmp_path, 6e5 + 900 * u, 9.5e6 + 400 * v, grade)
    active = started(15, data=path, threshold=40, optimizer="lm", **settings)
    files = {name: write() for name, write in active.experiment.files().items()}
    saved = json.loads(files["weights.json"])

    def margin(places):
        a = ((places - saved["place"]["centre"]) / saved["place"]["unit"]).T
        for layer in saved["layers"]:
            z = np.array(layer["W"]) @ a + np.array(layer["b"])[:, None]
            a = np.tanh(z) if layer["activation"] == "tanh" else z
        if "grade" in saved:
            return saved["grade"]["centre"] + saved["grade"]["unit"] * z[0] - saved["threshold"]
        return z[0] - z[1] if len(z) == 2 else z[0]

    header, *rows = csv.reader(io.StringIO(files["prediction_grid.csv"]))
    grid = np.array(rows, float)
    assert header == [
        "x",
        "y",
        "grade" if "task" in settings else "chance_rich",
        "rich",
        "unsampled",
    ]
    assert np.abs(grid[:, :2] - [6e5, 9.5e6]).max(axis=0) == pytest.approx([930, 415], rel=0.03)
    assert ((margin(grid[:, :2]) > 0) == grid[:, 3]).all()
    lines = [f["geometry"]["coordinates"] for f in json.loads(files["contour.geojson"])["features"]]
    np.testing.assert_allclose(margin(np.concatenate(lines)), 0, atol=1e-4)
