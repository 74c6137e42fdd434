"""Reading and typesetting what comes next while the speaker talks, so that no click waits."""

from sgdviz.engine.jobs import Job
from sgdviz.lessons.lesson import Lesson, Page
from sgdviz.lessons.order import built_in_lesson, page_after
from sgdviz.ui.equation import prepare
from sgdviz.ui.prose import prepare_prose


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


def read_ahead(lesson: Lesson, index: int, stage: int, next_topic: str | None) -> Job[Page | None]:
    """For the worker. It gives the page that the clicker comes to after this one."""
    yield from _typeset(lesson.pages[index], stage + 1)
    for page in lesson.pages[index + 1 : index + 2]:  # which may be optional
        yield from _typeset(page, 0)
    if (following := page_after(lesson, index)) is not None:
        coming = lesson.pages[following]
    elif next_topic:
        coming = built_in_lesson(next_topic).pages[0]
    else:
        return None
    yield from _typeset(coming, 0)
    return coming
