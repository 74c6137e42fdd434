"""A student's work, kept between launches: one small lesson file for each exercise."""

from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from sgdviz.errors import InputError
from sgdviz.lessons.exercises import Work, work_lines
from sgdviz.lessons.lesson import Lesson, Page, read_lesson, save_lesson


class Workbook:
    """An exercise is known by its words, so work follows it into any file that has it.

    Work that came in the file, as in one handed in, is kept apart from the user's own.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._known: dict[Path, Work | None] = {}

    def _path(self, page: Page) -> Path:
        assert page.exercise is not None
        choices = [choice.says for choice in page.exercise.choices]
        came_with = work_lines(page.work) if page.work else []
        words = [page.scene.topic, page.title, page.exercise.task, *choices, *came_with]
        digest = sha256("\n".join(words).encode()).hexdigest()[:16]
        return self.folder / f"{page.scene.topic}-{digest}.toml"

    def work_on(self, page: Page) -> Work | None:
        """A file that cannot be read is reported once, and set aside under another name."""
        path = self._path(page)
        if path not in self._known:
            self._known[path] = page.work
            if path.is_file():
                try:
                    self._known[path] = read_lesson(path).pages[0].work
                except InputError as error:
                    aside = path.replace(path.with_suffix(".unread"))
                    raise InputError(f"Your work was not restored. {error} See {aside}.") from None
        return self._known[path]

    def keep(self, page: Page, work: Work) -> None:
        path = self._path(page)
        if self._known.get(path) == work:
            return
        self._known[path] = work
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            save_lesson(Lesson(page.title, (replace(page, work=work),)), path)
        except (OSError, InputError) as error:
            raise InputError(f"Your work will not outlast this window: {error}") from None

    def filled_in(self, lesson: Lesson) -> Lesson:
        """The lesson with the work on each of its exercises."""
        pages = []
        for page in lesson.pages:
            if page.exercise:
                page = replace(page, work=self.work_on(page) or Work(page.scene))
            pages.append(page)
        return replace(lesson, pages=tuple(pages))
