"""Measuring a lesson's claims and exercises."""

from collections.abc import Iterator
from dataclasses import dataclass

from sgdviz.engine.jobs import finish
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.marking import mark, try_exercise
from sgdviz.lessons.measuring import Measurer


@dataclass(frozen=True)
class Finding:
    lesson: str
    page: int
    claim: str
    holds: bool
    measured: float | str | None
    detail: str
    stage: int | None = None
    on_screen: bool = False  # whether it was measured on just the run that its stage comes to


def check(lesson: Lesson, seed: int | None = None) -> Iterator[Finding]:
    """Run every claim. An exercise is tried, or marked if a student has worked on the file."""
    measurer = Measurer(seed)
    handed_in = any(page.work for page in lesson.pages)
    for index, page in enumerate(lesson.pages, start=1):
        for claim in page.claims:
            outcome = finish(measurer.on_page(claim, page.scene))
            yield Finding(lesson.title, index, claim.says, *outcome)
        for stage, plan in enumerate(page.plans(), start=1):
            for claim in plan.stage.claims:
                outcome = finish(measurer.on_stage(claim, plan.rest, plan.pins))
                on_screen = measurer.scene_for(claim, plan.rest) == plan.rest
                yield Finding(lesson.title, index, claim.says, *outcome, stage, on_screen)
        if page.exercise and handed_in:
            outcome = finish(mark(page, measurer))
            yield Finding(lesson.title, index, f"The answer to '{page.title}' is right.", *outcome)
        elif page.exercise:
            outcome = finish(try_exercise(page, measurer))
            yield Finding(lesson.title, index, f"'{page.title}' can be solved.", *outcome)
