"""What differs on Windows and macOS, imitated wherever the tests run."""

import errno
import io
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from sgdviz import cli, keys
from sgdviz.app import compiler_notice, log, system
from sgdviz.problems import compiled

ROOT = Path(__file__).parents[1]


@pytest.fixture
def without_console(monkeypatch):
    """Runs a command as `pythonw` would, and gives its status and the dialogs that it showed."""

    def run(*words):
        dialogs = []
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", None)
            patch.setattr(sys, "stderr", None)
            patch.setattr(sys, "excepthook", sys.excepthook)
            patch.setattr(log.faulthandler, "enable", lambda file: None)
            patch.setattr(log, "show_error", dialogs.append)
            status = cli.main(words)
            sys.stderr.close()
        return status, dialogs

    return run


def test_export_needs_no_console(without_console, tmp_path, qapp):
    path = tmp_path / "run.csv"
    assert without_console("export", "lms", "--steps", "5", "-o", str(path)) == (0, [])
    assert path.stat().st_size


@pytest.mark.parametrize("word", ["nonesuch", "--nonesuch"])
def test_with_no_console_a_refusal_is_in_a_dialog_and_the_log(without_console, word):
    status, (dialog,) = without_console(word)
    assert status == 2
    assert word in dialog
    assert word in log.log_path().read_text("utf-8")


def test_with_no_console_a_fault_names_the_log(without_console, monkeypatch):
    monkeypatch.setitem(cli.COMMANDS, "topics", lambda arguments: 1 / 0)
    _, (dialog,) = without_console("topics")
    assert "ZeroDivisionError" in dialog
    assert str(log.log_path()) in dialog
    assert "Traceback" in log.log_path().read_text("utf-8")


def test_with_no_console_an_error_in_the_window_is_shown_once_and_always_logged(
    without_console, monkeypatch, qapp
):
    def two_faults(arguments):
        QTimer.singleShot(0, lambda: 1 / 0)
        QTimer.singleShot(0, lambda: {}["second"])
        for _ in range(3):
            qapp.processEvents()
        return 0

    monkeypatch.setitem(cli.COMMANDS, "topics", two_faults)
    status, (dialog,) = without_console("topics")
    assert status == 0
    assert "ZeroDivisionError" in dialog
    assert str(log.log_path()) in dialog
    written = log.log_path().read_text("utf-8")
    assert "ZeroDivisionError" in written
    assert "KeyError: 'second'" in written


def test_a_log_that_cannot_be_written_stops_nothing(without_console):
    log.state_folder().write_text("a file, where the folder should be")
    assert without_console("topics") == (0, [])


def test_the_about_box_opens_the_log(open_tab, without_console, monkeypatch):
    without_console("topics")
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    tab = open_tab()
    tab.window.menus.actions["About sgdviz"].trigger()
    (button,) = (b for b in tab.window.findChildren(QPushButton) if b.text() == "Open the log")
    tab.click(button)
    assert [Path(address.toLocalFile()) for address in opened] == [log.log_path()]


