"""Doing exercises: checking an answer, keeping the work, and handing it in."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer

from sgdviz.app.exercise_card import PRACTICE, ExerciseCard
from sgdviz.app.exporter import Exporter
from sgdviz.app.teacher import Teacher
from sgdviz.app.window import Window
from sgdviz.errors import InputError
from sgdviz.lessons.exercises import Work
from sgdviz.lessons.lesson import Lesson, read_lesson, save_lesson
from sgdviz.lessons.marking import mark
from sgdviz.lessons.measuring import Measurer, Outcome
from sgdviz.lessons.workbook import Workbook
from sgdviz.ui.dialogs import ask_path
from sgdviz.ui.value_box import read_number

_AUTOSAVE = 3000  # ms


class Homework(QObject):
    def __init__(self, window: Window, teacher: Teacher, exporter: Exporter, folder: Path) -> None:
        super().__init__(window)
        self._window = window
        self._teacher = teacher
        self._exporter = exporter
        self.workbook = Workbook(folder)
        self.card: ExerciseCard | None = None
        self._work: Work | None = None  # on the page shown
        self._outcome: Outcome | None = None
        self._markings = 0  # counts requests, so that a late mark for an old answer is dropped
        teacher.entered_page.connect(self._restore)
        teacher.card_shown.connect(self._show)
        teacher.display.removing_card.connect(self._drop_card)
        teacher.leaving_page.connect(self._leave)
        window.closing.connect(self._leave)
        window.offer("Lesson", "Hand in these exercises…", self.hand_in)
        self._autosave = QTimer(self, interval=_AUTOSAVE)
        self._autosave.timeout.connect(self._keep_from_card)

    def _restore(self, afresh: bool) -> None:
        page = self._teacher.page
        if page is None or page.exercise is None:
            return
        self._work = Work(page.scene)
        self._autosave.start()
        try:
            self._work = self.workbook.work_on(page) or self._work
        except (InputError, OSError) as error:
            self._window.complain(error)
        if afresh:
            self._work = replace(self._work, scene=page.scene)
        elif self._work.scene != page.scene:
            self._window.open_scene(self._work.scene)
        if self._work.checks:
            self._mark()

    def _show(self) -> None:
        page, card = self._teacher.page, self._teacher.card
        if page is None or page.exercise is None or card is None or self._work is None:
            return
        self.card = ExerciseCard(self._window.theme, page.exercise)
        self.card.fill(self._work)
        self.card.check.clicked.connect(self._check)
        self.card.number.returnPressed.connect(self._check)
        self.card.hint_button.clicked.connect(lambda: self._change(hint_seen=True))
        self.card.answer_button.clicked.connect(lambda: self._change(answer_seen=True))
        self.card.hand_in.clicked.connect(self.hand_in)
        self.card.number.textEdited.connect(self._answer_changed)
        for choice in self.card.choices:
            choice.clicked.connect(self._answer_changed)
        card.stack.addWidget(self.card)
        self._display()

    def _answer_changed(self) -> None:
        self._markings += 1
        self._outcome = None
        self._keep_from_card()

    def _display(self) -> None:
        page, work = self._teacher.page, self._work
        if self.card is None or work is None or page is None or page.exercise is None:
            return
        self.card.display(work, self._outcome)
        solved = self._outcome is not None and self._outcome[0]
        concealed = not (page.exercise.theory or solved or work.answer_seen)
        tab = self._window.pages.get(page.scene.topic)
        if tab and tab.strip.concealed != concealed:
            tab.conceal(concealed)

    def _change(self, **changes: Any) -> None:
        page, work = self._teacher.page, self._work
        if page is None or work is None:
            return
        tab = self._window.pages.get(page.scene.topic)
        if tab and tab.player.answered and not tab.player.travelling:
            work = replace(work, scene=tab.scene())
        self._work = replace(work, **changes)
        self._window.attempt(partial(self.workbook.keep, page, self._work))
        self._display()

    def _typed_number(self) -> float | None:
        assert self.card is not None
        return read_number(self.card.number.text()) if self.card.number.text().strip() else None

    def _keep_from_card(self) -> None:
        if self.card is None:
            return
        try:
            self._change(choice=self.card.chosen(), number=self._typed_number())
        except InputError:  # a number that is half typed
            self._change(choice=self.card.chosen())

    def _drop_card(self) -> None:
        self._keep_from_card()
        self.card = None

    def _leave(self) -> None:
        self._drop_card()
        self._autosave.stop()
        self._markings += 1
        self._work = self._outcome = None

    def _check(self) -> None:
        if self.card is None or self._work is None:
            return
        try:
            number = self._typed_number()
        except InputError as error:
            self.card.say(str(error), "no")
            return
        choice = self.card.chosen()
        if (
            number is None
            and choice is None
            and (self.card.choices or self.card.number.isVisible())
        ):
            self.card.say("Give your answer first.")
            return
        self._outcome = None
        self._change(number=number, choice=choice, checks=self._work.checks + 1)
        self.card.say("Measuring…")
        self._mark()

    def _mark(self) -> None:
        assert self._teacher.page is not None
        self._markings += 1
        request = self._markings
        job = mark(replace(self._teacher.page, work=self._work), Measurer())
        self._window.worker.submit_in_slices(job, self._marked, lambda: request == self._markings)

    def _marked(self, outcome: Outcome | Exception) -> None:
        if isinstance(outcome, Exception):
            self._window.complain(outcome)
        else:
            self._outcome = outcome
        self._display()

    def hand_in(self) -> None:
        lesson = self._teacher.lesson
        if lesson is None or not any(page.exercise for page in lesson.pages):
            raise InputError("Open some exercises first.")
        self._keep_from_card()
        write = partial(self._write, self.workbook.filled_in(lesson))
        kinds = "A PDF, with a lesson file beside it (*.pdf)"
        ask_path(self._window, "Hand in", kinds, write, "my-answers.pdf")

    def _write(self, lesson: Lesson, chosen: Path) -> None:
        def write() -> None:
            beside = _free_name(chosen.with_suffix(".toml"))
            save_lesson(lesson, beside)
            message = f"Saved {chosen.with_suffix('.pdf')}, and {beside.name} beside it. {PRACTICE}"
            self._exporter.write_slides(lesson, chosen.with_suffix(".pdf"), message)

        self._window.attempt(write)


def _free_name(path: Path) -> Path:
    """The file dialog asked only about the PDF, so nothing but earlier answers is replaced."""
    while path.exists() and not _holds_answers(path):
        path = path.with_stem(f"{path.stem}-answers")
    return path


def _holds_answers(path: Path) -> bool:
    try:
        return any(page.work for page in read_lesson(path).pages)
    except InputError:
        return False
