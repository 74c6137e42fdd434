"""The command line, and the process that it starts."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import sgdviz
from sgdviz import catalog
from sgdviz.cli import main


def printed(capsys, *words):
    assert main(words) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


def python(code, **environment):
    env = {name: value for name, value in (os.environ | environment).items() if value is not None}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", code], env=env, **pipes)


def test_run_prints_what_the_api_returns(capsys):
    out = printed(
        capsys, "run", "lms", "--set", "eigenvalues=[1, 0.5, 2]", "--steps", "50", "--json"
    )
    result = sgdviz.run("lms", steps=50, eigenvalues=np.array([1, 0.5, 2]))
    assert out == {
        name: getattr(result, name) for name in ("topic", "step", "status", "settings", "summary")
    }


def test_divergence_is_a_result(capsys):
    out = printed(capsys, "run", "lms", "--set", "step_size=5", "--json")
    assert (out["status"], out["summary"]["excess_theory"]) == ("diverged", None)


def test_a_saved_run_goes_to_its_saved_step(capsys, tmp_path):
    path = str(tmp_path / "scene.toml")
    first = printed(
        capsys, "run", "lms", "--set", "Rule=Sign", "--steps", "70", "--json", "--save", path
    )
    assert printed(capsys, "run", path, "--json") == first


def test_a_text_setting_takes_a_number_as_text(capsys):
    assert (
        printed(capsys, "run", "approx", "--set", "density=1", "--json")["settings"]["density"]
        == "1"
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run lsm", "Did you mean 'lms'"),
        ("run lms --set stepsize=1", "Did you mean 'step_size'"),
        ("run lms --set step_size", "NAME=VALUE"),
        ("run lms --set step_size=0,05", "step_size"),
        ("run lms --set eigenvalues=1,0,25", "eigenvalues must be between"),
        ("run lms --set runs=0", "between 1 and 10,000"),
        ("run lms --set target=[1,2,3]", "3 numbers"),
        ("run lms --steps -1", "--steps"),
        ("run missing.toml", "Cannot read missing.toml"),
        ("run lms --steps 1 --save no/such/folder.toml", "Cannot write"),
        ("export lms -o picture.bmp", ".png"),
        ("export lms --size big -o x.png", "--size"),
        ("export lms --size 99999x10 -o x.png", "8,192"),
        ("topics nothing", "Unknown topic"),
        ("check missing.toml", "Cannot read"),
        ("lms --set runs=-1", "runs"),
    ],
)
def test_bad_input_exits_2_with_its_cause(capsys, qapp, words, cause):
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert cause in err
    assert not out


def test_topics_describes_every_setting(capsys):
    assert [t["name"] for t in printed(capsys, "topics", "--json")["topics"]] == list(
        catalog.ENTRIES
    )
    for topic in catalog.ENTRIES:
        settings = printed(capsys, "topics", topic, "--json")["settings"]
        assert all(about["help"] and about["label"] for about in settings.values())


def test_running_loads_no_qt():
    code = (
        "import sys; from sgdviz import catalog, cli; cli.main(['run', 'lms', '--steps', '5']);"
        "[entry.topic for entry in catalog.ENTRIES.values()];"
        "assert not {'PySide6', 'pyqtgraph', 'numba'} & set(sys.modules)"
    )
    process = python(code)
    assert (process.communicate()[1], process.returncode) == ("", 0)


PLAYING = """
import sys
from sgdviz import cli
from sgdviz.app import launch
from PySide6.QtCore import QTimer
show = launch.Shell.show
def shown(window):
    show(window)
    window.player.set_speed(float("inf"))
    def framed():
        if window.player.frame.step > 20 and not told:
            told.append(print("playing", flush=True))
            {then}
    window.player.framed.connect(framed)
told, launch.Shell.show = [], shown
sys.exit(cli.main(["lms", "--play"]))
"""


@pytest.mark.parametrize("how", ["close", "interrupt"])
def test_leaving_while_playing_exits_cleanly(how):
    if how == "interrupt" and sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to one child")
    process = python(PLAYING.format(then="QTimer.singleShot(0, window.close)" * (how == "close")))
    try:
        assert process.stdout.readline() == "playing\n"
        if how == "interrupt":
            process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=120)[1]
    finally:
        process.kill()
    assert [line for line in errors.splitlines() if "does not support" not in line] == []
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("before", "platform", "advice"),
    [
        ("", None, "no display"),
        ("", "nonesuch", "Qt cannot open a window"),
        ("sys.modules['PySide6.QtGui'] = None", None, "sudo apt-get install libgl1"),
    ],
)
def test_a_computer_that_cannot_show_a_window_is_told_why(before, platform, advice):
    code = f"import sys\n{before}\nfrom sgdviz.cli import main\nsys.exit(main([]))"
    process = python(code, DISPLAY=None, WAYLAND_DISPLAY=None, QT_QPA_PLATFORM=platform)
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 2
    assert advice in errors
    assert "Traceback" not in errors


def test_show_reuses_an_application_and_returns(qapp, qtbot):
    window = sgdviz.show("lms", steps=5, runs=7)
    try:
        qtbot.waitUntil(lambda: window.player.idle, timeout=60_000)
        assert (window.player.frame.step, window.player.frame.settings.runs) == (5, 7)
    finally:
        window.close()
        window.deleteLater()
