"""A survey's predictors, its held-out blocks, its ROC curve and what it exports."""

import csv
import io
import json

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.neighbors import KNeighborsClassifier

import sgdviz
from sgdviz import api, catalog
from sgdviz.engine.scene import save_scene
from sgdviz.maths.features import Logarithm
from sgdviz.maths.validation import Ranking, neighbour_scores
from sgdviz.problems.preview import Previewer
from sgdviz.topics.minerals.view.predictor_dialog import PredictorDialog
from sgdviz.ui.importer import ImportDialog

FIT = {"value": "Au", "threshold": 1, "hidden": [], "optimizer": "lm", "l2": 0.001}
ASSAYS = FIT | {"predictors": ["As", "zn ppm"], "transform": "log"}


@pytest.fixture
def path(tmp_path):
    """Au follows As alone. The samples fill an L, so one corner of the map has none."""
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 1000, (2, 400))
    x, y = x[(x < 500) | (y < 500)][:240], y[(x < 500) | (y < 500)][:240]
    arsenic, zinc = np.exp(rng.normal(size=(2, 240)))
    gold = arsenic**2 * np.exp(0.3 * rng.normal(size=240))
    rows = [
        [f"B-{i:03}", *map(repr, row)]
        for i, row in enumerate(np.array([6e5 + x, 5e6 + y, arsenic, zinc, gold]).T.tolist())
    ]
    rows[1][3], rows[2][3], rows[3][4], rows[4][5] = "<0.1", "", "0", ""
    file = tmp_path / "survey.csv"
    file.write_text("\n".join(["Sample_ID,Easting,Northing,As,Zn ppm,Au", *map(",".join, rows)]))
    return file


def started(steps, **settings):
    active = catalog.start(api.compose("minerals", settings))
    active.run_to(steps)
    return active.experiment


def rows_of(experiment, name):
    return list(csv.DictReader(io.StringIO(experiment.files()[name]())))


def test_the_roc_curve_and_the_neighbours_are_scikit_learns():
    rng = np.random.default_rng(0)
    x, queries = rng.normal(size=(2, 3, 200))
    rich = x[0] + rng.normal(size=200) > 0
    scores = x[0].round(1)  # with ties
    ranking = Ranking.of(rich, scores)
    assert ranking.area == pytest.approx(roc_auc_score(rich, scores), abs=1e-12)
    np.testing.assert_allclose(ranking.roc(), roc_curve(rich, scores, drop_intermediate=False)[:2])
    drilled, found = ranking.success_rate()
    best = scores >= ranking.cutoffs[9]
    assert (drilled[9], found[9]) == (best.mean(), best[rich].mean())
    peer = KNeighborsClassifier(15).fit(x.T, rich).predict_proba(queries.T)[:, 1]
    np.testing.assert_allclose(neighbour_scores(x, rich, queries), peer)


def test_the_logarithm_copes_with_zero_and_leaves_a_signed_row_alone():
    logarithm = Logarithm.fit(np.array([[0, 2, 100], [-1, 0, 10.0]]))
    np.testing.assert_allclose(logarithm.apply(np.array([[0, 10], [-5, 3.0]])), [[0, 1], [-5, 3]])


def test_predictors_are_learnt_ranked_and_kept_in_the_scene(path, tmp_path):
    result = sgdviz.run("minerals", 10, data=path, **ASSAYS)
    summary, points = result.summary, result.tables["points"]
    assert summary["skipped_because"] == {"Au is missing": 1, "As has no usable value": 1}
    held = points["held_out"] == 1
    peer = roc_auc_score(points["rich"][held], points["prediction"][held])
    assert summary["test_auc"] == pytest.approx(peer, abs=1e-12)
    assert summary["test_auc"] > 0.95
    assert summary["importance"]["As"] > 0.3 > 0.03 > abs(summary["importance"]["Zn ppm"])
    save_scene(result.scene, tmp_path / "scene.toml")
    path.unlink()
    assert sgdviz.run(tmp_path / "scene.toml").summary == summary
    assert sgdviz.run(tmp_path / "scene.toml", predictors=["As"]).summary["parameters"] == 2


