"""Putting a lesson's page on its tab, and taking it off again."""

from PySide6.QtCore import QObject, Signal

from sgdviz.app.card import Card, Navigation
from sgdviz.app.page import Page
from sgdviz.app.performer import Performer
from sgdviz.app.stage_screen import StageScreen, restore_tab
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.plans import StagePlan


class LessonDisplay(QObject):
    """Stages have a screen and a performer. Any other page, and the whole tab, has a card."""

    rested = Signal()  # a stage has come to rest
    removing_card = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tab: Page | None = None
        self.card: Card | None = None
        self.screen: StageScreen | None = None
        self.performer: Performer | None = None
        self._limits_controls = False  # whether the card came with a form of its own
        self._unrestored: set[Page] = set()

    @property
    def navigation(self) -> Navigation | None:
        card = self.screen.card if self.screen else self.card
        return card.navigation if card else None

    def show_stages(
        self, tab: Page, lesson: Lesson, index: int, plans: list[StagePlan], speed: float
    ) -> None:
        self.tab = tab
        self._unrestored.discard(tab)
        self.screen = StageScreen(tab, lesson, index)
        self.performer = Performer(self.screen, plans, speed)
        self.performer.rested.connect(self._rested)

    def show_card(self, tab: Page, lesson: Lesson, index: int, whole_tab: bool) -> Card:
        page = lesson.pages[index]
        self.restore(tab)
        self.tab = tab
        self.card = Card(tab.theme, lesson, index)
        tab.set_card(self.card)
        only = None if whole_tab else page.controls
        self._limits_controls = only is not None or bool(page.locked)
        if self._limits_controls:
            tab.set_controls(only, page.locked)
        return self.card

    def set_revealed(self, revealed: bool) -> None:
        if self.card and self.tab:
            self.card.set_revealed(revealed)
            self.tab.conceal(not revealed)

    def _rested(self) -> None:
        assert self.screen is not None
        if missing := self.screen.unknown_names():
            message = f"This stage asks for {', '.join(missing)}, which the tab does not show here."
            self.screen.page.banner.say("refused", message)
        self.rested.emit()

    def remove(self) -> None:
        """A tab that showed stages waits for `restore`, which is slow and often not needed."""
        tab, screen = self.tab, self.screen
        self._let_go()
        if screen:
            screen.remove()
            self._unrestored.add(screen.page)
        elif tab:
            tab.set_card(None)
            if self._limits_controls:
                tab.set_controls(None, ())
            tab.conceal(False)

    def restore(self, tab: Page) -> None:
        """Call this when a tab comes into view without stages."""
        if tab in self._unrestored:
            self._unrestored.remove(tab)
            restore_tab(tab)

    def forget(self) -> None:
        """The tabs themselves are being discarded."""
        if self.screen:
            self.screen.detach()
        self._unrestored.clear()
        self._let_go()

    def _let_go(self) -> None:
        if self.performer:
            self.performer.stop()
        if self.card:
            self.removing_card.emit()
        self.tab = self.card = self.screen = self.performer = None
