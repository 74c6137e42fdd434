"""Walking through a lesson, one click at a time."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from sgdviz import catalog
from sgdviz.app.card import Card, Navigation
from sgdviz.app.performer import Performer
from sgdviz.app.stage_screen import StageScreen
from sgdviz.app.window import Window
from sgdviz.engine.scene import Scene
from sgdviz.lessons import lesson as lessons
from sgdviz.lessons.measuring import Job
from sgdviz.lessons.plans import StagePlan, run_alone
from sgdviz.ui.equation import prepare
from sgdviz.ui.prose import prepare_prose


class Teacher(QObject):
    """The built-in lessons follow one another, so a clicker can go through both lectures.

    A lesson borrows each tab that it uses, and leaving it gives the user's own scenes back.
    """

    moved = Signal()  # to another page or stage, to rest, or out of the lesson
    entered_page = Signal(bool)  # with whether it is being put back as it began
    leaving_page = Signal()
    carded = Signal()  # `card` has been made anew
    uncarding = Signal()  # `card` is about to go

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
        # A stage has a screen and a performer. Any other page, and the whole tab, has a card.
        self.card: Card | None = None
        self.screen: StageScreen | None = None
        self.performer: Performer | None = None
        self._built_in: str | None = None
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
    def navigation(self) -> Navigation | None:
        card = self.screen.card if self.screen else self.card
        return card.navigation if card else None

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
        self.index = index % len(lesson.pages)
        self._enter_page(stage or 0, perform=stage is None)

    def open_built_in(self, topic: str, index: int | None = None) -> None:
        lesson = lessons.read_lesson(catalog.ENTRIES[topic].lesson)
        self._leave_page()
        self.open(lesson, None, self._bookmarks.get(topic, 0) if index is None else index)
        self._built_in = topic
        self.moved.emit()

    def _open_exercises(self) -> None:
        self.open(lessons.read_lesson(catalog.ENTRIES[self.window.current].exercises))

    def _open_lab(self) -> None:
        self.open(lessons.read_lesson(catalog.LAB))

    def close(self) -> None:
        self._leave_page()
        self.lesson = self.path = self._built_in = None
        self.plans = []
        current = self.window.current
        for scene in self.own_scenes.values():
            self.window.open_scene(scene)
        self.own_scenes = {}
        self.window.select(current)
        self._choose_type_size()
        self.moved.emit()

    def toggle(self) -> None:
        if self.lesson:
            self.close()
        else:
            self.open_built_in(self.window.current)

    def turn_to(self, index: int, stage: int | None = None) -> None:
        """Begin a page, or go straight to where one of its stages rests. The last is -1."""
        same_page = self.performer is not None and index == self.index
        if same_page and stage is not None:
            self._go_to_stage(stage % len(self.plans), perform=False)
            return
        assert self.lesson is not None
        coming = self.lesson.pages[index]
        same_tab = self.screen is not None and self.screen.page.entry.name == coming.scene.topic
        if self.performer and self.screen and same_tab and coming.stages:
            self.leaving_page.emit()
            self.performer.stop()
            self.screen.make_way()
            self.screen = self.performer = None
        else:
            self._leave_page()
        self.index = index
        self._enter_page(stage or 0, perform=stage is None)

    def restore_page(self) -> None:
        self._leave_page()
        self._enter_page(0, perform=True, afresh=True)

    def perform_again(self) -> None:
        if self.whole_tab:
            self.toggle_whole_tab()
        if self.performer:
            self._go_to_stage(self.stage, perform=True)

    def forward(self) -> None:
        if self.lesson is None or self.page is None:
            self.open_built_in(self.window.current)
        elif self.window.current != self.page.scene.topic:
            self.window.select(self.page.scene.topic)
        elif self.plans and self.whole_tab:
            self.toggle_whole_tab()
        elif self.performer and self.performer.busy:
            self.performer.hurry()
            self.moved.emit()
        elif self.stage + 1 < len(self.plans):
            self._go_to_stage(self.stage + 1, perform=True)
        elif not self.revealed:
            self.reveal()
        elif (index := self._core_page(1)) is not None:
            self.turn_to(index)
        elif topic := self._neighbour(1):
            self.open_built_in(topic, 0)
        else:
            self.window.page.banner.say("note", "That was the last page.")

    def back(self) -> None:
        if self.lesson is None:
            return
        if self.plans and self.whole_tab:
            self.toggle_whole_tab()
        elif self.stage > 0:
            self.turn_to(self.index, self.stage - 1)
        elif (index := self._core_page(-1)) is not None:
            self.turn_to(index, -1)
        elif topic := self._neighbour(-1):
            pages = lessons.read_lesson(catalog.ENTRIES[topic].lesson).pages
            last = max(at for at, page in enumerate(pages) if not page.optional)
            self.open_built_in(topic, last)
            self.turn_to(last, -1)

    def next_click(self) -> str:
        """What `forward` would do, for the speaker. It may hold mathematics."""
        if self.lesson is None or self.page is None:
            return "Open this tab's lesson."
        if self.window.current != self.page.scene.topic or (self.plans and self.whole_tab):
            return "Return to the lesson."
        if self.performer and self.performer.busy:
            return "Finish this stage at once."
        if self.stage + 1 < len(self.plans):
            return self.plans[self.stage + 1].in_words()
        if not self.revealed:
            return f"Reveal the answer. {self.page.answer}"
        if (index := self._core_page(1)) is not None:
            return f"Turn to the page: {self.lesson.pages[index].title}"
        if topic := self._neighbour(1):
            return f"Begin the next lesson: {catalog.ENTRIES[topic].title}"
        return "Nothing: this is the end."

    def _core_page(self, direction: int) -> int | None:
        assert self.lesson is not None
        index = self.index + direction
        while 0 <= index < len(self.lesson.pages):
            if not self.lesson.pages[index].optional:
                return index
            index += direction
        return None

    def _neighbour(self, direction: int) -> str | None:
        if self._built_in is None:
            return None
        names = list(catalog.ENTRIES)
        place = names.index(self._built_in) + direction
        return names[place] if 0 <= place < len(names) else None

    def reveal(self) -> None:
        """Show the answer, and play a run that has not begun as far as the page speaks of."""
        self.revealed = True
        self._show_state()
        claims = self.page.claims if self.page else ()
        steps = (claim.steps or 0 for claim in claims if not claim.set)
        self.window.player.play_from_start(until=max(steps, default=0))
        self.moved.emit()

    def toggle_whole_tab(self) -> None:
        """Returning to a stage puts it back as it was."""
        if self.page is None:
            return
        self.whole_tab = not self.whole_tab
        self._undress(keep_zoom=True)
        if not self._choose_type_size():
            self._dress()
        self.moved.emit()

    def _go_to_stage(self, stage: int, perform: bool) -> None:
        self.stage = stage
        self._under_way = perform
        self.window.drop_focus()  # or it would pass from a control that goes to one that comes
        if self.performer and perform:
            self.performer.perform(stage)
        elif self.performer:
            self.performer.jump_to(stage)
        self.moved.emit()

    def _enter_page(self, stage: int, perform: bool, afresh: bool = False) -> None:
        page, window = self.page, self.window
        assert page is not None
        self.plans = page.plans()
        self.stage = stage % len(self.plans) if self.plans else 0
        self.revealed = not (page.question or page.answer)
        self.whole_tab = False
        self._under_way = perform
        self._turning = True
        try:
            self._borrow(page.scene.topic)
            scene = page.scene
            if self.plans:
                scene = replace(run_alone(scene), arrangement=self.plans[self.stage].arrangement)
            window.open_scene(scene)
            self.entered_page.emit(afresh)
            window.player.set_speed(self._page_speed())
            self._choose_type_size()
        finally:
            self._turning = False
        self._dress()
        self.moved.emit()

    def _leave_page(self) -> None:
        if self.card or self.screen:
            self.leaving_page.emit()
        if self._built_in:
            self._bookmarks[self._built_in] = self.index
        self._undress()

    def _borrow(self, topic: str) -> None:
        self.window.select(topic)
        if topic not in self.own_scenes:
            self.own_scenes[topic] = self.window.page.scene()

    def _page_speed(self) -> float:
        assert self.page is not None
        return self.page.speed or catalog.ENTRIES[self.page.scene.topic].topic.presets[0].speed

    def _choose_type_size(self) -> bool:
        """Whether the window was rebuilt for it."""
        theme = self.window.theme
        self.window.large_type = bool(self.plans) and not self.whole_tab
        self.window.restyle()
        return self.window.theme != theme

    def _rebuilt(self) -> None:
        self._theme = self.window.theme
        if self.performer and self.screen:
            self._under_way = self.performer.busy
            self.performer.stop()
            self.screen.detach()
        self.uncarding.emit()
        self.card = self.screen = self.performer = None
        if not self._turning:
            self._dress()

    def _switched(self) -> None:
        if self._turning or self.page is None or self._theme != self.window.theme:
            return
        if self._built_in and self._built_in != self.window.current:
            self.open_built_in(self.window.current)
        else:
            self._dress()

    def _dress(self) -> None:
        page, window = self.page, self.window
        if page is None or page.scene.topic not in window.pages or self.card or self.screen:
            return
        if self.plans and not self.whole_tab:
            self._dress_stage()
        else:
            self._dress_card()
        navigation = self.navigation
        assert navigation is not None
        navigation.previous.clicked.connect(self.back)
        navigation.next.clicked.connect(self.forward)
        navigation.leave.clicked.connect(self.close)
        navigation.restore.clicked.connect(self.restore_page)
        navigation.contents.activated.connect(lambda index: self.turn_to(index))
        navigation.everything.setChecked(self.whole_tab)
        navigation.everything.clicked.connect(self.toggle_whole_tab)
        window.bar.setVisible(not window.presenting)

    def _dress_stage(self) -> None:
        assert self.lesson is not None
        assert self.page is not None
        tab = self.window.pages[self.page.scene.topic]
        self.screen = StageScreen(tab, self.lesson, self.index)
        self.performer = Performer(self.screen, self.plans, self._page_speed())
        self.performer.rested.connect(self._rested)
        self._go_to_stage(self.stage, self._under_way)

    def _dress_card(self) -> None:
        assert self.lesson is not None
        assert self.page is not None
        tab = self.window.pages[self.page.scene.topic]
        self.card = Card(self.window.theme, self.lesson, self.index)
        self.card.reveal.clicked.connect(self.reveal)
        tab.set_card(self.card)
        tab.set_controls(None if self.whole_tab else self.page.controls, self.page.locked)
        self._under_way = False
        self._show_state()
        self.carded.emit()

    def _rested(self) -> None:
        assert self.screen is not None
        if missing := self.screen.unknown_names():
            message = f"This stage asks for {', '.join(missing)}, which the tab does not show here."
            self.screen.page.banner.say("refused", message)
        self._typeset_ahead()
        self.moved.emit()

    def _typeset_ahead(self) -> None:
        """While the speaker talks, so that the next click does not wait for it."""
        assert self.lesson is not None
        coming = [plan.stage for plan in self.plans[self.stage + 1 : self.stage + 2]]
        if (index := self._core_page(1)) is not None:
            coming += self.lesson.pages[index].stages[:1]

        def typeset() -> Job[None]:
            for stage in coming:
                for text in (stage.say, stage.ask or "", stage.then):
                    prepare_prose(text)
                    yield
                prepare(stage.formula)

        self.window.worker.submit_in_slices(typeset(), lambda _: None)

    def _show_state(self) -> None:
        if self.card and self.page:
            self.card.set_revealed(self.revealed)
            self.window.pages[self.page.scene.topic].conceal(not self.revealed)

    def _undress(self, keep_zoom: bool = False) -> None:
        if self.performer and self.screen:
            self.performer.stop()
            self.screen.remove(keep_zoom)
        elif self.card and self.page:
            self.uncarding.emit()
            tab = self.window.pages[self.page.scene.topic]
            tab.set_card(None)
            tab.set_controls(None, ())
            tab.conceal(False)
        self.window.bar.show()
        self.card = self.screen = self.performer = None
