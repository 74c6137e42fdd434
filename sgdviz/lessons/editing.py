"""Changes to a lesson's pages. Each gives the new lesson, and the page to show in it.

The lesson is the file as it is now, which a text editor may have changed since the window read it.
So a page is looked for again, and only what the user changed in it is replaced.
"""

from collections.abc import Sequence
from dataclasses import replace

from sgdviz.errors import InputError
from sgdviz.lessons.lesson import MOST_PAGES, Lesson, Page
from sgdviz.lessons.stages import MOST_STAGES, Stage

Edited = tuple[Lesson, int]


def find(lesson: Lesson, page: Page, near: int) -> int:
    """Where the page is now: unchanged, or else under the same title."""
    same = [at for at, other in enumerate(lesson.pages) if other == page]
    alike = same or [at for at, other in enumerate(lesson.pages) if other.title == page.title]
    if not alike:
        raise InputError(f"The file no longer has a page called '{page.title:.60}'. Open it again.")
    return min(alike, key=lambda at: abs(at - near))


def inserted(lesson: Lesson, at: int, page: Page) -> Edited:
    if len(lesson.pages) >= MOST_PAGES:
        raise InputError(f"A lesson can have at most {MOST_PAGES} pages.")
    at = min(at, len(lesson.pages))
    return replace(lesson, pages=(*lesson.pages[:at], page, *lesson.pages[at:])), at


def revised(lesson: Lesson, at: int, before: Page, after: Page) -> Edited:
    changes = {name: value for name, value in vars(after).items() if value != vars(before)[name]}
    page = replace(lesson.pages[at], **changes)
    return replace(lesson, pages=(*lesson.pages[:at], page, *lesson.pages[at + 1 :])), at


def removed(lesson: Lesson, at: int) -> Edited:
    if len(lesson.pages) == 1:
        raise InputError("A lesson needs at least one page.")
    pages = (*lesson.pages[:at], *lesson.pages[at + 1 :])
    return replace(lesson, pages=pages), min(at, len(pages) - 1)


def moved(lesson: Lesson, at: int, by: int) -> Edited:
    if not 0 <= at + by < len(lesson.pages):
        raise InputError(f"This page is the {'first' if by < 0 else 'last'} already.")
    return inserted(removed(lesson, at)[0], at + by, lesson.pages[at])


def with_stages(lesson: Lesson, at: int, stages: Sequence[Stage]) -> Edited:
    """Refuses an order of stages that cannot be performed."""
    if not 1 <= len(stages) <= MOST_STAGES:
        raise InputError(f"A page has 1 to {MOST_STAGES} stages.")
    page = replace(lesson.pages[at], stages=tuple(stages))
    page.plans()
    return revised(lesson, at, lesson.pages[at], page)
