"""The window's Export menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QProgressDialog

from sgdviz import catalog
from sgdviz.app import export
from sgdviz.app.sizes import SIZES, PictureSize
from sgdviz.app.teacher import Teacher
from sgdviz.app.window import Window
from sgdviz.data.files import check_destination, write_either
from sgdviz.engine.result import Result
from sgdviz.engine.run import Frame, Run
from sgdviz.engine.script import as_python, curves_csv, table_csv
from sgdviz.errors import InputError
from sgdviz.lessons.lesson import Lesson, read_lesson
from sgdviz.ui.dialogs import ask_path, dialog_parent
from sgdviz.ui.hints import without_hints

GIF_SIZE = (1280, 720)


class Progress(QProgressDialog):
    """Drives one task, taking turns with the event loop and the worker."""

    def __init__(self, window: Window, task: export.Task, path: Path, message: str = "") -> None:
        super().__init__("Exporting…", "Cancel", 0, 100, dialog_parent(window))
        self._window = window
        self._task = task
        self._message = message or f"Saved {path}"
        self._stopped = False
        self.setWindowTitle(path.name)
        self.setAutoReset(False)
        self.setMinimumDuration(0)
        self.canceled.connect(self._stop)
        window.closing.connect(self._stop)
        self.show()
        self._soon()

    def _stop(self) -> None:
        if not self._stopped:
            self._stopped = True
            self._task.close()
            self.hide()
            self.deleteLater()

    def _go_on(self, outcome: object) -> None:
        if self._stopped:
            return
        try:
            if isinstance(outcome, Exception):
                raise outcome
            done, work = next(self._task)
        except StopIteration:
            self._stop()
            self._window.page.banner.say("note", self._message)
        except Exception as error:
            self._stop()
            self._window.complain(error)
        else:
            self.setValue(int(100 * done))
            self._window.worker.submit(work or (lambda: None), self._soon)

    def _soon(self, outcome: object = None) -> None:
        """A chain of queued replies alone would starve the event loop's timers."""
        if not self._stopped:
            QTimer.singleShot(1, self, partial(self._go_on, outcome))


