"""Asking why: fetching a tab's explanations, and keeping their card up to date."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer

from sgdviz.app.page import Page
from sgdviz.app.why_card import Answer, WhyCard
from sgdviz.app.window import Window
from sgdviz.engine.explanation import VERDICT, Explanation
from sgdviz.engine.run import Run
from sgdviz.ui.equation import try_typeset

_REFRESH = 400  # ms between updates while the run moves
_NOT_YET = "Make your prediction first. The reasons come with the answer."


@dataclass(frozen=True)
class Answers:
    """All that a run can explain at one moment, with the readouts' first and the verdict's last."""

    by_name: dict[str, Answer]
    labels: dict[str, str]

    @staticmethod
    def of(run: Run) -> "Answers":
        with np.errstate(all="ignore"):
            explanations = dict(run.experiment.explanations())
            readouts = run.experiment.report().readouts
        if run.diverged:
            explanations[VERDICT] = Explanation("The run diverged", "", derivation=(run.diverged,))
        verdict = explanations.pop(VERDICT, None)
        by_name = {}
        labels = {}
        for readout in readouts:
            if readout.name in explanations:
                by_name[readout.name] = Answer(explanations.pop(readout.name), readout.text)
                labels[readout.name] = readout.label
        for name, explanation in explanations.items():
            by_name[name] = Answer(explanation)
            labels[name] = name.replace("_", " ").capitalize()
        if verdict:
            by_name[VERDICT] = Answer(verdict)
            labels[VERDICT] = "Verdict"
        return Answers(by_name, labels)


class Why(QObject):
    """The card covers the plots alone if it can, so that its numbers follow the controls."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.card: WhyCard | None = None
        self.name = ""  # of the explanation that is wanted
        self._page: Page | None = None
        self._answers = Answers({}, {})
        self._request = 0  # replies to any earlier request are dropped
        self.busy = False
        self._stale = False
        self._timer = QTimer(self, interval=_REFRESH)
        self._timer.timeout.connect(self._refresh)
        window.offer("Plots", "Ask why", self.turn, "W")
        window.switched.connect(self._switched)
        self._switched()

    def _switched(self) -> None:
        """To another tab, or to the same one built anew for a theme."""
        page = self._window.page
        reopen = self.card and self._page and self._page.player is page.player
        rebuilt = page is not self._page
        self.close()
        page.strip.asked.connect(self.open, Qt.ConnectionType.UniqueConnection)
        if reopen and rebuilt:
            QTimer.singleShot(0, self, partial(self.open, self.name))

    def turn(self) -> None:
        """Open the first explanation, then each of the others, and then close."""
        names = list(self._answers.by_name)
        if self.card is None:
            self.open("")
        elif self.name in names[:-1]:
            self.open(names[names.index(self.name) + 1])
        else:
            self.close()

    def open(self, name: str = "") -> None:
        page = self._window.page
        if page.strip.concealed:
            page.banner.say("note", _NOT_YET)
            page.strip.displayed.connect(self._withdraw_note, Qt.ConnectionType.UniqueConnection)
            return
        if page.player.frame is None:
            return
        if self.card is None:
            self._page = page
            self.card = WhyCard(page.theme, page)
            self.card.chosen.connect(self.open)
            self.card.dismiss.clicked.connect(self.close)
            self.card.setGeometry(self._places(page)[0])
            self.card.say("Working it out…")
            self.card.show()
            page.view.installEventFilter(self)
            page.strip.displayed.connect(self._changed)
            self._timer.start()
        self.name = name
        self._fetch()

    def _withdraw_note(self) -> None:
        page = self._window.page
        if not page.strip.concealed and page.banner.outlet.message.text() == _NOT_YET:
            page.banner.withdraw("note")

    def close(self) -> None:
        if self.card and self._page:
            self._page.view.removeEventFilter(self)
            self._page.strip.displayed.disconnect(self._changed)
            self.card.hide()
            self.card.deleteLater()
            self._window.drop_focus()
        self.card = self._page = None
        self._answers = Answers({}, {})
        self._request += 1
        self.busy = False
        self._timer.stop()

    def _changed(self) -> None:
        self._stale = True
        if self._page and self._page.strip.concealed:
            self.close()

    def _refresh(self) -> None:
        if self._stale and not self.busy:
            self._fetch()

    def _fetch(self) -> None:
        self._request += 1
        self.busy = True
        self._stale = False
        self._window.player.ask(Answers.of, partial(self._receive, self._request))

    def _receive(self, request: int, answers: Answers | Exception) -> None:
        if request != self._request or self.card is None:
            return
        if isinstance(answers, Exception):
            self.close()
            self._window.complain(answers)
            return
        self._answers = answers
        if self.name not in answers.by_name:
            self.name = next(iter(answers.by_name), "")
        self.card.offer(answers.labels, self.name)
        answer = answers.by_name.get(self.name)
        if answer is None:
            self.card.say("There is no prediction to explain with these settings.")
            self.busy = False
        elif answer == self.card.answer:
            self.busy = False
        else:
            self._typeset(request, answer, answer.maths())

    def _typeset(self, request: int, answer: Answer, waiting: list[tuple[str, bool]]) -> None:
        """On the worker, a piece at a time, so that the run and the controls keep their turns."""
        if request != self._request:
            return
        if not waiting:
            self._display(answer)
            self.busy = False
            return
        latex, inline = waiting[0]
        job = partial(try_typeset, latex, "black", inline)
        self._window.worker.submit(job, lambda _: self._typeset(request, answer, waiting[1:]))

    def _places(self, page: Page) -> list[QRect]:
        plots = QRect(page.view.mapTo(page, QPoint()), page.view.size())
        return [plots, page.rect()]

    def _display(self, answer: Answer) -> None:
        if self.card is None or self._page is None:
            return
        for place in self._places(self._page):
            if self.card.display(answer, place.size()):
                break
        self.card.setGeometry(place)
        self.card.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.card and self._page and event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self.card.setGeometry(self._places(self._page)[0])
            if self.card.answer:
                self._display(self.card.answer)
        return False