def test_scaling_and_the_floor_of_the_logarithm_come_from_training_points_only(path):
    training = started(0, data=path, test_fraction=0.9, **ASSAYS).training
    np.testing.assert_allclose(
        [training.examples.x.min(1), training.examples.x.max(1)], [[-1] * 2, [1] * 2]
    )
    train = training.samples.predictors[:, training.samples.part == 0]
    least = [row[row > 0].min() for row in train]
    np.testing.assert_allclose(2 * training.coding.field.logarithm.floors[:, 0], least)


def test_the_logarithm_of_the_grade_recovers_a_power_law(path):
    experiment = started(5, data=path, task="grade", **ASSAYS)
    saved = json.loads(experiment.files()["weights.json"]())
    slopes = np.array(saved["layers"][0]["W"][0]) / saved["predictors"]["unit"]
    # The noise is 0.3 in ln Au, and each ln predictor has variance 1, on 178 training points.
    np.testing.assert_allclose(saved["grade"]["unit"] * slopes, [2, 0], atol=0.15)
    assert experiment.summary()["test_rmse"] < experiment.summary()["baseline_rmse"] / 3


def test_whole_blocks_are_held_out_and_compared_with_the_random_split(path):
    settings = ASSAYS | {"data": path, "planned_steps": 10}
    result = sgdviz.run("minerals", split="blocks", block_size=200, patience=99, **settings)
    points = result.tables["points"]
    blocks = list(zip(points["x"] // 200, points["y"] // 200, strict=True))
    parts = zip(blocks, points["held_out"], points["validation"], strict=True)
    assert len(set(parts)) == len(set(blocks))
    assert points["held_out"].mean() == pytest.approx(0.25, abs=0.05)
    at_random = sgdviz.run("minerals", patience=99, **settings).summary
    assert result.summary["random_split_auc"] == at_random["test_auc"]


@pytest.mark.parametrize("output", ["sigmoid", "linear", "pair"])
def test_the_cutoff_moves_the_calls_and_leaves_the_training_alone(path, output):
    usual, low = (
        sgdviz.run("minerals", 5, data=path, output=output, cutoff=c, **ASSAYS) for c in (0.5, 0.2)
    )
    np.testing.assert_equal(usual.tables["weights"], low.tables["weights"])
    points = low.tables["points"]
    counts = low.summary["confusion"]
    drilled = (points["prediction"] > 0.2) & (points["held_out"] == 1)
    assert counts["found"] + counts["false_alarms"] == drilled.sum()
    assert counts["false_alarms"] > usual.summary["confusion"]["false_alarms"]


def test_samples_keep_their_names_and_new_sites_get_the_same_scores(path, tmp_path):
    header, *lines = path.read_text().splitlines()
    new = tmp_path / "new.csv"
    far = "far,600950,5000950,1,1,"
    new.write_text("\n".join([header.lower(), *lines[:8], far]))
    experiment = started(10, data=path, new_sites=new, **ASSAYS)
    samples = {row["Sample_ID"]: row for row in rows_of(experiment, "samples.csv")}
    assert list(samples)[:4] == ["B-000", "B-001", "B-003", "B-005"]
    assert samples["B-005"]["x"] == lines[5].split(",")[1]
    sites = {row["sample_id"]: row for row in rows_of(experiment, "new_sites.csv")}
    for name in ("B-000", "B-001", "B-003", "B-007"):
        assert float(sites[name]["score"]) == pytest.approx(float(samples[name]["score"]))
    assert (sites["B-002"]["score"], sites["B-002"]["called_rich"]) == ("", "")
    assert [row["unsampled"] for row in sites.values()] == ["0"] * 8 + ["1"]
    assert experiment.summary()["new_sites_unscored"] == 1


def test_every_map_export_marks_the_same_unsampled_ground(path):
    line = [[1, 2, 1, 1, 1], [1, 2, 1, 2, -1]]  # a boundary that runs into the empty corner
    experiment = started(0, data=path, epsg=32632, weight_edits=line, **FIT)
    grid = np.array(
        [list(row.values()) for row in rows_of(experiment, "prediction_grid.csv")], float
    )
    x, y, score, _, unsampled = grid.T
    assert unsampled[(x > 600_700) & (y > 5_000_700)].all()
    assert not unsampled[(x < 600_400) & (y < 5_000_400)].any()
    image = Image.open(io.BytesIO(experiment.files()["prediction.tif"]()))
    np.testing.assert_allclose(
        np.ravel(np.array(image)[::-1]), np.where(unsampled, np.nan, score), 1e-6
    )
    (width, height, _), (*_, left, top, _) = image.tag_v2[33550], image.tag_v2[33922]
    assert (left + width / 2, top - height / 2) == pytest.approx((x.min(), y.max()), abs=1e-6)
    assert image.tag_v2[34735][-4:] == (3072, 0, 1, 32632)
    features = json.loads(experiment.files()["contour.geojson"]())["features"]
    for feature in features:
        east = np.mean(feature["geometry"]["coordinates"], axis=0)[0]
        assert feature["properties"]["unsampled"] == (east > 600_600)
    assert len(features) == 2
    assert "prediction.tif" not in started(0, data=path, **FIT).files()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"predictors": ["au"]}, "cannot be a predictor too"),
        ({"predictors": ["As", "as"]}, "As twice"),
        ({"predictors": ["Cu"]}, "Cu"),
        ({"predictors": ["Sample_ID"]}, "does not hold numbers"),
        ({"predictors": ["As"] * 33}, "at most 32"),
        ({"predictors": ["As"], "drawn": [[0, 0, 1]]}, "drawn point has no predictors"),
        ({"split": "blocks", "block_size": 5000}, "at least 4"),
        ({"split": "blocks", "block_size": 1e-300}, "too small"),
        ({"assays": "[" * 100_000}, "damaged"),
        ({"epsg": 7}, "between 1024"),
        ({"new_sites": "nowhere.csv"}, "nowhere.csv"),
    ],
)
def test_bad_survey_settings_are_explained(path, settings, message):
    with pytest.raises(ValueError, match=message):
        sgdviz.run("minerals", 0, data=path, **FIT | settings)


