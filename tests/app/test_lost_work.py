"""Nothing that the user made is lost to a lesson, a command line, a second window or a save."""

import os
import stat
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from sgdviz import api
from sgdviz.app.memory import MOST_REPLACED, Memory
from sgdviz.app.shell import Shell
from sgdviz.cli import main

SURVEY = Path(__file__).parents[2] / "assets" / "data" / "copper_survey.csv"
POINTS = ((0.2, 0.3, 1.0), (0.6, 0.1, 0.0))
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and limits")


def drawing(**settings):
    return api.compose("minerals", {"drawn": POINTS, "compute": "numpy", **settings})


def remembered():
    return Memory().recall("minerals")


def set_aside():
    return [Memory().read(scene.path) for scene in Memory().replaced()]


def at_the_drawing(open_tab):
    """A window that was opened on another tab, and turned to the remembered drawing."""
    Memory().keep(drawing())
    tab = open_tab(runs=5)
    tab.click(tab.window.bar.tabs["minerals"])
    assert tab.settings.drawn == POINTS
    return tab


def test_naming_a_tab_and_playing_it_leaves_its_own_scene_alone(open_tab):
    Memory().keep(drawing())
    tab = open_tab("minerals", compute="numpy")
    assert tab.settings.drawn == ()
    assert "still kept" in tab.page.banner.message.text()
    tab.key(Qt.Key.Key_Right)
    tab.window.close()
    assert remembered() == drawing()


def test_work_that_was_replaced_is_in_the_menu_after_a_restart(open_tab):
    Memory().keep(drawing())
    tab = open_tab("minerals", compute="numpy")
    tab.type("hidden", "3")
    tab.window.close()
    assert remembered().settings.hidden == (3,)
    tab = open_tab(runs=5)
    menu = tab.window.menus.replaced
    menu.popup(tab.window.pos())
    (minerals,) = (part for part in menu.findChildren(QMenu) if part.title() == "Mineral map")
    menu.hide()
    (action,) = minerals.actions()
    action.trigger()
    tab.wait()
    assert tab.settings.drawn == POINTS
    tab.window.close()
    assert (3,) in [scene.settings.hidden for scene in set_aside()]


@pytest.mark.parametrize("leaves", [False, True])
def test_a_lesson_is_never_remembered_in_place_of_the_own_scene(open_tab, leaves):
    tab = at_the_drawing(open_tab)
    tab.type("hidden", "3")
    tab.window.teacher.toggle()
    tab.until(lambda: not tab.settings.drawn)
    if leaves:
        tab.window.teacher.toggle()  # and quits before the player has taken the scene back
    tab.window.close()
    assert remembered().settings == drawing(hidden=3).settings


def test_a_second_window_neither_overwrites_nor_loses_the_first_ones_work(open_tab):
    first, second, idle = (open_tab(runs=5) for _ in range(3))
    for tab, noise in ((first, 0.25), (second, 0.75)):
        tab.player.edit({"noise_std": noise})
        tab.wait()
        tab.window.close()
    idle.player.step(1)
    idle.wait()
    idle.window.close()
    assert Memory().recall("lms").settings.noise_std == 0.75
    assert [scene.settings.noise_std for scene in set_aside()] == [0.25]


def test_a_cleared_drawing_is_set_aside(open_tab):
    tab = at_the_drawing(open_tab)
    tab.player.edit({"drawn": ()})
    tab.until(set_aside)
    assert set_aside()[0].settings.drawn == POINTS


def test_mere_settings_never_push_a_drawing_out():
    memory = Memory()
    memory.set_aside(drawing())
    for units in range(MOST_REPLACED + 3):
        memory.set_aside(api.compose("minerals", {"hidden": [units + 1, 7]}))
    assert len(memory.replaced()) == MOST_REPLACED + 1
    assert drawing() in set_aside()


def test_a_long_import_is_written_once_however_the_step_moves(monkeypatch):
    monkeypatch.setattr("sgdviz.app.stored_scenes.LONGEST_INLINE", 1000)
    memory, scene = Memory(), api.compose("minerals", {"data": SURVEY})
    scene = replace(scene, pins=(scene,))
    memory.keep(scene)

    def stored():
        files = memory.folder.glob("stored-*")
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}

    written = stored()
    assert written
    memory.keep(replace(scene, step=5))
    memory.set_aside(scene)
    assert stored() == written
    assert scene.settings.imported not in (memory.folder / "minerals.toml").read_text()
    assert remembered() == replace(scene, step=5)
    assert set_aside() == [scene]


def test_pins_and_zoom_are_remembered(open_tab):
    tab = open_tab(runs=5, steps=20)
    tab.key(Qt.Key.Key_P)
    tab.key(Qt.Key.Key_E)
    tab.window.close()
    assert Memory().recall("lms") == tab.page.scene()
    window = Shell()
    assert window.page.scene().pins and window.page.scene().arrangement.panels
    window.close()
    window.deleteLater()


def test_a_preset_keeps_an_imported_survey_until_asked_not_to(open_tab):
    tab = open_tab("minerals", data=SURVEY, threshold=40, compute="numpy")
    survey = tab.settings.imported
    tab.preset("A single neuron")
    assert (tab.settings.hidden, tab.settings.imported, tab.settings.threshold) == ((), survey, 40)
    tab.click(tab.page.banner.remedy)
    assert tab.settings.imported == ""
    tab.until(lambda: survey in [scene.settings.imported for scene in set_aside()])


def test_an_unwritable_state_folder_is_mentioned(open_tab, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SGDVIZ_HOME", str(tmp_path / "file" / "state"))
    monkeypatch.setattr("sgdviz.app.shell.AUTOSAVE", 20)
    tab = open_tab(runs=5)
    tab.key(Qt.Key.Key_Right)
    tab.until(lambda: "not being remembered" in tab.page.banner.message.text())
    assert str(tmp_path / "file" / "state") in tab.page.banner.message.text()


@posix_only
def test_a_full_disk_leaves_the_old_file_whole(tmp_path):
    names = ["old.pdf", "old.png", "old.gif"]
    for name in names:
        (tmp_path / name).write_text("old")
    program = f"""
import resource, signal
from sgdviz.cli import main
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))
for name in {names}:
    print(main(["export", "lms", "--steps", "1", "--size", "640x360", "-o", name]))
"""
    command = [sys.executable, "-B", "-c", program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["2"] * len(names)
    assert done.stderr.count("Cannot write") == len(names)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(
        names, "old"
    )


@pytest.mark.parametrize(
    "command",
    [
        "export minerals --set data=own.csv -o own.csv",
        "export minerals --set data=own.csv -o ./folder/../own.csv",
        "run minerals --set data=own.csv --save own.csv",
        "run lms --save lesson.toml",
    ],
)
def test_a_command_overwrites_neither_its_input_nor_a_lesson(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("folder").mkdir()
    files = {"own.csv": SURVEY.read_bytes(), "lesson.toml": b"[[page]]\ntitle = 'With a slip"}
    for name, content in files.items():
        Path(name).write_bytes(content)
    assert main([*command.split(), "--steps", "0"]) == 2
    assert files == {name: Path(name).read_bytes() for name in files}


@posix_only
@pytest.mark.parametrize("permissions", [0o600, 0o664])
def test_saving_keeps_a_files_permissions(permissions, tmp_path):
    path = tmp_path / "scene.toml"
    path.touch()
    path.chmod(permissions)
    assert main(["run", "lms", "--steps", "0", "--save", str(path)]) == 0
    assert stat.S_IMODE(path.stat().st_mode) == permissions
