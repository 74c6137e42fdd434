"""What every built-in lesson must be, in its file and on a projector."""

import re
import statistics

import pytest
from PySide6.QtCore import Qt

from sgdviz import catalog
from sgdviz.lessons.lesson import read_lesson
from tests.walk import present, walk

every_topic = pytest.mark.parametrize("topic", catalog.ENTRIES)


def pages_of(topic):
    return read_lesson(catalog.entry(topic).lesson).pages


@every_topic
def test_a_lesson_has_a_short_core_and_every_page_has_stages_and_notes(topic):
    pages = pages_of(topic)
    assert 3 <= sum(not page.optional for page in pages) <= 5
    assert not pages[0].optional
    assert [page.title for page in pages if not (page.stages and page.notes)] == []


@every_topic
def test_every_question_is_answered_by_a_claim_on_screen(topic):
    for page in pages_of(topic):
        unanswered = None
        for stage in page.stages:
            if any(not claim.set and claim.steps is None for claim in stage.claims):
                unanswered = None
            if stage.ask:
                assert unanswered is None, f"{page.title}: {unanswered}"
                unanswered = stage.ask
        assert unanswered is None, f"{page.title}: {unanswered}"
        assert any(stage.claims for stage in page.stages), page.title


@every_topic
def test_the_screen_does_not_speak_of_the_lecture(topic):
    for page in pages_of(topic):
        for stage in page.stages:
            words = f"{page.title} {stage.say} {stage.ask or ''} {stage.then}"
            assert words != page.title + "   ", f"{page.title} has a stage that says nothing"
            assert not re.search(r"\b[Tt]he (lecture|notes)\b", words), words


@every_topic
def test_a_tab_has_two_exercises_with_hints(topic):
    pages = read_lesson(catalog.entry(topic).exercises).pages
    assert len(pages) >= 2
    assert all(page.exercise.hint and page.exercise.answer for page in pages)


@every_topic
def test_a_clicker_shows_every_stage_whole_and_large(open_tab, topic):
    pages = pages_of(topic)
    tab = open_tab(topic, size=(1366, 768))
    present(tab.window, catalog.entry(topic).lesson)
    seen = list(walk(tab.window, range(len(pages)), quick=True))
    assert [(one.page, one.stage, one.faults) for one in seen if one.faults] == []
    assert sum(one.panels <= 2 for one in seen) >= 0.85 * len(seen)
    assert statistics.median(one.share for one in seen) >= 0.5


def test_the_clicker_skips_optional_pages_and_goes_on_to_the_next_tab(open_tab):
    pages = pages_of("lms")
    last = max(index for index, page in enumerate(pages) if not page.optional)
    tab = open_tab()
    teacher = tab.window.teacher
    tab.qtbot.keyClick(tab.window, Qt.Key.Key_L)
    teacher.turn_to(last, -1)
    tab.qtbot.keyClick(tab.window, Qt.Key.Key_PageDown)
    assert (tab.window.current, teacher.index, teacher.stage) == ("finite", 0, 0)
    tab.qtbot.keyClick(tab.window, Qt.Key.Key_PageUp)
    assert (tab.window.current, teacher.index) == ("lms", last)
    assert teacher.stage == len(pages[last].stages) - 1
