"""Every command of the window, with its menu and its keys."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from sgdviz import catalog
from sgdviz.app import about
from sgdviz.lessons.lesson import read_lesson

if TYPE_CHECKING:
    from sgdviz.app.shell import Shell


class Menus(QObject):
    def __init__(self, w: "Shell") -> None:
        super().__init__(w)
        self.window = w
        self.actions: dict[str, QAction] = {}
        self.main = QMenu(w)
        add, teacher = self._add, w.teacher

        add(self.main, "Open a scene or lesson…", w.documents.ask_open, "Ctrl+O")
        self.recent = self.main.addMenu("Open recent")
        self.recent.aboutToShow.connect(self._list_recent)
        add(self.main, "Open your own data…", lambda: w.documents.open_data(None), "Ctrl+I")
        add(self.main, "Paste data", w.documents.paste, "Ctrl+V")
        add(self.main, "Save the scene…", w.documents.ask_save, "Ctrl+S")
        self.export = self.main.addMenu("Export")
        self.export.aboutToShow.connect(lambda: w.exporter.fill(self.export))
        self.main.addSeparator()
        add(self.main, "Undo", lambda: w.player.undo(), "Ctrl+Z")
        add(self.main, "Redo", lambda: w.player.redo(), "Ctrl+Shift+Z", "Ctrl+Y")
        self.main.addSeparator()

        run = self.main.addMenu("Run")
        add(run, "Play or pause", lambda: w.player.toggle(), "Space")
        add(run, "Step forward", lambda: w.player.step(1), "Right")
        add(run, "Step back", lambda: w.player.step(-1), "Left")
        add(run, "Run to a step", lambda: w.page.transport.ask_step(), "G")
        add(run, "Faster", lambda: w.page.transport.change_speed(1), "+", "=")
        add(run, "Slower", lambda: w.page.transport.change_speed(-1), "-")
        add(run, "Reset", lambda: w.player.reset(), "R")
        add(run, "New seed", lambda: w.page.transport.seed.click(), "N")
        add(run, "Pin or unpin this run", w.toggle_ghost, "P")

        lesson = self.main.addMenu("Lesson")
        add(lesson, "Open or leave the lesson", teacher.toggle, "L")
        add(lesson, "Reveal, or next page", teacher.forward, "PgDown")
        add(lesson, "Previous page", teacher.back, "PgUp")
        add(lesson, "Open the lab sheet", lambda: teacher.open(read_lesson(catalog.LAB)))
        lesson.addSeparator()
        add(lesson, "Add this scene as a page…", w.author.add_page)
        add(lesson, "Edit this page…", w.author.edit_page)
        add(lesson, "Move this page earlier", partial(w.author.move_page, -1))
        add(lesson, "Move this page later", partial(w.author.move_page, 1))
        add(lesson, "Remove this page", w.author.remove_page)

        view = self.main.addMenu("View")
        add(view, "Presenter mode", lambda: w.set_presenting(not w.presenting), "F5", "Shift+F5")
        add(view, "Enlarge the next plot", lambda: w.page.view.enlarge_next(), "E")
        add(view, "Blank the screen", w.toggle_blank, "B", ".")
        add(view, "Light or dark", w.toggle_dark, "Ctrl+D")
        add(view, "Next tab", partial(self._turn, 1), "Ctrl+Tab", "]")
        add(view, "Previous tab", partial(self._turn, -1), "Ctrl+Shift+Tab", "[")
        self.main.addSeparator()

        add(None, "Leave blank, zoom or presenter", w.escape, "Esc")
        add(None, "Menu", self.show_main, "F10")
        add(None, "Export menu", self.show_export, "Ctrl+E")
        add(
            self.main,
            "Shortcuts",
            lambda: about.show_shortcuts(w, list(self.actions.values())),
            "?",
            "F1",
        )
        add(self.main, "About sgdviz", partial(about.show_about, w))
        add(self.main, "Quit", w.close, "Ctrl+Q")
        w.rebuilt.connect(self._connect_bar)
        self._connect_bar()

    def _add(
        self, menu: QMenu | None, text: str, command: Callable[[], object], *keys: str
    ) -> None:
        action = self.actions[text] = QAction(text, self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: self.window.attempt(command))
        self.window.addAction(action)
        if menu:
            menu.addAction(action)

    def _connect_bar(self) -> None:
        bar = self.window.bar
        bar.lesson.clicked.connect(self.actions["Open or leave the lesson"].trigger)
        bar.present.clicked.connect(self.actions["Presenter mode"].trigger)
        bar.export.clicked.connect(self.show_export)
        bar.menu.clicked.connect(self.show_main)

    def show_main(self) -> None:
        self._drop(self.main, self.window.bar)

    def show_export(self) -> None:
        self.window.exporter.fill(self.export)
        self._drop(self.export, self.window.bar)

    def _drop(self, menu: QMenu, bar: QWidget) -> None:
        corner = QPoint(
            self.window.width() - menu.sizeHint().width() - 4, bar.height() * bar.isVisible()
        )
        menu.popup(self.window.mapToGlobal(corner))

    def _turn(self, direction: int) -> None:
        names = list(catalog.ENTRIES)
        self.window.select(names[(names.index(self.window.current) + direction) % len(names)])

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self.window.memory.recent:
            self.recent.addAction(
                str(path).replace("&", "&&"), partial(self.window.documents.open, path)
            )
        if not self.window.memory.recent:
            self.recent.addAction("Nothing yet").setEnabled(False)
