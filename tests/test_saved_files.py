"""Every kind of file that a user can save opens whole, as an earlier sgdviz wrote it."""

import shutil
import tomllib
from pathlib import Path

import pytest

from sgdviz import catalog
from sgdviz.app.memory import Memory
from sgdviz.engine.scene import scene_text
from sgdviz.lessons.lesson import read_lesson, save_lesson
from sgdviz.lessons.workbook import Workbook

FORMAT2 = Path(__file__).parent / "fixtures" / "format2"
STATE = FORMAT2 / "state"


def assert_keeps(saved, rewritten):
    """A later version may add entries, but must keep each one that was saved."""
    if isinstance(saved, dict):
        for name, value in saved.items():
            if name != "format":
                assert_keeps(value, rewritten[name])
    elif isinstance(saved, list):
        for old, new in zip(saved, rewritten, strict=True):
            assert_keeps(old, new)
    elif isinstance(saved, str) and saved.startswith("stored-"):
        assert rewritten.splitlines() == (STATE / saved).read_text("utf-8").splitlines()
    else:
        assert rewritten == saved


def assert_opened_whole(path, text):
    assert_keeps(tomllib.loads(path.read_text("utf-8")), tomllib.loads(text))


@pytest.fixture
def state(tmp_path):
    """A copy of the saved state folder, where the app looks for its own."""
    return shutil.copytree(STATE, tmp_path / "state")


@pytest.mark.parametrize("path", sorted(STATE.glob("*.toml")), ids=lambda path: path.stem)
def test_a_remembered_tab(state, path):
    assert_opened_whole(path, scene_text(Memory().recall(path.stem)))


def test_work_that_was_set_aside(state):
    memory = Memory()
    found = memory.replaced()
    assert {(one.topic, one.has_data) for one in found} == {("minerals", True), ("lms", False)}
    for one in found:
        assert_opened_whole(one.path, scene_text(memory.read(one.path)))


def test_preferences(state):
    assert (Memory().dark, Memory().recent) == (True, [Path("week3.toml")])


def test_work_on_an_exercise(state):
    page = read_lesson(FORMAT2 / "exercises.toml").pages[1]
    work = Workbook(state / "work").work_on(page)
    assert (work.number, work.checks, work.hint_seen) == (0.012, 2, True)


@pytest.mark.parametrize("name", ["written.toml", "answers.toml"])
def test_a_lesson_that_the_window_wrote(name, tmp_path):
    save_lesson(read_lesson(FORMAT2 / name), tmp_path / name)
    assert_opened_whole(FORMAT2 / name, (tmp_path / name).read_text("utf-8"))


def test_a_state_folder_of_the_first_format(tmp_path):
    state = shutil.copytree(FORMAT2.with_name("format1"), tmp_path / "state")
    for path in state.glob("*.toml"):
        if path.stem in catalog.ENTRIES:
            assert_opened_whole(path, scene_text(Memory().recall(path.stem)))
