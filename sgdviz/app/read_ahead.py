"""Getting the next click ready while the speaker talks."""

from PySide6.QtCore import QObject, QTimer

from sgdviz import catalog
from sgdviz.app.window import Window
from sgdviz.engine.jobs import Job
from sgdviz.engine.scene import Scene
from sgdviz.lessons.lesson import Lesson, Page
from sgdviz.lessons.order import built_in_lesson, page_after
from sgdviz.ui.equation import prepare
from sgdviz.ui.prose import prepare_prose

_PAUSE = 400  # ms at rest before the heavy work, which would hold up a quick next click


def _typeset(page: Page, first_stage: int) -> Job[None]:
    """Two stages, since the second may follow before the first has come to rest."""
    prepare_prose(page.title)
    for stage in page.stages[first_stage : first_stage + 2]:
        for text in (stage.say, stage.ask or "", stage.then):
            prepare_prose(text)
            yield
        for line in stage.formula.splitlines():
            prepare(line)
            yield


def _read(lesson: Lesson, index: int, stage: int, next_topic: str | None) -> Job[Scene | None]:
    """Typeset what comes next, and give the run that the next click starts from."""
    page = lesson.pages[index]
    yield from _typeset(page, stage + 1)
    for neighbour in lesson.pages[index + 1 : index + 2]:  # which may be optional
        yield from _typeset(neighbour, 0)
    if stage + 1 < len(page.stages):
        return page.plans()[stage + 1].start
    if (following := page_after(lesson, index)) is not None:
        coming = lesson.pages[following]
    elif next_topic:
        coming = built_in_lesson(next_topic).pages[0]
    else:
        return None
    yield from _typeset(coming, 0)
    return coming.plans()[0].start if coming.stages else coming.scene


def _read_opening(topic: str) -> Job[None]:
    yield from _typeset(built_in_lesson(topic).pages[0], 0)


class ReadAhead(QObject):
    """A fault is passed over here, and reported when its stage is shown."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._request = 0  # reading for any earlier request is given up
        self._coming: Scene | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE)
        self._timer.timeout.connect(self._rehearse)
        window.closing.connect(self._timer.stop)

    def begin(self, lesson: Lesson, index: int, stage: int, next_topic: str | None) -> None:
        """Call this when that stage has come to rest."""
        self.stop()
        request = self._request
        self._window.worker.submit_in_slices(
            _read(lesson, index, stage, next_topic), self._found, lambda: request == self._request
        )

    def begin_lesson(self, topic: str) -> None:
        """Call this when the next click would open that tab's lesson."""
        self._window.worker.submit_in_slices(_read_opening(topic), lambda _: None)

    def stop(self) -> None:
        self._request += 1
        self._timer.stop()

    def _found(self, coming: Scene | Exception | None) -> None:
        if isinstance(coming, Scene):
            self._coming = coming
            self._timer.start()

    def _rehearse(self) -> None:
        """A run starts sooner the second time, when its data and libraries are loaded."""
        window, scene = self._window, self._coming
        if scene is None or not window.player.idle:
            return
        window.build_page(scene.topic)
        if scene.settings != window.player.scene.settings:
            window.worker.submit(lambda: catalog.start(scene), lambda _: None)
