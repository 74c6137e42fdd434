"""Exercises, as a student does them."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from sgdviz.app.exercise_card import ExerciseCard
from sgdviz.app.lesson_slides import draw_lesson
from sgdviz.lessons.check import check
from sgdviz.lessons.lesson import read_lesson

Key = Qt.Key
SHEET = Path(__file__).parents[1] / "fixtures" / "format2" / "exercises.toml"


@pytest.fixture
def open_sheet(open_tab):
    def open_(path=SHEET, page=0):
        tab = open_tab(runs=20)
        tab.window.teacher.open(read_lesson(path), path, page)
        tab.wait()
        return tab

    return open_


def card(tab):
    return tab.window.homework.card


def marked(tab):
    tab.click(card(tab).check)
    tab.until(lambda: card(tab).mark.text() != "Measuring…")
    return card(tab).mark.text()


def test_the_answer_comes_only_after_a_try_and_the_hint(open_sheet):
    tab = open_sheet()
    assert tab.page.strip.concealed
    assert not card(tab).answer_button.isEnabled()
    assert marked(tab).startswith("✗ Not yet. This goal is not met")
    assert not card(tab).answer_button.isEnabled()
    tab.click(card(tab).hint_button)
    assert card(tab).hint.isVisible()
    assert not card(tab).answer.isVisible()
    tab.click(card(tab).answer_button)
    assert card(tab).answer.isVisible()


def test_a_goal_is_measured_on_the_students_run_with_only_the_offered_controls(open_sheet):
    tab = open_sheet()
    tab.run_to(700)
    tab.type("step_size", "0.015")
    assert "press Reset first" in marked(tab)
    tab.click(tab.page.transport.reset)
    assert marked(tab).startswith("✓ Right.")
    assert not tab.page.strip.concealed
    tab.key(Key.Key_T)
    tab.type("noise_std", "0")
    assert "does not let you change Noise σ" in marked(tab)


@pytest.mark.parametrize(
    ("typed", "words"),
    [("0.013", "✓ Right"), ("0.015", "too high"), ("many", "many"), ("", "answer first")],
)
def test_a_number_is_held_against_the_measurement(open_sheet, typed, words):
    tab = open_sheet(page=1)
    tab.qtbot.keyClicks(card(tab).number, typed)
    assert words in marked(tab)
    assert ("0.0125" in card(tab).mark.text()) == (typed == "0.013")


def test_work_outlasts_the_page_and_the_window_and_is_handed_in(open_sheet, tmp_path):
    tab = open_sheet()
    tab.type("step_size", "0.015")
    tab.key(Key.Key_PageDown)
    card(tab).number.setFocus()
    tab.qtbot.keyClicks(card(tab).number, "0.0125")
    tab.key(Key.Key_PageDown)
    tab.click(card(tab).choices[0])
    assert marked(tab).startswith("✗")
    tab.window.close()

    tab = open_sheet(page=2)
    assert card(tab).chosen() == 1
    tab.key(Key.Key_PageUp)
    assert card(tab).number.text() == "0.0125"
    tab.key(Key.Key_PageUp)
    assert tab.settings.step_size == 0.015
    (tmp_path / "mine.toml").write_text("A file that is not mine to replace.")
    tab.click(card(tab).hand_in)
    tab.answer_file_dialog(tmp_path / "mine.pdf")
    tab.until(lambda: "practice" in tab.page.banner.message.text())
    assert (tmp_path / "mine.pdf").read_bytes().count(b"/Type /Page\n") == 3
    assert (tmp_path / "mine.toml").read_text().startswith("A file")
    answers = read_lesson(tmp_path / "mine-answers.toml")
    assert [finding.holds for finding in check(answers)] == [True, True, False]


def test_opening_handed_in_work_leaves_ones_own_alone(open_sheet):
    tab = open_sheet(page=1)
    tab.qtbot.keyClicks(card(tab).number, "7")
    tab.window.teacher.open(read_lesson(SHEET.with_name("answers.toml")), None, 1)
    assert card(tab).number.text() == "0.0125"
    tab.window.teacher.open(read_lesson(SHEET), None, 1)
    assert card(tab).number.text() == "7"


def test_each_handed_in_page_shows_the_answer_and_its_mark(qapp):
    shown = []

    def add(slide):
        answer = slide.page.findChild(ExerciseCard)
        assert answer.mark.isVisible()
        assert answer.height() >= answer.minimumSizeHint().height()
        shown.append((answer.number.text(), answer.chosen(), answer.mark.text()[0]))

    answers = read_lesson(SHEET.with_name("answers.toml"))
    for _, work in draw_lesson(answers, (1280, 720), False, add):
        work()
    assert shown == [("", None, "✓"), ("0.0125", None, "✓"), ("", 1, "✗")]
