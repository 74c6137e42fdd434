"""Writing a lesson of stages with no text editor."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu

from sgdviz.app.editor_dialog import EditorDialog
from sgdviz.errors import InputError
from sgdviz.lessons.check import check
from sgdviz.lessons.lesson import read_lesson

Key = Qt.Key


def editor_for(tab, command):
    tab.window.menus.actions[command].trigger()
    (editor,) = (one for one in tab.window.findChildren(EditorDialog) if one.isVisible())
    return editor


def saved(tab, editor, path=None):
    tab.click(editor.save)
    if path:
        tab.answer_file_dialog(path)
    tab.window.activateWindow()
    tab.until(tab.window.isActiveWindow)
    tab.until(lambda: tab.window.teacher.performer.at_rest)
    tab.wait()


def begin_page(tab, title, path=None):
    editor = editor_for(tab, "Begin a page of stages here…")
    tab.qtbot.keyClicks(editor.title, title)
    tab.qtbot.keyClicks(editor.texts["say"], "first")
    saved(tab, editor, path)


def test_a_lecturer_records_reorders_and_removes_stages(open_tab, tmp_path):
    tab, path = open_tab(runs=30, steps=50), tmp_path / "mine.toml"
    actions, teacher = tab.window.menus.actions, tab.window.teacher
    begin_page(tab, "Mine", path)
    assert tab.frame.step == 0  # and not where the rehearsal ended

    tab.key(Key.Key_T)
    tab.run_to(100)
    tab.key(Key.Key_P)
    tab.type("step_size", "0.05")
    tab.run_to(200)
    tab.key(Key.Key_E)
    tab.wheel(tab.view.plane.canvas.viewport(), tab.view.plane.canvas.rect().center(), 2)
    screen = tab.page.scene()
    editor = editor_for(tab, "Add this screen as the next stage…")
    assert "mine.toml" in editor.destination.text()
    tab.qtbot.keyClicks(editor.texts["say"], "second")
    tab.qtbot.keyClicks(editor.texts["notes"], "Wait here.")
    editor.claims.readout.setCurrentIndex(editor.claims.readout.count() - 1)
    tab.qtbot.keyClicks(editor.claims.low, "50")
    tab.click(editor.claims.add)
    saved(tab, editor)
    assert (teacher.stage, tab.page.scene()) == (1, screen)
    (finding,) = check(read_lesson(path))
    assert (finding.holds, finding.stage, finding.on_screen) == (True, 2, True)

    def said():
        return [stage.say for stage in read_lesson(path).pages[0].stages]

    actions["Move this stage earlier"].trigger()
    assert said() == ["second", "first"]
    actions["Remove this stage"].trigger()
    assert said() == ["first"]
    tab.until(lambda: teacher.performer.at_rest)
    tab.click(tab.page.banner.remedy)
    assert said() == ["second", "first"]
    assert read_lesson(path).pages[0].stages[0].notes == "Wait here."


def test_escape_keeps_what_was_typed(open_tab):
    tab = open_tab(runs=20)
    for command, text in (
        ("Begin a page of stages here…", "say"),
        ("Add this scene as a page…", "text"),
    ):
        editor = editor_for(tab, command)
        tab.qtbot.keyClicks(editor.texts[text], "An hour's work")
        tab.qtbot.keyClick(editor.texts[text], Key.Key_Escape)
        editor.close()
        assert editor.isVisible()
        assert "not saved" in editor.message.text()
        tab.qtbot.mouseClick(editor.cancel, Qt.MouseButton.LeftButton)
        assert not editor.isVisible()


def test_the_editor_says_when_no_lesson_file_is_open(open_tab, tmp_path):
    tab = open_tab(runs=20)
    begin_page(tab, "Mine", tmp_path / "mine.toml")
    tab.key(Key.Key_L)
    words = editor_for(tab, "Add this scene as a page…").destination.text()
    assert words == "No lesson file is open. Save offers mine.toml, or a new file."


def test_pages_of_several_lessons_go_into_one_file(open_tab, tmp_path):
    tab = open_tab(runs=20)
    editor = editor_for(tab, "Collect built-in pages…")
    chosen = [editor.choices[0], next(c for c in editor.choices if c[1].scene.topic == "approx")]
    for check_box, _ in chosen:
        tab.click(check_box)
    tab.click(editor.save)
    tab.answer_file_dialog(tmp_path / "week.toml")
    assert read_lesson(tmp_path / "week.toml").pages == tuple(page for _, page in chosen)


def test_no_command_fails_before_a_tab_has_its_first_picture(open_tab):
    window = open_tab(runs=5).window
    window.select("composite")  # no frame can come until the event loop turns
    later = ("Quit", "Next tab", "Previous tab", "Light or dark", "Presenter mode")
    commands = [command for command in window.commands if command.text not in later]
    for command in sorted(commands, key=lambda command: command.section == "Lesson"):
        if command.text != "Collect built-in pages…":  # it is slow, and uses no tab
            window.attempt(command.run)
    window.teacher.open_built_in("composite")
    assert window.player.frame is None
    for command in (window.author.edit_stage, window.author.edit_page, window.author.add_stage):
        with pytest.raises(InputError, match="no picture yet"):
            command()
    window.page.banner.withdraw("refused")
    window.exporter.copy_picture()
    assert "no picture yet" in window.page.banner.message.text()
    for popup in (*window.findChildren(QDialog), *window.findChildren(QMenu)):
        popup.close()