def test_importing_the_same_file_again_starts_without_predictors(path):
    settings = started(0, data=path, **ASSAYS).settings
    again = Previewer(type(settings), path)({"value": "Au"}).changes
    assert settings.changed(again).predictors == ()


def test_a_built_in_map_has_no_predictors():
    with pytest.raises(ValueError, match="columns of a survey"):
        sgdviz.run("minerals", 0, predictors=["As"])


def test_a_survey_is_imported_given_predictors_and_judged_in_the_window(open_tab, path):
    tab = open_tab("minerals", compute="numpy")
    fold = tab.page.form.folds["Survey"]
    assert not fold.isVisible()
    tab.view.open_data(path)
    (dialog,) = tab.window.findChildren(ImportDialog)
    tab.until(lambda: not dialog.busy)
    tab.pick(dialog.menus["value"], "Au")
    tab.until(lambda: not dialog.busy)
    assert dialog.suggestion.isChecked()
    tab.click(dialog.confirm)
    tab.until(lambda: tab.settings.imported)
    assert (tab.settings.hidden, tab.settings.optimizer) == ((8, 8), "adam")

    buttons = {action.label: button for action, button in tab.page.form.buttons.items()}
    tab.click(fold.header)
    tab.click(buttons["Choose predictors…"])
    (chooser,) = tab.window.findChildren(PredictorDialog)
    (item,) = chooser.columns.findItems("As", Qt.MatchFlag.MatchExactly)
    chooser.columns.setCurrentItem(item)
    tab.qtbot.keyClick(chooser.columns, Qt.Key.Key_Space)
    tab.click(chooser.confirm)
    assert tab.settings.predictors == ("As",)
    assert "interpolated" in tab.view.map.title
    assert not tab.view.tools.buttons["rich"].isVisible()

    tab.run_to(100)
    tab.click(tab.view.charts.buttons["roc"])
    start = np.ravel(tab.view.roc.cutoff.data)
    before = tab.frame.picture.confusion
    tab.drag_plot(tab.view.roc, start, (0.3, 0.9), (0.6, 1))
    assert tab.settings.cutoff < 0.5
    assert tab.frame.picture.confusion.false_alarms > before.false_alarms
    assert tab.frame.step == 100

    tab.click(buttons["Score new sites…"])
    tab.answer_file_dialog(path)
    assert tab.view.map.new_rich.present()
    tab.choose("data", "Bay")
    assert (tab.settings.predictors, tab.settings.new_sites, tab.settings.cutoff) == ((), "", 0.5)
