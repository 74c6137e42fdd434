"""Pages without stages in the window, and the commands that write pages."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from sgdviz.app.author import PageEditor
from sgdviz.lessons.lesson import read_lesson
from sgdviz.ui.prose import Prose
from sgdviz.ui.theme import Theme

Key = Qt.Key


def theory_showing(tab):
    return any(series.theory for plot in tab.view.plots() for series in plot.series())


@pytest.fixture
def open_released(open_tab, tmp_path):
    """Opens a lesson of two pages without stages."""

    def open_():
        path = tmp_path / "released.toml"
        page = 'question = "Why?"\nanswer = "Because."\ncontrols = ["step_size"]\n'
        path.write_text(lesson_text("A") + page + lesson_text("B") + page)
        tab = open_tab()
        tab.window.documents.open(path)
        tab.until(lambda: tab.window.teacher.card)
        tab.wait()
        return tab

    return open_


def test_a_page_without_stages_takes_two_clicks(open_released):
    tab = open_released()
    teacher = tab.window.teacher
    for index in range(2):
        assert (teacher.index, teacher.revealed) == (index, False)
        assert not theory_showing(tab)
        assert not teacher.card.answer.isVisible()
        assert list(tab.page.form.controls) == ["step_size"]
        tab.qtbot.keyClick(tab.window, Key.Key_PageDown)
        assert teacher.card.answer.isVisible()
        assert theory_showing(tab)
        tab.qtbot.keyClick(tab.window, Key.Key_PageDown)
    assert "last page" in tab.page.banner.message.text()


@pytest.mark.parametrize("part", ["slider", "box"])
def test_page_keys_turn_pages_whatever_has_the_focus(open_released, part):
    tab = open_released()
    before = tab.settings
    getattr(tab.control("step_size"), part).setFocus()
    tab.key(Key.Key_PageDown)
    tab.until(lambda: tab.player.playing)
    assert tab.window.teacher.revealed
    assert theory_showing(tab)
    assert tab.settings == before


def test_a_reveal_moves_no_plot(open_released):
    tab = open_released()
    tab.pick(tab.window.teacher.card.contents, tab.window.teacher.card.contents.itemText(1))
    tab.run_to(50)
    before = [plot.canvas.geometry() for plot in tab.view.plots()]
    tab.key(Key.Key_PageDown)
    assert theory_showing(tab)
    assert [plot.canvas.geometry() for plot in tab.view.plots()] == before


def test_a_reveal_rests_at_the_end_until_something_changes(open_tab, tmp_path):
    path = tmp_path / "mine.toml"
    text = lesson_text("A") + 'question = "?"\nspeed = inf\n'
    path.write_text(text + '[[page.claims]]\nvalue = "runs"\nlow = 1\nsteps = 1500\n')
    tab = open_tab(runs=20)
    tab.window.documents.open(path)
    tab.until(lambda: tab.window.teacher.card)
    tab.key(Key.Key_PageDown)
    tab.until(lambda: tab.frame.step and tab.player.idle)
    assert tab.frame.step == 1500
    tab.type("step_size", "0.01")
    tab.until(lambda: tab.player.idle)
    rested = tab.frame.step
    assert rested > 1500
    assert tab.frame.report.verdict.mood != "waiting"
    tab.key(Key.Key_Space)
    tab.until(lambda: tab.frame.step > 2 * rested)


def test_a_page_does_not_inherit_the_time_axis_of_the_one_before(open_released):
    tab = open_released()
    span = tab.frame.span
    tab.run_to(3 * span)
    tab.click(tab.window.teacher.card.restore)
    assert (tab.frame.reached, tab.frame.span) == (0, span)


def test_one_can_jump_turn_any_knob_and_return(open_released):
    tab = open_released()
    teacher = tab.window.teacher
    tab.pick(teacher.card.contents, teacher.card.contents.itemText(1))
    scene = tab.player.scene
    tab.click(teacher.card.everything)
    tab.type("runs", "9")
    tab.click(teacher.card.restore)
    assert (teacher.index, tab.player.scene) == (1, scene)
    tab.key(Key.Key_L)
    assert tab.page.presets.isVisible()
    assert theory_showing(tab)


def test_a_lecturer_makes_a_page_locks_a_control_and_edits_it(open_tab, tmp_path):
    tab, path = open_tab(runs=30, steps=20), tmp_path / "mine.toml"
    rehearsed = tab.player.scene
    tab.window.menus.actions["Add this scene as a page…"].trigger()
    editor = tab.window.findChild(PageEditor)
    tab.qtbot.keyClicks(editor.title, "<i>Mine</i>")
    tab.click(editor.locked["step_size"])
    tab.click(editor.shown["rule"])
    tab.click(editor.save)
    tab.answer_file_dialog(path)
    (page,) = read_lesson(path).pages
    assert (page.title, page.locked, page.scene) == (
        "<i>Mine</i>",
        ("step_size",),
        replace(rehearsed, step=None),
    )
    assert tab.frame.step == 0
    assert not tab.control("step_size").isEnabled()
    assert "rule" not in tab.page.form.controls
    tab.qtbot.wait(10)
    tab.window.menus.actions["Edit this page…"].trigger()
    editor = tab.window.findChild(PageEditor)
    tab.qtbot.keyClicks(editor.texts["question"], "Why?")
    tab.qtbot.keyClick(editor.title, Key.Key_Return)
    assert [page.question for page in read_lesson(path).pages] == ["Why?"]


@pytest.mark.parametrize("text", ["from $5 to $6", r"broken $\frac{1$ maths", "<b>bold</b>"])
def test_what_is_not_mathematics_stays_text(qapp, text):
    assert "".join(Prose(Theme(), text).pieces()) == text.replace(" ", "")


def lesson_text(*titles):
    scene = 'scene = { topic = "lms", step = 0, settings = { runs = 20 } }'
    return "".join(f'[[page]]\ntitle = "{title}"\n{scene}\n' for title in titles)


def open_lesson(open_tab, path, *titles):
    path.write_text(lesson_text(*titles))
    tab = open_tab(runs=20)
    tab.key(Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    tab.answer_file_dialog(path)
    tab.until(lambda: tab.window.teacher.lesson)
    return tab


def titles_in(path):
    return "".join(page.title for page in read_lesson(path).pages)


def test_pages_move_go_and_come_back(open_tab, tmp_path):
    path = tmp_path / "mine.toml"
    tab = open_lesson(open_tab, path, *"ABC")
    actions, teacher = tab.window.menus.actions, tab.window.teacher
    actions["Move this page earlier"].trigger()
    assert "first already" in tab.page.banner.message.text()
    actions["Move this page later"].trigger()
    assert (titles_in(path), teacher.page.title) == ("BAC", "A")
    actions["Remove this page"].trigger()
    tab.wait()
    assert (titles_in(path), teacher.page.title) == ("BC", "C")
    tab.click(tab.page.banner.remedy)
    assert (titles_in(path), teacher.page.title) == ("BAC", "A")


def test_a_built_in_lesson_is_never_rewritten(open_tab):
    tab = open_tab()
    tab.key(Key.Key_L)
    tab.window.menus.actions["Remove this page"].trigger()
    assert "built in" in tab.page.banner.message.text()


def test_editing_a_page_keeps_what_a_text_editor_added_meanwhile(open_tab, tmp_path):
    path = tmp_path / "mine.toml"
    tab = open_lesson(open_tab, path, "A")
    tab.window.menus.actions["Edit this page…"].trigger()
    editor = tab.window.findChild(PageEditor)
    tab.qtbot.keyClicks(editor.texts["question"], "Why?")
    path.write_text(lesson_text("B"))
    tab.click(editor.save)
    assert (editor.isVisible(), titles_in(path)) == (True, "B")
    assert "no longer has a page called 'A'" in editor.message.text()
    path.write_text(lesson_text("B", "A") + '[[page.claims]]\nvalue = "runs"\nlow = 1\n')
    tab.click(editor.save)
    page = read_lesson(path).pages[1]
    assert (titles_in(path), page.question, len(page.claims)) == ("BA", "Why?", 1)
