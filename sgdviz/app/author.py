"""The Lesson menu's commands that write a lesson file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from sgdviz.app.editor_dialog import EditorDialog, typed_text
from sgdviz.app.page_collector import PageCollector
from sgdviz.app.page_editor import PageEditor
from sgdviz.app.stage_editor import StageEditor
from sgdviz.app.teacher import Teacher
from sgdviz.app.window import Window
from sgdviz.errors import InputError
from sgdviz.lessons import editing
from sgdviz.lessons.editing import Edited
from sgdviz.lessons.lesson import Lesson, Page, read_lesson, save_lesson
from sgdviz.lessons.plans import StagePlan, opening_plan, run_alone
from sgdviz.lessons.recording import record_stage
from sgdviz.lessons.stages import Stage
from sgdviz.ui.dialogs import ask_path

LESSONS = "Lessons (*.toml)"


class Author:
    """A built-in lesson is never rewritten: a change to it is saved in a copy."""

    def __init__(self, window: Window, teacher: Teacher) -> None:
        self.window, self.teacher = window, teacher
        self._last_path: Path | None = None
        window.offer("Author", "Begin a page of stages here…", self.begin_page, "Ctrl+N")
        window.offer("Author", "Add this screen as the next stage…", self.add_stage, "Ctrl+M")
        window.offer("Author", "Edit this stage…", self.edit_stage)
        window.offer("Author", "Perform this stage again", teacher.perform_again)
        window.offer("Author", "Move this stage earlier", lambda: self.move_stage(-1))
        window.offer("Author", "Move this stage later", lambda: self.move_stage(1))
        window.offer("Author", "Remove this stage", self.remove_stage)
        window.offer("Author", "Add this scene as a page…", self.add_page)
        window.offer("Author", "Edit this page…", self.edit_page)
        window.offer("Author", "Move this page earlier", lambda: self.move_page(-1))
        window.offer("Author", "Move this page later", lambda: self.move_page(1))
        window.offer("Author", "Remove this page", self.remove_page)
        window.offer("Author", "Collect built-in pages…", self.collect_pages)

    def add_page(self) -> None:
        """After the page shown if a lesson file is open; otherwise at a chosen file's end."""
        scene = self.window.page.scene()
        main = tuple(
            name
            for name, spec in scene.settings.specs().items()
            if spec.group is None and spec.control != "none"
        )

        def keep(editor: PageEditor) -> None:
            self._add_pages(editor, lambda: [editor.page()])

        speed = max(self.window.player.speed, 1)  # a stage may play slower than a page can
        page = Page(scene, "", controls=main, speed=speed)
        self._open(PageEditor(self.window, page, keep, new=True), adds_pages=True)

    def begin_page(self) -> None:
        shown, opening = self.window.page.scene(), self.window.player.opening
        start = replace(run_alone(shown), step=None if opening and shown.step == opening else 0)
        last = opening_plan(replace(start, pins=shown.pins))

        def page(editor: StageEditor) -> Page:
            scene = replace(start, pins=shown.pins)
            return Page(scene, typed_text(editor.title), stages=(editor.stage(),))

        def keep(editor: StageEditor) -> None:
            self._add_pages(editor, lambda: [page(editor)])

        stage = record_stage(last, shown, opening)
        self._open(StageEditor(self.window, last, stage, keep, new_page=True), adds_pages=True)

    def collect_pages(self) -> None:
        collector = PageCollector(self.window, lambda editor: self._add_pages(editor, editor.pages))
        self._open(collector, adds_pages=True)

    def edit_page(self) -> None:
        before = self._page()

        def keep(editor: PageEditor) -> None:
            def write(path: Path) -> None:
                edited = editing.revised(*self._found(), before, editor.page())
                self._write(path, edited, self.teacher.stage)

            self._with_path(editor, write, adds_pages=False)

        self._open(PageEditor(self.window, before, keep, new=False), adds_pages=False)

    def move_page(self, by: int) -> None:
        self._write(self._own_path(), editing.moved(*self._found(), by))

    def remove_page(self) -> None:
        path = self._own_path()
        lesson, at = self._found()
        page = lesson.pages[at]
        self._write(path, editing.removed(lesson, at))
        self._offer_undo(
            f"Removed '{page.title:.60}' from {path.name}.",
            lambda: self._write(path, editing.inserted(read_lesson(path), at, page)),
        )

    def add_stage(self) -> None:
        teacher, window = self.teacher, self.window
        if teacher.page is None or not teacher.plans or teacher.page.scene.topic != window.current:
            self.begin_page()
            return
        last = teacher.plans[teacher.stage]
        stage = record_stage(last, window.page.scene(), window.player.opening)
        self._edit_stage(last, stage, teacher.stage + 1, replaces=False)

    def edit_stage(self) -> None:
        stages, at = self._stages(), self.teacher.stage
        last = self.teacher.plans[at - 1] if at else opening_plan(self._page().scene)
        self.window.select(self._page().scene.topic)
        self._edit_stage(last, stages[at], at, replaces=True)

    def _edit_stage(self, last: StagePlan, stage: Stage, at: int, replaces: bool) -> None:
        def keep(editor: StageEditor) -> None:
            def write(path: Path) -> None:
                stages = self._stages_on_disk()
                stages[at : at + 1 if replaces else at] = [editor.stage()]
                self._write_stages(path, stages, at)

            self._with_path(editor, write, adds_pages=False)

        self._open(StageEditor(self.window, last, stage, keep), adds_pages=False)

    def move_stage(self, by: int) -> None:
        path, stages, at = self._own_path(), self._stages_on_disk(), self.teacher.stage
        if not 0 <= at + by < len(stages):
            raise InputError(f"This stage is the {'first' if by < 0 else 'last'} already.")
        stages.insert(at + by, stages.pop(at))
        self._write_stages(path, stages, at + by)

    def remove_stage(self) -> None:
        path, stages, at = self._own_path(), self._stages_on_disk(), self.teacher.stage
        self._write_stages(path, stages[:at] + stages[at + 1 :], max(at - 1, 0))
        after, near = self._page(), self.teacher.index

        def put_back() -> None:
            lesson = read_lesson(path)
            index = editing.find(lesson, after, near)
            self._write(path, editing.with_stages(lesson, index, stages), at)

        self._offer_undo(f"Removed stage {at + 1} from {path.name}.", put_back)

    def _offer_undo(self, message: str, put_back: Callable[[], None]) -> None:
        window = self.window
        window.page.banner.say("note", message, "Put it back", lambda: window.attempt(put_back))

    def _page(self) -> Page:
        if self.teacher.page is None:
            raise InputError("Open a lesson first, or begin a page here.")
        return self.teacher.page

    def _stages(self) -> Sequence[Stage]:
        if not self._page().stages:
            raise InputError("This page has no stages.")
        return self._page().stages

    def _stages_on_disk(self) -> list[Stage]:
        lesson, at = self._found()
        if lesson.pages[at].stages != self._stages():
            raise InputError("This page's stages have changed in the file. Open it again.")
        return list(self._stages())

    def _own_path(self) -> Path:
        self._page()
        if self.teacher.path is None:
            raise InputError("This lesson is built in. Edit this page saves a copy to change.")
        return self.teacher.path

    def _on_disk(self) -> Lesson:
        path, lesson = self.teacher.path, self.teacher.lesson
        assert lesson is not None
        return read_lesson(path) if path and path.exists() else lesson

    def _found(self) -> tuple[Lesson, int]:
        lesson = self._on_disk()
        return lesson, editing.find(lesson, self._page(), self.teacher.index)

    def _write_stages(self, path: Path, stages: Sequence[Stage], shown: int) -> None:
        self._write(path, editing.with_stages(*self._found(), stages), shown)

    def _write(self, path: Path, edited: Edited, stage: int = 0) -> None:
        lesson, index = edited
        save_lesson(lesson, path)
        self._last_path = path
        self.teacher.open(lesson, path, index, stage)

    def _add_pages(self, editor: EditorDialog, pages: Callable[[], Sequence[Page]]) -> None:
        def write(path: Path) -> None:
            if self.teacher.path:
                lesson = self._on_disk()
                at = min(self.teacher.index + 1, len(lesson.pages))
            else:
                lesson = read_lesson(path) if path.exists() else Lesson(path.stem, ())
                at = len(lesson.pages)
            for page in reversed(pages()):
                lesson, _ = editing.inserted(lesson, at, page)
            self._write(path, (lesson, at))

        self._with_path(editor, write, adds_pages=True)

    def _with_path(
        self, editor: EditorDialog, write: Callable[[Path], None], adds_pages: bool
    ) -> None:
        def attempt(path: Path) -> None:
            editor.attempt(lambda: write(path))

        if self.teacher.path:
            attempt(self.teacher.path)
        elif adds_pages:
            proposed = str(self._last_path or "lesson.toml")
            ask_path(editor, "Add to a lesson, old or new", LESSONS, attempt, proposed, False)
        else:
            ask_path(editor, "Save a copy of the lesson", LESSONS, attempt, "lesson.toml")

    def _open(self, editor: EditorDialog, adds_pages: bool) -> None:
        if self.teacher.path:
            words = f"This is saved in {self.teacher.path.name}."
        elif not adds_pages:
            words = "This lesson is built in, so Save asks where to keep your copy."
        elif self._last_path:
            words = f"No lesson file is open. Save offers {self._last_path.name}, or a new file."
        else:
            words = "No lesson file is open. Save asks for a new file, or one to add to."
        editor.destination.setText(words)
        editor.open()