def test_redirected_output_is_utf_8(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", pipe)
    monkeypatch.setitem(cli.COMMANDS, "topics", lambda arguments: print("η = −1", end=""))
    cli.main(["topics"])
    assert pipe.buffer.getvalue().decode() == "η = −1"


def test_a_closed_pipe_ends_the_output_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "sgdviz", "topics"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=ROOT)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_windows_has_its_own_error_for_a_closed_pipe(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        pipe = cli._is_closed_pipe(OSError(errno.EINVAL, "Invalid argument"))
        file = cli._is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a?.csv"))
    assert (pipe, file) == (True, False)


@pytest.mark.parametrize(
    "typed", [r"C:\Users\me\bores.csv", r"D:\teaching\bores.csv", r"D:\data\a.csv", r"old\new.csv"]
)
def test_a_windows_path_in_double_quotes_is_explained(tmp_path, capsys, typed):
    scene = tmp_path / "scene.toml"
    scene.write_text(f'topic = "minerals"\n[settings]\ndata = "{typed}"')
    assert cli.main(["run", str(scene)]) == 2
    said = capsys.readouterr().err
    assert "single quotes" in said
    assert said.strip().isprintable()


def test_zsh_takes_the_examples_in_the_help():
    for line in cli.EXAMPLES.splitlines():
        for word in shlex.split(line.replace("'", ""), posix=False):
            assert "[" not in word or word.startswith('"'), line


def test_a_mac_has_every_command_in_its_menu_bar_and_on_a_laptops_keys(open_tab, monkeypatch):
    monkeypatch.setattr(keys, "ON_MAC", True)
    tab = open_tab()
    window = tab.window
    in_bar = [action for title in window.menuBar().actions() for action in title.menu().actions()]
    listed = {command.text for command in window.commands if command.section != "Keys"}
    assert listed < {action.text() for action in in_bar}
    assert window.menus.actions["Quit"].menuRole() == QAction.MenuRole.QuitRole

    actions = [action for action in window.menus.actions.values() if action.shortcuts()]
    taken = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(taken) == len(set(taken))
    assert not {"Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+M", "Ctrl+H"} & set(taken)
    first_keys = {action.shortcut().toString().split("+")[-1] for action in actions}
    assert not first_keys & {"PgUp", "PgDown", "Home", "End", *(f"F{n}" for n in range(1, 13))}

    tab.key(Qt.Key.Key_Tab, Qt.KeyboardModifier.MetaModifier)
    assert window.current != "lms"


def test_a_macs_tooltips_name_its_own_keys(open_tab, monkeypatch):
    monkeypatch.setattr(keys, "ON_MAC", True)
    window = open_tab().window
    window.menus.actions["Open or leave the lesson"].trigger()
    tips = " ".join(widget.toolTip() for widget in window.findChildren(QWidget))
    assert all(f"({name})" in tips for name in ("⇧⌘Return", "⌘K", "⌘→", "⌘←"))
    assert not re.search(r"Ctrl|\bF\d|Page(Up|Down)", tips)


def test_no_sentence_spells_out_a_key_that_a_mac_lacks():
    """A key by itself, as `offer` and `key_name` take it, is no sentence."""
    spelled_out = re.compile(r"[ (t]Ctrl\+|Ctrl\+[\w+]+ |\(F\d+\)|\(Page(Up|Down)\)")
    for path in (ROOT / "sgdviz").rglob("*.py"):
        assert not spelled_out.search(path.read_text("utf-8")), path


def test_tab_reaches_every_control_where_the_system_would_pass_over_buttons(open_tab, qapp):
    tab = open_tab()

    def stops():
        seen = []
        while (widget := QApplication.focusWidget()) not in seen:
            seen.append(widget)
            tab.window.focusNextChild()
        return set(seen[seen.index(widget) :])

    hints = qapp.styleHints()
    hints.setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
    everything = stops()
    hints.setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusTextControls)  # as on macOS
    by_default = stops()
    system.configure(qapp)
    assert by_default < stops() == everything
    assert tab.window.bar.present in everything - by_default


@pytest.mark.skipif(not compiled.installed(), reason="there is no compiler to wait for")
@pytest.mark.parametrize("key", [Qt.Key.Key_Space, Qt.Key.Key_L])
def test_play_and_a_still_stage_say_that_they_wait_for_the_compiler(open_tab, monkeypatch, key):
    compiled_at_last = Event()
    monkeypatch.setattr(compiled.Loader, "_load", lambda self: compiled_at_last.wait(60))
    monkeypatch.setattr(compiled, "LOADER", compiled.Loader())
    monkeypatch.setattr(compiler_notice, "_LOOK", 10)
    tab = open_tab()
    compiler_notice.CompilerNotice(tab.window)
    tab.window.select("minerals")
    banner = tab.page.banner
    try:
        tab.qtbot.keyClick(tab.window, key)
        tab.until(banner.isVisible)
        assert "compiled" in banner.message.text()
    finally:
        compiled_at_last.set()
    performer = tab.window.teacher.performer
    tab.until(lambda: not banner.isVisible())
    tab.until(lambda: performer.at_rest if performer else tab.frame.step > 0)


def test_the_compiler_is_kept_out_of_a_folder_that_cannot_be_written(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {k: v for k, v in os.environ.items() if "NUMBA" not in k})
    compiled._find_room_for_cache(tmp_path / "open")
    assert "NUMBA_CACHE_DIR" not in os.environ
    assert list((tmp_path / "open").iterdir()) == []
    (tmp_path / "shut").write_text("a file, where the folder should be")
    compiled._find_room_for_cache(tmp_path / "shut")
    assert "sgdviz" in Path(os.environ["NUMBA_CACHE_DIR"]).parts


def test_start_asks_pip_only_once_for_a_numba_that_cannot_be_had(tmp_path, monkeypatch):
    set_up = runpy.run_path(str(ROOT / "start.py"))["set_up"]
    (tmp_path / "pip").touch()
    monkeypatch.setitem(set_up.__globals__, "HOME", tmp_path)
    monkeypatch.setitem(set_up.__globals__, "BIN", tmp_path)
    asked = []

    def pip(command, **options):
        asked.append(command[-1])
        return "fast" in command[-1]

    monkeypatch.setattr(subprocess, "call", pip)
    set_up([])
    set_up([])
    assert asked == [".[fast]", "."]
