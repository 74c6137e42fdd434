"""The whole app: the window, with its lessons, files, exports and presenter mode."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QPushButton

from sgdviz.app.about import icon
from sgdviz.app.author import Author
from sgdviz.app.autosave import Autosave
from sgdviz.app.clicker import Clicker
from sgdviz.app.documents import Documents
from sgdviz.app.exporter import Exporter
from sgdviz.app.homework import Homework
from sgdviz.app.memory import Memory
from sgdviz.app.menus import Menus
from sgdviz.app.pinned_runs import MaybeFrame
from sgdviz.app.presenter import Presenter
from sgdviz.app.teacher import Teacher
from sgdviz.app.why import Why
from sgdviz.app.window import Window
from sgdviz.engine.scene import Scene

AUTOSAVE = 3000  # ms


class Shell(Window):
    def __init__(
        self,
        scene: Scene | None = None,
        size: tuple[int, int] = (1280, 720),
        *,
        dark: bool | None = None,
    ) -> None:
        memory = Memory()
        super().__init__(
            scene, size, dark=memory.dark if dark is None else dark, recall=memory.recall
        )
        self.memory = memory
        self.teacher = Teacher(self)
        self.autosave = Autosave(self, memory, lambda: self.teacher.own_scenes, AUTOSAVE)
        self.author = Author(self, self.teacher)
        self.documents = Documents(self, self.teacher, memory)
        self.exporter = Exporter(self, self.teacher)
        self.why = Why(self)
        self.homework = Homework(self, self.teacher, self.exporter, memory.folder / "work")
        self.setWindowIcon(QIcon(icon()))
        self.setAcceptDrops(True)
        self.blank = QPushButton(self)
        self.blank.setAccessibleName("Blank screen")
        self.blank.setStyleSheet("background: black; border: none; border-radius: 0;")
        self.blank.setCursor(Qt.CursorShape.BlankCursor)
        self.blank.clicked.connect(self.toggle_blank)
        self.blank.hide()
        self.clicker = Clicker(self, self.teacher, self.blank)
        self._offer_screen_commands()
        self.presenter = Presenter(self, self.teacher, memory.folder)
        self.menus = Menus(self, self.documents, self.exporter)
        self.teacher.moved.connect(self._close_why_on_a_new_stage)
        self._place: tuple[int, int] = (0, 0)
        if scene:
            self.autosave.opened_with(scene)

    def _offer_screen_commands(self) -> None:
        self.offer("View", "Presenter mode", self._toggle_presenting, "F5", "Shift+F5")
        self.offer("View", "Blank the screen", self.toggle_blank, "B", ".")
        self.offer("View", "Light or dark", self.toggle_dark, "Ctrl+D")
        self.offer("Keys", "Leave blank, zoom or presenter", self.escape, "Esc")

    def _close_why_on_a_new_stage(self) -> None:
        place = (self.teacher.index, self.teacher.stage)
        if place != self._place:
            self.why.close()
        self._place = place

    def _toggle_presenting(self) -> None:
        self.set_presenting(not self.presenting)

    def open_scene(self, scene: Scene, pin_frames: Sequence[MaybeFrame] | None = None) -> None:
        self.autosave.opening(scene)
        super().open_scene(scene, pin_frames)

    def set_presenting(self, presenting: bool) -> None:
        self.presenter.set_presenting(presenting)

    def toggle_dark(self) -> None:
        self.dark = self.memory.dark = not self.dark
        self.memory.keep_preferences()
        self.restyle()

    def toggle_blank(self) -> None:
        self.blank.setGeometry(self.rect())
        self.blank.setVisible(not self.blank.isVisible())
        self.blank.raise_()
        self.drop_focus()

    def escape(self) -> None:
        if self.blank.isVisible():
            self.toggle_blank()
        elif self.why.card:
            self.why.close()
        elif self.page.view.shown_panels != self.page.view.panels and not self.teacher.screen:
            self.page.view.enlarge(None)
        elif self.presenting:
            self.set_presenting(False)
        else:
            self.drop_focus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.blank.setGeometry(self.rect())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.attempt(partial(self.documents.receive, event.mimeData()))
