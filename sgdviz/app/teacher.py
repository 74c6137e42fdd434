"""Walking through a lesson: predict, reveal, next."""

from pathlib import Path

from PySide6.QtCore import QObject

from sgdviz import catalog
from sgdviz.app.card import Card
from sgdviz.app.window import Window
from sgdviz.lessons import lesson as lessons


class Teacher(QObject):
    """The built-in lessons follow one another, so a clicker can go through both lectures."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window = window
        self.lesson: lessons.Lesson | None = None
        self.path: Path | None = None  # of a lesson that is not built in
        self.card: Card | None = None
        self.index, self.revealed = 0, False
        self._built_in: str | None = None
        self._bookmarks: dict[str, int] = {}
        self._everything = self._turning = False
        window.rebuilt.connect(self._rebuilt)
        window.switched.connect(self._switched)
        window.offer("Lesson", "Open or leave the lesson", self.toggle, "L")
        window.offer("Lesson", "Reveal, or next page", self.forward, "PgDown")
        window.offer("Lesson", "Previous page", self.back, "PgUp")
        window.offer("Lesson", "Open the lab sheet", self._open_lab)
        window.offer("Run", "Step forward", lambda: window.player.step(1), "Right")
        window.offer("Run", "Step back", lambda: window.player.step(-1), "Left")

    def _open_lab(self) -> None:
        self.open(lessons.read_lesson(catalog.LAB))

    @property
    def page(self) -> lessons.Page | None:
        return self.lesson.pages[self.index] if self.lesson else None

    def open(self, lesson: lessons.Lesson, path: Path | None = None, index: int = 0) -> None:
        self._undress()
        self.lesson, self.path, self._built_in = lesson, path, None
        self.index = index % len(lesson.pages)
        self.turn_to(self.index)

    def open_built_in(self, topic: str, index: int | None = None) -> None:
        lesson = lessons.read_lesson(catalog.ENTRIES[topic].lesson)
        self.open(lesson, None, self._bookmarks.get(topic, 0) if index is None else index)
        self._built_in = topic

    def close(self) -> None:
        self._undress()
        self.lesson = self.path = self._built_in = None

    def toggle(self) -> None:
        if self.lesson:
            self.close()
        else:
            self.open_built_in(self.window.current)

    def turn_to(self, index: int) -> None:
        assert self.lesson is not None
        page = self.lesson.pages[index]
        if self.page and self.page.scene.topic != page.scene.topic:
            self._undress()
        self.card, self.index, self._everything = None, index, False
        self.revealed, self._turning = not (page.question or page.answer), True
        try:
            self.window.open_scene(page.scene)
        finally:
            self._turning = False
        self.window.player.set_speed(page.speed or self.window.page.entry.topic.presets[0].speed)
        self.window.page.view.enlarge(None)
        self._dress()

    def forward(self) -> None:
        if self.lesson is None or self.page is None:
            self.open_built_in(self.window.current)
        elif self.window.current != self.page.scene.topic:
            self.window.select(self.page.scene.topic)
        elif not self.revealed:
            self.reveal()
        elif self.index + 1 < len(self.lesson.pages):
            self.turn_to(self.index + 1)
        else:
            self._neighbour(1)

    def back(self) -> None:
        if self.lesson and self.index:
            self.turn_to(self.index - 1)
        elif self.lesson:
            self._neighbour(-1)

    def _neighbour(self, direction: int) -> None:
        names = list(catalog.ENTRIES)
        place = names.index(self._built_in) + direction if self._built_in else -1
        if 0 <= place < len(names):
            self.open_built_in(names[place], 0 if direction > 0 else -1)
        elif direction > 0:
            self.window.page.banner.say("note", "That was the last page.")

    def reveal(self) -> None:
        """Show the answer, and play a run that has not begun as far as the page speaks of."""
        self.revealed = True
        self._show_state()
        claims = self.page.claims if self.page else ()
        steps = (claim.steps or 0 for claim in claims if not claim.set)
        self.window.player.play_from_start(until=max(steps, default=0))

    def _rebuilt(self) -> None:
        self.card = None
        self._dress()

    def _switched(self) -> None:
        if self._turning or self.page is None:
            return
        if self._built_in and self._built_in != self.window.current:
            self.open_built_in(self.window.current)
        elif self.card is None:
            self._dress()

    def _dress(self) -> None:
        page, window = self.page, self.window
        if self.lesson is None or page is None or page.scene.topic not in window.pages or self.card:
            return
        card = self.card = Card(window.theme, self.lesson, self.index)
        card.previous.clicked.connect(self.back)
        card.next.clicked.connect(self.forward)
        card.reveal.clicked.connect(self.reveal)
        card.leave.clicked.connect(self.close)
        card.restore.clicked.connect(lambda: self.turn_to(self.index))
        card.contents.activated.connect(self.turn_to)
        card.everything.setChecked(self._everything)
        card.everything.toggled.connect(self._show_everything)
        window.pages[page.scene.topic].set_card(card)
        window.bar.setVisible(not window.presenting)
        self._show_everything(self._everything)
        self._show_state()

    def _show_everything(self, everything: bool) -> None:
        self._everything = everything
        if self.page:
            only = None if everything else self.page.controls
            self.window.pages[self.page.scene.topic].set_controls(only, self.page.locked)

    def _show_state(self) -> None:
        if self.card and self.page:
            self.card.set_revealed(self.revealed)
            self.window.pages[self.page.scene.topic].conceal(not self.revealed)

    def _undress(self) -> None:
        if self._built_in:
            self._bookmarks[self._built_in] = self.index
        if self.card and self.page:
            tab = self.window.pages[self.page.scene.topic]
            tab.set_card(None)
            tab.set_controls(None, ())
            tab.conceal(False)
            self.window.bar.show()
        self.card = None
