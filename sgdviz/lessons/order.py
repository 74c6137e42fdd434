"""The order in which a clicker goes through the pages, and through the built-in lessons."""

from functools import cache

from sgdviz import catalog
from sgdviz.lessons.lesson import Lesson, read_lesson


@cache
def built_in_lesson(topic: str) -> Lesson:
    return read_lesson(catalog.ENTRIES[topic].lesson)


def core_pages(lesson: Lesson) -> list[int]:
    """The pages that the clicker does not skip."""
    return [index for index, page in enumerate(lesson.pages) if not page.optional]


def page_after(lesson: Lesson, index: int) -> int | None:
    return min((other for other in core_pages(lesson) if other > index), default=None)


def page_before(lesson: Lesson, index: int) -> int | None:
    return max((other for other in core_pages(lesson) if other < index), default=None)


def neighbouring_topic(topic: str | None, direction: int) -> str | None:
    """The next topic for 1, and the one before for -1. A user's own lesson has no topic."""
    if topic is None:
        return None
    names = list(catalog.ENTRIES)
    place = names.index(topic) + direction
    return names[place] if 0 <= place < len(names) else None