class Exporter(QObject):
    def __init__(self, window: Window, teacher: Teacher) -> None:
        super().__init__(window)
        self.window = window
        self.teacher = teacher
        self.size = SIZES["slide"]
        self.caption = False
        self._tables: QMenu | None = None  # of the menu as it was last filled
        window.plot_export_menu.connect(self._fill_pictures)

    def fill(self, menu: QMenu) -> None:
        """List what can be exported just now."""
        menu.clear()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        view = self.window.page.view
        whole = self._add_pictures(menu, "All plots" if self.size.dpi else "Whole tab", None)
        whole.setEnabled(self.size != SIZES["column"] or len(view.shown_panels) == 1)
        for plot, panel in enumerate(view.panels):
            self._add_pictures(menu, without_hints(panel.title) or f"Plot {plot + 1}", plot)
        menu.addSeparator()
        self._add_options(menu)
        menu.addSeparator()
        curves = partial(self._text, f"{self.window.current}.csv", _curves)
        menu.addAction("Every curve as CSV…", curves)
        self._tables = menu.addMenu("One table as CSV")
        self.window.player.ask(_table_names, partial(self._list_tables, self._tables))
        for name in self.window.player.files:
            menu.addAction(f"{name}…", partial(self._text, name, partial(_own_file, name)))
        menu.addAction("Lesson as PDF slides…", self.slides)
        menu.addAction("Copy as Python", self.copy_python)

    def _add_pictures(self, menu: QMenu, title: str, plot: int | None) -> QMenu:
        pictures = menu.addMenu(title.replace("&", "&&"))
        self._fill_pictures(pictures, plot)
        return pictures

    def _fill_pictures(self, pictures: QMenu, plot: int | None) -> None:
        pictures.addAction("PNG picture…", partial(self.picture, ".png", plot))
        pictures.addAction("Vector PDF…", partial(self.picture, ".pdf", plot))
        pictures.addAction("Animated GIF…", partial(self.picture, ".gif", plot))
        pictures.addAction("Copy picture", partial(self.copy_picture, plot))

    def _add_options(self, menu: QMenu) -> None:
        """Choosing one opens the menu again, since the picture has yet to be chosen."""

        def choose(size: PictureSize, caption: bool) -> None:
            self.size = size
            self.caption = caption
            QTimer.singleShot(0, menu, partial(menu.popup, menu.pos()))

        for size in SIZES.values():
            action = menu.addAction(f"Size: {size.label}", partial(choose, size, self.caption))
            action.setCheckable(True)
            action.setChecked(size == self.size)
        toggle = partial(choose, self.size, not self.caption)
        action = menu.addAction("Add a caption with the settings", toggle)
        action.setCheckable(True)
        action.setChecked(self.caption)

    def _list_tables(self, menu: QMenu, names: list[str] | Exception) -> None:
        if menu is not self._tables or isinstance(names, Exception):
            return
        for name in names:
            proposed = f"{self.window.current}-{name}.csv"
            menu.addAction(f"{name}…", partial(self._text, proposed, partial(_one_table, name)))

    def _look(self, plot: int | None) -> export.Look:
        return export.Look(
            self.size.pixels,
            self.window.dark,
            plot,
            pin_frames=self.window.page.pin_frames,
            caption=self.caption,
            dpi=self.size.dpi,
        )

    def _frame_to_draw(self) -> Frame[Any, Any] | None:
        """None, with a word of why, while the picture is not whole."""
        try:
            if not self.window.page.pins_ready:
                raise InputError("The pinned runs are still being replayed. Try again shortly.")
            return self.window.player.shown_frame()
        except InputError as error:
            self.window.complain(error)
            return None

    def _save(self, name: str, task: Callable[[Path], export.Task]) -> None:
        inputs = self.window.player.scene.settings.values().values()

        def start(path: Path) -> None:
            check_destination(path, inputs)
            Progress(self.window, task(path), path)

        def chosen(path: Path) -> None:
            self.window.attempt(partial(start, path))

        ask_path(self.window, "Export", f"*{Path(name).suffix}", chosen, name)

    def picture(self, kind: str, plot: int | None) -> None:
        self.window.player.pause()
        look = self._look(plot)
        if kind == ".gif":
            look = replace(look, size=GIF_SIZE, dpi=None)
        scene = self.window.page.scene()
        frame = self._frame_to_draw()
        if frame is None:
            return

        def task(path: Path) -> export.Task:
            whole_run = kind == ".gif" and frame.step == 0
            final = (yield from export.reach(catalog.start(scene), None, 0)) if whole_run else frame
            yield from export.PICTURES[kind](scene, final, look, path)

        self._save(scene.topic + kind, task)

    def copy_picture(self, plot: int | None = None) -> None:
        if frame := self._frame_to_draw():
            image = export.picture(self.window.page.scene(), frame, self._look(plot))
            QGuiApplication.clipboard().setImage(image)
            self.window.page.banner.say("note", "The picture is on the clipboard.")

    def copy_python(self) -> None:
        QGuiApplication.clipboard().setText(as_python(self.window.player.scene))
        self.window.page.banner.say("note", "The Python for this run is on the clipboard.")

    def slides(self) -> None:
        lesson = self.teacher.lesson or read_lesson(self.window.page.entry.lesson)
        self._save("lesson.pdf", partial(export.slides, lesson, export.Look(dark=self.window.dark)))

    def write_slides(self, lesson: Lesson, path: Path, message: str = "") -> None:
        """`message` is said at the end, in place of where the file was saved."""
        check_destination(path)
        task = export.slides(lesson, export.Look(dark=self.window.dark), path)
        Progress(self.window, task, path, message)

    def _text(self, name: str, text: Callable[[Run], str | bytes]) -> None:
        player = self.window.player
        player.pause()

        def task(path: Path) -> export.Task:
            yield 0.5, lambda: write_either(path, text(player.session.run))

        self._save(name, task)


def _curves(run: Run) -> str:
    return curves_csv(Result.of(run).tables)


def _table_names(run: Run) -> list[str]:
    with np.errstate(all="ignore"):
        return list(run.experiment.tables())


def _one_table(name: str, run: Run) -> str:
    return table_csv(Result.of(run).tables, name)


def _own_file(name: str, run: Run) -> str | bytes:
    return run.experiment.files()[name]()
