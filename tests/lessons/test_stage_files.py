"""Stages and exercises in files: reading, saving, measuring and recording."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sgdviz import catalog
from sgdviz.cli import main
from sgdviz.engine.arrangement import Arrangement, PlotOptions
from sgdviz.engine.report import number, percent
from sgdviz.errors import InputError
from sgdviz.lessons.check import check
from sgdviz.lessons.lesson import Lesson, Page, read_lesson, save_lesson
from sgdviz.lessons.measuring import number_shown
from sgdviz.lessons.plans import next_plan, opening_plan
from sgdviz.lessons.recording import record_stage

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format2"
PAGE = '[[page]]\nscene = {topic = "lms", step = 0, settings = {runs = 30}}\n'
STAGE = "[[page.stages]]\n"
EXERCISE = '[page.exercise]\ntask = "Do it."\n'


@pytest.mark.parametrize("name", ["lesson", "exercises", "answers"])
def test_the_format_survives_saving(name, tmp_path):
    lesson = read_lesson(FIXTURES / f"{name}.toml")
    save_lesson(lesson, tmp_path / "copy.toml")
    assert read_lesson(tmp_path / "copy.toml") == lesson


def test_check_says_which_claims_are_on_screen(capsys):
    def found(*options):
        assert main(["check", str(FIXTURES / "lesson.toml"), "--json", *options]) == 0
        claims = json.loads(capsys.readouterr().out)["claims"]
        return [(claim["page"], claim["stage"], claim["on_screen"]) for claim in claims]

    assert found() == [(1, 2, True), (1, 2, False), (3, 1, True)]
    assert found("--seed", "5")[0] == (1, 2, False)


def test_a_claim_without_a_stage_is_never_on_screen():
    findings = check(read_lesson(FIXTURES.parent / "format1" / "lesson.toml"))
    assert {(finding.stage, finding.on_screen) for finding in findings} == {(None, False)}


def test_check_marks_handed_in_answers():
    findings = list(check(read_lesson(FIXTURES / "answers.toml")))
    assert [finding.holds for finding in findings] == [True, True, False]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (STAGE + "plya = 3", "Stage 1: Unknown entry 'plya'. Did you mean 'play'?"),
        (STAGE + "play = 9\n" + STAGE + "play = 3", "Stage 2: play is the step to stop at"),
        (STAGE + "set = {step_size = -1}", "step_size must be between"),
        (STAGE + 'pin = "yes"', "pin must be true or false"),
        ((STAGE + "pin = true\n") * 5, "Stage 5: That makes more than 4 pins"),
        (STAGE * 51, "at most 50 entries"),
        (STAGE + 'point = {panel = "excess", x = 1}', "point needs a panel"),
        (STAGE + "plots.excess.x = [2, 1]", "the lower first"),
        (STAGE + 'scene = {topic = "race"}', "needs a new page"),
        (STAGE + "formula = '" + r"\sqrt{" * 30 + "x" + "}" * 30 + "'", "nested at most"),
        ('question = "Why?"\n' + STAGE, "Move those words into its stages"),
        (EXERCISE, "just one of number, choices and goals"),
        (EXERCISE + 'choices = [{value = "runs", low = 1}]', "2 to 6 choices"),
    ],
)
def test_a_fault_names_its_place_and_cause(tmp_path, text, words):
    (tmp_path / "mine.toml").write_text(PAGE + text)
    with pytest.raises(InputError, match="page 1") as refusal:
        read_lesson(tmp_path / "mine.toml")
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("exercise", "words"),
    [
        ('goals = [{value = "runs", low = 1, steps = 1}]', "as it opens"),
        ('goals = [{value = "runs", low = 99, steps = 1}]', "not met"),
        (
            'choices = [{value = "1", low = 0, steps = 1}, {value = "2", low = 0, steps = 1}]',
            "1; 2",
        ),
        ('number = {value = "flor", steps = 1}', "flor"),
    ],
)
def test_an_unsound_exercise_fails_the_check(tmp_path, exercise, words):
    (tmp_path / "mine.toml").write_text(PAGE + EXERCISE + exercise)
    (finding,) = check(read_lesson(tmp_path / "mine.toml"))
    assert not finding.holds
    assert words in finding.detail


@pytest.mark.parametrize("value", [0, 0.00664, -12.5, 123456, 3.2e-9, -4.5e12])
def test_a_readouts_number_is_read_back(value):
    assert number_shown(f"{number(value, 6)} ± 0.1") == pytest.approx(value)
    assert number_shown(percent(0.956)) == 95.6
    assert number_shown(number(None)) is None


@pytest.mark.parametrize("seed", range(8))
def test_recorded_stages_lead_to_the_screens_that_were_set_up(seed, tmp_path):
    rng = np.random.default_rng(seed)
    first = replace(catalog.entry("lms").scene().with_settings({"runs": 3}), step=0)
    run, pins, arrangement = catalog.start(first), (), Arrangement()
    plan, stages, screens = opening_plan(first), [], []
    for _ in range(6):
        for action in rng.integers(8, size=3):
            if action < 2:
                run.run_to(int(rng.integers(60)))
            elif action < 5:
                name = ["step_size", "rotation", "noise_std"][action - 2]
                run.edit({name: round(rng.uniform(0.01, 0.1), 3)})
            elif action == 5:
                pins = (*pins, run.scene())[-4:]
            elif action == 6:
                pins, arrangement = pins[1:], Arrangement()
            else:
                arrangement = Arrangement(("excess",), {"excess": PlotOptions(x=(1.0, 9.0))})
        screens.append(replace(run.scene(), pins=pins, arrangement=arrangement))
        stages.append(record_stage(plan, screens[-1], opening=0))
        plan = next_plan(plan, stages[-1])
    save_lesson(Lesson("Mine", (Page(first, "", stages=tuple(stages)),)), tmp_path / "mine.toml")
    for plan, screen in zip(
        read_lesson(tmp_path / "mine.toml").pages[0].plans(), screens, strict=True
    ):
        runs = [replace(scene, step=scene.step or 0) for scene in (plan.rest, *plan.pins)]
        assert runs == [replace(screen, pins=(), arrangement=Arrangement()), *screen.pins]
        chosen = {name: one for name, one in plan.arrangement.plots.items() if one != PlotOptions()}
        assert Arrangement(plan.arrangement.panels, chosen) == screen.arrangement
