"""A lesson, or a student's answers, as slides: one clean page for each stage or exercise."""

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any

from sgdviz.app.card import Card
from sgdviz.app.exercise_card import ExerciseCard
from sgdviz.app.slide import Size, Slide
from sgdviz.app.stage_screen import StageScreen
from sgdviz.app.tasks import Step, Task, on_the_worker
from sgdviz.engine.run import Frame
from sgdviz.engine.scene import Scene
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.marking import mark
from sgdviz.lessons.measuring import Measurer
from sgdviz.lessons.plans import run_alone
from sgdviz.lessons.replay import StageFrames, frame_of
from sgdviz.ui.theme import Theme


def _pin_frames(scene: Scene, progress: float) -> Generator[Step, None, list[Frame[Any, Any]]]:
    frames = []
    for pin in scene.pins:
        frames.append((yield from on_the_worker(frame_of(pin, to_the_end=True), progress)))
    return frames


class _Deck:
    """Draws a lesson's pages, and hands each finished slide to `add`."""

    def __init__(
        self, lesson: Lesson, size: Size, dark: bool, add: Callable[[Slide], None]
    ) -> None:
        self._lesson = lesson
        self._size = size
        self._dark = dark
        self._add = add

    def stages(self, index: int, progress: float) -> Task:
        page = self._lesson.pages[index]
        large = Theme.fitting(*self._size, self._dark, presenting=True, large=True)
        with Slide(run_alone(page.scene), self._size, self._dark, theme=large) as slide:
            screen = StageScreen(slide.page, self._lesson, index, for_print=True)
            known = StageFrames()
            for stage, plan in enumerate(page.plans()):
                job = known.make((*plan.pins, plan.rest), plan.span)
                frames = yield from on_the_worker(job, progress)
                shown = replace(frames.pop(), stepping=plan.stepping)
                slide.page.player.hold(shown)
                slide.page.refresh()  # which lays out the panels that the stage names
                screen.show(plan, stage)
                screen.set_pins(plan.pins, frames)
                screen.finish_arranging()
                screen.come_to_rest()
                slide.draw(shown)
                self._add(slide)

    def exercise(self, index: int, progress: float) -> Task:
        """With work on it, the student's run, answer and mark; otherwise just the task."""
        page = self._lesson.pages[index]
        assert page.exercise is not None
        scene = page.work.scene if page.work else page.scene
        outcome = None
        if page.work:
            outcome = yield from on_the_worker(mark(page, Measurer()), progress)
        if page.work and not scene.step:  # a figure of a run that has not begun says nothing
            scene = replace(scene, step=None)
        job = frame_of(scene, to_the_end=page.work is not None)
        frame = yield from on_the_worker(job, progress)
        pinned = yield from _pin_frames(scene, progress)
        with Slide(run_alone(scene), self._size, self._dark) as slide:
            card = self._card(slide, index)
            answer = ExerciseCard(slide.theme, page.exercise)
            card.stack.addWidget(answer)
            answer.for_print(page.work, outcome)
            answer.show()
            slide.page.conceal(not (page.exercise.theory or (outcome and outcome[0])))
            slide.page.view.set_arrangement(scene.arrangement)
            slide.page.set_pins(scene.pins, pinned)
            slide.draw(frame)
            self._add(slide)

    def question_and_answer(self, index: int, progress: float) -> Task:
        """Two slides for a page with a question: as it opens, and at the end of its run."""
        page = self._lesson.pages[index]
        pinned = yield from _pin_frames(page.scene, progress)
        frame = yield from on_the_worker(frame_of(page.scene, to_the_end=False), progress)
        with Slide(run_alone(page.scene), self._size, self._dark) as slide:
            card = self._card(slide, index)
            slide.page.view.set_arrangement(page.scene.arrangement)
            slide.page.set_pins(page.scene.pins, pinned)
            for revealed in (False, True) if page.question or page.answer else (True,):
                if revealed and frame.step == 0:
                    played = frame_of(replace(page.scene, step=None), to_the_end=True)
                    frame = yield from on_the_worker(played, progress)
                card.set_revealed(revealed)
                slide.page.conceal(not revealed)
                slide.draw(frame)
                self._add(slide)

    def _card(self, slide: Slide, index: int) -> Card:
        page = self._lesson.pages[index]
        card = Card(slide.theme, self._lesson, index)
        card.for_print()
        card.set_revealed(True)
        slide.page.set_card(card)
        slide.page.set_controls(page.controls, page.locked)
        slide.page.view.set_clean(True)
        return card


def draw_lesson(lesson: Lesson, size: Size, dark: bool, add: Callable[[Slide], None]) -> Task:
    deck = _Deck(lesson, size, dark, add)
    for index, page in enumerate(lesson.pages):
        progress = index / len(lesson.pages)
        if page.stages:
            yield from deck.stages(index, progress)
        elif page.exercise:
            yield from deck.exercise(index, progress)
        else:
            yield from deck.question_and_answer(index, progress)
