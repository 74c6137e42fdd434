"""Imported points as settings: read once, carried in the scene, and labelled by the threshold."""

from pathlib import Path

import numpy as np
import pytest

import sgdviz
from sgdviz.engine.scene import save_scene
from sgdviz.errors import InputError
from tests.imports import Fit, Map

EXAMPLES = Path(__file__).parents[2] / "assets" / "data"


@pytest.fixture
def table(tmp_path):
    def write(values, name="survey.csv", header="lon,lat,Cu"):
        lines = (f"{10 + i},{59 + i % 3},{value}\n" for i, value in enumerate(values))
        (tmp_path / name).write_text(f"{header}\n{''.join(lines)}")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "labels", [(0, 1), (-1, 1), (1, 2), ("Poor", "RICH"), ("waste", "ore"), ("sand", "granite")]
)
def test_labels_need_no_threshold(labels, table):
    survey = Map().changed({"data": table([labels[i] for i in (0, 1, 0, 0, 1)])}).survey()
    assert survey.rich.tolist() == [False, True, False, False, True]
    assert not survey.graded


def test_the_word_for_rich_is_reported_and_can_be_chosen(table):
    settings = Map().changed({"data": table(["sand", "clay", "sand"])})
    assert "'clay' is taken as rich" in settings.survey().summary()["data_notes"][0]
    assert settings.changed({"rich_word": "Sand"}).survey().rich.tolist() == [True, False, True]


def test_a_limit_decides_the_class_only_when_it_can(table):
    settings = Map().changed({"data": table(["<0.5", 0.1, 0.5, 3, ">9", 20]), "threshold": 0.5})
    assert settings.survey().rich.tolist() == [False, False, False, True, True, True]
    assert settings.survey().grade[0] == 0.25
    for threshold, rich in ((0.2, 4), (10, 1)):
        survey = settings.changed({"threshold": threshold}).survey()
        assert (len(survey.x), survey.rich.sum(), survey.skipped_rows) == (5, rich, 1)
        assert "either side of the threshold" in survey.account()


def test_one_class_only_is_refused_with_the_range(table):
    with pytest.raises(InputError, match=r"no sample is rich\. Cu runs from 1 to 3"):
        Map().changed({"data": table([1, 2, 3]), "threshold": 3})


@pytest.mark.parametrize(
    "values", [[0, 0, 0, 1, 9], [1, 2, 5, 5, 5], ["<2", "<2", "<2", 3], ["<2", 2.5]]
)
def test_the_proposed_threshold_gives_two_classes_and_skips_nothing(values, table):
    survey = Map().changed({"data": table(values)}).survey()
    assert 0 < survey.rich.sum() < len(survey.x) == len(values)


def test_a_degree_of_longitude_is_half_as_long_at_sixty_north(table):
    assert Map().changed({"data": table([1, 2, 3])}).survey().aspect == pytest.approx(0.5)
    assert Map().changed({"data": table([1, 2, 3], header="x,y,v")}).survey().aspect == 1


def test_an_unclear_value_column_is_asked_for(table):
    path = table(["1,40", "2,50", "3,60"], header="lon,lat,Cu,Zn")
    with pytest.raises(InputError, match="Set value from: 'Cu', 'Zn'"):
        Map().changed({"data": path})
    copper = Map().changed({"data": path, "value": "cu", "threshold": 1.5})
    assert copper.changed({"value": "Zn"}).threshold == 50


def test_another_file_keeps_the_choices_that_fit_it_and_a_built_in_map_none(table):
    first = Map().changed({"data": table([1, 2, 3]), "threshold": 1.5})
    assert first.changed({"data": table([1, 2, 9], "newer.csv")}).threshold == 1.5
    other = first.changed({"data": table([10, 20, 30], "other.csv", "x,y,Zn")})
    assert (other.x, other.value, other.threshold) == ("x", "Zn", 20)
    assert other.changed({"data": "bay"}) == Map()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"data": "bey"}, "Did you mean 'bay'"),
        ({"value": "Cu"}, "applies to a file"),
        ({"data": "a.csv", "imported": "1 2 3\n4 5"}, "needs 3 numbers, not '4 5'"),
        ({"data": "a.csv", "imported": "1 2 3\n4 5 nan"}, "needs 3 numbers"),
        ({"data": "a" * 5000}, "Unknown data"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        Map().changed(changes)


def test_a_scene_opens_and_takes_a_new_threshold_without_its_file(table, tmp_path):
    path = table([*range(20), "NA", "<0.5", 4])
    first = sgdviz.run("minerals", steps=5, data=path, threshold=9.5, compute="numpy")
    scene = tmp_path / "scene.toml"
    save_scene(first.scene, scene)
    path.unlink()
    scene.write_bytes(b"\xef\xbb\xbf" + scene.read_bytes().replace(b"\n", b"\r\n"))
    assert sgdviz.run(scene).summary == first.summary
    counts = [first.summary[name] for name in ("points", "rich_points", "skipped_rows")]
    assert counts == [22, 10, 1]
    assert sgdviz.run(scene, threshold=14.5).summary["rich_points"] == 5
    with pytest.raises(ValueError, match="is not there to read"):
        sgdviz.run(scene, value="Zn")


def test_the_example_files_open_with_no_settings():
    copper = Map().changed({"data": EXAMPLES / "copper_survey.csv"}).survey()
    assert (len(copper.x), copper.skipped_rows) == (157, 3)
    wells = Map().changed({"data": EXAMPLES / "wells.xlsx"})
    assert (wells.sheet, wells.value, len(wells.survey().x)) == ("Wells", "Result", 90)
    spring = Fit().changed({"data": EXAMPLES / "damped_spring.csv"}).series()
    expected = np.loadtxt(EXAMPLES / "damped_spring.csv", delimiter=",", skiprows=1)
    np.testing.assert_array_equal([spring.x, spring.y], expected.T)


def test_a_survey_with_no_values_says_so(tmp_path):
    (tmp_path / "sites.csv").write_text("Sample,x,y\nA,1,2\nB,2,1\nC,3,3\n")
    with pytest.raises(InputError, match="no column of grades or labels"):
        Map().changed({"data": tmp_path / "sites.csv"})
