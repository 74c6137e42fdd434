"""Lessons cannot drift from the truth."""

from pathlib import Path

import pytest

from sgdviz import catalog
from sgdviz.cli import main
from sgdviz.lessons.check import check
from sgdviz.lessons.lesson import read_lesson, save_lesson

LESSONS = dict(zip([*catalog.ENTRIES, "lab"], catalog.lessons(), strict=True))
LESSONS |= {f"{path.parent.name}-exercises": path for path in catalog.exercises()}
PAGE = '[[page]]\nscene = {topic = "lms", settings = {runs = 30}}\n'


@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize("name", LESSONS)
def test_every_claim_holds(name, seed):
    findings = list(check(read_lesson(LESSONS[name]), seed))
    assert findings
    assert [finding for finding in findings if not finding.holds] == []


def test_a_wrong_formula_fails_the_check(monkeypatch, capsys):
    from sgdviz.maths import linear

    right = linear.exact_floor  # given μ where it wants η
    monkeypatch.setattr(linear, "exact_floor", lambda model, rule, eta: right(model, rule, 2 * eta))
    assert main(["check", "lms"]) == 1
    assert "FAIL" in capsys.readouterr().out


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_survives_saving(name, tmp_path):
    lesson = read_lesson(LESSONS[name])
    save_lesson(lesson, tmp_path / "copy.toml")
    assert read_lesson(tmp_path / "copy.toml") == lesson


def test_the_released_lesson_format_opens_whole():
    lesson = read_lesson(Path(__file__).parent / "fixtures" / "format1" / "lesson.toml")
    first, second = lesson.pages
    assert (first.controls, first.locked, first.speed) == (("step_size", "runs"), ("runs",), 30)
    assert (first.scene.changes, second.scene.topic) == ({40: {"step_size": 0.05}}, "approx")
    assert all([first.title, first.text, first.question, first.answer])
    assert [finding.holds for finding in check(lesson)] == [True] * 3


@pytest.mark.parametrize(
    ("claim", "code", "words"),
    [
        ('value = "runs"\nlow = 31', 1, "runs = 30.00; wanted at least 31"),
        ('value = "excess_measured"\nlow = 0', 1, "has no value at step 1"),
        ('value = "excess"\nlow = 0', 1, "Unknown name 'excess'"),
        ('value = "0/0"\nlow = 0', 1, "FAIL"),
        ('value = "runs"', 2, "page 1: A claim needs"),
        ('value = "runs"\nlow = 1\nset = {rnus = 3}', 2, "Unknown setting"),
    ],
)
def test_a_claim_that_fails_says_why(tmp_path, capsys, claim, code, words):
    (tmp_path / "mine.toml").write_text(f"{PAGE}[[page.claims]]\nsteps = 1\n{claim}")
    assert main(["check", str(tmp_path / "mine.toml")]) == code
    assert words in "".join(capsys.readouterr())
