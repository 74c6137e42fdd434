"""Walking through a lesson, one click at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from sgdviz import catalog
from sgdviz.app.card import Card, Navigation
from sgdviz.app.lesson_display import LessonDisplay
from sgdviz.app.performer import Performer
from sgdviz.app.read_ahead import ReadAhead
from sgdviz.app.stage_screen import StageScreen
from sgdviz.app.window import Window
from sgdviz.engine.scene import Scene
from sgdviz.lessons import lesson as lessons
from sgdviz.lessons import order
from sgdviz.lessons.plans import StagePlan, run_alone


class Teacher(QObject):
    """The built-in lessons follow one another, so a clicker can go through both lectures.

    A lesson borrows each tab that it uses, and leaving it gives the user's own scenes back.
    """

    moved = Signal()  # to another page or stage, to rest, or out of the lesson
    entered_page = Signal(bool)  # with whether it is being put back as it began
    leaving_page = Signal()
    card_shown = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window = window
        self.lesson: lessons.Lesson | None = None
        self.path: Path | None = None  # of a lesson that is not built in
        self.index = 0
        self.stage = 0
        self.plans: list[StagePlan] = []  # of the page's stages
        self.revealed = False  # for a page without stages
        self.whole_tab = False
        self.own_scenes: dict[str, Scene] = {}
        self.display = LessonDisplay(self)
        self.display.rested.connect(self._rested)
        self._read_ahead = ReadAhead(window)
        self._built_in: str | None = None  # the topic, while its own lesson is open
        self._bookmarks: dict[str, int] = {}
        self._turning = False
        self._theme = window.theme  # differs from the window's while that is being rebuilt
        self._under_way = False  # whether the stage is to be performed, and not just shown
        window.rebuilt.connect(self._rebuilt)
        window.switched.connect(self._switched)
        window.offer("Lesson", "Open or leave the lesson", self.toggle, "L")
        window.offer("Lesson", "Show the whole tab, or return", self.toggle_whole_tab, "T")
        window.offer("Lesson", "Open this tab's exercises", self._open_exercises)
        window.offer("Lesson", "Open the lab sheet", self._open_lab)

    @property
    def page(self) -> lessons.Page | None:
        return self.lesson.pages[self.index] if self.lesson else None

    @property
    def card(self) -> Card | None:
        return self.display.card

    @property
    def screen(self) -> StageScreen | None:
        return self.display.screen

    @property
    def performer(self) -> Performer | None:
        return self.display.performer

    @property
    def at_rest(self) -> bool:
        """Whether no stage is under way."""
        return self.performer is None or self.performer.at_rest

    @property
    def navigation(self) -> Navigation | None:
        return self.display.navigation

    def open(
        self,
        lesson: lessons.Lesson,
        path: Path | None = None,
        index: int = 0,
        stage: int | None = None,
    ) -> None:
        """With `stage`, go straight to where that stage rests."""
        self._leave_page()
        self.lesson = lesson
        self.path = path
        self._built_in = None
        self._enter_page(index % len(lesson.pages), stage)

    def open_built_in(self, topic: str, index: int | None = None, stage: int | None = None) -> None:
        """By default at the page where it was left."""
        lesson = order.built_in_lesson(topic)
        self._leave_page()
        self.lesson = lesson
        self.path = None
        self._built_in = topic
        if index is None:
            index = self._bookmarks.get(topic, 0)
        self._enter_page(index % len(lesson.pages), stage)

    def _open_exercises(self) -> None:
        self.open(lessons.read_lesson(catalog.ENTRIES[self.window.current].exercises))

    def _open_lab(self) -> None:
        self.open(lessons.read_lesson(catalog.LAB))

    def close(self) -> None:
        self._leave_page()
        self.lesson = self.path = self._built_in = None
        self.plans = []
        current = self.window.current
        with self._turning_tabs():
            for scene in self.own_scenes.values():
                self.window.open_scene(scene)
            self.own_scenes = {}
            self.window.select(current)
            self._choose_type_size()
        self.display.restore(self.window.page)
        self.window.bar.show()
        self.moved.emit()

    def toggle(self) -> None:
        if self.lesson:
            self.close()
        else:
            self.open_built_in(self.window.current)

    def turn_to(self, index: int, stage: int | None = None) -> None:
        """Begin a page, or go straight to where one of its stages rests. The last is -1."""
        if self.performer and index == self.index and stage is not None:
            self._go_to_stage(stage % len(self.plans), perform=False)
        else:
            self._leave_page()
            self._enter_page(index, stage)

    def restore_page(self) -> None:
        self._leave_page()
        self._enter_page(self.index, None, afresh=True)

    def perform_again(self) -> None:
        if self.whole_tab:
            self.toggle_whole_tab()
        if self.performer:
            self._go_to_stage(self.stage, perform=True)

    def forward(self) -> None:
        _, click = self._coming_click()
        click()

    def next_click(self) -> str:
        """What `forward` would do, for the speaker. It may hold mathematics."""
        words, _ = self._coming_click()
        return words

    def _coming_click(self) -> tuple[str, Callable[[], None]]:
        lesson, page, window = self.lesson, self.page, self.window
        if lesson is None or page is None:
            return "Open this tab's lesson.", self.toggle
        if window.current != page.scene.topic:
            return "Return to the lesson.", partial(window.select, page.scene.topic)
        if self.plans and self.whole_tab:
            return "Return to the lesson.", self.toggle_whole_tab
        if self.performer and self.performer.busy:
            return "Finish this stage at once.", self._hurry
        if (stage := self.stage + 1) < len(self.plans):
            return self.plans[stage].in_words(), partial(self._go_to_stage, stage, perform=True)
        if not self.revealed:
            return f"Reveal the answer. {page.answer}", self.reveal
        if (index := order.page_after(lesson, self.index)) is not None:
            return f"Turn to the page: {lesson.pages[index].title}", partial(self.turn_to, index)
        if topic := order.neighbouring_topic(self._built_in, 1):
            words = f"Begin the next lesson: {catalog.ENTRIES[topic].title}"
            return words, partial(self.open_built_in, topic, 0)
        say_so = partial(window.page.banner.say, "note", "That was the last page.")
        return "Nothing: this is the end.", say_so

    def _hurry(self) -> None:
        assert self.performer is not None
        self.performer.hurry()
        self.moved.emit()

    def back(self) -> None:
        if self.lesson is None or self.page is None:
            return
        if self.window.current != self.page.scene.topic:
            self.window.select(self.page.scene.topic)
        elif self.plans and self.whole_tab:
            self.toggle_whole_tab()
        elif self.stage > 0:
            self.turn_to(self.index, self.stage - 1)
        elif (index := order.page_before(self.lesson, self.index)) is not None:
            self.turn_to(index, -1)
        elif topic := order.neighbouring_topic(self._built_in, -1):
            self.open_built_in(topic, order.core_pages(order.built_in_lesson(topic))[-1], -1)

    def reveal(self) -> None:
        """Show the answer, and play a run that has not begun as far as the page speaks of."""
        self.revealed = True
        self.display.set_revealed(True)
        claims = self.page.claims if self.page else ()
        steps = (claim.steps or 0 for claim in claims if not claim.set)
        self.window.player.play_from_start(until=max(steps, default=0))
        self.moved.emit()

    def toggle_whole_tab(self) -> None:
        """Returning to a stage puts it back as it was."""
        if self.page is None:
            return
        self.whole_tab = not self.whole_tab
        screen = self.screen
        self.display.remove()
        if screen:
            view = screen.page.view
            view.set_arrangement(replace(view.arrangement, panels=()))
        self._choose_type_size()
        self._show_page()
        self.moved.emit()

    def _go_to_stage(self, stage: int, perform: bool) -> None:
        self._read_ahead.stop()
        self.stage = stage
        self._under_way = perform
        self.window.drop_focus()  # or it would pass from a control that goes to one that comes
        if self.performer and perform:
            self.performer.perform(stage)
        elif self.performer:
            self.performer.jump_to(stage)
        self.moved.emit()

    def _enter_page(self, index: int, stage: int | None, afresh: bool = False) -> None:
        self.index = index
        page, window = self.page, self.window
        assert page is not None
        self.plans = page.plans()
        self.stage = (stage or 0) % len(self.plans) if self.plans else 0
        self.revealed = not (page.question or page.answer)
        self.whole_tab = False
        self._under_way = stage is None
        with self._turning_tabs():
            self._borrow(page.scene.topic)
            self._choose_type_size()
            with window.page.view.drawing_once():
                if self.plans:  # the stage arranges the plots and brings the pins
                    arrangement = window.page.view.arrangement
                    window.open_scene(replace(run_alone(page.scene), arrangement=arrangement))
                else:
                    window.open_scene(page.scene)
                self.entered_page.emit(afresh)
                window.player.set_speed(self._page_speed())
                self._show_page()
        self.moved.emit()

    @contextmanager
    def _turning_tabs(self) -> Iterator[None]:
        """Meanwhile a change of tab or of theme is the teacher's doing, and not the user's."""
        self._turning = True
        try:
            yield
        finally:
            self._turning = False

    def _leave_page(self) -> None:
        self._read_ahead.stop()
        self.leaving_page.emit()
        if self._built_in:
            self._bookmarks[self._built_in] = self.index
        self.display.remove()

    def _borrow(self, topic: str) -> None:
        self.window.select(topic)
        if topic not in self.own_scenes:
            self.own_scenes[topic] = self.window.page.scene()

    def _page_speed(self) -> float:
        assert self.page is not None
        return self.page.speed or catalog.ENTRIES[self.page.scene.topic].topic.presets[0].speed

    def _choose_type_size(self) -> None:
        """A change of size rebuilds the window."""
        self.window.large_type = bool(self.plans) and not self.whole_tab
        self.window.restyle()

    def _rebuilt(self) -> None:
        self._theme = self.window.theme
        if self.performer:
            self._under_way = self.performer.busy
        self.display.forget()
        if not self._turning:
            self._switched()

    def _switched(self) -> None:
        if self._turning or self._theme != self.window.theme:
            return
        if self.lesson is None and self.window.presenting:
            self._read_ahead.begin_lesson(self.window.current)
        if self._built_in and self._built_in != self.window.current:
            self.open_built_in(self.window.current)
        else:
            self.display.restore(self.window.page)
            self._show_page()

    def _show_page(self) -> None:
        """Unless it is on show already, or its tab has not been built."""
        lesson, page, window = self.lesson, self.page, self.window
        if lesson is None or page is None or self.display.tab:
            return
        tab = window.pages.get(page.scene.topic)
        if tab is None:
            return
        window.bar.setVisible(not window.presenting)
        if self.plans and not self.whole_tab:
            self.display.show_stages(tab, lesson, self.index, self.plans, self._page_speed())
            self._go_to_stage(self.stage, self._under_way)
        else:
            card = self.display.show_card(tab, lesson, self.index, self.whole_tab)
            card.reveal.clicked.connect(self.reveal)
            self.display.set_revealed(self.revealed)
            self._under_way = False
            self.card_shown.emit()
        self._connect_navigation()

    def _connect_navigation(self) -> None:
        navigation = self.navigation
        assert navigation is not None
        navigation.previous.clicked.connect(self.back)
        navigation.next.clicked.connect(self.forward)
        navigation.leave.clicked.connect(self.close)
        navigation.restore.clicked.connect(self.restore_page)
        navigation.contents.activated.connect(lambda index: self.turn_to(index))
        navigation.everything.setChecked(self.whole_tab)
        navigation.everything.clicked.connect(self.toggle_whole_tab)

    def _rested(self) -> None:
        assert self.lesson is not None
        next_topic = order.neighbouring_topic(self._built_in, 1)
        self._read_ahead.begin(self.lesson, self.index, self.stage, next_topic)
        self.moved.emit()
