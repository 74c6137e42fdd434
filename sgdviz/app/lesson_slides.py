"""A lesson, or a student's answers, as slides: one clean page for each stage or exercise."""

from collections.abc import Callable, Generator
from dataclasses import replace
from time import perf_counter
from typing import Any, TypeVar

from sgdviz.app.card import Card
from sgdviz.app.exercise_card import ExerciseCard
from sgdviz.app.slide import Size, Slide
from sgdviz.app.stage_screen import StageScreen
from sgdviz.engine.run import Frame
from sgdviz.engine.scene import Scene
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.marking import mark
from sgdviz.lessons.measuring import Job, Measurer, stage_frame
from sgdviz.lessons.plans import run_alone
from sgdviz.ui.theme import Theme

T = TypeVar("T")
_Step = tuple[float, Callable[[], object] | None]  # as in `export.Task`


def _on_the_worker(job: Job[T], progress: float) -> Generator[_Step, None, T]:
    results: list[T] = []

    def work() -> None:
        deadline = perf_counter() + 0.05
        try:
            while perf_counter() < deadline:
                next(job)
        except StopIteration as end:
            results.append(end.value)

    while not results:
        yield progress, work
    return results[0]


class _Deck:
    """Draws a lesson's pages, and hands each finished slide to `add`."""

    def __init__(
        self, lesson: Lesson, size: Size, dark: bool, add: Callable[[Slide], None]
    ) -> None:
        self._lesson = lesson
        self._size = size
        self._dark = dark
        self._add = add

    def stages(self, index: int, progress: float) -> Generator[_Step, None, None]:
        page = self._lesson.pages[index]
        large = Theme.fitting(*self._size, self._dark, presenting=True, large=True)
        with Slide(run_alone(page.scene), self._size, self._dark, theme=large) as slide:
            screen = StageScreen(slide.page, self._lesson, index, for_print=True)
            known: list[tuple[Scene, int | None, Frame[Any, Any]]] = []
            for stage, plan in enumerate(page.plans()):
                frames = []
                for scene in (*plan.pins, plan.rest):
                    found = [frame for *key, frame in known if key == [scene, plan.span]]
                    if not found:
                        frame = yield from _on_the_worker(stage_frame(scene, plan.span), progress)
                        known.append((scene, plan.span, frame))
                        found = [frame]
                    frames.append(found[0])
                shown = replace(frames.pop(), stepping=plan.stepping)
                slide.page.player.hold(shown)
                screen.show(plan, stage)
                slide.page.set_pins(plan.pins, frames)
                screen.come_to_rest()
                screen.refresh()
                slide.draw(shown)
                self._add(slide)

    def exercise(self, index: int, progress: float) -> Generator[_Step, None, None]:
        """With work on it, the student's run, answer and mark; otherwise just the task."""
        page = self._lesson.pages[index]
        assert page.exercise is not None
        scene = page.work.scene if page.work else page.scene
        outcome = None
        if page.work:
            outcome = yield from _on_the_worker(mark(page, Measurer()), progress)
        if page.work and not scene.step:  # a figure of a run that has not begun says nothing
            scene = replace(scene, step=None)
        job = stage_frame(scene, None, to_the_end=page.work is not None)
        frame = yield from _on_the_worker(job, progress)
        pinned = []
        for pin in scene.pins:
            pinned.append((yield from _on_the_worker(stage_frame(pin, None), progress)))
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

    def question_and_answer(self, index: int, progress: float) -> Generator[_Step, None, None]:
        """Two slides for a page with a question: as it opens, and at the end of its run."""
        page = self._lesson.pages[index]
        pinned = []
        for pin in page.scene.pins:
            pinned.append((yield from _on_the_worker(stage_frame(pin, None), progress)))
        frame = yield from _on_the_worker(stage_frame(page.scene, None), progress)
        with Slide(run_alone(page.scene), self._size, self._dark) as slide:
            card = self._card(slide, index)
            slide.page.view.set_arrangement(page.scene.arrangement)
            slide.page.set_pins(page.scene.pins, pinned)
            for revealed in (False, True) if page.question or page.answer else (True,):
                if revealed and frame.step == 0:
                    played = stage_frame(replace(page.scene, step=None), None, to_the_end=True)
                    frame = yield from _on_the_worker(played, progress)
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


def draw_lesson(
    lesson: Lesson, size: Size, dark: bool, add: Callable[[Slide], None]
) -> Generator[_Step, None, None]:
    deck = _Deck(lesson, size, dark, add)
    for index, page in enumerate(lesson.pages):
        progress = index / len(lesson.pages)
        if page.stages:
            yield from deck.stages(index, progress)
        elif page.exercise:
            yield from deck.exercise(index, progress)
        else:
            yield from deck.question_and_answer(index, progress)
